/* tilescope-cli: picks the command, parses what commands share, opens the reports and prints the outcome. */
#include <stdio.h>

#include "cli/command.h"
#include "pva/analysis/sql/tables.h"
#include "pva/base/language.h"
#include "pva/base/quantities.h"
#include "pva/io/path.h"
#include "pva/model/trace/runs.h"
#include "pva/open/sweep.h"

enum { STATUS_OK, STATUS_FINDING, STATUS_FAILED };

#define DEFAULT_ROWS 50
#define BRIEF_ROWS 8
#define MAX_NAMES_LISTED 12
#define ROWS_NOT_GIVEN G_MININT

static const TsCommand *const commands[] = {
    &ts_summary_command, &ts_insights_command, &ts_plan_command,       &ts_memory_command, &ts_liveness_command,
    &ts_program_command, &ts_trace_command,    &ts_operations_command, &ts_graph_command,  &ts_verify_command,
    &ts_diff_command,    &ts_check_command,    &ts_export_command,     &ts_list_command,   &ts_query_command,
};

typedef struct {
  gboolean json;
  gboolean csv;
  int rows;
  char *tiles;
  char *devices;
  char *run;
  char *capacity;
  PvaSelector selector;
  GStrv paths;
} Arguments;

static void clear_arguments(Arguments *arguments) {
  g_free(arguments->tiles);
  g_free(arguments->devices);
  g_free(arguments->run);
  g_free(arguments->capacity);
  pva_selector_clear(&arguments->selector);
  g_strfreev(arguments->paths);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arguments, clear_arguments)

static void clear_run(TsCli *cli) {
  pva_report_unref(cli->report);
  pva_report_unref(cli->other);
  pva_query_clear(&cli->query);
  g_string_free(cli->out, TRUE);
  json_object_put(cli->json);
  json_object_put(cli->warnings);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TsCli, clear_run)

static void print_usage(FILE *stream) {
  fprintf(stream, "%s\n\n", _("Usage: tilescope-cli COMMAND REPORT [OPTION…]"));
  for (guint i = 0; i < G_N_ELEMENTS(commands); i++)
    fprintf(stream, "  %-12s%s\n", commands[i]->name, _(commands[i]->summary));
  fprintf(stream, "\n%s\n",
          _("REPORT is a report’s folder, one of its files, or a zip or tar archive of it.\n"
            "“tilescope-cli COMMAND --help” lists the options.\n"
            "Exit status: 0; 1 when check or verify finds something; 2 for bad usage or an unreadable report."));
}

static gboolean parse(const TsCommand *command, GStrv *argv, Arguments *arguments, GError **error) {
  const GOptionEntry formats[] = {{"json", 0, 0, G_OPTION_ARG_NONE, &arguments->json, N_("Print JSON")},
                                  {"csv", 0, 0, G_OPTION_ARG_NONE, &arguments->csv, N_("Print the main table as CSV")},
                                  {NULL}};
  const GOptionEntry rows[] = {
      {"rows", 0, 0, G_OPTION_ARG_INT, &arguments->rows, N_("Rows of each plain table, or 0 for all"), "N"}, {NULL}};
  const GOptionEntry selection_options[] = {
      {"tile", 0, 0, G_OPTION_ARG_STRING, &arguments->tiles, N_("Only these tiles, such as 0-3,17"), "N"},
      {"ipu", 0, 0, G_OPTION_ARG_STRING, &arguments->devices, N_("Only these IPUs or devices"), "N"},
      {NULL}};
  const GOptionEntry paths[] = {
      {"run", 0, 0, G_OPTION_ARG_STRING, &arguments->run, N_("Count only this run: its number, or “typical”"), "N"},
      {"module", 0, 0, G_OPTION_ARG_STRING, &arguments->selector.module, N_("The module of an XLA dump"), "NAME|ID"},
      {"space", 0, 0, G_OPTION_ARG_STRING, &arguments->selector.space, N_("Another memory space, such as “host”"),
       "NAME"},
      {"capacity", 0, 0, G_OPTION_ARG_STRING, &arguments->capacity, N_("The memory of each device, such as 80GiB"),
       "SIZE"},
      {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &arguments->paths},
      {NULL}};
  guint least = command->flags & (TS_NEEDS_OTHER | TS_TAKES_SQL) ? 2 : 1;
  guint most = command->flags & TS_TAKES_OTHER ? 2 : least;
  const char *operands = command->operands ? command->operands
                         : least == 2      ? "REPORT OTHER"
                         : most == 2       ? "REPORT [OTHER]"
                                           : "REPORT";
  g_autoptr(GOptionContext) context = g_option_context_new(operands);
  g_option_context_set_summary(context, _(command->summary));
  g_autofree char *description = command->flags & TS_TAKES_PAGE  ? ts_pages_describe()
                                 : command->flags & TS_TAKES_SQL ? pva_sql_describe_tables()
                                                                 : NULL;
  g_option_context_set_description(context, description);
  if (command->options)
    g_option_context_add_main_entries(context, command->options, GETTEXT_PACKAGE);
  if (command->flags & TS_TAKES_TILES)
    g_option_context_add_main_entries(context, selection_options, GETTEXT_PACKAGE);
  if (command->flags & TS_TAKES_FORMATS)
    g_option_context_add_main_entries(context, formats, GETTEXT_PACKAGE);
  if (command->flags & TS_TAKES_ROWS)
    g_option_context_add_main_entries(context, rows, GETTEXT_PACKAGE);
  g_option_context_add_main_entries(context, paths, GETTEXT_PACKAGE);
  if (!g_option_context_parse_strv(context, argv, error))
    return FALSE;
  guint n_paths = arguments->paths ? g_strv_length(arguments->paths) : 0;
  if (n_paths < least || n_paths > most)
    return pva_fail(error, PVA_ERROR_USAGE, _("Usage: tilescope-cli %s %s [OPTION…]"), command->name, operands);
  if (arguments->json && arguments->csv)
    return pva_fail(error, PVA_ERROR_USAGE, _("Choose either --json or --csv."));
  /* A statement must find the same texts in every language. */
  if (arguments->json || arguments->csv || command->flags & TS_TAKES_SQL)
    pva_language_neutralise();
  if (arguments->rows == ROWS_NOT_GIVEN)
    arguments->rows = command->flags & TS_IS_BRIEF ? BRIEF_ROWS : command->flags & TS_IS_COMPLETE ? 0 : DEFAULT_ROWS;
  else if (arguments->rows > 0 && (arguments->json || arguments->csv))
    return ts_refuse_option("--rows", arguments->json ? "--json" : "--csv", error);
  return arguments->rows >= 0 || pva_fail(error, PVA_ERROR_USAGE, _("--rows takes 0 or more."));
}

