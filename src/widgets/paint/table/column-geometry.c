#include "widgets/paint/table/column-geometry.h"

#include "widgets/paint/canvas.h"

#define SAMPLED_ROWS 200
#define INDENT 14
/* In digits: */
#define WIDEST_NAME 64
#define NARROWEST_NAME 26
#define SQUEEZED_NAME 17
#define WIDEST_TEXT 36
#define NARROWEST_TEXT 11
/* One tuple among a column's shapes must not take the room of the other columns. */
#define LONGEST_KEPT_FIGURES 26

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
    geometry.is_wide = (column->flags & PVA_COLUMN_WIDE) != 0;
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

/* Such as a shape or a range of steps, of which no part can be spared. */
static gboolean is_mostly_figures(const char *text) {
  int balance = 0;
  for (; *text; text++)
    balance += g_ascii_isdigit(*text) ? 1 : g_ascii_isalpha(*text) ? -1 : 0;
  return balance > 0;
}

/* The widest of some rows from all over the table, guessed by their lengths: measuring all would stall. With
 * `only_figures`, the widest of the texts that are kept whole. */
static int measure_texts(const PvaTableOrder *order, guint column, PangoLayout *layout, int digit,
                         gboolean only_figures) {
  const PvaTable *table = order->table;
  guint widest = PVA_NONE;
  gint64 highest = 0;
  for (guint i = 0; i < order->n_rows; i += i < SAMPLED_ROWS ? 1 : order->n_rows / SAMPLED_ROWS) {
    guint row = order->rows[i];
    const char *text = pva_table_text(table, row, column);
    gint64 length = text ? strnlen(text, 200) : 0;
    gint64 size = text ? length * digit + (column ? 0 : ts_row_text_start(table, row)) : 0;
    if (size > highest && (!only_figures || (length <= LONGEST_KEPT_FIGURES && is_mostly_figures(text)))) {
      highest = size;
      widest = row;
    }
  }
  return widest == PVA_NONE ? 0
                            : ts_text_width(layout, pva_table_text(table, widest, column), column == 0) +
                                  (column ? TS_CELL_PADDING : ts_row_text_start(table, widest));
}

static int measure_figures(const PvaTableOrder *order, guint column, PangoLayout *layout, int digit) {
  const PvaTable *table = order->table;
  const PvaColumn *spec = &table->columns[column];
  int width = MAX(ts_text_width(layout, pva_column_format(spec, order->lowest[column]).text, FALSE),
                  ts_text_width(layout, pva_column_format(spec, order->highest[column]).text, FALSE));
  if (spec->unit == PVA_UNIT_BYTES || spec->unit == PVA_UNIT_FLOPS || spec->flags & PVA_COLUMN_BAR)
    width =
        MAX(width,
            digit * (spec->flags & PVA_COLUMN_DELTA ? 9 : 8)); /* a smaller figure can be longer, in a smaller unit */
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
    gboolean is_text = spec->unit == PVA_UNIT_TEXT;
    gboolean is_name = is_text && (c == 0 || geometry->is_wide);
    int full = (is_text ? measure_texts(order, c, layout, digit, FALSE) : measure_figures(order, c, layout, digit)) +
               TS_CELL_PADDING + digit;
    int kept = MAX(heading, is_text ? measure_texts(order, c, layout, digit, TRUE) + TS_CELL_PADDING + digit : full);
    int natural = MAX(kept, MIN(full, digit * (is_name ? WIDEST_NAME : WIDEST_TEXT)));
    int least = MAX(kept, MIN(full, digit * (is_name ? NARROWEST_NAME : NARROWEST_TEXT)));
    geometry->full = MAX(geometry->full, full);
    geometry->natural = MAX(geometry->natural, natural);
    geometry->least = MAX(geometry->least, least);
    geometry->squeezed = is_name ? MIN(geometry->least, MAX(digit * SQUEEZED_NAME, kept)) : geometry->least;
  }
}

static int least_width(const TsColumnGeometry *geometry, gboolean is_squeezed) {
  return !geometry->is_shown ? 0
         : geometry->chosen  ? geometry->chosen
         : is_squeezed       ? geometry->squeezed
                             : geometry->least;
}

int ts_column_geometries_least_width(const GArray *geometries) {
  int width = 0;
  for (guint c = 0; c < geometries->len; c++)
    width += least_width(ts_column_geometry(geometries, c), FALSE);
  return width;
}

/* The figure that must be in view: a change, if possible one with a total; else the first figure; else column 0. */
static guint find_main_figure(const GArray *geometries, const PvaTable *table) {
  guint best = 0;
  guint best_rank = 0;
  for (guint c = 0; c < geometries->len; c++) {
    const PvaColumn *column = &table->columns[c];
    guint rank =
        column->flags & PVA_COLUMN_DELTA ? 2 + !!(column->flags & PVA_COLUMN_SUM) : pva_unit_is_quantity(column->unit);
    if (ts_column_geometry(geometries, c)->is_shown && rank > best_rank) {
      best = c;
      best_rank = rank;
    }
  }
  return best;
}

