/* The step that the Liveness page selects, in one report or two, to show the peak or something that a link names. */
#pragma once

#include "pva/analysis/memory/aligned-steps.h"

typedef struct {
  guint32 steps[2]; /* PVA_NONE for a report that cannot answer */
  guint32 n_steps[2];
  PvaLink subject;          /* a variable has become its tensor, or else the step at which it becomes live */
  gboolean is_always_live;  /* of a subject that is a tensor */
  PvaAlignedSteps *aligned; /* NULL unless two reports have steps */
} PvaLiveFocus;

/* Reads what pva_live_peak_step() reads. Without a `subject`, each report's own peak. With a step, a tensor or a
 * variable, the step that shows it in its own report, and the one that lines up with that in the other. */
PvaLiveFocus *pva_live_focus_new(const PvaQuestion *question, GError **error);
void pva_live_focus_free(PvaLiveFocus *focus);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaLiveFocus, pva_live_focus_free)
