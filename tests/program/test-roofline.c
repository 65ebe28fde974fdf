/* Rates and roofs, and the layers of a profile's events. The figures are a TPU's own, TraceLens's and PyTorch's. */
#include <json.h>

#include "pva/model/peaks.h"
#include "support/support.h"

static json_object *find_row(json_object *root, const char *key, const char *name) {
  json_object *rows = json_object_object_get(root, key);
  for (gsize i = 0; i < json_object_array_length(rows); i++)
    if (g_str_has_prefix(json_object_get_string(json_object_object_get(json_object_array_get_idx(rows, i), "name")),
                         name))
      return json_object_array_get_idx(rows, i);
  g_error("There is no row %s", name);
}

static double real(json_object *row, const char *key) {
  g_assert_nonnull(json_object_object_get(row, key));
  return json_object_get_double(json_object_object_get(row, key));
}

static const char *text(json_object *row, const char *key) {
  return json_object_get_string(json_object_object_get(row, key));
}

/* The profile states 3,121,610,752 FLOPs for each core's part of the product, and a core's peak of 140 TFLOP/s. */
static void test_a_tpu_core_does_half_of_each_instruction(void) {
  const char *sample = test_sample("tpu/v4-matmul");
  if (!sample)
    return;
  json_object *row = find_row(test_cli_json("operations", sample, NULL), "operations", "fusion");
  double seconds = real(row, "nanoseconds") / 1e9;
  g_assert_cmpint(test_json_number(row, "/executions"), ==, 10);
  g_assert_cmpfloat_with_epsilon(real(row, "flops_per_second"), 3121610752.0 * 10 / seconds, 1e3);
  g_assert_cmpfloat_with_epsilon(real(row, "intensity"), 3121610752.0 / 7145472, 1);
  g_assert_cmpfloat_with_epsilon(real(row, "share_of_roof"), 0.246, 0.005);
  g_assert_cmpstr(text(row, "bound"), ==, "compute");
}

static void test_no_kernel_of_an_mi300_passes_its_roof(void) {
  const char *sample = test_sample("gpu/mi300-conv");
  if (!sample)
    return;
  json_object *rows = json_object_object_get(test_cli_json("operations", sample, "--roofline", NULL), "roofline");
  g_assert_cmpuint(json_object_array_length(rows), ==, 4);
  double before = G_MAXDOUBLE;
  for (gsize i = 0; i < 4; i++) {
    json_object *row = json_object_array_get_idx(rows, i);
    g_assert_cmpfloat(real(row, "share_of_roof"), <, 1);
    g_assert_cmpfloat(real(row, "gain_nanoseconds"), <=, before);
    before = real(row, "gain_nanoseconds");
  }
}

static void test_there_is_no_roof_until_the_peaks_are_stated(void) {
  const char *sample = test_sample("xla/transformer");
  if (!sample)
    return;
  json_object *row = find_row(test_cli_json("operations", sample, NULL), "operations", "dot.79");
  g_assert_null(text(row, "bound"));
  g_assert_cmpfloat_with_epsilon(real(row, "flops_per_second"), real(row, "flops") * 3e9 / real(row, "nanoseconds"), 1);
  const char *const peaks[][3] = {{"1T", "1M", "memory"}, {"1G", "1T", "compute"}};
  for (guint i = 0; i < G_N_ELEMENTS(peaks); i++) {
    json_object *root =
        test_cli_json("operations", sample, "--peak-flops", peaks[i][0], "--peak-bandwidth", peaks[i][1], NULL);
    g_assert_cmpstr(text(find_row(root, "operations", "dot.79"), "bound"), ==, peaks[i][2]);
  }
  g_assert_cmpint(test_cli("operations", sample, "--peak-flops", "fast", NULL).status, ==, 2);
}

static void test_an_ipu_has_an_achieved_rate(void) {
  json_object *root = test_cli_json("operations", test_synthetic("tiles=8 layers=1"), "--roofline", NULL);
  g_assert_cmpint(test_json_number(root, "/roofline/0/nanoseconds"), >, 0);
  g_assert_cmpint(test_json_number(root, "/roofline/0/flops_per_second"), >, 0);
  g_assert_cmpint(test_json_number(root, "/roofline/0/intensity"), ==, PVA_MISSING);
}

static void test_precision_follows_the_type(void) {
  const char *const types[] = {"bf16[64,8]", "f8e4m3fn[2]", "s4[32]", "f32[16]", "c64[8]", "c128[]", "pred[16]"};
  const guint bits[] = {16, 8, 8, 32, 32, 64, 32};
  for (guint i = 0; i < G_N_ELEMENTS(types); i++)
    g_assert_cmpuint(pva_precision_bits(pva_precision_of(types[i])), ==, bits[i]);
}

static void test_kernels_and_operators_agree_with_tracelens(void) {
  const char *sample = test_sample("pytorch/h100-bert");
  if (!sample)
    return;
  json_object *row =
      find_row(test_cli_json("operations", sample, "--layer", "operator", NULL), "operations", "aten::addmm");
  g_assert_cmpfloat_with_epsilon(real(row, "nanoseconds"), 197598, 5);
  row = find_row(test_cli_json("operations", sample, "--layer", "kernel", NULL), "operations",
                 "void cutlass::Kernel2<cutlass_80_wmma_tensorop_bf16_s161616gemm_bf16_32x32_128x2_tn_align8>");
  g_assert_cmpint(test_json_number(row, "/executions"), ==, 17);
  g_assert_cmpint(test_json_number(row, "/nanoseconds"), ==, 98718);
  g_assert_cmpint(test_json_number(row, "/mean_nanoseconds"), ==, 5806);
  assert_contains(text(row, "launch"), "grid:[");
}

