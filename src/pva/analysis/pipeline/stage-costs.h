/* What any run of layers would cost as a stage of a pipeline. Bytes are those of a device's fullest tile. */
#pragma once

#include "pva/analysis/pipeline/layers.h"

/* A sum is an array with an entry for each layer and one more: that of all the layers before it. */
typedef struct {
  guint32 n_layers;
  gint64 *time, *forward_time; /* sums; all 0 where the report has neither time nor FLOPs */

  /* The rest is of memory. Without figures for that, `own` is NULL and `no_memory` says why. */
  char *no_memory;
  gint64 *own;      /* [first * n_layers + last]: the layers, with what they share and what belongs to no layer */
  gint64 *saved;    /* a sum: what a stage keeps of each micro-batch that is on its way through the later stages */
  gint64 *crossing; /* by layer: the tensors that a boundary before it would cut; 0 at both ends */
  gboolean has_gradients; /* that cross each boundary the other way */
  gint64 whole;           /* all layers on one device, which is no pipeline */
  gint64 least;           /* of any stage: an IPU's interleaved region starts high, however little lies below it */
  /* A stage holds 1 + per_later_stage * (the stages after it) micro-batches, but no more than `most_in_flight`. */
  gint64 per_later_stage, most_in_flight;
  gboolean may_recompute; /* it may keep only their inputs, and run its forward pass again */
  guint32 *devices;       /* by layer: where it lies now */
} PvaStageCosts;

/* Fails as pva_report_layers() does. Blocks. */
const PvaStageCosts *pva_report_stage_costs(PvaReport *report, GError **error);

typedef struct {
  PvaRange layers;
  guint32 n_later; /* stages after it */
  gboolean recomputes;
} PvaStageShape;

/* The last stage's backward pass follows its forward pass at once, so it never recomputes. */
static inline gint64 pva_stage_time(const PvaStageCosts *costs, PvaStageShape stage) {
  gint64 again = costs->forward_time[stage.layers.end] - costs->forward_time[stage.layers.first];
  return pva_add(costs->time[stage.layers.end] - costs->time[stage.layers.first],
                 stage.recomputes && stage.n_later > 0 ? again : 0);
}
/* These two need `own`. The first is part of the second: its stash, and the tensors that cross its boundaries. */
gint64 pva_stage_stash_bytes(const PvaStageCosts *costs, PvaStageShape stage);
gint64 pva_stage_bytes(const PvaStageCosts *costs, PvaStageShape stage);
