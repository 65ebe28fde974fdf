#include "widgets/paint/table/places.h"

#include "widgets/paint/table/row.h"

#define SAMPLED_ROWS 200
#define ARROW 16
/* In digits: */
#define WIDEST_NAME 64
#define NARROWEST_NAME 26
#define WIDEST_TEXT 36
#define NARROWEST_TEXT 11

static void clear_place(gpointer place) {
  g_free(((TsColumnPlace *)place)->key);
}

GArray *ts_places_new(void) {
  GArray *places = g_array_new(FALSE, TRUE, sizeof(TsColumnPlace));
  g_array_set_clear_func(places, clear_place);
  return places;
}

gboolean ts_places_match(GArray *places, const PvaTable *table) {
  guint n_old = places->len;
  gboolean has_changed = n_old != table->n_columns;
  for (guint c = 0; c < table->n_columns; c++) {
    const PvaColumn *column = &table->columns[c];
    gboolean is_optional = (column->flags & PVA_COLUMN_OPTIONAL) != 0;
    TsColumnPlace place = {.is_shown = !is_optional};
    guint old = c < n_old && g_str_equal(ts_column_place(places, c)->key, column->key) ? c : 0;
    while (old < n_old && !g_str_equal(ts_column_place(places, old)->key, column->key))
      old++;
    if (old < n_old && ts_column_place(places, old)->is_optional == is_optional)
      place = *ts_column_place(places, old);
    else
      has_changed = TRUE;
    has_changed |= old != c;
    place.key = g_strdup(column->key);
    place.is_optional = is_optional;
    g_array_append_val(places, place);
  }
  if (n_old > 0)
    g_array_remove_range(places, 0, n_old);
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

void ts_places_fit(GArray *places, const PvaTableOrder *order, guint sorted, PangoLayout *layout) {
  int digit = ts_text_width(layout, "0", FALSE);
  for (guint c = 0; c < places->len; c++) {
    TsColumnPlace *place = ts_column_place(places, c);
    if (!place->is_shown)
      continue;
    const PvaColumn *spec = &order->table->columns[c];
    g_autofree char *total = ts_column_total(order, c);
    int heading = MAX(ts_text_width(layout, spec->title, TRUE), ts_text_width(layout, total ? total : "", FALSE)) +
                  2 * TS_CELL_PADDING + 2 + (c == sorted ? ARROW : 0);
    int natural = measure_contents(order, c, layout, digit) + TS_CELL_PADDING + digit;
    int least = natural;
    if (spec->unit == PVA_UNIT_TEXT) {
      gboolean is_name = c == 0 || spec->flags & PVA_COLUMN_WIDE;
      natural = MIN(natural, digit * (is_name ? WIDEST_NAME : WIDEST_TEXT));
      least = MIN(natural, digit * (is_name ? NARROWEST_NAME : NARROWEST_TEXT));
    }
    place->natural = MAX(place->natural, MAX(natural, heading));
    place->least = MAX(place->least, MAX(least, heading));
  }
}

int ts_places_arrange(GArray *places, const PvaTable *table, int width) {
  int spare = width;
  int slack = 0;
  int n_wide = 0;
  for (guint c = 0; c < places->len; c++) {
    TsColumnPlace *place = ts_column_place(places, c);
    place->width = !place->is_shown ? 0 : place->chosen ? place->chosen : place->natural;
    spare -= place->width;
    if (place->is_shown && !place->chosen) {
      slack += place->natural - place->least;
      n_wide += (table->columns[c].flags & PVA_COLUMN_WIDE) != 0;
    }
  }
  int x = 0;
  for (guint c = 0; c < places->len; c++) {
    TsColumnPlace *place = ts_column_place(places, c);
    if (place->is_shown && !place->chosen) {
      int give = place->natural - place->least;
      if (spare > 0 && table->columns[c].flags & PVA_COLUMN_WIDE)
        place->width += spare / MAX(n_wide, 1);
      else if (spare < 0 && slack > 0)
        place->width -= MIN(give, ((gint64)-spare * give + slack - 1) / slack);
    }
    place->x = x;
    x += place->width;
  }
  return x;
}

guint ts_places_find(const GArray *places, double x) {
  for (guint c = 0; c < places->len; c++)
    if (x >= ts_column_place(places, c)->x && x < ts_column_place(places, c)->x + ts_column_place(places, c)->width)
      return c;
  return PVA_NONE;
}
