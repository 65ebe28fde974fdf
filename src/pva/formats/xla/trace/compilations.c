/* Tells the events of the open module from those of other compilations of the same function. */
#include "pva/base/names.h"
#include "pva/formats/xla/module-times.h"
#include "pva/formats/xla/trace/execution.h"

gint64 xla_event_number(const PvaEventLog *log, const PvaLogEvent *event, guint32 key) {
  PvaArgument argument = pva_log_argument(log, event, key);
  return argument.type == PVA_VALUE_INTEGER ? argument.integer : PVA_MISSING;
}

/* The kernels of a command buffer are traced under a name of its own. */
static gboolean is_lacking(const HloModule *module, const char *name) {
  return hlo_module_find(module, name) == PVA_NONE && !g_str_has_prefix(name, "command_buffer");
}

guint8 *xla_find_other_compilations(const XlaExecution *execution, guint32 module_key, guint32 operation_key) {
  const PvaEventLog *log = execution->log;
  const XlaDump *dump = execution->dump;
  guint32 own = *dump->module->name ? pva_strings_find(log->trace->strings, dump->module->name) : PVA_NONE;
  guint32 run_key = pva_strings_find(log->trace->strings, "run_id");
  guint32 id_key = pva_strings_find(log->trace->strings, "program_id");
  gboolean has_all_names = !hlo_module_has_unprinted(dump->module);
  guint8 *is_other = g_new0(guint8, log->events->len + 1);
  g_auto(PvaKeyMap) runs = {0}; /* TRUE for those of another compilation */
  gint64 number = own == PVA_NONE ? PVA_MISSING : xla_module_program_id(dump->chosen);
  gboolean lacks_ids = FALSE;
  for (guint pass = 0; own != PVA_NONE && pass < 2; pass++)
    for (guint32 i = 0; i < log->events->len; i++) {
      const PvaLogEvent *event = pva_log_event(log, i);
      PvaArgument module = pva_log_argument(log, event, module_key);
      PvaArgument name = pva_log_argument(log, event, operation_key);
      if (module.type != PVA_VALUE_TEXT || module.integer != own || name.type != PVA_VALUE_TEXT)
        continue;
      gint64 id = xla_event_number(log, event, id_key);
      guint32 *run =
          pva_key_map_at(&runs, pva_key_mix(pva_key_mix(0, id), pva_log_argument(log, event, run_key).integer));
      if (pass == 0 && (xla_is_other_compilation(number, id) ||
                        (has_all_names && is_lacking(dump->module, pva_log_text(log, name.integer)))))
        *run = TRUE;
      is_other[i] = *run == TRUE;
      lacks_ids |= pass == 1 && !is_other[i] && (id == PVA_MISSING || id != number);
    }
  guint n_namesakes = lacks_ids ? xla_count_namesakes(dump->survey->modules, dump->chosen) : 0;
  if (n_namesakes > 1)
    pva_report_warn(log->report,
                    _("The dump has %u compilations of %s, and the trace does not say which of them ran. Its times may "
                      "be those of any; trace one shape at a time."),
                    n_namesakes, dump->module->name);
  return is_other;
}
