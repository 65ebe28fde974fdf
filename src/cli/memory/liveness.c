#include "cli/command.h"
#include "pva/analysis/memory/live-curves.h"
#include "pva/analysis/memory/live-step.h"
#include "pva/model/tensors.h"

static char *step_text;

static gboolean add_curve(TsCli *cli, const PvaLiveness *liveness, GError **error) {
  gint64 always_live;
  g_autofree gint64 *curve = pva_live_curve(cli->report, cli->query.tiles, PVA_NONE, &always_live, error);
  if (!curve)
    return FALSE;
  json_object *list = json_object_new_array();
  for (guint32 step = 0; step < liveness->n_steps; step++)
    json_object_array_add(list, pva_json_number(curve[step]));
  ts_cli_number(cli, "always_live", always_live);
  ts_cli_json(cli, "not_always_live", list);
  ts_cli_number(cli, "peak_step", liveness->n_steps ? (gint64)pva_peak_of(curve, liveness->n_steps) : PVA_MISSING);
  ts_cli_number(cli, "model_peak_step",
                liveness->n_steps ? (gint64)pva_liveness_model_peak(liveness, curve) : PVA_MISSING);
  return TRUE;
}

static gboolean add_variables(TsCli *cli, PvaQuery query, PvaLiveKind kind, GError **error) {
  query.mode = kind;
  g_autoptr(PvaTable) table = pva_live_variables(cli->report, &query, NULL, error);
  if (table && kind == PVA_ALWAYS_LIVE)
    ts_cli_table(cli, "always_live_variables", _("Always live"), table);
  else if (table)
    ts_cli_table(cli, "not_always_live_variables", _("Not always live"), table);
  return table != NULL;
}

static gboolean add_steps(TsCli *cli, const PvaQuery *query, GError **error) {
  g_autoptr(PvaTable) table = pva_live_steps_table(cli->report, query, NULL, error);
  if (table && cli->format == TS_FORMAT_PLAIN)
    pva_table_sort(table, pva_table_find_column(table, "live_bytes"), TRUE);
  if (table)
    ts_cli_table(cli, NULL, _("The fullest steps first"), table);
  return table != NULL;
}

static gboolean run_liveness(TsCli *cli, GError **error) {
  const PvaLiveness *liveness = pva_report_liveness(cli->report, error);
  g_autoptr(PvaIdSet) steps =
      liveness && step_text ? pva_id_set_parse(step_text, liveness->n_steps, _("step"), error) : NULL;
  if (!liveness || (step_text && !steps) || !add_curve(cli, liveness, error))
    return FALSE;
  PvaQuery query = {.tiles = cli->query.tiles, .ids = steps};
  if (cli->format != TS_FORMAT_PLAIN && !steps)
    return cli->format == TS_FORMAT_JSON || add_steps(cli, &query, error);
  g_autoptr(PvaFacts) facts = pva_live_step_facts(cli->report, &query, NULL, error);
  if (!facts)
    return FALSE;
  ts_cli_facts(cli, facts);
  return add_variables(cli, query, PVA_NOT_ALWAYS_LIVE, error) && add_variables(cli, query, PVA_ALWAYS_LIVE, error) &&
         (steps || add_steps(cli, &query, error));
}

static const GOptionEntry options[] = {{"step", 0, 0, G_OPTION_ARG_STRING, &step_text,
                                        N_("List what is live at this step, or compare several: 3,17"), N_("STEPS")},
                                       {NULL}};

const TsCommand ts_liveness_command = {"liveness", N_("Bytes that are live at each step"),
                                       TS_TAKES_TILES | TS_PRINTS_TABLES, options, run_liveness};
