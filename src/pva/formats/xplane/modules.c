#include "pva/formats/xplane/modules.h"

#include "pva/formats/events/capture.h"
#include "pva/formats/xla/hlo/parse.h"
#include "pva/formats/xla/reader.h"
#include "pva/formats/xla/spaces.h"
#include "pva/model/modules.h"

#define MAX_NAMES_LISTED 12

static const XplaneModule *module_at(const XplaneContents *contents, guint n) {
  return &g_array_index(contents->modules, XplaneModule, n);
}

static char *id_of(const XplaneModule *module) {
  return module->id == PVA_MISSING ? g_strdup(module->name)
                                   : g_strdup_printf("%" G_GUINT64_FORMAT, (guint64)module->id);
}

char *xplane_module_location(const char *path, const XplaneModule *module) {
  g_autofree char *id = id_of(module);
  return pva_selector_join(path, (PvaSelector){id});
}

static HloModule *read_module(PvaFile *file, const XplaneModule *module, HloAssignment **assignment, GError **error) {
  gsize length = module->proto.end - module->proto.at;
  g_autofree char *bytes = g_malloc0(length + 1);
  if (pva_file_read(file, module->proto.at, bytes, length, error) < 0 || !pva_file_check(file, error))
    return NULL;
  return hlo_parse_proto(pva_file_name(file), bytes, length, assignment, error);
}

static gint64 sum_main_memory(PvaFile *file, const XplaneContents *contents, const XplaneModule *module) {
  g_autoptr(HloAssignment) assignment = NULL;
  g_autoptr(HloModule) parsed = read_module(file, module, &assignment, NULL);
  return xla_sum_main_memory(contents->kind, assignment);
}

/* Missing where the trace cannot be read. */
static XlaModuleTime time_of(XlaCapture *capture, const XplaneModule *module) {
  const GArray *times = xla_capture_times(capture);
  XlaModuleTime sum = {.nanoseconds = times ? 0 : PVA_MISSING, .n_runs = times ? 0 : PVA_MISSING};
  for (guint n = 0; times && n < times->len; n++) {
    const XlaModuleTime *time = &g_array_index(times, XlaModuleTime, n);
    if (!g_str_equal(time->name, module->name) || xla_is_other_compilation(module->id, time->id))
      continue;
    sum.nanoseconds = pva_add(sum.nanoseconds, time->nanoseconds);
    sum.n_runs += time->n_runs;
  }
  return sum;
}

static PvaModules *load_modules(PvaReport *report, GError **error) {
  const XlaDump *dump = xla_dump(report);
  g_autoptr(PvaFile) file = pva_file_decompress(dump->capture->files->pdata[0], error);
  if (!file)
    return NULL;
  g_autoptr(XplaneContents) contents = xplane_contents_new(file);
  PvaModules *modules = pva_modules_new();
  for (guint n = 0; n < contents->modules->len && !g_cancellable_is_cancelled(pva_report_cancellable(report)); n++) {
    const XplaneModule *module = module_at(contents, n);
    g_autofree char *location = xplane_module_location(pva_report_overview(report)->path, module);
    XlaModuleTime time = time_of(dump->capture, module);
    PvaModule listed = {.name = pva_strings_keep(modules->strings, module->name),
                        .id = module->id < 0 ? PVA_MISSING : module->id,
                        .location = pva_strings_keep_path(modules->strings, location),
                        .bytes = sum_main_memory(file, contents, module),
                        .nanoseconds = time.nanoseconds,
                        .n_runs = time.n_runs,
                        .is_open = module->id == dump->program_id};
    g_array_append_val(modules->modules, listed);
    pva_report_set_progress(report, (double)n / contents->modules->len);
  }
  return modules;
}

static void refuse_module(const XplaneContents *contents, const char *wanted, GError **error) {
  g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, NULL, TRUE);
  for (guint n = contents->modules->len; n-- > 0 && names->len <= MAX_NAMES_LISTED;)
    if (!g_ptr_array_find_with_equal_func(names, module_at(contents, n)->name, g_str_equal, NULL))
      g_ptr_array_add(names, names->len < MAX_NAMES_LISTED ? module_at(contents, n)->name : "…");
  g_autofree char *list = g_strjoinv(", ", (GStrv)names->pdata);
  pva_fail(error, PVA_ERROR_USAGE, _("There is no module “%s” here. Choose from: %s."), wanted, list);
}

