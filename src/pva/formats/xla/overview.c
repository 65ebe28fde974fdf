/* What a module, its buffer assignment and its trace say at a glance. */
#include "pva/formats/xla/reader.h"

static gboolean fill_target(PvaTarget *target, const XlaDump *dump, GError **error) {
  const HloModule *module = dump->module;
  gint64 replicas = MAX(module->n_replicas, 1);
  gint64 partitions = MAX(module->n_partitions, 1);
  gint64 n_stated = pva_multiply(replicas, partitions);
  gint64 n_devices = MAX(n_stated, dump->events ? dump->events->devices->len : 0);
  if (n_devices > PVA_MAX_IPUS)
    return pva_fail(error, PVA_ERROR_LIMIT, _("The module “%s” is for %s devices. Tilescope reads up to 1,024."),
                    module->name, pva_exact(PVA_UNIT_COUNT, n_devices).text);
  target->n_devices = target->n_tiles = n_devices;
  target->time_unit = PVA_UNIT_NANOSECONDS;
  if (n_devices == n_stated) {
    target->n_replicas = replicas;
    target->devices_per_replica = partitions;
  }
  return TRUE;
}

static void offer_features(PvaOverview *overview, const XlaDump *dump) {
  const char *how = _("Only a module’s final graph has a buffer assignment. Run with XLA_FLAGS=\"--xla_dump_to=DIR "
                      "--xla_dump_hlo_as_text\" and open the folder DIR.");
  overview->features = PVA_HAS_PROGRAMS | PVA_HAS_DEBUG | PVA_HAS_GRAPH | PVA_HAS_FLOPS;
  pva_overview_offer(overview, PVA_HAS_MEMORY, dump->assignment != NULL, how);
  pva_overview_offer(overview, PVA_HAS_CATEGORIES, dump->assignment != NULL, how);
  pva_overview_offer(overview, PVA_HAS_VARIABLES, dump->assignment != NULL, how);
  pva_overview_offer(overview, PVA_HAS_LIVENESS, dump->assignment && dump->assignment->steps->len,
                     dump->assignment ? _("This buffer assignment has no live ranges. Add --xla_dump_hlo_as_proto to "
                                          "XLA_FLAGS, and keep all the files of the dump together.")
                                      : how);
  pva_overview_offer(overview, PVA_HAS_TRACE, dump->events && dump->events->devices->len,
                     dump->events
                         ? _("The trace beside this dump has no operation of this module. Run the module "
                             "while the profiler is tracing.")
                         : _("Only a module’s final graph has a trace. Run the module inside "
                             "jax.profiler.trace(DIR), where DIR is the dump’s folder, and open that folder."));
}

static void add_runs(PvaOverview *overview, const XlaEvents *events) {
  overview->duration = events->duration;
  for (guint32 id = 0; id < events->runs->len; id++) {
    const XlaRun *run = &g_array_index(events->runs, XlaRun, id);
    g_autofree char *name = g_strdup_printf(_("Run %u"), id);
    PvaRun added = {id,          pva_strings_keep(overview->strings, name),
                    PVA_MISSING, (run->to - run->from) / 1000,
                    PVA_MISSING, run->n_operations};
    g_array_append_val(overview->runs, added);
  }
}

static void add_module_facts(PvaFacts *facts, const XlaDump *dump) {
  const HloModule *module = dump->module;
  gint64 flops = PVA_MISSING;
  guint n_unknown = 0;
  gboolean has_unknown_count = FALSE;
  for (guint32 program = 0; program < dump->scheduled->len; program++) {
    const HloInstruction *instruction = hlo_instruction(module, g_array_index(dump->scheduled, guint32, program));
    gint64 executions = hlo_computation(module, instruction->computation)->executions;
    flops = pva_add(flops, pva_multiply(instruction->flops, executions == PVA_MISSING ? 1 : executions));
    n_unknown += instruction->flops == PVA_MISSING;
    has_unknown_count |= executions == PVA_MISSING && instruction->flops > 0;
  }
  pva_facts_heading(facts, _("Module"));
  pva_facts_text(facts, _("Name"), *module->name ? module->name : NULL);
  pva_facts_number(facts, _("Operations"), PVA_UNIT_COUNT, dump->scheduled->len);
  pva_facts_number(facts, _("FLOPs per run and device"), PVA_UNIT_FLOPS, flops);
  if (n_unknown)
    pva_facts_number(facts, _("Operations whose FLOPs are not known"), PVA_UNIT_COUNT, n_unknown);
  if (has_unknown_count)
    pva_facts_text(facts, NULL, _("Each branch, and each loop whose trip count is not known, counts once."));
}

static void add_assignment_facts(PvaFacts *facts, const HloAssignment *assignment) {
  static const char *const labels[HLO_N_PURPOSES] = {N_("Parameters"), N_("Outputs"), N_("Temporaries"),
                                                     N_("Constants"), N_("Thread-local")};
  pva_facts_heading(facts, _("Allocated on each device"));
  for (guint purpose = 0; purpose < HLO_N_PURPOSES; purpose++)
    pva_facts_number(facts, _(labels[purpose]), PVA_UNIT_BYTES, hlo_assignment_sum(assignment, purpose));
  pva_facts_number(facts, _("Total"), PVA_UNIT_BYTES, assignment->bytes);
  if (assignment->is_liveness_derived)
    pva_facts_text(facts, NULL, _("The file states no live ranges, so they are worked out from the schedule."));
}

static void check_assignment(PvaReport *report, const HloAssignment *assignment) {
  guint n_strangers = hlo_assignment_count_unknown(assignment);
  if (n_strangers)
    pva_report_warn(report,
                    ngettext("%u buffer belongs to no instruction of this module. The buffer assignment may be from "
                             "another run: dump into an empty folder.",
                             "%u buffers belong to no instruction of this module. The buffer assignment may be from "
                             "another run: dump into an empty folder.",
                             n_strangers),
                    n_strangers);
}

static void check_events(PvaReport *report, const XlaEvents *events) {
  if (events->problem)
    pva_report_warn(report, "%s", events->problem);
  if (events->n_unusable)
    pva_report_warn(report,
                    ngettext("%u event of the trace has no believable time, and is left out.",
                             "%u events of the trace have no believable time, and are left out.", events->n_unusable),
                    events->n_unusable);
  if (events->n_strangers)
    pva_report_warn(report,
                    ngettext("%u event of the trace names an operation that this module lacks. It may be of another "
                             "compilation of the same function.",
                             "%u events of the trace name operations that this module lacks. They may be of another "
                             "compilation of the same function.",
                             events->n_strangers),
                    events->n_strangers);
}

gboolean xla_fill_overview(PvaReport *report, GError **error) {
  const XlaDump *dump = xla_dump(report);
  PvaOverview *overview = pva_report_edit_overview(report);
  if (!fill_target(&overview->target, dump, error))
    return FALSE;
  overview->kind = pva_strings_keep(overview->strings, _("XLA dump"));
  offer_features(overview, dump);
  add_module_facts(overview->extras, dump);
  if (dump->module->is_followed)
    pva_report_warn(report, _("The file holds more than one module, and this is the first. To see another, save it "
                              "in a file of its own."));
  if (dump->assignment) {
    overview->n_variables = dump->assignment->buffers->len;
    add_assignment_facts(overview->extras, dump->assignment);
    check_assignment(report, dump->assignment);
  }
  if (dump->events)
    check_events(report, dump->events);
  if (pva_report_has(report, PVA_HAS_TRACE))
    add_runs(overview, dump->events);
  return TRUE;
}
