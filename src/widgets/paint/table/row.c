#include "widgets/paint/table/row.h"

#include <math.h>

gboolean ts_row_is_open(const PvaTableOrder *order, guint position) {
  const PvaRow *rows = order->table->rows;
  return position + 1 < order->n_rows && rows[order->rows[position + 1]].depth > rows[order->rows[position]].depth;
}

gboolean ts_cell_is_bold(const PvaTable *table, guint row, guint column) {
  if (!table->rows[row].marked || column == 0)
    return table->rows[row].marked;
  const char *text = table->columns[column].unit == PVA_UNIT_TEXT ? pva_table_text(table, row, column) : NULL;
  return text && strstr(text, " → ");
}

void ts_row_canvas_text(const TsRowCanvas *out, const char *text, TsRect rect, guint flags, TsColor color) {
  if (!*text || rect.width < 4)
    return;
  int width = ts_text_width(out->layout, text, (flags & TS_TEXT_BOLD) != 0);
  int height;
  if (width > rect.width)
    ts_layout_shorten(out->layout, rect.width, PANGO_ELLIPSIZE_MIDDLE);
  pango_layout_get_pixel_size(out->layout, &width, &height);
  out->write(out->target, out->layout, rect.x + (flags & TS_TEXT_END ? rect.width - width : 0),
             rect.y + floor((rect.height - height) / 2), color);
}

static void draw_arrow(const TsRowCanvas *out, double x, double middle, gboolean is_open) {
  TsColor color = out->theme->dim_text;
  cairo_t *cr = out->open(out->target, (TsRect){x, middle - 8, TS_ARROW_WIDTH, TS_ARROW_WIDTH});
  cairo_save(cr);
  cairo_translate(cr, x + 6, middle);
  cairo_rotate(cr, is_open ? G_PI_2 : 0);
  cairo_move_to(cr, -2, -4);
  cairo_line_to(cr, 2, 0);
  cairo_line_to(cr, -2, 4);
  cairo_set_line_width(cr, 1.6);
  cairo_set_source_rgb(cr, color.red, color.green, color.blue);
  cairo_stroke(cr);
  cairo_restore(cr);
  cairo_destroy(cr);
}

static void draw_arrow_and_swatch(const TsRowCanvas *out, const TsRowState *state, TsRect cell) {
  const PvaTable *table = state->order->table;
  guint row = state->order->rows[state->position];
  double middle = cell.y + floor(cell.height / 2);
  double x = cell.x + ts_row_arrow_end(table, row);
  if (ts_row_text_start(table, row) > cell.width)
    return;
  if (pva_table_has_children(table, row))
    draw_arrow(out, x - TS_ARROW_WIDTH, middle, ts_row_is_open(state->order, state->position));
  if (table->rows[row].ink != PVA_INK_NONE)
    out->fill(out->target, (TsRect){x, middle - TS_SWATCH_WIDTH / 2.0, TS_SWATCH_WIDTH, TS_SWATCH_WIDTH},
              ts_theme_ink(out->theme, table->rows[row].ink));
}

static TsColor text_color(const TsTheme *theme, const PvaColumn *column, gint64 value) {
  if (column->unit == PVA_UNIT_TEXT)
    return theme->text;
  if (value == PVA_MISSING || (value == 0 && pva_unit_is_quantity(column->unit)))
    return theme->dim_text;
  return column->flags & PVA_COLUMN_DELTA ? ts_theme_text_ink(theme, value < 0 ? PVA_INK_BETTER : PVA_INK_WORSE)
                                          : theme->text;
}

static void draw_cell(const TsRowCanvas *out, const TsRowState *state, guint column, TsRect cell) {
  const PvaTable *table = state->order->table;
  const PvaColumn *spec = &table->columns[column];
  guint row = state->order->rows[state->position];
  gint64 value = pva_table_number(table, row, column);
  if (spec->flags & PVA_COLUMN_BAR && value > 0) {
    double length = MAX(round((cell.width - 4) * MIN((double)value / PVA_RATIO_ONE, 1)), 1);
    out->fill(out->target, (TsRect){cell.x + 2, cell.y + 3, length, cell.height - 6},
              ts_color_fade(out->theme->accent, 0.28));
  }
  if (column == 0)
    draw_arrow_and_swatch(out, state, cell);
  int start = column == 0 ? ts_row_text_start(table, row) : TS_CELL_PADDING;
  PvaText buffer;
  ts_row_canvas_text(out, pva_table_format(table, row, column, &buffer),
                     (TsRect){cell.x + start, cell.y, cell.width - start - TS_CELL_PADDING, cell.height},
                     (ts_column_is_right_aligned(table, column) ? TS_TEXT_END : 0) |
                         (ts_cell_is_bold(table, row, column) ? TS_TEXT_BOLD : 0),
                     text_color(out->theme, spec, value));
}

static void draw_background(const TsRowCanvas *out, const TsRowState *state, TsRect rect) {
  static const PvaInk changes[PVA_N_CHANGES] = {PVA_INK_NONE, PVA_INK_WORSE, PVA_INK_BETTER, PVA_INK_WARNING,
                                                PVA_INK_NTH(0)};
  const TsTheme *theme = out->theme;
  PvaChange change = state->order->table->rows[state->order->rows[state->position]].change;
  if (state->is_selected)
    out->fill(out->target, rect, ts_color_fade(theme->accent, theme->is_high_contrast ? 0.4 : 0.28));
  else if (state->highlight == TS_HIGHLIGHT_MATCH)
    out->fill(out->target, rect, ts_color_fade(ts_theme_ink(theme, PVA_INK_SYNC), theme->is_dark ? 0.22 : 0.35));
  else if (state->highlight == TS_HIGHLIGHT_RELATED)
    out->fill(out->target, rect, ts_color_fade(theme->accent, 0.13));
  else if (change)
    out->fill(out->target, rect,
              ts_color_fade(ts_theme_ink(theme, changes[change]), change >= PVA_CHANGED ? 0.08 : 0.14));
  if (change)
    out->fill(out->target, (TsRect){rect.x, rect.y, 3, rect.height}, ts_theme_ink(theme, changes[change]));
}

void ts_row_draw(const TsRowCanvas *out, const TsRowState *state, TsRect rect) {
  draw_background(out, state, rect);
  for (guint c = 0; c < state->geometries->len; c++) {
    const TsColumnGeometry *geometry = ts_column_geometry(state->geometries, c);
    double x = geometry->x - state->scroll;
    if (geometry->width > 0 && x < rect.width && x + geometry->width > 0)
      draw_cell(out, state, c, (TsRect){rect.x + x, rect.y, geometry->width, rect.height});
  }
}
