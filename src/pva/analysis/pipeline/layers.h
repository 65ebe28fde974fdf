/* A model's layers, in the order of its forward pass, each with its backward pass and its share of the update. */
#pragma once

#include "pva/analysis/pipeline/layer-names.h"
#include "pva/base/id-set.h"
#include "pva/model/graph/graph.h"
#include "pva/model/programs.h"

#define PVA_MAX_LAYERS 1024

/* A layer with a scope of its own; or a loop, such as jax.lax.scan, whose rounds are layers that cost the same. */
typedef struct {
  const char *scope;
  PvaRange layers;
  gint64 carried_bytes; /* from one round of a loop to the next */
  /* Programs in the middle of its two passes; the second may be PVA_NONE. */
  guint32 forward_program, backward_program;
  gint64 time, forward_time, flops; /* of one run, as far as they are known */
} PvaLayerGroup;

typedef struct {
  guint32 n_layers; /* at least 2 */
  const char **names;
  GArray *groups; /* PvaLayerGroup */
  /* Of the times: cycles, nanoseconds or FLOPs, whichever the report has first. Bytes where it has none. */
  PvaUnit unit;
  gboolean is_measured;
  gboolean lacks_flops; /* of some operation */
  gboolean is_training;
  gint64 micro_batches;         /* the rounds of a device's loop around all layers, or 1 */
  gint64 rest_time, rest_flops; /* of what belongs to no layer */

  const PvaPrograms *programs;
  const PvaGraph *graph; /* where the programs are its nodes; else NULL */
  guint32 *of_program;   /* a group, or PVA_NONE */
  guint8 *is_forward;    /* by program */
  PvaLayerNames *scopes;
  guint32 n_scopes;
  guint32 *of_scope; /* a group, by the index in `scopes` */
  PvaStrings *strings;
} PvaLayers;

/* Fails, saying how to name them, when the scopes do not give two layers that follow one another. Blocks. */
const PvaLayers *pva_report_layers(PvaReport *report, GError **error);

static inline PvaLayerGroup *pva_layers_group(const PvaLayers *layers, guint32 n) {
  return &g_array_index(layers->groups, PvaLayerGroup, n);
}
static inline guint32 pva_group_size(const PvaLayerGroup *group) {
  return group->layers.end - group->layers.first;
}
/* One layer's part of a figure of its group. The parts add up. */
static inline gint64 pva_layer_share(const PvaLayerGroup *group, guint32 layer, gint64 figure) {
  return figure / pva_group_size(group) + (layer - group->layers.first < figure % pva_group_size(group));
}
/* The group that a scope or a tensor's name mentions, or PVA_NONE. */
guint32 pva_layers_find(const PvaLayers *layers, const char *path);
/* "layer_0 to layer_3", translated. */
char *pva_layers_describe(const PvaLayers *layers, PvaRange range);
