/* Long waits, folded away. A chart's x coordinate is the time, less what is folded before it. */
#pragma once

#include "pva/model/trace/trace.h"

typedef struct {
  gint64 from;
  gint64 to;
  double x; /* of `from` */
} PvaFold;

typedef struct {
  GArray *folds; /* PvaFold, in order */
  double width;  /* that each takes up */
  gint64 waiting;
} PvaFolds;

/* The long stretches of the execution in which no lane computes or moves data. */
const PvaFolds *pva_report_folds(PvaReport *report, GError **error);

/* With NULL for `folds`, x coordinates are times. */
double pva_folds_to_x(const PvaFolds *folds, double time);
double pva_folds_to_time(const PvaFolds *folds, double x);
/* The first fold that ends after `time`; it may be one past the last. */
guint pva_folds_find(const PvaFolds *folds, double time);
/* The times at the `n_columns` + 1 edges of equal columns between two x coordinates. */
double *pva_folds_edges(const PvaFolds *folds, double from, double to, guint n_columns);

static inline const PvaFold *pva_folds_nth(const PvaFolds *folds, guint n) {
  return &g_array_index(folds->folds, PvaFold, n);
}
