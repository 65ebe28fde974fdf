#include "pva/analysis/verify/verify.h"
#include "cli/command.h"

static gboolean run_verify(TsCli *cli, GError **error) {
  g_autoptr(PvaTable) sums = pva_verify(cli->report, &cli->query, NULL, error);
  if (!sums)
    return FALSE;
  guint n_passed = 0;
  guint n_failed = 0;
  for (guint row = 0; row < sums->n_rows; row++) {
    const char *result = pva_table_text(sums, row, PVA_SUM_RESULT);
    const char *detail = pva_table_text(sums, row, PVA_SUM_DETAIL);
    g_autofree char *counts = g_strdup_printf(
        _("compared: %s, different: %s"), pva_exact(PVA_UNIT_COUNT, pva_table_number(sums, row, PVA_SUM_COMPARED)).text,
        pva_exact(PVA_UNIT_COUNT, pva_table_number(sums, row, PVA_SUM_DIFFERENCES)).text);
    gboolean has_counts = pva_table_number(sums, row, PVA_SUM_COMPARED) != PVA_MISSING;
    ts_cli_line(cli, "%-15s%-9s%s", pva_table_text(sums, row, PVA_SUM_KEY), result, has_counts ? counts : detail);
    if (has_counts && detail)
      ts_cli_line(cli, "%24s%s", "", detail);
    n_passed += g_str_equal(result, "passed");
    n_failed += sums->rows[row].marked;
  }
  ts_cli_line(cli, "%s", "");
  ts_cli_line(cli, "%s",
              n_failed   ? _("The report does not add up.")
              : n_passed ? _("The report adds up.")
                         : _("Nothing was checked: the sums need the tables of a profile.pop."));
  cli->has_finding = n_failed > 0;
  ts_cli_json(cli, "ok", json_object_new_boolean(n_failed == 0));
  ts_cli_table(cli, "sums", NULL, sums);
  return TRUE;
}

const TsCommand ts_verify_command = {"verify", N_("Check that the report’s tables add up"), TS_TAKES_FORMATS, NULL,
                                     run_verify};
