/* From a report to boxes and edges. */
#include "graphs.h"
#include "pva/analysis/operations/operations.h"
#include "pva/model/debug/debug.h"

#define USUAL ((PvaGraphChoice){0})

static void test_collapsed(void) {
  const PvaDiagram *diagram = graph_open(graph_small_dump(), NULL, USUAL);
  const PvaDrawing *drawing = graph_draw(diagram, PVA_EXPAND_NOTHING, PVA_USUAL_DRAWING);
  PvaText buffer;
  g_assert_cmpuint(drawing->boxes->len, ==, 1 + 2);
  g_assert_cmpuint(drawing->edges->len, ==, 1);
  g_assert_cmpstr(pva_drawing_edge_label(drawing, 0, graph_edge(drawing, "encoder", "decoder"), &buffer), ==,
                  "f32[4,2]");
  /* A product of 4x8 by 8x2, and two fused passes over its 8 results. */
  g_assert_cmpint(diagram->sums[graph_item(diagram, "encoder")].costs[0][PVA_METRIC_FLOPS], ==, 2 * 4 * 8 * 2 + 16);
  g_autoptr(PvaFacts) facts = pva_edge_facts(drawing, 0);
  g_assert_cmpint(test_find_fact(facts, "Size")->value.number, ==, 32);
}

static void test_fusion(void) {
  const PvaDiagram *diagram = graph_open(graph_small_dump(), NULL, USUAL);
  const PvaDrawing *drawing = graph_draw(diagram, PVA_EXPAND_ALL, PVA_USUAL_DRAWING);
  g_assert_cmpuint(pva_drawing_box(drawing, graph_box(drawing, "inner"))->parent, ==, graph_box(drawing, "both"));
  g_assert_cmpuint(graph_edge(drawing, "product", "p"), !=, PVA_NONE);
  g_assert_cmpuint(graph_edge(drawing, "last", "scaled"), !=, PVA_NONE);
  g_assert_cmpuint(graph_edge(drawing, "both", "scaled"), ==, PVA_NONE);
}

static void test_hiding(void) {
  const PvaDiagram *diagram = graph_open(graph_small_dump(), NULL, USUAL);
  const PvaDrawing *all = graph_draw(diagram, PVA_EXPAND_ALL, (PvaDrawingOptions){.spacing = 1});
  const PvaDrawing *bare = graph_draw(
      diagram, PVA_EXPAND_ALL, (PvaDrawingOptions){.hides_constants = TRUE, .hides_parameters = TRUE, .spacing = 1});
  g_assert_cmpuint(graph_edge(all, "two", "twos"), !=, PVA_NONE);
  g_assert_cmpuint(graph_edge(all, "x", "product"), !=, PVA_NONE);
  g_assert_cmpuint(bare->boxes->len, ==, all->boxes->len - 4);
  g_assert_cmpuint(graph_edge(bare, "product", "inner"), !=, PVA_NONE);
}

static void test_focus(void) {
  const PvaDiagram *diagram = graph_open(graph_small_dump(), NULL, USUAL);
  PvaDrawingOptions options = {.focus = graph_item(diagram, "both"), .reach = 1, .spacing = 1};
  const PvaDrawing *near = graph_draw(diagram, PVA_EXPAND_SCOPES, options);
  g_assert_cmpuint(near->edges->len, ==, 2);
  g_assert_cmpuint(graph_edge(near, "product", "both"), !=, PVA_NONE);
  g_assert_cmpuint(graph_edge(near, "both", "scaled"), !=, PVA_NONE);
  options.reach = G_MAXINT;
  const PvaDrawing *far = graph_draw(diagram, PVA_EXPAND_SCOPES, options);
  g_assert_cmpuint(graph_box(far, "out"), !=, PVA_NONE);
  g_assert_cmpuint(graph_box(far, "twos"), ==, PVA_NONE);
}

static void test_search(void) {
  const PvaDiagram *diagram = graph_open(graph_small_dump(), NULL, USUAL);
  static const char *const cases[][2] = {{"NEGATE", "inner"}, {"[8,2]", "w"}, {"decod", "decoder"}};
  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GArray) found = pva_diagram_search(diagram, cases[i][0]);
    g_assert_cmpuint(found->len, ==, 1);
    g_assert_cmpuint(g_array_index(found, guint32, 0), ==, graph_item(diagram, cases[i][1]));
  }
  g_autoptr(PvaTable) table = pva_item_connections(diagram, graph_item(diagram, "scaled"));
  g_assert_cmpuint(table->n_rows, ==, 5);
  g_assert_cmpuint(test_table_row(table, "twos"), <, test_table_row(table, "Consumers of scaled"));
  g_assert_cmpuint(pva_item_of_row(table, 4), ==, graph_item(diagram, "out"));
}

