/* HLO text as people paste and save it. */
#include "dumps.h"
#include "pva/analysis/program/costs.h"
#include "pva/base/loader.h"
#include "pva/formats/xla/hlo/parse.h"
#include "pva/io/json-file.h"
#include "pva/model/debug/describe.h"

static void assert_opens_as_clean(const char *text, gssize length) {
  PvaReport *report = test_open(test_write(test_folder(), "paste.txt", text, length));
  g_assert_cmpstr(dump_describe(dump_graph(report)), ==, dump_describe(dump_graph(dump_open_text(small_module))));
}

static const char *refusal(const char *text, PvaError code) {
  return dump_refusal(test_write(test_folder(), "step.hlo", text, -1), code);
}

static const char *context_key(PvaReport *report, const char *node, const char *key) {
  g_autoptr(json_object) keys = pva_report_read_context(report, dump_node(dump_graph(report), node)->context, NULL);
  return dump_printf("%s", json_object_get_string(json_object_object_get(keys, key)));
}

static void test_figures(void) {
  PvaReport *report = dump_open_text(small_module);
  const PvaGraph *graph = dump_graph(report);
  const PvaNode *dot = dump_node(graph, "dot.1");
  PvaText buffer;
  g_assert_cmpint(dot->flops, ==, 128);
  g_assert_cmpint(dot->output_bytes, ==, 32);
  g_assert_cmpint(dump_node(graph, "total")->flops, ==, 7);
  g_assert_cmpstr(pva_graph_text(graph, dot->scope), ==, "layer_0/dense");
  g_assert_cmpint(dot->direction, ==, PVA_DIRECTION_FORWARD);
  g_assert_cmpint(dump_node(graph, "neg")->direction, ==, PVA_DIRECTION_BACKWARD);
  g_assert_cmpstr(pva_debug_source(pva_report_debug(report, NULL), dot->context, &buffer), ==, "model.py:12");
  g_assert_false(pva_overview_concerns(pva_report_overview(report), PVA_HAS_TILES));
}

static void test_spellings(void) {
  static const char *const changes[][2] = {
      {"\n", "\r\n"},
      {"\n", "\r"},
      {"\n", "\r\r\n"},
      {"\n", "  \n\n"},
      {"%", ""},
      {"f32", "\033[1;32mf32\033[0m"},
      {"  ", "\t"},
      {"  ", "\u00a0\u00a0"},
      {"HloModule", "\xef\xbb\xbfHloModule"},
      {"HloModule", "Dumping the HloModule to a file\nWARNING: slow {\n\nHloModule"},
      {"HloModule", "I0412 10:03:11.52 4711 dump.cc:91] HloModule"},
      {"\n", "\n2024-04-12 10:03:11.520: I xla/service/dump.cc:91] "},
      {"\n", "\n(Worker pid=4711) "},
      {"\n", "\njob-1  | \033[32m"},
      {"op_name=\"jit(step)/transpose(jvp(layer_0))/neg\"", "op_name=“jit(step)/transpose(jvp(layer_0))/neg”"},
      {"negate(%dot.1)", "negate(%dot.1), literal=(s32[], f32[2]{0}) ( 16, {1, -inf} ), more=s32[] -3 /* why */"},
      {"negate(%dot.1)", "negate(%dot.1), groups=mesh['a'=4,'b c'=2], device_ids=(0,2,1,3) {'a':(1)2}, more=1"},
      {"rhs_contracting_dims={0}, metadata", "rhs_contracting_dims={0},\n    metadata"},
      {"dimensions={0,1}, to_apply=%sum\n}", "to_apply=%sum, dimensions={0,1} }"},
      {"constant(0)\n  ROOT", "constant(0), sharding={replicated} ROOT"},
      {"dot(%x, %w)", "dot(b(f32[4,8]{1,0}) %x, %w)"},
      {"HloModule step, is_scheduled=true\n", ""},
      {"dot(%x, %w)", "dot(f32[4,8]{1,0} %x, /*index=1*/f32[8,2]{1,0} %w)"},
      {"{1,0}", "{1,0:T(2,2)S(1)}"},
      {"to_apply=%sum\n}\n", "to_apply=%sum\n}\nStep 1: loss = 0.5\n"},
      {"to_apply=%sum\n}\n", "to_apply=%sum\n}"},
  };
  for (guint i = 0; i < G_N_ELEMENTS(changes); i++)
    assert_opens_as_clean(dump_replace(small_module, changes[i][0], changes[i][1]), -1);
  assert_opens_as_clean(dump_printf("```\n%s```\n", small_module), -1);
}

