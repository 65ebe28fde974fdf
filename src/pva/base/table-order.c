#include "pva/base/table-order.h"

enum { MATCHES = 1, ABOVE_MATCH = 2, BELOW_MATCH = 4 };

typedef struct {
  const PvaTable *table;
  const PvaTableView *view;
  guint32 *ends;
  guint8 *state; /* NULL when nothing is filtered */
  PvaTableOrder *order;
  const PvaTable *sort_by; /* what is sorted by */
} Walk;

guint32 *pva_table_subtree_ends(const PvaTable *table) {
  guint32 *ends = g_new(guint32, table->n_rows + 1);
  for (guint row = table->n_rows; row-- > 0;) {
    guint32 end = row + 1;
    while (end < table->n_rows && table->rows[end].depth > table->rows[row].depth)
      end = ends[end];
    ends[row] = end;
  }
  return ends;
}

static gboolean text_matches(const PvaTable *table, guint row, const guint8 *matching_strings) {
  for (guint c = 0; c < table->n_columns; c++) {
    gint64 id = table->cells[c][row];
    if (table->columns[c].unit == PVA_UNIT_TEXT && id != PVA_MISSING && matching_strings[id])
      return TRUE;
  }
  return FALSE;
}

static guint8 *filter_rows(const PvaTable *table, const PvaTableView *view) {
  gboolean by_text = view->filter && *view->filter;
  if (!by_text && !view->only_marked)
    return NULL;
  guint32 n_strings = pva_strings_count(table->strings);
  g_autofree guint8 *matching = g_new0(guint8, n_strings);
  for (guint32 id = 0; by_text && id < n_strings; id++)
    matching[id] = pva_text_matches(pva_strings_get(table->strings, id), view->filter);

  guint8 *state = g_new0(guint8, table->n_rows + 1);
  guint32 path[PVA_MAX_NESTING + 1] = {0};
  for (guint row = 0; row < table->n_rows; row++) {
    guint depth = table->rows[row].depth;
    path[depth] = row;
    if (view->only_marked && !table->rows[row].marked)
      continue;
    if (depth && state[path[depth - 1]] & (MATCHES | BELOW_MATCH))
      state[row] = BELOW_MATCH;
    if (by_text && !text_matches(table, row, matching))
      continue;
    state[row] |= MATCHES;
    while (depth-- > 0 && !(state[path[depth]] & ABOVE_MATCH))
      state[path[depth]] |= ABOVE_MATCH;
  }
  return state;
}

/* Missing cells go last whichever way the column is sorted. */
static int compare_rows(gconstpointer row_a, gconstpointer row_b, gpointer data) {
  const Walk *walk = data;
  guint column = walk->view->sort_column;
  gint64 a = walk->sort_by->cells[column][*(const guint32 *)row_a];
  gint64 b = walk->sort_by->cells[column][*(const guint32 *)row_b];
  if (a == b || a == PVA_MISSING || b == PVA_MISSING)
    return (a == PVA_MISSING) - (b == PVA_MISSING);
  int result = PVA_COMPARE(a, b);
  if (walk->sort_by->columns[column].unit == PVA_UNIT_TEXT)
    result = pva_text_compare(pva_strings_get(walk->sort_by->strings, a), pva_strings_get(walk->sort_by->strings, b));
  return walk->view->descending ? -result : result;
}

static void add_to_totals(PvaTableOrder *order, guint row) {
  const PvaTable *table = order->table;
  order->n_counted++;
  for (guint c = 0; c < table->n_columns && !table->rows[row].unsummed; c++)
    if (table->columns[c].flags & PVA_COLUMN_SUM)
      order->totals[c] = pva_add(order->totals[c], table->cells[c][row]);
}

static void list_siblings(Walk *walk, guint32 first, guint32 end) {
  g_autoptr(GArray) siblings = g_array_new(FALSE, FALSE, sizeof(guint32));
  for (guint32 row = first; row < end; row = walk->ends[row])
    if (!walk->state || walk->state[row])
      g_array_append_val(siblings, row);
  if (walk->view->sorted && walk->view->sort_column < walk->sort_by->n_columns)
    g_array_sort_with_data(siblings, compare_rows, walk);
  for (guint i = 0; i < siblings->len; i++) {
    guint32 row = g_array_index(siblings, guint32, i);
    walk->order->rows[walk->order->n_rows++] = row;
    gboolean leads_to_match = walk->state && walk->state[row] == ABOVE_MATCH;
    if (walk->ends[row] > row + 1 && (!walk->view->folded || !walk->view->folded[row] || leads_to_match))
      list_siblings(walk, row + 1, walk->ends[row]);
  }
}

static void add_up(Walk *walk) {
  const PvaTable *table = walk->table;
  for (guint row = 0; row < table->n_rows;) {
    gboolean counts = !walk->state || walk->state[row] & MATCHES;
    if (counts)
      add_to_totals(walk->order, row);
    row = counts ? walk->ends[row] : row + 1;
  }
}

static void find_extremes(PvaTableOrder *order) {
  const PvaTable *table = order->table;
  order->lowest = g_new0(gint64, table->n_columns + 1);
  order->highest = g_new0(gint64, table->n_columns + 1);
  for (guint c = 0; c < table->n_columns; c++)
    for (guint row = 0; table->columns[c].unit != PVA_UNIT_TEXT && row < table->n_rows; row++) {
      gint64 value = table->cells[c][row] == PVA_MISSING ? 0 : table->cells[c][row];
      order->lowest[c] = MIN(order->lowest[c], value);
      order->highest[c] = MAX(order->highest[c], value);
    }
}

PvaTableOrder *pva_table_order_new(const PvaTable *table, const PvaTableView *view) {
  PvaTableOrder *order = g_new0(PvaTableOrder, 1);
  order->table = pva_table_ref(table);
  order->rows = g_new(guint32, table->n_rows + 1);
  order->totals = pva_missing_new(table->n_columns);
  g_autofree guint32 *ends = pva_table_subtree_ends(table);
  g_autofree guint8 *state = filter_rows(table, view);
  Walk walk = {table, view, ends, state, order, view->sort_by ? view->sort_by : table};
  list_siblings(&walk, 0, table->n_rows);
  add_up(&walk);
  find_extremes(order);
  return order;
}

void pva_table_order_free(PvaTableOrder *order) {
  if (!order)
    return;
  pva_table_unref(order->table);
  g_free(order->rows);
  g_free(order->totals);
  g_free(order->lowest);
  g_free(order->highest);
  g_free(order);
}

guint pva_table_order_find(const PvaTableOrder *order, guint row) {
  for (guint i = 0; row != PVA_NONE && i < order->n_rows; i++)
    if (order->rows[i] == row)
      return i;
  return PVA_NONE;
}

guint8 *pva_table_first_folds(const PvaTable *table) {
  guint8 *folded = g_new0(guint8, table->n_rows + 1);
  for (guint row = 0; row < table->n_rows; row++)
    folded[row] = table->rows[row].folded;
  return folded;
}

void pva_table_unfold_to(const PvaTable *table, guint8 *folded, guint row) {
  for (guint depth = row < table->n_rows ? table->rows[row].depth : 0; depth > 0 && row-- > 0;)
    if (table->rows[row].depth < depth) {
      depth = table->rows[row].depth;
      folded[row] = FALSE;
    }
}
