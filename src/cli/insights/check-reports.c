#include "cli/insights/check-reports.h"

#include "cli/insights/story-output.h"
#include "pva/analysis/insights/verdict.h"
#include "pva/io/path.h"
#include "pva/open/open.h"

typedef struct {
  TsCli *cli;
  const PvaBudget *budget;
  PvaTable *lines;
  json_object *changes;
  GString *reasons; /* for the failures, printed after all the lines */
  gboolean is_synthetic;
  gboolean is_single;  /* its name is then only for people */
  GHashTable *excuses; /* by check: why a module skipped it; NULL once some module has not */
} Checking;

static char *exact_name(const PvaFound *found) {
  return g_strdup(found->name);
}

/* A folder's further profiles are of the same engine. */
static char *engine_name(const PvaFound *found) {
  if (!g_str_has_suffix(found->name, ".pop"))
    return g_strdup(found->name);
  return strchr(found->name, '/') ? g_path_get_dirname(found->name) : g_strdup("");
}

static char *folder_name(const PvaFound *found) {
  g_autofree char *folder =
      pva_path_kind(found->path) == PVA_FILE_FOLDER ? g_strdup(found->path) : g_path_get_dirname(found->path);
  return g_path_get_basename(folder);
}

static const PvaFound *find_baseline(const GPtrArray *reports, const GPtrArray *baselines, const PvaFound *report) {
  static char *(*const namings[])(const PvaFound *) = {exact_name, engine_name, folder_name};
  if (reports->len == 1 && baselines->len == 1)
    return baselines->pdata[0];
  for (guint n = 0; n < (report->is_module ? 1 : G_N_ELEMENTS(namings)); n++) {
    g_autofree char *name = namings[n](report);
    for (guint i = 0; i < baselines->len; i++) {
      g_autofree char *other = namings[n](baselines->pdata[i]);
      if (g_str_equal(name, other))
        return baselines->pdata[i];
    }
  }
  return NULL;
}

static void add_line(Checking *checking, const char *name, const PvaCheck *check) {
  static const char *const outcomes[] = {"passed", "failed", "skipped"};
  static const char *const marks[] = {N_("pass"), N_("FAIL"), N_("skip")};
  if (!check->is_excused || !g_hash_table_contains(checking->excuses, check->key))
    g_hash_table_insert(checking->excuses, (gpointer)check->key, check->is_excused ? g_strdup(check->message) : NULL);
  checking->cli->has_finding |= check->outcome == PVA_CHECK_FAILED;
  ts_cli_line(checking->cli, "%s  %s%s%s", _(marks[check->outcome]), name ? name : "", name ? ": " : "",
              check->message);
  PVA_TABLE_ADD(checking->lines, PVA_NO_LINK, 0, PVA_TEXT(check->key), PVA_TEXT(outcomes[check->outcome]),
                PVA_NUMBER(check->value), PVA_NUMBER(check->limit), PVA_TEXT(check->message),
                PVA_TEXT(checking->is_single ? NULL : name));
}

static void explain(Checking *checking, const char *name, PvaReport *report, const PvaChecks *checks) {
  g_autoptr(GString) text = g_string_new("\n");
  TsCli printer = {.out = text};
  gboolean is_too_full = FALSE;
  for (guint i = 0; i < checks->items->len; i++) {
    const PvaCheck *check = pva_checks_nth(checks, i);
    is_too_full |= check->outcome == PVA_CHECK_FAILED && check->is_of_fullest_tile;
    if (check->outcome == PVA_CHECK_FAILED && check->account)
      ts_cli_story(&printer, &check->account->story, G_MAXUINT);
  }
  const PvaVerdict *verdict = is_too_full ? pva_report_verdict(report, NULL) : NULL;
  if (verdict)
    ts_cli_story(&printer, &verdict->story, G_MAXUINT);
  printer.out = checking->reasons;
  if (name && text->len > 1) {
    ts_cli_line(&printer, "%s", "");
    ts_cli_line(&printer, "%s:", name);
  }
  g_string_append(checking->reasons, text->str + 1);
}

