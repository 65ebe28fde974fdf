#include "pva/analysis/summary/summary.h"
#include "cli/command.h"
#include "pva/analysis/program/workload.h"
#include "pva/analysis/summary/executable.h"
#include "pva/model/peaks.h"
#include "pva/model/trace/runs.h"

static gboolean all_options;

static void add_figures(TsRun *run) {
  static const PvaColumn columns[] = {{"key", N_("Key"), PVA_UNIT_TEXT}, {"value", N_("Value"), PVA_UNIT_COUNT}};
  const PvaOverview *overview = pva_report_overview(run->report);
  const PvaTarget *target = &overview->target;
  gboolean has_tiles = pva_report_has(run->report, PVA_HAS_TILES);
  gboolean counts_cycles = target->time_unit == PVA_UNIT_CYCLES;
  gint64 run_time = pva_run_time(pva_report_judged_run(run->report));
  gint64 n_runs = pva_report_listed_runs(run->report)->len;
  const PvaWorkload *workload = pva_report_workload(run->report);
  const PvaProperty figures[] = {
      {"ipus", target->n_devices ? target->n_devices : PVA_MISSING},
      {"tiles", has_tiles ? target->n_tiles : PVA_MISSING},
      {"tiles_per_ipu", has_tiles ? target->tiles_per_device : PVA_MISSING},
      {"bytes_per_tile", pva_target_bytes_per_tile(target)},
      {"replicas", target->n_replicas},
      {"clock_hertz", target->clock_hertz},
      {"compute_sets", overview->n_compute_sets},
      {"vertices", overview->n_vertices},
      {"edges", overview->n_edges},
      {"variables", overview->n_variables},
      {"runs", n_runs || pva_report_has(run->report, PVA_HAS_VERTICES) ? n_runs : PVA_MISSING},
      {"cycles", counts_cycles ? pva_trace_length(run->report) : PVA_MISSING},
      {"traced_nanoseconds", counts_cycles ? PVA_MISSING : pva_trace_length(run->report)},
      {"run_cycles", counts_cycles ? run_time : PVA_MISSING},
      {"run_nanoseconds", counts_cycles ? PVA_MISSING : run_time},
      {"flops", workload ? workload->flops : PVA_MISSING},
      {"bytes_accessed", workload ? workload->bytes_accessed : PVA_MISSING},
  };
  g_autoptr(PvaTable) table = pva_table_new(columns, G_N_ELEMENTS(columns));
  for (guint i = 0; i < G_N_ELEMENTS(figures); i++) {
    ts_run_number(run, figures[i].name, figures[i].value);
    PVA_TABLE_ADD(table, PVA_NO_LINK, 0, PVA_TEXT(figures[i].name), PVA_NUMBER(figures[i].value));
  }
  ts_run_table(run, NULL, NULL, table);
}

static void add_texts(TsRun *run) {
  const PvaOverview *overview = pva_report_overview(run->report);
  const char *const texts[][2] = {
      {"path", overview->path},
      {"module", overview->module},
      {"target_type", overview->target.type},
      {"architecture", overview->target.architecture},
      {"format_version", overview->format_version},
      {"compiler_version", overview->compiler_version},
      {"time_stamp", overview->time_stamp},
  };
  for (guint i = 0; i < G_N_ELEMENTS(texts); i++)
    ts_run_json(run, texts[i][0], pva_json_text(texts[i][1]));
  ts_run_json(run, "synthetic", json_object_new_boolean(overview->is_synthetic));
  json_object *files = json_object_new_object();
  for (guint i = 0; i < overview->files->len; i++) {
    const PvaSourceFile *file = &g_array_index(overview->files, PvaSourceFile, i);
    json_object_object_add(files, file->role, pva_json_text(file->path));
  }
  ts_run_json(run, "files", files);
}

static void add_devices(TsRun *run) {
  static const PvaColumn columns[] = {
      {"device", N_("Device"), PVA_UNIT_ID},
      {"kind", N_("Kind"), PVA_UNIT_TEXT},
      {"name", N_("Name"), PVA_UNIT_TEXT},
      {"capacity_bytes", N_("Capacity"), PVA_UNIT_BYTES},
      {"peak_flops_per_second", N_("FLOPs per second"), PVA_UNIT_COUNT},
      {"peak_bytes_per_second", N_("Bytes per second"), PVA_UNIT_COUNT},
  };
  const PvaTarget *target = pva_report_target(run->report);
  const PvaDevice *device = &target->device;
  g_autoptr(PvaTable) table = pva_table_new(columns, G_N_ELEMENTS(columns));
  for (guint32 id = 0; id < target->n_devices; id++)
    PVA_TABLE_ADD(
        table, PVA_NO_LINK, 0, PVA_NUMBER(id), PVA_TEXT(pva_device_kind_name(device->kind)), PVA_TEXT(device->name),
        PVA_NUMBER(pva_multiply(pva_device_space(device, 0)->bytes_per_tile, target->tiles_per_device)),
        PVA_NUMBER(pva_device_peak_flops(device, PVA_PRECISION_16)), PVA_NUMBER(device->peak_bytes_per_second));
  ts_run_table(run, "devices", NULL, table);
}

static void add_table(TsRun *run, const char *key, const char *title, PvaTableFunc func, const PvaQuery *query) {
  g_autoptr(PvaTable) table = func(run->report, query, NULL, NULL);
  if (table)
    ts_run_table(run, key, table->n_rows ? title : NULL, table);
}

static void add_json_file(TsRun *run, const char *key, char *role) {
  const PvaSourceFile *file = pva_summary_file(run->report, role);
  add_table(run, NULL, role, pva_summary_json, PVA_QUERY(.text = role));
  ts_run_json(run, key, file ? json_object_get(file->json) : NULL);
}

static gboolean run_summary(TsRun *run, GError **error) {
  guint flags = all_options || run->format == TS_FORMAT_JSON ? 0 : PVA_SUMMARY_NON_DEFAULT;
  g_autoptr(PvaFacts) headlines = pva_summary_headlines(run->report, &run->query, NULL, NULL);
  g_autoptr(PvaFacts) facts = pva_summary_facts(run->report, &run->query, NULL, NULL);
  add_figures(run);
  add_texts(run);
  ts_run_facts(run, headlines);
  ts_run_facts(run, facts);
  add_devices(run);
  add_table(run, "modules", _("Modules"), pva_summary_modules, &run->query);
  add_table(run, "cache_entries", _("Cache Entries"), pva_summary_cache_entries, &run->query);
  add_table(run, "host_tensors", _("Inputs, Outputs and Weights"), pva_summary_host_tensors, &run->query);
  add_table(run, "run_list", _("Runs"), pva_summary_runs, &run->query);
  for (const TsPageTable *table = ts_summary_page.tables; table->name; table++) {
    g_autofree char *key = g_strdelimit(g_strdup(table->name), "-", '_');
    if (table->func == pva_summary_options)
      add_table(run, key, _(table->title), table->func, PVA_QUERY(.mode = table->query.mode, .flags = flags));
  }
  add_json_file(run, "framework", "framework.json");
  add_json_file(run, "app", "app.json");
  return TRUE;
}

static const GOptionEntry options[] = {
    {"all-options", 0, 0, G_OPTION_ARG_NONE, &all_options, N_("List the options that have their default values too")},
    {NULL}};

const TsCommand ts_summary_command = {"summary", N_("The target, the graph, the runs and the options"),
                                      TS_PRINTS_TABLES, options, run_summary};
