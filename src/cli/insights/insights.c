#include "cli/command.h"

static gboolean run_insights(TsRun *run, GError **error) {
  return pva_fail(error, PVA_ERROR_USAGE, "This command is not built yet.");
}

const TsCommand ts_insights_command = {"insights", N_("Whether the model fits, why not, and what would help"),
                                       TS_TAKES_TILES | TS_TAKES_FORMATS, NULL, run_insights};
