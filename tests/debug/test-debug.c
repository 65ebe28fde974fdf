/* Figures for the real samples were read from their files with another CBOR decoder. */
#include <glib/gstdio.h>

#include "debug-file.h"
#include "pva/model/debug/describe.h"
#include "pva/model/index.h"
#include "pva/model/memory.h"
#include "pva/model/tensors.h"

static guint32 count_layer(const PvaDebug *debug, const char *name) {
  guint32 layer = pva_debug_find_layer(debug, name);
  return layer == PVA_NONE ? 0 : g_array_index(debug->layers, PvaLayer, layer).n_contexts;
}

static void test_real_variable_has_shape_type_and_line(void) {
  const char *path = test_sample("ipu/qr");
  if (!path)
    return;
  PvaReport *report = test_open(path);
  g_assert_cmpuint(count_layer(pva_report_debug(report, NULL), "poplar"), ==, 95);
  g_assert_cmpuint(count_layer(pva_report_debug(report, NULL), "poplibs"), ==, 12);
  assert_contains(test_describe(report, 1), "Shape=[3, 3]\nElement type=float\n"
                                            "Source line=./device_libraries/firehose_ipu.cpp:88 (tensorDecomp)\n");
  g_auto(GStrv) warnings = pva_report_warnings(report);
  g_assert_null(warnings[0]);
}

static void test_real_calls_come_with_their_arguments(void) {
  const char *path = test_sample("ipu/qr");
  if (!path)
    return;
  PvaReport *report = test_open(path);
  const char *loop = test_describe(report, 34);
  assert_contains(loop, "args.begin=0\nargs.end=3\nargs.step=1\n");
  assert_contains(strstr(loop, "[Caller 2: countedLoop (poplibs)]"), "args.count=3\n");
  const char *reduction = test_describe(report, 47);
  assert_contains(reduction, "args.in=float [2, 3]\n");
  assert_contains(reduction, "args.params.op=ADD\nargs.params.update=false\n");
}

static void test_killed_run_gives_what_it_has(void) {
  const char *path = test_sample("ipu/qr-interrupted");
  if (!path)
    return;
  PvaReport *report = test_open(path);
  const PvaDebug *debug = pva_report_debug(report, NULL);
  g_assert_cmpuint(count_layer(debug, "poplar") + count_layer(debug, "poplibs"), ==, 68);
  g_assert_true(test_has_warning(report, "cut off after 68 contexts"));
  assert_contains(test_describe(report, 1), "Shape=[3, 3]\nElement type=float\nSource line=(unnamed file):");
  assert_contains(test_describe(report, 100), "cut off before");
}

static void test_every_layer_shows_its_own_keys(void) {
  static const char *const layers[][3] = {
      {"hloinstruction", "'hlo_name': 'dot.3', 'opcode': 'dot', 'hlo_id': 3", "hlo_id=3"},
      {"xla_op", "'op_name': 'a/b', 'op_type': 'dot', 'sourcefile': 'net.py', 'sourceline': 7", "Called at=net.py:7"},
      {"poplar_driver", "'class': 'dot'", "Name=dot"},
      {"popart", "'opid': 'dot', 'instanceId': '101', 'inputs': ['w']", "instanceId=101\ninputs=["},
      {"onnx", "'opName': 'fc', 'opType': 'dot', 'domain': 'ai.onnx'", "Name=fc\ndomain=ai.onnx"},
      {"popartbuilder", "'api': 'dot', 'outputs': ['y']", "Name=y"},
      {"popxl", "'api': 'dot', 'inputs': ['x']", "inputs=["},
      {"poptorch", "'op_type': 'dot', 'torch_schema': 'aten::dot()'", "torch_schema=aten::dot()"},
      {"future", "'api': 'dot', 'novel': [1, -2]", "novel=["},
  };
  for (guint i = 0; i < G_N_ELEMENTS(layers); i++) {
    g_autofree char *contexts = g_strdup_printf(
        "{'id': 2, 'parentId': 1, 'layer': 'poplar'}, {'id': 1, 'layer': '%s', %s}", layers[i][0], layers[i][1]);
    g_autofree char *heading = g_strdup_printf("[Caller 1: dot (%s)]", layers[i][0]);
    const char *text = test_describe(test_open_with_contexts(contexts), 2);
    assert_contains(text, heading);
    assert_contains(text, layers[i][2]);
  }
}

static void test_clone_leads_to_its_original(void) {
  PvaReport *report =
      test_open_with_contexts("{'id': 1, 'layer': 'poplar', 'name': 'weights', 'shape': [4, 8], 'type': 'half',"
                              " 'location': {'fileName': 'net.py', 'lineNumber': 12}},"
                              "{'id': 2, 'layer': 'poplar', 'name': 'copy', 'cloneMethod': 2, 'clonedFrom': 1}");
  const char *text = test_describe(report, 2);
  assert_contains(text, "[Debug information]\nShape=[4, 8]\nElement type=half\n");
  assert_contains(text, "cloneMethod=2\n");
  assert_contains(strstr(text, "[Cloned from]\nOriginal=weights\n"), "Source line=net.py:12\n");
  g_autoptr(PvaFacts) facts = pva_debug_details(report, 2);
  g_assert_true(pva_link_equal(test_find_fact(facts, "Original")->link, PVA_LINK(CONTEXT, 1)));
}