static void test_changing_prefix(void) {
  g_auto(GStrv) lines = g_strsplit(small_module, "\n", -1);
  g_autoptr(GString) log = g_string_new(NULL);
  for (guint n = 0; lines[n]; n++)
    g_string_append_printf(log, "I0412 10:03:%02u.5 %4u train.py:91] %s\n", n, n * 99, lines[n]);
  assert_opens_as_clean(log->str, -1);
}

static void test_string_literals(void) {
  g_autofree char *escaped = g_strescape(small_module, NULL);
  assert_opens_as_clean(dump_printf("{\"name\": \"step\", \"hlo\": \"%s\"}", escaped), -1);
  assert_opens_as_clean(dump_printf(">>> text\n'%s'\n>>> ", dump_replace(small_module, "\n", "\\n")), -1);
}

static void test_cases_open(void) {
  static const struct {
    const char *path;
    gint64 flops;
  } cases[] = {
      {CASE("bare-computation"), 4},        {CASE("buffer-type.hlo"), 0},      {CASE("compact-tuple-operands"), 3079},
      {CASE("custom-call-literal.hlo"), 0}, {CASE("log-prefixes/gha.txt"), 4}, {CASE("log-prefixes/quote.txt"), 4},
      {CASE("log-prefixes/rank.txt"), 4},   {CASE("mesh-device-ids.hlo"), 0},  {CASE("no-entry"), 4},
      {CASE("pod-2048-devices.hlo"), 256},  {CASE("python-repr"), 4},
  };
  for (guint i = 0; i < G_N_ELEMENTS(cases); i++)
    g_assert_cmpint(dump_flops(test_open(cases[i].path)), ==, cases[i].flops);
  g_assert_cmpstr(context_key(test_open(CASE("custom-call-literal.hlo")), "bounded", "literal"), ==, "s32[] 16");
  g_assert_cmpstr(context_key(test_open(CASE("mesh-device-ids.hlo")), "all-gather", "replica_groups"), ==,
                  "mesh['a'=4,'b'=2], device_ids=([2,4]T(1,0)) {'a'}");
  g_assert_cmpuint(pva_report_target(test_open(CASE("pod-2048-devices.hlo")))->n_devices, ==, 2048);
}

static void test_compact_elements(void) {
  const char *text =
      "ENTRY e {\n  p = (s32[], (f32[2], f32[30])) parameter(0)\n  ROOT r = f32[30] add(p#1#1, p#1#1)\n}";
  const PvaGraph *graph = dump_graph(dump_open_text(text));
  g_assert_cmpuint(graph->nodes->len, ==, 4);
  g_assert_cmpstr(pva_graph_text(graph, dump_node(graph, "p#1")->shape), ==, "(f32[2], f32[30])");
  g_assert_cmpuint(pva_graph_computation(graph, 0)->root, ==, pva_graph_node_id(graph, dump_node(graph, "r")));
  assert_contains(refusal(dump_replace(text, "(p#1#1", "(p#1#2"), PVA_ERROR_DAMAGED), "line 3, column 28");
}

static void test_missing_entry(void) {
  PvaReport *report = test_open(CASE("no-entry"));
  const PvaGraph *graph = dump_graph(report);
  g_assert_cmpstr(pva_graph_text(graph, pva_graph_computation(graph, graph->entry)->name), ==, "main");
  g_assert_true(test_has_warning(report, "ENTRY"));
  /* XLA always marks the entry, so its own text has been cut. */
  const char *cut = dump_printf("%.*s", (int)(strstr(small_module, "ENTRY") - small_module), small_module);
  assert_contains(refusal(cut, PVA_ERROR_DAMAGED), "cut off");
}

static const char *nested_calls(guint depth) {
  g_autoptr(GString) text = g_string_new("c0 {\n  p = f32[8] parameter(0)\n  r = f32[8] add(p, p)\n}\n");
  for (guint n = 1; n < depth; n++)
    g_string_append_printf(text, "%sc%u {\n  p = f32[8] parameter(0)\n  r = f32[8] call(p), to_apply=c%u\n}\n",
                           n + 1 == depth ? "ENTRY " : "", n, n - 1);
  return dump_printf("HloModule m\n%s", text->str);
}

