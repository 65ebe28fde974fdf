/* The tile map and the address map: what they draw, and what lies under the pointer. */
#include <cairo-svg.h>

#include "checks.h"
#include "pages/pages.h"
#include "pva/analysis/memory/item-details.h"
#include "widgets/paint/memory/address-painter.h"
#include "widgets/paint/memory/tile-map-painter.h"

#define WIDTH 1200
#define HEIGHT 700

static TsTheme theme;

static TsFrame frame_of(const TsPainter *painter) {
  return ts_painter_frame(painter, &theme, WIDTH, HEIGHT, NULL);
}

/* As 0xRRGGBB, at a point of the data. */
static guint32 color_at(TsPainter *painter, double x, double y) {
  TsFrame frame = frame_of(painter);
  cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
  cairo_t *cr = cairo_create(image);
  ts_painter_paint(painter, cr, &frame);
  cairo_destroy(cr);
  const guint32 *pixels = (const guint32 *)cairo_image_surface_get_data(image);
  guint32 color = pixels[(gsize)ts_frame_y(&frame, y) * WIDTH + (gsize)ts_frame_x(&frame, x)] & 0xffffff;
  cairo_surface_destroy(image);
  return color;
}

static gboolean hit_at(TsPainter *painter, double x, double y, TsHit *hit) {
  TsFrame frame = frame_of(painter);
  return ts_painter_hit(painter, &frame, ts_frame_x(&frame, x), ts_frame_y(&frame, y), hit);
}

static TsTileMapPainter *map_of(PvaReport *report, const PvaQuery *query) {
  PvaTileMap *map = pva_tile_map_new(question_of(report, NULL, query), FALSE, NULL);
  g_assert_nonnull(map);
  TsTileMapPainter *painter = ts_tile_map_painter_new(map, FALSE, (double)WIDTH / HEIGHT);
  g_test_queue_destroy((GDestroyNotify)ts_painter_free, painter);
  return painter;
}

static TsRect rect_of(const TsTileMapPainter *painter, guint32 tile) {
  TsRect rect;
  g_assert_true(ts_tile_map_painter_locate(painter, tile, &rect));
  return rect;
}

static void test_physical_layout(void) {
  const char *folder = test_sample("ipu/integrals");
  if (!folder)
    return;
  TsTileMapPainter *painter = map_of(test_open(folder), PVA_QUERY(.mode = PVA_MEMORY_TOTAL_WITH_GAPS));
  for (guint32 tile = 0; tile < 1472; tile++) {
    TsRect rect = rect_of(painter, tile);
    g_auto(TsHit) hit = {0};
    g_assert_true(hit_at(&painter->base, rect.x + rect.width / 2, rect.y + rect.height / 2, &hit));
    g_assert_cmpint(hit.index, ==, tile);
    if (tile == 0)
      assert_contains(hit.tooltip->str, "32,772 B");
  }
  g_assert_cmpuint(ts_tile_map_painter_step(painter, 0, 0, 1), ==, 2);
  g_assert_cmpuint(ts_tile_map_painter_step(painter, 0, 1, 0), ==, 90);
  g_assert_cmpuint(ts_tile_map_painter_step(painter, 0, -1, 0), ==, 0);
}

static void test_scales(void) {
  const char *folder = test_synthetic("tiles=16");
  PvaReport *report = test_open(folder);
  const char *profile = profile_in(folder);
  guint32 least = test_sql_number(profile, "SELECT tile FROM memory_by_tile ORDER BY total");
  guint32 middle = test_sql_number(profile, "SELECT tile FROM memory_by_tile ORDER BY total LIMIT 1 OFFSET 16");
  guint32 most = test_sql_number(profile, "SELECT tile FROM memory_by_tile ORDER BY total DESC");
  const float *relative = map_of(report, PVA_QUERY(.flags = PVA_SCALE_RELATIVE))->map->layers[0].shades;
  const float *absolute = map_of(report, PVA_QUERY(.flags = PVA_SCALE_ABSOLUTE))->map->layers[0].shades;
  const float *ranked = map_of(report, PVA_QUERY(.flags = PVA_SCALE_RANKED))->map->layers[0].shades;
  g_assert_cmpfloat(relative[least], ==, 0);
  g_assert_cmpfloat(relative[most], ==, 1);
  g_assert_cmpfloat_with_epsilon(absolute[most],
                                 test_sql_number(profile, "SELECT max(total) FROM memory_by_tile") / 638976.0, 1e-6);
  g_assert_cmpfloat_with_epsilon(ranked[middle], 0.5, 0.05);

  const PvaTileMap *stack = map_of(report, PVA_QUERY(.mode = PVA_TILE_MAP_CATEGORY, .text = "stack"))->map;
  g_assert_cmpint(stack->layers[0].values[3], ==,
                  test_sql_number(profile, "SELECT sum(size_bytes) FROM vars_info JOIN var_categories c ON c.id = "
                                           "category WHERE tile = 3 AND name = 'stack'"));
}

static void test_tiles_over_capacity_are_red(void) {
  const char *folder = test_synthetic("plant=uneven");
  TsTileMapPainter *painter = map_of(test_open(folder), PVA_QUERY(.mode = PVA_MEMORY_TOTAL_WITH_GAPS));
  for (guint is_over = 0; is_over < 2; is_over++) {
    TsRect rect = rect_of(painter, test_sql_number(profile_in(folder),
                                                   "SELECT tile FROM memory_by_tile WHERE (total_including_gaps > "
                                                   "638976) = %u ORDER BY total_including_gaps DESC",
                                                   is_over));
    guint32 color = color_at(&painter->base, rect.x + rect.width / 2, rect.y + rect.height * 0.9);
    g_assert_cmpint(color >> 16 > 200 && (color >> 8 & 0xff) < 60, ==, is_over);
  }
}

