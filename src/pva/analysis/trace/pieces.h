/* What a row of a layout comes to in columns of pixels. The work follows the columns, not the blocks. */
#pragma once

#include "pva/analysis/trace/layout.h"

/* A shade is a PvaInk, with this added for a group, whose ink is that of its longest step. */
#define PVA_SHADE_GROUP 32
#define PVA_N_SHADES 64

/* One block, or all the narrow ones that start in one column. */
typedef struct {
  PvaRange columns;   /* never empty */
  PvaRange positions; /* in the row */
  guint8 shade;       /* that takes most of the time */
  guint8 cover;       /* how much of the columns the blocks fill, up to 255 */
} PvaPiece;

/* Replaces the contents of `pieces`. `edges` holds the times of the `n_columns` + 1 edges. */
void pva_row_pieces(const PvaLaneLayout *lane, const PvaBlockRow *row, const double *edges, guint n_columns,
                    GArray *pieces);
/* The position of the first block, from `first` on, that starts at or after `time`. */
guint32 pva_row_seek(const PvaBlockRow *row, guint32 first, double time);
guint8 pva_block_shade(const PvaLaneLayout *lane, guint32 id);

/* For the layout: an empty summary, and filling it once its row is complete. */
GArray *pva_row_summary_new(void);
void pva_row_summarise(const PvaLaneLayout *lane, PvaBlockRow *row);
