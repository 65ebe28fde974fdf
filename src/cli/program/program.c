#include "cli/command.h"

static gboolean run_program(TsRun *run, GError **error) {
  return pva_fail(error, PVA_ERROR_USAGE, "This command is not built yet.");
}

const TsCommand ts_program_command = {"program", N_("The program tree"), TS_TAKES_TILES | TS_TAKES_FORMATS, NULL,
                                      run_program};
