/* Groups, rows, folds, searches and each tile's timeline. */
#include <glib/gstdio.h>
#include <sqlite3.h>

#include "oracle.h"
#include "pva/analysis/trace/blocks.h"
#include "pva/analysis/trace/bsp.h"
#include "pva/analysis/trace/imbalance.h"
#include "pva/analysis/trace/pieces.h"
#include "pva/analysis/trace/scene.h"
#include "pva/io/cache/cache.h"
#include "support/support.h"

#define PIPELINE "ipus=2 tiles=24 layers=3 runs=3 iterations=2"

static PvaScene *make_scene(PvaReport *report, const PvaQuery *query) {
  g_autoptr(GError) error = NULL;
  g_autoptr(PvaQuestion) question = pva_question_new(report, query, NULL, NULL);
  PvaScene *scene = pva_scene_new(question, 0, NULL, NULL, &error);
  g_assert_no_error(error);
  g_test_queue_destroy((GDestroyNotify)pva_scene_unref, scene);
  return scene;
}

static gboolean has_group(const PvaLaneLayout *lane, const char *name, gint64 from, gint64 to) {
  for (guint32 i = 0; i < lane->groups->len; i++) {
    const PvaGroup *group = &g_array_index(lane->groups, PvaGroup, i);
    g_autofree char *own = group->from == from && group->to == to ? pva_block_name(lane, i | PVA_BLOCK_GROUP) : NULL;
    if (g_strcmp0(own, name) == 0)
      return TRUE;
  }
  return FALSE;
}

/* A group counts if its IPU, its whole name, its first cycle and its last all agree. */
static void test_regrouping_gives_popvisions_groups(void) {
  const char *folder = test_sample("ipu/mnist-pipeline");
  if (!folder)
    return;
  const PvaTraceLayout *layout = make_scene(test_open(folder), NULL)->layout;
  sqlite3 *db;
  sqlite3_stmt *rows;
  sqlite3_open_v2(test_path(folder, "profile.pop_cache"), &db, SQLITE_OPEN_READONLY, NULL);
  sqlite3_prepare_v2(
      db,
      "WITH RECURSIVE b AS (SELECT * FROM execution_trace_blocks_v3_101111 WHERE tag = 'FlameGraphNode'),"
      "paths AS (SELECT id, name AS path FROM b WHERE parent_id IS NULL OR parent_id NOT IN "
      "(SELECT id FROM b) UNION ALL SELECT b.id, path || '/' || name FROM b JOIN paths ON parent_id = "
      "paths.id) SELECT ipu, path, cycles_from, cycles_to, name = 'StreamCopy' FROM b JOIN paths USING (id)",
      -1, &rows, NULL);
  guint n_groups[2] = {0};
  guint n_found[2] = {0};
  while (sqlite3_step(rows) == SQLITE_ROW) {
    gboolean is_copy = sqlite3_column_int(rows, 4);
    n_groups[is_copy]++;
    n_found[is_copy] +=
        has_group(&layout->lanes[sqlite3_column_int(rows, 0)], (const char *)sqlite3_column_text(rows, 1),
                  sqlite3_column_int64(rows, 2), sqlite3_column_int64(rows, 3));
  }
  sqlite3_finalize(rows);
  sqlite3_close(db);
  g_test_message("%u of %u groups, %u of %u stream copies", n_found[0], n_groups[0], n_found[1], n_groups[1]);
  g_assert_cmpuint(n_groups[0], ==, 438);
  g_assert_cmpuint(n_found[0], >=, 410);
  g_assert_cmpint(layout->trace->duration, ==, 2540750);
}

