#include "pva/formats/xla/reader.h"

#include "pva/formats/events/capture.h"
#include "pva/formats/xla/hlo/cost.h"

static void free_dump(gpointer data) {
  XlaDump *dump = data;
  hlo_module_free(dump->module);
  hlo_assignment_free(dump->assignment);
  xla_capture_unref(dump->capture);
  g_free(dump->programs);
  g_array_unref(dump->scheduled);
  g_array_unref(dump->stages);
  xla_survey_free(dump->survey);
  g_free(dump);
}

static PvaTrace *build_trace(PvaReport *report, GError **error) {
  const XlaDump *dump = xla_dump(report);
  XlaJoin join = {dump->module, pva_report_graph(report, error), dump->program_id, dump->n_namesakes,
                  dump->survey != NULL};
  g_autoptr(PvaEventLog) log = join.graph ? xla_capture_take_log(dump->capture, report, error) : NULL;
  return log ? xla_build_trace(log, &join, error) : NULL;
}

static PvaTrace *load_trace(PvaReport *report, GError **error) {
  const XlaDump *dump = xla_dump(report);
  g_autofree char *module =
      g_strdup_printf("%s %" G_GINT64_FORMAT " %u", dump->identity, dump->program_id, dump->n_namesakes);
  return pva_capture_load_trace(report, dump->capture->files, module, build_trace, error);
}

static PvaModules *load_modules(PvaReport *report, GError **error) {
  return xla_dump(report)->load_modules(report, error);
}

static const PvaReader reader = {
    .load_memory = xla_load_memory,
    .load_categories = xla_load_categories,
    .load_liveness = xla_load_liveness,
    .load_tensors = xla_load_tensors,
    .load_programs = xla_load_programs,
    .load_debug = xla_load_debug,
    .load_trace = load_trace,
    .load_graph = xla_load_graph,
    .load_modules = load_modules,
    .read_variables = xla_read_variables,
    .read_context = xla_read_context,
    .print_instruction = xla_print_instruction,
    .free_state = free_dump,
};

PvaReport *xla_report_new(HloModule *module, HloAssignment *assignment, XlaCapture *capture) {
  XlaDump *dump = g_new(XlaDump, 1);
  *dump = (XlaDump){module,
                    assignment,
                    capture,
                    g_new(guint32, module->instructions->len),
                    g_array_new(FALSE, FALSE, sizeof(guint32)),
                    g_array_new(FALSE, FALSE, sizeof(PvaStage))};
  for (guint32 id = 0; id < module->instructions->len; id++)
    dump->programs[id] = hlo_is_scheduled(module, id) ? g_array_append_val(dump->scheduled, id)->len - 1 : PVA_NONE;
  hlo_count_costs(module);
  return pva_report_new(&reader, dump);
}
