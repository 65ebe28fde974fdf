#include "pva/analysis/operations/operations.h"
#include "pva/base/names.h"

static GArray *list_unpaired(const PvaOperations *operations, const guint32 *partners, gboolean with_cost) {
  GArray *entries = g_array_new(FALSE, FALSE, sizeof(PvaKeyed));
  for (guint32 i = 0; i < operations->n_operations; i++) {
    const PvaOperation *operation = &operations->operations[i];
    PvaKeyed entry = {operation->key, i};
    if (with_cost)
      entry.key = pva_key_mix(pva_key_mix(entry.key, operation->cost.flops), operation->cost.memory_bytes);
    if (partners[i] == PVA_NONE)
      g_array_append_val(entries, entry);
  }
  return entries;
}

/* Operations with one key pair up in order: first those whose FLOPs and memory agree as well, then the others. */
GArray *pva_operations_match(const PvaOperations *a, const PvaOperations *b) {
  g_autofree guint32 *in_b = pva_partners_new(a->n_operations);
  g_autofree guint32 *in_a = pva_partners_new(b->n_operations);
  for (int with_cost = TRUE; with_cost >= FALSE; with_cost--) {
    g_autoptr(GArray) left = list_unpaired(a, in_b, with_cost);
    g_autoptr(GArray) right = list_unpaired(b, in_a, with_cost);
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
