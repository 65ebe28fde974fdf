/* What the stages of the layout hand to each other.
 *
 * Gap g lies above layer g. An arrow's end lies in a gap: the one below or above its node. The arrows from one place
 * form a net, which has one straight trunk through all the layers between its ends; the many arrows to a hub form one
 * likewise. Nodes and trunks are both columns,
 * and a column has a cell in each of its layers. So positions are solved for columns, however long the lines are. */
#pragma once

#include "pva/analysis/graph/layout/bucket-sort.h"
#include "pva/analysis/graph/layout/layout.h"

typedef struct {
  guint32 first_layer;
  guint32 n_layers;
  guint32 first_cell; /* the others follow it */
  float x;            /* of its middle */
} PvaLayoutColumn;

typedef struct {
  guint32 column;
  guint32 gap;
  gboolean is_below; /* the cell that it touches lies above the gap */
  gboolean is_free;  /* it may slide along the side of its node */
  float offset;      /* from the middle of the column */
} PvaLayoutEnd;

/* A curve within one gap, from a node or a trunk to a node or a trunk. */
typedef struct {
  PvaLayoutEnd ends[2];
  guint32 net;
} PvaLayoutHop;

typedef struct {
  PvaLayout *layout;
  GCancellable *cancellable;
  guint32 n_layers;
  GArray *columns; /* PvaLayoutColumn; the nodes come first, in their order */
  GArray *hops;    /* PvaLayoutHop; each arrow's own come first, in their order, and then one for each trunk */
  guint32 n_cells;
  guint32 *column_of; /* by cell */
  PvaBuckets cells;   /* by layer, from left to right */
} PvaLayers;

static inline PvaLayoutColumn *pva_layers_column(const PvaLayers *layers, guint32 id) {
  return &g_array_index(layers->columns, PvaLayoutColumn, id);
}
static inline PvaLayoutHop *pva_layers_hop(const PvaLayers *layers, guint32 id) {
  return &g_array_index(layers->hops, PvaLayoutHop, id);
}
static inline gboolean pva_layers_is_trunk(const PvaLayers *layers, guint32 column) {
  return column >= layers->layout->nodes->len;
}
static inline guint32 pva_layers_cell_at(const PvaLayers *layers, const PvaLayoutEnd *end) {
  const PvaLayoutColumn *column = pva_layers_column(layers, end->column);
  return column->first_cell + end->gap - end->is_below - column->first_layer;
}

/* The stages, in order. Those that return FALSE were cancelled. */
/* Adds the nodes' columns. */
gboolean pva_layers_rank(PvaLayers *layers);
/* Orders `cells` so that few lines cross, and no two trunks do. */
gboolean pva_layers_order(PvaLayers *layers);
/* Sets every column's x. */
gboolean pva_layers_assign_x(PvaLayers *layers);
/* Fills in the layout's results. */
void pva_layers_route(PvaLayers *layers);