static void test_source_line_is_the_users_not_the_librarys(void) {
  PvaReport *report = test_open_with_contexts(
      "{'id': 3, 'parentId': 2, 'layer': 'poplar', 'location': {'fileName': '/b/poplibs/lib/A.cpp', 'lineNumber': 3}},"
      "{'id': 2, 'parentId': 1, 'layer': 'poplibs', 'location': {'fileName': '/home/net.py', 'lineNumber': 20}},"
      "{'id': 1, 'layer': 'popxl', 'location': {'fileName': '/home/main.py', 'lineNumber': 100}}");
  PvaText buffer;
  g_assert_cmpstr(pva_debug_source(pva_report_debug(report, NULL), 3, &buffer), ==, "net.py:20");
}

static void test_tensors_of_every_framework_reach_their_line(void) {
  static const char *const frameworks[][2] = {
      {"tensorflow", "(xla_op)]"}, {"popart", "(onnx)]"}, {"poptorch", "(poptorch)]"}, {"none", "(poplibs)]"}};
  for (guint i = 0; i < G_N_ELEMENTS(frameworks); i++) {
    g_autofree char *settings = g_strconcat("tiles=4 execution=0 framework=", frameworks[i][0], NULL);
    PvaReport *report = test_open(test_synthetic(settings));
    const PvaTensors *tensors = pva_report_tensors(report, NULL);
    guint32 id = 0;
    while (!g_str_equal(pva_tensors_title(tensors, id), "layer_1/attention/scores"))
      g_assert_cmpuint(++id, <, tensors->tensors->len);
    const char *text = test_describe(report, pva_tensors_get(tensors, id)->context);
    assert_contains(text, "Source line=model.py:");
    assert_contains(text, frameworks[i][1]);
  }
}

static void test_missing_file_costs_only_debug_information(void) {
  const char *folder = test_synthetic("tiles=4 execution=0");
  g_assert_cmpint(g_remove(test_path(folder, "debug.cbor")), ==, 0);
  PvaReport *report = test_open(folder);
  g_assert_nonnull(pva_report_tensors(report, NULL));
  assert_contains(test_describe(report, 1), "autoReport.outputDebugInfo");
}

static void assert_refused(const void *bytes, gsize length, PvaError code, const char *reason) {
  PvaReport *report = test_open_with_debug(bytes, length);
  g_autoptr(GError) error = NULL;
  test_cap_memory(TRUE);
  g_assert_null(pva_report_debug(report, &error));
  test_cap_memory(FALSE);
  g_assert_error(error, PVA_ERROR, (int)code);
  assert_contains(error->message, reason);
  g_assert_true(test_has_warning(report, reason));
  g_assert_nonnull(pva_report_memory(report, NULL));
}

static void test_damaged_file_costs_only_debug_information(void) {
  assert_refused("not CBOR, but a line of text", 28, PVA_ERROR_DAMAGED, "debug.cbor");
  assert_refused("\xa1\x68"
                 "contexts\x80",
                 11, PVA_ERROR_DAMAGED, "no debug contexts");
  assert_refused("\xa1\x68"
                 "contexts\x9f\x1c",
                 12, PVA_ERROR_DAMAGED, "damaged at byte 11");
}

static void test_limits_are_refused(void) {
  guint8 deep[1100] = "\xa1\x61x";
  memset(deep + 3, 0x81, sizeof deep - 3);
  assert_refused(deep, sizeof deep, PVA_ERROR_LIMIT, "1000 deep");
  assert_refused("\xa1\x7a\x7f\xff\xff\xff", 6, PVA_ERROR_LIMIT, "256 MiB");
  assert_refused("\xa1\x7b\xff\xff\xff\xff\xff\xff\xff\xff", 10, PVA_ERROR_LIMIT, "256 MiB");
}

static void test_loops_and_absurd_ids_are_cut(void) {
  PvaReport *report = test_open_with_contexts("{'id': 1, 'parentId': 2}, {'id': 2, 'parentId': 1},"
                                              "{'id': 3, 'parentId': 77, 'clonedFrom': 3}, {'id': 2000000000}, 5");
  const PvaDebug *debug = pva_report_debug(report, NULL);
  g_assert_cmpuint(debug->n_contexts, ==, 4);
  g_assert_true(pva_debug_parent(debug, 1) == 0 || pva_debug_parent(debug, 2) == 0);
  g_assert_cmpuint(pva_debug_get(debug, 3).parent + pva_debug_get(debug, 3).origin, ==, 0);
  g_assert_true(test_has_warning(report, "loop"));
  g_assert_true(test_has_warning(report, "(2 of them)"));
}