/* Returns how many steps are shown, having checked that none overlaps its neighbour or shows twice. */
static gsize check_rows(const PvaTraceLayout *layout) {
  gsize n_steps = 0;
  for (guint i = 0; i < layout->trace->lanes->len; i++) {
    const PvaLaneLayout *lane = &layout->lanes[i];
    g_autofree guint8 *seen = g_new0(guint8, lane->lane->events->len);
    for (guint n = 0; n < lane->rows->len; n++) {
      const PvaBlockRow *row = pva_layout_row(lane, n);
      gint64 end = 0;
      for (guint32 position = 0; position < row->blocks->len; position++) {
        guint32 id = pva_row_block(row, position);
        g_assert_cmpint(pva_block_from(lane, id), >=, end);
        end = pva_block_to(lane, id);
        g_assert_cmpint(pva_row_placed(row, position)->from, ==, pva_block_from(lane, id));
        g_assert_cmpint(pva_placed_to(lane, pva_row_placed(row, position)), ==, end);
        g_assert_cmpuint(pva_row_placed(row, position)->shade, ==, pva_block_shade(lane, id));
        if (id & PVA_BLOCK_GROUP)
          continue;
        g_assert_cmpuint(seen[id]++, ==, 0);
        n_steps++;
      }
    }
  }
  return n_steps;
}

static void test_every_step_has_a_place_of_its_own(gconstpointer name) {
  const char *folder = strchr(name, '/') ? test_sample(name) : test_synthetic(name);
  if (!folder)
    return;
  PvaReport *report = test_open(folder);
  const PvaTrace *trace = pva_report_trace(report, NULL);
  g_assert_cmpuint(check_rows(make_scene(report, NULL)->layout), ==, trace->n_events);
  gsize n_flat = check_rows(make_scene(report, PVA_QUERY(.flags = PVA_TRACE_FLAT))->layout);
  g_assert_true(pva_trace_lane(trace, 0)->is_nested ? n_flat > 0 && n_flat < trace->n_events
                                                    : n_flat == trace->n_events);
}

static void test_syncs_and_flushes_can_be_hidden(void) {
  const char *folder = test_synthetic(PIPELINE);
  g_assert_cmpint(
      check_rows(make_scene(test_open(folder), PVA_QUERY(.mode = 1U << PVA_INK_SYNC_ANS | 1U << PVA_INK_SYNC_EXTERNAL))
                     ->layout),
      ==,
      test_sql_number(test_path(folder, "profile.pop"),
                      "SELECT count(*) FROM steps_by_ipu JOIN steps ON id = step_id "
                      "WHERE active_tiles > 0 AND (type != 'Sync' OR sync_type = 'Internal')"));
  folder = test_synthetic(PIPELINE " lightweight=1");
  const char *profile = test_path(folder, "profile.pop");
  g_assert_cmpint(test_sql_number(profile, "SELECT count(*) FROM blocks WHERE type = 4"), >, 0);
  g_assert_cmpint(
      check_rows(make_scene(test_open(folder), PVA_QUERY(.mode = 1U << pva_step_kinds[PVA_STEP_FLUSH].ink))->layout),
      ==, test_sql_number(profile, "SELECT count(*) FROM blocks WHERE type != 4"));
}

static void test_search_finds_steps_in_order(void) {
  const char *folder = test_synthetic(PIPELINE);
  PvaReport *report = test_open(folder);
  gint64 expected =
      test_sql_number(test_path(folder, "profile.pop"), "SELECT count(*) FROM steps_by_ipu JOIN steps ON id = step_id "
                                                        "WHERE active_tiles > 0 AND sync_type = 'SyncAns'");
  const PvaScene *scene = make_scene(report, PVA_QUERY(.text = "syncANS", .flags = PVA_TRACE_ONLY_MATCHES));
  g_assert_cmpint(expected, >, 10);
  g_assert_cmpint(scene->matches->steps->len, ==, expected);
  g_assert_cmpint(check_rows(scene->layout), ==, expected);
  for (gint64 i = 0, last = 0; i < expected; i++) {
    PvaBlock block = g_array_index(scene->matches->steps, PvaBlock, i);
    g_assert_cmpint(pva_block_from(&scene->layout->lanes[block.lane], block.id), >=, last);
    last = pva_block_from(&scene->layout->lanes[block.lane], block.id);
  }
}

static void test_lanes_follow_the_order_of_ipus(void) {
  PvaReport *report = test_open(test_synthetic("ipus=4 tiles=4 layers=3 runs=1 iterations=1"));
  const GArray *lanes = make_scene(report, PVA_QUERY(.ipu_order = "hoof"))->lanes;
  const guint hoof[] = {0, 2, 3, 1};
  g_assert_cmpmem(lanes->data, lanes->len * sizeof(guint), hoof, sizeof hoof);
}

