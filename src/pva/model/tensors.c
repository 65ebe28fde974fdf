#include "pva/model/tensors.h"

#include "pva/model/reader.h"

PVA_DEFINE_READER_PART(PvaTensors, tensors, PVA_HAS_LIVENESS, N_("Reading variables"))

PvaTensors *pva_tensors_new(guint32 n_tensors, guint32 n_tiles) {
  PvaTensors *tensors = g_new(PvaTensors, 1);
  *tensors = (PvaTensors){g_array_new(FALSE, TRUE, sizeof(PvaTensor)), n_tiles, g_new0(GArray *, n_tiles + 1), PVA_NONE,
                          pva_strings_new()};
  g_array_set_size(tensors->tensors, n_tensors);
  return tensors;
}

void pva_tensors_free(PvaTensors *tensors) {
  for (guint32 tile = 0; tile <= tensors->n_tiles; tile++)
    g_clear_pointer(&tensors->holdings[tile], g_array_unref);
  g_free(tensors->holdings);
  g_free(tensors->shared_bytes);
  g_free(tensors->joined);
  g_free(tensors->firsts);
  g_array_unref(tensors->tensors);
  pva_strings_free(tensors->strings);
  g_free(tensors);
}

gboolean pva_tensors_hold(PvaTensors *tensors, guint32 tile, PvaHolding holding) {
  if ((tile >= tensors->n_tiles && tile != PVA_NONE) || holding.tensor >= tensors->tensors->len ||
      !pva_is_plausible(holding.bytes))
    return FALSE;
  GArray **holdings = &tensors->holdings[MIN(tile, tensors->n_tiles)];
  if (!*holdings)
    *holdings = g_array_new(FALSE, FALSE, sizeof(PvaHolding));
  g_array_append_val(*holdings, holding);
  return TRUE;
}

void pva_tensors_finish(PvaTensors *tensors) {
  guint n;
  const PvaHolding *holdings = pva_tensors_holdings(tensors, PVA_NONE, &n);
  for (guint i = 0; i < n; i++) {
    PvaTensor *tensor = &g_array_index(tensors->tensors, PvaTensor, holdings[i].tensor);
    tensor->bytes = pva_add(tensor->bytes, holdings[i].bytes);
  }
}

static void serialize_holdings(PvaIndex *index, PvaTensors *tensors) {
  guint32 n_lists = tensors->n_tiles + 1;
  g_autofree gsize *firsts = g_new0(gsize, n_lists + 1);
  for (guint32 n = 0; n < n_lists; n++)
    firsts[n + 1] = firsts[n] + (tensors->holdings[n] ? tensors->holdings[n]->len : 0);
  pva_index_bytes(index, firsts, (n_lists + 1) * sizeof *firsts);
  if (pva_index_is_loading(index))
    tensors->joined = pva_index_allocate(firsts[n_lists] + 1, sizeof(PvaHolding));
  for (guint32 n = 0; n < n_lists; n++)
    if (firsts[n + 1] > firsts[n] && (tensors->joined || tensors->holdings[n]))
      pva_index_bytes(index, tensors->joined ? tensors->joined + firsts[n] : (PvaHolding *)tensors->holdings[n]->data,
                      (firsts[n + 1] - firsts[n]) * sizeof(PvaHolding));
  if (tensors->joined)
    tensors->firsts = g_steal_pointer(&firsts);
}

gpointer pva_tensors_serialize(PvaIndex *index, PvaReport *report, gpointer part) {
  PvaTensors *tensors = part ? part : pva_tensors_new(0, pva_report_target(report)->n_tiles);
  g_return_val_if_fail(!tensors->shared_bytes, tensors);
  pva_index_strings(index, tensors->strings);
  pva_index_array(index, tensors->tensors);
  for (guint id = 0; id < tensors->tensors->len; id++)
    pva_index_text(index, tensors->strings, &g_array_index(tensors->tensors, PvaTensor, id).name);
  PVA_INDEX_VALUE(index, tensors->profiler_buffer);
  serialize_holdings(index, tensors);
  return tensors;
}

const PvaTensor *pva_tensors_get(const PvaTensors *tensors, guint32 id) {
  const PvaTensor *tensor =
      tensors && id < tensors->tensors->len ? &g_array_index(tensors->tensors, PvaTensor, id) : NULL;
  return tensor && tensor->name ? tensor : NULL;
}

const char *pva_tensors_title(const PvaTensors *tensors, guint32 id) {
  const PvaTensor *tensor = pva_tensors_get(tensors, id);
  return tensor && *tensor->name ? tensor->name : _("(unnamed)");
}

gboolean pva_tensor_is_profilers(const PvaTensors *tensors, guint32 id) {
  return id == tensors->profiler_buffer || g_str_equal(pva_tensors_title(tensors, id), "instrumentationResults");
}

