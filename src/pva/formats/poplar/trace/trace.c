/* steps, steps_by_ipu, cycles_by_tile and their totals. */
#include "pva/formats/poplar/trace/trace.h"

#include "pva/formats/poplar/profile/profile.h"
#include "pva/model/programs.h"

void pop_offer_trace(PvaReport *report) {
  PopDb *db = pop_profile_db(report);
  gboolean has_steps = pop_db_has_rows(db, "steps");
  pva_overview_offer(pva_report_edit_overview(report), PVA_HAS_TRACE,
                     (has_steps && pop_db_has_rows(db, "steps_by_ipu")) || pop_db_has_rows(db, "blocks"),
                     has_steps
                         ? _("This report lists its steps, but not their cycles. Run again with the engine options "
                             "autoReport.outputExecutionProfile and debug.instrument set to true.")
                         : _("This report has no execution profile. Run the program to its end with the engine "
                             "option autoReport.outputExecutionProfile (or autoReport.all) set to true."));
}

PvaStepKind pop_step_kind(const char *type, const char *sync_type) {
  static const struct {
    const char *type;
    PvaStepKind kind;
  } kinds[] = {
      {"OnTileExecute", PVA_STEP_COMPUTE},
      {"DoExchange", PVA_STEP_INTERNAL_EXCHANGE},
      {"CodeCopy", PVA_STEP_INTERNAL_EXCHANGE},
      {"GlobalExchange", PVA_STEP_GLOBAL_EXCHANGE},
      {"StreamCopy", PVA_STEP_STREAM_COPY},
      {"StreamCopyMid", PVA_STEP_STREAM_COPY},
      {"StreamCopyBegin", PVA_STEP_STREAM_COPY_BEGIN},
      {"StreamCopyEnd", PVA_STEP_STREAM_COPY_END},
      {"InternalSync", PVA_STEP_SYNC},
      {"ExternalSync", PVA_STEP_EXTERNAL_SYNC},
      {"SyncAns", PVA_STEP_SYNC_ANS},
  };
  if (g_strcmp0(type, "Sync") == 0)
    return !sync_type || g_str_equal(sync_type, "Internal") ? PVA_STEP_SYNC
           : g_str_equal(sync_type, "SyncAns")              ? PVA_STEP_SYNC_ANS
                                                            : PVA_STEP_EXTERNAL_SYNC;
  for (guint i = 0; type && i < G_N_ELEMENTS(kinds); i++)
    if (g_str_equal(type, kinds[i].type))
      return kinds[i].kind;
  return PVA_STEP_OTHER;
}

void pop_add_ipu_lanes(PvaTrace *trace, guint32 n_ipus) {
  for (guint32 ipu = 0; ipu < n_ipus; ipu++) {
    g_autofree char *title = g_strdup_printf(_("IPU %u"), ipu);
    pva_trace_add_lane(trace, (PvaLane){title, .parent = PVA_NONE, .device = ipu, .tile = PVA_NONE});
  }
}

static gboolean read_tile_cycles(PvaReport *report, guint32 id, gint64 *cycles, GError **error) {
  PopDb *db = pop_profile_db(report);
  g_autoptr(GError) failure = NULL;
  g_autoptr(PopRows) row = pop_db_lookup(db, "cycles_by_tile", "cycles_by_tile_rle", id, &failure);
  if (!row && !g_error_matches(failure, PVA_ERROR, PVA_ERROR_NOT_RECORDED)) {
    g_propagate_error(error, g_steal_pointer(&failure));
    return FALSE;
  }
  return (row &&
          pop_blob_decode(pop_rows_blob(row, 0), POP_RLE, pva_report_target(report)->tiles_per_device, cycles)) ||
         pop_db_fail_damaged(db, "cycles_by_tile", error);
}

/* The rows of program_trace count from 1, and each run's follow those of the run before. */
static void bind_run(PopRows *rows, const GArray *listed, const PvaRunSpan *run) {
  gint64 first = 1;
  for (guint i = 0; i < listed->len; i++) {
    const PvaRun *stated = &g_array_index(listed, PvaRun, i);
    gint64 end = pva_add(first, stated->n_programs);
    if (stated->id == run->id) {
      sqlite3_bind_int64(rows->statement, 1, first);
      sqlite3_bind_int64(rows->statement, 2, end);
    }
    first = end;
  }
}

