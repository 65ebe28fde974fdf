#include "cli/plan/stages.h"

#include "pva/analysis/pipeline/settings.h"

static json_object *describe_stage(const PvaSplit *split, guint32 n) {
  const PvaSplitStage *stage = &split->stages[n];
  json_object *object = json_object_new_object();
  json_object *names = json_object_new_array();
  for (guint32 layer = stage->layers.first; layer < stage->layers.end; layer++)
    json_object_array_add(names, pva_json_text(split->layers->names[layer]));
  json_object_object_add(object, "layers", names);
  json_object_object_add(object, "bytes", pva_json_number(stage->bytes));
  json_object_object_add(object, "stash_bytes", pva_json_number(stage->stash_bytes));
  ts_add_time(object, "", pva_report_target(split->report),
              split->layers->unit == PVA_UNIT_FLOPS ? PVA_MISSING : stage->time);
  json_object_object_add(object, "flops", pva_json_number(stage->flops));
  return object;
}

static json_object *describe_fit(const PvaSplit *split) {
  return pva_split_knows_fit(split) ? json_object_new_boolean(!pva_split_is_over(split, split->fullest)) : NULL;
}

static void add_keys(TsCli *cli, const PvaSplit *split) {
  json_object *stages = json_object_new_array();
  for (guint32 n = 0; n < split->boundaries.n_stages; n++)
    json_object_array_add(stages, describe_stage(split, n));
  ts_cli_json(cli, "stages", stages);
  g_autofree char *headline = pva_split_headline(split);
  g_autofree char *settings = pva_split_settings(split);
  g_auto(GStrv) sentences = pva_split_findings(split);
  json_object *findings = json_object_new_array();
  for (GStrv sentence = sentences; *sentence; sentence++)
    json_object_array_add(findings, pva_json_text(*sentence));
  json_object *object = json_object_new_object();
  json_object_object_add(object, "fits", describe_fit(split));
  json_object_object_add(object, "least_stages",
                         pva_json_number(split->least_stages ? split->least_stages : PVA_MISSING));
  json_object_object_add(object, "recomputes", json_object_new_boolean(split->boundaries.recomputes));
  json_object_object_add(object, "framework", pva_json_text(pva_split_framework(split)));
  json_object_object_add(object, "settings", pva_json_text(settings));
  json_object_object_add(object, "headline", pva_json_text(headline));
  json_object_object_add(object, "findings", findings);
  ts_cli_json(cli, "split", object);
}

static void add_plan_keys(TsCli *cli, const PvaSplit *split) {
  ts_cli_json(cli, "fits", describe_fit(split));
  ts_cli_number(cli, "bytes_before", split->compiled_bytes);
  ts_cli_number(cli, "bytes_after", split->stages[split->fullest].bytes);
  ts_cli_number(cli, "bytes_per_tile", split->capacity);
  ts_cli_json(cli, "changes", json_object_new_array());
}

static PvaSplit *find_split(PvaReport *report, const char *count, GError **error) {
  guint64 n_stages = 0;
  if (g_ascii_string_to_unsigned(count, 10, 1, PVA_MAX_LAYERS, &n_stages, NULL))
    return pva_split_new(report, n_stages, 0, error);
  if (!g_str_equal(count, "least")) {
    pva_fail(error, PVA_ERROR_USAGE, _("--stages takes a number from 1 to %u, or “least”."), PVA_MAX_LAYERS);
    return NULL;
  }
  g_autoptr(PvaSplit) any = pva_split_new(report, 0, 0, error);
  if (!any || pva_split_knows_fit(any))
    return any && any->least_stages ? pva_split_new(report, any->least_stages, 0, error) : g_steal_pointer(&any);
  if (any->costs->own)
    pva_fail(error, PVA_ERROR_USAGE, _("The report states no capacity. Give one with --capacity."));
  else
    pva_fail(error, PVA_ERROR_NOT_RECORDED, _("The stages’ memory is not known. %s"), any->costs->no_memory);
  return NULL;
}

gboolean ts_cli_stages(TsCli *cli, const char *count, gboolean is_alone, GError **error) {
  g_autoptr(PvaSplit) split = find_split(cli->report, count, error);
  if (!split)
    return FALSE;
  if (is_alone)
    add_plan_keys(cli, split);
  add_keys(cli, split);
  g_autoptr(PvaTable) table = pva_split_to_table(split);
  ts_cli_table(cli, NULL, NULL, table);
  ts_cli_paragraph(cli);
  if (!is_alone)
    ts_cli_line(cli, "%s", _("The split is of the model as it was compiled, without the changes."));
  g_autofree char *text = pva_split_to_text(split);
  if (cli->format == TS_FORMAT_PLAIN)
    g_string_append(cli->out, text);
  return TRUE;
}
