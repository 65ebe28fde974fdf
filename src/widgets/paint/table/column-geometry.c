#include "widgets/paint/table/column-geometry.h"

#include "widgets/paint/canvas.h"

#define SAMPLED_ROWS 200
#define INDENT 14
/* In digits: */
#define WIDEST_NAME 64
#define NARROWEST_NAME 26
#define WIDEST_TEXT 36
#define NARROWEST_TEXT 11

/* Deep trees indent less and less, so that names stay in view. */
int ts_row_arrow_end(const PvaTable *table, guint row) {
  int depth = table->rows[row].depth;
  return TS_CELL_PADDING + MIN(depth, 10) * INDENT + CLAMP(depth - 10, 0, 30) * 6 +
         (table->is_tree ? TS_ARROW_WIDTH : 0);
}

int ts_row_text_start(const PvaTable *table, guint row) {
  return ts_row_arrow_end(table, row) + (table->rows[row].ink == PVA_INK_NONE ? 0 : TS_SWATCH_WIDTH + TS_CELL_PADDING);
}

int ts_text_width(PangoLayout *layout, const char *text, gboolean is_bold) {
  ts_layout_set_text(layout, text, TS_MAX_CELL_BYTES, is_bold);
  pango_attr_list_insert(pango_layout_get_attributes(layout), pango_attr_font_features_new("tnum"));
  pango_layout_set_width(layout, -1);
  int width;
  pango_layout_get_pixel_size(layout, &width, NULL);
  return width;
}

static void clear_geometry(gpointer geometry) {
  g_free(((TsColumnGeometry *)geometry)->key);
}

GArray *ts_column_geometries_new(void) {
  GArray *geometries = g_array_new(FALSE, TRUE, sizeof(TsColumnGeometry));
  g_array_set_clear_func(geometries, clear_geometry);
  return geometries;
}

gboolean ts_column_geometries_match(GArray *geometries, const PvaTable *table) {
  guint n_old = geometries->len;
  gboolean has_changed = n_old != table->n_columns;
  for (guint c = 0; c < table->n_columns; c++) {
    const PvaColumn *column = &table->columns[c];
    gboolean is_optional = (column->flags & PVA_COLUMN_OPTIONAL) != 0;
    TsColumnGeometry geometry = {.is_shown = !is_optional};
    guint old = c < n_old && g_str_equal(ts_column_geometry(geometries, c)->key, column->key) ? c : 0;
    while (old < n_old && !g_str_equal(ts_column_geometry(geometries, old)->key, column->key))
      old++;
    if (old < n_old && ts_column_geometry(geometries, old)->is_optional == is_optional)
      geometry = *ts_column_geometry(geometries, old);
    else
      has_changed = TRUE;
    has_changed |= old != c;
    geometry.key = g_strdup(column->key);
    geometry.is_optional = is_optional;
    g_array_append_val(geometries, geometry);
  }
  if (n_old > 0)
    g_array_remove_range(geometries, 0, n_old);
  return has_changed;
}

char *ts_column_total(const PvaTableOrder *order, guint column) {
  const PvaColumn *spec = &order->table->columns[column];
  if (spec->flags & PVA_COLUMN_SUM)
    return g_strdup(pva_column_format(spec, order->totals[column]).text);
  for (guint c = 0; c < order->table->n_columns; c++)
    if (order->table->columns[c].flags & PVA_COLUMN_SUM)
      return column ? g_strdup("")
                    : g_strdup_printf(ngettext("Total of %s row", "Total of %s rows", order->n_counted),
                                      pva_exact(PVA_UNIT_COUNT, order->n_counted).text);
  return NULL;
}

