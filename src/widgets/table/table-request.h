/* The part of a table view's work that runs on the loader thread: get the table, find the row to select, put the rows
 * in order. */
#pragma once

#include "pva/analysis/query.h"
#include "pva/base/table-order.h"

typedef struct {
  PvaTableFunc func;
  PvaQuestion *question; /* when there is no table yet */
  PvaTable *table;
  PvaLink link; /* the row to select, by its link or by its index */
  guint row;
  gboolean reveals;  /* unfolds the way to that row */
  PvaTableView view; /* owns its filter */
  guint8 *folded;    /* NULL to start as the table says */
  guint position;    /* the result: where the selected row is listed, or PVA_NONE */
  PvaTableAsker asker;
  char *sort_key;
  PvaTable *sort_table; /* a table with the same rows, to sort by instead; may be NULL */
  gboolean rewinds;     /* scrolls to the top */
} TsTableRequest;

/* Leaves it empty, selecting nothing. */
void ts_table_request_clear(TsTableRequest *request);
/* Copies what is asked for, but neither the view nor the folds. */
TsTableRequest *ts_table_request_copy(const TsTableRequest *request);
void ts_table_request_free(TsTableRequest *request);
/* A PvaJob's `compute`; the answer is a PvaTableOrder. */
gpointer ts_table_request_compute(gpointer data, GCancellable *cancellable, GError **error);
