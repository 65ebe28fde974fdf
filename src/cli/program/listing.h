/* What `program` and `operations` share. */
#pragma once

#include "cli/command.h"
#include "pva/analysis/program/matched-table.h"

/* Prints the table of a matched table, and for two reports how many rows differ. Every JSON row of a single report has
 * all of `keys`, which end with NULL: null where the report records no such figure. */
void ts_cli_matched_table(TsCli *cli, const char *key, const char *title, const PvaMatchedTable *matched,
                          const char *const *keys);
