#include "cli/command.h"
#include "pva/analysis/sweep/table.h"
#include "pva/open/sweep.h"

static json_object *describe_time(gint64 nanoseconds) {
  g_autoptr(GDateTime) time = nanoseconds > 0 ? g_date_time_new_from_unix_utc(nanoseconds / 1000000000) : NULL;
  g_autofree char *text = time ? g_date_time_format(time, "%FT%TZ") : NULL;
  return pva_json_text(text);
}

static const char *option_name(const PvaColumn *column) {
  return g_str_has_prefix(column->key, PVA_SWEEP_OPTION_PREFIX) ? column->key + strlen(PVA_SWEEP_OPTION_PREFIX) : NULL;
}

/* Turns what the table words for people into what suits a script. */
static void complete_report(json_object *report, const PvaTable *table, const PvaFound *found, const PvaSweepRow *row) {
  json_object *options = json_object_new_object();
  for (guint c = 0; c < table->n_columns; c++) {
    const char *name = option_name(&table->columns[c]);
    if (!name)
      continue;
    json_object_object_add(options, name, pva_json_text(pva_sweep_option(row, name)));
    json_object_object_del(report, table->columns[c].key);
  }
  json_object_object_add(report, "fits",
                         row->fit == PVA_FIT_UNKNOWN ? NULL : json_object_new_boolean(row->fit == PVA_FIT_YES));
  json_object_object_add(report, "error", pva_json_text(row->error));
  json_object_object_add(report, "modified", describe_time(found->modified));
  json_object_object_add(report, "synthetic", row->kind ? json_object_new_boolean(row->is_synthetic) : NULL);
  json_object_object_add(report, "options", options);
}

static gboolean read_all(TsCli *cli, PvaSweep *sweep, GError **error) {
  gboolean has_ipus = FALSE;
  gboolean has_others = FALSE;
  for (guint n = 0; n < pva_sweep_count(sweep); n++) {
    if (!pva_sweep_read_next(sweep, error))
      return FALSE;
    const PvaSweepRow *row = pva_sweep_row(sweep, n);
    has_ipus |= row->is_of_ipus;
    has_others |= row->kind && !row->is_of_ipus;
    for (guint i = 0; i < row->warnings->len; i++)
      ts_cli_warn(cli, "%s: %s", pva_sweep_found(sweep, n)->name, (char *)row->warnings->pdata[i]);
  }
  return cli->capacity == PVA_MISSING || has_others || !has_ipus ||
         pva_fail(error, PVA_ERROR_USAGE, _("The memory of an IPU is fixed, so it takes no capacity."));
}

static gboolean run_list(TsCli *cli, GError **error) {
  g_autofree char *location = pva_selector_join(cli->location, cli->selector);
  g_autoptr(GPtrArray) found = pva_sweep_find(location, error);
  g_autoptr(PvaSweep) sweep = found ? pva_sweep_new(found, (PvaSweepSettings){cli->capacity, cli->chosen_run}) : NULL;
  if (!sweep || !read_all(cli, sweep, error))
    return FALSE;
  g_autoptr(PvaTable) table = pva_sweep_table(sweep, TRUE);
  g_autofree char *title = pva_sweep_describe(sweep);
  ts_cli_table(cli, "reports", title, table);
  json_object *reports = json_object_object_get(cli->json, "reports");
  for (guint n = 0; reports && n < table->n_rows; n++)
    complete_report(json_object_array_get_idx(reports, n), table, pva_sweep_found(sweep, n), pva_sweep_row(sweep, n));
  return TRUE;
}

const TsCommand ts_list_command = {"list",
                                   N_("Every report in a folder: fit, run time and the options that differ"),
                                   TS_PRINTS_TABLES | TS_OPENS_REPORTS | TS_IS_COMPLETE,
                                   NULL,
                                   run_list,
                                   "FOLDER"};