static gboolean count_programs(PvaReport *report, const PvaRunSpan *run, gint64 *counts, guint32 n_programs,
                               GError **error) {
  g_autoptr(PopRows) rows = pop_db_scan(pop_profile_db(report), report, "program_trace", "program_id",
                                        run ? "WHERE rowid >= ? AND rowid < ?" : NULL, NULL);
  if (rows && run)
    bind_run(rows, pva_report_overview(report)->runs, run);
  while (rows && pop_rows_next(rows))
    if (pop_rows_id(rows, 0) < n_programs)
      counts[pop_rows_id(rows, 0)]++;
  return pop_rows_finish(rows, error);
}

static gboolean read_steps(PvaReport *report, PvaTrace *trace, GError **error) {
  PopDb *db = pop_profile_db(report);
  const PvaPrograms *programs = pva_report_programs(report, NULL);
  g_autofree guint32 *actions = g_new0(guint32, programs ? programs->n_programs + 1 : 1);
  guint32 n_steps = pop_db_id_limit(db, "steps", "rowid");
  g_autoptr(PopRows) rows = pop_db_scan(db, report, "steps", "rowid,type,program,sync_type", NULL, error);
  if (!rows)
    return FALSE;
  while (pop_rows_next(rows)) {
    guint32 id = pop_rows_id(rows, 2);
    const PvaProgram *program = pva_programs_get(programs, id);
    guint32 action = program ? actions[id] : 0;
    if (!action) {
      const char *type = pop_rows_text(rows, 1);
      PvaStepKind kind = pop_step_kind(type, pop_rows_text(rows, 3));
      const char *name = program ? pva_programs_title(programs, id) : pva_step_is_sync(kind) ? NULL : type;
      action = pva_trace_add_action(trace, kind, name, id, program ? program->stream_ends : 0);
    }
    if (program)
      actions[id] = action;
    if (pop_rows_id(rows, 0) < n_steps)
      pva_trace_set_step(trace, pop_rows_id(rows, 0), action);
  }
  return pop_rows_finish(rows, error);
}

static guint32 spread(gint64 first, gint64 last) {
  gint64 cycles = pva_subtract(last, first);
  return cycles < 0 ? G_MAXUINT32 : MIN(cycles, G_MAXUINT32);
}

enum { ACTIVE_TILES, STEP, IPU, BASE, FROM, TO, LONGEST, TILE_CYCLES, LAST_FROM, FIRST_TO };

/* Returns whether the row is sound. */
static gboolean add_event(PvaTrace *trace, PopRows *row) {
  gint64 base = pop_rows_size(row, BASE);
  gint64 from = pop_rows_size(row, FROM);
  gint64 to = pop_rows_size(row, TO);
  guint32 ipu = pop_rows_id(row, IPU);
  guint32 step = pop_rows_id(row, STEP);
  guint32 id = pop_rows_id(row, TILE_CYCLES);
  if (base == PVA_MISSING || from == PVA_MISSING || to == PVA_MISSING || ipu >= trace->lanes->len ||
      !pva_trace_add_event(trace, ipu, step, base + from, base + to, id < trace->extents->len ? id : PVA_NONE))
    return FALSE;
  guint32 start_spread = spread(from, pop_rows_size(row, LAST_FROM));
  if (pva_step_action(trace, step)->kind == PVA_STEP_STREAM_COPY_END)
    g_array_append_vals(pva_trace_lane(trace, ipu)->copy_ends, &(PvaCopyEnd){step, start_spread}, 1);
  if (id >= trace->extents->len)
    return id == PVA_NONE;
  PvaExtent *extent = &g_array_index(trace->extents, PvaExtent, id);
  gint64 longest = pop_rows_size(row, LONGEST);
  guint32 end_spread = spread(pop_rows_size(row, FIRST_TO), to);
  *extent = (PvaExtent){longest == PVA_MISSING ? to - from : longest, pop_rows_id(row, ACTIVE_TILES),
                        MAX(extent->start_spread, start_spread), MAX(extent->end_spread, end_spread)};
  return TRUE;
}

