/* What must add up in any profile.pop, worked out again in SQL. */
#include "report.h"

static void assert_variables_give_tile_totals(const Report *report) {
  assert_no_rows(report, "SELECT tile, total, total_including_gaps FROM memory_by_tile EXCEPT "
                         "SELECT tile, sum(max(0, top - max(offset, coalesce(below, 0)))), max(top) FROM ("
                         "  SELECT tile, offset, offset + size_bytes AS top, max(offset + size_bytes) OVER ("
                         "    PARTITION BY tile ORDER BY offset ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING"
                         "  ) AS below FROM vars_info WHERE bitset & 1) GROUP BY tile");
  assert_no_rows(report, "SELECT tile FROM memory_by_tile WHERE total != interleaved + non_interleaved + overflowed");
  assert_number(report, "SELECT count(*) - (SELECT num_tiles FROM target_info) FROM memory_by_tile", ==, 0);
}

static void assert_variables_give_categories(const Report *report) {
  assert_no_rows(
      report,
      "SELECT tile, name, sum(size_bytes) FROM vars_info JOIN var_categories ON id = category GROUP BY tile, name "
      "EXCEPT SELECT bytes.key, category_id, sum(bytes.value) FROM memory_by_category, json_each(json_array("
      "  plain(interleaved_non_overlapped), plain(interleaved_overlapped), plain(non_interleaved_non_overlapped),"
      "  plain(non_interleaved_overlapped), plain(overflowed_non_overlapped), plain(overflowed_overlapped)"
      ")) part, json_each(part.value) bytes GROUP BY bytes.key, category_id");
}

static void assert_classes_give_liveness(const Report *report) {
  assert_no_rows(report, "CREATE TEMP TABLE changes AS"
                         "  SELECT tile, step_id_from AS step, bytes FROM var_bytes_by_eq_class"
                         "    JOIN eq_class_step USING (eq_class_id) JOIN eq_classes ON id = eq_class_id"
                         "    WHERE NOT is_always_live"
                         "  UNION ALL SELECT tile, step_id_to, -bytes FROM var_bytes_by_eq_class"
                         "    JOIN eq_class_step USING (eq_class_id) JOIN eq_classes ON id = eq_class_id"
                         "    WHERE NOT is_always_live");
  assert_no_rows(report, "SELECT tile, always_live_bytes FROM memory_by_tile EXCEPT "
                         "SELECT tile, sum(bytes) FROM var_bytes_by_eq_class JOIN eq_classes ON id = eq_class_id"
                         "  WHERE is_always_live GROUP BY tile");
  assert_no_rows(report, "SELECT tile, not_always_live_max_bytes FROM memory_by_tile EXCEPT "
                         "SELECT tile, max(live) FROM ("
                         "  SELECT tile, sum(bytes) OVER (PARTITION BY tile ORDER BY step) AS live FROM changes"
                         ") GROUP BY tile");
  assert_no_rows(report, "SELECT tile / tiles_per_ipu AS ipu, step, sum(bytes) AS delta FROM changes, target_info"
                         "  GROUP BY ipu, step HAVING delta != 0 "
                         "EXCEPT SELECT * FROM memory_not_always_live_by_step_and_ipu");
}

static void assert_live_variables_keep_apart(const Report *report) {
  assert_no_rows(report, "CREATE TEMP TABLE placed AS SELECT * FROM vars_info JOIN eq_class_step"
                         "  ON eq_class_id = equivalence_class WHERE tile % 5 = 1");
  assert_no_rows(report, "SELECT a.var_id FROM placed a JOIN placed b ON a.tile = b.tile AND a.var_id < b.var_id"
                         "  WHERE a.offset < b.offset + b.size_bytes AND b.offset < a.offset + a.size_bytes"
                         "  AND a.step_id_from < b.step_id_to AND b.step_id_from < a.step_id_to");
  assert_no_rows(report,
                 "SELECT a.var_id FROM vars_info a, json_each(plain(a.element_constraints)) other"
                 "  JOIN vars_info b ON b.var_id = other.value, target_info"
                 "  WHERE a.offset < b.offset AND b.offset < bytes_per_tile AND (a.tile != b.tile OR NOT EXISTS ("
                 "    SELECT 1 FROM json_each(plain(memoryElementOffsets))"
                 "    WHERE value BETWEEN a.offset + a.size_bytes AND b.offset))");
}

