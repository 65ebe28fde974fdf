/* Rebuilds each tile's timeline and compares it with what steps_by_ipu, absolute_markers and the totals state. */
#include "pva/formats/poplar/profile/profile.h"
#include "pva/formats/poplar/trace/trace.h"
#include "pva/model/trace/walker.h"

enum { FROM_MAX, FROM_MIN, TO_MAX, TO_MIN, ALL_MAX, ALL_MIN, LONGEST, ACTIVE_TILES, N_FIGURES };
#define FIGURE_COLUMNS                                                                                                 \
  "active_cycles_from_max,active_cycles_from_min,active_cycles_to_max,active_cycles_to_min,all_cycles_to_max,"         \
  "all_cycles_to_min,cycles,active_tiles"

typedef struct {
  guint lane;
  PvaWalker *walker;
  PvaWalker *scout; /* runs ahead of `walker` to the steps of a marker */
  gint64 earliest;  /* of all tiles, after the last step that any took part in */
  gint64 latest;
} Ipu;

typedef struct {
  PvaReport *report;
  const PvaTrace *trace;
  PvaCyclesStore *store;
  PvaTraceCheck *check;
  GCancellable *cancellable;
  guint32 n_ipus;
  guint32 n_tiles; /* per IPU */
  Ipu *ipus;       /* without walkers for those that have no lane with tiles */
} Checking;

/* Takes an IPU through one step, and gives the figures of its row in absolute cycles. */
static gboolean rebuild(Checking *checking, Ipu *ipu, guint32 step, guint32 cycles_id, gint64 *figures,
                        GError **error) {
  g_autoptr(PvaTileCycles) cycles = pva_cycles_store_read(checking->store, cycles_id, error);
  if (!cycles)
    return FALSE;
  figures[LONGEST] = cycles->summary.max;
  figures[ACTIVE_TILES] = cycles->summary.n_active;
  if (cycles->summary.n_active) {
    const PvaLane *lane = pva_trace_lane(checking->trace, ipu->lane);
    const gint64 *starts = pva_walker_seek(ipu->walker, pva_lane_count_before(lane, step), error);
    if (!starts)
      return FALSE;
    figures[FROM_MIN] = figures[TO_MIN] = ipu->earliest = G_MAXINT64;
    for (guint32 tile = 0; tile < checking->n_tiles; tile++) {
      gint64 end = starts[tile] + cycles->cycles[tile];
      ipu->earliest = MIN(ipu->earliest, end);
      ipu->latest = MAX(ipu->latest, end);
      if (end == starts[tile])
        continue;
      figures[FROM_MIN] = MIN(figures[FROM_MIN], starts[tile]);
      figures[FROM_MAX] = MAX(figures[FROM_MAX], starts[tile]);
      figures[TO_MIN] = MIN(figures[TO_MIN], end);
      figures[TO_MAX] = MAX(figures[TO_MAX], end);
    }
  }
  figures[ALL_MIN] = ipu->earliest;
  figures[ALL_MAX] = ipu->latest;
  return TRUE;
}

static gboolean check_steps(Checking *checking, GError **error) {
  enum { STEP = N_FIGURES, IPU, BASE, TILE_CYCLES };
  g_auto(GStrv) names = g_strsplit(FIGURE_COLUMNS, ",", -1);
  const char *format = _("%s of step %u on IPU %u");
  g_autoptr(PopRows) rows =
      pop_db_select(pop_profile_db(checking->report), "steps_by_ipu",
                    FIGURE_COLUMNS ",step_id,ipu,cycles_base,tile_cycles_id", "ORDER BY step_id", error);
  if (!rows)
    return FALSE;
  while (pop_rows_next(rows)) {
    guint32 ipu = pop_rows_id(rows, IPU);
    guint32 step = pop_rows_id(rows, STEP);
    if (ipu >= checking->n_ipus || !checking->ipus[ipu].walker || pop_rows_is_null(rows, TILE_CYCLES))
      continue;
    gint64 figures[N_FIGURES] = {0};
    if (!rebuild(checking, &checking->ipus[ipu], step, pop_rows_id(rows, TILE_CYCLES), figures, error))
      return FALSE;
    gint64 base = pop_rows_number(rows, BASE);
    for (int i = figures[ACTIVE_TILES] ? 0 : ALL_MAX; i < N_FIGURES; i++) {
      gint64 stated = pop_rows_number(rows, i);
      if (stated != PVA_MISSING)
        pva_trace_check(checking->check, i < LONGEST ? pva_add(stated, base) : stated, figures[i], format, names[i],
                        step, ipu);
    }
  }
  return pop_rows_finish(rows, error);
}

