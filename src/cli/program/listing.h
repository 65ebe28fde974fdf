/* What `program` and `operations` share. */
#pragma once

#include "cli/command.h"
#include "pva/analysis/program/sheet.h"

/* Prints the table of a sheet, and for two reports how many rows differ. Every JSON row of a single report has all of
 * `keys`, which end with NULL: null where the report records no such figure. */
void ts_run_sheet(TsRun *run, const char *key, const char *title, const PvaSheet *sheet, const char *const *keys);