/* The widest of some rows from all over the table, guessed by their lengths: measuring all would stall. */
static int measure_contents(const PvaTableOrder *order, guint column, PangoLayout *layout, int digit) {
  const PvaTable *table = order->table;
  gboolean is_text = table->columns[column].unit == PVA_UNIT_TEXT;
  guint widest = PVA_NONE;
  gint64 highest = -1;
  for (guint i = 0; i < order->n_rows; i += i < SAMPLED_ROWS ? 1 : order->n_rows / SAMPLED_ROWS) {
    guint row = order->rows[i];
    const char *text = is_text ? pva_table_text(table, row, column) : NULL;
    gint64 size = text ? (gint64)strnlen(text, 200) * digit + (column ? 0 : ts_row_text_start(table, row)) : 0;
    if (is_text && size > highest) {
      highest = size;
      widest = row;
    }
  }
  PvaText buffer;
  if (is_text)
    return widest == PVA_NONE ? 0
                              : ts_text_width(layout, pva_table_format(table, widest, column, &buffer), column == 0) +
                                    (column ? TS_CELL_PADDING : ts_row_text_start(table, widest));
  const PvaColumn *spec = &table->columns[column];
  int width = MAX(ts_text_width(layout, pva_column_format(spec, order->lowest[column]).text, FALSE),
                  ts_text_width(layout, pva_column_format(spec, order->highest[column]).text, FALSE));
  if (spec->unit == PVA_UNIT_BYTES || spec->unit == PVA_UNIT_NANOSECONDS || spec->flags & PVA_COLUMN_BAR)
    width = MAX(width, digit * 8); /* a smaller figure can be longer, in a smaller unit */
  return width + (column || !order->n_rows ? TS_CELL_PADDING : ts_row_text_start(table, order->rows[0]));
}

void ts_column_geometries_fit(GArray *geometries, const PvaTableOrder *order, guint sorted, PangoLayout *layout) {
  int digit = ts_text_width(layout, "0", FALSE);
  for (guint c = 0; c < geometries->len; c++) {
    TsColumnGeometry *geometry = ts_column_geometry(geometries, c);
    if (!geometry->is_shown)
      continue;
    const PvaColumn *spec = &order->table->columns[c];
    g_autofree char *total = ts_column_total(order, c);
    int heading = MAX(ts_text_width(layout, spec->title, TRUE), ts_text_width(layout, total ? total : "", FALSE)) +
                  2 * TS_CELL_PADDING + 2 + (c == sorted ? TS_ARROW_WIDTH : 0);
    int natural = measure_contents(order, c, layout, digit) + TS_CELL_PADDING + digit;
    int least = natural;
    if (spec->unit == PVA_UNIT_TEXT) {
      gboolean is_name = c == 0 || spec->flags & PVA_COLUMN_WIDE;
      natural = MIN(natural, digit * (is_name ? WIDEST_NAME : WIDEST_TEXT));
      least = MIN(natural, digit * (is_name ? NARROWEST_NAME : NARROWEST_TEXT));
    }
    geometry->natural = MAX(geometry->natural, MAX(natural, heading));
    geometry->least = MAX(geometry->least, MAX(least, heading));
  }
}

int ts_column_geometries_arrange(GArray *geometries, const PvaTable *table, int width) {
  int spare = width;
  int slack = 0;
  int n_wide = 0;
  for (guint c = 0; c < geometries->len; c++) {
    TsColumnGeometry *geometry = ts_column_geometry(geometries, c);
    geometry->width = !geometry->is_shown ? 0 : geometry->chosen ? geometry->chosen : geometry->natural;
    spare -= geometry->width;
    if (geometry->is_shown && !geometry->chosen) {
      slack += geometry->natural - geometry->least;
      n_wide += (table->columns[c].flags & PVA_COLUMN_WIDE) != 0;
    }
  }
  int x = 0;
  for (guint c = 0; c < geometries->len; c++) {
    TsColumnGeometry *geometry = ts_column_geometry(geometries, c);
    if (geometry->is_shown && !geometry->chosen) {
      int give = geometry->natural - geometry->least;
      if (spare > 0 && table->columns[c].flags & PVA_COLUMN_WIDE)
        geometry->width += spare / MAX(n_wide, 1);
      else if (spare < 0 && slack > 0)
        geometry->width -= MIN(give, ((gint64)-spare * give + slack - 1) / slack);
    }
    geometry->x = x;
    x += geometry->width;
  }
  return x;
}

guint ts_column_geometries_find(const GArray *geometries, double x) {
  for (guint c = 0; c < geometries->len; c++)
    if (x >= ts_column_geometry(geometries, c)->x &&
        x < ts_column_geometry(geometries, c)->x + ts_column_geometry(geometries, c)->width)
      return c;
  return PVA_NONE;
}