static void test_deep_calls(void) {
  const char *path = test_write(test_folder(), "deep.hlo", nested_calls(900), -1);
  g_assert_cmpint(test_json_number(test_cli_json("operations", path, NULL), "/operations/0/flops"), ==, 8);
  g_assert_cmpint(pva_report_costs(test_open(path), NULL)->programs[2 * 900 - 1].total.flops, ==, 8);
  g_assert_cmpint(test_cli("program", path, NULL).status, ==, 0);
  assert_contains(refusal(nested_calls(1001), PVA_ERROR_LIMIT), "1,000 levels");
}

static void test_unread_files(void) {
  static const char *const cases[][3] = {
      {CASE("stablehlo"), "StableHLO", "--xla_dump_to"},
      {CASE("oom-gpu/oom-gpu.log"), "ran out of memory", "--xla_dump_to"},
      {CASE("oom-tpu"), "TPU compilation", "--xla_dump_to"},
      {CASE("oom-ipu/oom-ipu.log"), "Poplar program", "debug.allowOutOfMemory"},
  };
  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    assert_contains(dump_refusal(cases[i][0], PVA_ERROR_NOT_A_REPORT), cases[i][1]);
    assert_contains(dump_refusal(cases[i][0], PVA_ERROR_NOT_A_REPORT), cases[i][2]);
  }
  assert_contains(refusal(dump_read(CASE("stablehlo/stablehlo.mlir"), NULL), PVA_ERROR_NOT_A_REPORT), "StableHLO");
}

static void test_utf16(void) {
  gsize length;
  g_autofree char *wide = g_convert(small_module, -1, "UTF-16", "UTF-8", NULL, &length, NULL);
  assert_opens_as_clean(wide, length);
}

static void test_error_positions(void) {
  static const char *const cases[][4] = {
      {"dot(%x, %w)", "dot(%x, %nothing)", "line 12, column 34", "nothing"},
      {"%neg = f32[4,2]", "%neg = f32[4;2]", "line 13, column 15", "expected “]”"},
      {"%zero =", "%neg =", "line 14, column 3", "defined twice"},
      {"to_apply=%sum", "to_apply=%max", "line 15, column 71", "max"},
      {"to_apply=%sum\n}\n", "to_apply=%sum\n", "line 16, column 1", "cut off"},
  };
  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    const char *text = dump_replace(small_module, cases[i][0], cases[i][1]);
    assert_contains(refusal(text, PVA_ERROR_DAMAGED), cases[i][2]);
    assert_contains(refusal(text, PVA_ERROR_DAMAGED), cases[i][3]);
    assert_contains(refusal(dump_replace(text, "\n", "\r\n"), PVA_ERROR_DAMAGED), cases[i][2]);
  }
}

static void test_every_cut_is_noticed(void) {
  const char *folder = test_folder();
  for (gsize length = strstr(small_module, "ENTRY") + 1 - small_module; length < strlen(small_module) - 1; length++)
    assert_contains(dump_refusal(test_write(folder, "step.hlo", small_module, length), PVA_ERROR_DAMAGED), "line ");
}

static void test_no_module(void) {
  assert_contains(refusal("", PVA_ERROR_NOT_A_REPORT), "is empty");
  assert_contains(refusal("func.func @main() {\n}\n", PVA_ERROR_NOT_A_REPORT), "HloModule");
}

static void test_unknown_is_kept(void) {
  PvaReport *report = dump_open_text(dump_replace(small_module, "negate(%dot.1)",
                                                  "teleport(%dot.1), whither={a={1,2},b=\"}\"}, note=\"x \\\"y\\\"\""));
  const PvaGraph *graph = dump_graph(report);
  g_assert_cmpstr(pva_graph_text(graph, dump_node(graph, "neg")->type), ==, "teleport");
  g_assert_cmpint(dump_node(graph, "neg")->flops, ==, PVA_MISSING);
  g_assert_cmpstr(context_key(report, "neg", "whither"), ==, "{a={1,2},b=\"}\"}");
  g_assert_cmpstr(context_key(report, "neg", "note"), ==, "x \"y\"");
}

