/* The reader of profile.pop against plain SQL on the same file, for the real samples and for synthetic reports. */
#include "pva/model/categories.h"
#include "pva/model/figures.h"
#include "pva/model/memory.h"
#include "pva/model/programs.h"
#include "pva/model/tensors.h"
#include "pva/model/variables.h"
#include "support/support.h"

#define assert_sql(value, ...)                                                                                         \
  g_assert_cmpint(value, ==, test_sql_number(pva_report_overview(report)->path, __VA_ARGS__))

static void assert_overview(PvaReport *report) {
  const PvaOverview *overview = pva_report_overview(report);
  assert_sql(overview->target.n_devices, "SELECT num_ipus FROM target_info");
  assert_sql(overview->target.n_tiles, "SELECT num_tiles FROM target_info");
  assert_sql(overview->target.n_replicas, "SELECT num_replicas FROM target_info");
  assert_sql(pva_target_bytes_per_tile(&overview->target), "SELECT bytes_per_tile FROM target_info");
  assert_sql(overview->target.clock_hertz, "SELECT clock_frequency FROM target_info");
  assert_sql(overview->n_variables, "SELECT num_vars FROM graph_info");
  assert_sql(overview->n_vertices, "SELECT num_vertices FROM graph_info");
  assert_sql(overview->duration, "SELECT sum(cycles) FROM execution_cycle_totals");
  assert_sql(overview->runs->len, "SELECT count(*) FROM runs");
  assert_sql(overview->options->len, "SELECT (SELECT count(*) FROM compilation_parameters) + (SELECT count(*) FROM "
                                     "target_parameters) + (SELECT count(*) FROM execution_parameters)");
  g_assert_cmpstr(overview->format_version, ==, "3.8.0");
  g_assert_cmpuint(overview->target.bank_offsets->len, >, 1);
}

static void assert_memory(PvaReport *report) {
  const PvaMemory *memory = pva_report_memory(report, NULL);
  assert_sql(memory->totals[PVA_MEMORY_TOTAL], "SELECT sum(total) FROM memory_by_tile");
  assert_sql(memory->totals[PVA_MEMORY_INTERLEAVED], "SELECT sum(interleaved) FROM memory_by_tile");
  assert_sql(memory->worst_tile, "SELECT tile FROM memory_by_tile ORDER BY total_including_gaps DESC, tile");
  const PvaCategories *categories = pva_report_categories(report, NULL);
  guint32 code = pva_categories_find(categories, "controlCode");
  assert_sql(code, "SELECT id FROM var_categories WHERE name = 'controlCode'");
  assert_sql(pva_category_sum(&categories->categories[code], NULL),
             "SELECT sum(size_bytes) FROM vars_info WHERE bitset & 1 AND category = %u", code);
}

static void assert_variables(PvaReport *report, guint32 tile) {
  g_autoptr(PvaVariables) variables = pva_report_read_variables(report, tile, NULL);
  assert_sql(variables->variables->len, "SELECT count(*) FROM vars_info WHERE bitset & 1 AND tile = %u", tile);
  for (guint i = 0; i < variables->variables->len; i += 7) {
    const PvaVariable *variable = pva_variables_nth(variables, i);
    assert_sql(variable->offset,
               "SELECT offset FROM vars_info JOIN vars_string_table ON id = name_base_id WHERE var_id = %u AND "
               "ifnull('__vertexField_' || name_prefix__vertex_field_, '') || string || name_suffix = '%s'",
               variable->id, variable->name);
    g_autoptr(GArray) apart = pva_report_read_ids(report, PVA_IDS_ELEMENT_CONSTRAINTS, variable->id, NULL);
    assert_sql(apart->len > 0, "SELECT ifnull(length(element_constraints), 0) > 0 FROM vars_info WHERE var_id = %u",
               variable->id);
  }
  g_autoptr(GArray) order = pva_report_read_ids(report, PVA_IDS_ALLOCATION_ORDER, tile, NULL);
  g_assert_cmpuint(order->len, >, 0);
  for (guint i = 0; i < order->len; i++)
    g_assert_nonnull(pva_variables_find(variables, g_array_index(order, guint32, i)));
}

static void assert_liveness(PvaReport *report) {
  const PvaLiveness *liveness = pva_report_liveness(report, NULL);
  const PvaTensors *tensors = pva_report_tensors(report, NULL);
  assert_sql(liveness->n_steps, "SELECT count(*) FROM depth_first_steps");
  gint64 always_live;
  g_autofree gint64 *curve = pva_tensors_curve(tensors, liveness, NULL, PVA_NONE, &always_live);
  g_assert_cmpmem(curve, liveness->n_steps * sizeof *curve, liveness->not_always_live,
                  liveness->n_steps * sizeof *curve);
  assert_sql(always_live, "SELECT sum(always_live_bytes) FROM memory_by_tile");
  g_autofree gint64 *first_ipu = pva_liveness_device_curve(liveness, 0);
  assert_sql(first_ipu[liveness->peak_step],
             "SELECT sum(delta_bytes) FROM memory_not_always_live_by_step_and_ipu WHERE ipu = 0 AND step_id <= %u",
             liveness->peak_step);
  const PvaTensor *buffer = pva_tensors_get(tensors, tensors->profiler_buffer);
  assert_sql(buffer ? buffer->bytes : PVA_MISSING,
             "SELECT sum(size_bytes) FROM vars_info WHERE bitset & 1 AND name_base_id IN "
             "(SELECT id FROM vars_string_table WHERE string LIKE '" PVA_PROFILER_BUFFER "%%')");
}

