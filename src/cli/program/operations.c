#include "cli/command.h"

static gboolean run_operations(TsRun *run, GError **error) {
  return pva_fail(error, PVA_ERROR_USAGE, "This command is not built yet.");
}

const TsCommand ts_operations_command = {"operations", N_("Cost per operation"), TS_TAKES_TILES | TS_TAKES_FORMATS,
                                         NULL, run_operations};
