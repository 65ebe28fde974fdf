#include <math.h>

#include "cli/insights/telling.h"
#include "pva/analysis/insights/budget.h"
#include "pva/analysis/insights/verdict.h"

static PvaBudget budget = {PVA_MISSING, PVA_MISSING};
static gboolean has_growth;
static char *baseline;

typedef struct {
  const char *suffix;
  double factor;
} Suffix;

/* Decimal digits with an optional point, then one of `suffixes`, the last of which is "". */
static gboolean parse_figure(const char *text, const Suffix *suffixes, double *figure) {
  g_autofree char *digits = g_strndup(text, strspn(text, "0123456789."));
  char *end;
  *figure = g_ascii_strtod(digits, &end);
  if (end == digits || *end)
    return FALSE;
  const char *rest = text + strlen(digits);
  rest += strspn(rest, " ");
  while (*suffixes->suffix && !g_str_equal(rest, suffixes->suffix))
    suffixes++;
  *figure *= suffixes->factor;
  return g_str_equal(rest, suffixes->suffix) && *figure < 0x1p62;
}

static gboolean refuse(const char *option, const char *expected, const char *value, GError **error) {
  g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, _("%s takes a number such as %s, not “%s”."), option,
              expected, value);
  return FALSE;
}

static gboolean parse_bytes(const char *option, const char *value, gpointer data, GError **error) {
  static const Suffix suffixes[] = {{"KiB", 1 << 10}, {"MiB", 1 << 20}, {"GiB", 1 << 30}, {"B", 1}, {"", 1}};
  double bytes;
  if (!parse_figure(value, suffixes, &bytes))
    return refuse(option, "600000, 600KiB", value, error);
  budget.max_tile_bytes = (gint64)floor(bytes);
  return TRUE;
}

static gboolean parse_cycles(const char *option, const char *value, gpointer data, GError **error) {
  return g_ascii_string_to_signed(value, 10, 0, G_MAXINT64, &budget.max_cycles, NULL) ||
         refuse(option, "2500000", value, error);
}

static gboolean parse_growth(const char *option, const char *value, gpointer data, GError **error) {
  static const Suffix suffixes[] = {{"%", 1}, {"", 1}};
  has_growth = TRUE;
  return parse_figure(value, suffixes, &budget.max_growth_percent) || refuse(option, "2, 0.5%", value, error);
}

/* The baseline becomes report A and the checked one B, as in `diff BASELINE REPORT`. */
static gboolean open_baseline(TsRun *run, GError **error) {
  g_autofree char *path = g_steal_pointer(&baseline);
  if (!path)
    return !has_growth || pva_fail(error, PVA_ERROR_USAGE, _("--max-growth needs a --baseline to compare with."));
  if (!(budget.baseline = ts_open_report(path, error)))
    return FALSE;
  run->other = run->report;
  run->report = budget.baseline;
  return TRUE;
}

static void explain(TsRun *run, PvaReport *report, const PvaChecks *checks) {
  gboolean is_too_full = FALSE;
  for (guint i = 0; i < checks->items->len; i++) {
    const PvaCheck *check = pva_checks_nth(checks, i);
    is_too_full |= check->outcome == PVA_CHECK_FAILED && check->is_of_fullest_tile;
    if (check->outcome != PVA_CHECK_FAILED || !check->account)
      continue;
    ts_run_story(run, &check->account->story, G_MAXUINT);
  }
  const PvaVerdict *verdict = is_too_full ? pva_report_verdict(report, NULL) : NULL;
  if (verdict)
    ts_run_story(run, &verdict->story, G_MAXUINT);
}

static gboolean run_check(TsRun *run, GError **error) {
  static const char *const outcomes[] = {"passed", "failed", "skipped"};
  static const char *const marks[] = {N_("pass"), N_("FAIL"), N_("skip")};
  static const PvaColumn columns[] = {
      {"check", N_("Check"), PVA_UNIT_TEXT},     {"outcome", N_("Outcome"), PVA_UNIT_TEXT},
      {"value", N_("Value"), PVA_UNIT_COUNT},    {"limit", N_("Limit"), PVA_UNIT_COUNT},
      {"message", N_("Message"), PVA_UNIT_TEXT},
  };
  PvaReport *report = run->report;
  g_autoptr(PvaChecks) checks = open_baseline(run, error) ? pva_checks_new(report, &budget, error) : NULL;
  if (!checks)
    return FALSE;
  g_autoptr(PvaTable) table = pva_table_new(columns, G_N_ELEMENTS(columns));
  for (guint i = 0; i < checks->items->len; i++) {
    const PvaCheck *check = pva_checks_nth(checks, i);
    run->has_finding |= check->outcome == PVA_CHECK_FAILED;
    ts_run_line(run, "%s  %s", _(marks[check->outcome]), check->message);
    PVA_TABLE_ADD(table, PVA_NO_LINK, 0, PVA_TEXT(check->key), PVA_TEXT(outcomes[check->outcome]),
                  PVA_NUMBER(check->value), PVA_NUMBER(check->limit), PVA_TEXT(check->message));
  }
  ts_run_json(run, "passed", json_object_new_boolean(!run->has_finding));
  ts_run_table(run, "checks", NULL, table);
  if (run->format == TS_FORMAT_PLAIN)
    explain(run, report, checks);
  g_autoptr(PvaTable) changes = checks->changes ? pva_changes_list(checks->changes) : NULL;
  ts_run_json(run, "changes", changes && run->format == TS_FORMAT_JSON ? pva_table_to_json(changes) : NULL);
  return TRUE;
}

static const GOptionEntry options[] = {
    {"max-tile-bytes", 0, 0, G_OPTION_ARG_CALLBACK, parse_bytes,
     N_("The most that a tile or device may need, gaps included"), "N"},
    {"max-cycles", 0, 0, G_OPTION_ARG_CALLBACK, parse_cycles, N_("The most cycles that the trace may take"), "N"},
    {"baseline", 0, 0, G_OPTION_ARG_FILENAME, &baseline, N_("A report to compare with"), "OTHER"},
    {"max-growth", 0, 0, G_OPTION_ARG_CALLBACK, parse_growth,
     N_("How far memory and cycles may grow past the baseline; 0 if not given"), "PERCENT"},
    {NULL}};

const TsCommand ts_check_command = {"check", N_("Fail if the model does not fit, passes a budget or has grown"),
                                    TS_TAKES_FORMATS, options, run_check};
