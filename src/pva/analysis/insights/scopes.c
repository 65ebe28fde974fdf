#include "pva/analysis/insights/scopes.h"

#include "pva/model/debug/describe.h"

static int largest_first(gconstpointer a, gconstpointer b) {
  return PVA_COMPARE(((const PvaScopeSum *)b)->bytes, ((const PvaScopeSum *)a)->bytes);
}

GArray *pva_sum_scopes(const PvaTensors *tensors, const PvaDebug *debug, const gint64 *bytes, PvaGathering by) {
  GArray *sums = g_array_new(FALSE, FALSE, sizeof(PvaScopeSum));
  g_autoptr(GHashTable) positions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (guint32 tensor = 0; tensor < tensors->tensors->len; tensor++) {
    if (bytes[tensor] <= 0)
      continue;
    PvaText buffer;
    guint32 context = pva_tensor_context(tensors, tensor);
    const char *scope = by & PVA_BY_SCOPE ? pva_debug_scope(debug, context) : NULL;
    char *key = g_strconcat(scope ? scope : "", "\n",
                            by & PVA_BY_LINE ? pva_debug_source(debug, context, &buffer) : NULL, NULL);
    guint end = GPOINTER_TO_UINT(g_hash_table_lookup(positions, key));
    if (end == 0)
      end = g_array_append_vals(sums, &(PvaScopeSum){scope, .largest = tensor}, 1)->len;
    g_hash_table_insert(positions, key, GUINT_TO_POINTER(end));
    PvaScopeSum *sum = &g_array_index(sums, PvaScopeSum, end - 1);
    sum->n_tensors++;
    sum->bytes = pva_add(sum->bytes, bytes[tensor]);
    sum->largest = bytes[tensor] > bytes[sum->largest] ? tensor : sum->largest;
  }
  g_array_sort(sums, largest_first);
  return sums;
}
