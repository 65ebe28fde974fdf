#include "cli/command.h"

static gboolean run_trace(TsRun *run, GError **error) {
  return pva_fail(error, PVA_ERROR_USAGE, "This command is not built yet.");
}

const TsCommand ts_trace_command = {"trace", N_("Where the cycles go"), TS_TAKES_TILES | TS_TAKES_FORMATS, NULL,
                                    run_trace};
