/* Each setting and plant does what docs/synthetic-reports.md says. */
#include "report.h"

#include "synth/synth.h"

#define TILES_OVER "SELECT count(*) FROM memory_by_tile, target_info WHERE total_including_gaps > bytes_per_tile"

/* The most that is live at once on any tile, counting the rows of named_bytes that meet `condition`. */
static gint64 peak_bytes(const Report *report, const char *condition) {
  g_autofree char *sql = g_strdup_printf(
      "WITH lives AS (SELECT * FROM named_bytes JOIN eq_class_step USING (eq_class_id) WHERE tile < 64 AND %s) "
      "SELECT max(live) FROM (SELECT sum(bytes) OVER (PARTITION BY tile ORDER BY step) AS live FROM ("
      "  SELECT tile, step_id_from AS step, bytes FROM lives UNION ALL SELECT tile, step_id_to, -bytes FROM lives))",
      condition);
  return report_number(report, sql);
}

static void assert_overflows_only_by(const Report *report, const char *name) {
  g_autofree char *others = g_strdup_printf("name != '%s'", name);
  assert_number(report, TILES_OVER, >, 0);
  g_assert_cmpint(peak_bytes(report, "TRUE"), >, 638976);
  g_assert_cmpint(peak_bytes(report, others), <, 638976 * 2 / 3);
}

static void test_default_report_fits_and_is_marked(void) {
  g_autoptr(Report) report = report_new(NULL);
  assert_number(report, "PRAGMA application_id", ==, 0x54535359);
  assert_number(report, "SELECT count(*) FROM sqlite_master WHERE type = 'table'", ==, 67);
  assert_text(report, "SELECT type_ || ' ' || num_ipus || ' ' || num_tiles FROM target_info", "IPU_MODEL 2 128");
  assert_text(report, "SELECT name FROM runs", "load_weights,train_1");
  assert_number(report, TILES_OVER, ==, 0);
}

static void test_stages_work_at_the_same_time(void) {
  g_autoptr(Report) report = report_new(NULL);
  assert_number(report,
                "WITH work AS (SELECT ipu, cycles_base + active_cycles_from_min AS start,"
                "  cycles_base + active_cycles_to_max AS finish FROM steps_by_ipu JOIN steps ON id = step_id"
                "  WHERE type = 'OnTileExecute' AND active_tiles > 0) "
                "SELECT count(*) FROM work a, work b WHERE a.ipu < b.ipu AND a.start < b.finish AND b.start < a.finish",
                >, 100);
}

static void test_equal_settings_give_equal_bytes(void) {
  static const char *const names[] = {"profile.pop", "debug.cbor", "archive.a", "framework.json", "app.json"};
  g_autoptr(Report) first = report_new("seed=5 archive=1");
  g_autoptr(Report) second = report_new(" archive=1  seed=5");
  for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
    g_autoptr(GBytes) a = report_file(first, names[i]);
    g_autoptr(GBytes) b = report_file(second, names[i]);
    g_assert_true(g_bytes_equal(a, b));
  }
  g_autoptr(Report) other = report_new("seed=6");
  const char *tile_bytes = "SELECT total FROM memory_by_tile";
  assert_number(other, tile_bytes, !=, report_number(first, tile_bytes));
}

/* The figures are those of a real Mk2's profile. */
static void test_full_ipu_is_a_mk2(void) {
  g_autoptr(Report) report = report_new("preset=demo ipus=1 layers=3 execution=0");
  assert_text(report, "SELECT type_ || ' ' || bytes_per_ipu || ' ' || hex(memoryRegionsOffsets) FROM target_info",
              "IPU 940572672 800D0080");
  assert_number(report, "SELECT json_array_length(plain(memoryElementOffsets)) FROM target_info", ==, 26);
  assert_text(report, "SELECT delay FROM relative_sync_delay WHERE tile IN (0, 2, 45, 46, 92, 736, 1471)",
              "0,1,22,22,4,36,8");
  assert_no_rows(report, "SELECT id FROM runs UNION SELECT id FROM steps");
}

static void test_oom_does_not_fit(void) {
  g_autoptr(Report) report = report_new("oom=1");
  assert_number(report, "SELECT max(overflowed) FROM memory_by_tile", >, 0);
}

static void test_oversized_tensor_is_even_and_brief(void) {
  g_autoptr(Report) report = report_new("plant=oversized");
  assert_overflows_only_by(report, "layer_1/attention/scores");
  assert_number(report,
                "SELECT max(bytes) - min(bytes) FROM named_bytes WHERE name = 'layer_1/attention/scores' AND tile >= 0",
                <=, 8);
  assert_number(report,
                "SELECT sum(step_id_to - step_id_from) FROM named_bytes JOIN eq_class_step USING (eq_class_id)"
                "  WHERE name = 'layer_1/attention/scores' AND tile IS NULL",
                <=, 3);
}