static void test_overview(void) {
  const char *path = test_sample("xla/transformer-24");
  if (!path)
    return;
  const PvaDrawing *drawing = graph_draw(graph_open(path, NULL, USUAL), PVA_EXPAND_OVERVIEW, PVA_USUAL_DRAWING);
  float tops[2][24] = {0};
  guint n_layers = 0;
  for (guint32 id = 1; id < drawing->boxes->len; id++) {
    const PvaBox *box = pva_drawing_box(drawing, id);
    const char *name = pva_diagram_name(drawing->diagram, 0, box->item);
    if (!g_str_has_prefix(name, "layer_"))
      continue;
    tops[pva_diagram_item(drawing->diagram, box->item)->direction == PVA_DIRECTION_BACKWARD]
        [g_ascii_strtoull(name + strlen("layer_"), NULL, 10)] = box->area.y;
    n_layers++;
  }
  g_assert_cmpuint(n_layers, ==, 48);
  g_assert_cmpuint(drawing->boxes->len, <=, 60);
  for (guint layer = 1; layer < 24; layer++)
    g_assert_true(tops[0][layer] > tops[0][layer - 1] && tops[1][layer] > tops[1][layer - 1]);
  g_assert_cmpfloat(pva_drawing_box(drawing, 0)->area.width, <, 1200);
}

/* The layers share an index tensor, which the compiler files under the second. */
static void test_order(void) {
  const char *path = test_sample("xla/rnn-loops");
  if (!path)
    return;
  const PvaDrawing *drawing = graph_draw(graph_open(path, NULL, USUAL), PVA_EXPAND_NOTHING, PVA_USUAL_DRAWING);
  float tops[4] = {0};
  for (guint32 id = 1; id < drawing->boxes->len; id++) {
    const PvaBox *box = pva_drawing_box(drawing, id);
    const char *name = pva_diagram_name(drawing->diagram, 0, box->item);
    gboolean is_backward = pva_diagram_item(drawing->diagram, box->item)->direction == PVA_DIRECTION_BACKWARD;
    gboolean is_second = g_str_equal(name, "layer_1");
    if (g_str_has_prefix(name, "layer_"))
      tops[is_backward ? 3 - is_second : is_second] = box->area.y;
  }
  g_assert_true(tops[0] < tops[1] && tops[1] < tops[2] && tops[2] < tops[3]);
}

static void test_fully_expanded(void) {
  const char *path = test_sample("xla/transformer-24");
  for (PvaNestingRule grouping = 0; path && grouping <= PVA_NEST_BY_NOTHING; grouping += PVA_NEST_BY_NOTHING) {
    const PvaDiagram *diagram = graph_open(path, NULL, (PvaGraphChoice){.grouping = grouping});
    const PvaDrawing *drawing = graph_draw(diagram, PVA_EXPAND_ALL, (PvaDrawingOptions){.spacing = 1});
    guint n_outer = 0;
    for (guint32 id = 1; id < drawing->boxes->len; id++)
      n_outer += pva_diagram_is_outer(diagram, pva_drawing_box(drawing, id)->item);
    g_assert_cmpuint(n_outer, ==, 2201);
    graph_assert_sound(drawing);
  }
}

static void draw_in_every_way(const char *path) {
  for (guint way = 0; way < 6; way++) {
    const PvaDiagram *diagram = graph_open(path, NULL, (PvaGraphChoice){.grouping = way % 3});
    PvaDrawingOptions options = {
        .hides_parameters = way > 3, .is_horizontal = way % 2, .folds = way < 4, .spacing = 0.6F + way / 4.0F};
    graph_assert_sound(graph_draw(diagram, PVA_EXPAND_OVERVIEW, options));
    graph_assert_sound(graph_draw(diagram, PVA_EXPAND_ALL, options));
  }
}

static void test_samples(void) {
  static const char *const names[] = {"xla/transformer-remat", "xla/rnn-loops", "xla/cnn-4-devices", "xla/mlp-passes"};
  for (guint i = 0; i < G_N_ELEMENTS(names) && test_sample(names[i]); i++)
    draw_in_every_way(test_sample(names[i]));
}