static void add_changes(Checking *checking, const char *name, const PvaChanges *changes) {
  g_autoptr(PvaTable) table = pva_changes_list(changes);
  json_object *rows = pva_table_to_json(table);
  for (gsize i = 0; i < json_object_array_length(rows); i++) {
    json_object *row = json_object_array_get_idx(rows, i);
    json_object_object_add(row, "report", pva_json_text(checking->is_single ? NULL : name));
    json_object_array_add(checking->changes, json_object_get(row));
  }
  json_object_put(rows);
}

static gboolean prepare(Checking *checking, PvaReport **report, GError **error) {
  checking->is_synthetic |= pva_report_overview(*report)->is_synthetic;
  return ts_cli_set_capacity(checking->cli, *report, error) &&
         pva_report_choose_run(report, checking->cli->chosen_run, error);
}

/* A check goes on without parts that it cannot read, but fails if the connection to the report was lost. */
static gboolean close_report(Checking *checking, PvaReport *report, const char *side, const char *name,
                             GError **error) {
  g_autofree char *prefix = g_strconcat(side, name ? name : "", name ? ": " : "", NULL);
  ts_cli_warnings(checking->cli, report, prefix);
  return pva_path_check_outages(pva_report_overview(report)->path, 0, error);
}

/* The baseline is report A and the checked one B, as in `diff BASELINE REPORT`. */
static gboolean check_one(Checking *checking, const char *name, const PvaFound *found, const PvaFound *baseline,
                          GError **error) {
  g_autoptr(PvaReport) report = pva_report_open(found->path, NULL, error);
  g_autoptr(PvaReport) earlier = report && baseline ? pva_report_open(baseline->path, NULL, error) : NULL;
  if (!report || (baseline && (!earlier || !pva_reports_pair_modules(&earlier, &report, error))) ||
      !prepare(checking, &report, error) || (earlier && !prepare(checking, &earlier, error)))
    return FALSE;
  PvaBudget budget = *checking->budget;
  budget.baseline = earlier;
  budget.skips_unrecorded = found->is_module;
  g_autoptr(PvaChecks) checks = pva_checks_new(report, &budget, error);
  for (guint i = 0; checks && i < checks->items->len; i++)
    add_line(checking, name, pva_checks_nth(checks, i));
  if (checks && checking->cli->format == TS_FORMAT_PLAIN)
    explain(checking, name, report, checks);
  if (checks && checks->changes && checking->cli->format == TS_FORMAT_JSON)
    add_changes(checking, name, checks->changes);
  error = checks ? error : NULL;
  return (!earlier || close_report(checking, earlier, "A: ", name, error)) &&
         close_report(checking, report, earlier ? "B: " : "", name, error) && checks;
}

static gboolean check_all(Checking *checking, const GPtrArray *reports, const GPtrArray *baselines, GError **error) {
  guint n_paired = 0;
  for (guint i = 0; i < reports->len; i++) {
    const PvaFound *found = reports->pdata[i];
    g_autofree char *file = g_filename_display_basename(found->path);
    g_autofree char *shown = g_filename_display_name(found->name);
    const char *name = reports->len == 1 && !found->is_module ? NULL : *shown ? shown : file;
    const PvaFound *baseline = baselines ? find_baseline(reports, baselines, found) : NULL;
    if (!check_one(checking, name, found, baseline, error)) {
      if (name)
        g_prefix_error(error, "%s: ", name);
      return FALSE;
    }
    n_paired += baseline != NULL;
    if (baselines && !baseline)
      add_line(checking, name,
               &(PvaCheck){"baseline", PVA_CHECK_SKIPPED, PVA_MISSING, PVA_MISSING,
                           _("The baseline has no report of this name.")});
  }
  GHashTableIter excuses;
  gpointer excuse;
  for (g_hash_table_iter_init(&excuses, checking->excuses); g_hash_table_iter_next(&excuses, NULL, &excuse);)
    if (excuse)
      return pva_fail(error, PVA_ERROR_NOT_RECORDED, "%s", (char *)excuse);
  return !baselines || n_paired > 0 ||
         pva_fail(error, PVA_ERROR_USAGE,
                  _("No report here has a report of its name in the baseline. Name one report on each side."));
}

