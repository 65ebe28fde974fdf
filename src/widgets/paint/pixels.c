#include "widgets/paint/pixels.h"

/* What it costs to paint a rectangle, in the pixels of an image that take as long; and an image, in rectangles. */
#define PIXELS_PER_RUN 1500
#define RUNS_PER_IMAGE 6

static guint32 level_of(double channel) {
  return (guint32)(channel * 510 + 1) / 2;
}

guint32 ts_color_pixel(TsColor color) {
  return 0xffU << 24 | level_of(color.red) << 16 | level_of(color.green) << 8 | level_of(color.blue);
}

static void fill_runs(TsCanvas *canvas, const guint32 *pixels, guint n_pixels, TsRect rect) {
  double width = rect.width / n_pixels;
  for (guint first = 0, end = 0; first < n_pixels; first = end) {
    guint32 pixel = pixels[first];
    while (end < n_pixels && pixels[end] == pixel)
      end++;
    if (pixel)
      ts_canvas_fill(canvas, (TsRect){rect.x + first * width, rect.y, (end - first) * width, rect.height},
                     (TsColor){(pixel >> 16 & 0xff) / 255.0, (pixel >> 8 & 0xff) / 255.0, (pixel & 0xff) / 255.0, 1});
  }
}

static void fill_rows(TsCanvas *canvas, cairo_surface_t *image, TsRect rect) {
  int width = cairo_image_surface_get_width(image);
  int height = cairo_image_surface_get_height(image);
  gsize stride = cairo_image_surface_get_stride(image);
  const guchar *data = cairo_image_surface_get_data(image);
  for (int first = 0, end = 0; first < height; first = end) {
    while (end < height && memcmp(data + first * stride, data + end * stride, width * sizeof(guint32)) == 0)
      end++;
    fill_runs(
        canvas, (const guint32 *)(data + first * stride), width,
        (TsRect){rect.x, rect.y + rect.height * first / height, rect.width, rect.height * (end - first) / height});
  }
}

static void paint_image(TsCanvas *canvas, cairo_surface_t *image, TsRect rect, gboolean is_repeated) {
  cairo_t *cr = canvas->cr;
  cairo_save(cr);
  cairo_set_antialias(cr, CAIRO_ANTIALIAS_NONE);
  if (ts_canvas_keeps_vectors(canvas)) {
    fill_rows(canvas, image, rect);
  } else {
    ts_canvas_add_rect(canvas, rect);
    cairo_translate(cr, rect.x, rect.y);
    cairo_scale(cr, rect.width / cairo_image_surface_get_width(image),
                is_repeated ? 1 : rect.height / cairo_image_surface_get_height(image));
    cairo_set_source_surface(cr, image, 0, 0);
    cairo_pattern_set_filter(cairo_get_source(cr), CAIRO_FILTER_NEAREST);
    cairo_pattern_set_extend(cairo_get_source(cr), is_repeated ? CAIRO_EXTEND_REPEAT : CAIRO_EXTEND_PAD);
    cairo_fill(cr);
  }
  cairo_restore(cr);
}

void ts_paint_pixels(TsCanvas *canvas, cairo_surface_t *image, TsRect rect) {
  paint_image(canvas, image, rect, FALSE);
}

void ts_paint_pixel_row(TsCanvas *canvas, const guint32 *pixels, guint n_pixels, TsRect rect) {
  guint n_runs = 1;
  for (guint i = 1; i < n_pixels; i++)
    n_runs += pixels[i] && pixels[i] != pixels[i - 1];
  if (n_runs <= RUNS_PER_IMAGE + rect.width * rect.height / PIXELS_PER_RUN) {
    fill_runs(canvas, pixels, n_pixels, rect);
    return;
  }
  /* Repeating a row downwards is quicker than stretching it. It also wraps around sideways when a screenshot is scaled,
   * so it ends with a clear pixel. */
  cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, n_pixels + 1, 1);
  rect.width += rect.width / n_pixels;
  if (cairo_surface_status(image) == CAIRO_STATUS_SUCCESS) {
    memcpy(cairo_image_surface_get_data(image), pixels, n_pixels * sizeof(guint32));
    cairo_surface_mark_dirty(image);
    paint_image(canvas, image, rect, rect.width == n_pixels + 1);
  }
  cairo_surface_destroy(image);
}
