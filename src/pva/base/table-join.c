#include "pva/base/table-join.h"

#include "pva/base/align.h"
#include "pva/base/names.h"
#include "pva/base/table-order.h"

/* Where a column of the result comes from. */
typedef struct {
  guint source[2];
  guint target;
} Mapping;

typedef struct {
  const PvaTable *sides[2];
  guint32 *ends[2];
  guint32 *partners[2];
  GArray *mappings;
  PvaTable *joined;
} Join;

static void map_column(Join *join, const PvaColumn *column, guint in_a, guint in_b) {
  if (column->flags & PVA_COLUMN_SINGLE)
    return;
  Mapping mapping = {{in_a, in_b}, join->joined->n_columns};
  g_array_append_val(join->mappings, mapping);
  if (!pva_unit_is_quantity(column->unit)) {
    PvaColumn text = *column;
    text.unit = column->flags & PVA_COLUMN_KEY ? column->unit : PVA_UNIT_TEXT;
    pva_table_add_column(join->joined, text);
    return;
  }
  static const char *const suffixes[][2] = {{"a", "A"}, {"b", "B"}, {"delta", "Δ"}};
  for (guint i = 0; i < G_N_ELEMENTS(suffixes); i++) {
    g_autofree char *key = g_strdup_printf("%s_%s", column->key, suffixes[i][0]);
    g_autofree char *title = g_strdup_printf("%s %s", column->title, suffixes[i][1]);
    guint flags = i == 2 ? (column->flags & ~PVA_COLUMN_BAR) | PVA_COLUMN_DELTA : column->flags;
    pva_table_add_column(join->joined, (PvaColumn){key, title, column->unit, flags});
  }
}

static void map_columns(Join *join) {
  const PvaTable *a = join->sides[0];
  const PvaTable *b = join->sides[1];
  for (guint c = 0; a && c < a->n_columns; c++)
    map_column(join, &a->columns[c], c, b ? pva_table_find_column(b, a->columns[c].key) : PVA_NONE);
  for (guint c = 0; b && c < b->n_columns; c++)
    if (!a || pva_table_find_column(a, b->columns[c].key) == PVA_NONE)
      map_column(join, &b->columns[c], PVA_NONE, c);
}

/* Siblings pair up by the strictest of these first. A counter that has shifted can give one row another's old name, so
 * equal figures count for more than an equal counter. */
enum { BY_NAME_AND_FIGURES, BY_STEM_AND_FIGURES, BY_NAME, BY_STEM, N_ROUNDS };

static guint64 cell_key(const PvaTable *table, guint row, guint column, gboolean by_stem) {
  if (table->columns[column].unit != PVA_UNIT_TEXT)
    return pva_table_number(table, row, column);
  return (by_stem ? pva_name_key : pva_text_key)(pva_table_text(table, row, column));
}

static guint64 row_key(const Join *join, guint side, guint row, guint round) {
  const PvaTable *table = join->sides[side];
  g_assert(table);
  gboolean by_stem = round == BY_STEM_AND_FIGURES || round == BY_STEM;
  gboolean has_key = FALSE;
  guint64 key = 0;
  for (guint c = 0; c < table->n_columns; c++)
    if (table->columns[c].flags & PVA_COLUMN_KEY) {
      key = pva_key_mix(key, cell_key(table, row, c, by_stem));
      has_key = TRUE;
    }
  key = has_key ? key : cell_key(table, row, 0, by_stem);
  for (guint i = 0; round < BY_NAME && i < join->mappings->len; i++) {
    const Mapping *mapping = &g_array_index(join->mappings, Mapping, i);
    const PvaColumn *column = &join->joined->columns[mapping->target];
    if (pva_unit_is_quantity(column->unit) && !pva_unit_is_quotient(column->unit) && mapping->source[0] != PVA_NONE &&
        mapping->source[1] != PVA_NONE)
      key = pva_key_mix(key, pva_table_number(table, row, mapping->source[side]));
  }
  return key;
}

