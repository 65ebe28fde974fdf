#include "cli/command.h"

static gboolean run_verify(TsRun *run, GError **error) {
  return pva_fail(error, PVA_ERROR_USAGE, "This command is not built yet.");
}

const TsCommand ts_verify_command = {"verify", N_("Check that the report’s tables add up"), TS_TAKES_FORMATS, NULL,
                                     run_verify};
