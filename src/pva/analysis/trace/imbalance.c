#include "pva/analysis/trace/imbalance.h"

#include "pva/model/trace/tile-cycles.h"

/* A sync releases tiles at slightly different cycles, by their places on the chip: up to 58 apart on a Mk2. So the
 * last tile to arrive need not wait least, but it waits at most this much longer. */
#define RELEASE_SKEW_CYCLES 128
#define MAX_REMEMBERED_BLAMES (1 << 18)

typedef struct {
  const PvaTrace *trace;
  PvaCyclesStore *store;
  guint32 n_tiles;
  gint64 *busy; /* per tile, since the sync before: in all steps but syncs */
  gint64 *work; /* in those that could be spread otherwise */
} Judge;

static gboolean is_barrier(PvaStepKind kind) {
  return kind == PVA_STEP_SYNC || kind == PVA_STEP_EXTERNAL_SYNC;
}

static gboolean can_be_spread(PvaStepKind kind) {
  return kind <= PVA_STEP_GLOBAL_EXCHANGE;
}

static gboolean start_judge(Judge *judge, PvaReport *report, GError **error) {
  *judge =
      (Judge){.store = pva_report_cycles_store(report, error), .n_tiles = pva_report_target(report)->tiles_per_ipu};
  if (!judge->store)
    return FALSE;
  judge->trace = pva_report_peek(report, &pva_trace_part);
  judge->busy = g_new(gint64, judge->n_tiles);
  judge->work = g_new(gint64, judge->n_tiles);
  return TRUE;
}

static void clear_judge(Judge *judge) {
  g_free(judge->busy);
  g_free(judge->work);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Judge, clear_judge)

static PvaStepKind kind_of(const Judge *judge, const PvaLane *lane, guint32 event) {
  return pva_event_action(judge->trace, pva_lane_event(lane, event))->kind;
}

static gboolean sum_steps(Judge *judge, const PvaLane *lane, guint32 first, guint32 end, GError **error) {
  memset(judge->busy, 0, judge->n_tiles * sizeof(gint64));
  memset(judge->work, 0, judge->n_tiles * sizeof(gint64));
  for (guint32 i = first; i < end; i++) {
    PvaStepKind kind = kind_of(judge, lane, i);
    if (pva_step_is_sync(kind))
      continue;
    g_autoptr(PvaTileCycles) step = pva_cycles_store_read(judge->store, pva_lane_event(lane, i)->tile_cycles, error);
    if (!step)
      return FALSE;
    for (guint32 tile = 0; tile < judge->n_tiles; tile++)
      judge->busy[tile] = pva_add(judge->busy[tile], step->cycles[tile]);
    for (guint32 tile = 0; can_be_spread(kind) && tile < judge->n_tiles; tile++)
      judge->work[tile] = pva_add(judge->work[tile], step->cycles[tile]);
  }
  return TRUE;
}

/* Of the tiles that hardly waited, the busiest; or PVA_NONE. */
static guint32 find_last_tile(const Judge *judge, const gint64 *waits) {
  gint64 least = G_MAXINT64;
  for (guint32 tile = 0; tile < judge->n_tiles; tile++)
    least = waits[tile] > 0 ? MIN(least, waits[tile]) : least;
  guint32 last = PVA_NONE;
  gint64 most = 0;
  for (guint32 tile = 0; tile < judge->n_tiles; tile++) {
    if (waits[tile] > 0 && waits[tile] - least <= RELEASE_SKEW_CYCLES && judge->busy[tile] > most) {
      last = tile;
      most = judge->busy[tile];
    }
  }
  return last;
}

