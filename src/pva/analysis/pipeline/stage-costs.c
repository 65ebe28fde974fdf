#include "pva/analysis/pipeline/stage-costs.h"

#include "pva/analysis/pipeline/layer-memory.h"
#include "pva/model/memory.h"
#include "pva/model/trace/runs.h"

static gint64 count_in_flight(const PvaStageCosts *costs, guint32 n_later) {
  return MIN(1 + costs->per_later_stage * n_later, costs->most_in_flight);
}

gint64 pva_stage_stash_bytes(const PvaStageCosts *costs, PvaStageShape stage) {
  gint64 in_flight = count_in_flight(costs, stage.n_later);
  gint64 saved = stage.recomputes ? 0 : costs->saved[stage.layers.end] - costs->saved[stage.layers.first];
  gint64 input = costs->crossing[stage.layers.first];
  gint64 buffers = pva_multiply(pva_add(input, costs->crossing[stage.layers.end]), costs->has_gradients ? 2 : 1);
  return pva_add(buffers, pva_multiply(in_flight - 1, pva_add(saved, input)));
}

gint64 pva_stage_bytes(const PvaStageCosts *costs, PvaStageShape stage) {
  if (stage.layers.first == 0 && stage.layers.end == costs->n_layers)
    return MAX(costs->whole, costs->least);
  gint64 bytes = pva_add(costs->own[(gsize)stage.layers.first * costs->n_layers + stage.layers.end - 1],
                         pva_stage_stash_bytes(costs, stage));
  return MAX(bytes, costs->least);
}

typedef struct {
  PvaStageCosts *costs;
  const PvaLayers *layers;
  const PvaLayersMemory *memory;
  const PvaLayerMemory **of_layer;
  gint64 *unexplained; /* by layer: its share of what the fullest tile of its device has beyond this count */
} Model;

/* The layers of one device, added in order. At its peak, a layer has beside it what the earlier ones saved for the
 * backward pass, and what the later ones keep for the update. A pipeline adds that up in gradients of its own. */
typedef struct {
  const Model *model;
  gboolean is_pipeline;
  guint32 first;
  gint64 *resident, *saved, *peak; /* by tile */
  gint64 spread;                   /* on all tiles together, and taken to be even */
  gint64 unexplained;
} Device;

static Device start_device(const Model *model, guint32 first, gboolean is_pipeline) {
  guint32 n_tiles = model->memory->n_tiles;
  return (Device){model,
                  is_pipeline,
                  first,
                  g_memdup2(model->memory->common, n_tiles * sizeof(gint64)),
                  g_new0(gint64, n_tiles),
                  g_new0(gint64, n_tiles)};
}

static void clear_device(Device *device) {
  g_free(device->resident);
  g_free(device->saved);
  g_free(device->peak);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Device, clear_device)

/* Returns the bytes of the fullest tile. */
static gint64 add_layer(Device *device, guint32 n) {
  const PvaLayersMemory *memory = device->model->memory;
  const PvaLayerMemory *layer = device->model->of_layer[n];
  gboolean adds_gradients = device->is_pipeline && !memory->has_stashes && layer->weights > 0;
  gint64 kept = adds_gradients || n == device->first ? 0 : layer->kept / memory->n_tiles;
  device->spread = pva_add(device->spread, adds_gradients ? MAX(layer->weights, layer->kept) : 0);
  device->unexplained = pva_add(device->unexplained, device->model->unexplained[n]);
  gboolean starts_group = n == device->first || device->model->of_layer[n - 1] != layer;
  for (guint i = 0; starts_group && i < layer->shared->len; i++)
    if (g_array_index(layer->shared, PvaSharedWeight, i).earlier < device->first)
      device->spread = pva_add(device->spread, g_array_index(layer->shared, PvaSharedWeight, i).bytes);
  gint64 fullest = 0;
  gint64 least = 0;
  for (guint32 tile = 0; tile < memory->n_tiles; tile++) {
    device->resident[tile] = pva_add(device->resident[tile], layer->resident[tile]);
    gint64 earlier = pva_add(device->peak[tile], kept);
    gint64 own = pva_add(device->saved[tile], layer->peak[tile]);
    device->peak[tile] = MAX(earlier, own);
    device->saved[tile] = pva_add(device->saved[tile], layer->saved[tile]);
    gint64 bytes = pva_add(device->resident[tile], device->peak[tile]);
    fullest = MAX(fullest, bytes);
    least = MAX(least, device->resident[tile]);
  }
  return pva_add(MAX(pva_add(fullest, device->unexplained), least), device->spread / memory->n_tiles);
}

static gint64 on_all_tiles(const PvaLayersMemory *memory, const gint64 *bytes) {
  gint64 sum = 0;
  for (guint32 tile = 0; tile < memory->n_tiles; tile++)
    sum = pva_add(sum, bytes[tile]);
  return sum;
}

static guint32 count_later_stages(const PvaStageCosts *costs, guint32 layer) {
  guint32 n_later = 0;
  for (guint32 n = layer + 1; n < costs->n_layers; n++)
    n_later += costs->devices[n] != costs->devices[n - 1];
  return n_later;
}

