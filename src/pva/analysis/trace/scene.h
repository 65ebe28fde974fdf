/* All that the charts of one trace draw from. Built on any thread, then immutable and reference counted. */
#pragma once

#include "pva/analysis/trace/folds.h"
#include "pva/analysis/trace/matches.h"

/* In a query's flags, beside those of layout.h. */
#define PVA_SCENE_FOLDED (1U << 3)
/* Folded if waits take most of the time, in either report. */
#define PVA_SCENE_FOLDED_IF_IDLE (1U << 4)
#define PVA_SCENE_IN_SECONDS (1U << 5)
#define PVA_SCENE_BSP (1U << 6)
#define PVA_SCENE_TILE_COUNTS (1U << 7)
#define PVA_SCENE_DEFAULTS (PVA_SCENE_FOLDED_IF_IDLE | PVA_SCENE_BSP | PVA_SCENE_TILE_COUNTS)

typedef struct {
  guint side;
  gboolean is_compared;
  PvaQuery query;
  PvaTraceLayout *layout;
  GArray *lanes;         /* see pva_trace_order_lanes() */
  const PvaFolds *folds; /* NULL when waits are not folded */
  PvaMatches *matches;   /* NULL without a search */
} PvaScene;

/* Of one side of a question. Reads `flags`, `mode`, `text`, `devices`, `lane_name` and `ipu_order`. What has not
 * changed since `previous`, an earlier scene of that report or NULL, is shared with it. */
PvaScene *pva_scene_new(const PvaQuestion *question, guint side, const PvaScene *previous, GCancellable *cancellable,
                        GError **error);
PvaScene *pva_scene_ref(const PvaScene *scene);
void pva_scene_unref(PvaScene *scene);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaScene, pva_scene_unref)

/* Whether it asks for each tile's timeline, and one of its lanes has those. */
gboolean pva_scene_has_bsp(const PvaScene *scene);
gboolean pva_same_lanes(const GArray *a, const GArray *b);
