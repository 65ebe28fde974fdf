#include "widgets/paint/sweep-painter.h"

#include <math.h>

#define RADIUS_EMS 0.36
#define MAX_NAMED_POINTS 60
#define MAX_NAME_EMS 16
/* An axis is logarithmic where its largest figure is this many times its smallest. */
#define LOG_RATIO 100

typedef struct {
  TsScatter base;
  PvaTable *table;
  guint columns[2];
  double capacity; /* on the horizontal axis; NAN where it is not drawn */
} Painter;

gboolean ts_sweep_can_plot(const PvaTable *table, guint column) {
  for (guint row = 0; column != PVA_NONE && table->columns[column].unit != PVA_UNIT_TEXT && row < table->n_rows; row++)
    if (pva_table_number(table, row, column) != PVA_MISSING)
      return TRUE;
  return FALSE;
}

static gint64 figure_of(const PvaTable *table, guint row, guint column) {
  return column == PVA_NONE ? row + 1 : pva_table_number(table, row, column);
}

static gboolean is_plotted(const PvaTable *table, guint row, const guint columns[2]) {
  return figure_of(table, row, columns[0]) != PVA_MISSING && figure_of(table, row, columns[1]) != PVA_MISSING;
}

static void describe(TsScatter *scatter, guint n, TsHit *hit) {
  const Painter *self = (Painter *)scatter;
  const PvaTable *table = self->table;
  guint row = ts_scatter_point(scatter, n)->link.id;
  ts_hit_add(hit, pva_table_text(table, row, 0), NULL);
  for (guint c = 1, n_lines = 0; c < table->n_columns; c++) {
    PvaText buffer;
    gboolean is_axis = c == self->columns[0] || c == self->columns[1];
    if (pva_table_number(table, row, c) != PVA_MISSING &&
        (is_axis || (!(table->columns[c].flags & PVA_COLUMN_OPTIONAL) && n_lines++ < 12)))
      ts_hit_add(hit, table->columns[c].title, pva_table_format(table, row, c, &buffer));
  }
}

static void paint_capacity(TsScatter *scatter, TsCanvas *canvas, const TsFrame *frame) {
  const TsTheme *theme = frame->theme;
  if (scatter->points->len == 0)
    ts_canvas_message(canvas, frame->area, _("No report has both of these figures."));
  if (isnan(((Painter *)scatter)->capacity))
    return;
  double x = round(ts_frame_x(frame, ((Painter *)scatter)->capacity));
  TsColor color = ts_theme_text_ink(theme, PVA_INK_WORSE);
  for (int y = 0; y < frame->area.height; y += 10)
    ts_canvas_fill(canvas, (TsRect){x - 1, frame->area.y + y, 2, 6}, color);
  gboolean is_left = x > frame->area.x + frame->area.width / 2;
  ts_canvas_text(canvas, _("Capacity"), x + theme->em * (is_left ? -0.4 : 0.4), frame->area.y + theme->em * 0.8, 0,
                 TS_TEXT_BOLD | (is_left ? TS_TEXT_END : TS_TEXT_START), color);
}

static gboolean is_free(const GArray *taken, TsRect rect) {
  for (guint i = 0; i < taken->len; i++) {
    TsRect other = g_array_index(taken, TsRect, i);
    if (rect.x < other.x + other.width && other.x < rect.x + rect.width && rect.y < other.y + other.height &&
        other.y < rect.y + rect.height)
      return FALSE;
  }
  return TRUE;
}

/* Beside each point, where that covers no other point or name. */
static void paint_names(TsScatter *scatter, TsCanvas *canvas, const TsFrame *frame) {
  double em = frame->theme->em;
  g_autoptr(GArray) taken = g_array_new(FALSE, FALSE, sizeof(TsRect));
  TsRect point;
  for (guint n = 0; n < scatter->points->len; n++)
    if (ts_scatter_locate(scatter, frame, n, &point))
      g_array_append_val(taken, point);
  double capacity = ((Painter *)scatter)->capacity;
  if (!isnan(capacity))
    g_array_append_vals(taken, &(TsRect){ts_frame_x(frame, capacity) - 1, 0, 2, frame->height}, 1);
  for (guint n = taken->len > MAX_NAMED_POINTS ? scatter->points->len : 0; n < scatter->points->len; n++) {
    if (!ts_scatter_locate(scatter, frame, n, &point))
      continue;
    const char *name = pva_table_text(((Painter *)scatter)->table, ts_scatter_point(scatter, n)->link.id, 0);
    double width = MIN(ts_canvas_text_width(canvas, name, 0) + 1, em * MAX_NAME_EMS);
    double middle = point.y + point.height / 2;
    TsRect rect = {point.x + point.width + em * 0.45, middle - em * 0.55, width, em * 1.1};
    if (!is_free(taken, rect) || rect.x + width > frame->area.x + frame->area.width)
      rect.x = point.x - em * 0.45 - width;
    if (!is_free(taken, rect) || rect.x < frame->area.x)
      continue;
    g_array_append_val(taken, rect);
    ts_canvas_text(canvas, name, rect.x, middle, width, 0, frame->theme->dim_text);
  }
}