const PvaHolding *pva_tensors_holdings(const PvaTensors *tensors, guint32 tile, guint *n_holdings) {
  gboolean exists = tile < tensors->n_tiles || tile == PVA_NONE;
  guint32 n = MIN(tile, tensors->n_tiles);
  if (exists && tensors->joined) {
    *n_holdings = tensors->firsts[n + 1] - tensors->firsts[n];
    return tensors->joined + tensors->firsts[n];
  }
  const GArray *holdings = exists ? tensors->holdings[n] : NULL;
  *n_holdings = holdings ? holdings->len : 0;
  return holdings ? (const PvaHolding *)holdings->data : NULL;
}

/* Adds up the holdings of `tiles`: by class for one tensor (or any), or by tensor for the classes in `counted`. */
static void gather(const PvaTensors *tensors, const PvaIdSet *tiles, guint32 n_classes, guint32 tensor,
                   const guint8 *counted, gint64 *sums) {
  for (guint32 t = 0; t < (tiles ? tiles->n_ids : 1); t++) {
    guint n;
    const PvaHolding *holdings = pva_tensors_holdings(tensors, tiles ? pva_id_set_nth(tiles, t) : PVA_NONE, &n);
    for (guint i = 0; i < n; i++) {
      const PvaHolding *holding = &holdings[i];
      if (holding->live_class >= n_classes || (tensor != PVA_NONE && holding->tensor != tensor) ||
          (counted && !counted[holding->live_class]))
        continue;
      gint64 *sum = &sums[counted ? holding->tensor : holding->live_class];
      *sum = pva_add(*sum, holding->bytes);
    }
  }
}

guint32 pva_tensors_count_alike(const PvaTensors *tensors, guint32 tile) {
  guint32 end = tile + 1;
  while (!tensors->joined && end < tensors->n_tiles && tensors->holdings[end] == tensors->holdings[tile])
    end++;
  return end - tile;
}

gint64 pva_tensors_shared_bytes(const PvaTensors *tensors, const PvaIdSet *tiles, guint32 step) {
  if (!tensors->shared_bytes || step == PVA_NONE)
    return 0;
  return pva_multiply(tensors->shared_bytes[step], tiles ? tiles->n_ids : tensors->n_tiles);
}

gint64 *pva_tensors_curve(const PvaTensors *tensors, const PvaLiveness *liveness, const PvaIdSet *tiles, guint32 tensor,
                          gint64 *always_live) {
  g_autofree gint64 *by_class = g_new0(gint64, liveness->n_classes + 1);
  gather(tensors, tiles, liveness->n_classes, tensor, NULL, by_class);
  gint64 *curve = g_new0(gint64, liveness->n_steps + 1);
  gint64 constant = 0;
  for (guint32 c = 0; c < liveness->n_classes; c++) {
    guint n_ranges = 0;
    const PvaLiveRange *ranges = NULL;
    if (liveness->classes[c].is_always_live)
      constant = pva_add(constant, by_class[c]);
    else if (by_class[c])
      ranges = pva_liveness_ranges(liveness, c, &n_ranges);
    for (guint i = 0; i < n_ranges; i++) {
      curve[ranges[i].steps.first] = pva_add(curve[ranges[i].steps.first], by_class[c]);
      curve[ranges[i].steps.end] = pva_add(curve[ranges[i].steps.end], -by_class[c]);
    }
  }
  for (guint32 step = 1; step < liveness->n_steps; step++)
    curve[step] = pva_add(curve[step], curve[step - 1]);
  for (guint32 step = 0; tensor == PVA_NONE && step < liveness->n_steps; step++)
    curve[step] = pva_subtract(curve[step], pva_tensors_shared_bytes(tensors, tiles, step));
  if (always_live)
    *always_live = constant;
  return curve;
}

gint64 *pva_tensors_live_bytes(const PvaTensors *tensors, const PvaLiveness *liveness, const PvaIdSet *tiles,
                               guint32 step, PvaLiveKind kind) {
  g_autofree guint8 *counted = g_new0(guint8, liveness->n_classes + 1);
  for (guint32 c = 0; c < liveness->n_classes; c++)
    counted[c] = kind & (liveness->classes[c].is_always_live ? PVA_ALWAYS_LIVE : PVA_NOT_ALWAYS_LIVE) &&
                 (step == PVA_NONE || pva_liveness_is_live(liveness, c, step));
  gint64 *bytes = g_new0(gint64, tensors->tensors->len + 1);
  gather(tensors, tiles, liveness->n_classes, PVA_NONE, counted, bytes);
  return bytes;
}

gint64 *pva_tensors_spread(const PvaTensors *tensors, guint32 tensor) {
  gint64 *bytes = g_new0(gint64, tensors->n_tiles + 1);
  for (guint32 tile = 0, n_alike; tile < tensors->n_tiles; tile += n_alike) {
    n_alike = pva_tensors_count_alike(tensors, tile);
    guint n;
    const PvaHolding *holdings = pva_tensors_holdings(tensors, tile, &n);
    for (guint i = 0; i < n; i++)
      if (holdings[i].tensor == tensor)
        bytes[tile] = pva_add(bytes[tile], holdings[i].bytes);
    for (guint32 other = 1; other < n_alike; other++)
      bytes[tile + other] = bytes[tile];
  }
  return bytes;
}
