#include "cli/insights/story-output.h"
#include "pva/analysis/insights/largest.h"
#include "pva/analysis/insights/time-verdict.h"
#include "pva/analysis/insights/verdict.h"
#include "pva/analysis/plan/advice.h"

static json_object *json_id(guint32 id) {
  return pva_json_number(id == PVA_NONE ? PVA_MISSING : id);
}

static json_object *describe_worst_tile(PvaReport *report, const PvaVerdict *verdict) {
  if (verdict->worst_tile == PVA_NONE)
    return NULL;
  json_object *tile = json_object_new_object();
  json_object_object_add(tile, "tile", json_id(verdict->worst_tile));
  json_object_object_add(tile, "ipu", json_id(verdict->worst_tile / pva_report_target(report)->tiles_per_device));
  json_object_object_add(tile, "bytes", pva_json_number(verdict->bytes));
  json_object_object_add(tile, "bytes_with_gaps", pva_json_number(verdict->bytes_with_gaps));
  json_object_object_add(tile, "peak_step", json_id(verdict->peak_step));
  json_object_object_add(tile, "peak_bytes", pva_json_number(verdict->peak_bytes));
  json_object_object_add(tile, "peak_is_profiler",
                         verdict->peak_step == PVA_NONE ? NULL : json_object_new_boolean(verdict->peak_is_profiler));
  json_object_object_add(tile, "model_peak_step", json_id(verdict->model_peak_step));
  json_object_object_add(tile, "model_peak_bytes", pva_json_number(verdict->model_peak_bytes));
  json_object_object_add(tile, "profiler_bytes",
                         pva_json_number(pva_subtract(verdict->peak_bytes, verdict->model_peak_bytes)));
  return tile;
}

static void add_verdict(TsCli *cli, const PvaVerdict *verdict, const PvaAdviceList *advice) {
  gboolean is_known = verdict->fit != PVA_FIT_UNKNOWN;
  g_autoptr(PvaTable) table = pva_advice_to_table(advice);
  ts_cli_json(cli, "fits", is_known ? json_object_new_boolean(verdict->fit == PVA_FIT_YES) : NULL);
  ts_cli_number(cli, "tiles_over", is_known ? verdict->n_tiles_over : PVA_MISSING);
  ts_cli_number(cli, "bytes_per_tile", verdict->capacity);
  ts_cli_json(cli, "worst_tile", describe_worst_tile(cli->report, verdict));
  ts_story_to_json(&verdict->story, "holders", cli->json);
  ts_cli_table(cli, "advice", NULL, table);
  ts_cli_story(cli, &verdict->story, G_MAXUINT);
  if (verdict->worst_tile != PVA_NONE)
    ts_cli_advice(cli, advice);
}

/* A part that is absent or damaged costs only its own section. Damage is a warning. */
static void skip_section(TsCli *cli, const char *key, const GError *error) {
  if (error && !g_error_matches(error, PVA_ERROR, PVA_ERROR_NOT_RECORDED))
    pva_report_warn_of(cli->report, error);
  ts_cli_json(cli, key, NULL);
}

static void describe_runs(json_object *time, PvaReport *report, const PvaRunSpan *run) {
  const PvaTarget *target = pva_report_target(report);
  const PvaRuns *runs = pva_report_runs(report, NULL);
  const PvaRunGroup *group = run ? pva_runs_group_of(runs, run) : NULL;
  gint64 length = pva_report_trace(report, NULL)->duration;
  gint64 others = 0;
  for (guint i = 0; i < runs->groups->len; i++)
    others = pva_add(others, pva_runs_group(runs, i) == group ? 0 : pva_runs_group(runs, i)->time);
  ts_add_time(time, "", target, length);
  json_object_object_add(time, "run", json_id(run ? run->id : PVA_NONE));
  json_object_object_add(time, "runs", json_id(group ? group->n_runs : PVA_NONE));
  ts_add_time(time, "run_", target, pva_run_time(run));
  ts_add_time(time, "shortest_run_", target, pva_run_time(group ? group->shortest : NULL));
  ts_add_time(time, "longest_run_", target, pva_run_time(group ? group->longest : NULL));
  ts_add_time(time, "other_programs_", target, group ? others : PVA_MISSING);
  ts_add_time(time, "outside_runs_", target, group ? MAX(length - runs->time, 0) : PVA_MISSING);
}

