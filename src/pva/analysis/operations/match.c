#include "pva/analysis/operations/operations.h"
#include "pva/base/names.h"

/* Operations with one key pair up in order, by the strictest of these first. */
enum { WITH_COST, BY_KEY, UNDIRECTED_WITH_FLOPS, N_ROUNDS };

static GArray *list_unpaired(const PvaOperations *operations, const guint32 *partners, guint round) {
  GArray *entries = g_array_new(FALSE, FALSE, sizeof(PvaKeyed));
  for (guint32 i = 0; i < operations->n_operations; i++) {
    const PvaOperation *operation = &operations->operations[i];
    PvaKeyed entry = {operation->key, i};
    if (round == UNDIRECTED_WITH_FLOPS)
      entry.key = pva_key_mix(operation->undirected_key, operation->cost.flops);
    if (round == WITH_COST)
      entry.key = pva_key_mix(pva_key_mix(entry.key, operation->cost.flops), operation->cost.memory_bytes);
    if (partners[i] == PVA_NONE)
      g_array_append_val(entries, entry);
  }
  return entries;
}

GArray *pva_operations_match(const PvaOperations *a, const PvaOperations *b) {
  g_autofree guint32 *in_b = pva_nones_new(a->n_operations);
  g_autofree guint32 *in_a = pva_nones_new(b->n_operations);
  for (guint round = 0; round < N_ROUNDS; round++) {
    g_autoptr(GArray) left = list_unpaired(a, in_b, round);
    g_autoptr(GArray) right = list_unpaired(b, in_a, round);
    pva_pair_equal_keys(left, right, in_b, in_a);
  }
  GArray *pairs = g_array_new(FALSE, FALSE, sizeof(PvaPair));
  for (guint32 i = 0; i < a->n_operations; i++)
    g_array_append_vals(pairs, &(PvaPair){i, in_b[i]}, 1);
  for (guint32 i = 0; i < b->n_operations; i++)
    if (in_a[i] == PVA_NONE)
      g_array_append_vals(pairs, &(PvaPair){PVA_NONE, i}, 1);
  return pairs;
}