/* TraceLens gives the H100's flash attention 37.408 µs. */
static void test_a_change_is_divided_among_operators(void) {
  if (!test_sample("pytorch/h100-bert"))
    return;
  json_object *root = test_cli_json("diff", test_sample("pytorch/h100-bert"), test_sample("pytorch/mi300-bert"), NULL);
  g_assert_cmpint(test_json_number(find_row(root, "changes", "aten::_flash_attention_forward"), "/a"), ==, 37408);
  assert_contains(text(find_row(root, "options", "device"), "b"), "MI300X");
}

static void test_operators_on_the_cpu_agree_with_pytorch(void) {
  const char *sample = test_sample("pytorch/cpu-transformer");
  if (!sample)
    return;
  json_object *expected = json_object_from_file(test_path(sample, "expected.json"));
  json_object *addmm = json_object_object_get(json_object_object_get(expected, "operators"), "aten::addmm");
  json_object *row = find_row(test_cli_json("operations", sample, NULL), "operations", "aten::addmm");
  g_assert_cmpfloat(real(row, "executions"), ==, real(addmm, "count"));
  g_assert_cmpfloat_with_epsilon(real(row, "total_nanoseconds"), real(addmm, "microseconds") * 1000, 100);
  g_assert_cmpfloat_with_epsilon(real(row, "nanoseconds"), real(addmm, "self_microseconds") * 1000, 100);
  json_object_put(expected);
}

static void test_a_module_has_only_its_own_kernels(void) {
  const char *sample = test_sample("gpu/mi300-gemm");
  if (!sample)
    return;
  json_object *root = test_cli_json("operations", sample, "--module", "21", "--layer", "kernel", NULL);
  json_object *rows = json_object_object_get(root, "operations");
  gint64 time = 0;
  for (gsize i = 0; i < json_object_array_length(rows); i++)
    time += test_json_number(json_object_array_get_idx(rows, i), "/nanoseconds");
  g_assert_cmpint(time, ==, 31360);
}

/* A PyTorch trace whose steps take these many microseconds, most of each in one kernel. */
static const char *write_steps(const int *lengths) {
  g_autoptr(GString) json = g_string_new("{\"schemaVersion\":1,\"deviceProperties\":[],\"traceEvents\":[");
  for (int n = 0, at = 0; lengths[n]; at += lengths[n++])
    g_string_append_printf(json,
                           "%s{\"ph\":\"X\",\"cat\":\"user_annotation\",\"name\":\"ProfilerStep#%d\",\"pid\":9,\"tid\":"
                           "9,\"ts\":%d,\"dur\":%d},"
                           "{\"ph\":\"X\",\"cat\":\"kernel\",\"name\":\"k\",\"pid\":0,\"tid\":7,\"ts\":%d,\"dur\":%d}",
                           n ? "," : "", n, at, lengths[n], at + 1, lengths[n] - 2);
  return test_write(test_folder(), "trace.json", g_string_append(json, "]}")->str, -1);
}

static void test_a_step_may_grow_within_its_spread(void) {
  const char *baseline = write_steps((int[]){100, 90, 100, 140, 100, 0});
  const struct {
    int lengths[6];
    const char *percent;
    int status;
  } cases[] = {{{100, 120, 120, 120, 120}, "5", 0},
               {{120, 120, 120, 120, 120}, "5", 1},
               {{120, 120, 120, 120, 120}, "25", 0},
               {{100, 150, 150, 150, 150}, "5", 1}};
  for (guint i = 0; i < G_N_ELEMENTS(cases); i++)
    g_assert_cmpint(test_cli("check", write_steps(cases[i].lengths), "--baseline", baseline, "--max-step-growth",
                             cases[i].percent, NULL)
                        .status,
                    ==, cases[i].status);
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_func("/roofline/a-tpu-core-does-half-of-each-instruction", test_a_tpu_core_does_half_of_each_instruction);
  g_test_add_func("/roofline/no-kernel-of-an-mi300-passes-its-roof", test_no_kernel_of_an_mi300_passes_its_roof);
  g_test_add_func("/roofline/there-is-no-roof-until-the-peaks-are-stated",
                  test_there_is_no_roof_until_the_peaks_are_stated);
  g_test_add_func("/roofline/an-ipu-has-an-achieved-rate", test_an_ipu_has_an_achieved_rate);
  g_test_add_func("/roofline/precision-follows-the-type", test_precision_follows_the_type);
  g_test_add_func("/roofline/kernels-and-operators-agree-with-tracelens",
                  test_kernels_and_operators_agree_with_tracelens);
  g_test_add_func("/roofline/operators-on-the-cpu-agree-with-pytorch", test_operators_on_the_cpu_agree_with_pytorch);
  g_test_add_func("/roofline/a-module-has-only-its-own-kernels", test_a_module_has_only_its_own_kernels);
  g_test_add_func("/roofline/a-step-may-grow-within-its-spread", test_a_step_may_grow_within_its_spread);
  g_test_add_func("/roofline/a-change-is-divided-among-operators", test_a_change_is_divided_among_operators);
  return g_test_run();
}
