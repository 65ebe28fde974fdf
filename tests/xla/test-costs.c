/* FLOPs, bytes accessed and trip counts. Expected values are worked out by hand, or stated by the samples' notes. */
#include "dumps.h"
#include "pva/analysis/operations/operations.h"
#include "pva/analysis/program/costs.h"
#include "pva/io/json-file.h"

#define SUM "sum {\n a = f32[] parameter(0)\n b = f32[] parameter(1)\n ROOT s = f32[] add(a, b)\n}\n"

/* `operands` are shapes with "|" between them, which become p0, p1 and so on. */
static const PvaNode *open_operation(const char *operands, const char *operation) {
  g_auto(GStrv) shapes = g_strsplit(operands, "|", -1);
  g_autoptr(GString) text = g_string_new("HloModule m\n" SUM "ENTRY e {\n");
  for (guint n = 0; shapes[n]; n++)
    g_string_append_printf(text, " p%u = %s parameter(%u)\n", n, shapes[n], n);
  return dump_node(dump_graph(dump_open_text(dump_printf("%s ROOT r = %s\n}\n", text->str, operation))), "r");
}

static void test_cases(void) {
  const PvaGraph *graph = dump_graph(test_open(CASE("gpu-library-flops.hlo")));
  g_assert_cmpint(dump_node(graph, "gemm")->flops, ==, 33554432);
  g_assert_cmpint(dump_node(graph, "gemm")->bytes_accessed, ==, (gint64)2 * (128 * 256 + 256 * 512 + 128 * 512));
  g_assert_cmpint(dump_node(graph, "conv")->flops, ==, 147456);
  g_assert_cmpint(dump_flops(test_open(CASE("fused-scaled-dot.hlo"))), ==, 2097152);
  g_assert_cmpint(dump_flops(test_open(CASE("fft.hlo"))), ==, 655360);
  g_assert_cmpint(dump_flops(test_open(CASE("pallas-cost"))), ==, 1000000);
  g_assert_cmpint(dump_node(dump_graph(test_open(CASE("pallas-cost"))), "kernel")->bytes_accessed, ==, 8192);
  g_assert_cmpint(dump_flops(test_open(CASE("loop-without-stated-count.hlo"))), ==, 32833);
}

