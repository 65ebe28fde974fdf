/* tilescope-cli verify: sound reports pass, and one wrong figure fails the sum that covers it and no other. */
#include <json.h>

#include "support/support.h"

#define SMALL "tiles=16 layers=2 iterations=1"
#define NOT_ALWAYS_LIVE "eq_class_id IN (SELECT id FROM eq_classes WHERE NOT is_always_live)"

/* `expected` has the first letter of each sum's result. */
static const char *assert_results(const char *path, const char *expected) {
  TestRun run = test_cli("verify", path, "--json", NULL);
  json_object *root = json_tokener_parse(run.out);
  json_object *sums = json_object_object_get(root, "sums");
  char results[7] = "";
  g_assert_cmpuint(json_object_array_length(sums), ==, 6);
  for (guint i = 0; i < 6; i++)
    results[i] = *json_object_get_string(json_object_object_get(json_object_array_get_idx(sums, i), "result"));
  g_assert_cmpstr(results, ==, expected);
  g_assert_cmpint(run.status, ==, strpbrk(expected, "fd") != NULL);
  g_assert_cmpint(json_object_get_boolean(json_object_object_get(root, "ok")), ==, !run.status);
  json_object_put(root);
  return run.out;
}

static void test_real_samples_add_up(void) {
  const char *const names[] = {"ipu/integrals", "ipu/pi", "ipu/pi-earlier", "ipu/qr", "ipu/qr-interrupted"};
  for (guint i = 0; i < G_N_ELEMENTS(names) && test_sample(names[i]); i++)
    assert_results(test_sample(names[i]), strstr(names[i], "qr") ? "ppppss" : "pppppp"); /* qr was not run */
}

static void test_synthetic_reports_add_up(void) {
  const char *const settings[] = {
      SMALL " ipus=4 precision=float runs=5 all-programs=1",
      SMALL " replicas=3 profiled-replicas=1",
      SMALL " replicas=2 markers=0",
      SMALL " oom=1 arch=ipu1 plant=oversized",
      SMALL " counter-overflow=1",
  };
  for (guint i = 0; i < G_N_ELEMENTS(settings); i++)
    assert_results(test_synthetic(settings[i]), "pppppp");
}

static void test_what_is_not_stated_is_skipped(void) {
  assert_contains(assert_results(test_synthetic(SMALL " execution=0"), "ppppss"), "autoReport");
  assert_results(test_synthetic(SMALL " lightweight=1"), "ppppss");
  const char *module =
      test_write(test_folder(), "a.hlo", "HloModule m\nENTRY e {\n  ROOT a = f32[] parameter(0)\n}\n", -1);
  assert_results(module, "ssssss");
  assert_contains(test_cli("verify", module, NULL).out, "Nothing was checked");
}

static const struct Change {
  const char *name;
  const char *sql;
  const char *results;
  const char *detail;
} changes[] = {
    {"total", "UPDATE memory_by_tile SET total = total + 1 WHERE tile = 17", "fppppp", "Tile 17"},
    {"gaps", "UPDATE memory_by_tile SET total_including_gaps = 7 WHERE tile = 31", "fppppp", "stated as 7,"},
    {"lost-tile", "DELETE FROM memory_by_tile WHERE tile = 3", "fpfppp", "Tile 3"},
    {"category", "UPDATE vars_info SET category = (category + 1) % 20 WHERE tile = 5", "pfpppp", "Tile 5"},
    {"always-live", "UPDATE memory_by_tile SET always_live_bytes = 1 WHERE tile = 2", "ppfppp", "Tile 2"},
    {"peak", "UPDATE memory_by_tile SET not_always_live_max_bytes = 1 WHERE tile = 20", "ppfppp", "Tile 20"},
    {"class-total", "UPDATE var_bytes_by_eq_class SET bytes = bytes + 4 WHERE tile IS NULL AND " NOT_ALWAYS_LIVE,
     "pppfpp", "Step "},
    {"ipu-change", "UPDATE memory_not_always_live_by_step_and_ipu SET delta_bytes = delta_bytes + 1 WHERE ipu = 1",
     "pppfpp", "on IPU 1"},
    {"step-end", "UPDATE steps_by_ipu SET active_cycles_to_max = active_cycles_to_max + 1 WHERE step_id = 9", "ppppfp",
     "stated as"},
    {"tile-cycles", "UPDATE execution_cycle_totals SET tile_cycles_compute = 5", "pppppf", "compute"},
    {"unreadable-blob", "UPDATE memory_by_category SET interleaved_overlapped = x'00'", "ddpppp", "memory_by_category"},
    {"no-variables", "DROP TABLE vars_info", "sspppp", "outputLoweredVars"},
    {"no-categories", "DROP TABLE memory_by_category", "pspppp", "twice"},
    {"no-category-names", "DROP TABLE var_categories", "pppppp", "passed"},
};

static void test_change_is_found(gconstpointer data) {
  const struct Change *change = data;
  const char *path = test_path(test_synthetic(SMALL), "profile.pop");
  test_sql_run(path, "%s", change->sql);
  assert_contains(assert_results(path, change->results), change->detail);
  assert_contains(test_cli("verify", path, NULL).out, change->detail);
  assert_contains(test_cli("verify", path, "--csv", NULL).out, "sum,result,compared,differences,detail");
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_func("/verify/real-samples-add-up", test_real_samples_add_up);
  g_test_add_func("/verify/synthetic-reports-add-up", test_synthetic_reports_add_up);
  g_test_add_func("/verify/what-is-not-stated-is-skipped", test_what_is_not_stated_is_skipped);
  for (guint i = 0; i < G_N_ELEMENTS(changes); i++) {
    g_autofree char *name = g_strconcat("/verify/change-is-found/", changes[i].name, NULL);
    g_test_add_data_func(name, &changes[i], test_change_is_found);
  }
  return g_test_run();
}