static gint64 sum_figure(PvaReport *report, PvaFigure figure, guint32 count) {
  gint64 sum = PVA_MISSING;
  for (guint32 id = 0; id < count; id++)
    sum = pva_add(sum, pva_report_sum_figure(report, figure, id, NULL));
  return sum;
}

static void assert_programs(PvaReport *report) {
  const PvaPrograms *programs = pva_report_programs(report, NULL);
  assert_sql(programs->n_programs, "SELECT count(*) FROM programs");
  assert_sql(programs->n_compute_sets, "SELECT count(*) FROM compute_sets");
  assert_sql(sum_figure(report, PVA_FIGURE_VERTEX_INSTANCES, programs->vertex_groups->len),
             "SELECT num_vertices FROM graph_info");
  for (guint32 id = 0; id < programs->n_programs; id++) {
    const PvaProgram *program = &programs->programs[id];
    g_assert_cmpint(program->type, !=, PVA_PROGRAM_UNKNOWN);
    g_assert_true((program->type == PVA_PROGRAM_ON_TILE_EXECUTE) == (program->compute_set != PVA_NONE));
    g_assert_true((program->type == PVA_PROGRAM_CALL) == (program->callee != PVA_NONE));
    g_assert_cmpint(pva_report_sum_figure(report, PVA_FIGURE_CONTROL_CODE_BYTES, id, NULL), ==, program->code_bytes);
    if (!pva_program_moves_data(program))
      continue;
    g_autoptr(PvaTable) transfers = pva_report_read_transfers(report, id, NULL);
    g_assert_nonnull(transfers);
    g_assert_cmpint(pva_report_sum_figure(report, PVA_FIGURE_BYTES_SENT, id, NULL), >=, 0);
    g_assert_cmpint(pva_report_sum_figure(report, PVA_FIGURE_ESTIMATED_CYCLES, id, NULL), >=, 0);
  }
  for (guint32 id = 0; id < programs->n_compute_sets; id++) {
    g_autoptr(GArray) used = pva_report_read_ids(report, PVA_IDS_COMPUTE_SET_VARIABLES, id, NULL);
    g_assert_true(used->len == 0 ||
                  g_array_index(used, guint32, used->len - 1) < pva_report_overview(report)->n_variables);
  }
  /* A blob that did not decode would leave a warning. */
  for (PvaFigure figure = 0; figure < PVA_N_FIGURES; figure++)
    sum_figure(report, figure, programs->n_programs);
  g_assert_false(test_has_warning(report, "no sense"));
}

static void assert_agrees_with_sql(PvaReport *report) {
  assert_overview(report);
  assert_memory(report);
  assert_variables(report, 0);
  assert_variables(report, pva_report_target(report)->n_tiles - 1);
  assert_liveness(report);
  assert_programs(report);
}

static void test_sample_agrees_with_sql(gconstpointer name) {
  const char *path = test_sample(name);
  if (path)
    assert_agrees_with_sql(test_open(path));
}

static void test_synthetic_agrees_with_sql(gconstpointer settings) {
  assert_agrees_with_sql(test_open(test_synthetic(settings)));
}

static void test_integrals_has_its_known_figures(void) {
  const char *path = test_sample("ipu/integrals");
  if (!path)
    return;
  PvaReport *report = test_open(path);
  const PvaMemory *memory = pva_report_memory(report, NULL);
  const PvaLiveness *liveness = pva_report_liveness(report, NULL);
  g_assert_cmpint(memory->bytes[PVA_MEMORY_TOTAL][0], ==, 4308);
  g_assert_cmpint(memory->bytes[PVA_MEMORY_TOTAL_WITH_GAPS][0], ==, 32772);
  g_assert_cmpuint(liveness->peak_step, ==, 34);
  g_assert_cmpint(liveness->not_always_live[34], ==, 759684);
  g_assert_cmpint(pva_report_overview(report)->duration, ==, 17661972);
  g_assert_false(pva_report_overview(report)->is_synthetic);
  g_assert_false(test_has_warning(report, ""));
}

static void test_physical_ids_give_the_sync_delays(void) {
  const char *path = test_sample("ipu/integrals");
  if (!path)
    return;
  PvaReport *report = test_open(path);
  for (guint32 tile = 0; tile < 1472; tile += 13) {
    guint32 id = pva_target_physical_id(pva_report_target(report), tile);
    guint32 column = id % 64 / 4;
    assert_sql(id / 64 + (column < 8 ? 4 * column : 68 - 4 * column),
               "SELECT delay FROM relative_sync_delay WHERE tile = %u", tile);
  }
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_data_func("/reader/agrees-with-sql/integrals", "ipu/integrals", test_sample_agrees_with_sql);
  g_test_add_data_func("/reader/agrees-with-sql/pi", "ipu/pi", test_sample_agrees_with_sql);
  g_test_add_data_func("/reader/agrees-with-sql/pi-earlier", "ipu/pi-earlier", test_sample_agrees_with_sql);
  g_test_add_data_func("/reader/agrees-with-sql/qr", "ipu/qr", test_sample_agrees_with_sql);
  g_test_add_data_func("/reader/agrees-with-sql/every-program-type", "tiles=16 layers=2 all-programs=1",
                       test_synthetic_agrees_with_sql);
  g_test_add_data_func("/reader/agrees-with-sql/replicas", "tiles=16 layers=2 replicas=3 profiled-replicas=1 oom=1",
                       test_synthetic_agrees_with_sql);
  g_test_add_func("/reader/integrals-has-its-known-figures", test_integrals_has_its_known_figures);
  g_test_add_func("/reader/physical-ids-give-the-sync-delays", test_physical_ids_give_the_sync_delays);
  return g_test_run();
}
