#include "widgets/paint/table-painter.h"

#include "pva/base/table-order.h"

/* In ems. */
#define ROW_HEIGHT 1.7
#define PADDING 0.6
#define INDENT 1.0
#define MAX_DEPTH 16

typedef struct {
  TsPainter base;
  PvaTableOrder *order;
  guint n_shown;
  gboolean has_totals;
  char *footer; /* may be NULL */
} TablePainter;

/* A cell ready to be measured or painted. */
typedef struct {
  const char *text;
  double indent;
  guint flags;
  TsColor color;
} Cell;

enum { HEADER = -2, TOTALS = -1 };

static TsColor figure_color(const TsTheme *theme, const PvaColumn *column, gint64 value) {
  if (value == PVA_MISSING || !(column->flags & PVA_COLUMN_DELTA) || value == 0)
    return value == PVA_MISSING ? theme->dim_text : theme->text;
  return ts_theme_text_ink(theme, value < 0 ? PVA_INK_BETTER : PVA_INK_WORSE);
}

static Cell make_cell(const TablePainter *self, const TsTheme *theme, int line, guint index, PvaText *buffer) {
  const PvaTable *table = self->order->table;
  const PvaColumn *column = &table->columns[index];
  gboolean is_text = column->unit == PVA_UNIT_TEXT;
  guint side = is_text || index == 0 ? TS_TEXT_START : TS_TEXT_END;
  if (line == HEADER)
    return (Cell){column->title, 0, side | TS_TEXT_BOLD, theme->text};
  if (line == TOTALS) {
    gint64 total = self->order->totals[index];
    *buffer = pva_column_format(column, total);
    const char *text = total != PVA_MISSING ? buffer->text : index == 0 ? _("Total") : "";
    return (Cell){text, 0, side | TS_TEXT_BOLD,
                  total == PVA_MISSING ? theme->text : figure_color(theme, column, total)};
  }
  guint row = self->order->rows[line];
  const PvaRow *style = &table->rows[row];
  return (Cell){pva_table_format(table, row, index, buffer),
                index == 0 ? MIN(style->depth, MAX_DEPTH) * INDENT * theme->em : 0,
                side | (index == 0 && style->marked ? TS_TEXT_BOLD : 0),
                is_text ? theme->text : figure_color(theme, column, pva_table_number(table, row, index))};
}

static double natural_width(const TablePainter *self, TsCanvas *canvas, guint index) {
  double width = 0;
  if (self->order->table->columns[index].flags & PVA_COLUMN_OPTIONAL)
    return 0;
  for (int line = HEADER; line < (int)self->n_shown; line++) {
    PvaText buffer;
    Cell cell = make_cell(self, canvas->theme, line, index, &buffer);
    width = MAX(width, cell.indent + ts_canvas_text_width(canvas, cell.text, cell.flags));
  }
  return width + 2 * PADDING * canvas->theme->em + 1;
}

/* Spare width goes to the first column. Where there is too little, the widest columns give way together. */
static double *fit_columns(const TablePainter *self, TsCanvas *canvas, double room) {
  guint n_columns = self->order->table->n_columns;
  double *widths = g_new0(double, n_columns + 1);
  for (guint i = 0; i < n_columns; i++)
    widths[i] = natural_width(self, canvas, i);
  double sum = G_MAXDOUBLE;
  for (int limit = room; limit > 0 && sum > room; limit--) {
    sum = 0;
    for (guint i = 0; i < n_columns; i++)
      sum += widths[i] = MIN(widths[i], limit);
  }
  widths[0] += MAX(room - sum, 0);
  return widths;
}

static void paint_line(const TablePainter *self, TsCanvas *canvas, int line, const double *widths, TsRect band) {
  static const PvaInk tints[] = {
      [PVA_ADDED] = PVA_INK_WORSE, [PVA_REMOVED] = PVA_INK_BETTER, [PVA_CHANGED] = PVA_INK_SERIES};
  const TsTheme *theme = canvas->theme;
  const PvaTable *table = self->order->table;
  PvaChange change = line >= 0 ? table->rows[self->order->rows[line]].change : PVA_UNCHANGED;
  double padding = PADDING * theme->em;
  if (change != PVA_UNCHANGED)
    ts_canvas_fill(canvas, band, ts_color_fade(ts_theme_ink(theme, tints[change]), 0.16));
  ts_canvas_fill(canvas, (TsRect){band.x, (int)(band.y + band.height) - 1, band.width, 1},
                 line == HEADER ? theme->dim_text : theme->grid);
  double x = band.x;
  for (guint i = 0; i < table->n_columns; x += widths[i++]) {
    PvaText buffer;
    Cell cell = make_cell(self, theme, line, i, &buffer);
    double room = widths[i] - 2 * padding - cell.indent;
    if (room > 0)
      ts_canvas_text(canvas, cell.text, cell.flags & TS_TEXT_END ? x + widths[i] - padding : x + padding + cell.indent,
                     band.y + band.height / 2, room, cell.flags, cell.color);
  }
}

static void paint(TsPainter *painter, TsCanvas *canvas, const TsFrame *frame) {
  const TablePainter *self = (TablePainter *)painter;
  double em = frame->theme->em;
  g_autofree double *widths = fit_columns(self, canvas, frame->area.width);
  TsRect band = {frame->area.x, frame->area.y, frame->area.width, ROW_HEIGHT * em};
  for (int line = HEADER; line < (int)self->n_shown; line++) {
    if (line == TOTALS && !self->has_totals)
      continue;
    paint_line(self, canvas, line, widths, band);
    band.y += band.height;
  }
  if (self->footer)
    ts_canvas_text(canvas, self->footer, band.x + PADDING * em, band.y + band.height / 2, band.width - 2 * PADDING * em,
                   TS_TEXT_START, frame->theme->dim_text);
}

static gboolean hit_nothing(TsPainter *painter, const TsFrame *frame, double x, double y, TsHit *hit) {
  return FALSE;
}

static void clear(TsPainter *painter) {
  TablePainter *self = (TablePainter *)painter;
  pva_table_order_free(self->order);
  g_free(self->footer);
}

TsPainter *ts_table_painter_new(const PvaTable *table, const char *title, guint max_rows) {
  static const TsPainterClass klass = {paint, NULL, hit_nothing, clear};
  TablePainter *self = ts_painter_new(&klass, sizeof *self, title);
  g_autofree guint8 *folded = g_new(guint8, table->n_rows + 1);
  for (guint row = 0; row < table->n_rows; row++)
    folded[row] = table->rows[row].folded;
  self->order = pva_table_order_new(table, &(PvaTableView){.folded = folded});
  self->n_shown = MIN(self->order->n_rows, max_rows);
  for (guint i = 0; i < table->n_columns; i++)
    self->has_totals |= self->order->totals[i] != PVA_MISSING && !(table->columns[i].flags & PVA_COLUMN_OPTIONAL);
  guint n_left = table->n_rows - self->n_shown;
  self->footer = n_left ? g_strdup_printf(ngettext("%s more row is not shown.", "%s more rows are not shown.", n_left),
                                          pva_exact(PVA_UNIT_COUNT, n_left).text)
                        : g_strdup(table->note);
  guint n_lines = 1 + self->has_totals + self->n_shown + (self->footer != NULL);
  self->base.extent = (TsView){0, 1, 0, n_lines * ROW_HEIGHT};
  self->base.min_x_span = 1;
  self->base.y_mode = TS_Y_SCROLL;
  self->base.margins = (TsMargins){1 - PADDING, 0, 1 - PADDING, 0};
  return &self->base;
}
