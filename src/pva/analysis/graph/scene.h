/* A diagram as it is drawn: the boxes in view, the edges between them, and where everything lies. Lengths are pixels
 * at the size where text is 12 high. Built on one thread, then immutable and reference counted. */
#pragma once

#include "pva/analysis/graph/expansion.h"
#include "pva/analysis/graph/layout/buckets.h"
#include "pva/analysis/graph/layout/layout.h"

#define PVA_BOX_HEIGHT 36
#define PVA_HEADER_HEIGHT 24
#define PVA_LABEL_HEIGHT 14

typedef struct {
  GBytes *open;  /* see expansion.h */
  guint32 focus; /* only this item, and what is within `reach` edges before or after it; 0 for everything */
  guint reach;
  guint32 shown; /* an item that stays although its kind is hidden; 0 for none */
  gboolean hides_constants;
  gboolean hides_parameters;
  gboolean hides_shapes;
  gboolean is_horizontal;
  gboolean folds; /* a long backward pass runs back beside the forward pass */
  float spacing;  /* 1 is usual */
} PvaSceneOptions;

typedef struct {
  float x, y, width, height;
} PvaArea;

/* Boxes are in the order of their items, so each comes after the one around it. Box 0 is the whole picture. */
typedef struct {
  guint32 item;
  guint32 parent;
  guint32 depth;
  gboolean is_open;
  guint32 end; /* the boxes inside it are those after it and before this */
  PvaArea area;
} PvaBox;

/* One tensor on its way to one consumer. */
typedef struct {
  guint32 from, to; /* boxes */
  guint32 side;
  guint32 producer; /* a node of that side */
  guint32 edge;     /* of that side */
} PvaFlow;

/* All that goes from one box to another. */
typedef struct {
  guint32 from, to;
  PvaRange flows;       /* by side, then by producer */
  guint32 n_tensors[2]; /* by side */
  PvaRange route;
} PvaSceneEdge;

/* A part of an edge's way. Where there is a trunk, the edge follows it as far as the start of the branch. */
typedef struct {
  guint32 trunk, branch; /* lines */
} PvaLeg;

typedef struct {
  PvaStroke stroke; /* in a horizontal scene, x and y are swapped */
  guint32 edge;     /* the first that uses it */
  guint8 sides;     /* a bit for each side that uses it */
  guint8 has_head;
  guint8 is_bundle; /* it carries several tensors */
} PvaLine;

typedef struct {
  PvaArea area;
  guint32 edge;
} PvaLabel;

typedef struct {
  PvaDiagram *diagram;
  PvaSceneOptions options;
  guint32 *box_of;                 /* by item: its box, or the closed one that it is in; PVA_NONE when it is hidden */
  GArray *boxes;                   /* PvaBox */
  GArray *flows;                   /* PvaFlow */
  GArray *edges;                   /* PvaSceneEdge */
  PvaBuckets edges_from, edges_to; /* by box */
  GArray *legs;                    /* PvaLeg */
  GArray *lines;                   /* PvaLine */
  GArray *labels;                  /* PvaLabel */
  guint64 n_crossings;
} PvaScene;

/* Blocks. */
PvaScene *pva_scene_new(const PvaDiagram *diagram, const PvaSceneOptions *options, GCancellable *cancellable,
                        GError **error);
PvaScene *pva_scene_ref(const PvaScene *scene);
void pva_scene_unref(PvaScene *scene);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaScene, pva_scene_unref)

static inline PvaBox *pva_scene_box(const PvaScene *scene, guint32 id) {
  return &g_array_index(scene->boxes, PvaBox, id);
}
static inline PvaSceneEdge *pva_scene_edge(const PvaScene *scene, guint32 id) {
  return &g_array_index(scene->edges, PvaSceneEdge, id);
}
static inline PvaLine *pva_scene_line(const PvaScene *scene, guint32 id) {
  return &g_array_index(scene->lines, PvaLine, id);
}
static inline PvaFlow *pva_scene_flow(const PvaScene *scene, guint32 id) {
  return &g_array_index(scene->flows, PvaFlow, id);
}
static inline guint8 pva_scene_edge_sides(const PvaSceneEdge *edge) {
  return (edge->n_tensors[0] > 0) | (edge->n_tensors[1] > 0) << 1;
}
/* Whether an edge ends in a box, or starts in it, while its other end lies outside. */
gboolean pva_scene_edge_crosses(const PvaScene *scene, guint32 edge, guint32 box, gboolean inwards);
/* Its tensor's shape, or how many tensors it carries; "" where the side lacks it. May point into `buffer`. */
const char *pva_scene_edge_label(const PvaScene *scene, guint side, guint32 edge, PvaText *buffer);
/* The nearest box with nothing open in it, in a direction such as (0, 1); or PVA_NONE. */
guint32 pva_scene_neighbour(const PvaScene *scene, guint side, guint32 box, int dx, int dy);
/* The closed box that comes first along the flow, of those inside an open one; or PVA_NONE. */
guint32 pva_scene_first_within(const PvaScene *scene, guint side, guint32 box);
