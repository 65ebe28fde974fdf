#include "pva/analysis/operations/operations.h"
#include "cli/program/listing.h"
#include "pva/analysis/operations/table.h"

static char *layer_name;
static char *grouping_name;

static const GOptionEntry options[] = {
    {"layer", 0, 0, G_OPTION_ARG_STRING, &layer_name, N_("The debug layer whose operations to list"), "NAME"},
    {"group", 0, 0, G_OPTION_ARG_STRING, &grouping_name, N_("Roll the operations up"), "scope|type"},
    {NULL},
};

static gboolean parse_grouping(const char *name, guint *grouping, GError **error) {
  *grouping = !name ? PVA_GROUP_FLAT : g_str_equal(name, "scope") ? PVA_GROUP_BY_SCOPE : PVA_GROUP_BY_TYPE;
  return *grouping != PVA_GROUP_BY_TYPE || g_str_equal(name, "type") ||
         pva_fail(error, PVA_ERROR_USAGE, _("--group takes “scope” or “type”, not “%s”."), name);
}

static gboolean run_operations(TsRun *run, GError **error) {
  static const char *const keys[] = {"code_bytes",     "estimated_cycles", "cycles", "flops",
                                     "bytes_accessed", "memory_bytes",     NULL};
  g_autofree char *grouping = g_steal_pointer(&grouping_name);
  run->query.text = g_steal_pointer(&layer_name);
  if (!parse_grouping(grouping, &run->query.mode, error))
    return FALSE;
  g_autoptr(PvaQuestion) question = pva_question_new(run->report, &run->query, run->other, NULL);
  g_autoptr(PvaMatchedTable) summary = pva_operations_table(question, NULL, error);
  if (!summary)
    return FALSE;
  g_auto(GStrv) layers = pva_question_layers(question);
  json_object *names = json_object_new_array();
  for (char **layer = layers; *layer; layer++)
    json_object_array_add(names, pva_json_text(*layer));
  ts_run_json(run, "layers", names);
  g_autofree char *all = g_strjoinv(", ", layers);
  g_autofree char *title =
      g_strdup_printf(_("Operations of the layer “%s” (of %s)"), run->query.text ? run->query.text : layers[0], all);
  ts_run_matched_table(run, "operations", title, summary, keys);
  return TRUE;
}

const TsCommand ts_operations_command = {"operations", N_("Cost per operation"),
                                         TS_TAKES_TILES | TS_PRINTS_TABLES | TS_TAKES_OTHER, options, run_operations};
