#include "pva/analysis/summary/summary.h"
#include "cli/command.h"
#include "pva/analysis/program/workload.h"
#include "pva/analysis/summary/executable.h"
#include "pva/model/trace/runs.h"

static gboolean all_options;

static void add_figures(TsCli *cli) {
  static const PvaColumn columns[] = {{"key", N_("Key"), PVA_UNIT_TEXT}, {"value", N_("Value"), PVA_UNIT_COUNT}};
  const PvaOverview *overview = pva_report_overview(cli->report);
  const PvaTarget *target = &overview->target;
  gboolean has_tiles = pva_report_has(cli->report, PVA_HAS_TILES);
  gboolean counts_cycles = target->time_unit == PVA_UNIT_CYCLES;
  gint64 run_time = pva_run_time(pva_report_judged_run(cli->report));
  gint64 n_runs = pva_report_listed_runs(cli->report)->len;
  const PvaWorkload *workload = pva_report_workload(cli->report);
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
      {"runs", n_runs || pva_report_has(cli->report, PVA_HAS_VERTICES) ? n_runs : PVA_MISSING},
      {"cycles", counts_cycles ? pva_trace_length(cli->report) : PVA_MISSING},
      {"traced_nanoseconds", counts_cycles ? PVA_MISSING : pva_trace_length(cli->report)},
      {"run_cycles", counts_cycles ? run_time : PVA_MISSING},
      {"run_nanoseconds", counts_cycles ? PVA_MISSING : run_time},
      {"flops", workload ? workload->flops : PVA_MISSING},
      {"bytes_accessed", workload ? workload->bytes_accessed : PVA_MISSING},
  };
  g_autoptr(PvaTable) table = pva_table_new(columns, G_N_ELEMENTS(columns));
  for (guint i = 0; i < G_N_ELEMENTS(figures); i++) {
    ts_cli_number(cli, figures[i].name, figures[i].value);
    PVA_TABLE_ADD(table, PVA_NO_LINK, 0, PVA_TEXT(figures[i].name), PVA_NUMBER(figures[i].value));
  }
  ts_cli_table(cli, NULL, NULL, table);
}

static void add_texts(TsCli *cli) {
  const PvaOverview *overview = pva_report_overview(cli->report);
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
    ts_cli_json(cli, texts[i][0], pva_json_text(texts[i][1]));
  ts_cli_json(cli, "synthetic", json_object_new_boolean(overview->is_synthetic));
  json_object *files = json_object_new_object();
  for (guint i = 0; i < overview->files->len; i++) {
    const PvaSourceFile *file = &g_array_index(overview->files, PvaSourceFile, i);
    json_object_object_add(files, file->role, pva_json_text(file->path));
  }
  ts_cli_json(cli, "files", files);
}

static void add_table(TsCli *cli, const char *key, const char *title, PvaTableFunc func, const PvaQuery *query) {
  g_autoptr(PvaTable) table = func(cli->report, query, NULL, NULL);
  if (table)
    ts_cli_table(cli, key, table->n_rows ? title : NULL, table);
}

static void add_json_file(TsCli *cli, const char *key, char *role) {
  const PvaSourceFile *file = pva_summary_file(cli->report, role);
  add_table(cli, NULL, role, pva_summary_json, PVA_QUERY(.text = role));
  ts_cli_json(cli, key, file ? json_object_get(file->json) : NULL);
}

static gboolean run_summary(TsCli *cli, GError **error) {
  guint flags = all_options || cli->format == TS_FORMAT_JSON ? 0 : PVA_SUMMARY_NON_DEFAULT;
  g_autoptr(PvaFacts) headlines = pva_summary_headlines(cli->report, &cli->query, NULL, NULL);
  g_autoptr(PvaFacts) facts = pva_summary_facts(cli->report, &cli->query, NULL, NULL);
  add_figures(cli);
  add_texts(cli);
  ts_cli_facts(cli, headlines);
  ts_cli_facts(cli, facts);
  add_table(cli, "devices", NULL, pva_summary_devices, &cli->query);
  add_table(cli, "modules", _("Modules"), pva_summary_modules, &cli->query);
  add_table(cli, "cache_entries", _("Cache Entries"), pva_summary_cache_entries, &cli->query);
  add_table(cli, "host_tensors", _("Inputs, Outputs and Weights"), pva_summary_host_tensors, &cli->query);
  add_table(cli, "run_list", _("Runs"), pva_summary_runs, &cli->query);
  for (const TsPageTable *table = ts_summary_page.tables; table->name; table++) {
    g_autofree char *key = g_strdelimit(g_strdup(table->name), "-", '_');
    if (table->func == pva_summary_options)
      add_table(cli, key, _(table->title), table->func, PVA_QUERY(.mode = table->query.mode, .flags = flags));
  }
  add_json_file(cli, "framework", "framework.json");
  add_json_file(cli, "app", "app.json");
  return TRUE;
}

static const GOptionEntry options[] = {
    {"all-options", 0, 0, G_OPTION_ARG_NONE, &all_options, N_("List the options that have their default values too")},
    {NULL}};

const TsCommand ts_summary_command = {"summary", N_("The target, the graph, the runs and the options"),
                                      TS_PRINTS_TABLES, options, run_summary};
