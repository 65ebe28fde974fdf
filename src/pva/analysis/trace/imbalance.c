#include "pva/analysis/trace/imbalance.h"

#include "pva/analysis/trace/savings.h"
#include "pva/base/names.h"

#define MAX_REMEMBERED_BLAMES (1 << 17)

typedef struct {
  PvaReport *report;
  const PvaTrace *trace;
  const PvaRunSpan *run;
  PvaImbalance *imbalance;
  PvaRemedySums *remedies;
  guint32 tiles_per_replica;
  /* Of one lane: */
  const PvaLane *lane;
  /* A loop repeats the same steps with the same cycles, so a blame is kept under a digest of those. */
  PvaKeyMap *blame_ids;
  GArray *blames;       /* PvaBlame; its events count back from the sync */
  PvaKeyMap *cause_ids; /* by an action and a remedy */
} Summing;

/* Turns the indices of its events into distances before the sync, and such distances into indices. */
static PvaBlame count_from(guint32 sync, PvaBlame blame) {
  blame.event = sync - blame.event;
  blame.idle_event = sync - blame.idle_event;
  return blame;
}

static gboolean find_blame(Summing *summing, guint64 digest, guint32 first, guint32 sync, PvaBlame *blame,
                           GError **error) {
  guint32 known = pva_key_map_get(summing->blame_ids, digest);
  if (known != PVA_NONE) {
    *blame = count_from(sync, g_array_index(summing->blames, PvaBlame, known));
    return TRUE;
  }
  if (g_cancellable_set_error_if_cancelled(pva_report_cancellable(summing->report), error) ||
      !pva_blame_sync(summing->report, summing->lane, first, sync, blame, error))
    return FALSE;
  PvaBlame remembered = count_from(sync, *blame);
  if (summing->blames->len < MAX_REMEMBERED_BLAMES)
    *pva_key_map_at(summing->blame_ids, digest) = g_array_append_val(summing->blames, remembered)->len - 1;
  return TRUE;
}

static void add_cause(Summing *summing, const PvaBlame *blame, PvaCauseKind kind) {
  PvaImbalance *imbalance = summing->imbalance;
  const PvaEvent *holder =
      pva_lane_event(summing->lane, kind == PVA_CAUSE_IDLE_TILES ? blame->idle_event : blame->event);
  gboolean is_slow = kind == PVA_CAUSE_SLOW_TILES;
  guint32 tile = is_slow ? blame->tile : summing->lane->device * pva_report_target(summing->report)->tiles_per_device;
  PvaCause fresh = {pva_event_action_id(summing->trace, holder), kind, tile,
                    is_slow ? PVA_N_CAUSE_KINDS + tile % summing->tiles_per_replica : kind};
  guint32 *id = pva_key_map_at(summing->cause_ids, pva_key_pair(fresh.action, fresh.remedy));
  if (*id == PVA_NONE)
    *id = g_array_append_val(imbalance->causes, fresh)->len - 1;
  PvaCause *cause = &g_array_index(imbalance->causes, PvaCause, *id);
  gint64 saving = blame->savings[kind];
  cause->n_syncs++;
  cause->saving = pva_add(cause->saving, saving);
  cause->time = pva_add(cause->time, pva_event_time(summing->trace, holder));
  if (saving > cause->worst_saving) {
    cause->worst_step = holder->step;
    cause->worst_saving = saving;
    cause->count = blame->counts[kind];
  }
  for (guint i = 0; is_slow && i < blame->counts[kind]; i++)
    imbalance->by_tile[blame->slow_tiles[i]] = pva_add(imbalance->by_tile[blame->slow_tiles[i]], saving);
  pva_remedy_sums_add(summing->remedies, cause->remedy, saving);
}