static gboolean read_events(PvaReport *report, PvaTrace *trace, GError **error) {
  PopDb *db = pop_profile_db(report);
  g_array_set_size(trace->extents, pop_db_id_limit(db, "cycles_by_tile", "rowid"));
  pop_add_ipu_lanes(trace, pva_report_target(report)->n_devices);
  g_autoptr(PopRows) rows = pop_db_scan(
      db, report, "steps_by_ipu",
      "active_tiles,step_id,ipu,cycles_base,active_cycles_from_min,active_cycles_to_max,cycles,tile_cycles_id,"
      "active_cycles_from_max,active_cycles_to_min",
      NULL, error);
  if (!rows)
    return FALSE;
  gboolean is_sound = TRUE;
  guint32 first_overflow = PVA_NONE;
  while (pop_rows_next(rows)) {
    if (pop_rows_number(rows, ACTIVE_TILES) == 0 || pop_rows_is_null(rows, IPU))
      continue;
    is_sound &= add_event(trace, rows);
    if (sqlite3_column_int64(rows->statement, LONGEST) == PVA_COUNTER_OVERFLOW)
      first_overflow = MIN(first_overflow, pop_rows_id(rows, STEP));
  }
  if (!is_sound)
    pop_profile_warn_damaged(report, "steps_by_ipu");
  if (first_overflow != PVA_NONE) {
    g_autofree char *note = g_strdup_printf(
        _("A cycle counter overflowed in step %u. That step’s length is not known, and later times are not reliable."),
        first_overflow);
    trace->note = pva_strings_keep(trace->strings, note);
    pva_report_warn(report, "%s", note);
  }
  return pop_rows_finish(rows, error);
}

static gboolean read_totals(PvaReport *report, PvaTrace *trace, GError **error) {
  g_autoptr(PopRows) rows =
      pop_db_select(pop_profile_db(report), "execution_cycle_totals",
                    "tile_cycles_compute,tile_cycles_internal_exchange,tile_cycles_inter_ipu_exchange,tile_cycles_"
                    "stream_copy,tile_cycles_stream_copy_begin,tile_cycles_stream_copy_end,tile_cycles_sync",
                    NULL, NULL);
  while (pop_rows_next(rows))
    for (int i = 0; i < PVA_N_CYCLE_CLASSES; i++)
      trace->stated_tile_cycles[i] = pva_add(trace->stated_tile_cycles[i], pop_rows_number(rows, i));
  return pop_rows_finish(rows, error);
}

static PvaTraceSource source_of(PopDb *db) {
  return (PvaTraceSource){read_tile_cycles, pop_db_has_rows(db, "program_trace") ? count_programs : NULL,
                          pop_check_timelines};
}

static gpointer build(PvaReport *report, GError **error) {
  PopDb *db = pop_profile_db(report);
  gboolean is_lightweight = !pop_db_has_rows(db, "steps_by_ipu");
  g_autoptr(PvaTrace) trace = pva_trace_new(PVA_UNIT_CYCLES);
  if (is_lightweight
          ? !pop_read_blocks(report, trace, error)
          : !read_steps(report, trace, error) || !read_events(report, trace, error) ||
                !read_totals(report, trace, error) || !pop_read_runs(report, trace->runs, trace->strings, error))
    return NULL;
  if (!is_lightweight)
    trace->source = source_of(db);
  pva_trace_finish(trace);
  if (trace->n_events == 0) {
    pop_db_fail_damaged(db, is_lightweight ? "blocks" : "steps_by_ipu", error);
    return NULL;
  }
  return g_steal_pointer(&trace);
}

PvaTrace *pop_load_trace(PvaReport *report, GError **error) {
  static const PvaIndexedPart part = {"trace", build, pva_trace_serialize, (GDestroyNotify)pva_trace_free};
  PvaTrace *trace = pva_report_load_indexed(report, &part, error);
  if (trace && !pva_trace_lane(trace, 0)->is_nested)
    trace->source = source_of(pop_profile_db(report));
  return trace;
}
