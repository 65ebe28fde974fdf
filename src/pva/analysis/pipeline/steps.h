/* A report's programs in the order in which they run, each with its scope, its pass and its cost. Private to this
 * folder. */
#pragma once

#include "pva/analysis/pipeline/layers.h"
#include "pva/model/debug/debug.h"

typedef struct {
  guint32 program;
  guint32 scope; /* in the layers' strings */
  guint32 loop;  /* the group of the loop over layers that it is or lies in, or PVA_NONE */
  guint32 outer; /* the outermost other loop with a fixed count around it, or PVA_NONE */
  PvaDirection direction;
  gboolean computes;
  double weight; /* a cost that is above 0, and the same in every run */
  gint64 time, flops;
} Step;

typedef struct {
  PvaReport *report;
  PvaLayers *layers;
  const PvaDebug *debug;
  GHashTable *weight_sizes;
  GArray *steps; /* Step, as the program tree is walked depth first */
  guint8 *is_seen;
  /* Positions in `steps` of loops over layers: the first and the last of each pass, or PVA_NONE. */
  guint32 first_loops[2], last_loops[2];
  GPtrArray *peeled; /* by group of a loop: how the scopes of the rounds that were peeled off it start, or NULL */
} Survey;

static inline Step *step_at(const Survey *survey, guint32 n) {
  return &g_array_index(survey->steps, Step, n);
}

/* Fills in the steps, the groups of the loops over layers, and what the layers say of passes and units. */
void pva_survey_steps(Survey *survey);
/* Returns its index. */
guint32 pva_layers_add_group(PvaLayers *layers, const char *scope, gint64 count, gint64 carried_bytes);
