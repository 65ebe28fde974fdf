#include "cli/command.h"

static gboolean run_diff(TsRun *run, GError **error) {
  return pva_fail(error, PVA_ERROR_USAGE, "This command is not built yet.");
}

const TsCommand ts_diff_command = {"diff", N_("What changed between two reports"), TS_TAKES_FORMATS | TS_NEEDS_OTHER,
                                   NULL, run_diff};
