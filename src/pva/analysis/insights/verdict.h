/* Whether the model fits, in plain words. */
#pragma once

#include "pva/analysis/insights/story.h"

typedef enum {
  PVA_FIT_UNKNOWN, /* the report has no memory figures, or states no capacity */
  PVA_FIT_YES,
  PVA_FIT_NO,
} PvaFit;

/* What is not known is PVA_MISSING or PVA_NONE. */
typedef struct {
  PvaStory story; /* its shares add up to what the worst tile needs */
  PvaFit fit;
  guint32 n_tiles_over;
  gint64 capacity;
  /* Of the worst tile: */
  guint32 worst_tile;
  gint64 bytes;
  gint64 bytes_with_gaps;
  guint32 peak_step;         /* as compiled */
  gint64 peak_bytes;         /* live at that step */
  gboolean peak_is_profiler; /* the profiler's buffer is most of what is not always live there */
  guint32 model_peak_step;   /* see pva_model_peak_new() */
  gint64 model_peak_bytes;
} PvaVerdict;

extern const PvaPart pva_verdict_part;
/* Any report has one. Fails only when its memory figures are damaged, or on cancellation. */
const PvaVerdict *pva_report_verdict(PvaReport *report, GError **error);