static void test_slow_tile_is_hottest(void) {
  const PvaTileMap *map =
      map_of(test_open(test_synthetic("plant=slow-tile")), PVA_QUERY(.mode = PVA_TILE_MAP_IMBALANCE))->map;
  g_assert_cmpuint(pva_peak_of(map->layers[0].values, 128), ==, 37);
}

static void test_ipus_follow_the_order(void) {
  PvaReport *report = test_open(test_synthetic("ipus=4 tiles=16"));
  TsRect third = rect_of(map_of(report, PVA_QUERY(0)), 32);
  TsRect moved = rect_of(map_of(report, PVA_QUERY(.ipu_order = "snake")), 48);
  g_assert_cmpmem(&third, sizeof third, &moved, sizeof moved);
}

static void test_address_map(void) {
  const char *folder = test_synthetic("tiles=16 plant=oversized");
  PvaReport *report = test_open(folder);
  PvaLink link = PVA_LINK(TENSOR, tensor_named(report, "layer_1/attention/scores"));
  g_assert_true(pva_subject_locate(report, &link, NULL));
  const char *profile = profile_in(folder);
  double x = test_sql_number(profile, "SELECT offset + size_bytes * 2 / 3 FROM vars_info WHERE var_id = %u", link.id);
  double y = 1.5 + test_sql_number(profile,
                                   "SELECT step_id_from FROM eq_class_step JOIN vars_info ON eq_class_id = "
                                   "equivalence_class WHERE var_id = %u",
                                   link.id);
  PvaAddressSpace *space = pva_address_space_new(report, PVA_QUERY(.tiles = one_id(link.tile)), NULL);
  g_autoptr(TsPainter) painter = &ts_address_painter_new(space, PVA_NONE)->base;
  g_auto(TsHit) hit = {0};
  g_assert_true(hit_at(painter, x, y, &hit));
  g_assert_true(pva_link_equal(hit.link, link));
  guint32 filled = color_at(painter, x, y);
  guint32 empty = color_at(painter, x, 0.5);
  g_assert_cmphex(filled, !=, empty);

  ts_painter_hide(painter, (const char *[]){"variable", NULL});
  g_auto(TsHit) hidden = {0};
  g_assert_false(hit_at(painter, x, y, &hidden) && pva_link_equal(hidden.link, link));
  g_assert_cmphex(color_at(painter, x, y), ==, empty);
}

static cairo_status_t append(void *text, const unsigned char *data, unsigned int length) {
  g_string_append_len(text, (const char *)data, length);
  return CAIRO_STATUS_SUCCESS;
}

static void check_pictures(GPtrArray *pictures, guint count) {
  g_assert_nonnull(pictures);
  g_assert_cmpuint(pictures->len, ==, count);
  for (guint i = 0; i < pictures->len; i++) {
    g_autoptr(GString) svg = g_string_new("");
    cairo_surface_t *surface = cairo_svg_surface_create_for_stream(append, svg, WIDTH, HEIGHT);
    cairo_t *cr = cairo_create(surface);
    TsFrame frame = frame_of(pictures->pdata[i]);
    ts_painter_paint(pictures->pdata[i], cr, &frame);
    cairo_destroy(cr);
    cairo_surface_destroy(surface);
    assert_contains(svg->str, "<path");
    g_assert_null(strstr(svg->str, "<image"));
  }
  g_ptr_array_unref(pictures);
}

static void test_pictures_are_vectors(void) {
  PvaReport *a = test_open(test_synthetic("tiles=16"));
  PvaReport *b = test_open(test_synthetic("tiles=16 batch=8"));
  check_pictures(ts_page_charts(&ts_memory_page, question_of(a, NULL, NULL), NULL), 1);
  check_pictures(ts_page_charts(&ts_memory_page, question_of(a, b, PVA_QUERY(.tiles = one_id(3))), NULL), 4);
  check_pictures(ts_page_charts(&ts_tile_map_page, question_of(a, b, NULL), NULL), 2);
  check_pictures(ts_page_charts(&ts_liveness_page, question_of(a, b, NULL), NULL), 2);
}

static void test_pictures_of_a_device(void) {
  const PvaQuestion *question = question_of(test_open(TESTS_DIR "/xla/loop"), NULL, NULL);
  GPtrArray *pictures = ts_page_charts(&ts_memory_page, question, NULL);
  assert_contains(((TsPainter *)pictures->pdata[0])->title, "Address map");
  check_pictures(pictures, 1);
  g_autoptr(GError) error = NULL;
  g_assert_null(ts_page_charts(&ts_tile_map_page, question, &error));
  g_assert_error(error, PVA_ERROR, PVA_ERROR_NOT_RECORDED);
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  theme = ts_theme_make(FALSE, FALSE);
  g_test_add_func("/tile-map/physical-layout", test_physical_layout);
  g_test_add_func("/tile-map/scales", test_scales);
  g_test_add_func("/tile-map/tiles-over-capacity-are-red", test_tiles_over_capacity_are_red);
  g_test_add_func("/tile-map/slow-tile-is-hottest", test_slow_tile_is_hottest);
  g_test_add_func("/tile-map/ipus-follow-the-order", test_ipus_follow_the_order);
  g_test_add_func("/address-map/draws-and-hides", test_address_map);
  g_test_add_func("/pictures/are-vectors", test_pictures_are_vectors);
  g_test_add_func("/pictures/of-a-device", test_pictures_of_a_device);
  return g_test_run();
}