static void test_loop(void) {
  draw_in_every_way(TESTS_DIR "/xla/loop");
}

/* The Operations page adds up the same costs by other means. */
static void assert_totals(const PvaDiagram *diagram) {
  const PvaOperations *operations =
      pva_report_operations(diagram->reports[0], pva_graph_source_layer(diagram->source), NULL);
  const PvaGraph *graph = diagram->merge->sides[0];
  gint64 time = 0;
  gint64 flops = 0;
  for (guint32 id = 0; id < graph->nodes->len; id++) {
    const PvaOperation *operation = pva_operations_find(operations, pva_graph_node(graph, id)->context);
    time = pva_add(time, operation ? operation->cost.time : 0);
    flops = pva_add(flops, operation ? operation->cost.flops : 0);
  }
  g_assert_cmpint(time, >, 0);
  g_assert_cmpint(diagram->sums[0].costs[0][PVA_METRIC_TIME], ==, time);
  g_assert_cmpint(diagram->sums[0].costs[0][PVA_METRIC_FLOPS], ==, flops);
}

static void test_loop_costs(void) {
  if (test_sample("xla/rnn-loops"))
    assert_totals(graph_open(test_sample("xla/rnn-loops"), NULL, USUAL));
}

static void test_poplar(void) {
  static const struct {
    const char *settings;
    PvaGraphSource source;
  } cases[] = {{"framework=tensorflow", PVA_GRAPH_HLO},
               {"framework=popart", PVA_GRAPH_POPART},
               {"framework=poptorch", PVA_GRAPH_ONNX}};
  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    const PvaDiagram *diagram = graph_open(test_synthetic(cases[i].settings), NULL, (PvaGraphChoice){cases[i].source});
    const PvaDrawing *drawing = graph_draw(diagram, PVA_EXPAND_OVERVIEW, PVA_USUAL_DRAWING);
    PvaText buffer;
    g_assert_cmpint(diagram->source, ==, cases[i].source);
    guint32 edge = graph_edge(drawing, "layer_0", "layer_1");
    g_assert_cmpuint(edge, !=, PVA_NONE);
    /* PopART records no shape for an activation. */
    if (cases[i].source == PVA_GRAPH_HLO)
      assert_contains(pva_drawing_edge_label(drawing, 0, edge, &buffer), "16[");
    g_assert_true(pva_metric_is_recorded(diagram, PVA_METRIC_CODE) &&
                  pva_metric_is_recorded(diagram, PVA_METRIC_MEMORY));
    assert_totals(diagram);
    graph_assert_sound(graph_draw(diagram, PVA_EXPAND_ALL, PVA_USUAL_DRAWING));
    for (guint32 item = 0; item < pva_diagram_count(diagram); item++) {
      PvaLink link = pva_diagram_link(diagram, 0, item);
      g_assert_cmpuint(pva_diagram_find_link(diagram, link), ==, link.kind == PVA_LINK_NONE ? PVA_NONE : item);
    }
  }
}

static void test_no_graph(void) {
  g_autoptr(GError) error = NULL;
  const char *folder = test_synthetic("framework=none");
  test_sql_run(test_path(folder, "profile.pop"), "DELETE FROM vars_info");
  g_assert_null(pva_diagram_open(graph_question(folder, NULL), USUAL, &error));
  g_assert_error(error, PVA_ERROR, PVA_ERROR_NOT_RECORDED);
  assert_contains(error->message, "outputLoweredVars");
}

