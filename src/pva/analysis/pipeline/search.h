/* Finds the best boundaries between stages, exactly. A `capacity` that is missing holds anything. */
#pragma once

#include "pva/analysis/pipeline/stage-costs.h"

typedef struct {
  guint32 n_stages;
  guint32 *firsts; /* the first layer of each stage, and then the number of layers */
  gboolean recomputes;
} PvaBoundaries;

static inline PvaStageShape pva_boundaries_stage(const PvaBoundaries *boundaries, guint32 n) {
  return (PvaStageShape){
      {boundaries->firsts[n], boundaries->firsts[n + 1]}, boundaries->n_stages - 1 - n, boundaries->recomputes};
}
static inline void pva_boundaries_clear(PvaBoundaries *boundaries) {
  g_clear_pointer(&boundaries->firsts, g_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PvaBoundaries, pva_boundaries_clear)

/* Of the splits that fit, that whose slowest stage is quickest, and of those the most even. If none fits, or without
 * times, that whose fullest stage is smallest. `n_stages` is from 1 to the number of layers. */
PvaBoundaries pva_find_best_split(const PvaStageCosts *costs, guint32 n_stages, gint64 capacity);
/* 0 if no number of stages fits. Needs `own`. */
guint32 pva_find_least_stages(const PvaStageCosts *costs, gint64 capacity);
/* The time of the slowest stage. */
gint64 pva_boundaries_slowest(const PvaStageCosts *costs, const PvaBoundaries *boundaries);