/* The step in which the tile fell furthest behind the mean. */
static gboolean find_holder(Judge *judge, const PvaLane *lane, PvaRange events, guint32 tile, guint32 n_waiting,
                            guint32 *holder, GError **error) {
  gint64 most = G_MININT64;
  for (guint32 i = events.first; i < events.end; i++) {
    if (pva_step_is_sync(kind_of(judge, lane, i)))
      continue;
    g_autoptr(PvaTileCycles) step = pva_cycles_store_read(judge->store, pva_lane_event(lane, i)->tile_cycles, error);
    if (!step)
      return FALSE;
    gint64 excess = step->cycles[tile] - step->summary.sum / MAX(n_waiting, step->summary.n_active);
    if (step->cycles[tile] > 0 && excess > most) {
      most = excess;
      *holder = i;
    }
  }
  return TRUE;
}

static gboolean judge_sync(Judge *judge, const PvaLane *lane, guint32 first, guint32 sync, PvaBlame *blame,
                           GError **error) {
  *blame = (PvaBlame){PVA_NONE, PVA_NONE, 0};
  for (guint32 i = first; i <= sync; i++)
    if (pva_event_overflowed(judge->trace, pva_lane_event(lane, i)))
      return TRUE;
  g_autoptr(PvaTileCycles) waits = pva_cycles_store_read(judge->store, pva_lane_event(lane, sync)->tile_cycles, error);
  if (!waits || !sum_steps(judge, lane, first, sync, error))
    return FALSE;
  guint32 last = find_last_tile(judge, waits->cycles);
  if (last == PVA_NONE)
    return TRUE;
  if (!find_holder(judge, lane, (PvaRange){first, sync}, last, waits->summary.n_active, &blame->event, error))
    return FALSE;
  blame->tile = lane->ipu * judge->n_tiles + last;
  gint64 work = 0;
  for (guint32 tile = 0; tile < judge->n_tiles; tile++)
    work = pva_add(work, waits->cycles[tile] > 0 ? judge->work[tile] : 0);
  gint64 even_share = work / waits->summary.n_active + (work % waits->summary.n_active > 0);
  if (can_be_spread(kind_of(judge, lane, blame->event)))
    blame->saving = MAX(judge->work[last] - even_share, 0);
  return TRUE;
}

gboolean pva_blame_sync(PvaReport *report, const PvaLane *lane, guint32 sync, PvaBlame *blame, GError **error) {
  g_auto(Judge) judge = {0};
  if (!start_judge(&judge, report, error))
    return FALSE;
  guint32 first = sync;
  while (first > 0 && !is_barrier(kind_of(&judge, lane, first - 1)))
    first--;
  return judge_sync(&judge, lane, first, sync, blame, error);
}

/* A loop repeats the same steps with the same cycles, so a verdict is kept under a digest of those. */
typedef struct {
  guint64 digest;
  PvaBlame blame; /* its event counts from the first of the steps */
} Verdict;

static guint64 digest_with(guint64 digest, guint64 value) {
  digest = (digest ^ value) * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15);
  return digest ^ digest >> 29;
}

static void add_cause(PvaImbalance *imbalance, GHashTable *indices, guint32 action, guint32 step, PvaBlame blame) {
  gint64 key = (gint64)action << 32 | blame.tile;
  guint index = GPOINTER_TO_UINT(g_hash_table_lookup(indices, &key));
  if (!index) {
    index = g_array_append_vals(imbalance->causes, &(PvaCause){action, blame.tile}, 1)->len;
    g_hash_table_insert(indices, g_memdup2(&key, sizeof key), GUINT_TO_POINTER(index));
  }
  PvaCause *cause = &g_array_index(imbalance->causes, PvaCause, index - 1);
  cause->n_syncs++;
  cause->saving = pva_add(cause->saving, blame.saving);
  cause->worst_step = blame.saving > cause->worst_saving ? step : cause->worst_step;
  cause->worst_saving = MAX(cause->worst_saving, blame.saving);
  imbalance->by_tile[blame.tile] = pva_add(imbalance->by_tile[blame.tile], blame.saving);
}

static guint hash_key(gconstpointer key) {
  return digest_with(0, *(const guint64 *)key);
}