/* Edges that form cycles, a computation with many callers, one that nothing calls and one that is empty. */
static void test_odd_graphs(void) {
  for (guint seed = 0; seed < 60; seed++) {
    g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
    g_autoptr(PvaGraph) a = pva_graph_new();
    g_autoptr(PvaGraph) b = pva_graph_new();
    for (guint side = 0; side < 2; side++) {
      static const char *const scopes[] = {"", "a", "a/b", "a/b/c", "d", "/", "d//e"};
      PvaGraph *graph = side ? b : a;
      for (guint i = 0; i < 5; i++)
        pva_graph_add_computation(graph, "c");
      for (guint i = 0; i < seed; i++) {
        guint32 computation = g_rand_int_range(rand, 0, 4);
        PvaNode *node =
            pva_graph_node(graph, pva_graph_add_node(graph, computation, "n", "t",
                                                     scopes[g_rand_int_range(rand, 0, G_N_ELEMENTS(scopes))], "s"));
        node->kind = g_rand_int_range(rand, 0, 3);
        node->direction = g_rand_int_range(rand, 0, 3);
        node->parameter = node->kind == PVA_NODE_PARAMETER ? i % 2 : PVA_NONE;
        pva_graph_computation(graph, computation)->root = i;
      }
      for (guint i = 0; i < 6 * seed; i++)
        pva_graph_add_edge(graph, g_rand_int_range(rand, 0, seed), g_rand_int_range(rand, 0, seed), NULL);
      for (guint i = 0; i < seed / 6; i++)
        pva_graph_add_call(graph, g_rand_int_range(rand, 0, seed), i % 5, i % 6);
      pva_graph_finish(graph);
    }
    g_autoptr(PvaGraphMatch) match = pva_graph_match(a, b);
    g_autoptr(PvaDiagram) diagram = pva_diagram_new(a, seed % 2 ? b : NULL, match, seed % 3);
    g_autoptr(GBytes) open = pva_expansion_new(diagram, PVA_EXPAND_ALL);
    PvaDrawingOptions options = {open, .hides_parameters = seed % 4 > 1, .folds = TRUE, .spacing = 1};
    g_autoptr(PvaDrawing) drawing = pva_drawing_new(diagram, &options, NULL, NULL);
    graph_assert_sound(drawing);
    for (guint32 item = 0; item < pva_diagram_count(diagram); item++)
      pva_table_unref(pva_item_connections(diagram, item));
  }
}

static void test_indexed_graph(void) {
  const char *folder = test_synthetic("");
  pva_index_set_threshold(0);
  PvaReport *first = test_open(folder);
  PvaGraphSource source = g_bit_nth_lsf(pva_graph_sources(first, NULL), -1);
  const PvaGraph *built = pva_graph_from(first, source, NULL);
  PvaReport *second = test_open(folder);
  const PvaGraph *loaded = pva_graph_from(second, source, NULL);
  g_assert_null(pva_report_peek(second, &pva_debug_part));
  g_assert_cmpuint(loaded->nodes->len, ==, built->nodes->len);
  g_assert_cmpmem(loaded->edges->data, loaded->edges->len * sizeof(PvaEdge), built->edges->data,
                  built->edges->len * sizeof(PvaEdge));
  for (guint32 id = 0; id < built->nodes->len; id++) {
    const PvaNode *node = pva_graph_node(built, id);
    g_assert_cmpstr(pva_graph_text(loaded, pva_graph_node(loaded, id)->scope), ==, pva_graph_text(built, node->scope));
    if (node->context)
      g_assert_true(pva_graph_find_context(loaded, node->context) == pva_graph_node(loaded, id));
  }
  graph_assert_sound(graph_draw(graph_open(folder, NULL, USUAL), PVA_EXPAND_ALL, PVA_USUAL_DRAWING));
  pva_index_set_threshold(PVA_INDEX_DEFAULT_THRESHOLD);
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_func("/graph/drawing/a-closed-scope-stands-for-its-operations", test_collapsed);
  g_test_add_func("/graph/drawing/edges-run-into-an-open-fusion", test_fusion);
  g_test_add_func("/graph/drawing/constants-and-parameters-can-be-hidden", test_hiding);
  g_test_add_func("/graph/drawing/focus-keeps-the-neighbourhood", test_focus);
  g_test_add_func("/graph/drawing/search-and-connections", test_search);
  g_test_add_func("/graph/drawing/24-layers-open-as-two-columns", test_overview);
  g_test_add_func("/graph/drawing/layers-come-in-the-order-of-the-model", test_order);
  g_test_add_func("/graph/drawing/24-layers-expand-without-overlap", test_fully_expanded);
  g_test_add_func("/graph/drawing/samples-are-sound-with-any-options", test_samples);
  g_test_add_func("/graph/drawing/a-loop-is-sound-with-any-options", test_loop);
  g_test_add_func("/graph/drawing/a-loop-costs-what-its-body-does", test_loop_costs);
  g_test_add_func("/graph/drawing/each-framework-layer-gives-a-graph", test_poplar);
  g_test_add_func("/graph/drawing/a-profile-without-variables-says-why-it-has-none", test_no_graph);
  g_test_add_func("/graph/drawing/odd-graphs-are-sound", test_odd_graphs);
  g_test_add_func("/graph/drawing/the-index-spares-the-debug-information", test_indexed_graph);
  return g_test_run();
}
