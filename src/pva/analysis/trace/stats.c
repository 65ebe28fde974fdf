/* Steps that lie wholly in the range are only counted. Those that an end of it cuts are taken tile by tile. */
#include "pva/analysis/trace/stats.h"

#include "pva/analysis/trace/exclusive-time.h"
#include "pva/model/figures.h"
#include "pva/model/programs.h"
#include "pva/model/trace/measured.h"
#include "pva/model/trace/walker.h"

const PvaStepKindInfo pva_copy_kinds[PVA_N_COPY_KINDS] = {
    {"internal_exchange", N_("Internal exchange"), PVA_INK_EXCHANGE},
    {"global_exchange", N_("Global exchange"), PVA_INK_GLOBAL_EXCHANGE},
    {"host", N_("Host"), PVA_INK_STREAM_HOST},
    {"remote_buffer", N_("Remote buffer"), PVA_INK_STREAM_REMOTE},
    {"mixed", N_("Host and remote buffer"), PVA_INK_STREAM_MIXED},
};

typedef struct {
  guint32 action;
  guint32 tally;
  gint64 count;
} Recurrence;

typedef struct {
  PvaReport *report;
  GCancellable *cancellable;
  PvaScope scope;
  const PvaPrograms *programs; /* may be NULL */
  PvaCyclesStore *store;
  PvaTraceStats *stats;
  GArray *recurrences; /* of the steps that lie wholly in the range */
  guint32 *counts;     /* by action, for one lane */
  PvaPerTile figure;
} Counting;

typedef struct {
  PvaFigure figure;
  guint32 id;
  gsize offset; /* in a PvaTally */
} Load;

static void add_to(gint64 *sum, gint64 value) {
  *sum = pva_add(*sum, value);
}

static PvaCopyKind copy_kind(const PvaAction *action) {
  PvaCopyKind kind = 0;
  while (kind + 1 < PVA_N_COPY_KINDS && pva_copy_kinds[kind].ink != pva_action_ink(action))
    kind++;
  return kind;
}

/* The per-tile figures that one execution of an action adds. Returns how many. */
static guint list_loads(const Counting *counting, const PvaAction *action, Load loads[2]) {
  const PvaProgram *program = pva_programs_get(counting->programs, action->program);
  if (!program || !pva_step_is_work(action->kind))
    return 0;
  if (action->kind == PVA_STEP_COMPUTE) {
    loads[0] = (Load){PVA_FIGURE_FLOPS, program->compute_set, offsetof(PvaTally, flops)};
    return pva_report_has(counting->report, PVA_HAS_FLOPS);
  }
  gsize offset = copy_kind(action) * sizeof(gint64);
  loads[0] = (Load){PVA_FIGURE_BYTES_RECEIVED, action->program, offsetof(PvaTally, bytes_in) + offset};
  loads[1] = (Load){PVA_FIGURE_BYTES_SENT, action->program, offsetof(PvaTally, bytes_out) + offset};
  return 2;
}

/* A figure that is not recorded for one program is empty. */
static gboolean read_load(Counting *counting, const Load *load, GError **error) {
  g_autoptr(GError) failure = NULL;
  if (pva_report_read_figure(counting->report, load->figure, load->id, &counting->figure, &failure))
    return TRUE;
  counting->figure.n_spans = 0;
  if (g_error_matches(failure, PVA_ERROR, PVA_ERROR_DAMAGED))
    pva_report_warn_of(counting->report, failure);
  else if (!g_error_matches(failure, PVA_ERROR, PVA_ERROR_NOT_RECORDED))
    return g_propagate_error(error, g_steal_pointer(&failure)), FALSE;
  return TRUE;
}

static gint64 sum_figure(const Counting *counting, guint32 first, guint32 end) {
  const PvaIdSet *tiles = counting->scope.query->tiles;
  gint64 sum = tiles ? 0 : pva_per_tile_sum_range(&counting->figure, first, end);
  for (guint i = 0; tiles && i < tiles->n_ranges; i++)
    if (pva_overlap(tiles->ranges[i].first, tiles->ranges[i].end, first, end))
      add_to(&sum, pva_per_tile_sum_range(&counting->figure, MAX(first, tiles->ranges[i].first),
                                          MIN(end, tiles->ranges[i].end)));
  return sum;
}

