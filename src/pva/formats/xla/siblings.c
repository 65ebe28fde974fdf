#include "pva/formats/xla/siblings.h"

#include "pva/formats/xla/reader.h"
#include "pva/model/modules.h"

static char *full_title(const XlaModule *module, const XlaStage *stage) {
  if (stage->kind != XLA_LOOSE)
    return g_strdup_printf("%s: %s", stage->module, stage->title);
  return module->shares_file ? g_strdup_printf("%s: %s", stage->title, module->name) : g_strdup(stage->title);
}

/* Takes both texts. */
static void add_sibling(PvaOverview *overview, char *title, char *location) {
  PvaSibling sibling = {pva_strings_keep(overview->strings, title), pva_strings_keep_path(overview->strings, location)};
  g_array_append_val(overview->siblings, sibling);
  g_free(title);
  g_free(location);
}

static char *select_in_file(const XlaChoice *choice, const char *path, const char *space) {
  g_autofree char *id = choice->module->shares_file ? g_strdup_printf("%u", choice->module->nth) : NULL;
  return pva_selector_join(path, (PvaSelector){id, (char *)space});
}

static void list_stages(PvaReport *report, const XlaChoice *choice) {
  PvaOverview *overview = pva_report_edit_overview(report);
  const PvaDevice *device = &overview->target.device;
  XlaDump *dump = xla_dump(report);
  for (guint n = 0; n < choice->survey->catalog->len; n++) {
    const XlaStage *stage = choice->survey->catalog->pdata[n];
    if (!g_str_equal(stage->module, choice->stage->module))
      continue;
    /* Stages are compared in one format, since a drawing leaves things out. */
    const char *alike = stage->paths[xla_format_of(choice->path)];
    const char *path = pva_strings_keep_path(overview->strings, alike ? alike : xla_stage_path(stage));
    add_sibling(overview, full_title(choice->module, stage), select_in_file(choice, path, NULL));
    if (stage == choice->stage)
      dump->stage = dump->stages->len;
    g_array_append_vals(dump->stages, &(PvaStage){pva_strings_keep(overview->strings, stage->title), path}, 1);
    for (guint s = 1; stage == choice->stage && s < device->spaces->len; s++) {
      const PvaMemorySpace *space = pva_device_space(device, s);
      g_autofree char *title = full_title(choice->module, stage);
      add_sibling(overview, g_strdup_printf(_("%s, memory space %s"), title, space->name),
                  select_in_file(choice, path, space->name));
    }
  }
  if (dump->stages->len == 1)
    g_array_set_size(dump->stages, 0);
}

/* Every stage and space of the open module, and the main stage of each other. */
static void list_siblings(PvaReport *report, const XlaChoice *choice) {
  PvaOverview *overview = pva_report_edit_overview(report);
  for (guint n = 0; n < choice->survey->modules->len; n++) {
    const XlaModule *module = xla_survey_module(choice->survey, n);
    if (module == choice->module)
      list_stages(report, choice);
    else
      add_sibling(overview, full_title(module, module->stage), xla_module_location(module));
  }
  if (overview->siblings->len == 1)
    g_array_set_size(overview->siblings, 0);
}

static void explain_pick(PvaReport *report, const XlaChoice *choice) {
  const XlaModule *module = choice->module;
  if (choice->stage->kind < XLA_FINAL)
    pva_report_warn(
        report,
        _("The module %s has no final graph, so this is its last stage. Its compilation may have failed, or "
          "may still be running."),
        choice->stage->module);
  if (choice->survey->modules->len > 1)
    pva_facts_text(pva_report_edit_overview(report)->extras, NULL,
                   module->name_nanoseconds > 0   ? _("Tilescope picked the module that took the most time.")
                   : module->bytes != PVA_MISSING ? _("Tilescope picked the module that needs the most memory.")
                                                  : _("Tilescope picked the module with the longest graph."));
}

