/* profile.pop_cache, PopVision's finished flame graph, as a report that has a trace and nothing else. Its groups only
 * lend their names to the steps below them; the steps are grouped again like those of any other trace. */
#include "pva/base/loader.h"
#include "pva/formats/poplar/profile/profile.h"
#include "pva/formats/poplar/trace/trace.h"
#include "pva/model/programs.h"

#define TABLE_PREFIX "execution_trace_blocks_v3"
#define MAX_NAME_BYTES 65536
/* Ids are sparse, since a cache can cover one IPU of many, but a damaged one must not exhaust memory. */
#define MAX_STEPS_PER_BLOCK 64
#define SPARE_STEPS (1 << 20)

typedef struct {
  PopDb *db;
  const char *table;
} Cache;

enum { ID, PARENT, TAG, IPU, NAME, FROM, TO, STEP_IDS, DESTINATION };

static void free_cache(gpointer data) {
  pop_db_free(((Cache *)data)->db);
  g_free(data);
}

/* A group comes before its members, so `groups` (id → path) has the parent's. */
static char *full_name(GHashTable *groups, PopRows *row) {
  const char *parent = g_hash_table_lookup(groups, GUINT_TO_POINTER(pop_rows_id(row, PARENT)));
  const char *name = pop_rows_text(row, NAME);
  if (!parent || strlen(parent) > MAX_NAME_BYTES)
    return g_strdup(name ? name : "");
  return g_strconcat(parent, "/", name, NULL);
}

static guint32 add_action(PvaTrace *trace, GHashTable *groups, PopRows *row) {
  const char *tag = pop_rows_text(row, TAG);
  PvaStepKind kind = pop_step_kind(tag, NULL);
  g_autofree char *name = pva_step_is_sync(kind)   ? NULL
                          : pva_step_is_copy(kind) ? g_strdup(kind == PVA_STEP_STREAM_COPY ? "StreamCopyMid" : tag)
                                                   : full_name(groups, row);
  const char *destination = pop_rows_text(row, DESTINATION);
  guint ends = !destination                              ? 0
               : g_str_equal(destination, "Host")        ? PVA_STREAM_HOST
               : g_str_has_prefix(destination, "Remote") ? PVA_STREAM_REMOTE_BUFFER
                                                         : PVA_STREAM_HOST | PVA_STREAM_REMOTE_BUFFER;
  return pva_trace_add_action(trace, kind, name, PVA_NONE, ends);
}

static gint64 lowest_step(PopBlob ids) {
  gint64 lowest = G_MAXINT64;
  for (gint64 id; pop_blob_next(&ids, &id);)
    lowest = MIN(lowest, id);
  return lowest;
}

static PvaTrace *load_trace(PvaReport *report, GError **error) {
  const Cache *cache = pva_report_state(report);
  gint64 n_steps =
      MIN((gint64)pop_db_id_limit(cache->db, cache->table, "rowid") * MAX_STEPS_PER_BLOCK + SPARE_STEPS, G_MAXINT32);
  g_autoptr(PopRows) rows =
      pop_db_scan(cache->db, report, cache->table,
                  "rowid,parent_id,tag,ipu,name,cycles_from,cycles_to,step_ids,stream_copy_destination", NULL, error);
  if (!rows)
    return NULL;
  g_autoptr(PvaTrace) trace = pva_trace_new(PVA_UNIT_CYCLES);
  g_autoptr(GHashTable) groups = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  pop_add_ipu_lanes(trace, pva_report_target(report)->n_devices);
  gboolean is_sound = TRUE;
  while (pop_rows_next(rows)) {
    gint64 step = lowest_step(pop_rows_blob(rows, STEP_IDS));
    if (g_strcmp0(pop_rows_text(rows, TAG), "FlameGraphNode") == 0) {
      g_hash_table_insert(groups, GUINT_TO_POINTER(pop_rows_id(rows, ID)), full_name(groups, rows));
    } else if (step < n_steps && pop_rows_id(rows, IPU) < trace->lanes->len) {
      pva_trace_set_step(trace, step, add_action(trace, groups, rows));
      is_sound &= pva_trace_add_event(trace, pop_rows_id(rows, IPU), step, pop_rows_number(rows, FROM),
                                      pop_rows_number(rows, TO), PVA_NONE);
    } else {
      is_sound = FALSE;
    }
  }
  if (!pop_rows_finish(rows, error))
    return NULL;
  pva_trace_finish(trace);
  pop_infer_runs(trace);
  if (is_sound && trace->n_events > 0)
    return g_steal_pointer(&trace);
  g_autoptr(GError) damage = NULL;
  pop_db_fail_damaged(cache->db, cache->table, trace->n_events > 0 ? &damage : error);
  if (damage)
    pva_report_warn_of(report, damage);
  return damage ? g_steal_pointer(&trace) : NULL;
}

