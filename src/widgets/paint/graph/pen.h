/* Draws the lines of a graph in one colour. A crowd of thin lines is drawn into a mask instead of stroked, which takes
 * cairo tens of microseconds a curve. */
#pragma once

#include "widgets/paint/canvas.h"

#define TS_MAX_PATH_POINTS 20

typedef struct {
  guint n_points;
  struct {
    double x, y;
  } points[TS_MAX_PATH_POINTS];
} TsPath;

typedef struct {
  TsCanvas *canvas;
  TsRect area;
  cairo_surface_t *mask; /* NULL while cairo strokes */
  guint8 *pixels;
  int stride;
  int left, top, right, bottom; /* of what has been drawn in the mask */
} TsPen;

/* `area` is on whole pixels. */
TsPen ts_pen_begin(TsCanvas *canvas, TsRect area, gboolean is_crowded, TsColor color);
/* In a mask all lines are a pixel wide. */
void ts_pen_draw(TsPen *pen, const TsPath *path, double width);
void ts_pen_end(TsPen *pen);
/* From a point to the nearest of a path. */
double ts_path_distance(const TsPath *path, double x, double y);
