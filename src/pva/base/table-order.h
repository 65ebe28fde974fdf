/* Which rows of a table show, and in what order, once it is sorted, filtered and folded. */
#pragma once

#include "pva/base/table.h"

typedef struct {
  gboolean sorted;
  guint sort_column;
  gboolean descending;
  const char *filter;      /* keeps rows with this in a text cell, their ancestors and their descendants */
  gboolean only_marked;    /* keeps marked rows and their ancestors */
  const guint8 *folded;    /* per row; NULL shows every level. A filter unfolds the ancestors of its matches. */
  const PvaTable *sort_by; /* a table with the same rows that `sort_column` is of; NULL for this one */
} PvaTableView;

typedef struct {
  PvaTable *table;
  guint32 *rows;
  guint n_rows;
  guint n_counted; /* the rows that pass the filter and lie below no other that does */
  gint64 *totals;  /* per column, over those rows; missing where the column has no total */
  gint64 *lowest;  /* per column, over the whole table, and 0 included */
  gint64 *highest;
} PvaTableOrder;

PvaTableOrder *pva_table_order_new(const PvaTable *table, const PvaTableView *view);
void pva_table_order_free(PvaTableOrder *order);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaTableOrder, pva_table_order_free)

/* Where a row is listed, or PVA_NONE. */
guint pva_table_order_find(const PvaTableOrder *order, guint row);

/* For `folded`: as the table starts. */
guint8 *pva_table_first_folds(const PvaTable *table);
/* Unfolds the ancestors of a row, if there is such a row. */
void pva_table_unfold_to(const PvaTable *table, guint8 *folded, guint row);

/* For each row, the index one past its last descendant. */
guint32 *pva_table_subtree_ends(const PvaTable *table);