static void add_cycles(PvaTally *tally, PvaStepKind kind, PvaCyclesSummary summary) {
  if (pva_step_class(kind) < PVA_N_CYCLE_CLASSES)
    add_to(&tally->tile_cycles[pva_step_class(kind)], summary.sum);
  if (pva_step_is_work(kind))
    add_to(&tally->slowest_work, pva_multiply(summary.max, tally->n_tiles));
}

static void summarise(PvaCyclesSummary *summary, gint64 cycles) {
  add_to(&summary->sum, cycles);
  summary->max = MAX(summary->max, cycles);
}

/* `tiles` holds those in scope, counted from the IPU's first. */
static gboolean add_whole(Counting *counting, PvaTally *tally, const PvaEvent *event, GArray *tiles, GError **error) {
  PvaCyclesSummary summary = {0};
  if (tiles->len == counting->scope.tiles_per_device) {
    if (!pva_cycles_store_summarise(counting->store, event->tile_cycles, &summary, error))
      return FALSE;
  } else {
    g_autoptr(PvaTileCycles) step = pva_cycles_store_read(counting->store, event->tile_cycles, error);
    if (!step)
      return FALSE;
    for (guint i = 0; i < tiles->len; i++)
      summarise(&summary, step->cycles[g_array_index(tiles, guint32, i)]);
  }
  guint32 action = pva_event_action_id(counting->scope.trace, event);
  add_cycles(tally, pva_trace_action(counting->scope.trace, action)->kind, summary);
  if (counting->counts[action]++ == 0)
    g_array_append_vals(counting->recurrences, &(Recurrence){action, counting->stats->lanes->len}, 1);
  return TRUE;
}

/* Bytes and FLOPs count by the share of each tile's cycles that lies in the range. */
static gboolean add_cut(Counting *counting, PvaTally *tally, const PvaEvent *event, GArray *tiles, const gint64 *starts,
                        GError **error) {
  const PvaScope *scope = &counting->scope;
  g_autoptr(PvaTileCycles) step = pva_cycles_store_read(counting->store, event->tile_cycles, error);
  if (!step)
    return FALSE;
  g_autofree double *shares = g_new0(double, scope->tiles_per_device);
  PvaCyclesSummary summary = {0};
  for (guint i = 0; i < tiles->len; i++) {
    guint32 tile = g_array_index(tiles, guint32, i);
    gint64 cycles = pva_overlap(starts[tile], starts[tile] + step->cycles[tile], scope->from, scope->to);
    summarise(&summary, cycles);
    shares[tile] = cycles ? (double)cycles / step->cycles[tile] : 0;
  }
  const PvaAction *action = pva_event_action(scope->trace, event);
  add_cycles(tally, action->kind, summary);

  guint32 first = pva_trace_lane(scope->trace, tally->lane)->device * scope->tiles_per_device;
  Load loads[2];
  for (guint i = 0, n_loads = list_loads(counting, action, loads); i < n_loads; i++) {
    if (!read_load(counting, &loads[i], error))
      return FALSE;
    double sum = 0;
    for (guint n = 0; n < counting->figure.n_spans; n++) {
      const PvaSpan *span = &counting->figure.spans[n];
      for (guint32 tile = MAX(span->first, first); tile < MIN(span->end, first + scope->tiles_per_device); tile++)
        sum += shares[tile - first] * span->value;
    }
    add_to(G_STRUCT_MEMBER_P(tally, loads[i].offset), (gint64)MIN(sum + 0.5, 0x1p62));
  }
  return TRUE;
}

