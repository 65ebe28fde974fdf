#include "pva/base/align.h"
#include "pva/base/names.h"
#include "support/support.h"

static void test_stems_drop_counters_and_keep_layer_numbers(void) {
  static const char *const cases[][2] = {
      {"copy79_Copy_a_to_b/OnTileCopy-0", "copy_Copy_a_to_b/OnTileCopy-0"},
      {"copy7_switchControlBroadcast7/ExchangePre", "copy_switchControlBroadcast/ExchangePre"},
      {"message-cs12_layer_7/dense", "message-cs_layer_7/dense"},
      {"weights#3", "weights"},
      {"fusion.41", "fusion"},
      {"fusion.41.clone.2", "fusion.clone"},
      {"layer_7/MatMul/dot.12/Conv_1", "layer_7/MatMul/dot/Conv_1"},
      {"Arg_0.1", "Arg_0"},
      {"encoder.layer.7/query", "encoder.layer.7/query"},
      {"net.3.weight", "net.3.weight"},
      {"metrics2_conv2", "metrics2_conv2"},
      {"", ""},
  };
  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *stem = pva_name_stem(cases[i][0]);
    g_assert_cmpstr(stem, ==, cases[i][1]);
    g_assert_cmpuint(pva_name_key(cases[i][0]), ==, pva_text_key(cases[i][1]));
  }
  g_assert_cmpuint(pva_name_key("layer_7"), !=, pva_name_key("layer_8"));
}

/* Checks that the pairs are an alignment, and returns for each key of A its partner. */
static guint32 *align(const guint64 *a, guint32 n_a, const guint64 *b, guint32 n_b, guint *n_paired) {
  g_autoptr(GArray) pairs = pva_align(a, n_a, b, n_b);
  guint32 *partners = g_new0(guint32, n_a + 1);
  PvaPair next = {0, 0};
  for (guint i = 0; i < pairs->len; i++) {
    PvaPair pair = g_array_index(pairs, PvaPair, i);
    g_assert_true(pair.a == PVA_NONE || pair.a == next.a++);
    g_assert_true(pair.b == PVA_NONE || pair.b == next.b++);
    g_assert_true(pair.a == PVA_NONE || pair.b == PVA_NONE || a[pair.a] == b[pair.b]);
    if (pair.a != PVA_NONE)
      partners[pair.a] = pair.b;
  }
  g_assert_true(next.a == n_a && next.b == n_b);
  *n_paired = n_a + n_b - pairs->len;
  return partners;
}

static void test_pairs_a_longest_common_subsequence_both_ways(void) {
  enum { MAX_LENGTH = 24 };
  g_autoptr(GRand) random = g_rand_new_with_seed(5);
  for (guint round = 0; round < 2000; round++) {
    guint64 keys[2][MAX_LENGTH];
    guint32 n[2] = {g_rand_int_range(random, 0, MAX_LENGTH), g_rand_int_range(random, 0, MAX_LENGTH)};
    for (guint i = 0; i < 2 * MAX_LENGTH; i++)
      keys[i % 2][i / 2] = g_rand_int_range(random, 0, 4);
    guint longest[MAX_LENGTH + 1][MAX_LENGTH + 1] = {{0}};
    for (guint i = 0; i < n[0]; i++)
      for (guint j = 0; j < n[1]; j++)
        longest[i + 1][j + 1] =
            keys[0][i] == keys[1][j] ? longest[i][j] + 1 : MAX(longest[i][j + 1], longest[i + 1][j]);
    guint n_paired;
    g_autofree guint32 *forth = align(keys[0], n[0], keys[1], n[1], &n_paired);
    g_autofree guint32 *back = align(keys[1], n[1], keys[0], n[0], &n_paired);
    g_assert_cmpuint(n_paired, ==, longest[n[0]][n[1]]);
    for (guint32 i = 0; i < n[0]; i++)
      g_assert_true(forth[i] == PVA_NONE || back[forth[i]] == i);
  }
}

static void test_an_insertion_stays_in_one_piece(void) {
  const guint64 a[] = {8, 1, 0, 2, 8};
  const guint64 b[] = {9, 1, 5, 0, 6, 0, 2, 9};
  guint n_paired;
  g_autofree guint32 *partners = align(a, G_N_ELEMENTS(a), b, G_N_ELEMENTS(b), &n_paired);
  g_assert_cmpuint(partners[2], ==, 5);
}

static void test_many_differences_still_pair_what_is_common(void) {
  enum { N = 200000 };
  g_autofree guint64 *a = g_new(guint64, N);
  g_autofree guint64 *b = g_new(guint64, N);
  for (guint32 i = 0; i < N; i++) {
    a[i] = i % 2 ? i : 0;
    b[i] = i % 20 == 2 ? N + i : a[i];
  }
  guint n_paired;
  g_free(align(a, N, b, N, &n_paired));
  g_assert_cmpuint(n_paired, ==, N - N / 20);
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_func("/names/stems-drop-counters-and-keep-layer-numbers", test_stems_drop_counters_and_keep_layer_numbers);
  g_test_add_func("/align/pairs-a-longest-common-subsequence-both-ways",
                  test_pairs_a_longest_common_subsequence_both_ways);
  g_test_add_func("/align/an-insertion-stays-in-one-piece", test_an_insertion_stays_in_one_piece);
  g_test_add_func("/align/many-differences-still-pair-what-is-common", test_many_differences_still_pair_what_is_common);
  return g_test_run();
}
