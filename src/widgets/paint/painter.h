/* What every chart is to the widget, to a file and to a test: something that paints a range of its data into a frame,
 * and says what is at a point. Zoom, pan, keys, tooltips, the minimap and the legend are written once, on top of this.
 * A painter is a struct that starts with TsPainter. It may be made on any thread, and is then used by one. */
#pragma once

#include "widgets/paint/canvas.h"

/* A range of the data, in the painter's own coordinates. */
typedef struct {
  double x0, x1, y0, y1;
} TsView;

static inline TsView ts_view_shift(TsView view, double dx, double dy) {
  return (TsView){view.x0 + dx, view.x1 + dx, view.y0 + dy, view.y1 + dy};
}

/* How the vertical axis behaves. The horizontal one always zooms and pans. */
typedef enum {
  TS_Y_FIXED,   /* the painter fits it to the frame */
  TS_Y_ZOOM,    /* zooms and pans on its own */
  TS_Y_SCROLL,  /* only scrolls: y is measured in ems */
  TS_Y_UNIFORM, /* zooms with x, so that shapes are kept */
} TsYMode;

typedef struct {
  const TsTheme *theme;
  double width;
  double height;
  TsRect area; /* where the data goes: the frame less the margins */
  TsView view;
  gboolean y_rises;
} TsFrame;

typedef struct {
  PvaLink link;
  gint64 index;     /* the painter's own, for whoever handles the click */
  TsRect rect;      /* in pixels; outlined while hovered */
  GString *tooltip; /* lines of plain text, the first a title; a tab separates a label from its value */
} TsHit;

typedef struct {
  char *name;
  PvaInk ink;
  gboolean is_hidden;
} TsLegendEntry;

typedef struct {
  double left, top, right, bottom;
} TsMargins;

typedef struct TsPainter TsPainter;

typedef struct {
  /* The background has been filled. */
  void (*paint)(TsPainter *painter, TsCanvas *canvas, const TsFrame *frame);
  /* The whole extent, small and without text, into `frame->area`. NULL for a chart without a minimap. */
  void (*paint_minimap)(TsPainter *painter, TsCanvas *canvas, const TsFrame *frame);
  /* What is at a pixel, margins included. `hit` starts empty. */
  gboolean (*hit)(TsPainter *painter, const TsFrame *frame, double x, double y, TsHit *hit);
  /* Releases what the subtype holds. May be NULL. */
  void (*clear)(TsPainter *painter);
} TsPainterClass;

struct TsPainter {
  const TsPainterClass *klass;
  char *title; /* names the chart to a screen reader and in a file */
  TsView extent;
  double min_x_span; /* the furthest that it zooms in */
  double min_y_span;
  TsYMode y_mode;
  gboolean y_rises;  /* y0 is at the bottom */
  TsMargins margins; /* in ems */
  GArray *legend;    /* TsLegendEntry */
};

/* Zeroed, apart from the class and a legend without entries. */
gpointer ts_painter_new(const TsPainterClass *klass, gsize size, const char *title);
void ts_painter_free(TsPainter *painter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsPainter, ts_painter_free)

/* Returns the entry's index. */
guint ts_painter_add_legend(TsPainter *painter, const char *name, PvaInk ink);
static inline TsLegendEntry *ts_painter_legend(const TsPainter *painter, guint n) {
  return &g_array_index(painter->legend, TsLegendEntry, n);
}
/* Hides the entries with these names and shows the others. `names` may be NULL. */
void ts_painter_hide(TsPainter *painter, const char *const *names);

/* A frame of this size that shows as much of `view` as the painter allows; with NULL, everything. */
TsFrame ts_painter_frame(const TsPainter *painter, const TsTheme *theme, double width, double height,
                         const TsView *view);
/* Fills the background and paints. */
void ts_painter_paint(TsPainter *painter, cairo_t *cr, const TsFrame *frame);
/* On success the caller frees `hit->tooltip`, with ts_hit_clear(). */
gboolean ts_painter_hit(TsPainter *painter, const TsFrame *frame, double x, double y, TsHit *hit);
void ts_hit_clear(TsHit *hit);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TsHit, ts_hit_clear)
/* Adds a line to the tooltip. */
void ts_hit_add(TsHit *hit, const char *label, const char *value);

/* What goes before a name that is of one report. */
static inline const char *ts_side_prefix(gboolean is_comparison, guint side) {
  return !is_comparison ? "" : side ? "B: " : "A: ";
}

/* From data to pixels, and back. */
static inline double ts_frame_x(const TsFrame *frame, double x) {
  return frame->area.x + (x - frame->view.x0) * frame->area.width / (frame->view.x1 - frame->view.x0);
}
static inline double ts_frame_y(const TsFrame *frame, double y) {
  double along = (y - frame->view.y0) * frame->area.height / (frame->view.y1 - frame->view.y0);
  return frame->area.y + (frame->y_rises ? frame->area.height - along : along);
}
static inline double ts_frame_data_x(const TsFrame *frame, double pixel) {
  return frame->view.x0 + (pixel - frame->area.x) * (frame->view.x1 - frame->view.x0) / frame->area.width;
}
static inline double ts_frame_data_y(const TsFrame *frame, double pixel) {
  double along = (pixel - frame->area.y) / frame->area.height;
  return frame->view.y0 + (frame->y_rises ? 1 - along : along) * (frame->view.y1 - frame->view.y0);
}
