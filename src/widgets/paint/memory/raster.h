/* Fills many small rectangles in an area. For the screen and for bitmaps it writes their pixels itself and paints them
 * in one go, which is several times faster than cairo's paths; for SVG and PDF they stay rectangles. */
#pragma once

#include "widgets/paint/canvas.h"

typedef struct {
  TsCanvas *canvas;
  TsRect area;
  cairo_surface_t *image; /* NULL when drawing vectors */
} TsRaster;

/* The area starts as the theme's background. */
TsRaster ts_raster_begin(TsCanvas *canvas, TsRect area);
/* Snaps to whole pixels and covers at least one. The colour is taken as opaque. */
void ts_raster_fill(TsRaster *raster, TsRect rect, TsColor color);
void ts_raster_end(TsRaster *raster);

/* The rectangle that ts_raster_fill() would cover, were the area endless. */
TsRect ts_rect_snap(TsRect rect);
