#include "cli/command.h"

static gboolean run_export(TsRun *run, GError **error) {
  return pva_fail(error, PVA_ERROR_USAGE, "This command is not built yet.");
}

const TsCommand ts_export_command = {"export", N_("Save a page as a picture, a table or a trace"),
                                     TS_TAKES_TILES | TS_TAKES_OTHER, NULL, run_export};
