/* Paints each tile's timeline from a picture that is made on another thread. Until the picture for a new view has
 * come, the last one is stretched to fit. A hit's `index` is a block, as in timeline.h. */
#pragma once

#include "pva/analysis/trace/bsp.h"
#include "pva/analysis/trace/layout.h"
#include "widgets/paint/trace/time-axis.h"

/* What decides a picture's colours. */
typedef struct {
  TsTheme theme;
  guint32 lane; /* of the selection, or PVA_NONE */
  PvaRange events;
} TsBspStyle;

typedef struct TsBspPicture TsBspPicture;

typedef struct {
  TsPainter base;
  guint side;
  PvaReport *report;
  const PvaTrace *trace;
  GArray *lanes; /* guint: those of the lanes given that have tiles */
  TsTimeAxis axis;
  guint hidden_inks;
  gboolean shows_tile_counts;
  guint32 selected_lane; /* or PVA_NONE */
  PvaRange selected_events;
  gint64 selected_from;
  gint64 selected_to;
  guint32 selected_tile;     /* or PVA_NONE */
  PvaRange marked_positions; /* the tiles of the axis's marked range; empty for all */
  TsBspPicture *picture;
  TsBspPicture *whole;     /* the last one of everything, which fills in while zooming out; may be `picture` */
  gboolean makes_pictures; /* itself, while it paints: for a file */
  char *problem;           /* shown in place of the picture */
} TsBspPainter;

TsBspPainter *ts_bsp_painter_new(const PvaScene *scene);
/* Takes over the pictures of a painter that it replaces, if they are of the same lanes. */
void ts_bsp_painter_inherit(TsBspPainter *painter, TsBspPainter *old);
/* Where a tile is on its vertical axis, or PVA_NONE. */
guint32 ts_bsp_painter_position(const TsBspPainter *painter, guint32 tile);
/* What the picture for a frame is to be made of. Returns FALSE if the painter has that picture. */
gboolean ts_bsp_painter_wants(TsBspPainter *painter, const TsFrame *frame, PvaBspView *view, TsBspStyle *style);
/* Takes the picture. */
void ts_bsp_painter_show(TsBspPainter *painter, TsBspPicture *picture);
/* The tiles at some positions of its vertical axis. */
PvaIdSet *ts_bsp_painter_tiles(const TsBspPainter *painter, PvaRange positions);

/* Blocks. */
TsBspPicture *ts_bsp_picture_new(PvaReport *report, const GArray *lanes, const PvaBspView *view,
                                 const TsBspStyle *style, GCancellable *cancellable, GError **error);
void ts_bsp_picture_free(TsBspPicture *picture);
gboolean ts_bsp_views_equal(const PvaBspView *a, const PvaBspView *b);