static gboolean judge_lane(Judge *judge, const PvaLane *lane, PvaImbalance *imbalance, GCancellable *cancellable,
                           GError **error) {
  g_autoptr(GHashTable) verdicts = g_hash_table_new_full(hash_key, g_int64_equal, g_free, NULL);
  g_autoptr(GHashTable) causes = g_hash_table_new_full(hash_key, g_int64_equal, g_free, NULL);
  memset(imbalance->by_tile + (gsize)lane->ipu * judge->n_tiles, 0, judge->n_tiles * sizeof(gint64));
  guint64 digest = 1;
  gint64 saving = 0;
  for (guint32 first = 0, i = 0; i < lane->events->len; i++) {
    digest = digest_with(digest, (guint64)pva_lane_event(lane, i)->tile_cycles << 8 | kind_of(judge, lane, i));
    if (!is_barrier(kind_of(judge, lane, i)))
      continue;
    const Verdict *known = g_hash_table_lookup(verdicts, &digest);
    Verdict verdict = known ? *known : (Verdict){digest};
    if (!known) {
      if (g_cancellable_set_error_if_cancelled(cancellable, error) ||
          !judge_sync(judge, lane, first, i, &verdict.blame, error))
        return FALSE;
      verdict.blame.event -= first;
      if (g_hash_table_size(verdicts) < MAX_REMEMBERED_BLAMES)
        g_hash_table_add(verdicts, g_memdup2(&verdict, sizeof verdict));
    }
    if (verdict.blame.saving > 0) {
      const PvaEvent *holder = pva_lane_event(lane, first + verdict.blame.event);
      add_cause(imbalance, causes, pva_event_action_id(judge->trace, holder), holder->step, verdict.blame);
      saving = pva_add(saving, verdict.blame.saving);
    }
    first = i + 1;
    digest = 1;
  }
  imbalance->worst_ipu = saving > imbalance->saving ? lane->ipu : imbalance->worst_ipu;
  imbalance->saving = MAX(imbalance->saving, saving);
  return TRUE;
}

static void free_imbalance(gpointer data) {
  PvaImbalance *imbalance = data;
  g_array_unref(imbalance->causes);
  g_free(imbalance->by_tile);
  g_free(imbalance);
}

static int largest_first(gconstpointer a, gconstpointer b) {
  return PVA_COMPARE(((const PvaCause *)b)->saving, ((const PvaCause *)a)->saving);
}

static gpointer build(PvaReport *report, GError **error) {
  g_auto(Judge) judge = {0};
  if (!start_judge(&judge, report, error))
    return NULL;
  if (!judge.trace->has_tiles) {
    pva_fail(error, PVA_ERROR_NOT_RECORDED, _("This trace does not record the cycles of each tile."));
    return NULL;
  }
  PvaImbalance *imbalance = g_new(PvaImbalance, 1);
  *imbalance = (PvaImbalance){g_array_new(FALSE, FALSE, sizeof(PvaCause)),
                              pva_missing_new(pva_report_target(report)->n_tiles), PVA_NONE, PVA_MISSING};
  for (guint i = 0; i < judge.trace->lanes->len; i++) {
    const PvaLane *lane = pva_trace_lane(judge.trace, i);
    pva_report_set_progress(report, (double)i / judge.trace->lanes->len);
    if (lane->has_tiles && !judge_lane(&judge, lane, imbalance, pva_report_cancellable(report), error)) {
      free_imbalance(imbalance);
      return NULL;
    }
  }
  g_array_sort(imbalance->causes, largest_first);
  return imbalance;
}

static gpointer transfer(PvaIndex *index, PvaReport *report, gpointer part) {
  PvaImbalance *imbalance = part ? part : g_new0(PvaImbalance, 1);
  imbalance->causes = part ? imbalance->causes : g_array_new(FALSE, FALSE, sizeof(PvaCause));
  pva_index_array(index, imbalance->causes);
  PVA_INDEX_COLUMN(index, imbalance->by_tile, pva_report_target(report)->n_tiles);
  PVA_INDEX_VALUE(index, imbalance->worst_ipu);
  PVA_INDEX_VALUE(index, imbalance->saving);
  return imbalance;
}

