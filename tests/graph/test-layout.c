/* The layered layout, on graphs whose best picture is known and on random ones. */
#include "graphs.h"

static PvaLayout *new_layout(guint n_nodes) {
  PvaLayout *layout = pva_layout_new(20, 8, 20);
  for (guint i = 0; i < n_nodes; i++)
    g_array_append_vals(layout->nodes, &(PvaLayoutNode){40 + i % 5 * 20, 30 + i % 3 * 10}, 1);
  return layout;
}

static void join(PvaLayout *layout, guint32 from, guint32 to, guint32 priority) {
  g_array_append_vals(layout->arrows, &(PvaLayoutArrow){from, to, PVA_ANYWHERE, PVA_ANYWHERE, priority}, 1);
}

static gboolean cuts(const PvaLayoutNode *node, float x, float y0, float y1) {
  return x > node->x && x < node->x + node->width && MIN(y0, y1) < node->y + node->height - 0.01F &&
         MAX(y0, y1) > node->y + 0.01F;
}

static void run_and_check(PvaLayout *layout) {
  g_assert_true(pva_layout_run(layout, NULL, NULL));
  for (guint i = 0; i < layout->nodes->len; i++) {
    const PvaLayoutNode *a = pva_layout_node(layout, i);
    for (guint j = 0; j < i; j++) {
      const PvaLayoutNode *b = pva_layout_node(layout, j);
      g_assert_false(a->x < b->x + b->width && b->x < a->x + a->width && a->y < b->y + b->height &&
                     b->y < a->y + a->height);
    }
    for (guint j = 0; j < layout->strokes->len; j++) {
      const PvaStroke *s = &g_array_index(layout->strokes, PvaStroke, j);
      g_assert_false(cuts(a, s->from.x, s->from.y, s->bend_from) || cuts(a, s->to.x, s->bend_to, s->to.y));
      g_assert_false(cuts(a, a->x + 1, s->bend_from, s->turn) || cuts(a, a->x + 1, s->turn, s->bend_to));
    }
  }
}

static float middle_of(const PvaLayout *layout, guint32 node) {
  return pva_layout_node(layout, node)->x + pva_layout_node(layout, node)->width / 2;
}

static void test_chain(void) {
  g_autoptr(PvaLayout) layout = new_layout(12);
  for (guint i = 1; i < 12; i++)
    join(layout, i - 1, i, 0);
  run_and_check(layout);
  for (guint i = 1; i < 12; i++)
    g_assert_cmpfloat(middle_of(layout, i), ==, middle_of(layout, 0));
}

static void test_tree(void) {
  g_autoptr(PvaLayout) layout = new_layout(200);
  g_autoptr(GRand) rand = g_rand_new_with_seed(1);
  for (guint i = 1; i < 200; i++)
    join(layout, g_rand_int_range(rand, 0, i), i, 0);
  run_and_check(layout);
  g_assert_cmpuint(layout->n_crossings, ==, 0);
}

/* Two layers of three, all joined: each pair above crosses each pair below once. */
static void test_count(void) {
  g_autoptr(PvaLayout) layout = new_layout(6);
  for (guint i = 0; i < 9; i++)
    join(layout, i / 3, 3 + i % 3, 0);
  run_and_check(layout);
  g_assert_cmpuint(layout->n_crossings, ==, 9);
}

static void test_hub(void) {
  g_autoptr(PvaLayout) layout = new_layout(41);
  for (guint i = 0; i < 40; i++) {
    join(layout, i, 40, 0);
    if (i > 0)
      join(layout, i - 1, i, 0);
  }
  run_and_check(layout);
  g_assert_cmpfloat(layout->width, <, 200);
}

static void test_cycle(void) {
  for (guint start = 0; start < 4; start++) {
    g_autoptr(PvaLayout) layout = new_layout(4);
    for (guint i = 0; i < 4; i++)
      join(layout, (start + i) % 4, (start + i + 1) % 4, 4 - i);
    run_and_check(layout);
    for (guint i = 1; i < 4; i++)
      g_assert_cmpfloat(pva_layout_node(layout, (start + i) % 4)->y, >,
                        pva_layout_node(layout, (start + i - 1) % 4)->y);
  }
}

static void test_random(void) {
  for (guint seed = 0; seed < 120; seed++) {
    g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
    guint n_nodes = seed % 50;
    gboolean has_cycles = seed % 3 == 0;
    g_autoptr(PvaLayout) layout = new_layout(n_nodes);
    for (guint i = 0; n_nodes > 1 && i < n_nodes * (seed % 4); i++) {
      guint32 a = g_rand_int_range(rand, 0, n_nodes);
      guint32 b = (a + g_rand_int_range(rand, 1, n_nodes)) % n_nodes;
      join(layout, has_cycles ? a : MIN(a, b), has_cycles ? b : MAX(a, b), i % 7);
    }
    run_and_check(layout);
    for (guint i = 0; !has_cycles && i < layout->arrows->len; i++) {
      const PvaLayoutNode *from = pva_layout_node(layout, pva_layout_arrow(layout, i)->from);
      g_assert_cmpfloat(from->y + from->height, <, pva_layout_node(layout, pva_layout_arrow(layout, i)->to)->y);
    }
  }
}

static void test_refusals(void) {
  g_autoptr(PvaLayout) layout = new_layout(6000);
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_autoptr(GError) error = NULL;
  for (guint i = 1; i < 6000; i++)
    join(layout, i - 1, i, 0);
  for (guint i = 0; i < 2900; i++)
    join(layout, i, 5999 - i, 0);
  g_assert_false(pva_layout_run(layout, cancellable, &error));
  g_assert_error(error, PVA_ERROR, PVA_ERROR_LIMIT);
  g_clear_error(&error);
  g_cancellable_cancel(cancellable);
  g_assert_false(pva_layout_run(layout, cancellable, &error));
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_func("/graph/layout/a-chain-is-straight", test_chain);
  g_test_add_func("/graph/layout/a-tree-has-no-crossing", test_tree);
  g_test_add_func("/graph/layout/crossings-are-counted", test_count);
  g_test_add_func("/graph/layout/arrows-to-a-hub-share-a-line", test_hub);
  g_test_add_func("/graph/layout/a-cycle-starts-at-its-most-urgent-arrow", test_cycle);
  g_test_add_func("/graph/layout/nothing-overlaps-in-random-graphs", test_random);
  g_test_add_func("/graph/layout/too-much-is-refused-and-it-can-be-cancelled", test_refusals);
  return g_test_run();
}
