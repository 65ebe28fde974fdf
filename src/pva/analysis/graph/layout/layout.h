/* Layered layout of one flat directed graph. It knows sizes and arrows, and nothing of operations or nesting.
 * The flow is downwards: x runs across it and y along it. Equal input gives equal output. */
#pragma once

#include "pva/base/basics.h"

typedef struct {
  float x, y;
} PvaPoint;

typedef enum {
  PVA_PIN_NONE,
  PVA_PIN_FIRST, /* on the top edge of the drawing; such a node has no incoming arrow */
  PVA_PIN_LAST,  /* on the bottom edge; it has no outgoing arrow */
} PvaPin;

typedef struct {
  float width, height;
  float tail; /* room kept free below it, for a label */
  PvaPin pin;
  float x, y; /* the result: its top left corner */
} PvaLayoutNode;

/* Leaves it to the layout where an arrow meets a node: somewhere on the side that faces the other end. */
#define PVA_ANYWHERE (-1.0F)

/* Arrows that leave a node at the same place share one line for as long as they can. So do those that come from distant
 * layers to a node with many inputs. */
typedef struct {
  guint32 from, to; /* not the same */
  float from_x;     /* on the bottom of `from`, measured from its left; or PVA_ANYWHERE */
  float to_x;       /* on the top of `to`, likewise */
  guint32 priority; /* where a cycle forces some arrow to point up, one of low priority is chosen */
  gboolean rises;   /* `to` should lie above `from` */
  /* The result, in `strokes`: the shared line from `from` (PVA_NONE for a short arrow), and the arrow's own, which
   * starts on that line and ends at `to`. */
  guint32 trunk, branch;
  gboolean joins; /* the other way round: the branch starts at `from` and ends on a line that leads to `to` */
} PvaLayoutArrow;

/* A piece of line. It runs straight along y from `from` to `bend_from`, curves to `bend_to`, and runs straight on to
 * `to`. The curve is a cubic whose control points are at `turn`, straight above or below its ends. */
typedef struct {
  PvaPoint from, to;
  float bend_from, turn, bend_to; /* values of y */
} PvaStroke;

typedef struct {
  GArray *nodes;  /* PvaLayoutNode */
  GArray *arrows; /* PvaLayoutArrow */
  float node_gap; /* between neighbours in a layer */
  float line_gap; /* between lines that run side by side */
  float layer_gap;
  /* The results. The drawing starts at (0, 0). */
  GArray *strokes; /* PvaStroke */
  float width, height;
  guint64 n_crossings;
} PvaLayout;

PvaLayout *pva_layout_new(float node_gap, float line_gap, float layer_gap);
void pva_layout_free(PvaLayout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaLayout, pva_layout_free)

static inline PvaLayoutNode *pva_layout_node(const PvaLayout *layout, guint32 id) {
  return &g_array_index(layout->nodes, PvaLayoutNode, id);
}
static inline PvaLayoutArrow *pva_layout_arrow(const PvaLayout *layout, guint32 id) {
  return &g_array_index(layout->arrows, PvaLayoutArrow, id);
}

/* Fails when it is cancelled, and with PVA_ERROR_LIMIT when the lines would cross millions of layers in all. */
gboolean pva_layout_run(PvaLayout *layout, GCancellable *cancellable, GError **error);
