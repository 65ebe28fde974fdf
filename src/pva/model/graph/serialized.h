/* A Poplar graph as the program built it, before compilation: tensors with their tile mappings, and compute sets with
 * their vertices. Immutable and reference counted. Texts are ids in `strings`, and every id is in range. */
#pragma once

#include "pva/model/report.h"

#define PVA_SERIALIZED_FILE "serialized_graph.capnp"

typedef struct {
  guint32 tile;
  PvaRange elements;
  guint32 n_before; /* the elements in the tensor's earlier mappings */
} PvaMapping;

typedef struct {
  guint32 name;
  const char *element_type; /* NULL when it is not known */
  gint64 element_bytes;     /* may be missing */
  guint32 n_elements;
  gboolean is_constant;
  PvaRange mappings; /* by tile, then by element */
  /* Set by pva_serialized_finish(): */
  gboolean is_mapped; /* every element is on exactly one tile */
  guint32 n_tiles;
  guint32 least_on_tile, most_on_tile; /* elements, of the tiles that hold any */
} PvaMappedTensor;

/* 0 where a field's type does not say. */
typedef enum { PVA_ACCESS_READS = 1, PVA_ACCESS_WRITES = 2 } PvaAccess;

/* Some elements of a tensor, which a vertex's edge or a copy is connected to. */
typedef struct {
  guint32 tensor;
  PvaRange elements;
  guint32 field; /* its name; 0 in a copy */
  guint32 edge;  /* shared by the slices of one edge, which are adjacent */
  guint8 access; /* PvaAccess */
} PvaSlice;

typedef struct {
  guint32 type; /* its name */
  guint32 tile; /* PVA_NONE when it is not mapped */
  PvaRange slices;
} PvaVertex;

typedef struct {
  guint32 name;
  PvaRange vertices;
  PvaRange slices;
} PvaVertexSet;

typedef struct PvaSerialized {
  GArray *tensors;  /* PvaMappedTensor */
  GArray *mappings; /* PvaMapping */
  GArray *sets;     /* PvaVertexSet */
  GArray *vertices; /* PvaVertex */
  GArray *slices;   /* PvaSlice */
  GArray *copies;   /* PvaRange, in `slices` */
  guint32 n_edges;
  guint32 n_tiles_used;                          /* one more than the highest tile */
  guint32 n_ipus, tiles_per_ipu, bytes_per_tile; /* 0 when not recorded */
  PvaStrings *strings;
} PvaSerialized;

/* Never blocks. */
gboolean pva_report_has_serialized(const PvaReport *report);
const PvaSerialized *pva_report_serialized(PvaReport *report, GError **error);

static inline const PvaMappedTensor *pva_serialized_tensor(const PvaSerialized *graph, guint32 id) {
  return &g_array_index(graph->tensors, PvaMappedTensor, id);
}
static inline const PvaVertexSet *pva_serialized_set(const PvaSerialized *graph, guint32 id) {
  return &g_array_index(graph->sets, PvaVertexSet, id);
}
static inline const PvaSlice *pva_serialized_slice(const PvaSerialized *graph, guint32 id) {
  return &g_array_index(graph->slices, PvaSlice, id);
}
/* A name, or a stand-in when it is empty. */
const char *pva_serialized_title(const PvaSerialized *graph, guint32 name);
/* How many elements of a slice lie on other tiles than this. Missing unless both are mapped. */
gint64 pva_slice_count_off_tile(const PvaSerialized *graph, const PvaSlice *slice, guint32 tile);
/* A tensor's bytes on each of `n_tiles` tiles. */
gint64 *pva_serialized_spread(const PvaSerialized *graph, guint32 tensor, guint32 n_tiles);

/* For the reader: append everything, with a tensor's mappings in any order, then finish. */
PvaSerialized *pva_serialized_new(void);
void pva_serialized_finish(PvaSerialized *graph);
PvaSerialized *pva_serialized_ref(PvaSerialized *graph);
void pva_serialized_unref(PvaSerialized *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaSerialized, pva_serialized_unref)
