/* Single rows of profile.pop, as they are stored: the PvaRecords of a profile. */
#include "pva/model/trace/records.h"

#include "pva/formats/poplar/profile/profile.h"
#include "pva/model/programs.h"

#define STEP_COLUMNS                                                                                                   \
  "cycles_base,cycles,active_tiles,active_cycles_from_min,active_cycles_from_mean,active_cycles_from_max,"             \
  "active_cycles_to_min,active_cycles_to_mean,active_cycles_to_max,all_cycles_to_min,all_cycles_to_mean,"              \
  "all_cycles_to_max,tile_balance,active_tile_balance,thread_balance"
enum { BASE, CYCLES, ACTIVE_TILES, ACTIVE_FROM, ACTIVE_TO = 6, ALL_TO = 9, BALANCES = 12 };

static gboolean step_to_first(PopRows *rows, GError **error) {
  gboolean is_found = pop_rows_next(rows);
  return rows && pop_rows_finish(rows, error) && (is_found || pop_fail_not_recorded(error));
}

static guint32 count_steps(PvaReport *report) {
  return pop_db_id_limit(pop_profile_db(report), "steps", "rowid");
}

static gboolean read_step(PvaReport *report, guint32 id, PvaStepRecord *step, GError **error) {
  g_autoptr(PopRows) row = pop_db_lookup(pop_profile_db(report), "steps", "program,sync_type", id, error);
  if (!row)
    return FALSE;
  *step = (PvaStepRecord){pop_rows_id(row, 0)};
  if (pop_rows_text(row, 1))
    g_strlcpy(step->sync_type, pop_rows_text(row, 1), sizeof step->sync_type);
  return TRUE;
}

static gint64 size_or_zero(PopRows *row, int column) {
  return MAX(pop_rows_size(row, column), 0);
}

static PvaSpread read_spread(PopRows *row, int column) {
  gint64 base = size_or_zero(row, BASE);
  return (PvaSpread){base + size_or_zero(row, column), base + size_or_zero(row, column + 1),
                     base + size_or_zero(row, column + 2)};
}

static PopRows *find_step(PvaReport *report, const char *where, guint32 step, guint32 ipu, GError **error) {
  g_autoptr(PopRows) row = pop_db_select(pop_profile_db(report), "steps_by_ipu", STEP_COLUMNS, where, error);
  if (!row)
    return NULL;
  sqlite3_bind_int64(row->statement, 1, step);
  sqlite3_bind_int64(row->statement, 2, ipu);
  return step_to_first(row, error) ? g_steal_pointer(&row) : NULL;
}

static gboolean read_step_on_ipu(PvaReport *report, guint32 step, guint32 ipu, PvaStepOnIpu *figures, GError **error) {
  g_autoptr(PopRows) row = find_step(report, "WHERE step_id = ? AND ipu = ?", step, ipu, error);
  if (!row)
    return FALSE;
  *figures = (PvaStepOnIpu){
      .cycles = size_or_zero(row, CYCLES),
      .n_active_tiles = size_or_zero(row, ACTIVE_TILES),
      .all_to = read_spread(row, ALL_TO),
      .tile_balance = sqlite3_column_double(row->statement, BALANCES),
      .active_tile_balance = sqlite3_column_double(row->statement, BALANCES + 1),
      .thread_balance = sqlite3_column_double(row->statement, BALANCES + 2),
  };
  if (figures->n_active_tiles) {
    figures->active_from = read_spread(row, ACTIVE_FROM);
    figures->active_to = read_spread(row, ACTIVE_TO);
  }
  return TRUE;
}

static gboolean read_step_start(PvaReport *report, guint32 step, guint32 ipu, PvaSpread *all_from, GError **error) {
  g_autoptr(GError) failure = NULL;
  g_autoptr(PopRows) before =
      find_step(report, "WHERE step_id < ? AND ipu = ? ORDER BY step_id DESC LIMIT 1", step, ipu, &failure);
  *all_from = before ? read_spread(before, ALL_TO) : (PvaSpread){0};
  if (before || g_error_matches(failure, PVA_ERROR, PVA_ERROR_NOT_RECORDED))
    return TRUE;
  g_propagate_error(error, g_steal_pointer(&failure));
  return FALSE;
}

