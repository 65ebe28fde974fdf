#include "cli/program/listing.h"
#include "pva/analysis/operations/roofline.h"
#include "pva/analysis/operations/table.h"
#include "pva/base/quantities.h"

static char *layer_name;
static char *grouping_name;
static char *peak_flops;
static char *peak_bandwidth;
static gboolean lists_gains;

static const GOptionEntry options[] = {
    {"layer", 0, 0, G_OPTION_ARG_STRING, &layer_name, N_("The debug layer whose operations to list"), "NAME"},
    {"group", 0, 0, G_OPTION_ARG_STRING, &grouping_name, N_("Roll the operations up"), "scope|type"},
    {"roofline", 0, 0, G_OPTION_ARG_NONE, &lists_gains, N_("Rank them by the time that each could gain at its roof")},
    {"peak-flops", 0, 0, G_OPTION_ARG_STRING, &peak_flops, N_("A device’s peak FLOP/s, such as 312T"), "RATE"},
    {"peak-bandwidth", 0, 0, G_OPTION_ARG_STRING, &peak_bandwidth, N_("Its memory’s peak bytes/s, such as 2039G"),
     "RATE"},
    {NULL},
};

static gboolean parse_grouping(const char *name, guint *grouping, GError **error) {
  *grouping = !name ? PVA_GROUP_FLAT : g_str_equal(name, "scope") ? PVA_GROUP_BY_SCOPE : PVA_GROUP_BY_TYPE;
  return *grouping != PVA_GROUP_BY_TYPE || g_str_equal(name, "type") ||
         pva_fail(error, PVA_ERROR_USAGE, _("--group takes “scope” or “type”, not “%s”."), name);
}

static gboolean parse_rate(const char *option, char **given, gint64 *rate, GError **error) {
  static const PvaSuffix suffixes[] = {{"M", 1e6}, {"G", 1e9}, {"T", 1e12}, {"P", 1e15}, {"", 1}};
  g_autofree char *text = g_steal_pointer(given);
  double figure = 0;
  if (text && (!pva_parse_quantity(text, suffixes, &figure) || figure < 1))
    return pva_fail(error, PVA_ERROR_USAGE, _("%s takes a rate such as 900G or 312T, and not “%s”."), option, text);
  *rate = (gint64)figure;
  return TRUE;
}

static gboolean list_gains(TsCli *cli, const PvaQuestion *question, GError **error) {
  g_autoptr(PvaTable) table = pva_question_table(question, pva_roofline_table, NULL, error);
  if (table)
    ts_cli_table(cli, "roofline", _("Roofline"), table);
  return table != NULL;
}

static void add_recomputation(TsCli *cli) {
  gint64 time = cli->other ? PVA_MISSING : pva_recomputed_time(cli->report);
  ts_cli_number(cli, "recomputed_nanoseconds", time);
  if (time > 0)
    ts_cli_line(cli, _("Recomputation takes %s of the measured time."), pva_short(PVA_UNIT_NANOSECONDS, time).text);
}

static gboolean run_operations(TsCli *cli, GError **error) {
  static const char *const keys[] = {"code_bytes",   "estimated_cycles", "cycles",    "flops", "bytes_accessed",
                                     "memory_bytes", "flops_per_second", "intensity", "bound", NULL};
  g_autofree char *grouping = g_steal_pointer(&grouping_name);
  cli->query.text = g_steal_pointer(&layer_name);
  if (!parse_grouping(grouping, &cli->query.mode, error) ||
      !parse_rate("--peak-flops", &peak_flops, &cli->query.peak_flops_per_second, error) ||
      !parse_rate("--peak-bandwidth", &peak_bandwidth, &cli->query.peak_bytes_per_second, error))
    return FALSE;
  g_autoptr(PvaQuestion) question = pva_question_new(cli->report, &cli->query, cli->other, NULL);
  if (lists_gains)
    return grouping ? ts_refuse_option("--group", "--roofline", error) : list_gains(cli, question, error);
  g_autoptr(PvaMatchedTable) summary = pva_operations_table(question, NULL, error);
  if (!summary)
    return FALSE;
  g_auto(GStrv) layers = pva_question_layers(question);
  json_object *names = json_object_new_array();
  for (char **layer = layers; *layer; layer++)
    json_object_array_add(names, pva_json_text(*layer));
  ts_cli_json(cli, "layers", names);
  g_autofree char *all = g_strjoinv(", ", layers);
  g_autofree char *title =
      g_strdup_printf(_("Operations of the layer “%s” (of %s)"), cli->query.text ? cli->query.text : layers[0], all);
  ts_cli_matched_table(cli, "operations", title, summary, keys);
  add_recomputation(cli);
  return TRUE;
}

const TsCommand ts_operations_command = {"operations", N_("Cost per operation"),
                                         TS_TAKES_TILES | TS_PRINTS_TABLES | TS_TAKES_OTHER, options, run_operations};