static void test_the_wait_for_the_host_is_folded(void) {
  const char *folder = test_sample("ipu/integrals");
  if (!folder)
    return;
  const PvaFolds *folds = make_scene(test_open(folder), PVA_QUERY(.flags = PVA_SCENE_DEFAULTS))->folds;
  /* Step 3 waits from cycle 1,848 to 16,896,392, and step 9 computes for 611,526 cycles from 16,946,909. */
  double all = pva_folds_to_x(folds, 17661972);
  g_assert_cmpfloat(pva_folds_to_x(folds, 16896392) - pva_folds_to_x(folds, 1848), <, all / 20);
  g_assert_cmpfloat_with_epsilon(pva_folds_to_x(folds, 16946909 + 611526) - pva_folds_to_x(folds, 16946909), 611526,
                                 0.01);
  for (gint64 time = 0; time < 17661972; time += 99991)
    g_assert_cmpfloat_with_epsilon(pva_folds_to_time(folds, pva_folds_to_x(folds, time)), time, 0.01);
}

static void test_pieces_follow_the_pixels(void) {
  const PvaTraceLayout *layout = make_scene(test_open(test_synthetic(PIPELINE)), NULL)->layout;
  g_autofree double *edges = pva_folds_edges(NULL, 0, layout->trace->duration, 20);
  g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(PvaPiece));
  for (guint n = 0; n < layout->lanes[0].rows->len; n++) {
    const PvaBlockRow *row = pva_layout_row(&layout->lanes[0], n);
    guint32 next = 0;
    pva_row_pieces(&layout->lanes[0], row, edges, 20, pieces);
    g_assert_cmpuint(pieces->len, <=, 40);
    for (guint i = 0; i < pieces->len; i++) {
      g_assert_cmpuint(g_array_index(pieces, PvaPiece, i).positions.first, ==, next);
      next = g_array_index(pieces, PvaPiece, i).positions.end;
    }
    g_assert_cmpuint(next, ==, row->blocks->len);
  }
}

static void test_each_tile_shows_its_exact_timeline(gconstpointer name) {
  const char *folder = name ? test_sample(name) : test_synthetic(PIPELINE);
  if (!folder)
    return;
  PvaReport *report = test_open(folder);
  const PvaScene *scene = make_scene(report, NULL);
  const Oracle *oracle =
      oracle_read(folder, pva_report_target(report)->n_devices, pva_report_target(report)->tiles_per_device);
  g_autoptr(GRand) random = g_rand_new_with_seed(7);
  for (guint n = 0; n < 40; n++) {
    const OracleStep *step = &g_array_index(oracle->steps, OracleStep, g_rand_int_range(random, 0, oracle->steps->len));
    guint32 place = g_rand_int_range(random, 0, oracle->tiles_per_ipu);
    guint32 tile = step->ipu * oracle->tiles_per_ipu + place;
    gint64 from = CLAMP(step->starts[place] - 20, 0, oracle->duration - 40);
    g_autoptr(PvaBsp) bsp =
        pva_bsp_new(report, scene->lanes, &(PvaBspView){NULL, from, from + 40, {tile, tile + 1}, 80, 100}, NULL, NULL);
    const PvaBspBand *band = pva_bsp_band(bsp, 0);
    for (guint column = 0; column < 80; column++) {
      const OracleStep *expected = oracle_step_at(oracle, tile, from + column / 2);
      const PvaBspPixel *pixel = pva_bsp_pixel(band, column, 0);
      g_assert_cmpint(pixel->cycles, ==, expected ? expected->cycles[place] : 0);
      if (expected)
        g_assert_cmpuint(pva_lane_event(pva_trace_lane(scene->layout->trace, band->lane), pixel->event)->step, ==,
                         expected->step);
    }
  }
}