static gboolean read_cycle_totals(PvaReport *report, gint64 totals[PVA_N_CYCLE_CLASSES + 1], GError **error) {
  g_autoptr(PopRows) rows =
      pop_db_select(pop_profile_db(report), "execution_cycle_totals",
                    "tile_cycles_compute,tile_cycles_internal_exchange,tile_cycles_inter_ipu_exchange,"
                    "tile_cycles_stream_copy,tile_cycles_stream_copy_begin,tile_cycles_stream_copy_end,"
                    "tile_cycles_sync,tile_cycles_active_compute",
                    NULL, error);
  memset(totals, 0, (PVA_N_CYCLE_CLASSES + 1) * sizeof *totals);
  while (pop_rows_next(rows))
    for (int i = 0; i <= PVA_N_CYCLE_CLASSES; i++)
      totals[i] = pva_add(totals[i], pop_rows_number(rows, i));
  return rows && pop_rows_finish(rows, error);
}

static gboolean read_run_cycles(PvaReport *report, guint32 run, gint64 *starts, gint64 *ends, GError **error) {
  g_autoptr(PopRows) row =
      pop_db_lookup(pop_profile_db(report), "runs", "start_cycles_by_ipu,end_cycles_by_ipu", run, error);
  guint32 n_ipus = pva_report_target(report)->n_devices;
  if (!row)
    return FALSE;
  if (!pop_rows_blob(row, 0).length || !pop_rows_blob(row, 1).length)
    return pop_fail_not_recorded(error);
  return (pop_blob_decode(pop_rows_blob(row, 0), POP_EITHER, n_ipus, starts) &&
          pop_blob_decode(pop_rows_blob(row, 1), POP_EITHER, n_ipus, ends)) ||
         pop_db_fail_damaged(pop_profile_db(report), "runs", error);
}

static gboolean read_sync_delay(PvaReport *report, guint32 tile, gint64 *cycles, GError **error) {
  g_autoptr(PopRows) row = pop_db_lookup(pop_profile_db(report), "relative_sync_delay", "delay", tile, error);
  *cycles = row ? pop_rows_size(row, 0) : PVA_MISSING;
  return row != NULL;
}

static GArray *read_region_offsets(PvaReport *report, GError **error) {
  g_autoptr(PopRows) row = pop_db_select(pop_profile_db(report), "target_info", "memoryRegionsOffsets", NULL, error);
  if (!step_to_first(row, error))
    return NULL;
  g_autoptr(GArray) offsets = g_array_new(FALSE, FALSE, sizeof(guint32));
  PopBlob blob = pop_rows_blob(row, 0);
  return !blob.data || pop_blob_append_ids(blob, POP_PLAIN, blob.length, offsets) ||
                 pop_db_fail_damaged(pop_profile_db(report), "target_info", error)
             ? g_steal_pointer(&offsets)
             : NULL;
}

static char *read_sync_type(PvaReport *report, guint32 id, GError **error) {
  const PvaPrograms *programs = pva_report_programs(report, error);
  const PvaProgram *program = pva_programs_get(programs, id);
  const char *table = program ? pop_detail_table(program->type) : NULL;
  if (programs && !table)
    pop_fail_not_recorded(error);
  g_autoptr(PopRows) row =
      table ? pop_db_lookup(pop_profile_db(report), table, "sync_type", program->detail_row, error) : NULL;
  return row ? g_strdup(pop_rows_text(row, 0) ? pop_rows_text(row, 0) : "") : NULL;
}

static gboolean look_up_variable(PvaReport *report, guint32 id, PvaStrings *strings, PvaVariable *variable,
                                 guint32 *tile, GError **error) {
  return pva_report_require(report, PVA_HAS_VARIABLES, error) &&
         pop_read_variable(report, id, strings, variable, tile, error);
}

const PvaRecords pop_records = {
    .count_steps = count_steps,
    .read_step = read_step,
    .read_step_on_ipu = read_step_on_ipu,
    .read_step_start = read_step_start,
    .read_cycle_totals = read_cycle_totals,
    .read_run_cycles = read_run_cycles,
    .read_sync_delay = read_sync_delay,
    .read_region_offsets = read_region_offsets,
    .read_sync_type = read_sync_type,
    .look_up_variable = look_up_variable,
};
