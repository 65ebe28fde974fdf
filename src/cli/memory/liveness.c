#include "cli/command.h"

static gboolean run_liveness(TsRun *run, GError **error) {
  return pva_fail(error, PVA_ERROR_USAGE, "This command is not built yet.");
}

const TsCommand ts_liveness_command = {"liveness", N_("Bytes that are live at each step"),
                                       TS_TAKES_TILES | TS_TAKES_FORMATS, NULL, run_liveness};
