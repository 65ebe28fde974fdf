#include "cli/insights/story-output.h"
#include "pva/analysis/insights/changes.h"

static json_object *describe(const PvaAccount *account) {
  json_object *object = json_object_new_object();
  json_object_object_add(object, "a", pva_json_number(account ? account->a : PVA_MISSING));
  json_object_object_add(object, "b", pva_json_number(account ? account->b : PVA_MISSING));
  json_object_object_add(object, "delta", pva_json_number(account ? account->delta : PVA_MISSING));
  return object;
}

static gboolean run_diff(TsCli *cli, GError **error) {
  static const char *const keys[] = {"bytes", "worst_tile", "run_cycles", "run_nanoseconds", "cycles", "nanoseconds"};
  g_autoptr(PvaChanges) changes = pva_changes_new(cli->report, cli->other, NULL, error);
  if (!changes)
    return FALSE;
  for (guint i = 0; i < G_N_ELEMENTS(keys); i++)
    ts_cli_json(cli, keys[i], describe(NULL));
  ts_cli_line(cli, "%s: %s", _("A"), pva_report_overview(cli->report)->path);
  ts_cli_line(cli, "%s: %s", _("B"), pva_report_overview(cli->other)->path);
  ts_cli_story(cli, &changes->overall, 0);
  for (guint kind = 0; kind < PVA_N_ACCOUNTS; kind++) {
    const PvaAccount *account = &changes->accounts[kind];
    ts_cli_json(cli, pva_account_key(changes, kind), describe(account));
    if (!account->applies)
      continue;
    ts_cli_story(cli, &account->story, 0);
    if (cli->format == TS_FORMAT_PLAIN && account->table && account->table->n_rows > 0)
      ts_cli_table(cli, NULL, account->story.caption, account->table);
  }
  g_autoptr(PvaTable) all = pva_changes_list(changes);
  ts_story_to_json(&changes->overall, NULL, cli->json);
  ts_cli_table(cli, "changes", NULL, all);
  ts_cli_table(cli, "options", changes->options->n_rows ? _("Options that differ") : NULL, changes->options);
  return TRUE;
}

const TsCommand ts_diff_command = {"diff", N_("What changed between two reports"),
                                   TS_PRINTS_TABLES | TS_NEEDS_OTHER | TS_IS_BRIEF, NULL, run_diff};