static gboolean parse_run(const char *text, guint32 *run, GError **error) {
  guint64 number = text ? PVA_TYPICAL_RUN : PVA_WHOLE_TRACE;
  if (text && !g_str_equal(text, "typical") && !g_ascii_string_to_unsigned(text, 10, 0, G_MAXINT32, &number, NULL))
    return pva_fail(error, PVA_ERROR_USAGE, _("--run takes a run’s number or “typical”, and not “%s”."), text);
  *run = number;
  return TRUE;
}

static gboolean parse_capacity(const char *text, gint64 *bytes, GError **error) {
  *bytes = PVA_MISSING;
  return !text || (pva_parse_bytes(text, bytes) && *bytes > 0) ||
         pva_fail(error, PVA_ERROR_USAGE, _("--capacity takes a size such as 80GiB, and not “%s”."), text);
}

static gboolean parse_selection(TsCli *cli, const Arguments *arguments, GError **error) {
  const PvaTarget *target = pva_report_target(cli->report);
  PvaQuery *query = &cli->query;
  cli->has_tile_option = arguments->tiles != NULL;
  if (arguments->devices &&
      !(query->devices = pva_id_set_parse(arguments->devices, target->n_devices,
                                          pva_word(cli->report, PVA_WORD_DEVICE_IN_SENTENCE), error)))
    return FALSE;
  if (!arguments->tiles) {
    query->tiles = query->devices ? pva_target_tiles_of(target, query->devices) : NULL;
    return TRUE;
  }
  if (!(query->tiles = pva_id_set_parse(arguments->tiles, target->n_tiles,
                                        pva_word(cli->report, PVA_WORD_TILE_IN_SENTENCE), error)))
    return FALSE;
  for (guint r = 0; query->devices && r < query->tiles->n_ranges; r++)
    for (guint32 tile = query->tiles->ranges[r].first; tile < query->tiles->ranges[r].end; tile++)
      if (!pva_id_set_contains(query->devices, tile / target->tiles_per_device))
        return pva_fail(error, PVA_ERROR_USAGE, _("Tiles are numbered across IPUs, and tile %u is on IPU %u."), tile,
                        tile / target->tiles_per_device);
  return TRUE;
}

static void warn_of_others(PvaReport *report, const char *location) {
  g_autoptr(GPtrArray) found = pva_sweep_find(location, NULL);
  g_autoptr(GString) names = g_string_new(found ? "" : "…");
  for (guint i = 0; found && i < MIN(found->len, MAX_NAMES_LISTED + 1); i++)
    g_string_append_printf(names, "%s%s", i ? ", " : "",
                           i < MAX_NAMES_LISTED ? ((PvaFound *)found->pdata[i])->name : "…");
  pva_report_warn(report,
                  _("There are several reports here (%s), and this is “%s”. Give another’s path to read it, or see "
                    "them all with “tilescope-cli list”."),
                  names->str, pva_report_overview(report)->title);
}