static void test_one_slow_tile_shows_among_many(void) {
  PvaReport *report = test_open(test_synthetic("plant=slow-tile"));
  const PvaScene *scene = make_scene(report, NULL);
  const PvaTrace *trace = scene->layout->trace;
  guint32 step = g_array_index(pva_report_imbalance(report, NULL)->causes, PvaCause, 0).worst_step;
  const PvaEvent *event = pva_lane_event(pva_trace_lane(trace, 0), pva_trace_find_event(trace, 0, step));
  g_autoptr(PvaBsp) bsp =
      pva_bsp_new(report, scene->lanes, &(PvaBspView){NULL, event->from, event->to, {0, 64}, 100, 2}, NULL, NULL);
  const PvaBspPixel *slow = pva_bsp_pixel(pva_bsp_band(bsp, 0), 90, 1);
  g_assert_cmpuint(slow->front, ==, PVA_INK_COMPUTE);
  g_assert_cmpuint(slow->tile, ==, 37);
  g_assert_cmpuint(slow->share, >, 200);
  g_assert_cmpuint(pva_bsp_pixel(pva_bsp_band(bsp, 0), 90, 0)->front, ==, PVA_INK_NONE);
}

static void test_the_compilers_timings_nest(void) {
  const char *folder = test_sample("ipu/integrals");
  if (!folder)
    return;
  const char *profile = test_path(folder, "profile.pop");
  const PvaTraceLayout *layout = make_scene(test_open(folder), PVA_QUERY(.flags = PVA_TRACE_OF_COMPILER))->layout;
  g_assert_cmpint(check_rows(layout), ==, test_sql_number(profile, "SELECT count(*) FROM compilation_trace"));
  g_assert_cmpint(layout->trace->duration, ==,
                  test_sql_number(profile, "SELECT 1000 * (max(ts + dur) - min(ts)) FROM compilation_trace"));
  g_assert_cmpuint(layout->lanes[0].rows->len, >, 1);
}

static void test_a_block_may_outlast_32_bits(void) {
  const char *folder = test_sample("ipu/integrals");
  if (!folder)
    return;
  const char *profile = test_copy(test_path(folder, "profile.pop"), test_folder(), "profile.pop");
  test_sql_run(profile, "UPDATE compilation_trace SET ts = ts * 10000, dur = dur * 10000");
  const PvaTraceLayout *layout = make_scene(test_open(profile), PVA_QUERY(.flags = PVA_TRACE_OF_COMPILER))->layout;
  g_assert_cmpint(pva_event_time(layout->trace, pva_lane_event(layout->lanes[0].lane, 0)), >, G_MAXUINT32);
  g_assert_cmpuint(check_rows(layout), ==, layout->trace->n_events);
}

static void assert_same_array(GArray *a, GArray *b) {
  g_assert_cmpmem(a->data, (gsize)a->len * g_array_get_element_size(a), b->data,
                  (gsize)b->len * g_array_get_element_size(b));
}

/* An index that is built again is a new file. */
static guint64 inode_of_index(PvaReport *report, const char *name) {
  g_autofree char *key = g_strjoin(" ", name, pva_report_overview(report)->path, NULL);
  g_autofree char *path = pva_cache_path(key);
  GStatBuf status;
  g_assert_cmpint(g_stat(path, &status), ==, 0);
  return status.st_ino;
}

static void test_the_index_gives_the_same_rows(gconstpointer settings) {
  const char *folder = test_synthetic(settings);
  pva_index_set_threshold(0);
  const PvaTraceLayout *built = make_scene(test_open(folder), NULL)->layout;
  PvaReport *report = test_open(folder);
  guint64 inode = inode_of_index(report, "layout");
  const PvaTraceLayout *loaded = make_scene(report, NULL)->layout;
  g_assert_cmpuint(inode_of_index(report, "layout"), ==, inode);
  pva_index_set_threshold(PVA_INDEX_DEFAULT_THRESHOLD);
  g_assert_cmpuint(check_rows(loaded), ==, built->trace->n_events);
  for (guint i = 0; i < built->trace->lanes->len; i++) {
    const PvaLaneLayout *lane = &built->lanes[i];
    g_assert_cmpuint(loaded->lanes[i].rows->len, ==, lane->rows->len);
    for (guint row = 0; row < lane->rows->len; row++) {
      assert_same_array(pva_layout_row(&loaded->lanes[i], row)->blocks, pva_layout_row(lane, row)->blocks);
      assert_same_array(pva_layout_row(&loaded->lanes[i], row)->summary, pva_layout_row(lane, row)->summary);
    }
    for (guint32 event = 0; lane->parents && event < lane->lane->events->len; event++)
      g_assert_cmpuint(loaded->lanes[i].parents[event], ==, lane->parents[event]);
  }
}