static gboolean matters_more(XlaCapture *capture, const XplaneModule *a, const XplaneModule *b) {
  gint64 difference = pva_subtract(time_of(capture, a).nanoseconds, time_of(capture, b).nanoseconds);
  return difference != 0 && difference != PVA_MISSING ? difference > 0
                                                      : a->proto.end - a->proto.at >= b->proto.end - b->proto.at;
}

static const XplaneModule *choose(XlaCapture *capture, const XplaneContents *contents, const char *wanted) {
  const XplaneModule *best = NULL;
  for (guint n = 0; n < contents->modules->len; n++) {
    const XplaneModule *module = module_at(contents, n);
    g_autofree char *id = id_of(module);
    if ((!wanted || g_str_equal(wanted, id) || g_str_equal(wanted, module->name)) &&
        (!best || matters_more(capture, module, best)))
      best = module;
  }
  return best;
}

static void add_sibling(PvaOverview *overview, const char *path, const XplaneModule *module, const char *space) {
  g_autofree char *id = id_of(module);
  g_autofree char *title = g_strdup_printf("%s (%s)", module->name, id);
  g_autofree char *with_space = space ? g_strdup_printf(_("%s, memory space %s"), title, space) : NULL;
  g_autofree char *location = pva_selector_join(path, (PvaSelector){id, (char *)space});
  PvaSibling sibling = {pva_strings_keep(overview->strings, space ? with_space : title),
                        pva_strings_keep_path(overview->strings, location)};
  g_array_append_val(overview->siblings, sibling);
}

static void describe_choice(PvaOverview *overview, const char *path, const XplaneContents *contents,
                            const XplaneModule *chosen, const PvaSelector *selector) {
  const PvaDevice *device = &overview->target.device;
  g_autofree char *id = id_of(chosen);
  g_autofree char *again = pva_selector_join("", (PvaSelector){id, selector->space});
  overview->selector = pva_strings_keep(overview->strings, again);
  overview->module = pva_strings_keep(overview->strings, chosen->name);
  overview->is_module_picked = !selector->module;
  for (guint n = 0; n < contents->modules->len; n++) {
    add_sibling(overview, path, module_at(contents, n), NULL);
    for (guint s = 1; module_at(contents, n) == chosen && s < device->spaces->len; s++)
      add_sibling(overview, path, chosen, pva_device_space(device, s)->name);
  }
  pva_facts_heading(overview->extras, _("Profile"));
  pva_facts_number(overview->extras, _("Modules in the profile"), PVA_UNIT_COUNT, contents->modules->len);
}

PvaReport *xplane_open_module(const char *path, XlaCapture *capture, PvaFile *file, const XplaneContents *contents,
                              const PvaSelector *selector, GError **error) {
  const XplaneModule *chosen = choose(capture, contents, selector->module);
  if (!chosen) {
    refuse_module(contents, selector->module, error);
    return NULL;
  }
  HloAssignment *assignment = NULL;
  HloModule *module = read_module(file, chosen, &assignment, error);
  if (!module)
    return NULL;
  g_autoptr(PvaReport) report = xla_report_new(module, assignment, xla_capture_ref(capture));
  PvaOverview *overview = pva_report_edit_overview(report);
  xla_dump(report)->program_id = chosen->id;
  xla_dump(report)->identity = overview->module = pva_strings_keep(overview->strings, chosen->name);
  xla_dump(report)->load_modules = load_modules;
  pva_capture_describe_device(overview, contents);
  if (!xla_choose_space(overview, assignment, selector->space, error))
    return NULL;
  if (assignment)
    hlo_assignment_finish(assignment, module);
  if (!xla_fill_overview(report, error))
    return NULL;
  describe_choice(overview, path, contents, chosen, selector);
  return g_steal_pointer(&report);
}