static json_object *describe_step(PvaReport *report, const PvaTypicalIteration *step) {
  if (!step->device || step->source == PVA_ITERATIONS_NONE)
    return NULL;
  const PvaProperty figures[] = {
      {"nanoseconds", step->typical.to - step->typical.from},
      {"steps", step->n_counted},
      {"shortest_nanoseconds", step->shortest},
      {"longest_nanoseconds", step->longest},
      {"device", pva_trace_device_number(pva_report_trace(report, NULL), step->device->device)},
      {"compute_nanoseconds", step->split.compute},
      {"exposed_communication_nanoseconds", step->split.communication},
      {"exposed_copy_nanoseconds", step->split.copies},
      {"idle_nanoseconds", step->split.idle},
  };
  json_object *object = json_object_new_object();
  for (guint i = 0; i < G_N_ELEMENTS(figures); i++)
    json_object_object_add(object, figures[i].name, pva_json_number(figures[i].value));
  return object;
}

static json_object *describe_pipeline(const PvaTimeVerdict *verdict) {
  const PvaSchedule *pipeline = verdict->pipeline;
  if (!pipeline)
    return NULL;
  json_object *stages = json_object_new_array();
  for (guint n = 0; n < pipeline->stages->len; n++) {
    json_object *stage = json_object_new_object();
    json_object_object_add(stage, "ipu", json_id(pva_schedule_stage(pipeline, n)->device));
    json_object_object_add(stage, "cycles", pva_json_number(pva_schedule_stage(pipeline, n)->work));
    json_object_array_add(stages, stage);
  }
  json_object *object = json_object_new_object();
  json_object_object_add(object, "stages", stages);
  json_object_object_add(object, "slowest_stage", json_id(pipeline->slowest));
  json_object_object_add(object, "bubble_cycles", pva_json_number(pipeline->bubble));
  json_object_object_add(object, "move_layer", pva_json_text(verdict->move.layer));
  json_object_object_add(object, "move_to_stage", json_id(verdict->move.layer ? verdict->move.stage : PVA_NONE));
  json_object_object_add(object, "move_saving_cycles",
                         pva_json_number(verdict->move.layer ? verdict->move.saving : PVA_MISSING));
  return object;
}

static void add_time(TsCli *cli) {
  g_autoptr(GError) error = NULL;
  const PvaTimeVerdict *verdict = pva_report_time_verdict(cli->report, &error);
  if (!verdict) {
    skip_section(cli, "time", error);
    return;
  }
  g_autoptr(PvaTable) tiles = pva_advice_to_table(&verdict->advice);
  json_object *time = json_object_new_object();
  describe_runs(time, cli->report, verdict->run);
  json_object_object_add(time, "balance_saving_cycles", pva_json_number(verdict->balance_saving));
  json_object_object_add(time, "step", describe_step(cli->report, &verdict->iteration));
  json_object_object_add(time, "pipeline", describe_pipeline(verdict));
  ts_story_to_json(&verdict->story, "shares", time);
  json_object_object_add(time, "slow_tiles", verdict->balance_saving == PVA_MISSING ? NULL : pva_table_to_json(tiles));
  ts_cli_json(cli, "time", time);
  ts_cli_story(cli, &verdict->story, G_MAXUINT);
  ts_cli_advice(cli, &verdict->advice);
}

static void add_ranking(TsCli *cli, const PvaRanking *ranking) {
  g_autoptr(GError) error = NULL;
  g_autoptr(PvaTable) table =
      pva_ranking_applies(ranking, cli->report) ? ranking->func(cli->report, &cli->query, NULL, &error) : NULL;
  if (!table) {
    skip_section(cli, ranking->key, error);
    return;
  }
  g_autofree char *scope = ranking->is_scoped ? pva_ranking_scope_title(cli->report, cli->query.tiles) : NULL;
  g_autofree char *title = g_strjoin(": ", _(ranking->title), scope, NULL);
  ts_cli_table(cli, ranking->key, title, table);
}

static gboolean run_insights(TsCli *cli, GError **error) {
  if (cli->format == TS_FORMAT_CSV && cli->query.tiles)
    return ts_refuse_option(cli->has_tile_option ? "--tile" : "--ipu", "--csv", error);
  const PvaVerdict *verdict = pva_report_verdict(cli->report, error);
  const PvaAdviceList *advice = verdict ? pva_report_advice(cli->report, error) : NULL;
  if (!advice)
    return FALSE;
  add_verdict(cli, verdict, advice);
  if (cli->format == TS_FORMAT_CSV)
    return TRUE;
  add_time(cli);
  /* Devices all hold the same, so their sum would say nothing more. */
  if (!cli->query.tiles && !pva_report_has(cli->report, PVA_HAS_TILES) && verdict->worst_tile != PVA_NONE)
    cli->query.tiles = pva_id_set_new_one(verdict->worst_tile);
  for (guint i = 0; i < PVA_N_RANKINGS; i++)
    add_ranking(cli, &pva_rankings[i]);
  return TRUE;
}

const TsCommand ts_insights_command = {"insights", N_("Whether the model fits, why not, and what would help"),
                                       TS_TAKES_TILES | TS_PRINTS_TABLES | TS_IS_BRIEF, NULL, run_insights};
