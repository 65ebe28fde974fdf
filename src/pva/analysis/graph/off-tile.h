/* Which edges of a serialized graph's vertices lead to elements on other tiles, so that data must be exchanged. */
#pragma once

#include "pva/model/graph/serialized.h"

/* The edges between one tensor and one field of a compute set's vertices of one type. */
typedef struct {
  guint32 set;
  guint32 vertex_type, field; /* names */
  guint32 tensor;
  guint8 access; /* PvaAccess */
  gint64 n_edges;
  gint64 least_elements, most_elements; /* of one edge */
  /* Missing where a vertex or the tensor is not mapped: */
  gint64 n_leaving;
  gint64 bytes; /* on other tiles than their vertex's, counted once for each edge */
} PvaFieldEdges;

typedef struct {
  const PvaSerialized *graph;
  GArray *fields;   /* PvaFieldEdges, by set */
  PvaRange *of_set; /* in `fields` */
} PvaOffTile;

const PvaOffTile *pva_report_off_tile(PvaReport *report, GError **error);

static inline const PvaFieldEdges *pva_off_tile_field(const PvaOffTile *off_tile, guint32 id) {
  return &g_array_index(off_tile->fields, PvaFieldEdges, id);
}
/* Without constants, of which the compiler may keep a copy on each tile. May be missing. */
gint64 pva_off_tile_bytes(const PvaOffTile *off_tile, guint32 set);
/* A row for each of `fields`. */
PvaTable *pva_off_tile_table(const PvaOffTile *off_tile);
/* "6", or "4 to 6". */
char *pva_count_range_text(gint64 least, gint64 most);
