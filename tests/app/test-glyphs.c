/* Text from the glyph cache looks as Pango's layout draws it. */
#include "support/support.h"
#include "widgets/paint/canvas.h"

#define WIDTH 400
#define HEIGHT 40

static GBytes *draw(TsGlyphCache *glyphs, double em, const char *text, double max_width, guint flags) {
  TsTheme theme = ts_theme_make(FALSE, FALSE);
  cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_A8, WIDTH, HEIGHT);
  cairo_t *cr = cairo_create(surface);
  theme.em = em;
  g_auto(TsCanvas) canvas = ts_canvas_make(cr, &theme);
  ts_canvas_use_glyphs(&canvas, glyphs);
  ts_canvas_text(&canvas, text, WIDTH / 2.0, HEIGHT / 2.0, max_width, flags, theme.text);
  cairo_destroy(cr);
  cairo_surface_flush(surface);
  GBytes *pixels = g_bytes_new(cairo_image_surface_get_data(surface), (gsize)WIDTH * HEIGHT);
  cairo_surface_destroy(surface);
  return pixels;
}

static void assert_same(TsGlyphCache *glyphs, double em, const char *text, double max_width, guint flags) {
  g_autoptr(GBytes) cached = draw(glyphs, em, text, max_width, flags);
  g_autoptr(GBytes) plain = draw(NULL, em, text, max_width, flags);
  if (!g_bytes_equal(cached, plain))
    g_test_fail_printf("“%.40s” differs at %g pixels with flags %u", text, max_width, flags);
}

static void test_lines_look_the_same(void) {
  g_autoptr(TsGlyphCache) glyphs = ts_glyph_cache_new();
  g_autofree char *long_text = g_strnfill(500, 'm');
  const char *texts[] = {"", "1471", "1.5 KiB", "encoder/block_12/dense", "größe", "שלום", "a\tb", long_text};
  for (guint i = 0; i < G_N_ELEMENTS(texts); i++) {
    assert_same(glyphs, 13, texts[i], 0, TS_TEXT_CENTER);
    assert_same(glyphs, 13, texts[i], 0, TS_TEXT_END | TS_TEXT_BOLD);
    /* Pango pads an ellipsized line to the full width, so only their starts agree. */
    for (guint width = 20; width < 190; width += 7)
      assert_same(glyphs, 13, texts[i], width, width % 2 ? TS_TEXT_BOLD : TS_TEXT_START);
  }
}

static void test_another_size_is_shaped_again(void) {
  g_autoptr(TsGlyphCache) glyphs = ts_glyph_cache_new();
  assert_same(glyphs, 13, "Sync", 0, 0);
  assert_same(glyphs, 20, "Sync", 0, 0);
}

/* The ellipsis is looked up while the line is in hand, also when that makes the cache turn over. */
static void test_many_lines(void) {
  g_autoptr(TsGlyphCache) glyphs = ts_glyph_cache_new();
  for (guint i = 0; i < 2500; i++) {
    g_autofree char *text = g_strdup_printf("step %u of many", i);
    assert_same(glyphs, 13, text, 70, 0);
  }
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_func("/glyphs/lines-look-the-same", test_lines_look_the_same);
  g_test_add_func("/glyphs/another-size-is-shaped-again", test_another_size_is_shaped_again);
  g_test_add_func("/glyphs/many-lines", test_many_lines);
  return g_test_run();
}
