/* The program tree with the cost of each node; for two reports, aligned as a diff. */
#pragma once

#include "pva/analysis/program/matched-table.h"

typedef enum {
  PVA_TREE_LABELLED = 1 << 4, /* names also say what a root is, which branch a child is, and the repeat count */
  PVA_TREE_SPLIT = 1 << 5,    /* two reports get a table each */
  PVA_TREE_NUMBERED = 1 << 6, /* for a terminal: ids, estimates and executions are in view */
} PvaTreeFlags;

/* The ids are programs. Reads `flags`, `tiles` for the figures of those tiles alone, and `ids` for those programs
 * alone. A step counts as changed when its own code, estimate, FLOPs or repeat count differs, or the measured cycles of
 * one execution of a compute set or an exchange. The row to select at first is the largest change, or else the
 * costliest step that is no wait. A step that has moved has one row, where B has it. */
PvaMatchedTable *pva_program_tree(const PvaQuestion *question, GCancellable *cancellable, GError **error);

/* A PvaTableAsker that ignores `func`: the tree's table number `mode`. */
PvaTable *pva_ask_tree(const PvaQuestion *question, PvaTableFunc func, GCancellable *cancellable, GError **error);

/* The row of a liveness step of one report, or PVA_NONE. */
guint pva_tree_find_step(const PvaMatchedTable *tree, guint side, guint32 step);
/* The rows (guint32) whose name or type contains `text`, or whose step it is the number of, in any of the tables. */
GArray *pva_tree_search(const PvaMatchedTable *tree, const char *text);

/* Sets the byte of each row that came from the same call in `layer` as `row` did, in the report of `side`. Returns the
 * call's debug context, or 0 when the row has none there. Blocks. */
guint32 pva_tree_mark_call(const PvaMatchedTable *tree, PvaReport *report, guint side, guint row, const char *layer,
                           guint8 *marks);
/* The program that a link stands for, or PVA_NONE. Blocks. */
guint32 pva_link_program(PvaReport *report, PvaLink link);