static void test_stack_frames(void) {
  const char *tables = "\nFileNames\n1 \"train.py\"\n2 \"lib/site-packages/flax/linear.py\"\n\n"
                       "FunctionNames\n1 \"step\"\n2 \"call\"\n\n"
                       "FileLocations\n1 {file_name_id=1 function_name_id=1 line=7}\n"
                       "2 {file_name_id=2 function_name_id=2 line=90}\n\n"
                       "StackFrames\n1 {file_location_id=1 parent_frame_id=1}\n"
                       "2 {file_location_id=2 parent_frame_id=2}\n\n%sum (";
  const char *text = dump_replace(small_module, "\n%sum (", tables);
  PvaReport *report = dump_open_text(dump_replace(text, "/neg\"", "/neg\" stack_frame_id=2"));
  PvaText buffer;
  g_assert_cmpstr(
      pva_debug_source(pva_report_debug(report, NULL), dump_node(dump_graph(report), "neg")->context, &buffer), ==,
      "train.py:7");
  g_assert_cmpstr(context_key(report, "neg", "stack"), ==,
                  "lib/site-packages/flax/linear.py:90 (call)\ntrain.py:7 (step)");
}

static void test_limits(void) {
  g_autofree char *brackets = g_strnfill(2000, '(');
  test_cap_memory(TRUE);
  assert_contains(
      refusal(dump_replace(small_module, "%zero = ", dump_printf("%%zero = %s", brackets)), PVA_ERROR_LIMIT),
      "1,000 levels");
  assert_contains(refusal(dump_replace(small_module, "is_scheduled=true", "num_partitions=70000"), PVA_ERROR_LIMIT),
                  "70,000 devices");
  test_cap_memory(FALSE);
}

static void test_two_modules(void) {
  PvaReport *report = test_open(CASE("torch-save"));
  const GArray *siblings = pva_report_overview(report)->siblings;
  g_assert_true(test_has_warning(report, "more than one module"));
  g_assert_cmpint(dump_flops(report), ==, 4096);
  g_assert_cmpuint(siblings->len, ==, 2);
  g_assert_cmpint(dump_flops(test_open(g_array_index(siblings, PvaSibling, 0).path)), ==, 4);
  report = test_open(CASE("torch-save/torch-save.hlo#module=IrToHlo.3"));
  g_assert_cmpint(dump_flops(report), ==, 4);
  g_assert_cmpint(dump_flops(test_open(pva_report_overview(report)->location)), ==, 4);
}

static void test_reading_a_module_stops_when_cancelled(void) {
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_autoptr(GError) error = NULL;
  g_cancellable_push_current(cancellable);
  pva_report_unref(pva_report_open(TESTS_DIR "/xla/loop", NULL, NULL));
  g_assert_cmpfloat(pva_slot_fraction(&(PvaSlot){cancellable}), >, 0.5);
  g_cancellable_cancel(cancellable);
  g_assert_null(hlo_parse_text("a", "HloModule m\nENTRY e {\n  ROOT p = f32[] parameter(0)\n}\n", 0, &error));
  g_cancellable_pop_current(cancellable);
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_func("/xla/text/figures-come-from-shapes-and-metadata", test_figures);
  g_test_add_func("/xla/text/a-paste-opens-as-the-clean-file", test_spellings);
  g_test_add_func("/xla/text/a-prefix-may-have-other-numbers-on-each-line", test_changing_prefix);
  g_test_add_func("/xla/text/a-module-in-a-string-literal-opens", test_string_literals);
  g_test_add_func("/xla/text/the-syntax-of-the-cases-opens", test_cases_open);
  g_test_add_func("/xla/text/an-operand-may-be-an-element-of-a-tuple", test_compact_elements);
  g_test_add_func("/xla/text/without-an-entry-the-last-computation-is-taken", test_missing_entry);
  g_test_add_func("/xla/text/calls-nest-900-deep", test_deep_calls);
  g_test_add_func("/xla/text/a-file-that-is-not-read-is-explained", test_unread_files);
  g_test_add_func("/xla/text/utf-16-opens-as-the-clean-file", test_utf16);
  g_test_add_func("/xla/text/an-error-has-its-line-and-column", test_error_positions);
  g_test_add_func("/xla/text/every-cut-is-noticed", test_every_cut_is_noticed);
  g_test_add_func("/xla/text/a-file-without-a-module-is-refused", test_no_module);
  g_test_add_func("/xla/text/unknown-opcodes-and-attributes-are-kept", test_unknown_is_kept);
  g_test_add_func("/xla/text/the-source-line-is-the-users-own", test_stack_frames);
  g_test_add_func("/xla/text/limits-are-refused", test_limits);
  g_test_add_func("/xla/text/each-module-of-a-file-opens", test_two_modules);
  g_test_add_func("/xla/text/reading-stops-when-cancelled", test_reading_a_module_stops_when_cancelled);
  return g_test_run();
}
