#include <math.h>

#include "cli/insights/check-reports.h"

static PvaBudget budget = {PVA_MISSING, PVA_MISSING, PVA_MISSING, PVA_MISSING};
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
  gint64 *cycles = g_str_equal(option, "--max-cycles") ? &budget.max_cycles : &budget.max_run_cycles;
  return g_ascii_string_to_signed(value, 10, 0, G_MAXINT64, cycles, NULL) || refuse(option, "2500000", value, error);
}

static gboolean parse_time(const char *option, const char *value, gpointer data, GError **error) {
  static const Suffix suffixes[] = {{"ns", 1}, {"us", 1e3}, {"µs", 1e3}, {"ms", 1e6}, {"s", 1e9}, {"", -1}};
  double nanoseconds;
  if (!parse_figure(value, suffixes, &nanoseconds) || signbit(nanoseconds))
    return refuse(option, "400us, 2.5ms", value, error);
  budget.max_run_nanoseconds = llround(nanoseconds);
  return TRUE;
}

static gboolean parse_growth(const char *option, const char *value, gpointer data, GError **error) {
  static const Suffix suffixes[] = {{"%", 1}, {"", 1}};
  has_growth = TRUE;
  return parse_figure(value, suffixes, &budget.max_growth_percent) || refuse(option, "2, 0.5%", value, error);
}

static gboolean run_check(TsRun *run, GError **error) {
  g_autofree char *path = g_steal_pointer(&baseline);
  if (has_growth && !path)
    return pva_fail(error, PVA_ERROR_USAGE, _("--max-growth needs a --baseline to compare with."));
  return ts_check_reports(run, path, &budget, error);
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
    {NULL}};

const TsCommand ts_check_command = {"check", N_("Fail if the model does not fit, passes a budget or has grown"),
                                    TS_TAKES_FORMATS | TS_OPENS_REPORTS, options, run_check};
