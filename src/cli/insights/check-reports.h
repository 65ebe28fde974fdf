/* Checks every report at a location, each against the baseline's report of the same name. */
#pragma once

#include "cli/command.h"
#include "pva/analysis/insights/budget.h"

/* `baseline` is a location, or NULL. The budget's own baseline is not read. */
gboolean ts_check_reports(TsCli *cli, const char *baseline, const PvaBudget *budget, GError **error);
