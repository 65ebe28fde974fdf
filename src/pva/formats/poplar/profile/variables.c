/* vars_info, one tile or one row at a time. */
#include "pva/formats/poplar/profile/profile.h"
#include "pva/formats/poplar/profile/replicas.h"

#define COLUMNS                                                                                                        \
  "var_id,tile,name_base_id,name_prefix__vertex_field_,name_suffix,size_bytes,alignment,offset,category,"              \
  "equivalence_class,unlowered_var_id,bitset"
enum { ID, TILE, NAME_BASE, NAME_PREFIX, NAME_SUFFIX, BYTES, ALIGNMENT, OFFSET, CATEGORY, CLASS, TENSOR, BITS };

#define ALLOCATED 1

/* Rows that are looked at together, so that one with a damaged `tile` misleads no search. */
#define QUORUM 3

static PopRows *select_base_names(PopDb *db) {
  return pop_db_select(db, "vars_string_table", "string", "WHERE rowid = ?", NULL);
}

static const char *read_name(PopRows *base_names, PopRows *row, PvaStrings *strings) {
  const char *prefix = pop_rows_text(row, NAME_PREFIX);
  const char *base = pop_rows_seek(base_names, pop_rows_number(row, NAME_BASE)) ? pop_rows_text(base_names, 0) : NULL;
  g_autofree char *name = g_strconcat(prefix ? "__vertexField_" : "", prefix ? prefix : "", base ? base : "",
                                      pop_rows_text(row, NAME_SUFFIX), NULL);
  return pva_strings_keep(strings, name);
}

static gboolean read_row(PopRows *base_names, PopRows *row, PvaStrings *strings, PvaVariable *variable) {
  *variable = (PvaVariable){
      .id = pop_rows_id(row, ID),
      .category = pop_rows_id(row, CATEGORY),
      .live_class = pop_rows_id(row, CLASS),
      .tensor = pop_rows_id(row, TENSOR),
      .flags = pop_rows_is_null(row, BITS) ? 0 : pop_rows_id(row, BITS),
      .alignment = MAX(pop_rows_size(row, ALIGNMENT), 0),
      .offset = pop_rows_size(row, OFFSET),
      .bytes = pop_rows_size(row, BYTES),
      .name = read_name(base_names, row, strings),
  };
  return variable->offset != PVA_MISSING && variable->bytes != PVA_MISSING;
}

/* There is no index on `tile`, but it rises with the row id. The result is at, or a little before, the first row. */
static gboolean find_first_row(PopDb *db, guint32 tile, gint64 *first, GError **error) {
  g_autoptr(PopRows) last = pop_db_select(db, "vars_info", "max(rowid)", NULL, error);
  gint64 end = pop_rows_next(last) ? CLAMP(pop_rows_number(last, 0), -1, PVA_NONE) + 1 : 0;
  if (!last || !pop_rows_finish(last, error))
    return FALSE;
  g_autoptr(PopRows) probe = pop_db_select(db, "vars_info", "tile", "WHERE rowid >= ? ORDER BY rowid", error);
  for (*first = 0; *first < end;) {
    gint64 middle = *first + (end - *first) / 2;
    guint n_before = 0;
    for (guint n = 0; n < QUORUM && (n ? pop_rows_next(probe) : pop_rows_seek(probe, middle)); n++)
      n_before += pop_rows_id(probe, 0) < tile;
    if (n_before > QUORUM / 2)
      *first = middle + 1;
    else
      end = middle;
  }
  *first = MAX(*first - QUORUM, 0);
  return probe && pop_rows_finish(probe, error);
}

/* The tile whose rows describe this one: itself, unless the table ends with the first replica. */
static guint32 find_listed_tile(PvaReport *report, guint32 tile) {
  guint32 count = pop_tiles_per_replica(report);
  if (tile < count)
    return tile;
  g_autoptr(PopRows) last = pop_db_select(pop_profile_db(report), "vars_info", "tile", "ORDER BY rowid DESC", NULL);
  for (guint n = 0; n < QUORUM && pop_rows_next(last); n++)
    if (pop_rows_id(last, 0) >= count)
      return tile;
  return tile % count;
}

gboolean pop_read_variables(PvaReport *report, PvaVariables *variables, GError **error) {
  PopDb *db = pop_profile_db(report);
  gint64 first;
  if (!pop_db_has(db, "vars_info", "tile"))
    return pop_db_fail_damaged(db, "vars_info", error);
  guint32 wanted = find_listed_tile(report, variables->tile);
  if (!find_first_row(db, wanted, &first, error))
    return FALSE;
  g_autoptr(PopRows) rows = pop_db_select(db, "vars_info", COLUMNS, "WHERE rowid >= ? ORDER BY rowid", error);
  g_autoptr(PopRows) base_names = select_base_names(db);
  gboolean is_damaged = FALSE;
  guint32 previous = 0;
  guint n_after = 0;
  for (gboolean more = pop_rows_seek(rows, first); more && n_after < QUORUM; more = pop_rows_next(rows)) {
    guint32 tile = pop_rows_id(rows, TILE);
    is_damaged |= tile < previous || tile >= pva_report_target(report)->n_tiles;
    previous = tile;
    n_after = tile > wanted ? n_after + 1 : 0;
    if (tile != wanted || !(pop_rows_id(rows, BITS) & ALLOCATED) ||
        (variables->wanted_classes && !pva_id_set_contains(variables->wanted_classes, pop_rows_id(rows, CLASS))))
      continue;
    PvaVariable variable;
    if (read_row(base_names, rows, variables->strings, &variable))
      g_array_append_val(variables->variables, variable);
    else
      is_damaged = TRUE;
  }
  if (is_damaged)
    pop_profile_warn_damaged(report, "vars_info");
  return rows && pop_rows_finish(rows, error) && pop_rows_finish(base_names, error);
}

gboolean pop_read_variable(PvaReport *report, guint32 id, PvaStrings *strings, PvaVariable *variable, guint32 *tile,
                           GError **error) {
  PopDb *db = pop_profile_db(report);
  g_autoptr(PopRows) row = pop_db_lookup(db, "vars_info", COLUMNS, id, error);
  if (!row)
    return FALSE;
  *tile = pop_rows_id(row, TILE);
  g_autoptr(PopRows) base_names = select_base_names(db);
  return (read_row(base_names, row, strings, variable) && *tile < pva_report_target(report)->n_tiles) ||
         pop_db_fail_damaged(db, "vars_info", error);
}