static void test_opcodes(void) {
#define CONV ", window={size=3x3}, dim_labels=b01f_o01i->b01f, custom_call_target="
#define SCORES                                                                                                         \
  ", "                                                                                                                 \
  "backend_config={\"cudnn_fmha_backend_config\":{\"intermediate_tensor_shape\":{\"dimensions\":[\"2\",\"4\",\"16\","  \
  "\"16\"]}}}"
#define HEADS "bf16[2,16,4,8]|bf16[2,16,4,8]|bf16[2,16,4,8]"
  static const struct {
    const char *operands;
    const char *operation;
    gint64 flops;
  } cases[] = {
      {"f32[6,8]|f32[3,8,5]|s32[3]",
       "f32[6,5] ragged-dot(p0, p1, p2), lhs_contracting_dims={1}, rhs_contracting_dims={1}, rhs_group_dims={0}", 480},
      {"f32[6,8]|f32[8,5]|s32[3]",
       "f32[3,6,5] ragged-dot(p0, p1, p2), lhs_contracting_dims={1}, rhs_contracting_dims={0}", 480},
      {"f32[2,6,6]", "f32[2,6,6] cholesky(p0)", 144},
      {"f32[6,6]|f32[6,5]", "f32[6,5] triangular-solve(p0, p1), left_side=true", 360},
      {"f32[4]|f32[]", "(f32[4], f32[]) scan(p0, p1), dimensions={0}, to_apply=sum", 4},
      {"f32[5,8]|f32[]", "f32[5,8] reduce-window(p0, p1), window={size=1x15 pad=0_0x7_7}, to_apply=sum", 35},
      {"f32[4,8]|f32[8,2]", "((f32[4,8], f32[8,2]), f32[4,2]) dot-start(p0, p1), lhs_contracting_dims={1}", 128},
      /* A TPU writes a batch of 4,096 products of 2 by 3 by 5 as a convolution. */
      {"f32[1,2,3]|f32[4096,3,5]",
       "f32[4096,2,5] convolution(p0, p1), window={size=4096 pad=4095_4095}, dim_labels=0bf_0io->0bf", 245760},
      {"f32[4096,2,3]|f32[4096,3,5]",
       "f32[4096,2,5] convolution(p0, p1), window={size=4096 stride=4095 lhs_dilate=4096}, dim_labels=0bf_0io->0bf",
       245760},
      {"f16[1,8,8,16]|f16[16,3,3,8]",
       "(f16[1,10,10,8], u8[0]) custom-call(p0, p1)" CONV "\"__cudnn$convBackwardInput\"", 147456},
      {"f16[1,10,10,8]|f16[1,8,8,16]",
       "(f16[16,3,3,8], u8[0]) custom-call(p0, p1)" CONV "\"__cudnn$convBackwardFilter\"", 147456},
      {HEADS, "(bf16[2,4,16,8], u8[0]) custom-call(p0, p1, p2), custom_call_target=\"__cudnn$fmhaSoftmax\"" SCORES,
       65536},
      {HEADS,
       "(bf16[2,4,16,8], u8[0]) custom-call(p0, p1, p2), custom_call_target=\"__cudnn$fmhaSoftmaxBackward\"" SCORES,
       131072},
      {"f32[4,8]|f32[8,2]", "f32[4,2] custom-call(p0, p1), custom_call_target=\"__onednn$matmul\"", 128},
      {"f32[4,8]|f32[8,2]", "f32[4,2] custom-call(p0, p1), custom_call_target=\"__cublas$gemm\"", PVA_MISSING},
      {"f32[4]",
       "f32[4] custom-call(p0), custom_call_target=\"tpu_custom_call\", backend_config={\"custom_call_config\":{}}",
       PVA_MISSING},
      {"f32[?]", "f32[?] sort(p0), to_apply=sum", PVA_MISSING},
  };
  for (guint i = 0; i < G_N_ELEMENTS(cases); i++)
    g_assert_cmpint(open_operation(cases[i].operands, cases[i].operation)->flops, ==, cases[i].flops);
}

static void test_async_counts_once(void) {
  const char *text = dump_read(CASE("gpu-async-text/module_0001.jit_step.sm_9.0a_gpu_after_optimizations.txt"), NULL);
  text = dump_replace(text, "all-to-all(%inner)", "negate(%inner)");
  g_assert_cmpint(
      dump_flops(dump_open_text(dump_replace(text, "async-done(%start)", "async-done(%start), calls=%wrapped"))), ==,
      (gint64)2 * 262144);
}

static void test_trip_counts(void) {
  static const struct {
    const char *changes[4];
    gint64 rounds;
  } cases[] = {
      {{"direction=LT", "direction=LE"}, 33},
      {{"direction=LT", "direction=NE"}, 32},
      {{"direction=LT", "direction=GT"}, 0},
      {{"(%j, %limit), direction=LT", "(%limit, %j), direction=GT"}, 32},
      {{"constant(0)", "constant(5)"}, 27},
      {{"constant(1)", "constant(5)"}, 7},
      {{"constant(1)", "constant(-1)"}, PVA_MISSING},
      {{"constant(1)", "constant(5)", "direction=LT", "direction=NE"}, PVA_MISSING},
      {{"add(%i, %one)", "subtract(%i, %one)", "constant(32)\n  ROOT %less = pred[] compare(%j, %limit), direction=LT",
        "constant(-3)\n  ROOT %less = pred[] compare(%j, %limit), direction=GE"},
       4},
      {{"add(%i, %one)", "multiply(%i, %one)"}, PVA_MISSING},
      {{"constant(0)", "parameter(1)"}, PVA_MISSING},
      {{"%zero = s32[] constant(0)", "%c = s32[] constant(2)\n%zero = s32[] copy(%c)"}, 30},
      {{"body=%body", "body=%body, backend_config={\"known_trip_count\":{\"n\":\"7\"}}"}, 7},
  };
  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    const char *text = dump_read(CASE("loop-without-stated-count.hlo"), NULL);
    for (guint c = 0; c < 4 && cases[i].changes[c]; c += 2)
      text = dump_replace(text, cases[i].changes[c], cases[i].changes[c + 1]);
    g_assert_cmpint(dump_node(dump_graph(dump_open_text(text)), "square")->executions, ==, cases[i].rounds);
  }
}

