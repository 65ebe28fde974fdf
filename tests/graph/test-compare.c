/* Two graphs in one drawing: of two reports, or before and after a compiler pass. */
#include "graphs.h"

#define USUAL ((PvaGraphChoice){0})
#define CHANGE_IN(metric) ((PvaShading){PVA_SHADE_CHANGE, metric})

static void assert_no_change(const char *path) {
  const PvaDiagram *diagram = graph_open(path, path, USUAL);
  g_assert_cmpuint(pva_diagram_count(diagram), ==, pva_diagram_count(graph_open(path, NULL, USUAL)));
  for (guint32 item = 0; item < pva_diagram_count(diagram); item++) {
    g_assert_cmpint(diagram->sums[item].mark, ==, PVA_MARK_SAME);
    g_assert_cmpmem(diagram->sums[item].costs[0], sizeof diagram->sums->costs[0], diagram->sums[item].costs[1],
                    sizeof diagram->sums->costs[1]);
  }
}

static void test_itself(void) {
  assert_no_change(test_synthetic("framework=popart"));
  assert_no_change(TESTS_DIR "/xla/loop");
}

static void test_swapped(void) {
  const char *plain = test_sample("xla/transformer");
  if (!plain)
    return;
  const char *remat = test_sample("xla/transformer-remat");
  const PvaDiagram *ab = graph_open(plain, remat, USUAL);
  const PvaDiagram *ba = graph_open(remat, plain, USUAL);
  assert_no_change(remat);
  guint n_compared = 0;
  for (guint32 item = 0; item < pva_diagram_count(ab); item = item ? pva_diagram_item(ab, item)->end : 1) {
    if (pva_diagram_item(ab, item)->kind == PVA_ITEM_NODE)
      continue;
    guint32 twin = pva_diagram_find_key(ba, pva_diagram_item(ab, item)->key);
    g_assert_cmpuint(ab->sums[item].n_marked[PVA_MARK_ADDED], ==, ba->sums[twin].n_marked[PVA_MARK_REMOVED]);
    g_assert_cmpuint(ab->sums[item].n_marked[PVA_MARK_REMOVED], ==, ba->sums[twin].n_marked[PVA_MARK_ADDED]);
    g_assert_cmpuint(ab->sums[item].n_marked[PVA_MARK_CHANGED], ==, ba->sums[twin].n_marked[PVA_MARK_CHANGED]);
    for (PvaMetric metric = 0; metric < PVA_N_METRICS; metric++)
      if (pva_metric_is_recorded(ab, metric))
        g_assert_cmpint(pva_shading_value(ab, CHANGE_IN(metric), 0, item), ==,
                        -pva_shading_value(ba, CHANGE_IN(metric), 0, twin));
    n_compared++;
  }
  /* The whole, four layers in two directions, and the update. */
  g_assert_cmpuint(n_compared, ==, 10);
  g_assert_cmpint(pva_shading_value(ab, CHANGE_IN(PVA_METRIC_FLOPS), 0, 0), >, 0);
  graph_assert_sound(graph_draw(ab, PVA_EXPAND_ALL, PVA_USUAL_DRAWING));
}

static void test_inserted_layer(gconstpointer framework) {
  g_autofree char *before = g_strdup_printf("framework=%s layers=6 width=64", (const char *)framework);
  g_autofree char *after = g_strconcat(before, " insert-layer=1", NULL);
  const PvaDiagram *diagram = graph_open(test_synthetic(before), test_synthetic(after), USUAL);
  guint32 adapter = graph_item(diagram, "adapter");
  for (guint32 item = 1; item < pva_diagram_count(diagram); item++)
    if (diagram->sums[item].mark !=
        (pva_nesting_holds(diagram->nesting, adapter, item) ? PVA_MARK_ADDED : PVA_MARK_SAME))
      g_error("“%s” is %s", pva_diagram_name(diagram, 1, item), pva_mark_title(diagram->sums[item].mark));
  const PvaDrawing *drawing = graph_draw(diagram, PVA_EXPAND_OVERVIEW, PVA_USUAL_DRAWING);
  g_assert_cmpuint(pva_drawing_costliest(drawing, (PvaShading){0}), ==, graph_box(drawing, "adapter"));
  g_assert_cmpuint(pva_drawing_edge_sides(pva_drawing_edge(drawing, graph_edge(drawing, "layer_1", "layer_2"))), ==, 1);
  g_assert_cmpuint(pva_drawing_edge_sides(pva_drawing_edge(drawing, graph_edge(drawing, "layer_1", "adapter"))), ==, 2);
}

static void test_one_graph(void) {
  const char *plain = test_synthetic("framework=none");
  g_assert_cmpint(graph_open(plain, test_synthetic(""), USUAL)->source, ==, PVA_GRAPH_PROGRAMS);
  plain = test_synthetic("framework=none layers=1");
  test_sql_run(test_path(plain, "profile.pop"), "DELETE FROM vars_info");
  const PvaDiagram *diagram = graph_open(plain, test_synthetic(""), USUAL);
  g_assert_cmpuint(diagram->merge->n_sides, ==, 1);
  assert_contains(diagram->note, "Report A has no graph");
  g_assert_cmpuint(pva_diagram_link(diagram, 0, graph_item(diagram, "layer_0") + 2).side, ==, 1);
}

static void test_passes(void) {
  const char *path = test_sample("xla/mlp-passes");
  if (!path)
    return;
  PvaQuestion *question = graph_question(path, NULL);
  PvaDrawingRequest request = {.options = PVA_USUAL_DRAWING, .selected = PVA_NONE};
  guint n_fused = 0;
  for (guint pass = 1; pass <= 30; pass++) {
    request.choice.pass = pass;
    request.is_new_choice = TRUE;
    g_autoptr(PvaDrawing) drawing = pva_drawing_request_run(&request, question, NULL, NULL);
    const PvaDiagram *diagram = drawing->diagram;
    graph_assert_sound(drawing);
    g_assert_cmpuint(diagram->merge->n_sides, ==, MIN(pass, 2));
    if (pass == 1)
      continue;
    g_test_message("%s", diagram->titles[1]);
    assert_contains(diagram->titles[1], g_array_index(diagram->stages, PvaStage, pass - 1).title);
    const guint32 *n_marked = diagram->sums[0].n_marked;
    g_assert_cmpuint(n_marked[PVA_MARK_FUSED], ==, diagram->pass->counts[PVA_PASS_FUSED]);
    g_assert_cmpuint(n_marked[PVA_MARK_ADDED], ==, diagram->pass->counts[PVA_PASS_ADDED]);
    /* Computations that nothing calls are drawn too. */
    g_assert_cmpuint(n_marked[PVA_MARK_REMOVED], >=, diagram->pass->counts[PVA_PASS_REMOVED]);
    n_fused += n_marked[PVA_MARK_FUSED];
  }
  g_assert_cmpuint(n_fused, >, 0);
  pva_drawing_request_clear(&request);
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_func("/graph/compare/a-report-equals-itself", test_itself);
  g_test_add_func("/graph/compare/swapping-negates-every-figure", test_swapped);
  g_test_add_data_func("/graph/compare/only-an-inserted-layer-is-marked/hlo", "tensorflow", test_inserted_layer);
  g_test_add_data_func("/graph/compare/only-an-inserted-layer-is-marked/popart", "popart", test_inserted_layer);
  g_test_add_func("/graph/compare/a-lone-graph-is-shown-with-a-note", test_one_graph);
  g_test_add_func("/graph/compare/each-pass-is-drawn-with-what-it-did", test_passes);
  return g_test_run();
}
