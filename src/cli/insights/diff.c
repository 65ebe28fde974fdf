#include "cli/insights/story-output.h"
#include "pva/analysis/insights/changes.h"

static json_object *describe(const PvaAccount *account) {
  json_object *object = json_object_new_object();
  json_object_object_add(object, "a", pva_json_number(account ? account->a : PVA_MISSING));
  json_object_object_add(object, "b", pva_json_number(account ? account->b : PVA_MISSING));
  json_object_object_add(object, "delta", pva_json_number(account ? account->delta : PVA_MISSING));
  return object;
}

static gboolean run_diff(TsRun *run, GError **error) {
  static const char *const keys[] = {"bytes", "worst_tile", "run_cycles", "run_nanoseconds", "cycles", "nanoseconds"};
  g_autoptr(PvaChanges) changes = pva_changes_new(run->report, run->other, NULL, error);
  if (!changes)
    return FALSE;
  for (guint i = 0; i < G_N_ELEMENTS(keys); i++)
    ts_run_json(run, keys[i], describe(NULL));
  ts_run_line(run, "%s: %s", _("A"), pva_report_overview(run->report)->path);
  ts_run_line(run, "%s: %s", _("B"), pva_report_overview(run->other)->path);
  ts_run_story(run, &changes->overall, 0);
  for (guint kind = 0; kind < PVA_N_ACCOUNTS; kind++) {
    const PvaAccount *account = &changes->accounts[kind];
    ts_run_json(run, pva_account_key(changes, kind), describe(account));
    if (!account->applies)
      continue;
    ts_run_story(run, &account->story, 0);
    if (run->format == TS_FORMAT_PLAIN && account->table && account->table->n_rows > 0)
      ts_run_table(run, NULL, account->story.caption, account->table);
  }
  g_autoptr(PvaTable) all = pva_changes_list(changes);
  ts_story_to_json(&changes->overall, NULL, run->json);
  ts_run_table(run, "changes", NULL, all);
  ts_run_table(run, "options", changes->options->n_rows ? _("Options that differ") : NULL, changes->options);
  return TRUE;
}

const TsCommand ts_diff_command = {"diff", N_("What changed between two reports"),
                                   TS_PRINTS_TABLES | TS_NEEDS_OTHER | TS_IS_BRIEF, NULL, run_diff};
