#include "widgets/paint/table/table-painter.h"

#include <math.h>

#include "widgets/paint/table/column-geometry.h"
#include "widgets/paint/table/row.h"

#define ROW_EMS 1.75

typedef struct {
  TsPainter base;
  PvaTableOrder *order; /* cut to the rows that show */
  guint n_left_out;
  guint selected;
  guint n_heading_lines;
} TablePainter;

static void fill(gpointer canvas, TsRect rect, TsColor color) {
  ts_canvas_fill(canvas, rect, color);
}

static void write_layout(gpointer target, PangoLayout *layout, double x, double y, TsColor color) {
  TsCanvas *canvas = target;
  ts_canvas_color(canvas, color);
  cairo_move_to(canvas->cr, x, y);
  pango_cairo_show_layout(canvas->cr, layout);
  cairo_new_path(canvas->cr);
}

static cairo_t *open_context(gpointer canvas, TsRect rect) {
  return cairo_reference(((TsCanvas *)canvas)->cr);
}

static void paint_heading(const TsRowCanvas *out, const PvaTableOrder *order, const GArray *geometries, TsRect line) {
  for (guint c = 0; c < geometries->len; c++) {
    g_autofree char *total = ts_column_total(order, c);
    guint flags = ts_column_is_right_aligned(order->table, c) ? TS_TEXT_END : 0;
    TsRect cell = {line.x + ts_column_geometry(geometries, c)->x + TS_CELL_PADDING, line.y,
                   ts_column_geometry(geometries, c)->width - 2 * TS_CELL_PADDING, line.height};
    ts_row_canvas_text(out, order->table->columns[c].title, cell, flags | TS_TEXT_BOLD, out->theme->text);
    cell.y += line.height;
    ts_row_canvas_text(out, total ? total : "", cell, flags, out->theme->text);
  }
}

char *ts_table_describe_rest(const PvaTable *table, guint n_left_out) {
  const char *note = table->note ? table->note : "";
  g_autofree char *rest =
      g_strdup_printf(ngettext("%s more row is not shown.", "%s more rows are not shown.", n_left_out),
                      pva_exact(PVA_UNIT_COUNT, n_left_out).text);
  return n_left_out ? g_strjoin(" ", rest, note, NULL) : g_strdup(note);
}

/* A table that is too wide is scaled down, since a picture cannot scroll. */
static void paint(TsPainter *painter, TsCanvas *canvas, const TsFrame *frame) {
  TablePainter *self = (TablePainter *)painter;
  TsRowCanvas out = {frame->theme, canvas->layout, canvas, fill, write_layout, open_context};
  g_autoptr(GArray) geometries = ts_column_geometries_new();
  ts_column_geometries_match(geometries, self->order->table);
  ts_column_geometries_fit(geometries, self->order, PVA_NONE, canvas->layout);
  double width = MAX(ts_column_geometries_least_width(geometries), frame->area.width);
  ts_column_geometries_arrange(geometries, self->order->table, width);
  cairo_save(canvas->cr);
  cairo_translate(canvas->cr, frame->area.x, frame->area.y - frame->view.y0 * frame->theme->em);
  cairo_scale(canvas->cr, frame->area.width / width, frame->area.width / width);
  TsRect line = {0, 0, width, floor(ROW_EMS * frame->theme->em)};
  paint_heading(&out, self->order, geometries, line);
  line.y += line.height * self->n_heading_lines;
  ts_canvas_fill(canvas, (TsRect){0, line.y - 1, width, 1}, frame->theme->dim_text);
  double room = frame->area.height * width / frame->area.width - line.y - line.height;
  guint n_shown = CLAMP(room / line.height, 0, self->order->n_rows);
  for (guint i = 0; i < n_shown; i++) {
    ts_row_draw(&out, &(TsRowState){self->order, geometries, i, .is_selected = self->order->rows[i] == self->selected},
                line);
    line.y += line.height;
  }
  g_autofree char *rest = ts_table_describe_rest(self->order->table, self->n_left_out + self->order->n_rows - n_shown);
  line.x += TS_CELL_PADDING;
  ts_row_canvas_text(&out, rest, line, 0, frame->theme->dim_text);
  cairo_restore(canvas->cr);
}

static void clear(TsPainter *painter) {
  pva_table_order_free(((TablePainter *)painter)->order);
}

const PvaTable *ts_painter_get_table(const TsPainter *painter, guint *row) {
  if (painter->klass->paint != paint)
    return NULL;
  *row = ((const TablePainter *)painter)->selected;
  return ((const TablePainter *)painter)->order->table;
}

PvaTableOrder *ts_table_excerpt(const PvaTable *table, guint row, guint max_rows, guint *n_left_out) {
  g_autofree guint8 *folded = pva_table_first_folds(table);
  pva_table_unfold_to(table, folded, row);
  PvaTableOrder *order = pva_table_order_new(table, &(PvaTableView){.folded = folded});
  guint position = pva_table_order_find(order, row);
  guint n_shown = MIN(order->n_rows, max_rows);
  guint first = position == PVA_NONE || position < max_rows ? 0 : MIN(position - max_rows / 3, order->n_rows - n_shown);
  memmove(order->rows, order->rows + first, n_shown * sizeof *order->rows);
  *n_left_out = order->n_rows - n_shown;
  order->n_rows = n_shown;
  return order;
}

TsPainter *ts_table_painter_new(const char *title, const PvaTable *table, guint row, guint max_rows) {
  static const TsPainterClass klass = {.paint = paint, .clear = clear};
  TablePainter *self = ts_painter_new(&klass, sizeof *self, title);
  const PvaTableOrder *order = self->order = ts_table_excerpt(table, row, max_rows, &self->n_left_out);
  g_autofree char *total = ts_column_total(order, 0);
  self->selected = row;
  self->n_heading_lines = total ? 2 : 1;
  self->base.y_mode = TS_Y_SCROLL;
  self->base.margins = (TsMargins){0.6, 0, 0.6, 0};
  self->base.extent = (TsView){0, 1, 0, (self->n_heading_lines + order->n_rows + 1) * ROW_EMS};
  return &self->base;
}