/* Where one compilation has failed, those that went well say nothing of whether the program fits. */
static void warn_of_unfinished(PvaReport *report, const XlaChoice *choice) {
  const XlaModule *last = NULL;
  for (guint n = 0; n < choice->survey->modules->len; n++)
    if (xla_survey_module(choice->survey, n)->stage->kind != XLA_LOOSE)
      last = xla_survey_module(choice->survey, n);
  if (last && last != choice->module && last->stage->kind < XLA_FINAL)
    pva_report_warn(
        report, _("The last module, %s, has no final graph. Its compilation may have failed, or may still be running."),
        last->stage->module);
}

static void warn_of_earlier_runs(PvaReport *report, const XlaSurvey *survey) {
  if (survey->n_earlier_files)
    pva_report_warn(report,
                    ngettext("%u file is from an earlier run into this folder, and is left out.",
                             "%u files are from an earlier run into this folder, and are left out.",
                             survey->n_earlier_files),
                    survey->n_earlier_files);
  if (survey->has_earlier_trace)
    pva_report_warn(report, _("The trace is older than the dump, so it is of an earlier run, and is left out."));
}

void xla_describe_choice(PvaReport *report, const XlaChoice *choice) {
  PvaOverview *overview = pva_report_edit_overview(report);
  const XlaStage *stage = choice->stage;
  const char *space =
      overview->target.space ? pva_device_space(&overview->target.device, overview->target.space)->name : NULL;
  const char *name = xla_dump(report)->module->name;
  g_autofree char *selector = select_in_file(choice, "", space);
  g_autofree char *title = full_title(choice->module, stage);
  g_autofree char *with_space = space ? g_strdup_printf(_("%s, memory space %s"), title, space) : NULL;
  list_siblings(report, choice);
  overview->path = pva_strings_keep_path(overview->strings, choice->path);
  overview->selector = pva_strings_keep(overview->strings, selector);
  overview->module = pva_strings_keep(overview->strings, *name ? name : choice->module->name);
  overview->is_module_picked = choice->is_picked;
  if (space || stage->kind != XLA_FINAL || (!choice->is_picked && choice->survey->modules->len > 1))
    overview->title = pva_strings_keep(overview->strings, space ? with_space : title);
  PvaFacts *facts = overview->extras;
  pva_facts_heading(facts, _("Dump"));
  pva_facts_text(facts, _("Open module"), stage->module);
  pva_facts_text(facts, _("Stage"), stage->kind == XLA_LOOSE ? NULL : stage->title);
  pva_facts_number(facts, _("Modules in the folder"), PVA_UNIT_COUNT, choice->survey->modules->len);
  warn_of_earlier_runs(report, choice->survey);
  if (choice->module->shares_file && !choice->selector->module)
    pva_report_warn(report, _("The file holds more than one module, and this is %s. The Summary lists the others."),
                    choice->module->name);
  if (choice->is_picked) {
    explain_pick(report, choice);
    warn_of_unfinished(report, choice);
  }
}

PvaModules *xla_load_modules(PvaReport *report, GError **error) {
  const XlaDump *dump = xla_dump(report);
  g_autoptr(GArray) measured = g_array_new(FALSE, FALSE, sizeof(XlaModule));
  g_array_append_vals(measured, dump->survey->modules->data, dump->survey->modules->len);
  GCancellable *cancellable = pva_report_cancellable(report);
  g_cancellable_push_current(cancellable);
  if (!dump->survey->is_measured)
    xla_survey_measure(dump->survey, measured);
  g_cancellable_pop_current(cancellable);
  if (g_cancellable_set_error_if_cancelled(cancellable, error))
    return NULL;
  PvaModules *modules = pva_modules_new();
  for (guint n = 0; n < measured->len; n++) {
    const XlaModule *module = &g_array_index(measured, XlaModule, n);
    g_autofree char *location = xla_module_location(module);
    gboolean is_open = xla_survey_module(dump->survey, n) == dump->chosen;
    PvaModule listed = {
        pva_strings_keep(modules->strings, is_open ? pva_report_overview(report)->module : module->name),
        module->id,
        pva_strings_keep_path(modules->strings, location),
        module->bytes,
        module->nanoseconds,
        module->n_runs,
        is_open};
    g_array_append_val(modules->modules, listed);
  }
  return modules;
}
