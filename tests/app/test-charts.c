/* The colours that charts give their data. */
#include "pages/pages.h"
#include "pva/analysis/trace/blocks.h"
#include "support/support.h"
#include "widgets/paint/pixels.h"
#include "widgets/paint/series-painter.h"
#include "widgets/paint/trace/timeline.h"

#define WIDTH 1200
#define HEIGHT 400

static TsTheme theme;

static guint32 pixel_at(TsPainter *painter, const TsFrame *frame, double x, double y) {
  cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, WIDTH, HEIGHT);
  cairo_t *cr = cairo_create(image);
  ts_painter_paint(painter, cr, frame);
  cairo_destroy(cr);
  guint32 pixel = ((const guint32 *)cairo_image_surface_get_data(image))[(gsize)y * WIDTH + (gsize)x];
  cairo_surface_destroy(image);
  return pixel;
}

/* Tile 0 holds 32 KiB with its gaps, and all the others 17 KiB. */
static void test_the_selected_bar_shows(void) {
  const char *path = test_sample("ipu/qr");
  if (!path)
    return;
  g_autoptr(PvaQuestion) question = pva_question_new(test_open(path), NULL, NULL, NULL);
  g_autoptr(GPtrArray) pictures = ts_page_charts(&ts_memory_page, question, NULL);
  g_autoptr(PvaIdSet) first = pva_id_set_new(&(PvaRange){0, 1}, 1);
  TsPainter *painter = pictures->pdata[0];
  TsFrame frame = ts_painter_frame(painter, &theme, WIDTH, HEIGHT, NULL);
  double y = frame.area.y + frame.area.height * 0.3;
  guint32 bar = pixel_at(painter, &frame, frame.area.x + frame.area.width / 2, frame.area.y + frame.area.height * 0.7);
  ts_series_painter_select((TsSeriesPainter *)painter, first);
  g_assert_cmphex(pixel_at(painter, &frame, frame.area.x + 1, y), ==, bar);
  g_assert_cmphex(pixel_at(painter, &frame, frame.area.x + 1, frame.area.y + 5), !=, bar);
  g_assert_cmphex(pixel_at(painter, &frame, frame.area.x + 20, y), !=, bar);
}

static gboolean runs_alone(const PvaLane *lane, guint32 index) {
  gint64 middle = (pva_lane_event(lane, index)->from + pva_lane_event(lane, index)->to) / 2;
  return pva_lane_next_between(lane, 0, middle, middle + 1) == index &&
         pva_lane_next_between(lane, index + 1, middle, middle + 1) == PVA_NONE;
}

static void test_a_collapsed_lane_shows_its_steps(void) {
  g_autoptr(PvaQuestion) question = pva_question_new(test_open(test_synthetic("ipus=4")), NULL, NULL, NULL);
  g_autoptr(GPtrArray) pictures = ts_page_charts(&ts_trace_page, question, NULL);
  TsTimeline *timeline = pictures->pdata[0];
  const PvaTrace *trace = timeline->layout->trace;
  memset(timeline->is_collapsed, TRUE, trace->lanes->len);
  ts_timeline_arrange(timeline);
  for (guint n = 0; n < trace->lanes->len; n++) {
    const PvaLaneLayout *lane = &timeline->layout->lanes[n];
    PvaBlock longest = {n, 0};
    gint64 most = 0;
    for (guint32 i = 0; i < lane->lane->events->len; i++) {
      gint64 length = pva_block_to(lane, i) - pva_block_from(lane, i);
      if (pva_action_ink(pva_event_action(trace, pva_block_event(lane, i))) == PVA_INK_SYNC_EXTERNAL && length > most &&
          runs_alone(lane->lane, i)) {
        most = length;
        longest.id = i;
      }
    }
    g_assert_cmpint(most, >, 0);
    TsView view = ts_timeline_block_bounds(timeline, longest);
    TsFrame frame = ts_painter_frame(&timeline->base, &theme, WIDTH, HEIGHT, &view);
    TsRect row = ts_timeline_row_rect(timeline, &frame, n, 0);
    g_auto(TsHit) hit = {0};
    g_assert_cmphex(pixel_at(&timeline->base, &frame, row.x + row.width / 2, row.y + 1), ==,
                    ts_color_pixel(ts_theme_ink(&theme, PVA_INK_SYNC_EXTERNAL)));
    g_assert_true(ts_painter_hit(&timeline->base, &frame, row.x + row.width / 2, row.y + 1, &hit));
    g_assert_cmpuint(ts_hit_block(&hit).id, ==, longest.id);
  }
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  theme = ts_theme_make(FALSE, FALSE);
  g_test_add_func("/charts/the-selected-bar-shows", test_the_selected_bar_shows);
  g_test_add_func("/charts/a-collapsed-lane-shows-its-steps", test_a_collapsed_lane_shows_its_steps);
  return g_test_run();
}
