/* A diagram as it is drawn: the boxes in view, the edges between them, and where everything lies. Lengths are pixels
 * at the size where text is 12 high. Built on one thread, then immutable and reference counted. */
#pragma once

#include "pva/analysis/graph/expansion.h"
#include "pva/analysis/graph/layout/bucket-sort.h"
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
} PvaDrawingOptions;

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
  guint32 tensor;   /* the node that stands for it: the consumer if that is a tensor, else the producer */
} PvaFlow;

/* All the tensors that go from one box to another. */
typedef struct {
  guint32 from, to;
  PvaRange flows;       /* by side, then by tensor */
  guint32 n_tensors[2]; /* by side */
  PvaRange route;
  gboolean is_directed; /* some flow is known to go this way */
  guint32 priority;     /* the greatest height of its consumers */
} PvaDrawingEdge;

/* A part of an edge's route. Where there is a trunk, the edge follows it as far as the start of the branch. */
typedef struct {
  guint32 trunk, branch; /* lines */
  gboolean joins;        /* the branch comes first, and the edge follows the trunk from where that ends */
} PvaLeg;

/* The line in which a leg starts, or ends. */
static inline guint32 pva_leg_line(PvaLeg leg, gboolean is_last) {
  return leg.trunk != PVA_NONE && leg.joins == is_last ? leg.trunk : leg.branch;
}

typedef struct {
  PvaStroke stroke; /* in a horizontal drawing, x and y are swapped */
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
  PvaDrawingOptions options;
  guint32 *box_of;                 /* by item: its box, or the closed one that it is in; PVA_NONE when it is hidden */
  GArray *boxes;                   /* PvaBox */
  GArray *flows;                   /* PvaFlow */
  GArray *edges;                   /* PvaDrawingEdge */
  PvaBuckets edges_from, edges_to; /* by box */
  GArray *legs;                    /* PvaLeg */
  GArray *lines;                   /* PvaLine */
  GArray *labels;                  /* PvaLabel */
  guint64 n_crossings;
} PvaDrawing;

/* Blocks. */
PvaDrawing *pva_drawing_new(const PvaDiagram *diagram, const PvaDrawingOptions *options, GCancellable *cancellable,
                            GError **error);
PvaDrawing *pva_drawing_ref(const PvaDrawing *drawing);
void pva_drawing_unref(PvaDrawing *drawing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaDrawing, pva_drawing_unref)

static inline PvaBox *pva_drawing_box(const PvaDrawing *drawing, guint32 id) {
  return &g_array_index(drawing->boxes, PvaBox, id);
}
static inline PvaDrawingEdge *pva_drawing_edge(const PvaDrawing *drawing, guint32 id) {
  return &g_array_index(drawing->edges, PvaDrawingEdge, id);
}
static inline PvaLine *pva_drawing_line(const PvaDrawing *drawing, guint32 id) {
  return &g_array_index(drawing->lines, PvaLine, id);
}
static inline PvaFlow *pva_drawing_flow(const PvaDrawing *drawing, guint32 id) {
  return &g_array_index(drawing->flows, PvaFlow, id);
}
static inline guint8 pva_drawing_edge_sides(const PvaDrawingEdge *edge) {
  return (edge->n_tensors[0] > 0) | (edge->n_tensors[1] > 0) << 1;
}
/* Whether an edge ends in a box, or starts in it, while its other end lies outside. */
gboolean pva_drawing_edge_crosses(const PvaDrawing *drawing, guint32 edge, guint32 box, gboolean inwards);
/* Its tensor's shape, or how many tensors it carries; "" where the side lacks it. May point into `buffer`. */
const char *pva_drawing_edge_label(const PvaDrawing *drawing, guint side, guint32 edge, PvaText *buffer);
/* The nearest box with nothing open in it, in a direction such as (0, 1); or PVA_NONE. */
guint32 pva_drawing_neighbour(const PvaDrawing *drawing, guint side, guint32 box, int dx, int dy);
/* The closed box that comes first along the flow, of those inside an open one; or PVA_NONE. */
guint32 pva_drawing_first_within(const PvaDrawing *drawing, guint side, guint32 box);
