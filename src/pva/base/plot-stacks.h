/* A plot made ready to draw: its visible series piled into stacks, each with a pyramid of minima, maxima and sums,
 * so that any range is summarised in logarithmic time. */
#pragma once

#include "pva/base/plot.h"

typedef struct {
  gint64 min;
  gint64 max;
  guint32 max_at; /* the first position that holds the maximum */
  guint32 count;  /* points that are not missing; when 0, the rest means nothing */
  double sum;
  double sum_of_squares;
} PvaRangeStats;

typedef struct {
  GArray *members;   /* guint: indices of series, from the bottom up */
  gint64 *totals;    /* per point */
  GPtrArray *levels; /* arrays of PvaRangeStats */
} PvaStack;

typedef struct {
  PvaPlot *plot;
  GArray *stacks; /* PvaStack, in drawing order */
} PvaPlotStacks;

/* `hidden` holds the names of series to leave out, and may be NULL. */
PvaPlotStacks *pva_plot_stacks_new(const PvaPlot *plot, const char *const *hidden);
void pva_plot_stacks_free(PvaPlotStacks *shape);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaPlotStacks, pva_plot_stacks_free)

/* Over the positions from `first` up to `end`, which is at most the number of points. */
PvaRangeStats pva_stack_range_stats(const PvaStack *stack, guint32 first, guint32 end);
double pva_range_stats_mean(const PvaRangeStats *summary);
/* The standard deviation of the whole population. */
double pva_range_stats_deviation(const PvaRangeStats *summary);
