#include "pva/analysis/memory/variable-tables.h"

#include "pva/analysis/memory/address-space.h"
#include "pva/analysis/memory/live-curves.h"
#include "pva/analysis/memory/source-columns.h"
#include "pva/analysis/memory/usage.h"

const char *pva_variable_noun(PvaReport *report) {
  gboolean has_only_sections = pva_report_has(report, PVA_HAS_VARIABLES) &&
                               !pva_report_has(report, PVA_HAS_CATEGORIES) && !pva_report_has(report, PVA_HAS_LIVENESS);
  return has_only_sections ? _("Section") : pva_word(report, PVA_WORD_VARIABLE);
}

static PvaTable *new_table(PvaReport *report) {
  PvaTable *table = pva_table_new(NULL, 0);
  pva_table_add_column(table, (PvaColumn){"name", pva_variable_noun(report), PVA_UNIT_TEXT, PVA_COLUMN_WIDE});
  return table;
}

/* The columns that say where and when a variable lies. */
typedef struct {
  guint category, address, bank, live; /* PVA_NONE where the report has no such thing */
} AllocationColumns;

static guint add_column_if(PvaTable *table, gboolean is_wanted, PvaColumn column) {
  return is_wanted ? pva_table_add_column(table, column) : PVA_NONE;
}

static AllocationColumns add_allocation_columns(PvaTable *table, PvaReport *report, gboolean is_one_tile) {
  AllocationColumns columns;
  columns.category = add_column_if(table, pva_report_has(report, PVA_HAS_CATEGORIES),
                                   (PvaColumn){"category", _("Category"), PVA_UNIT_TEXT});
  columns.address =
      add_column_if(table, is_one_tile, (PvaColumn){"address", pva_word(report, PVA_WORD_ADDRESS), PVA_UNIT_ADDRESS});
  columns.bank = add_column_if(table, is_one_tile && pva_bank_of(report, 0) != PVA_NONE,
                               (PvaColumn){"bank", _("Bank"), PVA_UNIT_ID, PVA_COLUMN_OPTIONAL});
  columns.live = add_column_if(table, is_one_tile && pva_report_has(report, PVA_HAS_LIVENESS),
                               (PvaColumn){"live", _("Live at steps"), PVA_UNIT_TEXT});
  return columns;
}

static void set_if(PvaTable *table, guint column, PvaCell cell) {
  if (column != PVA_NONE)
    pva_table_set(table, table->n_rows - 1, column, cell);
}

static PvaRow *add_variable(PvaTable *table, AllocationColumns columns, const PvaAddressSpace *space, guint n) {
  const PvaVariable *variable = pva_variables_nth(space->variables, n);
  guint32 bank = pva_bank_of(space->report, variable->offset);
  PvaText buffer;
  PvaRow *row = PVA_TABLE_ADD(table, PVA_LINK_ON(VARIABLE, variable->id, space->variables->tile), 0,
                              PVA_TEXT(pva_variable_title(variable)));
  row->ink = space->categories ? pva_category_ink(space->report, variable->category) : PVA_INK_NONE;
  set_if(table, columns.category, PVA_TEXT(pva_categories_name(space->categories, variable->category)));
  set_if(table, columns.address, PVA_NUMBER(pva_address_of(space->report, variable->offset)));
  set_if(table, columns.bank, PVA_NUMBER(bank == PVA_NONE ? PVA_MISSING : (gint64)bank));
  set_if(table, columns.live, PVA_TEXT(pva_lifetime_text(space->liveness, variable->live_class, &buffer)));
  return row;
}

static void add_bytes(PvaTable *table, guint row, guint column, gint64 bytes) {
  pva_table_set(table, row, column, PVA_NUMBER(pva_add(pva_table_number(table, row, column), bytes)));
}

/* The pieces of a tensor are told apart by what follows a '#'. */
static char *shared_name(const PvaVariable *variable) {
  const char *title = pva_variable_title(variable);
  return g_strndup(title, MAX(strcspn(title, "#"), 1));
}

/* `rows` maps a name and a category to their row, plus one; with NULL, each variable gets a row of its own. */
static void add_tile(const PvaSourceColumns *source_columns, AllocationColumns columns, const PvaAddressSpace *space,
                     guint column, GHashTable *rows) {
  PvaTable *table = source_columns->table;
  for (guint i = 0; i < space->variables->variables->len; i++) {
    const PvaVariable *variable = pva_variables_nth(space->variables, i);
    g_autofree char *name = rows ? shared_name(variable) : NULL;
    g_autofree char *key = rows ? g_strdup_printf("%u %s", variable->category, name) : NULL;
    guint row = rows ? GPOINTER_TO_UINT(g_hash_table_lookup(rows, key)) : 0;
    if (row == 0) {
      add_variable(table, columns, space, i);
      pva_source_columns_fill_row(source_columns, pva_variable_context(space->tensors, variable));
      row = table->n_rows;
      if (rows) {
        set_if(table, 0, PVA_TEXT(name));
        g_hash_table_insert(rows, g_steal_pointer(&key), GUINT_TO_POINTER(row));
      }
    }
    add_bytes(table, row - 1, 1, variable->bytes);
    if (rows)
      add_bytes(table, row - 1, column, variable->bytes);
  }
}