static gboolean count_tiles(Counting *counting, PvaTally *tally, GError **error) {
  const PvaScope *scope = &counting->scope;
  const PvaLane *lane = pva_trace_lane(scope->trace, tally->lane);
  g_autoptr(PvaWalker) walker = pva_walker_new(counting->report, tally->lane, counting->cancellable, error);
  if (!walker)
    return FALSE;
  g_autoptr(GArray) tiles = g_array_new(FALSE, FALSE, sizeof(guint32));
  for (guint32 tile = 0; tile < scope->tiles_per_device; tile++)
    if (pva_scope_has_tile(scope, lane->device * scope->tiles_per_device + tile))
      g_array_append_val(tiles, tile);
  guint first_recurrence = counting->recurrences->len;
  for (guint32 i = 0; (i = pva_lane_next_between(lane, i, scope->from, scope->to)) != PVA_NONE; i++) {
    const PvaEvent *event = pva_lane_event(lane, i);
    if (g_cancellable_set_error_if_cancelled(counting->cancellable, error))
      return FALSE;
    if (event->from >= scope->from && event->to <= scope->to) {
      if (!add_whole(counting, tally, event, tiles, error))
        return FALSE;
      continue;
    }
    const gint64 *starts = pva_walker_seek(walker, i, error);
    if (!starts || !add_cut(counting, tally, event, tiles, starts, error))
      return FALSE;
  }
  for (guint i = first_recurrence; i < counting->recurrences->len; i++) {
    Recurrence *recurrence = &g_array_index(counting->recurrences, Recurrence, i);
    recurrence->count = counting->counts[recurrence->action];
    counting->counts[recurrence->action] = 0;
  }
  return TRUE;
}

static int by_action(gconstpointer a, gconstpointer b) {
  return PVA_COMPARE(((const Recurrence *)a)->action, ((const Recurrence *)b)->action);
}

/* Reads the bytes or FLOPs of each action once, for all lanes. */
static gboolean add_recurrences(Counting *counting, GError **error) {
  const PvaScope *scope = &counting->scope;
  g_array_sort(counting->recurrences, by_action);
  const Recurrence *all = (const Recurrence *)counting->recurrences->data;
  for (guint first = 0, end = 0; first < counting->recurrences->len; first = end) {
    while (end < counting->recurrences->len && all[end].action == all[first].action)
      end++;
    Load loads[2];
    guint n_loads = list_loads(counting, pva_trace_action(scope->trace, all[first].action), loads);
    for (guint i = 0; i < n_loads; i++) {
      if (g_cancellable_set_error_if_cancelled(counting->cancellable, error) || !read_load(counting, &loads[i], error))
        return FALSE;
      for (guint n = first; n < end; n++) {
        PvaTally *tally = &g_array_index(counting->stats->lanes, PvaTally, all[n].tally);
        guint32 tile = pva_trace_lane(scope->trace, tally->lane)->device * scope->tiles_per_device;
        add_to(G_STRUCT_MEMBER_P(tally, loads[i].offset),
               pva_multiply(sum_figure(counting, tile, tile + scope->tiles_per_device), all[n].count));
      }
    }
  }
  return TRUE;
}

static PvaTally empty_tally(const Counting *counting, gboolean has_tiles) {
  gboolean has_loads = has_tiles && counting->programs;
  PvaTally tally = {.slowest_work = has_tiles ? 0 : PVA_MISSING,
                    .flops = has_loads && pva_report_has(counting->report, PVA_HAS_FLOPS) ? 0 : PVA_MISSING};
  for (guint i = 0; i < PVA_N_CYCLE_CLASSES; i++)
    tally.tile_cycles[i] = has_tiles ? 0 : PVA_MISSING;
  for (guint i = 0; i < PVA_N_COPY_KINDS; i++)
    tally.bytes_in[i] = tally.bytes_out[i] = has_loads ? 0 : PVA_MISSING;
  return tally;
}

typedef struct {
  const PvaTrace *trace;
  PvaTally *tally;
} Timing;

static void add_time(gpointer data, const PvaEvent *event, gint64 time) {
  Timing *timing = data;
  timing->tally->time[pva_event_action(timing->trace, event)->kind] += time;
}