/* With gaps, but for the one before the interleaved region, which more layers would fill. */
static gint64 count_taken(const PvaMemory *stated, guint32 tile) {
  gint64 regions = pva_add_known(stated->bytes[PVA_MEMORY_NON_INTERLEAVED_WITH_GAPS][tile],
                                 stated->bytes[PVA_MEMORY_INTERLEAVED_WITH_GAPS][tile]);
  gint64 all = stated->bytes[PVA_MEMORY_TOTAL_WITH_GAPS][tile];
  return regions == PVA_MISSING || stated->bytes[PVA_MEMORY_OVERFLOWED_WITH_GAPS][tile] > 0 ? all : MIN(all, regions);
}

/* Gaps, code and the compiler's order of work are in no layer's tensors. They are shared among the layers of a device
 * by their activations, so that the layers as they lie now come to what the report states. */
static void explain_device(const Model *model, const PvaMemory *stated, guint32 first) {
  const PvaStageCosts *costs = model->costs;
  const PvaLayersMemory *memory = model->memory;
  g_auto(Device) device = start_device(model, first, FALSE);
  g_autofree double *weights = g_new0(double, costs->n_layers);
  double all = 0;
  gint64 counted = 0;
  gint64 stashes = 0;
  for (guint32 n = first, start = first; n < costs->n_layers; n++) {
    if (costs->devices[n] != costs->devices[first])
      continue;
    counted = add_layer(&device, n);
    all += weights[n] = 1 + (double)on_all_tiles(memory, model->of_layer[n]->peak);
    start = n > 0 && costs->devices[n - 1] != costs->devices[n] ? n : start;
    if (memory->has_stashes && (n + 1 == costs->n_layers || costs->devices[n + 1] != costs->devices[n]))
      stashes =
          pva_add(stashes, pva_stage_stash_bytes(costs, (PvaStageShape){{start, n + 1}, count_later_stages(costs, n)}));
  }
  gint64 fullest = 0;
  for (guint32 tile = 0; tile < memory->n_tiles; tile++)
    fullest = MAX(fullest, count_taken(stated, costs->devices[first] * memory->n_tiles + tile));
  gint64 left = pva_subtract(fullest, pva_add(counted, stashes));
  for (guint32 n = costs->n_layers; n-- > first;) {
    if (weights[n] == 0)
      continue;
    gint64 share = n == first || weights[n] >= all ? left : (gint64)((double)left * (weights[n] / all));
    left -= model->unexplained[n] = share;
    all -= weights[n];
  }
}

/* An IPU's stage has a micro-batch for every beat until its backward pass. A device's report has the whole batch,
 * unless it loops over micro-batches; those then take turns going forward and backward. */
static void describe_stashes(const Model *model) {
  PvaStageCosts *costs = model->costs;
  const PvaLayers *layers = model->layers;
  const PvaLayersMemory *memory = model->memory;
  costs->has_gradients = layers->is_training;
  costs->per_later_stage = !layers->is_training ? 0 : layers->graph ? 1 : 2;
  costs->most_in_flight = layers->graph ? layers->micro_batches : G_MAXINT64;
  costs->may_recompute = layers->is_training && costs->most_in_flight > 1 && !memory->has_stashes;
  for (guint32 n = 0; n < costs->n_layers; n++) {
    const PvaLayerMemory *layer = model->of_layer[n];
    gint64 bytes = memory->has_stashes ? layer->stash / count_in_flight(costs, count_later_stages(costs, n))
                                       : on_all_tiles(memory, layer->saved);
    costs->saved[n + 1] = pva_add(costs->saved[n], bytes / memory->n_tiles);
    costs->crossing[n] = n > 0 ? memory->crossing[n] / memory->n_tiles : 0;
  }
}