static gboolean sum_lane(Summing *summing, GError **error) {
  const PvaLane *lane = summing->lane;
  guint32 n_tiles = pva_report_target(summing->report)->tiles_per_device;
  g_autoptr(GArray) blames = summing->blames = g_array_new(FALSE, FALSE, sizeof(PvaBlame));
  pva_key_map_clear(summing->blame_ids);
  pva_key_map_clear(summing->cause_ids);
  memset(summing->imbalance->by_tile + (gsize)lane->device * n_tiles, 0, n_tiles * sizeof(gint64));
  PvaRange events = pva_run_events(summing->run, lane);
  guint64 digest = 1;
  gint64 done = 0;
  for (guint32 first = events.first, i = first; i < events.end; i++) {
    const PvaEvent *event = pva_lane_event(lane, i);
    PvaStepKind kind = pva_event_action(summing->trace, event)->kind;
    digest = pva_key_mix(digest, (guint64)event->tile_cycles << 8 | kind);
    done = pva_step_is_sync(kind) ? done : MAX(done, event->to);
    if (!pva_step_is_barrier(kind))
      continue;
    PvaBlame blame;
    if (!find_blame(summing, digest, first, i, &blame, error))
      return FALSE;
    for (PvaCauseKind cause = 0; cause < PVA_N_CAUSE_KINDS; cause++)
      if (blame.savings[cause] > 0)
        add_cause(summing, &blame, cause);
    if (kind == PVA_STEP_EXTERNAL_SYNC)
      pva_remedy_sums_arrive(summing->remedies, event->step, done);
    first = i + 1;
    digest = 1;
  }
  pva_remedy_sums_arrive(summing->remedies, PVA_NONE, done);
  return TRUE;
}

static PvaImbalance *new_imbalance(void) {
  PvaImbalance *imbalance = g_new0(PvaImbalance, 1);
  imbalance->causes = g_array_new(FALSE, FALSE, sizeof(PvaCause));
  imbalance->remedies = g_array_new(FALSE, FALSE, sizeof(PvaRemedy));
  return imbalance;
}

static void free_imbalance(gpointer data) {
  PvaImbalance *imbalance = data;
  g_array_unref(imbalance->causes);
  g_array_unref(imbalance->remedies);
  g_free(imbalance->by_tile);
  g_free(imbalance);
}

static int largest_first(gconstpointer a, gconstpointer b) {
  return PVA_COMPARE(((const PvaCause *)b)->saving, ((const PvaCause *)a)->saving);
}

static PvaImbalance *sum_run(PvaReport *report, const PvaRunSpan *run, GError **error) {
  const PvaTarget *target = pva_report_target(report);
  const PvaTrace *trace = pva_report_trace(report, NULL);
  if (!trace->has_tiles) {
    pva_fail(error, PVA_ERROR_NOT_RECORDED, _("This trace does not record the cycles of each tile."));
    return NULL;
  }
  g_autoptr(PvaRemedySums) remedies = pva_remedy_sums_new();
  guint32 devices_per_replica =
      target->devices_per_replica > 0 ? MIN(target->devices_per_replica, target->n_devices) : target->n_devices;
  Summing summing = {report, trace, run, new_imbalance(), remedies, devices_per_replica * target->tiles_per_device};
  g_auto(PvaKeyMap) blame_ids = {0};
  g_auto(PvaKeyMap) cause_ids = {0};
  summing.blame_ids = &blame_ids;
  summing.cause_ids = &cause_ids;
  summing.imbalance->by_tile = pva_missing_new(target->n_tiles);
  for (guint i = 0; i < trace->lanes->len; i++) {
    summing.lane = pva_trace_lane(trace, i);
    pva_report_set_progress(report, (double)i / trace->lanes->len);
    if (summing.lane->has_tiles && !sum_lane(&summing, error)) {
      free_imbalance(summing.imbalance);
      return NULL;
    }
  }
  g_array_sort(summing.imbalance->causes, largest_first);
  summing.imbalance->saving = pva_remedy_sums_finish(remedies, summing.imbalance->remedies);
  return summing.imbalance;
}

static gpointer serialize(PvaIndex *index, PvaReport *report, gpointer part) {
  PvaImbalance *imbalance = part ? part : new_imbalance();
  pva_index_array(index, imbalance->causes);
  pva_index_array(index, imbalance->remedies);
  PVA_INDEX_COLUMN(index, imbalance->by_tile, pva_report_target(report)->n_tiles);
  PVA_INDEX_VALUE(index, imbalance->saving);
  return imbalance;
}

static gpointer build_whole(PvaReport *report, GError **error) {
  return sum_run(report, NULL, error);
}

static gpointer build_run(PvaReport *report, GError **error) {
  return sum_run(report, pva_report_judged_run(report), error);
}

/* Whoever has the causes may peek at the trace, whose actions they name. */
static gpointer load_whole(PvaReport *report, GError **error) {
  static const PvaIndexedPart part = {"imbalance", build_whole, serialize, free_imbalance};
  return pva_report_trace(report, error) ? pva_report_load_indexed(report, &part, error) : NULL;
}

static gpointer load_run(PvaReport *report, GError **error) {
  static const PvaIndexedPart part = {"run-imbalance", build_run, serialize, free_imbalance};
  return pva_report_trace(report, error)
             ? pva_report_load_variant(report, &part, pva_run_variant(pva_report_judged_run(report)).text, error)
             : NULL;
}

