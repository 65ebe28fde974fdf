#include "widgets/paint/trace/totals-painter.h"

#include <math.h>

#include "widgets/paint/pixels.h"
#include "widgets/paint/trace/timeline.h"

#define ROW_EMS 1.7
#define LABELLED_EMS 2.6

enum { LESS, SAME, MORE };

static const PvaTotal *node_at(const PvaTotals *totals, const GArray *row, guint position) {
  return pva_totals_node(totals, g_array_index(row, guint32, position));
}

/* The first node of a row that ends after `offset`. */
static guint seek(const PvaTotals *totals, const GArray *row, double offset) {
  guint first = 0;
  for (guint count = row->len; count > 0; count /= 2) {
    const PvaTotal *node = node_at(totals, row, first + count / 2);
    if ((double)node->offset + node->width <= offset)
      first += count-- / 2 + 1;
  }
  return first;
}

static TsRect rect_of(const TsFrame *frame, const PvaTotal *node, guint depth) {
  TsRect area = frame->area;
  double left = round(CLAMP(ts_frame_x(frame, node->offset), area.x, area.x + area.width));
  double right = round(CLAMP(ts_frame_x(frame, (double)node->offset + node->width), area.x, area.x + area.width));
  return (TsRect){left, round(ts_frame_y(frame, depth * ROW_EMS)), MAX(right - left, 1),
                  round(ROW_EMS * frame->theme->em) - 1};
}

static gboolean is_hidden(const TsTotalsPainter *painter, const PvaTotal *node) {
  const TsPainter *base = &painter->base;
  if (painter->totals->n_sides > 1)
    return ts_painter_legend(base, SAME + PVA_COMPARE(node->totals[1], node->totals[0]))->is_hidden;
  return ts_ink_is_hidden(base, node->ink);
}

static TsColor color_of(const TsTotalsPainter *painter, const TsTheme *theme, const PvaTotal *node) {
  double change = (double)(node->totals[1] - node->totals[0]) / MAX(MAX(node->totals[0], node->totals[1]), 1);
  TsColor color = painter->totals->n_sides > 1 ? ts_theme_change(theme, copysign(sqrt(fabs(change)), change))
                                               : ts_theme_ink(theme, node->ink);
  return is_hidden(painter, node) || !pva_text_matches(node->name, painter->search)
             ? ts_color_mix(theme->background, color, 0.2)
             : color;
}

static void paint_label(const TsTotalsPainter *painter, TsCanvas *canvas, const PvaTotal *node, TsRect rect) {
  const PvaTotals *totals = painter->totals;
  gint64 change = node->totals[1] - node->totals[0];
  PvaText figure = totals->n_sides > 1 ? pva_signed(totals->unit, change) : pva_short(totals->unit, node->totals[0]);
  TsColor color = ts_color_on(color_of(painter, canvas->theme, node));
  double room = rect.width - 8;
  if ((totals->n_sides == 1 || change != 0) && room > canvas->theme->em * (strlen(figure.text) * 0.65 + 4))
    room -=
        ts_canvas_text(canvas, figure.text, rect.x + rect.width - 5, rect.y + rect.height / 2, 0, TS_TEXT_END, color) +
        6;
  ts_canvas_text(canvas, node->name, rect.x + 4, rect.y + rect.height / 2, room, TS_TEXT_START, color);
}

static void paint_row(const TsTotalsPainter *painter, TsCanvas *canvas, const TsFrame *frame, guint depth, TsRect strip,
                      gboolean with_labels) {
  const GArray *row = painter->totals->rows->pdata[depth];
  guint n_columns = frame->area.width;
  g_autofree guint32 *pixels = g_new0(guint32, n_columns + 1);
  g_autoptr(GPtrArray) labelled = g_ptr_array_new();
  for (guint i = seek(painter->totals, row, frame->view.x0);
       i < row->len && node_at(painter->totals, row, i)->offset < frame->view.x1;) {
    const PvaTotal *node = node_at(painter->totals, row, i);
    TsRect rect = rect_of(frame, node, depth);
    guint32 pixel = ts_color_pixel(color_of(painter, frame->theme, node));
    for (guint column = rect.x - frame->area.x;
         column < MIN(rect.x - frame->area.x + rect.width - (rect.width > 3), n_columns); column++)
      pixels[column] = pixel;
    if (with_labels && rect.width > frame->theme->em * LABELLED_EMS)
      g_ptr_array_add(labelled, (gpointer)node);
    i = MAX(i + 1, seek(painter->totals, row, ts_frame_data_x(frame, rect.x + 1)));
  }
  ts_paint_pixel_row(canvas, pixels, n_columns, strip);
  for (guint i = 0; i < labelled->len; i++)
    paint_label(painter, canvas, labelled->pdata[i], rect_of(frame, labelled->pdata[i], depth));
}

static guint depth_of(const PvaTotals *totals, guint32 node) {
  guint depth = 0;
  for (; node != 0; node = pva_totals_node(totals, node)->parent)
    depth++;
  return depth;
}

TsView ts_totals_painter_bounds(const TsTotalsPainter *painter, guint32 node) {
  const PvaTotal *total = pva_totals_node(painter->totals, node);
  double top = depth_of(painter->totals, node) * ROW_EMS;
  return (TsView){total->offset, (double)total->offset + total->width, top, top + ROW_EMS};
}