static gboolean count_memory(PvaStageCosts *costs, PvaReport *report, const PvaLayers *layers, GError **error) {
  const PvaMemory *stated = pva_report_memory(report, error);
  g_autoptr(PvaLayersMemory) memory = stated ? pva_layers_memory_new(report, layers, error) : NULL;
  if (!memory)
    return FALSE;
  if (stated->totals[PVA_MEMORY_TOTAL_WITH_GAPS] == PVA_MISSING)
    return pva_fail(error, PVA_ERROR_NOT_RECORDED, _("The report does not say what is live there."));
  guint32 n_layers = costs->n_layers;
  g_autofree const PvaLayerMemory **of_layer = g_new0(const PvaLayerMemory *, n_layers);
  g_autofree gint64 *unexplained = g_new0(gint64, n_layers);
  Model model = {costs, layers, memory, of_layer, unexplained};
  costs->saved = g_new0(gint64, n_layers + 1);
  costs->crossing = g_new0(gint64, n_layers + 1);
  costs->devices = g_new(guint32, n_layers);
  for (guint32 n = 0, g = 0; n < n_layers; n++) {
    g += n == pva_layers_group(layers, g)->layers.end;
    of_layer[n] = &memory->groups[g];
    costs->devices[n] = memory->groups[g].device;
  }
  describe_stashes(&model);
  if (stated->totals[PVA_MEMORY_INTERLEAVED] > 0)
    costs->least = MAX(pva_report_target(report)->interleaved_offset, 0);
  g_autofree guint8 *is_explained = g_new0(guint8, pva_report_target(report)->n_devices);
  for (guint32 n = 0; n < n_layers; is_explained[costs->devices[n++]] = TRUE)
    if (!is_explained[costs->devices[n]])
      explain_device(&model, stated, n);
  g_auto(Device) whole = start_device(&model, 0, FALSE);
  g_autofree gint64 *own = g_new0(gint64, (gsize)n_layers * n_layers);
  for (guint32 first = 0; first < n_layers; first++) {
    if (g_cancellable_set_error_if_cancelled(pva_report_cancellable(report), error))
      return FALSE;
    g_auto(Device) stage = start_device(&model, first, TRUE);
    for (guint32 last = first; last < n_layers; last++)
      own[(gsize)first * n_layers + last] = add_layer(&stage, last);
    costs->whole = add_layer(&whole, first);
  }
  if (!memory->is_split)
    costs->whole = stated->bytes[PVA_MEMORY_TOTAL_WITH_GAPS][stated->worst_tile];
  costs->own = g_steal_pointer(&own);
  return TRUE;
}

static void free_costs(gpointer data) {
  PvaStageCosts *costs = data;
  g_free(costs->time);
  g_free(costs->forward_time);
  g_free(costs->no_memory);
  g_free(costs->own);
  g_free(costs->saved);
  g_free(costs->crossing);
  g_free(costs->devices);
  g_free(costs);
}

static gpointer build(PvaReport *report, GError **error) {
  const PvaLayers *layers = pva_report_layers(report, error);
  if (!layers)
    return NULL;
  PvaStageCosts *costs = g_new(PvaStageCosts, 1);
  *costs =
      (PvaStageCosts){layers->n_layers, g_new0(gint64, layers->n_layers + 1), g_new0(gint64, layers->n_layers + 1)};
  for (guint32 n = 0, g = 0; n < layers->n_layers; n++) {
    g += n == pva_layers_group(layers, g)->layers.end;
    const PvaLayerGroup *group = pva_layers_group(layers, g);
    costs->time[n + 1] = pva_add(costs->time[n], pva_layer_share(group, n, group->time));
    costs->forward_time[n + 1] = pva_add(costs->forward_time[n], pva_layer_share(group, n, group->forward_time));
  }
  g_autoptr(GError) failure = NULL;
  if (count_memory(costs, report, layers, &failure))
    return costs;
  if (g_error_matches(failure, PVA_ERROR, PVA_ERROR_NOT_RECORDED) && layers->unit != PVA_UNIT_BYTES) {
    costs->no_memory = g_strdup(failure->message);
    return costs;
  }
  g_propagate_error(error, g_steal_pointer(&failure));
  free_costs(costs);
  return NULL;
}

static gpointer serialize(PvaIndex *index, PvaReport *report, gpointer part) {
  PvaStageCosts *costs = part ? part : g_new0(PvaStageCosts, 1);
  PVA_INDEX_VALUE(index, costs->n_layers);
  gint64 **sums[] = {&costs->time, &costs->forward_time, &costs->saved, &costs->crossing};
  for (guint i = 0; i < G_N_ELEMENTS(sums); i++)
    PVA_INDEX_COLUMN(index, *sums[i], costs->n_layers + 1);
  PVA_INDEX_COLUMN(index, costs->own, (gsize)costs->n_layers * costs->n_layers);
  PVA_INDEX_COLUMN(index, costs->devices, costs->n_layers);
  gint64 *figures[] = {&costs->whole, &costs->least, &costs->per_later_stage, &costs->most_in_flight};
  for (guint i = 0; i < G_N_ELEMENTS(figures); i++)
    PVA_INDEX_VALUE(index, *figures[i]);
  PVA_INDEX_VALUE(index, costs->has_gradients);
  PVA_INDEX_VALUE(index, costs->may_recompute);
  gsize length = costs->no_memory ? strlen(costs->no_memory) + 1 : 0;
  PVA_INDEX_VALUE(index, length);
  PVA_INDEX_COLUMN(index, costs->no_memory, length);
  return costs;
}

/* Only tiles make it costly. A device's times may come from files that the index does not know. */
static gpointer load(PvaReport *report, GError **error) {
  static const PvaIndexedPart part = {"stage-costs", build, serialize, free_costs};
  if (!pva_report_has(report, PVA_HAS_TILES))
    return build(report, error);
  return pva_report_load_variant(report, &part, pva_run_variant(pva_report_judged_run(report)).text, error);
}

const PvaStageCosts *pva_report_stage_costs(PvaReport *report, GError **error) {
  static const PvaPart part = {N_("Summing the cost of each layer"), load, free_costs};
  return pva_report_get(report, &part, error);
}
