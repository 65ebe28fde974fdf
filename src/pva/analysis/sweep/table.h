/* A sweep as a table, as far as it has been read. docs/sweep.md has the keys. */
#pragma once

#include "pva/analysis/sweep/sweep.h"

/* What the key of an option's column starts with. */
#define PVA_SWEEP_OPTION_PREFIX "option:"

/* A row for each report, in order, and a column for each option that differs. A column that says nothing of this sweep
 * is optional. The errors come after the options if `ends_in_errors`, as suits a terminal, and otherwise before. */
PvaTable *pva_sweep_table(const PvaSweep *sweep, gboolean ends_in_errors);
/* "12 reports: 9 fit, 2 do not fit, 1 has an error", of those that have been read. */
char *pva_sweep_describe(const PvaSweep *sweep);
/* The value of an option, or NULL. */
const char *pva_sweep_option(const PvaSweepRow *row, const char *name);
