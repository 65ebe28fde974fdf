/* vars_info, one tile or one row at a time. */
#include "pva/poplar/profile.h"

#define COLUMNS                                                                                                        \
  "var_id,tile,name_base_id,name_prefix__vertex_field_,name_suffix,size_bytes,alignment,offset,category,"              \
  "equivalence_class,unlowered_var_id,bitset"
enum { ID, TILE, NAME_BASE, NAME_PREFIX, NAME_SUFFIX, BYTES, ALIGNMENT, OFFSET, CATEGORY, CLASS, TENSOR, BITS };

#define ALLOCATED 1

static const char *read_name(PopDb *db, PopRows *row, PvaStrings *strings) {
  g_autoptr(GString) name = g_string_new("");
  if (!pop_rows_is_null(row, NAME_PREFIX))
    g_string_printf(name, "__vertexField_%s", pop_rows_text(row, NAME_PREFIX));
  g_autoptr(PopRows) base = pop_db_select(db, "vars_string_table", "string", "WHERE rowid = ?", NULL);
  if (base)
    sqlite3_bind_int64(base->statement, 1, pop_rows_number(row, NAME_BASE));
  if (pop_rows_next(base) && pop_rows_text(base, 0))
    g_string_append(name, pop_rows_text(base, 0));
  if (pop_rows_text(row, NAME_SUFFIX))
    g_string_append(name, pop_rows_text(row, NAME_SUFFIX));
  return pva_strings_keep(strings, name->str);
}

static gboolean read_row(PopDb *db, PopRows *row, PvaStrings *strings, PvaVariable *variable) {
  *variable = (PvaVariable){
      .id = pop_rows_id(row, ID),
      .category = pop_rows_id(row, CATEGORY),
      .live_class = pop_rows_id(row, CLASS),
      .tensor = pop_rows_id(row, TENSOR),
      .flags = pop_rows_is_null(row, BITS) ? 0 : pop_rows_id(row, BITS),
      .alignment = MAX(pop_rows_size(row, ALIGNMENT), 0),
      .offset = pop_rows_size(row, OFFSET),
      .bytes = pop_rows_size(row, BYTES),
      .name = read_name(db, row, strings),
  };
  return variable->offset != PVA_MISSING && variable->bytes != PVA_MISSING;
}

/* There is no index on `tile`, but it rises with the row id. */
static gboolean find_first_row(PopDb *db, guint32 tile, gint64 *first, GError **error) {
  g_autoptr(PopRows) last = pop_db_select(db, "vars_info", "max(rowid)", NULL, error);
  gint64 end = pop_rows_next(last) ? CLAMP(pop_rows_number(last, 0), -1, PVA_NONE) + 1 : 0;
  if (!last || !pop_rows_finish(last, error))
    return FALSE;
  for (*first = 0; *first < end;) {
    gint64 middle = *first + (end - *first) / 2;
    g_autoptr(PopRows) probe = pop_db_select(db, "vars_info", "tile", "WHERE rowid >= ? ORDER BY rowid LIMIT 1", error);
    if (!probe)
      return FALSE;
    sqlite3_bind_int64(probe->statement, 1, middle);
    if (pop_rows_next(probe) && pop_rows_id(probe, 0) < tile)
      *first = middle + 1;
    else
      end = middle;
  }
  return TRUE;
}

gboolean pop_read_variables(PvaReport *report, PvaVariables *variables, GError **error) {
  PopDb *db = pop_profile_db(report);
  gint64 first;
  if (!pop_db_has(db, "vars_info", "tile"))
    return pop_db_fail_damaged(db, "vars_info", error);
  if (!find_first_row(db, variables->tile, &first, error))
    return FALSE;
  g_autoptr(PopRows) rows = pop_db_select(db, "vars_info", COLUMNS, "WHERE rowid >= ? ORDER BY rowid", error);
  if (!rows)
    return FALSE;
  sqlite3_bind_int64(rows->statement, 1, first);
  gboolean is_damaged = FALSE;
  while (pop_rows_next(rows)) {
    guint32 tile = pop_rows_id(rows, TILE);
    if (tile > variables->tile && tile < pva_report_target(report)->n_tiles)
      break;
    if (!pop_rows_is_null(rows, BITS) && !(pop_rows_id(rows, BITS) & ALLOCATED))
      continue;
    PvaVariable variable;
    if (tile == variables->tile && read_row(db, rows, variables->strings, &variable))
      g_array_append_val(variables->variables, variable);
    else
      is_damaged = TRUE;
  }
  if (is_damaged)
    pop_profile_warn_damaged(report, "vars_info");
  return pop_rows_finish(rows, error);
}

gboolean pop_read_variable(PvaReport *report, guint32 id, PvaStrings *strings, PvaVariable *variable, guint32 *tile,
                           GError **error) {
  PopDb *db = pop_profile_db(report);
  g_autoptr(PopRows) row = pop_db_lookup(db, "vars_info", COLUMNS, id, error);
  if (!row)
    return FALSE;
  *tile = pop_rows_id(row, TILE);
  return (read_row(db, row, strings, variable) && *tile < pva_report_target(report)->n_tiles) ||
         pop_db_fail_damaged(db, "vars_info", error);
}
