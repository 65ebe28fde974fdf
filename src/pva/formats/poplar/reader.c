#include "pva/formats/poplar/reader.h"

#include "pva/formats/poplar/debug/debug.h"
#include "pva/formats/poplar/profile/profile.h"
#include "pva/formats/poplar/serialized/serialized.h"
#include "pva/formats/poplar/trace/trace.h"
#include "pva/io/path.h"
#include "pva/model/debug/framework.h"
#include "pva/model/index.h"

/* "TSSY": the mark that tilescope-synth puts in SQLite's header. */
#define SYNTHETIC_APPLICATION_ID 0x54535359

static void free_profile(gpointer data) {
  PopProfile *profile = data;
  pop_db_free(profile->db);
  pva_file_unref(profile->debug_file);
  g_free(profile);
}

static const PvaReader reader = {
    .load_memory = pop_load_memory,
    .load_categories = pop_load_categories,
    .load_liveness = pop_load_liveness,
    .load_tensors = pop_load_tensors,
    .load_programs = pop_load_programs,
    .load_debug = pop_load_debug,
    .load_trace = pop_load_trace,
    .load_compilation = pop_load_compilation,
    .read_context = pop_read_context,
    .read_variables = pop_read_variables,
    .read_runs = pop_read_runs,
    .read_figure = pop_read_figure,
    .read_ids = pop_read_ids,
    .read_uses = pop_read_uses,
    .load_serialized = pop_load_serialized,
    .read_transfers = pop_read_transfers,
    .records = &pop_records,
    .free_state = free_profile,
    .states_sums = TRUE,
};

void pop_profile_warn_damaged(PvaReport *report, const char *table) {
  g_autoptr(GError) error = NULL;
  pop_db_fail_damaged(pop_profile_db(report), table, &error);
  pva_report_warn_of(report, error);
}

static void offer_features(PvaOverview *overview, PopDb *db) {
  const char *graph_profile = _("This report has no graph profile. Compile again with the engine option "
                                "autoReport.outputGraphProfile (or autoReport.all) set to true.");
  const char *lowered = _("This report does not list the variables of each tile. Compile again with the engine option "
                          "autoReport.outputLoweredVars (or autoReport.all) set to true.");
  overview->target.device.kind = PVA_DEVICE_IPU;
  overview->features |= PVA_IPU_FEATURES;
  pva_overview_offer(overview, PVA_HAS_MEMORY, pop_db_has_rows(db, "memory_by_tile"), graph_profile);
  pva_overview_offer(overview, PVA_HAS_CATEGORIES, pop_db_has_rows(db, "memory_by_category"), graph_profile);
  pva_overview_offer(overview, PVA_HAS_LIVENESS, pop_db_has_rows(db, "depth_first_steps"), graph_profile);
  pva_overview_offer(overview, PVA_HAS_PROGRAMS, pop_db_has_rows(db, "programs"), graph_profile);
  pva_overview_offer(overview, PVA_HAS_VARIABLES, pop_db_has_rows(db, "vars_info"), lowered);

  /* The option applies to every compute set, so checking the first few is enough. */
  gboolean has_flops = FALSE;
  g_autoptr(PopRows) sets = pop_db_select(db, "compute_sets", "estimated_flops_by_tile", "LIMIT 256", NULL);
  while (!has_flops && pop_rows_next(sets))
    has_flops = !pop_rows_is_null(sets, 0);
  pva_overview_offer(overview, PVA_HAS_FLOPS, has_flops,
                     _("This report has no FLOP estimates. Compile again with the engine option "
                       "profiler.includeFlopEstimates set to true."));
}

static void warn_of_journal(PvaReport *report, const char *path) {
  static const char *const suffixes[] = {"-journal", "-wal"};
  for (guint i = 0; i < G_N_ELEMENTS(suffixes); i++) {
    g_autofree char *journal = g_strconcat(path, suffixes[i], NULL);
    g_autoptr(PvaFile) file = pva_file_open(journal, NULL);
    if (file && pva_file_size(file) > 0)
      pva_report_warn(report,
                      _("“%s” shows that the report is still being written, or that its writer was killed. The last "
                        "data may be incomplete."),
                      pva_file_name(file));
  }
}

gboolean pop_is_temporary(const char *path) {
  g_autofree char *name = pva_path_plain_name(path);
  return g_pattern_match_simple("profile_????????.pop", name);
}

static void name_report(PvaReport *report, const char *path) {
  PvaOverview *overview = pva_report_edit_overview(report);
  g_autofree char *name = g_filename_display_basename(path);
  g_autofree char *plain_name = pva_path_plain_name(path);
  overview->path = pva_strings_keep_path(overview->strings, path);
  if (pop_is_temporary(path))
    pva_report_warn(report, _("%s has a temporary name: its program is still running, or was killed."), name);
  else if (!g_str_equal(plain_name, "profile.pop"))
    overview->title = pva_strings_keep(overview->strings, name);
}

/* "CLUSTER (FOLDER)" where TensorFlow has named the folder by no more than a date; else NULL. */
static char *engine_title(const PvaReport *report) {
  g_autofree char *folder = g_path_get_dirname(pva_report_overview(report)->path);
  g_autofree char *name = g_filename_display_basename(folder);
  const char *cluster = g_str_has_prefix(name, "tf_report_") ? pva_framework_cluster(report) : NULL;
  g_autofree char *valid = cluster ? g_utf8_make_valid(cluster, -1) : NULL;
  return valid ? g_strdup_printf("%s (%s)", valid, name) : NULL;
}

PvaReport *pop_profile_open(const char *path, const char *debug_path, GError **error) {
  PopDb *db = pop_db_open(path, error);
  if (!db)
    return NULL;
  PopProfile *profile = g_new0(PopProfile, 1);
  profile->db = db;
  g_autoptr(PvaReport) report = pva_report_new(&reader, profile);
  PvaOverview *overview = pva_report_edit_overview(report);
  overview->kind = _("Poplar profile");
  overview->is_synthetic = pop_db_application_id(db) == SYNTHETIC_APPLICATION_ID;
  if (!pop_read_overview(report, error))
    return NULL;
  offer_features(overview, db);
  warn_of_journal(report, path);
  pva_overview_add_file(overview, "profile.pop", path);
  if (!pop_read_companions(report, path, debug_path, error))
    return NULL;
  pva_report_add_source(report, pop_db_file(db));
  if (profile->debug_file)
    pva_report_add_source(report, profile->debug_file);
  pop_offer_trace(report);
  if (pva_report_has(report, PVA_HAS_PROGRAMS | PVA_HAS_VARIABLES))
    pva_overview_offer(overview, PVA_HAS_GRAPH, TRUE, NULL);
  name_report(report, path);
  g_autofree char *title = overview->title ? NULL : engine_title(report);
  if (title)
    overview->title = pva_strings_keep(overview->strings, title);
  return g_steal_pointer(&report);
}
