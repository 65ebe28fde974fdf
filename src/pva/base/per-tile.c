#include "pva/base/per-tile.h"

void pva_per_tile_clear(PvaPerTile *values) {
  g_free(values->spans);
  *values = (PvaPerTile){0};
}

void pva_per_tile_append(PvaPerTile *values, guint32 first, guint32 count, gint64 value) {
  if (value == 0 || count == 0)
    return;
  PvaSpan *last = values->n_spans ? &values->spans[values->n_spans - 1] : NULL;
  if (last && last->end == first && last->value == value) {
    last->end += count;
    return;
  }
  if (!values->spans || values->n_spans == values->capacity) {
    values->capacity = MAX(64, values->capacity * 2);
    values->spans = g_renew(PvaSpan, values->spans, values->capacity);
  }
  values->spans[values->n_spans++] = (PvaSpan){first, first + count, value};
}

gint64 pva_per_tile_sum_range(const PvaPerTile *values, guint32 first, guint32 end) {
  guint low = 0;
  for (guint high = values->n_spans; low < high;) {
    guint middle = low + (high - low) / 2;
    if (values->spans[middle].end <= first)
      low = middle + 1;
    else
      high = middle;
  }
  gint64 sum = 0;
  for (; low < values->n_spans && values->spans[low].first < end; low++) {
    const PvaSpan *span = &values->spans[low];
    sum = pva_add(sum, pva_multiply(span->value, MIN(span->end, end) - MAX(span->first, first)));
  }
  return sum;
}

gint64 pva_per_tile_sum(const PvaPerTile *values, const PvaIdSet *tiles) {
  if (!tiles)
    return pva_per_tile_sum_range(values, 0, PVA_NONE);
  gint64 sum = 0;
  for (guint i = 0; i < tiles->n_ranges; i++)
    sum = pva_add(sum, pva_per_tile_sum_range(values, tiles->ranges[i].first, tiles->ranges[i].end));
  return sum;
}

gint64 pva_per_tile_max(const PvaPerTile *values) {
  gint64 max = 0;
  for (guint i = 0; i < values->n_spans; i++)
    max = MAX(max, values->spans[i].value);
  return max;
}

void pva_per_tile_add_to(const PvaPerTile *values, gint64 factor, gint64 *out, guint32 n_tiles) {
  for (guint i = 0; i < values->n_spans; i++) {
    gint64 value = pva_multiply(values->spans[i].value, factor);
    for (guint32 tile = values->spans[i].first; tile < MIN(values->spans[i].end, n_tiles); tile++)
      out[tile] = pva_add(out[tile], value);
  }
}