PvaTable *pva_variable_table(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  g_auto(PvaSelectedTiles) selected = {0};
  if (!pva_selected_tiles_init(&selected, report, query, error))
    return NULL;
  gboolean is_one_tile = pva_selected_tiles_only_tile(&selected, report) != PVA_NONE;
  if (!is_one_tile && (selected.n_columns == 1 || selected.columns[1].tiles->n_ids > 1)) {
    if (pva_report_has(report, PVA_HAS_LIVENESS))
      return pva_tensor_table(report, PVA_QUERY(query->tiles, query->devices), cancellable, error);
    pva_fail(error, PVA_ERROR_USAGE, _("Select up to %d tiles to list what they hold."), PVA_MAX_SELECTION_COLUMNS);
    return NULL;
  }
  g_autoptr(PvaTable) table = new_table(report);
  pva_selected_tiles_add_columns(&selected, table, PVA_COLUMN_SUM);
  AllocationColumns columns = add_allocation_columns(table, report, is_one_tile);
  PvaSourceColumns source_columns = pva_source_columns_add(table, report, TRUE);
  g_autoptr(GHashTable) rows = is_one_tile ? NULL : g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (guint i = is_one_tile ? 0 : 1; i < selected.n_columns; i++) {
    g_autoptr(PvaAddressSpace) space =
        pva_address_space_new(report, PVA_QUERY(.tiles = selected.columns[i].tiles), error);
    if (!space || g_cancellable_set_error_if_cancelled(cancellable, error))
      return NULL;
    add_tile(&source_columns, columns, space, 1 + i, rows);
  }
  pva_table_sort(table, 1, TRUE);
  return g_steal_pointer(&table);
}

PvaTable *pva_tensor_table(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  const PvaLiveness *liveness = pva_report_liveness(report, error);
  const PvaTensors *tensors = liveness ? pva_report_tensors(report, error) : NULL;
  g_auto(PvaSelectedTiles) selected = {0};
  if (!tensors || !pva_live_selection_init(&selected, report, query, error))
    return NULL;
  g_autoptr(GPtrArray) bytes = g_ptr_array_new_with_free_func(g_free);
  for (guint i = 0; i < selected.n_columns; i++)
    g_ptr_array_add(bytes,
                    pva_tensors_live_bytes(tensors, liveness, selected.columns[i].tiles, PVA_NONE, PVA_ANY_LIVE));
  PvaTable *table = new_table(report);
  pva_selected_tiles_add_columns(&selected, table, PVA_COLUMN_SUM);
  PvaSourceColumns source_columns = pva_source_columns_add(table, report, TRUE);
  guint32 tile = pva_selected_tiles_only_tile(&selected, report);
  for (guint32 id = 0; id < tensors->tensors->len; id++) {
    gint64 values[PVA_MAX_SELECTION_COLUMNS + 1] = {0};
    for (guint i = 0; i < selected.n_columns; i++)
      values[i] = ((gint64 *)bytes->pdata[i])[id];
    if (values[0] == 0)
      continue;
    PVA_TABLE_ADD(table, PVA_LINK_ON(TENSOR, id, tile), 0, PVA_TEXT(pva_tensors_title(tensors, id)));
    pva_selected_tiles_fill_row(&selected, table, 1, values);
    pva_source_columns_fill_row(&source_columns, g_array_index(tensors->tensors, PvaTensor, id).context);
  }
  pva_table_sort(table, 1, TRUE);
  return table;
}

static const char *relation_text(guint relation) {
  if (relation & PVA_RELATION_REGION)
    return _("Other region");
  return relation & PVA_RELATION_BANK ? _("Other bank") : _("Live together");
}

PvaTable *pva_interference_table(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  g_autoptr(PvaAddressSpace) space =
      pva_report_require(report, PVA_HAS_LIVENESS, error) ? pva_address_space_new(report, query, error) : NULL;
  if (!space)
    return NULL;
  if (space->subject == PVA_NONE) {
    pva_fail(error, PVA_ERROR_USAGE, _("Select a row of the variables, or a block of the address map."));
    return NULL;
  }
  PvaTable *table = new_table(report);
  guint bytes = pva_table_add_column(table, (PvaColumn){"bytes", _("Size"), PVA_UNIT_BYTES, PVA_COLUMN_SUM});
  guint relation = pva_table_add_column(table, (PvaColumn){"relation", _("Constraint"), PVA_UNIT_TEXT});
  AllocationColumns columns = add_allocation_columns(table, report, TRUE);
  PvaSourceColumns source_columns = pva_source_columns_add(table, report, TRUE);
  for (guint i = 0; i < space->variables->variables->len; i++) {
    if (!space->relations[i] || i == space->subject)
      continue;
    add_variable(table, columns, space, i)->marked = space->relations[i] != PVA_RELATION_INTERFERES;
    set_if(table, bytes, PVA_NUMBER(pva_variables_nth(space->variables, i)->bytes));
    set_if(table, relation, PVA_TEXT(relation_text(space->relations[i])));
    pva_source_columns_fill_row(&source_columns,
                                pva_variable_context(space->tensors, pva_variables_nth(space->variables, i)));
  }
  if (table->n_rows == 0)
    pva_table_set_note(table, "%s", _("Nothing constrains its placement."));
  pva_table_sort(table, bytes, TRUE);
  return table;
}
