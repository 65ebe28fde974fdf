#include "cli/command.h"

static gboolean run_memory(TsRun *run, GError **error) {
  return pva_fail(error, PVA_ERROR_USAGE, "This command is not built yet.");
}

const TsCommand ts_memory_command = {"memory", N_("Bytes on each tile"), TS_TAKES_TILES | TS_TAKES_FORMATS, NULL,
                                     run_memory};
