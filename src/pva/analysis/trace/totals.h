/* The time of one report or two, summed by name into a tree: a flame graph without an order in time. Names nest by
 * their paths, and below that as their steps do. Two reports are matched through the counters in their names. */
#pragma once

#include "pva/analysis/trace/selection.h"

typedef struct {
  const char *name;
  guint32 parent; /* PVA_NONE for node 0, which holds everything */
  PvaInk ink;
  PvaLink link;     /* the longest step below it */
  gint64 longest;   /* that step's time */
  gint64 totals[2]; /* by report; summed over lanes */
  gint64 selves[2];
  /* Where it is drawn. Its own part is as wide as the larger of `selves`, so that what one report lacks still shows. */
  gint64 offset;
  gint64 width;
} PvaTotal;

typedef struct {
  guint n_sides;
  PvaUnit unit;
  GArray *nodes;   /* PvaTotal; a parent comes before its children */
  GPtrArray *rows; /* by depth, a GArray of guint32: nodes, by offset */
  PvaStrings *strings;
} PvaTotals;

/* Each query is a scope. */
PvaTotals *pva_totals_new(const PvaQuestion *question, GCancellable *cancellable, GError **error);
void pva_totals_free(PvaTotals *totals);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaTotals, pva_totals_free)

/* Appends to `nodes`, as guint32, those that are drawn and whose names hold `text`, row by row. */
void pva_totals_search(const PvaTotals *totals, const char *text, GArray *nodes);

static inline PvaTotal *pva_totals_node(const PvaTotals *totals, guint32 n) {
  return &g_array_index(totals->nodes, PvaTotal, n);
}