/* Whoever has the causes may peek at the trace, whose actions they name. */
static gpointer load_imbalance(PvaReport *report, GError **error) {
  static const PvaIndexedPart part = {"imbalance", build, transfer, free_imbalance};
  return pva_report_trace(report, error) ? pva_report_load_indexed(report, &part, error) : NULL;
}

const PvaImbalance *pva_report_imbalance(PvaReport *report, GError **error) {
  static const PvaPart part = {N_("Finding what each sync waited for"), load_imbalance, free_imbalance};
  return pva_report_get(report, &part, error);
}

PvaTable *pva_imbalance_table(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  static const PvaColumn columns[] = {
      {"name", N_("Step that held the tile"), PVA_UNIT_TEXT, PVA_COLUMN_WIDE | PVA_COLUMN_KEY},
      {"tile", N_("Tile waited for"), PVA_UNIT_ID, PVA_COLUMN_KEY},
      {"syncs", N_("Syncs"), PVA_UNIT_COUNT, PVA_COLUMN_SUM},
      {"saving", N_("Cycles to save"), PVA_UNIT_CYCLES, PVA_COLUMN_SUM},
      {"share", N_("Share of the trace"), PVA_UNIT_RATIO, PVA_COLUMN_BAR | PVA_COLUMN_SINGLE},
  };
  const PvaImbalance *imbalance = pva_report_imbalance(report, error);
  if (!imbalance)
    return NULL;
  const PvaTrace *trace = pva_report_peek(report, &pva_trace_part);
  PvaTable *table = pva_table_new(columns, G_N_ELEMENTS(columns));
  for (guint i = 0; i < imbalance->causes->len; i++) {
    const PvaCause *cause = &g_array_index(imbalance->causes, PvaCause, i);
    const PvaAction *action = pva_trace_action(trace, cause->action);
    if ((query->tiles && !pva_id_set_contains(query->tiles, cause->tile)) ||
        (query->ipus && !pva_id_set_contains(query->ipus, cause->tile / pva_report_target(report)->tiles_per_ipu)))
      continue;
    PvaRow *row =
        PVA_TABLE_ADD(table, PVA_LINK_ON(TRACE_STEP, cause->worst_step, cause->tile), 0,
                      PVA_TEXT(pva_action_name(trace, action)), PVA_NUMBER(cause->tile), PVA_NUMBER(cause->n_syncs),
                      PVA_NUMBER(cause->saving), PVA_NUMBER(pva_ratio(cause->saving, trace->duration)));
    row->ink = pva_action_ink(action);
  }
  if (table->n_rows == 0)
    pva_table_set_note(table, _("No sync waited for these tiles because of uneven work."));
  else
    pva_table_set_note(table, _("Over the whole trace, perfect balance would save up to %s cycles (%s) on IPU %u."),
                       pva_exact(PVA_UNIT_CYCLES, imbalance->saving).text,
                       pva_short(PVA_UNIT_RATIO, pva_ratio(imbalance->saving, trace->duration)).text,
                       imbalance->worst_ipu);
  return table;
}

PvaPlot *pva_imbalance_plot(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  const PvaImbalance *imbalance = pva_report_imbalance(report, error);
  if (!imbalance)
    return NULL;
  const PvaTarget *target = pva_report_target(report);
  PvaPlot *plot =
      pva_plot_new(_("Cycles that others waited for each tile"), _("Tile"), PVA_UNIT_CYCLES, target->n_tiles);
  plot->group_size = target->tiles_per_ipu;
  memcpy(pva_plot_add(plot, _("Cycles to save"), PVA_INK_SYNC, PVA_SERIES_AREA, 0)->values, imbalance->by_tile,
         target->n_tiles * sizeof(gint64));
  return plot;
}
