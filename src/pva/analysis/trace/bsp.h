/* Each tile's timeline, reduced to pixels. Where tiles share a row of pixels, a step reaches from the first of them
 * to start it to the last to end it, and work goes in front of syncs: so one slow tile still shows. */
#pragma once

#include "pva/analysis/trace/folds.h"

typedef struct {
  guint32 event;  /* on the band's lane: the step that takes most of the pixel */
  guint32 cycles; /* of `tile` in that step, up to G_MAXUINT32 */
  guint16 tile;   /* within the IPU: of those in the row, the slowest in that step */
  guint8 front;   /* the PvaInk of what the tiles do; PVA_INK_NONE for nothing */
  guint8 back;    /* that of the sync in which they spend the rest */
  guint8 share;   /* of the front, up to 255 */
} PvaBspPixel;

/* A step that is wide enough to be labelled, and the rows that take part in it. */
typedef struct {
  guint32 event;
  PvaRange rows;
  float from; /* columns, in the middle one of those rows */
  float to;
} PvaBspStep;

/* The part of one IPU that is in view. */
typedef struct {
  guint lane;
  gint64 position; /* of its first tile; see PvaBspView */
  PvaRange tiles;  /* within the IPU */
  guint n_rows;
  PvaBspPixel *pixels; /* column after column */
  GArray *steps;       /* PvaBspStep */
} PvaBspBand;

typedef struct {
  const PvaFolds *folds; /* may be NULL */
  double from;           /* x coordinates; see folds.h */
  double to;
  PvaRange positions; /* tiles, counted through the lanes in their order */
  guint n_columns;
  guint max_rows;
  guint hidden_inks; /* a bit for each PvaInk */
} PvaBspView;

typedef struct {
  PvaBspView view;
  guint tiles_per_row;
  GArray *bands; /* PvaBspBand */
} PvaBsp;

/* `lanes` holds guint: lanes of the report's trace that have tiles. */
PvaBsp *pva_bsp_new(PvaReport *report, const GArray *lanes, const PvaBspView *view, GCancellable *cancellable,
                    GError **error);
void pva_bsp_free(PvaBsp *bsp);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaBsp, pva_bsp_free)

static inline const PvaBspBand *pva_bsp_band(const PvaBsp *bsp, guint n) {
  return &g_array_index(bsp->bands, PvaBspBand, n);
}
static inline PvaBspPixel *pva_bsp_pixel(const PvaBspBand *band, guint column, guint row) {
  return &band->pixels[(gsize)column * band->n_rows + row];
}
