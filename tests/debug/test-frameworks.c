/* The layers that TensorFlow, PopART and PopTorch write into debug.cbor, and framework.json. */
#include <glib/gstdio.h>

#include "debug-file.h"
#include "pva/analysis/graph/open-diagram.h"
#include "pva/analysis/graph/sources.h"
#include "pva/analysis/operations/operations.h"
#include "pva/model/debug/describe.h"
#include "pva/model/debug/framework.h"
#include "pva/open/open.h"

static PvaReport *open_alone(const char *contexts) {
  g_autofree char *json = g_strdup_printf("{'contexts': [%s], 'stringTable': []}", contexts);
  const GByteArray *bytes = test_cbor(json);
  return test_open(test_write(test_folder(), "debug.cbor", bytes->data, bytes->len));
}

static const PvaNode *find_node(const PvaGraph *graph, const char *name) {
  for (guint32 id = 0; id < graph->nodes->len; id++)
    if (g_str_equal(pva_graph_text(graph, pva_graph_node(graph, id)->name), name))
      return pva_graph_node(graph, id);
  g_error("No node is named %s", name);
}

static const char *input_name(const PvaGraph *graph, const PvaNode *node, guint n) {
  return pva_graph_text(graph, pva_graph_node(graph, pva_graph_edge(graph, node->inputs.first + n)->from)->name);
}

/* The counts are those of the file, read with another CBOR decoder. */
static void test_real_debug_file_opens_alone(void) {
  const char *path = test_sample("ipu/poptorch-yolo");
  if (!path)
    return;
  PvaReport *report = test_open(path);
  const PvaOperations *all = pva_report_operations(report, NULL, NULL);
  g_assert_cmpuint(all->n_operations, ==, 2749);
  guint n_convolutions = 0;
  guint n_in_backbone = 0;
  for (guint32 i = 0; i < all->n_operations; i++) {
    n_convolutions += g_str_equal(all->operations[i].type, "conv");
    n_in_backbone += g_str_has_prefix(all->operations[i].scope, "backbone");
    g_assert_null(strchr(all->operations[i].scope, ':'));
  }
  g_assert_cmpuint(n_convolutions, ==, 75);
  g_assert_cmpuint(n_in_backbone, ==, 1955);
  g_assert_cmpint(all->total.memory_bytes, ==, PVA_MISSING);

  const PvaGraph *graph = pva_graph_from(report, PVA_GRAPH_BUILDER, NULL);
  g_assert_cmpuint(graph->edges->len, ==, 3454);
  const PvaNode *first = find_node(graph, "backbone/conv1/conv/Conv:0");
  g_assert_cmpstr(pva_graph_text(graph, first->scope), ==, "backbone/conv1/conv");
  g_assert_cmpstr(pva_graph_text(graph, find_node(graph, "input")->shape), ==, "uint8[1,3,320,320]");
  g_autoptr(PvaQuestion) question = pva_question_new(report, NULL, NULL, NULL);
  g_autoptr(PvaDiagram) diagram = pva_diagram_open(question, (PvaGraphChoice){PVA_GRAPH_BUILDER}, NULL);
  g_assert_cmpuint(diagram->sums[0].n_operations[0], ==, 2749);
}

static void test_popart_operations_have_readable_names(void) {
  PvaReport *report = open_alone(
      "{'id': 1, 'layer': 'onnx', 'category': 'op', 'opName': 'net/fc/MatMul', 'opType': 'MatMul'},"
      "{'id': 2, 'parentId': 1, 'layer': 'popart', 'category': 'op', 'name': '102', 'opid': 'ai.onnx.MatMul:9',"
      " 'inputs': ['x', 'w'], 'outputs': ['y']},"
      "{'id': 3, 'layer': 'popart', 'category': 'op', 'name': '103', 'opid': 'ai.graphcore.Sum:1', 'inputs': ['y'],"
      " 'outputs': ['Gradient___net/fc/MatMul:0/2']},"
      "{'id': 4, 'layer': 'onnx', 'category': 'variable',"
      " 'tensorProto': {'name': 'w', 'dims': '[8 4]', 'dataType': 'FLOAT16'}},"
      "{'id': 5, 'parentId': 4, 'layer': 'popart', 'category': 'tensor', 'tensorId': 'w', 'type': 'Variable'},"
      "{'id': 6, 'layer': 'onnx', 'category': 'variable', 'valueInfoProto': {'name': 'x', 'type': {'shape': '[2 "
      "8]'}}}");
  const PvaOperations *all = pva_report_operations(report, "popart", NULL);
  g_assert_cmpuint(all->n_operations, ==, 2);
  g_assert_cmpstr(all->operations[0].name, ==, "net/fc/MatMul");
  g_assert_cmpstr(all->operations[0].type, ==, "MatMul");
  g_assert_cmpstr(all->operations[0].scope, ==, "net/fc");
  g_assert_cmpstr(all->operations[1].scope, ==, "net/fc");
  assert_contains(test_describe(report, 5), "Shape=[8 4]\nElement type=FLOAT16\n");
  const PvaGraph *graph = pva_graph_from(report, PVA_GRAPH_POPART, NULL);
  g_assert_cmpstr(pva_graph_text(graph, find_node(graph, "w")->shape), ==, "float16[8,4]");
  g_assert_cmpstr(pva_graph_text(graph, find_node(graph, "x")->shape), ==, "[2,8]");
}

