#include "pva/base/plot-stacks.h"

#include <math.h>

#define FAN_OUT 16

static void merge(PvaRangeStats *into, const PvaRangeStats *part) {
  if (part->count == 0)
    return;
  if (into->count == 0 || part->max > into->max || (part->max == into->max && part->max_at < into->max_at)) {
    into->max = part->max;
    into->max_at = part->max_at;
  }
  into->min = into->count ? MIN(into->min, part->min) : part->min;
  into->count += part->count;
  into->sum += part->sum;
  into->sum_of_squares += part->sum_of_squares;
}

/* Level 0 is the points themselves. */
static void merge_node(PvaRangeStats *into, const PvaStack *stack, guint level, guint32 index) {
  if (level > 0) {
    merge(into, (const PvaRangeStats *)stack->levels->pdata[level - 1] + index);
    return;
  }
  gint64 value = stack->totals[index];
  if (value != PVA_MISSING)
    merge(into, &(PvaRangeStats){value, value, index, 1, value, (double)value * (double)value});
}

static void finish_stack(PvaStack *stack, const PvaPlot *plot) {
  stack->totals = pva_missing_new(plot->n_points);
  for (guint m = 0; m < stack->members->len; m++) {
    const gint64 *values = pva_plot_series(plot, g_array_index(stack->members, guint, m))->values;
    for (guint32 i = 0; i < plot->n_points; i++)
      stack->totals[i] = pva_add(stack->totals[i], values[i]);
  }
  for (guint32 n_nodes = plot->n_points / FAN_OUT; n_nodes > 0; n_nodes /= FAN_OUT) {
    PvaRangeStats *nodes = g_new0(PvaRangeStats, n_nodes);
    for (guint32 i = 0; i < n_nodes * FAN_OUT; i++)
      merge_node(&nodes[i / FAN_OUT], stack, stack->levels->len, i);
    g_ptr_array_add(stack->levels, nodes);
  }
}

static void clear_stack(gpointer data) {
  PvaStack *stack = data;
  g_array_unref(stack->members);
  g_free(stack->totals);
  g_ptr_array_unref(stack->levels);
}

PvaPlotStacks *pva_plot_stacks_new(const PvaPlot *plot, const char *const *hidden) {
  PvaPlotStacks *shape = g_new(PvaPlotStacks, 1);
  *shape = (PvaPlotStacks){pva_plot_ref(plot), g_array_new(FALSE, FALSE, sizeof(PvaStack))};
  g_array_set_clear_func(shape->stacks, clear_stack);
  guint open_stack = 0;
  for (guint s = 0; s < plot->series->len; s++) {
    const PvaSeries *series = pva_plot_series(plot, s);
    if (hidden && g_strv_contains(hidden, series->name))
      continue;
    if (series->stack == 0 || series->stack != open_stack) {
      PvaStack stack = {g_array_new(FALSE, FALSE, sizeof(guint)), NULL, g_ptr_array_new_with_free_func(g_free)};
      g_array_append_val(shape->stacks, stack);
    }
    open_stack = series->stack;
    g_array_append_val(g_array_index(shape->stacks, PvaStack, shape->stacks->len - 1).members, s);
  }
  for (guint i = 0; i < shape->stacks->len; i++)
    finish_stack(&g_array_index(shape->stacks, PvaStack, i), plot);
  return shape;
}

void pva_plot_stacks_free(PvaPlotStacks *shape) {
  if (!shape)
    return;
  g_array_unref(shape->stacks);
  pva_plot_unref(shape->plot);
  g_free(shape);
}

PvaRangeStats pva_stack_range_stats(const PvaStack *stack, guint32 first, guint32 end) {
  PvaRangeStats summary = {0};
  for (guint level = 0; first < end; level++, first /= FAN_OUT, end /= FAN_OUT) {
    while (first < end && first % FAN_OUT)
      merge_node(&summary, stack, level, first++);
    while (first < end && end % FAN_OUT)
      merge_node(&summary, stack, level, --end);
  }
  return summary;
}

double pva_range_stats_mean(const PvaRangeStats *summary) {
  return summary->count ? summary->sum / summary->count : 0;
}

double pva_range_stats_deviation(const PvaRangeStats *summary) {
  double mean = pva_range_stats_mean(summary);
  return summary->min == summary->max ? 0 : sqrt(MAX(0, summary->sum_of_squares / summary->count - mean * mean));
}