static void test_uneven_tensor_keeps_its_size_on_few_tiles(void) {
  g_autoptr(Report) even = report_new(NULL);
  g_autoptr(Report) report = report_new("plant=uneven");
  assert_overflows_only_by(report, "embedding/table");
  const char *table_bytes = "SELECT sum(bytes) FROM named_bytes WHERE name = 'embedding/table' AND tile >= 0";
  assert_number(report, table_bytes, ==, report_number(even, table_bytes));
  assert_number(report, "SELECT count(tile) FROM named_bytes WHERE name = 'embedding/table'", <=, 4);
}

static void test_long_lived_tensor_fits_where_it_is_used(void) {
  g_autoptr(Report) report = report_new("plant=long-lived");
  assert_overflows_only_by(report, "layer_0/feed_forward/hidden");
  assert_no_rows(report, "CREATE TEMP TABLE life AS SELECT step_id_from AS first, step_id_to AS last FROM named_bytes"
                         "  JOIN eq_class_step USING (eq_class_id)"
                         "  WHERE name = 'layer_0/feed_forward/hidden' AND tile IS NULL");
  assert_number(report, "SELECT 100 * (last - first) / (SELECT count(*) FROM depth_first_steps) FROM life", >, 75);
  g_assert_cmpint(peak_bytes(report, "step_id_from < (SELECT first + 3 FROM life)"), <, 638976);
  g_assert_cmpint(peak_bytes(report, "step_id_to >= (SELECT last FROM life)"), <, 638976);
}

static void test_slow_tile_lags_in_one_block_only(void) {
  g_autoptr(Report) report = report_new("plant=slow-tile");
  assert_number(report, TILES_OVER, ==, 0);
  assert_text(report,
              "WITH measured AS (SELECT name, ipus.key * 64 + tiles.key AS tile, tiles.value AS cycles"
              "  FROM compute_set_cycles_by_tile m JOIN compute_sets ON compute_set = compute_set_id,"
              "  json_each(plain(m.cycles_by_tile_ids)) ipus JOIN cycles_by_tile c ON c.id = ipus.value,"
              "  json_each(rle(cycles_by_tile_rle)) tiles WHERE cycles > 0) "
              "SELECT DISTINCT substr(name, 1, 20) || ' ' || tile FROM ("
              "  SELECT *, avg(cycles) OVER (PARTITION BY name) AS mean FROM measured) WHERE cycles > 3 * mean",
              "layer_2/feed_forward 37");
}

static void test_inserted_layer_changes_no_other_tensor(void) {
  const char *tensors = "SELECT name || ' ' || tile || ' ' || bytes AS row FROM named_bytes"
                        "  WHERE name LIKE '%/%' AND name NOT LIKE '%adapter/%' AND tile >= 0 ORDER BY row";
  const char *counter = "SELECT substr(name, 3) FROM programs WHERE name LIKE 'cs%_layer_2/attention/qkv/Conv_1/%'";
  g_autoptr(Report) before = report_new(NULL);
  g_autoptr(Report) after = report_new("insert-layer=1");
  g_autofree char *expected = report_text(before, tensors);
  assert_text(after, tensors, expected);
  assert_number(after, counter, >, report_number(before, counter));
  assert_number(after, "SELECT count(*) FROM compute_sets WHERE name LIKE 'adapter/%'", >, 0);
}

static void test_all_programs_has_every_type(void) {
  g_autoptr(Report) report = report_new("all-programs=1 ipus=1");
  assert_number(report, "SELECT count(DISTINCT t.name) FROM programs JOIN program_types t ON t.id = variant", ==, 22);
}

static void test_lightweight_has_nested_blocks_and_no_steps(void) {
  g_autoptr(Report) report = report_new("lightweight=1 tiles=16");
  assert_no_rows(report, "SELECT id FROM steps UNION SELECT step_id FROM steps_by_ipu");
  assert_text(report, "SELECT DISTINCT type FROM blocks ORDER BY type", "0,1,4");
  assert_no_rows(report, "SELECT a.rowid FROM blocks a JOIN blocks b USING (tile) WHERE a.cycles_from < b.cycles_from"
                         "  AND b.cycles_from < a.cycles_to AND a.cycles_to < b.cycles_to");
  assert_number(report,
                "SELECT count(*) FROM blocks a JOIN blocks b USING (tile) WHERE a.cycles_from < b.cycles_from"
                "  AND b.cycles_to < a.cycles_to",
                >, 0);
}

