#include "cli/command.h"
#include "pva/analysis/trace/device-time.h"
#include "pva/analysis/trace/imbalance.h"
#include "pva/analysis/trace/stats.h"
#include "pva/analysis/trace/time-table.h"

static char *from_option;
static char *to_option;
static gboolean of_compiler;

static gboolean parse_time(const char *option, const char *text, gint64 *time, GError **error) {
  return !text || g_ascii_string_to_signed(text, 10, 0, G_MAXINT64, time, NULL) ||
         pva_fail(error, PVA_ERROR_USAGE, _("%s takes a whole number, 0 or more, and not “%s”."), option, text);
}

static gboolean parse_range(TsCli *cli, GError **error) {
  PvaQuery *query = &cli->query;
  g_autofree char *from = g_steal_pointer(&from_option);
  g_autofree char *to = g_steal_pointer(&to_option);
  if (!parse_time("--from", from, &query->from, error) || !parse_time("--to", to, &query->to, error))
    return FALSE;
  if (cli->chosen_run != PVA_WHOLE_TRACE && (from || to || of_compiler))
    return ts_refuse_option("--run", from ? "--from" : to ? "--to" : "--compiler", error);
  if (of_compiler && query->tiles)
    return ts_refuse_option(cli->has_tile_option ? "--tile" : "--ipu", "--compiler", error);
  if (to && query->to < query->from)
    return pva_fail(error, PVA_ERROR_USAGE, _("--to must not be less than --from."));
  query->to = to && query->to == 0 ? -1 : query->to;
  return TRUE;
}

/* An object of figures by kind, all null without `values`. */
static json_object *by_kind(const PvaStepKindInfo *kinds, guint n_kinds, const gint64 *values) {
  json_object *object = json_object_new_object();
  for (guint i = 0; i < n_kinds; i++)
    json_object_object_add(object, kinds[i].key, pva_json_number(values ? values[i] : PVA_MISSING));
  return object;
}

static json_object *fraction(gint64 ratio) {
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  double value = (double)ratio / PVA_RATIO_ONE;
  return ratio == PVA_MISSING ? NULL
                              : json_object_new_double_s(value, g_ascii_formatd(text, sizeof text, "%.6f", value));
}

/* With NULL for `stats`, the same keys are null. */
static void add_figures(TsCli *cli, const PvaTraceStats *stats) {
  const PvaTally *total = stats ? &stats->total : NULL;
  gint64 length = stats ? stats->to - stats->from : PVA_MISSING;
  gboolean in_cycles = !stats || stats->trace->unit == PVA_UNIT_CYCLES;
  ts_cli_json(cli, "unit", pva_json_text(pva_unit_key(stats ? stats->trace->unit : PVA_UNIT_CYCLES)));
  ts_cli_number(cli, "from", stats ? stats->from : PVA_MISSING);
  ts_cli_number(cli, "to", stats ? stats->to : PVA_MISSING);
  ts_cli_number(cli, "cycles", in_cycles ? length : PVA_MISSING);
  ts_cli_number(cli, "nanoseconds",
                stats && in_cycles ? pva_trace_nanoseconds(stats->trace, cli->report, length) : length);
  ts_cli_number(cli, "steps", total ? total->n_steps : PVA_MISSING);
  ts_cli_number(cli, "tiles", total && total->slowest_work != PVA_MISSING ? total->n_tiles : PVA_MISSING);
  ts_cli_json(cli, "tile_cycles", by_kind(pva_step_kinds, PVA_N_CYCLE_CLASSES, total ? total->tile_cycles : NULL));
  ts_cli_json(cli, "tile_utilisation", total ? fraction(pva_tally_utilisation(total)) : NULL);
  ts_cli_json(cli, "tile_balance", total ? fraction(pva_tally_balance(total)) : NULL);
  ts_cli_json(cli, "lane_time", by_kind(pva_step_kinds, PVA_N_STEP_KINDS, total ? total->time : NULL));
  ts_cli_json(cli, "bytes_in", by_kind(pva_copy_kinds, PVA_N_COPY_KINDS, total ? total->bytes_in : NULL));
  ts_cli_json(cli, "bytes_out", by_kind(pva_copy_kinds, PVA_N_COPY_KINDS, total ? total->bytes_out : NULL));
  ts_cli_number(cli, "flops", total ? total->flops : PVA_MISSING);
  ts_cli_number(cli, "counter_overflows", total ? total->n_overflows : PVA_MISSING);
  for (const char *const *key = (const char *[]){"by_name", "devices", "lanes", "runs", "waited_for", NULL}; *key;
       key++)
    ts_cli_json(cli, *key, NULL);
}

