/* The graph of a profile's programs. Expected values are from SQL on the samples, and from their source code. */
#include <json-c/json.h>

#include "graphs.h"

#define PROGRAMS ((PvaGraphChoice){PVA_GRAPH_PROGRAMS})

/* Both ends are the first nodes of their names. */
static const PvaEdge *find_edge(const PvaDiagram *diagram, const char *from, const char *to) {
  const PvaGraph *graph = diagram->merge->sides[0];
  for (guint32 id = 0; id < graph->edges->len; id++) {
    const PvaEdge *edge = pva_graph_edge(graph, id);
    if (edge->from == pva_diagram_item(diagram, graph_item(diagram, from))->node &&
        edge->to == pva_diagram_item(diagram, graph_item(diagram, to))->node)
      return edge;
  }
  return NULL;
}

static void test_qr(void) {
  static const struct {
    const char *from, *to;
    gboolean is_undirected;
  } edges[] = {
      {"Input Stream 0 for input 0", "Input Tensor 0 of Set 0"},
      {"rowCopySet", "rowToProcess"},
      {"rowToProcess", "partialSquareElementsSet", TRUE},
      {"v", "HouseholderSet", TRUE},
      {"v", "dotProductsSet"},
      {"dotProductsSet", "Consumption Tensor 0 of Set 0"},
  };
  if (!test_sample("ipu/qr"))
    return;
  const char *alone = test_copy(test_path(test_sample("ipu/qr"), "profile.pop"), test_folder(), "profile.pop");
  const PvaDiagram *diagram = graph_open(alone, NULL, (PvaGraphChoice){0});
  for (guint i = 0; i < G_N_ELEMENTS(edges); i++) {
    const PvaEdge *edge = find_edge(diagram, edges[i].from, edges[i].to);
    g_assert_nonnull(edge);
    g_assert_cmpint(edge->is_undirected, ==, edges[i].is_undirected);
  }
  /* The exchange before dotProductsSet writes messages of v, and not v. */
  g_assert_null(find_edge(diagram, "dotProductsSet", "v"));
  const char *absent[] = {"nstrumentation", "programId", "TimingInfo", "_sync_id", "ExchangePre"};
  for (guint i = 0; i < G_N_ELEMENTS(absent); i++) {
    g_autoptr(GArray) found = pva_diagram_search(diagram, absent[i]);
    g_assert_cmpuint(found->len, ==, 0);
  }
  g_assert_false(pva_metric_is_recorded(diagram, PVA_METRIC_ESTIMATE));
}

/* Where all is always live, no live range shows a write. */
static void test_outputs_of_calls(void) {
  const char *made = test_synthetic("framework=none ipus=1 tiles=16 layers=1");
  const char *folder = test_folder();
  const char *profile = test_copy(test_path(made, "profile.pop"), folder, "profile.pop");
  test_sql_run(profile, "UPDATE eq_classes SET is_always_live = 1; UPDATE eq_class_step SET step_id_from = 0, "
                        "step_id_to = (SELECT max(step_id_to) FROM eq_class_step)");
  const char *product = "layer_0/attention/qkv/Conv_1/Convolve";
  const char *output = "layer_0/attention/qkv/output";
  g_assert_true(find_edge(graph_open(profile, NULL, PROGRAMS), product, output)->is_undirected);
  test_copy(test_path(made, "debug.cbor"), folder, "debug.cbor");
  const PvaDiagram *diagram = graph_open(profile, NULL, PROGRAMS);
  g_assert_false(find_edge(diagram, product, output)->is_undirected);
  g_assert_true(find_edge(diagram, output, "layer_0/attention/context/Conv_1/Convolve")->is_undirected);
  g_assert_true(find_edge(diagram, "layer_0/attention/qkv/weights", product)->is_undirected);
}