/* Returns whether the two sides differ. */
static gboolean join_cells(Join *join, const Mapping *mapping, const guint32 rows[2]) {
  PvaTable *joined = join->joined;
  guint row = joined->n_rows - 1;
  PvaText buffers[2];
  const char *texts[2] = {NULL, NULL};
  gint64 values[2] = {PVA_MISSING, PVA_MISSING};
  gint64 terms[2] = {PVA_MISSING, PVA_MISSING};
  PvaUnit unit = joined->columns[mapping->target].unit;
  for (guint side = 0; side < 2; side++) {
    if (!join->sides[side] || mapping->source[side] == PVA_NONE)
      continue;
    terms[side] = 0;
    if (rows[side] == PVA_NONE)
      continue;
    terms[side] = values[side] = pva_table_number(join->sides[side], rows[side], mapping->source[side]);
    if (unit == PVA_UNIT_TEXT && values[side] != PVA_MISSING)
      texts[side] = pva_table_format(join->sides[side], rows[side], mapping->source[side], &buffers[side]);
  }
  if (pva_unit_is_quantity(unit)) {
    gint64 delta = pva_subtract(terms[1], terms[0]);
    joined->cells[mapping->target][row] = values[0];
    joined->cells[mapping->target + 1][row] = values[1];
    joined->cells[mapping->target + 2][row] = delta;
    return delta != 0 && delta != PVA_MISSING;
  }
  gboolean differ = texts[0] && texts[1] && !g_str_equal(texts[0], texts[1]);
  if (differ && (mapping->target == 0 || joined->columns[mapping->target].flags & PVA_COLUMN_KEY))
    differ = pva_name_key(texts[0]) != pva_name_key(texts[1]);
  g_autofree char *both = differ ? g_strdup_printf("%s → %s", texts[0], texts[1]) : NULL;
  guint side = values[0] == PVA_MISSING;
  pva_table_set(joined, row, mapping->target, (PvaCell){differ ? both : texts[side], values[side]});
  return differ && !(joined->columns[mapping->target].flags & PVA_COLUMN_OPTIONAL);
}

static void join_siblings(Join *join, const guint32 first[2], const guint32 end[2]);

static void join_row(Join *join, const guint32 rows[2]) {
  guint side = rows[0] == PVA_NONE;
  PvaRow source = join->sides[side]->rows[rows[side]];
  source.link.side = side;
  source.marked = join->sides[!side] && rows[!side] == PVA_NONE;
  source.change = !source.marked ? PVA_UNCHANGED : side ? PVA_ADDED : PVA_REMOVED;
  PvaRow *row = pva_table_add_row(join->joined, source.link, source.depth, NULL, 0);
  *row = source;
  for (guint i = 0; i < join->mappings->len; i++)
    row->marked |= join_cells(join, &g_array_index(join->mappings, Mapping, i), rows);
  guint32 first[2] = {0};
  guint32 end[2] = {0};
  for (side = 0; side < 2; side++)
    if (rows[side] != PVA_NONE) {
      first[side] = rows[side] + 1;
      end[side] = join->ends[side][rows[side]];
    }
  if (first[0] < end[0] || first[1] < end[1])
    join_siblings(join, first, end);
}

static void join_siblings(Join *join, const guint32 first[2], const guint32 end[2]) {
  for (guint round = 0; round < N_ROUNDS; round++) {
    g_autoptr(GArray) a = g_array_new(FALSE, FALSE, sizeof(PvaKeyed));
    g_autoptr(GArray) b = g_array_new(FALSE, FALSE, sizeof(PvaKeyed));
    for (guint side = 0; side < 2; side++)
      for (guint32 row = first[side]; first[!side] < end[!side] && row < end[side]; row = join->ends[side][row])
        if (join->partners[side][row] == PVA_NONE)
          g_array_append_vals(side ? b : a, &(PvaKeyed){row_key(join, side, row, round), row}, 1);
    pva_pair_equal_keys(a, b, join->partners[0], join->partners[1]);
  }
  for (guint32 row = first[0]; row < end[0]; row = join->ends[0][row])
    join_row(join, (guint32[]){row, join->partners[0][row]});
  for (guint32 row = first[1]; row < end[1]; row = join->ends[1][row])
    if (join->partners[1][row] == PVA_NONE)
      join_row(join, (guint32[]){PVA_NONE, row});
}

PvaTable *pva_table_join(const PvaTable *a, const PvaTable *b) {
  g_autofree guint32 *ends_a = a ? pva_table_subtree_ends(a) : NULL;
  g_autofree guint32 *ends_b = b ? pva_table_subtree_ends(b) : NULL;
  g_autoptr(GArray) mappings = g_array_new(FALSE, FALSE, sizeof(Mapping));
  g_autofree guint32 *in_b = pva_nones_new(a ? a->n_rows : 0);
  g_autofree guint32 *in_a = pva_nones_new(b ? b->n_rows : 0);
  Join join = {{a, b}, {ends_a, ends_b}, {in_b, in_a}, mappings, pva_table_new(NULL, 0)};
  join.joined->is_comparison = TRUE;
  map_columns(&join);
  join_siblings(&join, (guint32[]){0, 0}, (guint32[]){a ? a->n_rows : 0, b ? b->n_rows : 0});
  const char *note_a = a ? a->note : NULL;
  const char *note_b = b ? b->note : NULL;
  if (note_a && note_b && !g_str_equal(note_a, note_b))
    pva_table_set_note(join.joined, "A: %s  B: %s", note_a, note_b);
  else if (note_a || note_b)
    pva_table_set_note(join.joined, "%s%s", note_a && note_b ? "" : note_a ? "A: " : "B: ", note_a ? note_a : note_b);
  return join.joined;
}
