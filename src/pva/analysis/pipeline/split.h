/* A model's layers divided among the stages of a pipeline, with each stage's figures and the verdict. */
#pragma once

#include "pva/analysis/pipeline/search.h"

/* What the report cannot tell is missing. */
typedef struct {
  PvaRange layers;
  gint64 bytes;       /* of its fullest tile */
  gint64 stash_bytes; /* the part of that which is its stash, or crosses its boundaries */
  gint64 time;        /* in the layers' unit, with an even share of what belongs to no layer */
  gint64 flops;
} PvaSplitStage;

typedef struct {
  PvaReport *report;
  const PvaLayers *layers;
  const PvaStageCosts *costs;
  gint64 capacity;       /* may be missing */
  gint64 compiled_bytes; /* of the report's fullest tile; may be missing */
  guint32 least_stages;  /* that fit; 0 if no number does, or that is not known */
  gint64 best_time;      /* of the slowest stage, before any boundary was moved */
  PvaBoundaries boundaries;
  PvaSplitStage *stages;
  guint32 slowest, fullest;
} PvaSplit;

/* The best split; see search.h. With 0 for `n_stages`: as many as the report has, else the least that fit, and at least
 * 2. With 0 for `capacity`: the report's. Blocks. */
PvaSplit *pva_split_new(PvaReport *report, guint32 n_stages, gint64 capacity, GError **error);
void pva_split_free(PvaSplit *split);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaSplit, pva_split_free)

/* None of the rest blocks. */

/* Has a stage other than the first start as near to `layer` as leaves each a layer. Returns whether it moved. */
gboolean pva_split_move(PvaSplit *split, guint32 stage, gint64 layer);

/* Moves every boundary. `firsts` has each stage's first layer, and then the number of layers. Returns FALSE, and moves
 * none, if they are of another number of stages or layers. Takes NULL. */
gboolean pva_split_move_all(PvaSplit *split, const PvaIdSet *firsts);

static inline gboolean pva_split_knows_fit(const PvaSplit *split) {
  return split->costs->own && split->capacity != PVA_MISSING;
}
static inline gboolean pva_split_is_over(const PvaSplit *split, guint32 stage) {
  return pva_split_knows_fit(split) && split->stages[stage].bytes > split->capacity;
}

char *pva_split_headline(const PvaSplit *split);
/* Whole sentences, the most important first. */
GStrv pva_split_findings(const PvaSplit *split);
/* A row for each stage. */
PvaTable *pva_split_to_table(const PvaSplit *split);
/* All of the above and the settings, as plain text. */
char *pva_split_to_text(const PvaSplit *split);