guint32 ts_totals_painter_neighbour(const TsTotalsPainter *painter, int dx, int dy) {
  const PvaTotals *totals = painter->totals;
  if (painter->selection == PVA_NONE)
    return totals->rows->len > 0 ? 0 : PVA_NONE;
  gint64 depth = (gint64)depth_of(totals, painter->selection) + dy;
  if (depth < 0 || depth >= totals->rows->len)
    return painter->selection;
  const GArray *row = totals->rows->pdata[depth];
  gint64 position = (gint64)seek(totals, row, pva_totals_node(totals, painter->selection)->offset) + dx;
  if (position < 0 || position >= row->len || (dy > 0 && node_at(totals, row, position)->parent != painter->selection))
    return painter->selection;
  return g_array_index(row, guint32, position);
}

static void paint(TsPainter *base, TsCanvas *canvas, const TsFrame *frame) {
  TsTotalsPainter *painter = (TsTotalsPainter *)base;
  ts_canvas_push_clip(canvas, frame->area);
  for (guint depth = frame->view.y0 / ROW_EMS; depth < painter->totals->rows->len && depth * ROW_EMS < frame->view.y1;
       depth++)
    paint_row(painter, canvas, frame, depth,
              (TsRect){frame->area.x, round(ts_frame_y(frame, depth * ROW_EMS)), frame->area.width,
                       round(ROW_EMS * frame->theme->em) - 1},
              TRUE);
  cairo_restore(canvas->cr);
  TsView place = painter->selection == PVA_NONE ? (TsView){0} : ts_totals_painter_bounds(painter, painter->selection);
  if (place.x1 > frame->view.x0 && place.x0 < frame->view.x1)
    ts_canvas_mark_selected(canvas, rect_of(frame, pva_totals_node(painter->totals, painter->selection),
                                            depth_of(painter->totals, painter->selection)));
  if (painter->totals->rows->len == 0)
    ts_canvas_message(canvas, frame->area, _("No step runs in this range."));
}

static void paint_minimap(TsPainter *base, TsCanvas *canvas, const TsFrame *frame) {
  TsTotalsPainter *painter = (TsTotalsPainter *)base;
  TsRect area = frame->area;
  double height = floor(MAX(area.height / MAX(painter->totals->rows->len, 1), 2));
  for (guint depth = 0; depth < painter->totals->rows->len && depth * height < area.height; depth++)
    paint_row(painter, canvas, frame, depth, (TsRect){area.x, area.y + depth * height, area.width, height}, FALSE);
}

static gboolean hit_node(TsPainter *base, const TsFrame *frame, double x, double y, TsHit *hit) {
  const PvaTotals *totals = ((TsTotalsPainter *)base)->totals;
  guint depth = MAX(ts_frame_data_y(frame, y), 0) / ROW_EMS;
  if (!ts_rect_contains(frame->area, x, y) || depth >= totals->rows->len)
    return FALSE;
  const GArray *row = totals->rows->pdata[depth];
  guint position = seek(totals, row, ts_frame_data_x(frame, x));
  if (position == row->len || node_at(totals, row, position)->offset > ts_frame_data_x(frame, x + 1))
    return FALSE;
  const PvaTotal *node = node_at(totals, row, position);
  hit->index = g_array_index(row, guint32, position);
  hit->link = node->link;
  hit->rect = rect_of(frame, node, depth);
  ts_hit_add(hit, node->name, NULL);
  if (totals->n_sides > 1) {
    ts_hit_add(hit, _("Report A"), pva_exact(totals->unit, node->totals[0]).text);
    ts_hit_add(hit, _("Report B"), pva_exact(totals->unit, node->totals[1]).text);
    ts_hit_add(hit, _("Change"), pva_signed(totals->unit, node->totals[1] - node->totals[0]).text);
  } else {
    ts_hit_add(hit, _("Total"), pva_exact(totals->unit, node->totals[0]).text);
    ts_hit_add(hit, _("Self"), pva_exact(totals->unit, node->selves[0]).text);
    ts_hit_add(hit, _("Share"),
               pva_short(PVA_UNIT_RATIO, pva_ratio(node->totals[0], pva_totals_node(totals, 0)->totals[0])).text);
  }
  return TRUE;
}

static void clear(TsPainter *base) {
  pva_totals_free(((TsTotalsPainter *)base)->totals);
  g_free(((TsTotalsPainter *)base)->search);
}

static void add_legend(TsPainter *base, const PvaTotals *totals) {
  if (totals->n_sides > 1) {
    ts_painter_add_legend(base, _("− Less in B"), PVA_INK_BETTER);
    ts_painter_add_legend(base, _("Unchanged"), PVA_INK_GAPS);
    ts_painter_add_legend(base, _("+ More in B"), PVA_INK_WORSE);
    return;
  }
  guint inks = 0;
  for (guint32 i = 0; i < totals->nodes->len; i++)
    inks |= 1U << pva_totals_node(totals, i)->ink;
  for (PvaInk ink = 0; ink <= PVA_INK_SERIES; ink++)
    if (inks & 1U << ink)
      ts_painter_add_legend(base, ink == PVA_INK_GROUP ? _("Group") : pva_ink_title(ink), ink);
}

TsTotalsPainter *ts_totals_painter_new(PvaTotals *totals) {
  static const TsPainterClass klass = {paint, paint_minimap, hit_node, clear};
  TsTotalsPainter *painter =
      ts_painter_new(&klass, sizeof *painter, totals->n_sides > 1 ? _("Change in time by name") : _("Time by name"));
  painter->totals = totals;
  painter->selection = PVA_NONE;
  painter->base.extent = (TsView){0, pva_totals_node(totals, 0)->width, 0, totals->rows->len * ROW_EMS};
  painter->base.margins = (TsMargins){0.8, 0.4, 0.8, 0};
  painter->base.y_mode = TS_Y_SCROLL;
  painter->base.min_x_span = 8;
  add_legend(&painter->base, totals);
  return painter;
}
