#include "cli/program/listing.h"

#include "pva/model/trace/runs.h"

static void complete_rows(json_object *rows, const char *const *keys) {
  for (gsize i = 0; rows && i < json_object_array_length(rows); i++) {
    json_object *row = json_object_array_get_idx(rows, i);
    for (const char *const *key = keys; *key; key++)
      if (!json_object_object_get_ex(row, *key, NULL))
        json_object_object_add(row, *key, g_str_equal(*key, "depth") ? json_object_new_int(0) : NULL);
  }
}

void ts_cli_matched_table(TsCli *cli, const char *key, const char *title, const PvaMatchedTable *matched,
                          const char *const *keys) {
  const PvaRunSpan *counted = pva_report_chosen_run(cli->report);
  const PvaRunSpan *other = cli->other ? pva_report_chosen_run(cli->other) : NULL;
  ts_cli_number(cli, "run", counted ? (gint64)counted->id : PVA_MISSING);
  if (counted && other)
    ts_cli_line(cli, _("Measured figures are of run %u of A and run %u of B."), counted->id, other->id);
  if (matched->tables[0]->is_comparison) {
    g_autofree char *changes = pva_matched_table_describe_changes(matched);
    ts_cli_line(cli, "%s", changes);
    ts_cli_number(cli, "added", matched->n_changes[PVA_ADDED]);
    ts_cli_number(cli, "removed", matched->n_changes[PVA_REMOVED]);
    ts_cli_number(cli, "changed", matched->n_changes[PVA_CHANGED]);
    if (matched->changes)
      ts_cli_number(cli, "moved", matched->n_changes[PVA_MOVED]);
  }
  ts_cli_table(cli, key, title, matched->tables[0]);
  if (!matched->tables[0]->is_comparison)
    complete_rows(json_object_object_get(cli->json, key), keys);
}
