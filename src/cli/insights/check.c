#include "cli/command.h"

static gboolean run_check(TsRun *run, GError **error) {
  return pva_fail(error, PVA_ERROR_USAGE, "This command is not built yet.");
}

const TsCommand ts_check_command = {"check", N_("Fail if the model does not fit, passes a budget or has grown"),
                                    TS_TAKES_FORMATS, NULL, run_check};