/* PopVision keeps a table for each set of view options; the largest hides least. */
static const char *largest_table(PopDb *db) {
  g_autofree const char **tables = pop_db_tables(db);
  const char *largest = NULL;
  guint32 most = 0;
  for (const char **table = tables; *table; table++) {
    if (!g_str_has_prefix(*table, TABLE_PREFIX) || !pop_db_has_rows(db, *table))
      continue;
    guint32 n_rows = pop_db_id_limit(db, *table, "rowid");
    largest = n_rows > most ? *table : largest;
    most = MAX(most, n_rows);
  }
  return largest;
}

static gboolean read_extent(const Cache *cache, PvaOverview *overview, GError **error) {
  g_autoptr(PopRows) rows = pop_db_select(cache->db, cache->table, "ipu,cycles_to", NULL, error);
  if (!rows)
    return FALSE;
  guint32 n_ipus = 1;
  double n_rows = MAX(pop_db_id_limit(cache->db, cache->table, "rowid"), 1);
  for (gsize row = 0; pop_rows_next(rows); row++) {
    if (!pva_loader_advance((double)row / n_rows, error))
      return FALSE;
    if (pop_rows_id(rows, 0) < PVA_MAX_IPUS)
      n_ipus = MAX(n_ipus, pop_rows_id(rows, 0) + 1);
    overview->duration = MAX(overview->duration, pop_rows_size(rows, 1));
  }
  overview->target.n_devices = overview->target.n_tiles = n_ipus;
  return pop_rows_finish(rows, error);
}

PvaReport *pop_cache_open(const char *path, GError **error) {
  static const PvaReader reader = {.load_trace = load_trace, .free_state = free_cache};
  PopDb *db = pop_db_open(path, error);
  if (!db)
    return NULL;
  Cache *cache = g_new(Cache, 1);
  *cache = (Cache){db, largest_table(db)};
  g_autoptr(PvaReport) report = pva_report_new(&reader, cache);
  PvaOverview *overview = pva_report_edit_overview(report);
  overview->target.device.kind = PVA_DEVICE_IPU;
  if (!cache->table) {
    pva_fail(error, PVA_ERROR_NOT_RECORDED,
             _("“%s” is PopVision’s cache, and it holds no trace. Open the profile.pop that it was made from."),
             pva_file_name(pop_db_file(db)));
    return NULL;
  }
  if (!read_extent(cache, overview, error))
    return NULL;
  overview->kind = _("PopVision trace cache");
  overview->path = pva_strings_keep_path(overview->strings, path);
  for (guint feature = 1; feature <= PVA_HAS_FLOPS; feature <<= 1)
    pva_overview_offer(overview, feature, feature == PVA_HAS_TRACE,
                       _("This is only PopVision’s cache of a trace. For everything else, put the profile.pop that it "
                         "was made from beside it."));
  pva_overview_add_file(overview, "profile.pop_cache", path);
  return g_steal_pointer(&report);
}

gboolean pop_cache_matches(PvaReport *cache, PvaReport *profile) {
  const Cache *state = pva_report_state(cache);
  guint32 n_steps = pop_db_id_limit(pop_profile_db(profile), "steps", "rowid");
  g_autoptr(PopRows) rows = pop_db_select(state->db, state->table, "step_ids", NULL, NULL);
  while (pop_rows_next(rows)) {
    gint64 step = lowest_step(pop_rows_blob(rows, 0));
    if (step >= n_steps && step != G_MAXINT64)
      return FALSE;
  }
  return pva_report_target(cache)->n_devices <= pva_report_target(profile)->n_devices;
}