static void test_limit_among_the_variables(void) {
  const char *text =
      "less {\n a = s32[] parameter(0)\n b = s32[] parameter(1)\n ROOT c = pred[] compare(a, b), direction=LT\n}\n"
      "test {\n t = (s32[], s32[]) parameter(0)\n ROOT f = pred[] fusion(t#0, t#1), kind=kLoop, calls=less\n}\n"
      "body {\n s = (s32[], s32[]) parameter(0)\n one = s32[] constant(1)\n next = s32[] add(one, s#0)\n"
      " ROOT o = (s32[], s32[]) tuple(next, s#1)\n}\n"
      "ENTRY e {\n zero = s32[] constant(0)\n n = s32[] constant(9)\n i = (s32[], s32[]) tuple(zero, n)\n"
      " ROOT w = (s32[], s32[]) while(i), condition=test, body=body\n}\n";
  text = dump_printf("HloModule m\n%s", text);
  g_assert_cmpint(dump_node(dump_graph(dump_open_text(text)), "next")->executions, ==, 9);
  g_assert_cmpint(
      dump_node(dump_graph(dump_open_text(dump_replace(text, "next, s#1", "next, next"))), "next")->executions, ==,
      PVA_MISSING);
}

/* The notes of the sample: it ran 3 times, in which one side ran 3 times and the other 27. */
static void test_branches(void) {
  const char *folder = test_sample("jax/cond");
  if (!folder)
    return;
  const gint64 product = (gint64)2 * 128 * 256 * 256;
  const gint64 rest = 1000000;
  PvaReport *alone = test_open(test_copy(dump_file(folder, "after_optimizations.txt"), test_folder(), "step.hlo"));
  g_assert_cmpint(dump_flops(test_open(folder)) / rest, ==, (9 * product + 3 * product) / rest + 1);
  g_assert_cmpint(dump_flops(alone) / rest, ==, 10 * (3 * product) / rest + 1);
  g_assert_cmpint(pva_report_operations(test_open(folder), NULL, NULL)->total.flops, ==, dump_flops(test_open(folder)));
  assert_contains(pva_workload_note(pva_report_workload(alone)), "costliest branch");
}

