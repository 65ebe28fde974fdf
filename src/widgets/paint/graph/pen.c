#include "widgets/paint/graph/pen.h"

#include <math.h>

#define MAX_MASK_SIDE 8000

TsPen ts_pen_begin(TsCanvas *canvas, TsRect area, gboolean is_crowded, TsColor color) {
  TsPen pen = {canvas, area, .left = G_MAXINT, .top = G_MAXINT};
  ts_canvas_color(canvas, color);
  if (is_crowded && area.width < MAX_MASK_SIDE && area.height < MAX_MASK_SIDE) {
    pen.mask = cairo_image_surface_create(CAIRO_FORMAT_A8, area.width + 2, area.height + 2);
    pen.pixels = cairo_image_surface_get_data(pen.mask);
    pen.stride = cairo_image_surface_get_stride(pen.mask);
  }
  return pen;
}

/* Narrows [*from, *to], a part of the way from `start` by `step`, to where it lies between 0 and `limit`. */
static void cut(double start, double step, double limit, double *from, double *to) {
  if (step != 0) {
    *from = MAX(*from, ((step > 0 ? 0 : limit) - start) / step);
    *to = MIN(*to, ((step > 0 ? limit : 0) - start) / step);
  } else if (start < 0 || start > limit) {
    *to = -1;
  }
}

/* Xiaolin Wu's line, where the darker of two coverages wins. */
static void trace(TsPen *pen, double x, double y, double dx, double dy) {
  double from = 0;
  double to = 1;
  cut(x, dx, pen->area.width - 1, &from, &to);
  cut(y, dy, pen->area.height - 1, &from, &to);
  if (from > to)
    return;
  double ends[2][2] = {{MAX(x + from * dx, 0), MAX(y + from * dy, 0)}, {MAX(x + to * dx, 0), MAX(y + to * dy, 0)}};
  pen->left = MIN(pen->left, (int)MIN(ends[0][0], ends[1][0]));
  pen->top = MIN(pen->top, (int)MIN(ends[0][1], ends[1][1]));
  pen->right = MAX(pen->right, (int)MAX(ends[0][0], ends[1][0]) + 2);
  pen->bottom = MAX(pen->bottom, (int)MAX(ends[0][1], ends[1][1]) + 2);
  guint major = fabs(dy) > fabs(dx);
  const double *first = ends[ends[0][major] > ends[1][major]];
  const double *last = ends[ends[0][major] <= ends[1][major]];
  gsize along = major ? pen->stride : 1;
  gsize across = major ? 1 : pen->stride;
  int start = lrint(first[major]);
  int count = lrint(last[major]) - start;
  int position = first[!major] * 65536;
  int slope = count ? (last[!major] - first[!major]) * 65536 / count : 0;
  for (int i = 0; i <= count; i++, position += slope) {
    guint8 *pixel = pen->pixels + (start + i) * along + (MAX(position, 0) >> 16) * across;
    guint8 share = position >> 8 & 0xff;
    pixel[0] = MAX(pixel[0], 255 - share);
    pixel[across] = MAX(pixel[across], share);
  }
}

void ts_pen_draw(TsPen *pen, const TsPath *path, double width) {
  cairo_t *cr = pen->canvas->cr;
  for (guint i = 1; pen->pixels && i < path->n_points; i++)
    trace(pen, path->points[i - 1].x - pen->area.x - 0.5, path->points[i - 1].y - pen->area.y - 0.5,
          path->points[i].x - path->points[i - 1].x, path->points[i].y - path->points[i - 1].y);
  if (pen->pixels)
    return;
  /* Cairo's coordinates end at a few million. */
  for (guint i = 0; i < path->n_points; i++)
    cairo_line_to(cr, CLAMP(path->points[i].x, -1e6, 1e6), CLAMP(path->points[i].y, -1e6, 1e6));
  cairo_set_line_width(cr, width);
  cairo_stroke(cr);
}

void ts_pen_end(TsPen *pen) {
  if (pen->pixels && pen->right > 0) {
    cairo_surface_mark_dirty(pen->mask);
    ts_canvas_push_clip(pen->canvas, (TsRect){pen->area.x + pen->left, pen->area.y + pen->top, pen->right - pen->left,
                                              pen->bottom - pen->top});
    cairo_mask_surface(pen->canvas->cr, pen->mask, pen->area.x, pen->area.y);
    cairo_restore(pen->canvas->cr);
  }
  g_clear_pointer(&pen->mask, cairo_surface_destroy);
}

double ts_path_distance(const TsPath *path, double x, double y) {
  double least = INFINITY;
  for (guint i = 1; i < path->n_points; i++) {
    double px = x - path->points[i - 1].x;
    double py = y - path->points[i - 1].y;
    double dx = path->points[i].x - path->points[i - 1].x;
    double dy = path->points[i].y - path->points[i - 1].y;
    double along = CLAMP((px * dx + py * dy) / MAX(dx * dx + dy * dy, 1e-9), 0, 1);
    least = MIN(least, hypot(px - along * dx, py - along * dy));
  }
  return least;
}