static PvaTable *list_runs(const PvaTraceStats *stats) {
  const PvaTrace *trace = stats->trace;
  const PvaColumn columns[] = {
      {"run", N_("Run"), PVA_UNIT_ID},   {"name", N_("Name"), PVA_UNIT_TEXT},
      {"from", N_("From"), trace->unit}, {"start", N_("Its program starts"), trace->unit},
      {"to", N_("To"), trace->unit},
  };
  PvaTable *table = pva_table_new(columns, G_N_ELEMENTS(columns));
  for (guint i = 0; i < trace->runs->len; i++) {
    const PvaRunSpan *span = &g_array_index(trace->runs, PvaRunSpan, i);
    if (span->to > stats->from && span->from < stats->to)
      PVA_TABLE_ADD(table, PVA_NO_LINK, 0, PVA_NUMBER(span->id), PVA_TEXT(span->name), PVA_NUMBER(span->from),
                    PVA_NUMBER(span->start), PVA_NUMBER(span->to));
  }
  return table;
}

static gboolean add_tables(TsCli *cli, const PvaTraceStats *stats, GError **error) {
  g_autoptr(PvaTable) names = pva_trace_time_table(cli->report, &cli->query, NULL, error);
  if (!names)
    return FALSE;
  g_autoptr(PvaTable) lanes = pva_trace_stats_tabulate(stats);
  g_autoptr(PvaTable) runs = list_runs(stats);
  ts_cli_table(cli, "by_name", _("Where the time went"), names);
  g_autoptr(PvaTable) devices = of_compiler ? NULL : pva_devices_table(cli->report, &cli->query, NULL, NULL);
  if (devices && devices->n_rows)
    ts_cli_table(cli, "devices", _("By device"), devices);
  ts_cli_table(cli, "lanes", lanes->n_rows > 1 ? _("By lane") : NULL, lanes);
  ts_cli_table(cli, "runs", runs->n_rows ? _("Runs") : NULL, runs);
  if (!stats->trace->has_tiles || cli->format == TS_FORMAT_CSV)
    return TRUE;
  g_autoptr(PvaTable) causes = pva_imbalance_table(cli->report, &cli->query, NULL, error);
  if (causes)
    ts_cli_table(cli, "waited_for",
                 pva_report_chosen_run(cli->report) ? _("What the syncs of the run waited for")
                                                    : _("What the syncs of the whole trace waited for"),
                 causes);
  return causes != NULL;
}

/* A report that was not run is sound, so this is no failure. */
static gboolean explain_absence(TsCli *cli, const char *message) {
  add_figures(cli, NULL);
  if (cli->format == TS_FORMAT_PLAIN)
    ts_cli_line(cli, "%s", message);
  else
    pva_report_warn(cli->report, "%s", message);
  return TRUE;
}

static gboolean run_trace(TsCli *cli, GError **error) {
  g_autoptr(GError) absence = NULL;
  cli->query.flags = of_compiler ? PVA_TRACE_OF_COMPILER : 0;
  if (!parse_range(cli, error))
    return FALSE;
  if (!of_compiler && !pva_report_trace(cli->report, &absence) &&
      g_error_matches(absence, PVA_ERROR, PVA_ERROR_NOT_RECORDED))
    return explain_absence(cli, absence->message);
  g_autoptr(PvaTraceStats) stats = pva_trace_stats_new(cli->report, &cli->query, NULL, error);
  if (!stats)
    return FALSE;
  if (cli->query.from > stats->trace->duration)
    return pva_fail(error, PVA_ERROR_USAGE, _("--from lies after the end of the trace, which is at %s."),
                    pva_exact(PVA_UNIT_COUNT, stats->trace->duration).text);
  g_autoptr(PvaFacts) facts = pva_trace_stats_describe(stats, cli->report);
  add_figures(cli, stats);
  ts_cli_facts(cli, facts);
  return add_tables(cli, stats, error);
}

static const GOptionEntry options[] = {
    {"from", 0, 0, G_OPTION_ARG_STRING, &from_option, N_("Start at this cycle (nanosecond, where time is measured)"),
     "CYCLE"},
    {"to", 0, 0, G_OPTION_ARG_STRING, &to_option, N_("Stop before this one"), "CYCLE"},
    {"compiler", 0, 0, G_OPTION_ARG_NONE, &of_compiler, N_("The compiler’s own timings, in place of the execution")},
    {NULL}};

const TsCommand ts_trace_command = {"trace", N_("Where the cycles go"), TS_TAKES_TILES | TS_PRINTS_TABLES, options,
                                    run_trace};