/* `steps` and `remaining` are those of one IPU's tiles. */
static gboolean check_marker(Checking *checking, guint32 ipu_id, gint64 cycle, const gint64 *steps,
                             const gint64 *remaining, GError **error) {
  Ipu *ipu = &checking->ipus[ipu_id];
  const PvaLane *lane = pva_trace_lane(checking->trace, ipu->lane);
  const char *format = _("The end of the step that tile %u runs at the marker of cycle %s");
  PvaText at = pva_exact(PVA_UNIT_CYCLES, cycle);
  for (gint64 done = -1;;) {
    gint64 step = G_MAXINT64;
    for (guint32 tile = 0; tile < checking->n_tiles; tile++)
      step = steps[tile] > done ? MIN(step, steps[tile]) : step;
    if (step == G_MAXINT64)
      return TRUE;
    guint32 event = pva_lane_count_before(lane, MIN(step + 1, PVA_NONE));
    const gint64 *ends = pva_walker_seek(done < 0 ? ipu->walker : ipu->scout, event, error);
    if (!ends)
      return FALSE;
    if (done < 0)
      pva_walker_follow(ipu->scout, ipu->walker);
    for (guint32 tile = 0; tile < checking->n_tiles; tile++)
      if (steps[tile] == step)
        pva_trace_check(checking->check, pva_add(cycle, remaining[tile]), ends[tile], format,
                        ipu_id * checking->n_tiles + tile, at.text);
    done = step;
  }
}

static gboolean check_markers(Checking *checking, GError **error) {
  PopDb *db = pop_profile_db(checking->report);
  guint32 n_tiles = checking->n_ipus * checking->n_tiles;
  g_autofree gint64 *steps = g_new(gint64, n_tiles);
  g_autofree gint64 *remaining = g_new(gint64, n_tiles);
  g_autoptr(PopRows) rows =
      pop_db_select(db, "absolute_markers", "cycles_from,step_id_by_tile,cycles_by_tile", NULL, NULL);
  while (pop_rows_next(rows)) {
    if (!pop_blob_decode(pop_rows_blob(rows, 1), POP_PLAIN, n_tiles, steps) ||
        !pop_blob_decode(pop_rows_blob(rows, 2), POP_PLAIN, n_tiles, remaining))
      return pop_db_fail_damaged(db, "absolute_markers", error);
    for (guint32 ipu = 0, first = 0; ipu < checking->n_ipus; ipu++, first += checking->n_tiles)
      if (checking->ipus[ipu].walker &&
          !check_marker(checking, ipu, pop_rows_size(rows, 0), steps + first, remaining + first, error))
        return FALSE;
  }
  return pop_rows_finish(rows, error);
}

static gboolean check_ends(Checking *checking, GError **error) {
  gint64 stated = pva_report_overview(checking->report)->duration;
  for (guint32 id = 0; id < checking->n_ipus && stated != PVA_MISSING; id++) {
    const Ipu *ipu = &checking->ipus[id];
    if (!ipu->walker)
      continue;
    const gint64 *ends = pva_walker_seek(ipu->walker, pva_trace_lane(checking->trace, ipu->lane)->events->len, error);
    if (!ends)
      return FALSE;
    for (guint32 tile = 0; tile < checking->n_tiles; tile++)
      pva_trace_check(checking->check, stated, ends[tile], _("The last cycle of tile %u"),
                      id * checking->n_tiles + tile);
  }
  return TRUE;
}

static gboolean start_walkers(Checking *checking, GError **error) {
  for (guint i = 0; i < checking->trace->lanes->len; i++) {
    const PvaLane *lane = pva_trace_lane(checking->trace, i);
    if (!lane->has_tiles)
      continue;
    Ipu *ipu = &checking->ipus[lane->device];
    ipu->lane = i;
    ipu->walker = pva_walker_new(checking->report, i, checking->cancellable, error);
    ipu->scout = ipu->walker ? pva_walker_new(checking->report, i, checking->cancellable, error) : NULL;
    if (!ipu->scout)
      return FALSE;
  }
  return TRUE;
}

gboolean pop_check_timelines(PvaReport *report, PvaTraceCheck *check, GCancellable *cancellable, GError **error) {
  PvaCyclesStore *store = pva_report_cycles_store(report, error);
  if (!store)
    return FALSE;
  const PvaTarget *target = pva_report_target(report);
  g_autofree Ipu *ipus = g_new0(Ipu, target->n_devices);
  Checking checking = {report,
                       pva_report_peek(report, &pva_trace_part),
                       store,
                       check,
                       cancellable,
                       target->n_devices,
                       target->tiles_per_device,
                       ipus};
  gboolean done = start_walkers(&checking, error) && check_steps(&checking, error) && check_markers(&checking, error) &&
                  check_ends(&checking, error);
  for (guint32 i = 0; i < target->n_devices; i++) {
    pva_walker_free(ipus[i].walker);
    pva_walker_free(ipus[i].scout);
  }
  return done;
}
