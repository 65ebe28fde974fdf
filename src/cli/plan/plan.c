#include "pva/analysis/plan/plan.h"
#include "cli/insights/story-output.h"
#include "cli/plan/stages.h"

static void add_keys(TsCli *cli, const PvaPlan *plan) {
  gboolean is_known = plan->fit != PVA_FIT_UNKNOWN;
  ts_cli_json(cli, "fits", is_known ? json_object_new_boolean(plan->fit == PVA_FIT_YES) : NULL);
  const PvaProperty figures[] = {
      {"bytes_before", plan->bytes_before},
      {"bytes_after", plan->bytes_after},
      {"bytes_per_tile", plan->capacity},
      {"worst_tile", plan->worst_tile},
      {"tiles_over_before", is_known ? plan->n_over_before : PVA_MISSING},
      {"tiles_over_after", is_known ? plan->n_over_after : PVA_MISSING},
      {"batch", plan->batch},
      {"largest_batch", plan->largest_batch},
      {"added_flops", plan->cost.flops},
      {"host_bytes", plan->cost.host_bytes},
  };
  for (guint i = 0; i < G_N_ELEMENTS(figures); i++)
    ts_cli_number(cli, figures[i].name, figures[i].value);
  ts_add_time(cli->json, "added_", pva_report_target(cli->report), plan->cost.time);
  ts_cli_json(cli, "flags", pva_json_text(plan->flags));
  ts_story_to_json(&plan->story, NULL, cli->json);
  if (cli->format != TS_FORMAT_JSON)
    return;
  json_object *by_tile = json_object_new_array();
  for (guint32 tile = 0; tile < pva_report_target(cli->report)->n_tiles; tile++)
    json_object_array_add(by_tile, pva_json_number(plan->bytes_by_tile[tile]));
  ts_cli_json(cli, "bytes_by_tile", by_tile);
  json_object *curve = json_object_new_array();
  for (guint32 step = 0; step < plan->curve->n_points; step++)
    json_object_array_add(curve, pva_json_number(pva_plot_series(plan->curve, 0)->values[step]));
  ts_cli_number(cli, "tile", plan->tile);
  ts_cli_json(cli, "live_bytes", curve);
}

static gboolean run_plan(TsCli *cli, GError **error) {
  g_auto(PvaPlanRequest) request = pva_plan_request_given;
  pva_plan_request_given = (PvaPlanRequest){0};
  const PvaIdSet *tiles = cli->query.tiles;
  if (tiles && tiles->n_ids != 1)
    return pva_fail(error, PVA_ERROR_USAGE, _("A plan shows one tile. Choose it with --tile."));
  g_autoptr(GArray) asked = pva_plan_request_changes(&request, error);
  if (!asked)
    return FALSE;
  if (request.stages && asked->len == 0 && !request.fit && !tiles && !request.roles && !request.assumed_batch)
    return ts_cli_stages(cli, request.stages, TRUE, error);
  g_autoptr(PvaPlan) plan = pva_plan_new(cli->report, &request, tiles ? tiles->ranges[0].first : PVA_NONE, NULL, error);
  if (!plan)
    return FALSE;
  g_autoptr(PvaTable) changes = pva_advice_to_table(plan->changes);
  add_keys(cli, plan);
  ts_cli_story(cli, &plan->story, 0);
  ts_cli_table(cli, "changes", NULL, changes);
  ts_cli_advice(cli, plan->changes);
  if (*plan->flags)
    ts_cli_line(cli, "  %s", plan->flags);
  ts_cli_table(cli, "roles", plan->story.caption, plan->roles);
  ts_cli_table(cli, "guesses", _("Guessed roles"), plan->guesses);
  return !request.stages || ts_cli_stages(cli, request.stages, FALSE, error);
}

const TsCommand ts_plan_command = {"plan", N_("What changes would free, before you compile them"),
                                   TS_TAKES_TILES | TS_PRINTS_TABLES | TS_IS_BRIEF, pva_plan_options, run_plan};
