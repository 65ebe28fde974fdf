/* What a module, its buffer assignment and its trace say at a glance. */
#include "pva/formats/xla/reader.h"

static gboolean fill_target(PvaTarget *target, const XlaDump *dump, GError **error) {
  const HloModule *module = dump->module;
  gint64 replicas = MAX(module->n_replicas, 1);
  gint64 partitions = MAX(module->n_partitions, 1);
  gint64 n_devices = pva_multiply(replicas, partitions);
  if (n_devices > PVA_MAX_DEVICES)
    return pva_fail(error, PVA_ERROR_LIMIT, _("The module “%s” is for %s devices. Tilescope reads up to 65,536."),
                    module->name, pva_exact(PVA_UNIT_COUNT, n_devices).text);
  target->n_devices = target->n_tiles = n_devices;
  target->time_unit = PVA_UNIT_NANOSECONDS;
  target->n_replicas = replicas;
  target->devices_per_replica = partitions;
  return TRUE;
}

static void offer_features(PvaOverview *overview, const XlaDump *dump) {
  const char *how = _("No buffer assignment lies beside this graph. Run with XLA_FLAGS=\"--xla_dump_to=DIR "
                      "--xla_dump_hlo_as_text\" and open the folder DIR.");
  overview->features = PVA_HAS_PROGRAMS | PVA_HAS_DEBUG | PVA_HAS_GRAPH | PVA_HAS_FLOPS;
  pva_overview_offer(overview, PVA_HAS_MEMORY, dump->assignment != NULL, how);
  pva_overview_offer(overview, PVA_HAS_CATEGORIES, dump->assignment != NULL, how);
  pva_overview_offer(overview, PVA_HAS_VARIABLES, dump->assignment != NULL, how);
  pva_overview_offer(overview, PVA_HAS_LIVENESS, dump->assignment && dump->assignment->steps->len,
                     dump->assignment ? _("This buffer assignment has no live ranges. Add --xla_dump_hlo_as_proto to "
                                          "XLA_FLAGS, and keep all the files of the dump together.")
                                      : how);
  pva_overview_offer(overview, PVA_HAS_TRACE, dump->capture != NULL,
                     _("No trace lies beside this dump. Run the module inside "
                       "jax.profiler.trace(DIR), where DIR is the dump’s folder, and open that folder."));
  overview->runs_need_trace = dump->capture != NULL;
}

static void add_module_facts(PvaFacts *facts, const XlaDump *dump) {
  const HloModule *module = dump->module;
  pva_facts_heading(facts, _("Module"));
  pva_facts_text(facts, _("Name"), *module->name ? module->name : NULL);
  pva_facts_number(facts, _("Operations"), PVA_UNIT_COUNT, dump->scheduled->len);
}

static void add_assignment_facts(PvaFacts *facts, const PvaTarget *target, const HloAssignment *assignment) {
  static const char *const labels[HLO_N_PURPOSES] = {N_("Parameters"), N_("Outputs"), N_("Temporaries"),
                                                     N_("Constants"), N_("Thread-local")};
  if (target->space == 0)
    pva_facts_heading(facts, _("Allocated on each device"));
  else
    pva_facts_heading(facts, _("Allocated in the memory space %s"),
                      pva_device_space(&target->device, target->space)->name);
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

gboolean xla_fill_overview(PvaReport *report, GError **error) {
  const XlaDump *dump = xla_dump(report);
  PvaOverview *overview = pva_report_edit_overview(report);
  if (!fill_target(&overview->target, dump, error))
    return FALSE;
  overview->kind = pva_strings_keep(overview->strings, _("XLA dump"));
  offer_features(overview, dump);
  add_module_facts(overview->extras, dump);
  if (dump->module->is_entry_guessed)
    pva_report_warn(report, _("No computation is marked as the ENTRY, so the last is taken, as XLA would."));
  if (dump->assignment) {
    overview->n_variables = dump->assignment->buffers->len;
    add_assignment_facts(overview->extras, &overview->target, dump->assignment);
    check_assignment(report, dump->assignment);
  }
  return TRUE;
}