static PvaReport *open_report(const TsCli *cli, const char *path, GError **error) {
  gboolean was_chosen;
  g_autofree char *location = pva_selector_join(path, cli->selector);
  PvaReport *report = pva_report_open(location, &was_chosen, error);
  if (report && was_chosen)
    warn_of_others(report, path);
  return report;
}

static gboolean choose_runs(TsCli *cli, GError **error) {
  guint32 choice =
      cli->chosen_run == PVA_WHOLE_TRACE ? pva_reports_default_run(cli->report, cli->other) : cli->chosen_run;
  return pva_report_choose_run(&cli->report, choice, error) &&
         (!cli->other || pva_report_choose_run(&cli->other, choice, error));
}

static gboolean open_reports(TsCli *cli, const Arguments *arguments, GError **error) {
  if (!(cli->report = open_report(cli, arguments->paths[0], error)) ||
      (arguments->paths[1] && !cli->sql && !(cli->other = open_report(cli, arguments->paths[1], error))) ||
      (cli->other && !pva_reports_pair_modules(&cli->report, &cli->other, error)) ||
      !ts_cli_set_capacity(cli, cli->report, error) || !ts_cli_set_capacity(cli, cli->other, error) ||
      (cli->other && !pva_reports_comparable(cli->report, cli->other, error)) ||
      !parse_selection(cli, arguments, error) || !choose_runs(cli, error))
    return FALSE;
  if (pva_report_overview(cli->report)->is_synthetic || (cli->other && pva_report_overview(cli->other)->is_synthetic))
    ts_complain("", _("This report is synthetic: its figures were generated, not measured."));
  return TRUE;
}

static gboolean print(TsCli *cli, GError **error) {
  gsize start = cli->out->len;
  if (cli->format == TS_FORMAT_JSON)
    ts_append_json(cli->out, cli->json);
  if (cli->has_begun_json)
    g_string_erase(cli->out, (gssize)start, strlen("{"));
  return ts_cli_flush(cli, error);
}

/* A command goes on without parts that it cannot read, but fails if the connection to the report was lost. */
static gboolean check_connection(PvaReport *report, GError **error) {
  return !report || pva_path_check_outages(pva_report_overview(report)->path, 0, error);
}

static gboolean run_command(const TsCommand *command, GStrv *argv, TsCli *cli, GError **error) {
  g_auto(Arguments) arguments = {.rows = ROWS_NOT_GIVEN};
  if (!parse(command, argv, &arguments, error) || !parse_run(arguments.run, &cli->chosen_run, error) ||
      !parse_capacity(arguments.capacity, &cli->capacity, error))
    return FALSE;
  cli->selector = arguments.selector;
  cli->sql = command->flags & TS_TAKES_SQL ? arguments.paths[1] : NULL;
  if (!(command->flags & TS_OPENS_REPORTS) && !open_reports(cli, &arguments, error))
    return FALSE;
  cli->location = arguments.paths[0];
  cli->format = arguments.json ? TS_FORMAT_JSON : arguments.csv ? TS_FORMAT_CSV : TS_FORMAT_PLAIN;
  cli->max_rows = arguments.rows;
  gboolean has_run = command->run(cli, error);
  if (cli->report)
    ts_cli_warnings(cli, cli->report, cli->other ? "A: " : "");
  if (cli->other)
    ts_cli_warnings(cli, cli->other, "B: ");
  ts_cli_json(cli, "warnings", json_object_get(cli->warnings));
  return has_run && check_connection(cli->report, error) && check_connection(cli->other, error) && print(cli, error);
}

int main(int argc, char **argv) {
  pva_language_init();
  const char *name = argc > 1 ? argv[1] : "";
  if (g_str_equal(name, "--version")) {
    printf("tilescope-cli %s\n", PACKAGE_VERSION);
    return STATUS_OK;
  }
  if (g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, name)) {
    print_usage(stdout);
    return STATUS_OK;
  }
  for (guint i = 0; i < G_N_ELEMENTS(commands); i++) {
    if (!g_str_equal(name, commands[i]->name))
      continue;
    g_autofree char *program = g_strconcat("tilescope-cli ", name, NULL);
    g_auto(GStrv) rest = g_strdupv(argv + 1);
    g_auto(TsCli) cli = {
        .out = g_string_new(""), .json = json_object_new_object(), .warnings = json_object_new_array()};
    g_autoptr(GError) error = NULL;
    g_set_prgname(program);
    if (run_command(commands[i], &rest, &cli, &error))
      return cli.has_finding ? STATUS_FINDING : STATUS_OK;
    ts_complain("", error->message);
    return STATUS_FAILED;
  }
  if (*name)
    ts_complain(_("unknown command: "), name);
  print_usage(stderr);
  return STATUS_FAILED;
}
