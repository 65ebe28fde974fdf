#include "pva/model/liveness.h"

#include "pva/model/reader.h"

PVA_DEFINE_READER_PART(PvaLiveness, liveness, PVA_HAS_LIVENESS, N_("Reading liveness"))

PvaLiveness *pva_liveness_new(guint32 n_steps, guint32 n_classes) {
  PvaLiveness *liveness = g_new(PvaLiveness, 1);
  *liveness = (PvaLiveness){
      .n_steps = n_steps,
      .steps = g_new(PvaLivenessStep, n_steps + 1),
      .n_classes = n_classes,
      .classes = g_new0(PvaLiveClass, n_classes + 1),
      .ranges = g_array_new(FALSE, FALSE, sizeof(PvaLiveRange)),
      .not_always_live = g_new0(gint64, n_steps + 1),
      .device_deltas = g_array_new(FALSE, FALSE, sizeof(PvaLivenessDelta)),
  };
  for (guint32 step = 0; step < n_steps; step++)
    liveness->steps[step] = (PvaLivenessStep){PVA_NONE, PVA_NONE};
  return liveness;
}

void pva_liveness_free(PvaLiveness *liveness) {
  g_free(liveness->steps);
  g_free(liveness->classes);
  g_array_unref(liveness->ranges);
  g_free(liveness->not_always_live);
  g_array_unref(liveness->device_deltas);
  g_free(liveness);
}

static int by_class_and_step(gconstpointer left, gconstpointer right) {
  const PvaLiveRange *a = left;
  const PvaLiveRange *b = right;
  return a->live_class != b->live_class ? PVA_COMPARE(a->live_class, b->live_class)
                                        : PVA_COMPARE(a->steps.first, b->steps.first);
}

void pva_liveness_finish(PvaLiveness *liveness) {
  g_array_sort(liveness->ranges, by_class_and_step);
  PvaLiveRange *ranges = (PvaLiveRange *)liveness->ranges->data;
  guint n_kept = 0;
  for (guint i = 0; i < liveness->ranges->len; i++) {
    PvaLiveRange range = ranges[i];
    range.steps.end = MIN(range.steps.end, liveness->n_steps);
    if (range.live_class >= liveness->n_classes || range.steps.first >= range.steps.end)
      continue;
    PvaLiveClass *live_class = &liveness->classes[range.live_class];
    if (live_class->n_ranges && range.steps.first <= ranges[n_kept - 1].steps.end) {
      ranges[n_kept - 1].steps.end = MAX(ranges[n_kept - 1].steps.end, range.steps.end);
      continue;
    }
    if (live_class->n_ranges++ == 0)
      live_class->first_range = n_kept;
    ranges[n_kept++] = range;
  }
  g_array_set_size(liveness->ranges, n_kept);
  liveness->peak_step = pva_peak_of(liveness->not_always_live, liveness->n_steps);
}

gboolean pva_liveness_is_always_live(const PvaLiveness *liveness, guint32 live_class) {
  return live_class < liveness->n_classes && liveness->classes[live_class].is_always_live;
}

const PvaLiveRange *pva_liveness_ranges(const PvaLiveness *liveness, guint32 live_class, guint *n_ranges) {
  *n_ranges = live_class < liveness->n_classes ? liveness->classes[live_class].n_ranges : 0;
  return *n_ranges ? &g_array_index(liveness->ranges, PvaLiveRange, liveness->classes[live_class].first_range) : NULL;
}

static int overlap(const void *key, const void *element) {
  const PvaRange *wanted = key;
  const PvaRange *steps = &((const PvaLiveRange *)element)->steps;
  return wanted->end <= steps->first ? -1 : wanted->first >= steps->end;
}

static gboolean is_live_within(const PvaLiveness *liveness, guint32 live_class, PvaRange steps) {
  guint n_ranges;
  const PvaLiveRange *ranges = pva_liveness_ranges(liveness, live_class, &n_ranges);
  return pva_liveness_is_always_live(liveness, live_class) ||
         (ranges && bsearch(&steps, ranges, n_ranges, sizeof *ranges, overlap));
}

gboolean pva_liveness_is_live(const PvaLiveness *liveness, guint32 live_class, guint32 step) {
  return is_live_within(liveness, live_class, (PvaRange){step, step + 1});
}

gboolean pva_liveness_interferes(const PvaLiveness *liveness, guint32 a, guint32 b) {
  if (pva_liveness_is_always_live(liveness, a))
    return is_live_within(liveness, b, (PvaRange){0, liveness->n_steps});
  guint n_ranges;
  const PvaLiveRange *ranges = pva_liveness_ranges(liveness, a, &n_ranges);
  for (guint i = 0; i < n_ranges; i++)
    if (is_live_within(liveness, b, ranges[i].steps))
      return TRUE;
  return FALSE;
}

gint64 *pva_liveness_device_curve(const PvaLiveness *liveness, guint32 device) {
  gint64 *curve = g_new0(gint64, liveness->n_steps + 1);
  for (guint i = 0; i < liveness->device_deltas->len; i++) {
    const PvaLivenessDelta *delta = &g_array_index(liveness->device_deltas, PvaLivenessDelta, i);
    if ((delta->device == device || delta->device == PVA_NONE) && delta->step < liveness->n_steps)
      curve[delta->step] = pva_add(curve[delta->step], delta->bytes);
  }
  for (guint32 step = 1; step < liveness->n_steps; step++)
    curve[step] = pva_add(curve[step], curve[step - 1]);
  return curve;
}

guint32 pva_liveness_find_program(const PvaLiveness *liveness, guint32 program) {
  for (guint32 step = 0; step < liveness->n_steps; step++)
    if (liveness->steps[step].program == program)
      return step;
  return PVA_NONE;
}

guint32 pva_liveness_model_peak(const PvaLiveness *liveness, const gint64 *curve) {
  guint32 peak = 0;
  for (guint32 step = 1; step < liveness->n_steps; step++)
    if (curve[step] > curve[peak] && !pva_range_has(liveness->profiler_steps, step))
      peak = step;
  return peak;
}

guint32 pva_peak_of(const gint64 *values, guint32 n) {
  guint32 peak = 0;
  for (guint32 i = 1; i < n; i++)
    if (values[i] > values[peak])
      peak = i;
  return peak;
}
