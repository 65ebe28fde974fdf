#include "pva/analysis/trace/folds.h"

/* A pause shorter than this, such as an ordinary sync, is part of the work around it. */
#define SHORTEST_WAIT 1024
/* A wait is folded when it is longer than this share of a run's work. */
#define LONG_WAIT_SHARE 0.02
#define MAX_SHARE_OF_FOLDS 0.2

typedef struct {
  gint64 from;
  gint64 to;
} Stretch;

static gboolean is_waiting(PvaStepKind kind) {
  return pva_step_is_sync(kind) || kind == PVA_STEP_STREAM_COPY_BEGIN || kind == PVA_STEP_STREAM_COPY_END ||
         kind == PVA_STEP_HOST;
}

static void add_stretch(GArray *stretches, Stretch next) {
  Stretch *last = stretches->len ? &g_array_index(stretches, Stretch, stretches->len - 1) : NULL;
  if (last && next.from < last->to + SHORTEST_WAIT && last->from < next.to + SHORTEST_WAIT)
    *last = (Stretch){MIN(last->from, next.from), MAX(last->to, next.to)};
  else
    g_array_append_val(stretches, next);
}

static int earlier_first(gconstpointer a, gconstpointer b) {
  return PVA_COMPARE(((const Stretch *)a)->from, ((const Stretch *)b)->from);
}

static GArray *find_work(const PvaTrace *trace) {
  g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Stretch));
  for (guint i = 0; i < trace->lanes->len; i++) {
    const PvaLane *lane = pva_trace_lane(trace, i);
    for (const PvaEvent *event = pva_lane_event(lane, 0), *end = event + lane->events->len; event < end; event++)
      if (!is_waiting(pva_event_action(trace, event)->kind))
        add_stretch(all, (Stretch){event->from, event->to});
  }
  g_array_sort(all, earlier_first);
  GArray *work = g_array_new(FALSE, FALSE, sizeof(Stretch));
  for (guint i = 0; i < all->len; i++)
    add_stretch(work, g_array_index(all, Stretch, i));
  return work;
}

static PvaFolds *new_folds(void) {
  PvaFolds *folds = g_new0(PvaFolds, 1);
  folds->folds = g_array_new(FALSE, FALSE, sizeof(PvaFold));
  return folds;
}

static gpointer build(PvaReport *report, GError **error) {
  const PvaTrace *trace = pva_report_trace(report, error);
  if (!trace)
    return NULL;
  g_autoptr(GArray) work = find_work(trace);
  gint64 working = 0;
  for (guint i = 0; i < work->len; i++)
    working += g_array_index(work, Stretch, i).to - g_array_index(work, Stretch, i).from;
  double long_wait = MAX(working * LONG_WAIT_SHARE / MAX(trace->runs->len, 1), SHORTEST_WAIT);
  PvaFolds *folds = new_folds();
  for (guint i = 0; working > 0 && i <= work->len; i++) {
    PvaFold fold = {i > 0 ? g_array_index(work, Stretch, i - 1).to : 0,
                    i < work->len ? g_array_index(work, Stretch, i).from : trace->duration};
    if (fold.to - fold.from > long_wait)
      g_array_append_val(folds->folds, fold);
  }
  folds->width = MIN(long_wait, working * MAX_SHARE_OF_FOLDS / MAX(folds->folds->len, 1));
  for (guint i = 0; i < folds->folds->len; i++) {
    PvaFold *fold = &g_array_index(folds->folds, PvaFold, i);
    fold->x = fold->from - folds->waiting + i * folds->width;
    folds->waiting += fold->to - fold->from;
  }
  return folds;
}

static void free_folds(gpointer data) {
  g_array_unref(((PvaFolds *)data)->folds);
  g_free(data);
}

static gpointer serialize(PvaIndex *index, PvaReport *report, gpointer part) {
  PvaFolds *folds = part ? part : new_folds();
  pva_index_array(index, folds->folds);
  PVA_INDEX_VALUE(index, folds->width);
  PVA_INDEX_VALUE(index, folds->waiting);
  return folds;
}

static gpointer load_folds(PvaReport *report, GError **error) {
  static const PvaIndexedPart part = {"folds", build, serialize, free_folds};
  const PvaTrace *trace = pva_report_trace(report, error);
  return trace ? pva_report_load_variant(report, &part, pva_trace_variant(trace).text, error) : NULL;
}

const PvaFolds *pva_report_folds(PvaReport *report, GError **error) {
  static const PvaPart part = {N_("Finding the long waits"), load_folds, free_folds, .is_same_for_all_runs = TRUE};
  return pva_report_get(report, &part, error);
}

/* How many folds start at or before an x coordinate or a time. */
static guint count_before(const PvaFolds *folds, double value, gboolean is_x) {
  guint low = 0;
  for (guint high = folds ? folds->folds->len : 0; low < high;) {
    guint middle = low + (high - low) / 2;
    const PvaFold *fold = pva_folds_nth(folds, middle);
    if ((is_x ? fold->x : fold->from) <= value)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

guint pva_folds_find(const PvaFolds *folds, double time) {
  guint n = count_before(folds, time, FALSE);
  return n > 0 && time < pva_folds_nth(folds, n - 1)->to ? n - 1 : n;
}

double pva_folds_to_x(const PvaFolds *folds, double time) {
  guint n = count_before(folds, time, FALSE);
  if (n == 0)
    return time;
  const PvaFold *fold = pva_folds_nth(folds, n - 1);
  return fold->x + (time >= fold->to ? folds->width + (time - fold->to)
                                     : folds->width * (time - fold->from) / (fold->to - fold->from));
}

double pva_folds_to_time(const PvaFolds *folds, double x) {
  guint n = count_before(folds, x, TRUE);
  if (n == 0)
    return x;
  const PvaFold *fold = pva_folds_nth(folds, n - 1);
  double within = x - fold->x;
  return within >= folds->width ? fold->to + (within - folds->width)
                                : fold->from + (fold->to - fold->from) * within / folds->width;
}

double *pva_folds_edges(const PvaFolds *folds, double from, double to, guint n_columns) {
  double *edges = g_new(double, n_columns + 1);
  for (guint i = 0; i <= n_columns; i++)
    edges[i] = pva_folds_to_time(folds, from + (to - from) * i / n_columns);
  return edges;
}
