/* unlowered_vars, debug_ids and var_bytes_by_eq_class. */
#include "pva/model/tensors.h"
#include "pva/formats/poplar/profile/profile.h"
#include "pva/formats/poplar/profile/replicas.h"
#include "pva/model/index.h"

#define HOLDINGS "var_bytes_by_eq_class"
#define ANONYMOUS "<anon>"

static gboolean read_names(PvaReport *report, PvaTensors *tensors, GError **error) {
  PopDb *db = pop_profile_db(report);
  PvaTensor *all = (PvaTensor *)tensors->tensors->data;
  g_autoptr(PopRows) names = pop_db_scan(db, report, "unlowered_vars", "rowid,name", NULL, error);
  while (pop_rows_next(names))
    if (pop_rows_id(names, 0) < tensors->tensors->len)
      all[pop_rows_id(names, 0)].name =
          pva_strings_get(tensors->strings, pva_strings_add(tensors->strings, pop_rows_text(names, 1)));
  g_autoptr(PopRows) contexts = pop_db_scan(db, report, "debug_ids", "variable_id,ids", NULL, NULL);
  while (pop_rows_next(contexts)) {
    PopBlob ids = pop_rows_blob(contexts, 1);
    gint64 context = 0;
    while (context == 0 && pop_blob_next(&ids, &context)) {
    }
    if (pop_rows_id(contexts, 0) < tensors->tensors->len && context < PVA_NONE)
      all[pop_rows_id(contexts, 0)].context = context;
  }
  return names && pop_rows_finish(names, error) && pop_rows_finish(contexts, error);
}

static gboolean read_holdings(PvaReport *report, PvaTensors *tensors, GError **error) {
  PopDb *db = pop_profile_db(report);
  g_autoptr(PopRows) rows = pop_db_scan(db, report, HOLDINGS, "unlowered_var_id,eq_class_id,bytes,tile", NULL, error);
  guint32 counts[2] = {0, 0};
  while (pop_rows_next(rows)) {
    PvaHolding holding = {pop_rows_id(rows, 0), pop_rows_id(rows, 1), pop_rows_size(rows, 2)};
    guint32 tile = pop_rows_id(rows, 3);
    counts[holding.live_class != PVA_NONE && (tile != PVA_NONE || pop_rows_is_null(rows, 3)) &&
           pva_tensors_hold(tensors, tile, holding)]++;
  }
  if (!rows || !pop_rows_finish(rows, error))
    return FALSE;
  if ((counts[FALSE] && !counts[TRUE]) || !pop_db_has(db, HOLDINGS, "tile"))
    return pop_db_fail_damaged(db, HOLDINGS, error);
  if (counts[FALSE])
    pop_profile_warn_damaged(report, HOLDINGS);
  return TRUE;
}

/* The class and size of the profiler's buffer on a tile; FALSE if it has none. */
static gboolean find_profiler_buffer(PvaReport *report, guint32 tile, PvaHolding *found) {
  g_autoptr(PvaVariables) variables = pva_report_read_variables(report, tile, NULL);
  for (guint i = 0; variables && i < variables->variables->len; i++) {
    const PvaVariable *variable = pva_variables_nth(variables, i);
    if (g_str_has_prefix(variable->name, PVA_PROFILER_BUFFER)) {
      *found = (PvaHolding){PVA_NONE, variable->live_class, variable->bytes};
      return TRUE;
    }
  }
  return FALSE;
}

/* Gives the buffer's holding on a tile, and that share of the model's, to the tensor of its own. */
static void move_holding(PvaTensors *tensors, guint32 tile, PvaHolding buffer, GArray *moved) {
  GArray *holdings = tensors->holdings[tile];
  for (guint i = 0; holdings && i < holdings->len; i++) {
    PvaHolding *holding = &g_array_index(holdings, PvaHolding, i);
    if (holding->live_class != buffer.live_class || holding->bytes != buffer.bytes ||
        !g_str_equal(pva_tensors_title(tensors, holding->tensor), ANONYMOUS))
      continue;
    PvaHolding *last = moved->len ? &g_array_index(moved, PvaHolding, moved->len - 1) : NULL;
    if (last && last->tensor == holding->tensor && last->live_class == holding->live_class)
      last->bytes += holding->bytes;
    else
      g_array_append_val(moved, *holding);
    holding->tensor = tensors->tensors->len;
    return;
  }
}

/* The report files the profiler's buffer under <anon>, with every other variable that has no tensor. It dominates the
 * peak of a small model, so it becomes a tensor of its own: each IPU's last tile says which class and size it has. */
static void name_profiler_buffer(PvaReport *report, PvaTensors *tensors) {
  const PvaTarget *target = pva_report_target(report);
  g_autoptr(GArray) moved = g_array_new(FALSE, FALSE, sizeof(PvaHolding));
  for (guint32 first = 0; first < target->n_tiles; first += target->tiles_per_device) {
    PvaHolding buffer;
    if (find_profiler_buffer(report, first + target->tiles_per_device - 1, &buffer))
      for (guint32 tile = first; tile < first + target->tiles_per_device; tile++)
        move_holding(tensors, tile, buffer, moved);
  }
  GArray *totals = tensors->holdings[tensors->n_tiles];
  if (moved->len == 0)
    return;
  tensors->profiler_buffer = tensors->tensors->len;
  g_array_append_vals(tensors->tensors, &(PvaTensor){pva_strings_keep(tensors->strings, PVA_PROFILER_BUFFER)}, 1);
  for (guint m = 0; totals && m < moved->len; m++) {
    PvaHolding share = g_array_index(moved, PvaHolding, m);
    for (guint i = 0; i < totals->len; i++) {
      PvaHolding *total = &g_array_index(totals, PvaHolding, i);
      if (total->tensor == share.tensor && total->live_class == share.live_class && total->bytes >= share.bytes) {
        total->bytes -= share.bytes;
        pva_tensors_hold(tensors, PVA_NONE, (PvaHolding){tensors->profiler_buffer, share.live_class, share.bytes});
        break;
      }
    }
  }
}

static gpointer build(PvaReport *report, GError **error) {
  guint32 n_tensors = pop_db_id_limit(pop_profile_db(report), "unlowered_vars", "rowid");
  g_autoptr(PvaTensors) tensors = pva_tensors_new(n_tensors, pva_report_target(report)->n_tiles);
  if (!read_names(report, tensors, error) || !read_holdings(report, tensors, error))
    return NULL;
  pop_repeat_holdings(report, tensors);
  name_profiler_buffer(report, tensors);
  pva_tensors_finish(tensors);
  return pva_file_check(pop_db_file(pop_profile_db(report)), error) ? g_steal_pointer(&tensors) : NULL;
}

PvaTensors *pop_load_tensors(PvaReport *report, GError **error) {
  static const PvaIndexedPart part = {"tensors", build, pva_tensors_serialize, (GDestroyNotify)pva_tensors_free};
  return pva_report_load_indexed(report, &part, error);
}