const PvaImbalance *pva_report_run_imbalance(PvaReport *report, GError **error) {
  static const PvaPart part = {N_("Finding what each sync waited for"), load_run, free_imbalance};
  return pva_report_get(report, &part, error);
}

const PvaImbalance *pva_report_imbalance(PvaReport *report, GError **error) {
  static const PvaPart part = {N_("Finding what each sync waited for"), load_whole, free_imbalance};
  return pva_report_chosen_run(report) ? pva_report_run_imbalance(report, error) : pva_report_get(report, &part, error);
}

/* A cause that no one tile is to blame for is listed only for a whole IPU. */
static gboolean is_asked_for(const PvaCause *cause, const PvaQuery *query, guint32 tiles_per_device) {
  guint32 end = cause->tile + (cause->kind == PVA_CAUSE_SLOW_TILES ? 1 : tiles_per_device);
  gboolean is_asked = !query->devices || pva_id_set_contains(query->devices, cause->tile / tiles_per_device);
  for (guint32 tile = cause->tile; is_asked && query->tiles && tile < end; tile++)
    is_asked = pva_id_set_contains(query->tiles, tile);
  return is_asked;
}

PvaTable *pva_imbalance_table(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  static const char *const kinds[PVA_N_CAUSE_KINDS] = {N_("slow tiles"), N_("idle tiles"), N_("uneven work")};
  const PvaRunSpan *run = pva_report_chosen_run(report);
  const PvaColumn columns[] = {
      {"name", N_("Step that held up the sync"), PVA_UNIT_TEXT, PVA_COLUMN_WIDE | PVA_COLUMN_KEY},
      {"ipu", N_("IPU"), PVA_UNIT_ID, PVA_COLUMN_KEY},
      {"cause", N_("Cause"), PVA_UNIT_TEXT, PVA_COLUMN_KEY},
      {"tiles", N_("Such tiles"), PVA_UNIT_COUNT, PVA_COLUMN_SINGLE},
      {"tile", N_("Tile waited for"), PVA_UNIT_ID, PVA_COLUMN_KEY},
      {"syncs", N_("Syncs"), PVA_UNIT_COUNT},
      {"saving", N_("Cycles to save"), PVA_UNIT_CYCLES, PVA_COLUMN_SUM},
      {"share", run ? N_("Share of the run") : N_("Share of the trace"), PVA_UNIT_RATIO,
       PVA_COLUMN_BAR | PVA_COLUMN_SINGLE},
  };
  const PvaImbalance *imbalance = pva_report_imbalance(report, error);
  if (!imbalance)
    return NULL;
  const PvaTrace *trace = pva_report_peek(report, &pva_trace_part);
  guint32 tiles_per_device = pva_report_target(report)->tiles_per_device;
  gint64 whole = run ? pva_run_time(run) : trace->duration;
  PvaTable *table = pva_table_new(columns, G_N_ELEMENTS(columns));
  for (guint i = 0; i < imbalance->causes->len; i++) {
    const PvaCause *cause = &g_array_index(imbalance->causes, PvaCause, i);
    const PvaAction *action = pva_trace_action(trace, cause->action);
    if (!is_asked_for(cause, query, tiles_per_device))
      continue;
    PVA_TABLE_ADD(table, PVA_LINK_ON(TRACE_STEP, cause->worst_step, cause->tile), 0,
                  PVA_TEXT(pva_action_name(trace, action)), PVA_NUMBER(cause->tile / tiles_per_device),
                  PVA_TEXT(_(kinds[cause->kind])), PVA_NUMBER(cause->count),
                  PVA_NUMBER(cause->kind == PVA_CAUSE_SLOW_TILES ? cause->tile : PVA_MISSING),
                  PVA_NUMBER(cause->n_syncs), PVA_NUMBER(cause->saving), PVA_NUMBER(pva_ratio(cause->saving, whole)))
        ->ink = pva_action_ink(action);
  }
  if (table->n_rows == 0)
    pva_table_set_note(table, _("No sync waited for these tiles because of uneven work."));
  else
    pva_table_set_note(table,
                       run ? _("Perfect balance would shorten the run by up to %s cycles (%s).")
                           : _("Perfect balance would shorten the whole trace by up to %s cycles (%s)."),
                       pva_exact(PVA_UNIT_CYCLES, imbalance->saving).text,
                       pva_short(PVA_UNIT_RATIO, pva_ratio(imbalance->saving, whole)).text);
  return table;
}
