#include "pva/analysis/memory/numbered-rows.h"

#include "pva/analysis/memory/compare.h"

#define LEAST_FOLDED_ROWS 4

/* The name before its number, or NULL. */
static char *family_of(const PvaTable *table, guint row) {
  const char *name = table->rows[row].link.kind == PVA_LINK_TENSOR ? pva_table_text(table, row, 0) : NULL;
  const char *mark = name ? strchr(name, '#') : NULL;
  gboolean is_numbered = mark && mark > name && mark[1] && !mark[1 + strspn(mark + 1, "0123456789")];
  return is_numbered ? g_strndup(name, mark - name) : NULL;
}

static PvaCell cell_of(const PvaTable *table, guint row, guint column) {
  return table->columns[column].unit == PVA_UNIT_TEXT ? PVA_TEXT(pva_table_text(table, row, column))
                                                      : PVA_NUMBER(pva_table_number(table, row, column));
}

static void copy_row(PvaTable *to, const PvaTable *from, guint row, guint depth) {
  PvaRow *copy = pva_table_add_row(to, PVA_NO_LINK, depth, NULL, 0);
  *copy = from->rows[row];
  copy->depth = depth;
  for (guint c = 0; c < from->n_columns; c++)
    pva_table_set(to, to->n_rows - 1, c, cell_of(from, row, c));
}

/* The sum in a column that has a total; in any other, what all the rows have in common. */
static PvaCell summarise(const PvaTable *table, const GArray *rows, guint column) {
  guint first = g_array_index(rows, guint, 0);
  gint64 sum = PVA_MISSING;
  gboolean are_alike = TRUE;
  for (guint i = 0; i < rows->len; i++) {
    gint64 value = pva_table_number(table, g_array_index(rows, guint, i), column);
    sum = pva_add(sum, value);
    are_alike &= value == pva_table_number(table, first, column);
  }
  if (table->columns[column].flags & PVA_COLUMN_SUM)
    return PVA_NUMBER(sum);
  return are_alike ? cell_of(table, first, column) : PVA_NUMBER(PVA_MISSING);
}

static void add_family(PvaTable *to, const PvaTable *from, const char *family, const GArray *rows) {
  g_autofree char *name = g_strdup_printf("%s#… (%s)", family, pva_exact(PVA_UNIT_COUNT, rows->len).text);
  guint parent = to->n_rows;
  PVA_TABLE_ADD(to, PVA_NO_LINK, 0, PVA_TEXT(name))->folded = TRUE;
  for (guint c = 1; c < from->n_columns; c++)
    pva_table_set(to, parent, c, summarise(from, rows, c));
  for (guint i = 0; i < rows->len; i++) {
    copy_row(to, from, g_array_index(rows, guint, i), 1);
    to->rows[parent].marked |= to->rows[to->n_rows - 1].marked;
  }
}

/* From a family's name to its rows. */
static GHashTable *find_families(const PvaTable *table, gboolean *has_large_one) {
  GHashTable *families = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
  for (guint row = 0; row < table->n_rows; row++) {
    g_autofree char *family = family_of(table, row);
    if (!family)
      continue;
    GArray *rows = g_hash_table_lookup(families, family);
    if (!rows)
      g_hash_table_insert(families, g_steal_pointer(&family), rows = g_array_new(FALSE, FALSE, sizeof(guint)));
    g_array_append_val(rows, row);
    *has_large_one |= rows->len >= LEAST_FOLDED_ROWS;
  }
  return families;
}

PvaTable *pva_ask_folded_table(const PvaQuestion *question, PvaTableFunc func, GCancellable *cancellable,
                               GError **error) {
  g_autoptr(PvaTable) flat = pva_ask_matched_table(question, func, cancellable, error);
  gboolean folds = FALSE;
  g_autoptr(GHashTable) families = flat ? find_families(flat, &folds) : NULL;
  if (!folds)
    return g_steal_pointer(&flat);
  PvaTable *table = pva_table_new(NULL, 0);
  for (guint c = 0; c < flat->n_columns; c++)
    pva_table_add_column(table, flat->columns[c]);
  table->is_comparison = flat->is_comparison;
  if (flat->note)
    pva_table_set_note(table, "%s", flat->note);
  for (guint row = 0; row < flat->n_rows; row++) {
    g_autofree char *family = family_of(flat, row);
    const GArray *rows = family ? g_hash_table_lookup(families, family) : NULL;
    if (!rows || rows->len < LEAST_FOLDED_ROWS)
      copy_row(table, flat, row, 0);
    else if (g_array_index(rows, guint, 0) == row)
      add_family(table, flat, family, rows);
  }
  pva_table_sort(table, 1, TRUE);
  return table;
}
