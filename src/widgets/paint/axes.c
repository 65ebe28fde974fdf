#include "widgets/paint/axes.h"

#include <math.h>

double ts_axis_step(PvaUnit unit, double span, double max_ticks) {
  double least = MAX(span / MAX(max_ticks, 1), 1);
  if ((unit == PVA_UNIT_BYTES && pva_byte_style() != PVA_BYTES_DECIMAL) || unit == PVA_UNIT_ADDRESS)
    return exp2(ceil(log2(least)));
  double decade = pow(10, floor(log10(least)));
  return decade * (least <= decade ? 1 : least <= 2 * decade ? 2 : least <= 5 * decade ? 5 : 10);
}

void ts_paint_index_axis(TsCanvas *canvas, const TsFrame *frame, const char *title, const guint32 *ids, guint32 n_ids) {
  const TsTheme *theme = frame->theme;
  TsRect area = frame->area;
  double bottom = area.y + area.height;
  double step = ts_axis_step(PVA_UNIT_COUNT, frame->view.x1 - frame->view.x0, area.width / (theme->em * 6));
  ts_canvas_fill(canvas, (TsRect){area.x, bottom, area.width, 1}, theme->dim_text);
  for (gint64 n = ceil((frame->view.x0 - 0.5) / step); n * step + 0.5 <= frame->view.x1; n++) {
    gint64 index = n * step;
    double x = floor(ts_frame_x(frame, index + 0.5));
    PvaText label = pva_exact(PVA_UNIT_COUNT, ids && index >= 0 && index < n_ids ? ids[index] : index);
    ts_canvas_fill(canvas, (TsRect){x, bottom, 1, 4}, theme->dim_text);
    if (x + strlen(label.text) * theme->em * 0.3 < frame->width)
      ts_canvas_text(canvas, label.text, x, bottom + theme->em * 1.05, 0, TS_TEXT_CENTER, theme->dim_text);
  }
  if (title)
    ts_canvas_text(canvas, title, area.x + area.width / 2, bottom + theme->em * 2.35, area.width, TS_TEXT_CENTER,
                   theme->dim_text);
}

void ts_paint_value_axis(TsCanvas *canvas, const TsFrame *frame, PvaUnit unit) {
  const TsTheme *theme = frame->theme;
  TsRect area = frame->area;
  double step = ts_axis_step(unit, frame->view.y1 - frame->view.y0, area.height / (theme->em * 2.4));
  for (gint64 n = ceil(frame->view.y0 / step); n * step <= frame->view.y1; n++) {
    double y = round(ts_frame_y(frame, n * step));
    ts_canvas_fill(canvas, (TsRect){area.x, y, area.width, 1}, theme->grid);
    ts_canvas_text(canvas, pva_tick(unit, n * step, step).text, area.x - theme->em * 0.5, y, 0, TS_TEXT_END,
                   theme->dim_text);
  }
}

void ts_paint_limit(TsCanvas *canvas, const TsFrame *frame, double value, const char *label, TsColor color) {
  const TsTheme *theme = frame->theme;
  TsRect area = frame->area;
  double y = round(ts_frame_y(frame, value));
  if (y < area.y || y > area.y + area.height)
    return;
  for (int x = 0; x < area.width; x += 10)
    ts_canvas_add_rect(canvas, (TsRect){area.x + x, y - 1, MIN(6, area.width - x), 2});
  ts_canvas_color(canvas, color);
  cairo_fill(canvas->cr);
  double width = ts_canvas_text_width(canvas, label, TS_TEXT_BOLD) + theme->em * 0.6;
  double middle = y + theme->em * (y - area.y > theme->em * 1.5 ? -0.85 : 0.85);
  TsRect plate = {area.x + area.width - width, round(middle - theme->em * 0.65), width, round(theme->em * 1.3)};
  ts_canvas_fill(canvas, plate, ts_color_fade(theme->background, 0.85));
  ts_canvas_text(canvas, label, plate.x + width / 2, middle, 0, TS_TEXT_CENTER | TS_TEXT_BOLD, color);
}
