#include "pva/analysis/memory/live-focus.h"

#include "pva/analysis/links.h"
#include "pva/analysis/memory/address-space.h"
#include "pva/analysis/memory/live-curves.h"
#include "pva/analysis/memory/live-step.h"

static gboolean is_always_live(PvaReport *report, guint32 tensor) {
  gint64 always_live = 0;
  g_autofree gint64 *curve = pva_live_curve(report, NULL, tensor, &always_live, NULL);
  return curve && always_live > curve[pva_peak_of(curve, pva_report_liveness(report, NULL)->n_steps)];
}

static guint32 find_step(PvaReport *report, PvaQuery query, PvaLink subject, guint32 *n_steps, GError **error) {
  const PvaLiveness *liveness = pva_report_liveness(report, error);
  if (!liveness)
    return PVA_NONE;
  *n_steps = liveness->n_steps;
  query.subject = subject;
  return query.subject.kind == PVA_LINK_LIVENESS_STEP && query.subject.id < liveness->n_steps
             ? query.subject.id
             : pva_live_peak_step(report, &query, error);
}

static PvaLink resolve(PvaReport *report, PvaLink link) {
  if (link.kind != PVA_LINK_VARIABLE)
    return link;
  guint32 tensor = pva_tensor_holding(report, link);
  if (tensor != PVA_NONE)
    return (PvaLink){PVA_LINK_TENSOR, link.side, tensor, link.tile};
  return pva_link_convert(report, &link, PVA_LINK_LIVENESS_STEP, NULL) ? link : PVA_NO_LINK;
}

PvaLiveFocus *pva_live_focus_new(const PvaQuestion *question, GError **error) {
  guint home = question->queries[0].subject.side && question->n_sides == 2;
  PvaLink subject = resolve(question->reports[home], question->queries[0].subject);
  PvaLiveFocus focus = {{PVA_NONE, PVA_NONE}, .subject = subject};
  g_autoptr(GError) failure = NULL;
  for (guint side = 0; side < MIN(question->n_sides, 2); side++)
    focus.steps[side] =
        find_step(question->reports[side], question->queries[side], side == home ? subject : PVA_NO_LINK,
                  &focus.n_steps[side], failure ? NULL : &failure);
  if (focus.steps[0] == PVA_NONE && focus.steps[1] == PVA_NONE) {
    g_propagate_error(error, g_steal_pointer(&failure));
    return NULL;
  }
  if (focus.steps[0] != PVA_NONE && focus.steps[1] != PVA_NONE)
    focus.aligned = pva_aligned_steps_new(question->reports[0], question->reports[1], NULL);
  if (focus.aligned && subject.kind != PVA_LINK_NONE)
    focus.steps[!home] = pva_aligned_steps_at(focus.aligned, !home, focus.aligned->positions[home][focus.steps[home]]);
  focus.is_always_live = subject.kind == PVA_LINK_TENSOR && is_always_live(question->reports[home], subject.id);
  return g_memdup2(&focus, sizeof focus);
}

void pva_live_focus_free(PvaLiveFocus *focus) {
  if (focus)
    pva_aligned_steps_free(focus->aligned);
  g_free(focus);
}
