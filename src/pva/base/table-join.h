/* Two answers to the same question, one from each report, as one table. */
#pragma once

#include "pva/base/table.h"

/* Rows pair up by their key columns, among siblings, in order of appearance, ignoring the counters in their names
 * (see names.h); a pair goes by A's name. Each quantity becomes three columns:
 * KEY_a, KEY_b and KEY_delta (B less A), where a row that one report lacks counts as nothing there. Rows that differ
 * are marked. Either table may be NULL, for a report that cannot answer: its figures and the changes are missing. */
PvaTable *pva_table_join(const PvaTable *a, const PvaTable *b);