/* A step is the whole program's, so it is judged once. `is_all` says whether that leaves nothing else to check. */
static gboolean check_step(Checking *checking, const char *location, const char *baseline, gboolean *is_all,
                           GError **error) {
  const PvaBudget *budget = checking->budget;
  g_autoptr(PvaReport) report = pva_report_open(location, NULL, error);
  g_autoptr(PvaReport) earlier = report ? pva_report_open(baseline, NULL, error) : NULL;
  if (!earlier || !pva_reports_pair_modules(&earlier, &report, error))
    return FALSE;
  g_autoptr(PvaChecks) checks = pva_check_step_growth(report, earlier, budget->max_step_growth_percent, error);
  if (!checks)
    return FALSE;
  add_line(checking, NULL, pva_checks_nth(checks, 0));
  *is_all = !pva_report_has(report, PVA_HAS_MEMORY) && budget->max_tile_bytes == PVA_MISSING &&
            budget->max_cycles == PVA_MISSING && budget->max_run_cycles == PVA_MISSING &&
            budget->max_run_nanoseconds == PVA_MISSING;
  return !*is_all ||
         (close_report(checking, earlier, "A: ", NULL, error) && close_report(checking, report, "B: ", NULL, error));
}

/* Where one side is a single module, or one run is meant, a dump stands for the one module that it opens. */
static void keep_one_module(GPtrArray *reports, const char *location) {
  PvaFound *first = reports->pdata[0];
  if (!first->is_module)
    return;
  g_ptr_array_set_size(reports, 1);
  g_free(first->path);
  first->path = g_strdup(location);
  first->is_module = FALSE;
}

gboolean ts_check_reports(TsCli *cli, const char *baseline, const PvaBudget *budget, GError **error) {
  static const PvaColumn columns[] = {
      {"check", N_("Check"), PVA_UNIT_TEXT},     {"outcome", N_("Outcome"), PVA_UNIT_TEXT},
      {"value", N_("Value"), PVA_UNIT_COUNT},    {"limit", N_("Limit"), PVA_UNIT_COUNT},
      {"message", N_("Message"), PVA_UNIT_TEXT}, {"report", N_("Report"), PVA_UNIT_TEXT},
  };
  g_autofree char *location = pva_selector_join(cli->location, cli->selector);
  g_autofree char *earlier = baseline ? pva_selector_join(baseline, cli->selector) : NULL;
  g_autoptr(GPtrArray) reports = pva_reports_at(location, error);
  g_autoptr(GPtrArray) baselines = reports && baseline ? pva_reports_at(earlier, error) : NULL;
  if (!reports || (baseline && !baselines))
    return FALSE;
  if (cli->chosen_run < PVA_TYPICAL_RUN || (baselines && !((PvaFound *)baselines->pdata[0])->is_module))
    keep_one_module(reports, location);
  if (baselines && !((PvaFound *)reports->pdata[0])->is_module)
    keep_one_module(baselines, earlier);
  g_autoptr(GHashTable) excuses = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
  g_autoptr(PvaTable) lines = pva_table_new(columns, G_N_ELEMENTS(columns));
  g_autoptr(GString) reasons = g_string_new(NULL);
  Checking checking = {cli,
                       budget,
                       lines,
                       baseline ? json_object_new_array() : NULL,
                       reasons,
                       .is_single = reports->len == 1,
                       .excuses = excuses};
  gboolean is_all = FALSE;
  gboolean is_done = (!budget->judges_step || check_step(&checking, location, earlier, &is_all, error)) &&
                     (is_all || check_all(&checking, reports, baselines, error));
  if (checking.is_synthetic)
    ts_complain("", _("This report is synthetic: its figures were generated, not measured."));
  g_string_append(cli->out, reasons->str);
  ts_cli_json(cli, "passed", json_object_new_boolean(!cli->has_finding));
  ts_cli_table(cli, "checks", NULL, lines);
  ts_cli_json(cli, "changes", checking.changes);
  return is_done;
}