static void test_counter_overflows_once(void) {
  g_autoptr(Report) report = report_new("counter-overflow=1 tiles=16");
  assert_text(report,
              "SELECT key FROM steps_by_ipu JOIN cycles_by_tile c ON c.id = tile_cycles_id,"
              "  json_each(rle(cycles_by_tile_rle)) WHERE value = 4294967295",
              "3");
}

static void test_markers_and_flops_can_be_left_out(void) {
  g_autoptr(Report) report = report_new("markers=0 flops=0");
  assert_no_rows(report, "SELECT id FROM absolute_markers");
  assert_number(report, "SELECT count(estimated_flops_by_tile) FROM compute_sets", ==, 0);
}

static void test_matmul_flops_follow_from_shapes(void) {
  g_autoptr(Report) report = report_new("width=64 batch=2");
  assert_number(report,
                "SELECT sum(value) FROM compute_sets, json_each(rle(estimated_flops_by_tile))"
                "  WHERE name = 'layer_0/attention/qkv/Conv_1/Convolve'",
                ==, 2L * (2L * 32) * 64 * 192);
}

static void test_bad_settings_name_the_cause(void) {
  static const char *const cases[][2] = {
      {"colour=red", "no setting “colour”"},
      {"ipus", "key=value"},
      {"ipus=0", "from 1 to 1024"},
      {"tiles=-4", "from 4 to 1472"},
      {"precision=double", "half|float"},
      {"preset=tiny", "demo|small"},
      {"insert-layer=4", "from 0 to 3"},
      {"plant=slow-tile tiles=8", "64 tiles"},
      {"profiled-replicas=2", "at most replicas"},
      {"tiles=4 width=16384", "too large"},
  };
  g_autoptr(Report) report = report_new("tiles=4");
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GError) error = NULL;
    g_assert_false(synth_write_report(report->folder, cases[i][0], NULL, &error));
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT);
    g_assert_nonnull(strstr(error->message, cases[i][1]));
  }
}

static void test_cancelling_keeps_the_old_report(void) {
  g_autoptr(Report) report = report_new("tiles=4");
  g_autoptr(GBytes) before = report_file(report, "profile.pop");
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_autoptr(GError) error = NULL;
  g_cancellable_cancel(cancellable);
  g_assert_false(synth_write_report(report->folder, NULL, cancellable, &error));
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_autoptr(GBytes) after = report_file(report, "profile.pop");
  g_assert_true(g_bytes_equal(before, after));
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/synth/default-report-fits-and-is-marked", test_default_report_fits_and_is_marked);
  g_test_add_func("/synth/stages-work-at-the-same-time", test_stages_work_at_the_same_time);
  g_test_add_func("/synth/equal-settings-give-equal-bytes", test_equal_settings_give_equal_bytes);
  g_test_add_func("/synth/full-ipu-is-a-mk2", test_full_ipu_is_a_mk2);
  g_test_add_func("/synth/oom-does-not-fit", test_oom_does_not_fit);
  g_test_add_func("/synth/oversized-tensor-is-even-and-brief", test_oversized_tensor_is_even_and_brief);
  g_test_add_func("/synth/uneven-tensor-keeps-its-size-on-few-tiles", test_uneven_tensor_keeps_its_size_on_few_tiles);
  g_test_add_func("/synth/long-lived-tensor-fits-where-it-is-used", test_long_lived_tensor_fits_where_it_is_used);
  g_test_add_func("/synth/slow-tile-lags-in-one-block-only", test_slow_tile_lags_in_one_block_only);
  g_test_add_func("/synth/inserted-layer-changes-no-other-tensor", test_inserted_layer_changes_no_other_tensor);
  g_test_add_func("/synth/all-programs-has-every-type", test_all_programs_has_every_type);
  g_test_add_func("/synth/lightweight-has-nested-blocks-and-no-steps", test_lightweight_has_nested_blocks_and_no_steps);
  g_test_add_func("/synth/counter-overflows-once", test_counter_overflows_once);
  g_test_add_func("/synth/markers-and-flops-can-be-left-out", test_markers_and_flops_can_be_left_out);
  g_test_add_func("/synth/matmul-flops-follow-from-shapes", test_matmul_flops_follow_from_shapes);
  g_test_add_func("/synth/bad-settings-name-the-cause", test_bad_settings_name_the_cause);
  g_test_add_func("/synth/cancelling-keeps-the-old-report", test_cancelling_keeps_the_old_report);
  return g_test_run();
}