static void test_outlined_call_links_to_what_it_replaces(void) {
  PvaReport *report = open_alone(
      "{'id': 1, 'layer': 'popart', 'category': 'op', 'opid': 'ai.onnx.Relu:6', 'discard': 1},"
      "{'id': 2, 'layer': 'popart', 'category': 'op', 'opid': 'ai.onnx.Relu:6', 'graphId': 'f(0)', 'outputs': ['r']},"
      "{'id': 3, 'layer': 'popart', 'category': 'op', 'opid': 'ai.graphcore.Call:1', 'graphId': '', 'outputs': ['y'],"
      " 'attributes': {'callee': 'f(0)'}, 'replacedDebugContextIds': '[1]', 'outlinedDebugContextIds': '[2,99]'}");
  g_autoptr(PvaFacts) facts = pva_debug_details(report, 3);
  g_assert_true(pva_link_equal(test_find_fact(facts, "Replaces")->link, PVA_LINK(CONTEXT, 1)));
  g_assert_true(pva_link_equal(test_find_fact(facts, "Runs in its function")->link, PVA_LINK(CONTEXT, 2)));
  const PvaGraph *graph = pva_graph_from(report, PVA_GRAPH_POPART, NULL);
  g_assert_cmpuint(graph->entry, ==, find_node(graph, "y")->computation);
  g_assert_cmpuint(graph->calls->len, ==, 1);
  g_assert_cmpuint(pva_graph_call(graph, 0)->computation, ==, find_node(graph, "r")->computation);
}

static void test_tensorflow_op_appears_once_and_calls_its_body(void) {
  PvaReport *report = open_alone(
      "{'id': 1, 'layer': 'xla_op', 'category': 'op', 'op_name': 'a/loop', 'op_type': 'While'},"
      "{'id': 2, 'parentId': 1, 'layer': 'hloinstruction', 'category': 'op', 'hlo_name': 'inner', 'computation': 'b'},"
      "{'id': 3, 'layer': 'xla_op', 'category': 'op', 'op_name': 'a/loop', 'op_type': 'While'},"
      "{'id': 4, 'parentId': 3, 'layer': 'hloinstruction', 'category': 'op', 'hlo_name': 'call.1', 'computation': 'e',"
      " 'operands': {'p': '', 'q': ''},"
      " 'debug_string': '%call.1 = f32[] call(f32[] %q, f32[] %p, f32[] %q), to_apply=%b, metadata={}'}");
  const PvaOperations *all = pva_report_operations(report, "xla_op", NULL);
  g_assert_cmpuint(all->n_operations, ==, 1);
  g_assert_true(pva_operations_find(all, 4) == &all->operations[0]);
  const PvaGraph *graph = pva_graph_from(report, PVA_GRAPH_HLO, NULL);
  const PvaNode *call = find_node(graph, "call.1");
  g_assert_cmpuint(graph->entry, ==, call->computation);
  g_assert_cmpuint(graph->calls->len, ==, 1);
  g_assert_cmpuint(pva_graph_call(graph, 0)->computation, ==, find_node(graph, "inner")->computation);
  g_assert_cmpuint(graph->edges->len, ==, 3);
  g_assert_cmpstr(input_name(graph, call, 0), ==, "q");
  g_assert_cmpstr(input_name(graph, call, 1), ==, "p");
}

static void test_framework_json_gives_title_and_ipu_order(void) {
  const char *folder = test_path(test_folder(), "tf_report__2021__7");
  g_assert_cmpint(g_rename(test_synthetic("tiles=4 execution=0"), folder), ==, 0);
  const char *json = "{\"TensorFlow\":{\"Cluster\":\"cluster_3\",\"IpuSelectionOrder\":\"HOOF\"}}";
  test_write(folder, "framework.json", json, -1);
  PvaReport *report = test_open(folder);
  g_assert_cmpstr(pva_report_overview(report)->title, ==, "cluster_3 (tf_report__2021__7)");
  g_assert_cmpstr(pva_framework_ipu_order(report), ==, "hoof");
  g_assert_null(pva_framework_ipu_order(test_open(test_synthetic("tiles=4 execution=0 framework=popart"))));
}

static void test_damaged_file_alone_is_refused(void) {
  const char *path = test_write(test_folder(), "debug.cbor", "no CBOR", -1);
  g_autoptr(GError) error = NULL;
  g_assert_null(pva_report_open(path, NULL, &error));
  assert_contains(error->message, "debug.cbor");
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_func("/frameworks/real-debug-file-opens-alone", test_real_debug_file_opens_alone);
  g_test_add_func("/frameworks/popart-operations-have-readable-names", test_popart_operations_have_readable_names);
  g_test_add_func("/frameworks/outlined-call-links-to-what-it-replaces", test_outlined_call_links_to_what_it_replaces);
  g_test_add_func("/frameworks/tensorflow-op-appears-once", test_tensorflow_op_appears_once_and_calls_its_body);
  g_test_add_func("/frameworks/json-gives-title-and-ipu-order", test_framework_json_gives_title_and_ipu_order);
  g_test_add_func("/frameworks/damaged-file-alone-is-refused", test_damaged_file_alone_is_refused);
  return g_test_run();
}
