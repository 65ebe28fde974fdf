/* The painter, without a window. */
#include "graphs.h"
#include "pages/pages.h"
#include "widgets/paint/figure.h"
#include "widgets/paint/graph/graph-painter.h"

#define SIZE 900

static guint32 pixel_at(TsPainter *painter, const TsFrame *frame, double x, double y) {
  cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, SIZE, SIZE);
  cairo_t *cr = cairo_create(surface);
  ts_painter_paint(painter, cr, frame);
  g_assert_cmpint(cairo_status(cr), ==, CAIRO_STATUS_SUCCESS);
  cairo_destroy(cr);
  guint32 pixel =
      ((guint32 *)cairo_image_surface_get_data(surface))[(int)ts_frame_y(frame, y) * SIZE + (int)ts_frame_x(frame, x)];
  cairo_surface_destroy(surface);
  return pixel & 0xffffff;
}

static TsGraphTarget target_at(TsPainter *painter, const TsFrame *frame, double x, double y) {
  g_auto(TsHit) hit = {0};
  return ts_graph_target(ts_painter_hit(painter, frame, ts_frame_x(frame, x), ts_frame_y(frame, y), &hit) ? &hit
                                                                                                          : NULL);
}

static void test_colours_and_hits(void) {
  const PvaDrawing *drawing =
      graph_draw(graph_open(graph_small_dump(), NULL, (PvaGraphChoice){0}), PVA_EXPAND_SCOPES, PVA_USUAL_DRAWING);
  g_autoptr(TsPainter) painter = ts_graph_painter_new(drawing, 0, (PvaShading){PVA_SHADE_COST, PVA_METRIC_FLOPS});
  TsTheme theme = ts_theme_make(FALSE, FALSE);
  TsFrame frame = ts_painter_frame(painter, &theme, SIZE, SIZE, NULL);
  PvaArea costly = pva_drawing_box(drawing, graph_box(drawing, "product"))->area;
  PvaArea fusion = pva_drawing_box(drawing, graph_box(drawing, "both"))->area;
  /* The costlier is redder, so it has less blue. */
  guint32 cheap = pixel_at(painter, &frame, fusion.x + 4, fusion.y + 4);
  g_assert_cmpuint((pixel_at(painter, &frame, costly.x + 4, costly.y + 4) & 0xff) + 100, <, cheap & 0xff);
  ts_graph_painter_shade(painter, (PvaShading){PVA_SHADE_NOTHING});
  g_assert_cmphex(pixel_at(painter, &frame, costly.x + 4, costly.y + 4), ==,
                  pixel_at(painter, &frame, fusion.x + 4, fusion.y + 4));

  TsGraphTarget target = target_at(painter, &frame, costly.x + 4, costly.y + 4);
  g_assert_true(target.part == TS_GRAPH_BOX && target.id == graph_box(drawing, "product"));
  target = target_at(painter, &frame, fusion.x + 12, fusion.y + fusion.height / 2);
  g_assert_true(target.part == TS_GRAPH_EXPANDER && target.id == graph_box(drawing, "both"));
  target = target_at(painter, &frame, costly.x + costly.width / 2, costly.y + costly.height + 6);
  g_assert_true(target.part == TS_GRAPH_EDGE && target.id == graph_edge(drawing, "product", "both"));
  g_assert_cmpint(target_at(painter, &frame, -8, -8).part, ==, TS_GRAPH_NOTHING);

  guint32 unmarked = pixel_at(painter, &frame, costly.x + 20, costly.y - 0.8);
  ts_graph_painter_select(painter, (TsGraphTarget){TS_GRAPH_BOX, graph_box(drawing, "both")});
  g_assert_cmphex(pixel_at(painter, &frame, costly.x + 20, costly.y - 0.8), !=, unmarked);
}

static void test_pictures(void) {
  const char *path = test_synthetic("layers=12");
  g_autoptr(GPtrArray) pictures = ts_page_charts(&ts_graph_page, graph_question(path, path), NULL);
  TsTheme theme = ts_theme_make(TRUE, FALSE);
  g_assert_cmpuint(pictures->len, ==, 2);
  TsPanel panel = {pictures->pdata[1], NULL, SIZE};
  g_autoptr(GBytes) svg = ts_figure_render(&(TsFigure){&theme, "", SIZE, 1, &panel, 1}, TS_FIGURE_SVG, NULL);
  g_autofree char *text = g_strndup(g_bytes_get_data(svg, NULL), g_bytes_get_size(svg));
  assert_contains(text, "<path");
  g_assert_null(strstr(text, "<image"));
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_func("/graph/paint/colours-follow-cost-and-clicks-find-things", test_colours_and_hits);
  g_test_add_func("/graph/paint/pictures-are-vectors", test_pictures);
  return g_test_run();
}
