#include <math.h>

#include "cli/insights/check-reports.h"
#include "pva/base/quantities.h"

static PvaBudget budget = {PVA_MISSING, PVA_MISSING, PVA_MISSING, PVA_MISSING};
static gboolean has_growth;
static char *baseline;

static gboolean refuse(const char *option, const char *expected, const char *value, GError **error) {
  g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, _("%s takes a number such as %s, not “%s”."), option,
              expected, value);
  return FALSE;
}

static gboolean parse_bytes(const char *option, const char *value, gpointer data, GError **error) {
  return pva_parse_bytes(value, &budget.max_tile_bytes) || refuse(option, "600000, 600KiB", value, error);
}

static gboolean parse_cycles(const char *option, const char *value, gpointer data, GError **error) {
  gint64 *cycles = g_str_equal(option, "--max-cycles") ? &budget.max_cycles : &budget.max_run_cycles;
  return g_ascii_string_to_signed(value, 10, 0, G_MAXINT64, cycles, NULL) || refuse(option, "2500000", value, error);
}

static gboolean parse_time(const char *option, const char *value, gpointer data, GError **error) {
  static const PvaSuffix suffixes[] = {{"ns", 1}, {"us", 1e3}, {"µs", 1e3}, {"ms", 1e6}, {"s", 1e9}, {"", -1}};
  double nanoseconds;
  if (!pva_parse_quantity(value, suffixes, &nanoseconds) || signbit(nanoseconds))
    return refuse(option, "400us, 2.5ms", value, error);
  budget.max_run_nanoseconds = llround(nanoseconds);
  return TRUE;
}

static gboolean parse_growth(const char *option, const char *value, gpointer data, GError **error) {
  static const PvaSuffix suffixes[] = {{"%", 1}, {"", 1}};
  gboolean is_of_step = g_str_equal(option, "--max-step-growth");
  *(is_of_step ? &budget.judges_step : &has_growth) = TRUE;
  return pva_parse_quantity(value, suffixes,
                            is_of_step ? &budget.max_step_growth_percent : &budget.max_growth_percent) ||
         refuse(option, "2, 0.5%", value, error);
}

static gboolean run_check(TsCli *cli, GError **error) {
  g_autofree char *path = g_steal_pointer(&baseline);
  if ((has_growth || budget.judges_step) && !path)
    return pva_fail(error, PVA_ERROR_USAGE, _("%s needs a --baseline to compare with."),
                    has_growth ? "--max-growth" : "--max-step-growth");
  return ts_check_reports(cli, path, &budget, error);
}

static const GOptionEntry options[] = {
    {"max-tile-bytes", 0, 0, G_OPTION_ARG_CALLBACK, parse_bytes,
     N_("The most that a tile or device may need, gaps included"), "N"},
    {"max-cycles", 0, 0, G_OPTION_ARG_CALLBACK, parse_cycles, N_("The most cycles that the whole trace may take"), "N"},
    {"max-run-cycles", 0, 0, G_OPTION_ARG_CALLBACK, parse_cycles, N_("The most cycles that a run may take"), "N"},
    {"max-run-time", 0, 0, G_OPTION_ARG_CALLBACK, parse_time, N_("The most time that a run may take, such as 2.5ms"),
     "TIME"},
    {"baseline", 0, 0, G_OPTION_ARG_FILENAME, &baseline, N_("A report to compare with"), "OTHER"},
    {"max-growth", 0, 0, G_OPTION_ARG_CALLBACK, parse_growth,
     N_("How far memory and a run’s cycles may grow past the baseline; 0 if not given"), "PERCENT"},
    {"max-step-growth", 0, 0, G_OPTION_ARG_CALLBACK, parse_growth,
     N_("How far a profile’s typical step may grow past the baseline’s"), "PERCENT"},
    {NULL}};

const TsCommand ts_check_command = {"check", N_("Fail if the model does not fit, passes a budget or has grown"),
                                    TS_TAKES_FORMATS | TS_OPENS_REPORTS, options, run_check};