static void assert_timelines_give_steps_and_markers(const Report *report) {
  assert_no_rows(report, "CREATE TEMP TABLE spans AS SELECT step_id, ipu, ipu * tiles_per_ipu + key AS tile, value,"
                         "  sum(value) OVER (PARTITION BY ipu, key ORDER BY step_id) AS finish"
                         "  FROM steps_by_ipu JOIN cycles_by_tile c ON c.id = tile_cycles_id,"
                         "  json_each(rle(cycles_by_tile_rle)), target_info");
  assert_no_rows(report, "SELECT step_id, ipu, cycles_base, cycles_base + all_cycles_to_max, cycles FROM steps_by_ipu "
                         "EXCEPT SELECT step_id, ipu, min(finish - value), max(finish), max(value) FROM spans"
                         "  GROUP BY step_id, ipu");
  assert_no_rows(report, "SELECT step_id, ipu, min(finish - value), max(finish - value), min(finish), max(finish),"
                         "  count(*) FROM spans WHERE value > 0 GROUP BY step_id, ipu "
                         "EXCEPT SELECT step_id, ipu, cycles_base + active_cycles_from_min,"
                         "  cycles_base + active_cycles_from_max, cycles_base + active_cycles_to_min,"
                         "  cycles_base + active_cycles_to_max, active_tiles FROM steps_by_ipu");
  assert_no_rows(report, "SELECT max(finish) FROM spans GROUP BY tile "
                         "EXCEPT SELECT sum(cycles) FROM execution_cycle_totals");
  assert_no_rows(report, "SELECT m.id, tile, min(step_id), min(finish) - cycles_from FROM absolute_markers m, spans"
                         "  WHERE cycles_from BETWEEN finish - value AND finish GROUP BY m.id, tile "
                         "EXCEPT SELECT m.id, key, value, json_extract(plain(cycles_by_tile), fullkey)"
                         "  FROM absolute_markers m, json_each(plain(step_id_by_tile))");
}

static void assert_steps_give_totals(const Report *report) {
  static const char *const columns[][2] = {
      {"OnTileExecute", "compute"},
      {"DoExchange", "internal_exchange"},
      {"GlobalExchange", "inter_ipu_exchange"},
      {"StreamCopy", "stream_copy"},
      {"StreamCopyBegin", "stream_copy_begin"},
      {"StreamCopyEnd", "stream_copy_end"},
      {"Sync", "sync"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(columns); i++) {
    g_autofree char *stored = g_strdup_printf("SELECT sum(tile_cycles_%s) FROM execution_cycle_totals", columns[i][1]);
    g_autofree char *summed = g_strdup_printf(
        "SELECT coalesce(sum(value), 0) FROM spans JOIN steps ON id = step_id WHERE type = '%s'", columns[i][0]);
    assert_number(report, stored, ==, report_number(report, summed));
  }
  assert_number(report, "SELECT count(*) - (SELECT sum(num_steps) FROM runs) FROM steps", ==, 1);
  assert_number(report, "SELECT count(*) - (SELECT sum(num_programs) FROM runs) FROM program_trace", ==, 0);
}

static void test_report_adds_up(gconstpointer settings) {
  g_autofree char *small = g_strconcat("tiles=16 layers=2 iterations=1 ", settings, NULL);
  g_autoptr(Report) report = report_new(small);
  assert_variables_give_tile_totals(report);
  assert_variables_give_categories(report);
  assert_classes_give_liveness(report);
  assert_live_variables_keep_apart(report);
  assert_timelines_give_steps_and_markers(report);
  assert_steps_give_totals(report);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_data_func("/synth/adds-up/on-one-ipu", "ipus=1 tiles=4 runs=5 all-programs=1", test_report_adds_up);
  g_test_add_data_func("/synth/adds-up/in-a-pipeline", "ipus=4 precision=float", test_report_adds_up);
  g_test_add_data_func("/synth/adds-up/with-replicas", "replicas=2", test_report_adds_up);
  g_test_add_data_func("/synth/adds-up/with-one-replica-profiled", "replicas=3 profiled-replicas=1",
                       test_report_adds_up);
  g_test_add_data_func("/synth/adds-up/out-of-memory", "oom=1 arch=ipu1 plant=oversized", test_report_adds_up);
  g_test_add_data_func("/synth/adds-up/with-an-overflowed-counter", "counter-overflow=1", test_report_adds_up);
  return g_test_run();
}