static void clear(TsScatter *scatter) {
  pva_table_unref(((Painter *)scatter)->table);
}

/* What the plotted reports' tiles or devices all hold, on an axis of that column; else missing. */
static gint64 find_capacity(const PvaTable *table, const guint columns[2]) {
  if (columns[0] == pva_table_find_column(table, "share"))
    return PVA_RATIO_ONE;
  guint column = pva_table_find_column(table, "bytes_per_tile");
  gint64 capacity = PVA_MISSING;
  for (guint row = 0; columns[0] == pva_table_find_column(table, "bytes_with_gaps") && row < table->n_rows; row++) {
    gint64 own = pva_table_number(table, row, column);
    if (!is_plotted(table, row, columns))
      continue;
    if (own == PVA_MISSING || (capacity != PVA_MISSING && own != capacity))
      return PVA_MISSING;
    capacity = own;
  }
  return capacity;
}

typedef struct {
  TsScatterAxis axis;
  double from, to;
  double min_span;
} Range;

static double position_of(const TsScatterAxis *axis, double figure) {
  return axis->is_log ? log10(figure) : figure;
}

/* It reaches `limit` too, unless that is missing or so far off that the points would crowd together. */
static Range find_range(const PvaTable *table, const guint columns[2], guint side, gint64 limit) {
  const PvaColumn *column = columns[side] == PVA_NONE ? NULL : &table->columns[columns[side]];
  double low = INFINITY;
  double high = -INFINITY;
  for (guint row = 0; row < table->n_rows; row++) {
    if (!is_plotted(table, row, columns))
      continue;
    low = MIN(low, (double)figure_of(table, row, columns[side]));
    high = MAX(high, (double)figure_of(table, row, columns[side]));
  }
  if (low > high)
    low = high = 0;
  if (limit != PVA_MISSING && (double)limit < high * 2 && (double)limit > low / 2) {
    low = MIN(low, (double)limit);
    high = MAX(high, (double)limit);
  }
  TsScatterAxis axis = {column ? column->title : _("Order of the reports"), column ? column->unit : PVA_UNIT_ID};
  axis.is_log = column && !pva_unit_is_fraction(axis.unit) && low > 0 && high >= low * LOG_RATIO;
  low = position_of(&axis, low);
  high = position_of(&axis, high);
  double least = axis.is_log ? 0.1 : pva_unit_is_fraction(axis.unit) ? PVA_RATIO_ONE / 100.0 : 1;
  double padding = high > low ? MAX((high - low) * 0.08, least / 2) : MAX(fabs(high) * 0.1, least);
  return (Range){axis, low - padding, high + padding, MAX(least, (high - low) / 1e4)};
}

TsPainter *ts_sweep_painter_new(const PvaTable *table, guint x_column, guint y_column) {
  static const TsScatterClass klass = {describe, paint_capacity, paint_names, clear};
  static const struct {
    PvaInk ink;
    const char *name;
  } kinds[] = {{PVA_INK_BETTER, N_("Fits")},
               {PVA_INK_WORSE, N_("Does not fit")},
               {PVA_INK_WARNING, N_("Has an error")},
               {PVA_INK_SERIES, N_("Fit not known")}};
  const guint columns[] = {x_column, y_column};
  gint64 capacity = find_capacity(table, columns);
  Range x = find_range(table, columns, 0, capacity);
  Range y = find_range(table, columns, 1, PVA_MISSING);
  Painter *self = ts_scatter_new(&klass, sizeof *self, _("Reports"), x.axis, y.axis);
  TsPainter *painter = &self->base.base;
  self->table = pva_table_ref(table);
  memcpy(self->columns, columns, sizeof columns);
  self->capacity = capacity == PVA_MISSING ? NAN : position_of(&x.axis, (double)capacity);
  painter->extent = (TsView){x.from, x.to, y.from, y.to};
  painter->min_x_span = x.min_span;
  painter->min_y_span = y.min_span;
  for (guint k = 0; k < G_N_ELEMENTS(kinds); k++) {
    guint entry = PVA_NONE;
    for (guint row = 0; row < table->n_rows; row++) {
      if (table->rows[row].ink != kinds[k].ink || !is_plotted(table, row, columns))
        continue;
      entry = entry == PVA_NONE ? ts_painter_add_legend(painter, _(kinds[k].name), kinds[k].ink) : entry;
      TsScatterPoint point = {position_of(&x.axis, (double)figure_of(table, row, x_column)),
                              position_of(&y.axis, (double)figure_of(table, row, y_column)), RADIUS_EMS, entry,
                              table->rows[row].link};
      g_array_append_val(self->base.points, point);
    }
  }
  return painter;
}
