/* The part of the page's work that runs on the loader thread whenever the search or the selection changes: which rows
 * of the tree match, and which came from the same call as the selected one. */
#pragma once

#include "pva/analysis/program/matched-table.h"

typedef struct {
  PvaQuestion *reports;
  PvaMatchedTable *tree;
  char *text;      /* the search; NULL for none */
  GArray *matches; /* its rows; found unless they are given */
  char *layer;     /* NULL for none */
  guint rows[2];   /* the selected row in each report */
  /* The results: */
  GBytes *highlights;
  guint n_related;
} TsHighlights;

void ts_highlights_free(gpointer data);
/* A PvaJob's `compute`, whose answer is the question. */
gpointer ts_highlights_compute(gpointer data, GCancellable *cancellable, GError **error);
