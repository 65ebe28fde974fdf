/* What the files of the graph painter share. */
#pragma once

#include <math.h>

#include "widgets/paint/graph/graph-painter.h"
#include "widgets/paint/graph/scaled-text.h"

/* How a box stands to the selection and the search. */
enum { TS_BOX_PRODUCES = 1, TS_BOX_CONSUMES = 2, TS_BOX_MATCHES = 4, TS_BOX_IS_JOINED = 8 };

#define TS_PRODUCER_INK PVA_INK_NTH(0)
#define TS_CONSUMER_INK PVA_INK_NTH(3)
#define TS_MATCH_INK PVA_INK_NTH(6)

struct TsGraphPainter {
  TsPainter base;
  PvaDrawing *drawing;
  guint side;
  PvaShading shading;
  gint64 extreme; /* the value that has the strongest colour */
  TsGraphTarget selected;
  guint8 *roles;        /* by box */
  GArray *lit_edges[3]; /* guint32: into the selected box, out of it, and of unknown direction */
};

/* One painting. A point of the drawing lies at pixel `origin + scale * point`. */
typedef struct {
  TsGraphPainter *painter;
  const PvaDrawing *drawing;
  TsCanvas *canvas;
  const TsTheme *theme;
  TsRect area;
  double scale;
  double origin_x, origin_y;
  gboolean is_vector;         /* nothing may be left out for being small */
  PangoContext *text_context; /* while it paints */
} TsGraphPass;

/* On whole pixels, where cairo is at its fastest. */
static inline TsRect ts_graph_rect(const TsGraphPass *pass, PvaArea area) {
  TsRect rect = {pass->origin_x + area.x * pass->scale, pass->origin_y + area.y * pass->scale, area.width * pass->scale,
                 area.height * pass->scale};
  if (pass->is_vector)
    return rect;
  return (TsRect){rint(rect.x), rint(rect.y), MAX(rint(rect.width), 1), MAX(rint(rect.height), 1)};
}

static inline gboolean ts_graph_shows(const TsGraphPass *pass, TsRect rect) {
  return rect.x < pass->area.x + pass->area.width + 4 && rect.x + rect.width > pass->area.x - 4 &&
         rect.y < pass->area.y + pass->area.height + 4 && rect.y + rect.height > pass->area.y - 4;
}

/* In the order of painting. */
void ts_graph_paint_groups(const TsGraphPass *pass);
void ts_graph_paint_edges(const TsGraphPass *pass);
void ts_graph_paint_selected_edges(const TsGraphPass *pass);
void ts_graph_paint_boxes(const TsGraphPass *pass);
void ts_graph_paint_labels(const TsGraphPass *pass);
void ts_graph_paint_names(const TsGraphPass *pass);
void ts_graph_paint_rings(const TsGraphPass *pass);
void ts_graph_paint_key(const TsGraphPass *pass, const TsFrame *frame);

/* The fill for a value that is `fraction` of the extreme one. */
TsColor ts_graph_shade(const TsTheme *theme, PvaShadeKind kind, double fraction);
TsColor ts_graph_mark_fill(const TsTheme *theme, PvaMark mark);
/* Where a box's plus or minus is; empty if it has none, or is too small for it. */
TsRect ts_graph_expander(const TsGraphPass *pass, guint32 box);
/* The edge whose line passes nearest to a pixel, within a few; or PVA_NONE. */
guint32 ts_graph_edge_at(const TsGraphPass *pass, double x, double y);
