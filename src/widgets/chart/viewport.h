/* The surface of a chart: shows a painter through a range that can be moved. TsChart puts the controls around it.
 *
 * Signals:
 *   "view-changed" ()                                the range or the size changed
 *   "redrawn" ()                                     the painter was replaced, or told to paint again
 *   "picked" (const TsHit *hit, TsPickFlags flags)   a click; `hit` is NULL when nothing is there
 *   "range-picked" (const TsView *range)             a drag with Shift; zooms to the range if nobody listens
 *   "stepped" (int dx, int dy, TsPickFlags flags)    an arrow key; pans if nobody listens
 */
#pragma once

#include <adwaita.h>

#include "widgets/chart/zoom.h"

typedef enum {
  TS_PICK_EXTEND = 1 << 0, /* with Ctrl (or Shift and an arrow): add to the selection */
  TS_PICK_DOUBLE = 1 << 1,
} TsPickFlags;

#define TS_TYPE_VIEWPORT (ts_viewport_get_type())
G_DECLARE_FINAL_TYPE(TsViewport, ts_viewport, TS, VIEWPORT, GtkWidget)

/* Takes the painter, which may be NULL. The range in view is kept. */
void ts_viewport_set_painter(TsViewport *self, TsPainter *painter);
TsPainter *ts_viewport_get_painter(TsViewport *self);
/* Call after changing the painter in place. `all` also repaints the minimap. */
void ts_viewport_redraw(TsViewport *self, gboolean all);

TsZoom *ts_viewport_get_zoom(TsViewport *self);
/* Shares a horizontal range with other charts; with NULL, stops sharing and keeps the range. */
void ts_viewport_set_zoom(TsViewport *self, TsZoom *zoom);

/* What is on screen, with a theme that is valid until the next call. FALSE without a painter or a size. */
gboolean ts_viewport_get_frame(TsViewport *self, TsFrame *frame);
/* The same with everything in view. */
gboolean ts_viewport_get_whole_frame(TsViewport *self, TsFrame *frame);
void ts_viewport_set_view(TsViewport *self, TsView view);
void ts_viewport_reset(TsViewport *self);
/* Magnifies by `x_factor` and `y_factor` about a pixel, as far as the painter allows. */
void ts_viewport_zoom_at(TsViewport *self, double x_factor, double y_factor, double x, double y);
/* Magnifies about the middle. */
void ts_viewport_zoom_by(TsViewport *self, double x_factor, double y_factor);
/* Moves the picture by some pixels. */
void ts_viewport_pan(TsViewport *self, double dx, double dy);
/* Pans, without zooming, until a point of the data is in view. */
void ts_viewport_reveal(TsViewport *self, double x, double y);

/* For the input handling: where the pointer is (NAN for nowhere), and the band being dragged (NULL for none). */
void ts_viewport_hover(TsViewport *self, double x, double y);
void ts_viewport_set_band(TsViewport *self, const TsRect *band);
