#include "pva/analysis/operations/operations.h"
#include "pva/base/names.h"

typedef struct {
  guint64 key;
  guint32 index;
} Entry;

static int compare_entries(gconstpointer a, gconstpointer b) {
  const Entry *x = a;
  const Entry *y = b;
  return x->key != y->key ? PVA_COMPARE(x->key, y->key) : PVA_COMPARE(x->index, y->index);
}

static GArray *list_unpaired(const PvaOperations *operations, const guint32 *partners, gboolean with_cost) {
  GArray *entries = g_array_new(FALSE, FALSE, sizeof(Entry));
  for (guint32 i = 0; i < operations->n_operations; i++) {
    const PvaOperation *operation = &operations->operations[i];
    Entry entry = {operation->key, i};
    if (with_cost)
      entry.key = pva_key_mix(pva_key_mix(entry.key, operation->cost.flops), operation->cost.memory_bytes);
    if (partners[i] == PVA_NONE)
      g_array_append_val(entries, entry);
  }
  g_array_sort(entries, compare_entries);
  return entries;
}

/* Operations with one key pair up in order: first those whose FLOPs and memory agree as well, then the others. */
GArray *pva_operations_match(const PvaOperations *a, const PvaOperations *b) {
  gsize size = ((gsize)a->n_operations + b->n_operations + 1) * sizeof(guint32);
  g_autofree guint32 *in_b = memset(g_malloc(size), 0xff, size);
  guint32 *in_a = in_b + a->n_operations;
  for (int with_cost = TRUE; with_cost >= FALSE; with_cost--) {
    g_autoptr(GArray) left = list_unpaired(a, in_b, with_cost);
    g_autoptr(GArray) right = list_unpaired(b, in_a, with_cost);
    for (guint i = 0, j = 0; i < left->len && j < right->len;) {
      Entry x = g_array_index(left, Entry, i);
      Entry y = g_array_index(right, Entry, j);
      if (x.key == y.key) {
        in_b[x.index] = y.index;
        in_a[y.index] = x.index;
      }
      i += x.key <= y.key;
      j += y.key <= x.key;
    }
  }
  GArray *pairs = g_array_new(FALSE, FALSE, sizeof(PvaPair));
  for (guint32 i = 0; i < a->n_operations; i++)
    g_array_append_vals(pairs, &(PvaPair){i, in_b[i]}, 1);
  for (guint32 i = 0; i < b->n_operations; i++)
    if (in_a[i] == PVA_NONE)
      g_array_append_vals(pairs, &(PvaPair){PVA_NONE, i}, 1);
  return pairs;
}