static void test_unknown_is_not_zero(void) {
  const char *text =
      "HloModule m\nf {\n a = f32[4] parameter(0)\n b = f32[4] teleport(a)\n ROOT c = f32[4] negate(b)\n}\n"
      "g {\n d = f32[4] parameter(0)\n ROOT fused = f32[4] fusion(d), kind=kLoop, calls=f, "
      "metadata={op_name=\"odd/x\"}\n}\n"
      "ENTRY e {\n p = f32[4] parameter(0)\n called = f32[4] call(p), to_apply=g, metadata={op_name=\"odd/y\"}\n"
      " ROOT n = f32[4] negate(called), metadata={op_name=\"plain/neg\"}\n}\n";
  const char *path = test_write(test_folder(), "m.hlo", text, -1);
  PvaReport *report = test_open(path);
  g_assert_cmpint(dump_node(dump_graph(report), "fused")->flops, ==, PVA_MISSING);
  g_assert_cmpint(
      pva_report_costs(report, NULL)->programs[dump_node(dump_graph(report), "called")->program].total.flops, ==,
      PVA_MISSING);
  const char *csv = test_cli("operations", path, "--group", "scope", "--csv", NULL).out;
  assert_contains(csv, "\nodd,,,,hlo,,");
  assert_contains(csv, "\nfused,loop fusion (teleport),odd,,hlo,,");
  assert_contains(csv, "\nplain,,,,hlo,4,");
  assert_contains(test_cli("operations", path, NULL).out, "1 operation are not known");
  path = test_write(test_folder(), "m.hlo", dump_replace(text, "negate(called)", "copy(called)"), -1);
  g_assert_cmpint(test_json_number(test_cli_json("summary", path, NULL), "/flops"), ==, PVA_MISSING);
}

static void test_row_is_of_one_device(void) {
  const char *folder = test_folder();
  test_write(folder, FINAL ".txt", dump_replace(small_module, "is_scheduled=true", "num_partitions=4"), -1);
  test_write(folder, FINAL "-buffer-assignment.txt", dump_printf("%s%s", small_allocations, small_ranges), -1);
  json_object *operations = test_cli_json("operations", folder, NULL);
  g_assert_cmpint(test_json_number(operations, "/operations/0/flops"), ==, 128);
  g_assert_cmpint(test_json_number(operations, "/operations/0/memory_bytes"), ==, 32);
  g_assert_cmpint(test_json_number(operations, "/operations/0/bytes_accessed"), ==, 128 + 64 + 32);
}

static void test_cublas_of_a_real_step(void) {
  const char *folder = test_sample("gpu/h100-maxtext");
  if (!folder)
    return;
  const PvaOperations *operations = pva_report_operations(test_open(folder), NULL, NULL);
  gint64 flops = 0;
  for (guint32 n = 0; n < operations->n_operations; n++)
    flops += strstr(operations->operations[n].type, "__cublas$") ? operations->operations[n].cost.flops : 0;
  g_assert_cmpint(flops, ==, 17543867662336);
}

static void test_loops_of_a_real_tpu(void) {
  const char *folder = test_sample("tpu/llama-step");
  if (!folder)
    return;
  PvaReport *report = test_open(folder);
  const PvaNode *attention = dump_node(dump_graph(report), "splash_mha_fwd_residuals.2");
  g_assert_cmpint(attention->executions, ==, 32);
  g_assert_cmpint(attention->flops, ==, 4398046511104);
  g_assert_cmpstr(pva_workload_note(pva_report_workload(report)), ==, NULL);
  g_assert_cmpuint(pva_report_workload(report)->n_unknown, ==, 0);
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_func("/xla/costs/the-cases-have-their-flops", test_cases);
  g_test_add_func("/xla/costs/opcodes-and-libraries-have-their-flops", test_opcodes);
  g_test_add_func("/xla/costs/an-asynchronous-computation-counts-once", test_async_counts_once);
  g_test_add_func("/xla/costs/a-counter-gives-the-trip-count", test_trip_counts);
  g_test_add_func("/xla/costs/a-limit-may-be-a-variable-that-never-changes", test_limit_among_the_variables);
  g_test_add_func("/xla/costs/branches-count-as-they-ran-or-else-the-costliest", test_branches);
  g_test_add_func("/xla/costs/unknown-is-never-zero", test_unknown_is_not_zero);
  g_test_add_func("/xla/costs/a-row-is-of-one-device", test_row_is_of_one_device);
  g_test_add_func("/xla/costs/the-cublas-calls-of-a-real-step-are-counted", test_cublas_of_a_real_step);
  g_test_add_func("/xla/costs/the-loops-of-a-real-tpu-have-their-counts", test_loops_of_a_real_tpu);
  return g_test_run();
}