static int end_of(const GArray *geometries, guint column, gboolean is_squeezed) {
  int end = 0;
  for (guint c = 0; c <= column; c++)
    end += ts_column_geometry(geometries, c)->is_deferred ? 0
                                                          : least_width(ts_column_geometry(geometries, c), is_squeezed);
  return end;
}

/* To bring the main figure into view, it first defers texts, then squeezes the name, and last defers other figures.
 * Returns whether it squeezes. */
static gboolean make_room(GArray *geometries, const PvaTable *table, int width) {
  guint figure = find_main_figure(geometries, table);
  for (guint c = 0; c < geometries->len; c++)
    ts_column_geometry(geometries, c)->is_deferred = FALSE;
  for (int are_figures = FALSE; are_figures <= TRUE; are_figures++)
    for (guint c = 1; c < figure && end_of(geometries, figure, are_figures) > width; c++)
      if (!(table->columns[c].flags & PVA_COLUMN_WIDE) && (table->columns[c].unit != PVA_UNIT_TEXT) == are_figures)
        ts_column_geometry(geometries, c)->is_deferred = TRUE;
  return end_of(geometries, figure, FALSE) > width;
}

/* From left to right, those that show. */
static GPtrArray *list_in_order(const GArray *geometries) {
  GPtrArray *listed = g_ptr_array_new();
  for (int is_deferred = FALSE; is_deferred <= TRUE; is_deferred++)
    for (guint c = 0; c < geometries->len; c++)
      if (ts_column_geometry(geometries, c)->is_shown && ts_column_geometry(geometries, c)->is_deferred == is_deferred)
        g_ptr_array_add(listed, ts_column_geometry(geometries, c));
  return listed;
}

/* Gives what is spare to the texts that are still shortened, and returns the rest. */
static int unfold_texts(const GPtrArray *listed, guint n_sharing, int spare) {
  gint64 wanted = 0;
  for (guint i = 0; i < n_sharing; i++) {
    const TsColumnGeometry *geometry = listed->pdata[i];
    wanted += geometry->chosen ? 0 : MAX(geometry->full - geometry->width, 0);
  }
  int given = MIN(spare, wanted);
  for (guint i = 0; given > 0 && i < n_sharing; i++) {
    TsColumnGeometry *geometry = listed->pdata[i];
    int more = geometry->chosen ? 0 : (gint64)MAX(geometry->full - geometry->width, 0) * given / wanted;
    geometry->width += more;
    spare -= more;
  }
  return spare;
}

/* Among the first `n_sharing`. */
static void share_width(const GPtrArray *listed, guint n_sharing, int width, gboolean is_squeezed) {
  int spare = width;
  int slack = 0;
  int n_wide = 0;
  for (guint i = 0; i < n_sharing; i++) {
    const TsColumnGeometry *geometry = listed->pdata[i];
    spare -= geometry->width;
    slack += geometry->width - least_width(geometry, is_squeezed);
    n_wide += geometry->is_wide && !geometry->chosen;
  }
  spare = unfold_texts(listed, n_sharing, spare);
  for (guint i = 0; i < n_sharing; i++) {
    TsColumnGeometry *geometry = listed->pdata[i];
    int give = geometry->width - least_width(geometry, is_squeezed);
    if (spare > 0 && !geometry->chosen && (n_wide ? geometry->is_wide : i == 0 && n_sharing < listed->len))
      geometry->width += spare / MAX(n_wide, 1);
    else if (spare < 0 && slack > 0)
      geometry->width -= MIN(give, ((gint64)-spare * give + slack - 1) / slack);
  }
}

/* Once the user has set a width, the columns no longer move to suit the edge. */
int ts_column_geometries_arrange(GArray *geometries, const PvaTable *table, int width) {
  gboolean is_by_hand = FALSE;
  for (guint c = 0; c < geometries->len; c++) {
    TsColumnGeometry *geometry = ts_column_geometry(geometries, c);
    geometry->width = !geometry->is_shown ? 0 : geometry->chosen ? geometry->chosen : geometry->natural;
    is_by_hand |= geometry->chosen != 0;
  }
  gboolean is_squeezed = !is_by_hand && geometries->len > 0 && make_room(geometries, table, width);
  g_autoptr(GPtrArray) listed = list_in_order(geometries);
  guint n_in_view = 0;
  for (int end = 0; n_in_view < listed->len; n_in_view++)
    if ((end += least_width(listed->pdata[n_in_view], is_squeezed)) > width && n_in_view > 0 && !is_by_hand)
      break;
  share_width(listed, n_in_view, width, is_squeezed);
  int x = 0;
  for (guint i = 0; i < listed->len; i++) {
    TsColumnGeometry *geometry = listed->pdata[i];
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
