#include "widgets/paint/memory/raster.h"

#include <math.h>

#include "widgets/paint/strip.h"

/* Unlike cairo's own, it is not cleared first. NULL if it is too large. */
static cairo_surface_t *new_image(int width, int height) {
  static const cairo_user_data_key_t key;
  guchar *pixels = g_try_malloc_n((gsize)width * height, sizeof(guint32));
  cairo_surface_t *image =
      pixels ? cairo_image_surface_create_for_data(pixels, CAIRO_FORMAT_RGB24, width, height, width * sizeof(guint32))
             : NULL;
  if (image && cairo_surface_set_user_data(image, &key, pixels, g_free) == CAIRO_STATUS_SUCCESS)
    return image;
  cairo_surface_destroy(image);
  g_free(pixels);
  return NULL;
}

TsRaster ts_raster_begin(TsCanvas *canvas, TsRect area) {
  TsRaster raster = {canvas, ts_rect_snap(area)};
  if (!ts_canvas_keeps_vectors(canvas))
    raster.image = new_image(raster.area.width, raster.area.height);
  ts_raster_fill(&raster, raster.area, canvas->theme->background);
  return raster;
}

TsRect ts_rect_snap(TsRect rect) {
  double left = floor(rect.x + 0.5);
  double top = floor(rect.y + 0.5);
  return (TsRect){left, top, MAX(floor(rect.x + rect.width + 0.5) - left, 1),
                  MAX(floor(rect.y + rect.height + 0.5) - top, 1)};
}

void ts_raster_fill(TsRaster *raster, TsRect rect, TsColor color) {
  TsRect area = raster->area;
  rect = ts_rect_snap(rect);
  int left = CLAMP(rect.x - area.x, 0, area.width);
  int right = CLAMP(rect.x + rect.width - area.x, 0, area.width);
  int top = CLAMP(rect.y - area.y, 0, area.height);
  int bottom = CLAMP(rect.y + rect.height - area.y, 0, area.height);
  if (left >= right || top >= bottom)
    return;
  if (!raster->image) {
    color.alpha = 1;
    ts_canvas_fill(raster->canvas, (TsRect){area.x + left, area.y + top, right - left, bottom - top}, color);
    return;
  }
  guint32 pixel = ts_color_pixel(color);
  gsize stride = cairo_image_surface_get_stride(raster->image) / sizeof pixel;
  guint32 *first = (guint32 *)cairo_image_surface_get_data(raster->image) + top * stride + left;
  gsize width = right - left;
  for (gsize x = 0; x < width; x++)
    first[x] = pixel;
  for (int row = 1; row < bottom - top; row++)
    memcpy(first + row * stride, first, width * sizeof pixel);
}

void ts_raster_end(TsRaster *raster) {
  if (!raster->image)
    return;
  cairo_surface_mark_dirty(raster->image);
  ts_paint_pixels(raster->canvas, raster->image, raster->area);
  g_clear_pointer(&raster->image, cairo_surface_destroy);
}
