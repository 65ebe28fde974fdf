/* Paints data that changes colour from pixel to pixel. On screen it goes as an image, which for a dense trace is
 * several times quicker than rectangles. In SVG and PDF it stays rectangles. */
#pragma once

#include "widgets/paint/canvas.h"

/* A colour as a pixel of a CAIRO_FORMAT_ARGB32 image, without transparency. 0 is a pixel that is left clear. */
guint32 ts_color_pixel(TsColor color);
/* From `a` towards `b` by `share` 255ths. */
static inline guint32 ts_pixel_mix(guint32 a, guint32 b, guint share) {
  guint32 weight = share + (share >> 7);
  return 0xff000000 | (((a & 0xff00ff) * (256 - weight) + (b & 0xff00ff) * weight) >> 8 & 0xff00ff) |
         (((a & 0xff00) * (256 - weight) + (b & 0xff00) * weight) >> 8 & 0xff00);
}

/* Stretches an ARGB32 or RGB24 image over `rect`, without smoothing. */
void ts_paint_pixels(TsCanvas *canvas, cairo_surface_t *image, TsRect rect);
/* The same for one row of pixels. */
void ts_paint_pixel_row(TsCanvas *canvas, const guint32 *pixels, guint n_pixels, TsRect rect);