static gboolean refuse_to_read(PvaReport *report, guint32 id, gint64 *cycles, GError **error) {
  return pva_fail(error, PVA_ERROR_UNREADABLE, "not from the index");
}

static void test_only_the_very_picture_comes_from_the_index(void) {
  const char *folder = test_synthetic(PIPELINE);
  pva_index_set_threshold(0);
  const PvaScene *scene = make_scene(test_open(folder), NULL);
  PvaBspView whole = {NULL, 0, scene->layout->trace->duration, {0, 48}, 300, 20};
  g_autoptr(PvaBsp) drawn = pva_bsp_new(scene->layout->report, scene->lanes, &whole, NULL, NULL);
  PvaBspView some_tiles = whole;
  some_tiles.positions.end = 30;
  pva_bsp_free(pva_bsp_new(scene->layout->report, scene->lanes, &some_tiles, NULL, NULL));
  PvaReport *report = test_open(folder);
  ((PvaTrace *)pva_report_trace(report, NULL))->source.read_tile_cycles = refuse_to_read;
  g_autoptr(PvaBsp) recalled = pva_bsp_new(report, scene->lanes, &whole, NULL, NULL);
  g_assert_cmpuint(recalled->bands->len, ==, 2);
  for (guint n = 0; n < 2; n++) {
    gsize bytes = pva_bsp_band(drawn, n)->n_rows * sizeof(PvaBspPixel) * whole.n_columns;
    g_assert_cmpmem(pva_bsp_band(recalled, n)->pixels, bytes, pva_bsp_band(drawn, n)->pixels, bytes);
    assert_same_array(pva_bsp_band(recalled, n)->steps, pva_bsp_band(drawn, n)->steps);
  }
  PvaBspView others[] = {whole, whole, whole, whole, whole, whole};
  others[0].n_columns++;
  others[1].max_rows = 48;
  others[2].from = 1;
  others[3].to--;
  others[4].positions.first = 1;
  others[5].hidden_inks = 1U << PVA_INK_SYNC;
  for (guint i = 0; i < G_N_ELEMENTS(others); i++)
    g_assert_null(pva_bsp_new(report, scene->lanes, &others[i], NULL, NULL));
  pva_index_set_threshold(PVA_INDEX_DEFAULT_THRESHOLD);
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_func("/groups/popvision", test_regrouping_gives_popvisions_groups);
  g_test_add_data_func("/rows/mnist-pipeline", "ipu/mnist-pipeline", test_every_step_has_a_place_of_its_own);
  g_test_add_data_func("/rows/xla", "xla/rnn-loops", test_every_step_has_a_place_of_its_own);
  g_test_add_data_func("/rows/pipeline", PIPELINE, test_every_step_has_a_place_of_its_own);
  g_test_add_data_func("/rows/lightweight", PIPELINE " lightweight=1", test_every_step_has_a_place_of_its_own);
  g_test_add_func("/rows/hidden", test_syncs_and_flushes_can_be_hidden);
  g_test_add_func("/rows/pieces", test_pieces_follow_the_pixels);
  g_test_add_func("/rows/compiler", test_the_compilers_timings_nest);
  g_test_add_func("/rows/long", test_a_block_may_outlast_32_bits);
  g_test_add_data_func("/rows/index", PIPELINE, test_the_index_gives_the_same_rows);
  g_test_add_data_func("/rows/index-of-lightweight", PIPELINE " lightweight=1", test_the_index_gives_the_same_rows);
  g_test_add_func("/tiles/index", test_only_the_very_picture_comes_from_the_index);
  g_test_add_func("/search", test_search_finds_steps_in_order);
  g_test_add_func("/order", test_lanes_follow_the_order_of_ipus);
  g_test_add_func("/folds", test_the_wait_for_the_host_is_folded);
  g_test_add_data_func("/tiles/integrals", "ipu/integrals", test_each_tile_shows_its_exact_timeline);
  g_test_add_data_func("/tiles/pipeline", NULL, test_each_tile_shows_its_exact_timeline);
  g_test_add_func("/tiles/slow", test_one_slow_tile_shows_among_many);
  return g_test_run();
}
