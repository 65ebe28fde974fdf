/* What one change does to each tensor. */
#pragma once

#include "pva/analysis/plan/scope-set.h"

typedef struct {
  guint32 item;
  double scale;       /* of its size */
  double share;       /* of that, which is held at a time; 0 when it is gone */
  const GArray *away; /* PvaRange, in order: it is not held during those that its life spans. May be NULL */
  guint32 until;      /* it is held at least up to this step, and is never away; or 0 */
  double added;       /* so many times its size more is held, during: */
  PvaRange added_steps;
  guint8 adds_gradient;         /* that is the sum of its gradients */
  guint8 is_added_to_results;   /* in memory that is set aside for results, unless those shrink */
  guint8 is_donated;            /* a result, which then overwrites its argument */
  guint8 is_written_throughout; /* a result, which then has no memory to lend */
  guint8 is_spread;
  guint8 is_fetched; /* such tensors come back one at a time, so a tile keeps room for the largest */
} PvaEffect;

#define PVA_NO_EFFECT(id) ((PvaEffect){(id), 1, 1})

typedef struct {
  PvaPlanChange change; /* its subject is a copy */
  PvaScopeSet *scopes;  /* NULL unless the subject is scopes */
  GArray *effects;      /* PvaEffect; an item may have several */
  GPtrArray *gaps;      /* owns the arrays `away` */
} PvaEffects;

/* Fails for a change that names nothing, or that the report cannot have. A change that the back end would undo has no
 * effects. */
PvaEffects *pva_effects_new(const PvaInventory *inventory, const PvaPlanChange *change, GError **error);
void pva_effects_free(PvaEffects *effects);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaEffects, pva_effects_free)

/* Whether the device would undo a change of this kind, or has no use for it. */
gboolean pva_change_is_futile(const PvaInventory *inventory, PvaAdviceKind kind);
static inline gboolean pva_change_is_of_optimiser(const PvaPlanChange *change) {
  return change->kind == PVA_ADVICE_SHARD ||
         (change->kind == PVA_ADVICE_OFFLOAD &&
          (g_str_equal(change->subject, PVA_OPTIMISER) || g_str_equal(change->subject, "optimizer")));
}

/* The result is valid until the next is added. */
PvaEffect *pva_effects_add(PvaEffects *effects, guint32 item);
/* In recompute.c: drops what the scopes keep for the backward pass, but for their inputs. */
void pva_drop_kept_activations(const PvaInventory *inventory, PvaEffects *effects);
