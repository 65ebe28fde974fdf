/* A set of changes, applied to the liveness of each tile. Used by one thread at a time. */
#pragma once

#include "pva/analysis/plan/effects.h"

typedef struct PvaTrial PvaTrial;

/* Borrows the inventory. It starts without changes. */
PvaTrial *pva_trial_new(const PvaInventory *inventory);
void pva_trial_free(PvaTrial *trial);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaTrial, pva_trial_free)

/* Replaces the changes. It borrows them. */
void pva_trial_set(PvaTrial *trial, PvaEffects *const *changes, guint n_changes);
/* The same, but those after the first `n_certain` only free memory, and add none. So no choice among them needs less.
 */
void pva_trial_set_best_case(PvaTrial *trial, PvaEffects *const *changes, guint n_changes, guint n_certain);

/* Estimates are off by up to about this much of what is then needed. */
#define PVA_PLAN_MARGIN_PERCENT 8
static inline gint64 pva_capacity_with_margin(gint64 capacity) {
  return capacity - capacity / 100 * PVA_PLAN_MARGIN_PERCENT;
}
/* It starts as the inventory's. */
void pva_trial_set_capacity(PvaTrial *trial, gint64 capacity);

/* The bytes with gaps that a tile would need. */
gint64 pva_trial_need(PvaTrial *trial, guint32 tile);
/* A tile's live bytes at each step, until the next call. */
const gint64 *pva_trial_curve(PvaTrial *trial, guint32 tile);
/* Adds what is live at a tile's peak, and returns its sum. Either array may be NULL. */
gint64 pva_trial_add_peak(PvaTrial *trial, guint32 tile, gint64 *by_item, gint64 by_role[PVA_N_ROLES]);

typedef struct {
  guint32 worst_tile;
  gint64 bytes;   /* that it needs */
  guint32 n_over; /* 0 without a capacity */
} PvaOutcome;

/* Over the whole model. `bytes_by_tile` may be NULL, which is quicker. */
PvaOutcome pva_trial_outcome(PvaTrial *trial, gint64 *bytes_by_tile);
/* Whether no tile is over the capacity. It tries first the tiles that were over in earlier calls. */
gboolean pva_trial_fits(PvaTrial *trial);
/* The same for those tiles alone, which is quick, and FALSE only where the other is. */
gboolean pva_trial_may_fit(PvaTrial *trial);
/* The most by which the batch can be multiplied in steps of 1 / `unit`, counted in those steps; 0 if none fits, and
 * missing if nothing grows with it. */
gint64 pva_trial_largest_batch(PvaTrial *trial, gint64 unit);