static void test_drawing(void) {
  if (!test_sample("ipu/qr"))
    return;
  const PvaDiagram *diagram = graph_open(test_sample("ipu/qr"), NULL, PROGRAMS);
  const PvaDrawing *drawing = graph_draw(diagram, PVA_EXPAND_ALL, PVA_USUAL_DRAWING);
  graph_assert_sound(drawing);
  g_autofree char *path = pva_item_path(diagram, graph_item(diagram, "ReduceOnTile/InToOutNoExchange/Reduce"));
  assert_contains(path, "Program 2/Loop 1/reduceWithOutput");
  const char *ends[][2] = {{"v", "HouseholderSet"}, {"v", "dotProductsSet"}};
  for (guint is_directed = 0; is_directed < 2; is_directed++) {
    PvaRange route = pva_drawing_edge(drawing, graph_edge(drawing, ends[is_directed][0], ends[is_directed][1]))->route;
    PvaLeg last = g_array_index(drawing->legs, PvaLeg, route.end - 1);
    g_assert_cmpuint(pva_drawing_line(drawing, pva_leg_line(last, TRUE))->has_head, ==, is_directed);
  }
  g_autoptr(PvaTable) connections = pva_item_connections(diagram, graph_item(diagram, "v"));
  g_assert_cmpuint(test_table_row(connections, "HouseholderSet"), >,
                   test_table_row(connections, "Direction not recorded"));
}

static void test_costs_and_links(void) {
  if (!test_sample("ipu/integrals"))
    return;
  const PvaDiagram *diagram = graph_open(test_sample("ipu/integrals"), NULL, PROGRAMS);
  guint32 set = graph_item(diagram, "loopBody");
  guint32 out = graph_item(diagram, "out");
  json_object *listed = test_cli_json("operations", test_sample("ipu/integrals"), "--layer", "steps", NULL);
  json_object *rows = json_object_object_get(listed, "operations");
  gint64 cycles = 0;
  for (guint i = 0; i < json_object_array_length(rows); i++) {
    json_object *row = json_object_array_get_idx(rows, i);
    if (strstr(json_object_get_string(json_object_object_get(row, "name")), "loopBody"))
      cycles += test_json_number(row, "/cycles");
  }
  g_assert_cmpint(cycles, >, 0);
  g_assert_cmpint(diagram->sums[set].costs[0][PVA_METRIC_TIME], ==, cycles);
  g_assert_cmpint(diagram->sums[out].costs[0][PVA_METRIC_MEMORY], ==, (gint64)8832 * 4);
  g_assert_cmpuint(diagram->sums[0].n_operations[0], ==, 2);
  g_assert_true(pva_link_equal(pva_diagram_link(diagram, 0, set), PVA_LINK(PROGRAM, 13)));
  g_assert_cmpuint(pva_diagram_find_link(diagram, PVA_LINK(PROGRAM, 14)), ==, set);
  g_assert_cmpuint(pva_diagram_find_link(diagram, PVA_LINK(TENSOR, 0)), ==, out);
}

static void test_comparison(void) {
  if (!test_sample("ipu/pi"))
    return;
  const PvaDiagram *diagram = graph_open(test_sample("ipu/pi"), test_sample("ipu/pi-earlier"), PROGRAMS);
  g_assert_cmpuint(diagram->sums[graph_item(diagram, "counts")].sides, ==, 3);
  graph_assert_sound(graph_draw(diagram, PVA_EXPAND_ALL, PVA_USUAL_DRAWING));
}

static void test_command(void) {
  const char *plain = test_synthetic("framework=none");
  json_object *graph = test_cli_json("graph", graph_small_dump(), NULL);
  g_assert_cmpstr(json_object_get_string(json_object_object_get(graph, "source")), ==, "framework");
  g_assert_cmpint(test_json_number(graph, "/edges/0/from"), <,
                  json_object_array_length(json_object_object_get(graph, "nodes")));
  assert_contains(test_cli("graph", plain, NULL).out, "Nodes (Programs)");
  assert_contains(test_cli("graph", plain, "--source=framework", NULL).err, "PopART");
  assert_contains(test_cli("graph", graph_small_dump(), "--source=programs", NULL).err, "profile.pop");
  TestRun run = test_cli("graph", plain, "--source=other", NULL);
  g_assert_cmpint(run.status, ==, 2);
  assert_contains(run.err, "“other”");
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_func("/graph/programs/an-edge-has-a-direction-only-where-the-profile-shows-it", test_qr);
  g_test_add_func("/graph/programs/a-call-writes-the-output-that-it-makes", test_outputs_of_calls);
  g_test_add_func("/graph/programs/folds-by-loop-and-call-and-draws-only-known-arrows", test_drawing);
  g_test_add_func("/graph/programs/an-operation-includes-its-exchange", test_costs_and_links);
  g_test_add_func("/graph/programs/two-reports-share-their-tensors", test_comparison);
  g_test_add_func("/graph/programs/the-command-chooses-a-source-or-says-why-not", test_command);
  return g_test_run();
}
