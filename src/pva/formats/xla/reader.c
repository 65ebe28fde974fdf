#include "pva/formats/xla/reader.h"

#include "pva/formats/xla/hlo/cost.h"

static void free_dump(gpointer data) {
  XlaDump *dump = data;
  hlo_module_free(dump->module);
  hlo_assignment_free(dump->assignment);
  g_clear_pointer(&dump->trace, pva_file_unref);
  g_free(dump->programs);
  g_array_unref(dump->scheduled);
  g_array_unref(dump->stages);
  xla_survey_free(dump->survey);
  g_free(dump);
}

static const PvaReader reader = {
    .load_memory = xla_load_memory,
    .load_categories = xla_load_categories,
    .load_liveness = xla_load_liveness,
    .load_tensors = xla_load_tensors,
    .load_programs = xla_load_programs,
    .load_debug = xla_load_debug,
    .load_trace = xla_load_trace,
    .load_graph = xla_load_graph,
    .load_modules = xla_load_modules,
    .read_variables = xla_read_variables,
    .read_context = xla_read_context,
    .free_state = free_dump,
};

PvaReport *xla_report_new(HloModule *module, HloAssignment *assignment, PvaFile *trace, XlaSurvey *survey,
                          const XlaModule *chosen) {
  XlaDump *dump = g_new(XlaDump, 1);
  *dump = (XlaDump){module,
                    assignment,
                    trace,
                    g_new(guint32, module->instructions->len),
                    g_array_new(FALSE, FALSE, sizeof(guint32)),
                    g_array_new(FALSE, FALSE, sizeof(PvaStage)),
                    .survey = survey,
                    .chosen = chosen};
  for (guint32 id = 0; id < module->instructions->len; id++)
    dump->programs[id] = hlo_is_scheduled(module, id) ? g_array_append_val(dump->scheduled, id)->len - 1 : PVA_NONE;
  hlo_count_costs(module);
  return pva_report_new(&reader, dump);
}

static void cancel_report(GCancellable *cancellable, gpointer report) {
  pva_report_cancel(report);
}

gulong xla_follow_cancellation(PvaReport *report) {
  GCancellable *current = g_cancellable_get_current();
  return current ? g_cancellable_connect(current, G_CALLBACK(cancel_report), report, NULL) : 0;
}
