/* Which rows of a table show, and in what order, once it is sorted, filtered and folded. */
#pragma once

#include "pva/base/table.h"

typedef struct {
  gboolean sorted;
  guint sort_column;
  gboolean descending;
  const char *filter;   /* keeps rows with this in a text cell, their ancestors and their descendants */
  gboolean only_marked; /* keeps marked rows and their ancestors */
  const guint8 *folded; /* per row; NULL shows every level. A filter opens the way to its matches. */
} PvaTableView;

typedef struct {
  PvaTable *table;
  guint32 *rows;
  guint n_rows;
  guint n_counted; /* the top-level rows that pass the filter */
  gint64 *totals;  /* per column, over those rows; missing where the column has no total */
} PvaTableOrder;

PvaTableOrder *pva_table_order_new(const PvaTable *table, const PvaTableView *view);
void pva_table_order_free(PvaTableOrder *order);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaTableOrder, pva_table_order_free)

/* For each row, the index one past its last descendant. */
guint32 *pva_table_subtree_ends(const PvaTable *table);