static gboolean count_lanes(Counting *counting, GError **error) {
  const PvaScope *scope = &counting->scope;
  for (guint index = 0; index < scope->trace->lanes->len; index++) {
    const PvaLane *lane = pva_trace_lane(scope->trace, index);
    PvaTally tally = empty_tally(counting, lane->has_tiles);
    tally.lane = index;
    tally.n_tiles = pva_scope_count_tiles(scope, lane);
    if (tally.n_tiles == 0)
      continue;
    if (g_cancellable_set_error_if_cancelled(counting->cancellable, error) ||
        (lane->has_tiles && !count_tiles(counting, &tally, error)))
      return FALSE;
    for (guint32 i = 0; (i = pva_lane_next_between(lane, i, scope->from, scope->to)) != PVA_NONE; i++) {
      tally.n_steps++;
      tally.n_overflows += pva_event_overflowed(scope->trace, pva_lane_event(lane, i));
    }
    pva_lane_divide_time(scope->trace, lane, scope->from, scope->to, add_time, &(Timing){scope->trace, &tally});
    g_array_append_val(counting->stats->lanes, tally);
  }
  return add_recurrences(counting, error);
}

static void add_tally(PvaTally *total, const PvaTally *tally) {
  for (gsize offset = offsetof(PvaTally, n_tiles); offset < sizeof(PvaTally); offset += sizeof(gint64))
    add_to(G_STRUCT_MEMBER_P(total, offset), G_STRUCT_MEMBER(gint64, tally, offset));
}

PvaTraceStats *pva_trace_stats_new(PvaReport *report, const PvaQuery *query, GCancellable *cancellable,
                                   GError **error) {
  Counting counting = {report, cancellable};
  if (!pva_scope_init(&counting.scope, report, query, error))
    return NULL;
  const PvaTrace *trace = counting.scope.trace;
  if (trace->has_tiles) {
    counting.programs = pva_report_programs(report, NULL);
    counting.store = pva_report_cycles_store(report, error);
    if (!counting.store)
      return NULL;
  }
  g_autoptr(PvaTraceStats) stats = counting.stats = g_new(PvaTraceStats, 1);
  *stats = (PvaTraceStats){trace, counting.scope.from, counting.scope.to, empty_tally(&counting, FALSE),
                           g_array_new(FALSE, FALSE, sizeof(PvaTally))};
  g_autoptr(GArray) recurrences = counting.recurrences = g_array_new(FALSE, FALSE, sizeof(Recurrence));
  g_autofree guint32 *counts = counting.counts = g_new0(guint32, trace->actions->len);
  gboolean counted = count_lanes(&counting, error);
  pva_per_tile_clear(&counting.figure);
  if (!counted)
    return NULL;
  if (stats->lanes->len == 0) {
    pva_fail(error, PVA_ERROR_NOT_RECORDED,
             _("The trace does not cover these tiles. The engine options profiler.ipusToProfile and "
               "profiler.replicaToProfile choose what is profiled."));
    return NULL;
  }
  for (guint i = 0; i < stats->lanes->len; i++)
    add_tally(&stats->total, &g_array_index(stats->lanes, PvaTally, i));
  return g_steal_pointer(&stats);
}

void pva_trace_stats_free(PvaTraceStats *stats) {
  if (!stats)
    return;
  g_array_unref(stats->lanes);
  g_free(stats);
}

static gint64 sum_classes(const PvaTally *tally, PvaStepKind last) {
  gint64 sum = PVA_MISSING;
  for (guint i = 0; i <= last; i++)
    add_to(&sum, tally->tile_cycles[i]);
  return sum;
}

gint64 pva_tally_utilisation(const PvaTally *tally) {
  return pva_ratio(sum_classes(tally, PVA_STEP_STREAM_COPY), sum_classes(tally, PVA_STEP_SYNC));
}

gint64 pva_tally_balance(const PvaTally *tally) {
  return pva_ratio(sum_classes(tally, PVA_STEP_STREAM_COPY), tally->slowest_work);
}
