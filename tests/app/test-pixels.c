/* Rows of pixels look the same whether they go as rectangles or as an image. */
#include "support/support.h"
#include "widgets/paint/pixels.h"

#define WIDTH 200
#define LEFT 3

/* Each has a colour of its own, so that they go as an image, unless `run` of them share one. */
static guint32 colour_at(int x, int run) {
  return 0xff000001U + x / run;
}

static cairo_surface_t *paint(int run, double scale) {
  TsTheme theme = ts_theme_make(FALSE, FALSE);
  cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, 3 * WIDTH, 30);
  cairo_t *cr = cairo_create(image);
  g_auto(TsCanvas) canvas = ts_canvas_make(cr, &theme);
  guint32 pixels[WIDTH];
  for (int x = 0; x < WIDTH; x++)
    pixels[x] = colour_at(x, run);
  cairo_scale(cr, scale, scale);
  ts_paint_pixel_row(&canvas, pixels, WIDTH, (TsRect){LEFT, 2, WIDTH, 6});
  cairo_destroy(cr);
  return image;
}

static const guint32 *row_of(cairo_surface_t *image, gsize y) {
  return (const guint32 *)(cairo_image_surface_get_data(image) + y * cairo_image_surface_get_stride(image));
}

static void test_each_pixel_is_in_its_place(void) {
  for (int run = 1; run <= 100; run *= 10) {
    cairo_surface_t *image = paint(run, 1);
    for (int y = 0; y < 10; y++)
      for (int x = -LEFT; x < WIDTH + LEFT; x++)
        g_assert_cmphex(row_of(image, y)[LEFT + x], ==, y >= 2 && y < 8 && x >= 0 && x < WIDTH ? colour_at(x, run) : 0);
    cairo_surface_destroy(image);
  }
}

static void test_scaling_does_not_wrap_around(void) {
  for (int quarters = 5; quarters <= 10; quarters++) {
    cairo_surface_t *image = paint(1, quarters / 4.0);
    const guint32 *row = row_of(image, 7);
    guint32 highest = 0;
    for (int x = 0; x < 3 * WIDTH; x++) {
      g_assert_true(row[x] == 0 || row[x] >= highest);
      highest = MAX(highest, row[x]);
    }
    g_assert_cmphex(highest, ==, colour_at(WIDTH - 1, 1));
    cairo_surface_destroy(image);
  }
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_func("/pixels/each-pixel-is-in-its-place", test_each_pixel_is_in_its_place);
  g_test_add_func("/pixels/scaling-does-not-wrap-around", test_scaling_does_not_wrap_around);
  return g_test_run();
}
