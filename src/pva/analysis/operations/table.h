/* The table of operations, and the details of some of its rows. */
#pragma once

#include "pva/analysis/program/matched-table.h"

typedef enum { PVA_GROUP_FLAT, PVA_GROUP_BY_SCOPE, PVA_GROUP_BY_TYPE } PvaGrouping;

/* Reads `text` (the layer; NULL for the first that the reports share), `mode` (a PvaGrouping), `tiles` and the peaks.
 * The ids are indices of operations, that of the rest included; a group has none. The costliest come first, or the most
 * changed. */
PvaMatchedTable *pva_operations_table(const PvaQuestion *question, GCancellable *cancellable, GError **error);
/* Its table, as a PvaTableAsker that ignores `func`. */
PvaTable *pva_ask_operations(const PvaQuestion *question, PvaTableFunc func, GCancellable *cancellable, GError **error);
/* The layers of either report, those that both have first. Blocks. */
GStrv pva_question_layers(const PvaQuestion *question);
/* The operations of a row and of those below it. Never NULL. */
PvaIdSet *pva_operations_of_row(const PvaMatchedTable *summary, guint side, guint row);

/* These read `text` (the layer) and `ids` (indices of operations). */
PvaFacts *pva_operation_facts(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);
PvaFacts *pva_operation_debug_facts(PvaReport *report, const PvaQuery *query, GCancellable *cancellable,
                                    GError **error);
/* Askers (see query.h) that put a question of details.h to those programs. The last ignores `func`, and gives their
 * part of the program tree. */
PvaPlot *pva_operations_ask_plot(const PvaQuestion *question, PvaPlotFunc func, GCancellable *cancellable,
                                 GError **error);
PvaTable *pva_operations_ask_table(const PvaQuestion *question, PvaTableFunc func, GCancellable *cancellable,
                                   GError **error);
PvaTable *pva_operations_ask_tree(const PvaQuestion *question, PvaTableFunc func, GCancellable *cancellable,
                                  GError **error);
/* The index of the operation that a context, a program, a step or a tensor belongs to; or PVA_NONE. Blocks. */
guint32 pva_link_operation(PvaReport *report, const char *layer, PvaLink link);
