/* A counter in a timeline, as an area. A column of pixels shows the highest value within it. */
#include <math.h>

#include "widgets/paint/trace/timeline.h"

static PvaSample sample_at(const PvaCounter *counter, guint n) {
  return g_array_index(counter->samples, PvaSample, n);
}

/* How many samples come at or before a time. */
static guint count_up_to(const PvaCounter *counter, double time) {
  guint low = 0;
  for (guint high = counter->samples->len; low < high;) {
    guint middle = low + (high - low) / 2;
    if (sample_at(counter, middle).time <= time)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

/* NAN before its first sample. */
static double highest_between(const PvaCounter *counter, double from, double to) {
  guint n = count_up_to(counter, from);
  double highest = n > 0 ? sample_at(counter, n - 1).value : NAN;
  for (; n < counter->samples->len && sample_at(counter, n).time < to; n++)
    highest = fmax(highest, sample_at(counter, n).value);
  return highest;
}

static PvaText value_text(const PvaCounter *counter, double value, PvaText (*format)(PvaUnit, gint64)) {
  PvaText text;
  if (value == floor(value) && fabs(value) < 0x1p62)
    return format(counter->unit, (gint64)value);
  g_snprintf(text.text, sizeof text.text, "%g", value);
  return text;
}

void ts_paint_counter(TsCanvas *canvas, const TsFrame *frame, const TsStrip *strip, const PvaCounter *counter,
                      const double *edges, guint n_columns) {
  double top = round(ts_frame_y(frame, strip->top));
  double bottom = round(ts_frame_y(frame, strip->bottom - TS_TIMELINE_LANE_GAP));
  g_autofree TsRect *columns = g_new(TsRect, n_columns);
  guint n_rects = 0;
  for (guint column = 0; counter->peak > 0 && column < n_columns; column++) {
    double value = highest_between(counter, edges[column], edges[column + 1]);
    double height = value > 0 ? MAX(round((bottom - top) * value / counter->peak), 1) : 0;
    if (n_rects > 0 && columns[n_rects - 1].height == height)
      columns[n_rects - 1].width++;
    else
      columns[n_rects++] = (TsRect){frame->area.x + column, bottom - height, 1, height};
  }
  ts_canvas_fill_all(canvas, columns, n_rects,
                     ts_color_mix(frame->theme->background, ts_theme_ink(frame->theme, PVA_INK_NTH(0)), 0.55));
  g_autofree char *scale = g_strdup_printf(_("up to %s"), value_text(counter, counter->peak, pva_short).text);
  double indent = frame->theme->em * (TS_TIMELINE_INDENT * strip->depth + 1.5);
  ts_canvas_text(canvas, scale, indent, bottom - frame->theme->em * 0.75, frame->area.x - indent, TS_TEXT_START,
                 frame->theme->dim_text);
}

gboolean ts_hit_counter(const PvaCounter *counter, double from, double to, TsHit *hit) {
  double value = highest_between(counter, from, to);
  if (isnan(value))
    return FALSE;
  ts_hit_add(hit, counter->name, NULL);
  ts_hit_add(hit, counter->unit == PVA_UNIT_BYTES ? _("In use") : _("Value"),
             value_text(counter, value, pva_full).text);
  ts_hit_add(hit, _("Peak"), value_text(counter, counter->peak, pva_full).text);
  return TRUE;
}
