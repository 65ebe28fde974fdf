/* What a report holds in bulk about one program, compute set, vertex type or variable. It stays in the file until it
 * is asked for. Each call blocks, and fails with PVA_ERROR_NOT_RECORDED where the report has no such data. */
#pragma once

#include "pva/base/per-tile.h"
#include "pva/model/report.h"

typedef enum {
  /* Of a program */
  PVA_FIGURE_CONTROL_CODE_BYTES, /* its children's included */
  PVA_FIGURE_EXCHANGE_CODE_BYTES,
  PVA_FIGURE_BYTES_SENT,
  PVA_FIGURE_BYTES_RECEIVED,
  PVA_FIGURE_ESTIMATED_CYCLES, /* of one execution of an exchange, a copy or an OnTileExecute */
  /* Of a compute set */
  PVA_FIGURE_MEASURED_CYCLES, /* of one execution */
  PVA_FIGURE_FLOPS,           /* of one execution */
  PVA_FIGURE_SET_VERTEX_DATA_BYTES,
  PVA_FIGURE_SET_EDGE_POINTER_BYTES,
  PVA_FIGURE_SET_COPY_POINTER_BYTES,
  PVA_FIGURE_SET_DESCRIPTOR_BYTES,
  PVA_FIGURE_SET_PADDING_BYTES,
  /* Of a vertex type */
  PVA_FIGURE_VERTEX_CODE_BYTES,
  PVA_FIGURE_VERTEX_DATA_BYTES,
  PVA_FIGURE_VERTEX_EDGE_POINTER_BYTES,
  PVA_FIGURE_VERTEX_COPY_POINTER_BYTES,
  PVA_FIGURE_VERTEX_DESCRIPTOR_BYTES,
  PVA_FIGURE_VERTEX_PADDING_BYTES,
  /* Of a vertex group, by its index in `vertex_groups` */
  PVA_FIGURE_VERTEX_INSTANCES,
  PVA_N_FIGURES,
} PvaFigure;

/* Replaces the contents of `values`. */
gboolean pva_report_read_figure(PvaReport *report, PvaFigure figure, guint32 id, PvaPerTile *values, GError **error);
/* The sum over `tiles` (NULL for all), or missing when it cannot be read; damage becomes a warning. */
gint64 pva_report_sum_figure(PvaReport *report, PvaFigure figure, guint32 id, const PvaIdSet *tiles);

typedef enum {
  PVA_IDS_ELEMENT_CONSTRAINTS,   /* of a variable: those that may not share its memory bank */
  PVA_IDS_REGION_CONSTRAINTS,    /* of a variable: those that may not share its region */
  PVA_IDS_INTERFERING_CLASSES,   /* of a live class */
  PVA_IDS_ALLOCATION_ORDER,      /* of a tile: its variables */
  PVA_IDS_COMPUTE_SET_VARIABLES, /* of a compute set: the variables that its vertices use */
  PVA_IDS_SOURCE_VARIABLES,      /* of a program that moves data */
  PVA_IDS_DESTINATION_VARIABLES, /* of a program that moves data */
  PVA_IDS_SYNC_TILES,            /* of a Sans or a SyncAns */
  PVA_IDS_TENSOR_CONTEXTS,       /* of a tensor: all its debug contexts */
} PvaIdList;

/* An array of guint32. The ids are as the report gives them, so any may be unknown. */
GArray *pva_report_read_ids(PvaReport *report, PvaIdList list, guint32 id, GError **error);

/* What a program that moves data reads and writes: a row per variable name, or per stream. */
PvaTable *pva_report_read_transfers(PvaReport *report, guint32 program, GError **error);