static void test_every_cut_keeps_the_whole_contexts_before_it(void) {
  const GByteArray *whole =
      test_cbor("{'contexts': [{'id': 1, 'name': 0}, {'id': 2, 'name': 0}], 'stringTable': ['x']}");
  enum { BEFORE_CONTEXTS = 9 + 17 + 9, CONTEXT_BYTES = 9 + 11 + 9 + 13 + 9 };
  const char *folder = test_synthetic("ipus=1 tiles=4 layers=1 execution=0");
  for (guint length = 1; length < whole->len; length++) {
    g_assert_cmpint(g_remove(test_path(folder, "debug.cbor")), ==, 0);
    test_write(folder, "debug.cbor", whole->data, length);
    g_autoptr(PvaReport) report = pva_report_open(folder, NULL, NULL);
    const PvaDebug *debug = pva_report_debug(report, NULL);
    g_assert_cmpint(pva_debug_has(debug, 1), ==, length >= BEFORE_CONTEXTS + CONTEXT_BYTES);
    g_assert_cmpint(pva_debug_has(debug, 2), ==, length >= BEFORE_CONTEXTS + 2 * CONTEXT_BYTES);
    g_assert_true(test_has_warning(report, "debug.cbor"));
  }
}

static void test_rewritten_file_is_not_mixed_with_the_old(void) {
  const char *folder = test_synthetic("tiles=4 execution=0");
  PvaReport *report = test_open(folder);
  g_assert_nonnull(pva_report_debug(report, NULL));
  g_assert_cmpint(truncate(test_path(folder, "debug.cbor"), 1), ==, 0);
  g_autoptr(GError) error = NULL;
  g_assert_null(pva_report_read_context(report, 1, &error));
  g_assert_error(error, PVA_ERROR, PVA_ERROR_CHANGED);
}

static void test_second_open_gives_the_same_from_the_index(void) {
  const char *folder = test_synthetic("tiles=4 execution=0");
  PvaReport *afresh = test_open(folder);
  const PvaDebug *expected = pva_report_debug(afresh, NULL);
  pva_index_set_threshold(0);
  g_assert_nonnull(pva_report_debug(test_open(folder), NULL));
  g_assert_true(g_file_test(test_path(g_get_user_cache_dir(), "tilescope"), G_FILE_TEST_IS_DIR));
  PvaReport *again = test_open(folder);
  g_assert_cmpuint(pva_report_debug(again, NULL)->n_contexts, ==, expected->n_contexts);
  pva_index_set_threshold(PVA_INDEX_DEFAULT_THRESHOLD);
  for (guint32 context = 1; context < expected->n_contexts; context += 7)
    g_assert_cmpstr(test_describe(again, context), ==, test_describe(afresh, context));
}

static void test_offsets_past_4_gib_are_kept(void) {
  g_autoptr(PvaDebug) debug = pva_debug_new();
  for (guint32 id = 1; id < 3000; id++)
    pva_debug_add(debug, id, &(PvaContext){.layer = "poplar", .line = id, .offset = id * (gint64)3000000001});
  g_assert_true(pva_debug_finish(debug));
  for (guint32 id = 1; id < 3000; id++) {
    g_assert_cmpint(pva_debug_get(debug, id).offset, ==, id * (gint64)3000000001);
    g_assert_cmpuint(pva_debug_get(debug, id).line, ==, id);
  }
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_func("/debug/real-variable-has-shape-type-and-line", test_real_variable_has_shape_type_and_line);
  g_test_add_func("/debug/real-calls-come-with-their-arguments", test_real_calls_come_with_their_arguments);
  g_test_add_func("/debug/killed-run-gives-what-it-has", test_killed_run_gives_what_it_has);
  g_test_add_func("/debug/every-layer-shows-its-own-keys", test_every_layer_shows_its_own_keys);
  g_test_add_func("/debug/clone-leads-to-its-original", test_clone_leads_to_its_original);
  g_test_add_func("/debug/source-line-is-the-users-not-the-librarys", test_source_line_is_the_users_not_the_librarys);
  g_test_add_func("/debug/tensors-of-every-framework-reach-their-line",
                  test_tensors_of_every_framework_reach_their_line);
  g_test_add_func("/debug/missing-file-costs-only-debug-information", test_missing_file_costs_only_debug_information);
  g_test_add_func("/debug/damaged-file-costs-only-debug-information", test_damaged_file_costs_only_debug_information);
  g_test_add_func("/debug/limits-are-refused", test_limits_are_refused);
  g_test_add_func("/debug/loops-and-absurd-ids-are-cut", test_loops_and_absurd_ids_are_cut);
  g_test_add_func("/debug/every-cut-keeps-the-whole-contexts-before-it",
                  test_every_cut_keeps_the_whole_contexts_before_it);
  g_test_add_func("/debug/rewritten-file-is-not-mixed-with-the-old", test_rewritten_file_is_not_mixed_with_the_old);
  g_test_add_func("/debug/second-open-gives-the-same-from-the-index", test_second_open_gives_the_same_from_the_index);
  g_test_add_func("/debug/offsets-past-4-gib-are-kept", test_offsets_past_4_gib_are_kept);
  return g_test_run();
}
