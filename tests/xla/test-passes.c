/* What each compiler pass added, removed or fused. */
#include "dumps.h"
#include "pva/model/graph/passes.h"

static PvaPassFate fate_of(const PvaPassDiff *diff, guint side, const PvaGraph *graph, const char *name) {
  return diff->fate[side][pva_graph_node_id(graph, dump_node(graph, name))];
}

static void test_fates(void) {
  const PvaGraph *before = dump_graph(dump_open_text("HloModule m\nENTRY e {\n"
                                                     "  x = f32[4] parameter(0)\n"
                                                     "  idle = f32[4] abs(x)\n"
                                                     "  negate.1 = f32[4] negate(x)\n"
                                                     "  add.2 = f32[4] add(negate.1, x)\n"
                                                     "  ROOT out = (f32[4]) tuple(add.2)\n}\n"));
  const PvaGraph *after = dump_graph(dump_open_text("HloModule m\nfused {\n"
                                                    "  p = f32[4] parameter(0)\n"
                                                    "  negate.7 = f32[4] negate(p)\n"
                                                    "  ROOT add.8 = f32[4] add(negate.7, p)\n}\n"
                                                    "ENTRY e {\n"
                                                    "  x = f32[4] parameter(0)\n"
                                                    "  both = f32[4] fusion(x), kind=kLoop, calls=fused\n"
                                                    "  ROOT out = (f32[4]) tuple(both)\n}\n"));
  g_autoptr(PvaPassDiff) diff = pva_pass_diff(before, after);
  g_assert_cmpint(fate_of(diff, 0, before, "x"), ==, PVA_PASS_KEPT);
  g_assert_cmpint(fate_of(diff, 0, before, "idle"), ==, PVA_PASS_REMOVED);
  g_assert_cmpint(fate_of(diff, 0, before, "negate.1"), ==, PVA_PASS_FUSED);
  g_assert_cmpint(fate_of(diff, 0, before, "out"), ==, PVA_PASS_CHANGED);
  g_assert_cmpint(fate_of(diff, 1, after, "both"), ==, PVA_PASS_ADDED);
  g_assert_cmpuint(diff->partner[0][pva_graph_node_id(before, dump_node(before, "add.2"))], ==,
                   pva_graph_node_id(after, dump_node(after, "both")));
  const guint32 counts[PVA_N_PASS_FATES] = {1, 1, 1, 1, 2};
  g_assert_cmpmem(diff->counts, sizeof diff->counts, counts, sizeof counts);
}

static guint count_outer(const PvaGraph *graph) {
  guint n = 0;
  for (guint32 id = 0; id < graph->nodes->len; id++)
    n += pva_graph_node(graph, id)->program != PVA_NONE;
  return n;
}

static void test_real_passes(void) {
  const char *folder = test_sample("xla/mlp-passes");
  if (!folder)
    return;
  const PvaGraph *final = dump_graph(test_open(folder));
  /* 28 numbered stages, between the first graph and the final one. */
  g_assert_cmpuint(final->stages->len, ==, 30);
  g_assert_cmpuint(final->stage, ==, 29);
  const PvaGraph *before = dump_graph(test_open(g_array_index(final->stages, PvaStage, 0).path));
  for (guint n = 1; n < final->stages->len; n++) {
    const PvaStage *stage = &g_array_index(final->stages, PvaStage, n);
    const PvaGraph *after = dump_graph(test_open(stage->path));
    g_autoptr(PvaPassDiff) diff = pva_pass_diff(before, after);
    const guint32 *counts = diff->counts;
    g_test_message("%s: %u added, %u removed, %u fused, %u changed", stage->title, counts[PVA_PASS_ADDED],
                   counts[PVA_PASS_REMOVED], counts[PVA_PASS_FUSED], counts[PVA_PASS_CHANGED]);
    g_assert_cmpuint(after->stage, ==, n);
    g_assert_cmpuint(count_outer(before) + counts[PVA_PASS_ADDED] - counts[PVA_PASS_REMOVED] - counts[PVA_PASS_FUSED],
                     ==, count_outer(after));
    g_assert_cmpint(counts[PVA_PASS_FUSED] > 0, ==, strstr(stage->title, "fusion") != NULL);
    if (strstr(stage->title, "fusion"))
      g_assert_cmpuint(counts[PVA_PASS_REMOVED], ==, 0);
    before = after;
  }
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_func("/xla/passes/each-node-has-its-fate", test_fates);
  g_test_add_func("/xla/passes/only-fusion-passes-fuse-and-the-counts-add-up", test_real_passes);
  return g_test_run();
}
