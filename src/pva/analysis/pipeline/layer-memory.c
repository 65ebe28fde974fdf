#include "pva/analysis/pipeline/layer-tensors.h"
#include "pva/analysis/pipeline/schedule.h"

/* The part of the layers' bytes that may lie on another IPU than their layer's, as copies do. */
#define MOST_ELSEWHERE 0.25

typedef struct {
  const PvaLayers *layers;
  const PvaTensors *tensors;
  const PvaLiveness *liveness;
  PvaLayersMemory *memory;
  const PvaHeld *held;
  guint32 n_devices;
  guint32 *peak_steps; /* by group */
  guint32 turn;        /* a step at which the forward pass has reached the last layer */
  guint32 end;         /* a step at which the backward pass has reached the first; may be PVA_NONE */
} Count;

typedef struct {
  guint32 group, step;
  gint64 bytes;
} Change;

static int by_group_and_step(gconstpointer a, gconstpointer b) {
  const Change *first = a;
  const Change *second = b;
  return first->group != second->group ? PVA_COMPARE(first->group, second->group)
         : first->step != second->step ? PVA_COMPARE(first->step, second->step)
                                       : PVA_COMPARE(first->bytes, second->bytes);
}

static void add_changes(GArray *changes, guint32 group, PvaRange steps, gint64 bytes) {
  g_array_append_vals(changes, (Change[]){{group, steps.first, bytes}, {group, steps.end, -bytes}}, 2);
}

static void find_peak_steps(Count *count) {
  g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(Change));
  guint n_holdings;
  const PvaHolding *holdings = pva_replica_holdings(count->layers, count->tensors, &n_holdings);
  for (guint i = 0; i < n_holdings; i++) {
    const PvaHeld *held = &count->held[holdings[i].tensor];
    if (held->kind != PVA_HELD_TEMPORARY || held->group == PVA_NONE)
      continue;
    guint n_ranges = 0;
    const PvaLiveRange *ranges = pva_liveness_ranges(count->liveness, holdings[i].live_class, &n_ranges);
    if (count->layers->graph)
      add_changes(changes, held->group, held->life, holdings[i].bytes);
    for (guint r = 0; !count->layers->graph && r < n_ranges; r++)
      add_changes(changes, held->group, ranges[r].steps, holdings[i].bytes);
  }
  g_array_sort(changes, by_group_and_step);
  g_autofree gint64 *peaks = g_new0(gint64, count->memory->n_groups);
  gint64 live = 0;
  for (guint i = 0; i < changes->len; i++) {
    const Change *change = &g_array_index(changes, Change, i);
    live = pva_add(live, change->bytes);
    if (live > peaks[change->group]) {
      peaks[change->group] = live;
      count->peak_steps[change->group] = change->step;
    }
  }
}

static gboolean place_groups(const Count *count) {
  PvaLayersMemory *memory = count->memory;
  g_autofree double *bytes = g_new0(double, (gsize)memory->n_groups * count->n_devices);
  for (guint32 tile = 0; count->n_devices > 1 && tile < count->n_devices * memory->n_tiles; tile++) {
    guint n_holdings;
    const PvaHolding *holdings = pva_tensors_holdings(count->tensors, tile, &n_holdings);
    for (guint i = 0; i < n_holdings; i++) {
      const PvaHeld *held = &count->held[holdings[i].tensor];
      if (held->group != PVA_NONE && held->kind != PVA_HELD_STASH)
        bytes[(gsize)held->group * count->n_devices + tile / memory->n_tiles] += (double)holdings[i].bytes;
    }
  }
  double all = 0;
  double at_home = 0;
  for (guint32 g = 0; g < memory->n_groups; g++) {
    const double *by_device = bytes + (gsize)g * count->n_devices;
    guint32 *home = &memory->groups[g].device;
    *home = g ? memory->groups[g - 1].device : 0;
    for (guint32 device = 0; device < count->n_devices; device++) {
      *home = by_device[device] > by_device[*home] ? device : *home;
      all += by_device[device];
    }
    at_home += by_device[*home];
  }
  return all - at_home <= MOST_ELSEWHERE * all;
}

static gboolean is_live(const Count *count, const PvaHolding *holding, guint32 step) {
  return pva_range_has(count->held[holding->tensor].life, step) &&
         (count->layers->graph || pva_liveness_is_live(count->liveness, holding->live_class, step));
}

static void add_to(gint64 *sum, gint64 bytes) {
  *sum = pva_add(*sum, bytes);
}

/* A stack that a loop fills is as large at the start as at the end, so each layer's slice is resident. */
static void count_temporary(const Count *count, const PvaHolding *holding, guint32 tile) {
  const PvaHeld *held = &count->held[holding->tensor];
  PvaLayerMemory *group = &count->memory->groups[held->group];
  guint32 size = pva_group_size(pva_layers_group(count->layers, held->group));
  gboolean is_at_peak = is_live(count, holding, count->peak_steps[held->group]);
  if (held->is_stacked) {
    add_to(&group->resident[tile], is_at_peak ? holding->bytes / size : 0);
    return;
  }
  add_to(&group->peak[tile], is_at_peak ? holding->bytes : 0);
  if (size == 1 && count->layers->is_training && is_live(count, holding, count->turn))
    add_to(&group->saved[tile], holding->bytes);
  if (size == 1 && is_live(count, holding, count->end))
    add_to(&group->kept, holding->bytes);
}

static void count_tile(const Count *count, guint32 device, guint32 tile) {
  PvaLayersMemory *memory = count->memory;
  gint64 common = 0;
  guint n_holdings;
  const PvaHolding *holdings = pva_tensors_holdings(count->tensors, device * memory->n_tiles + tile, &n_holdings);
  for (guint i = 0; i < n_holdings; i++) {
    const PvaHeld *held = &count->held[holdings[i].tensor];
    PvaLayerMemory *group = held->group == PVA_NONE ? NULL : &memory->groups[held->group];
    guint32 size = group ? pva_group_size(pva_layers_group(count->layers, held->group)) : 0;
    gboolean is_stash = held->kind == PVA_HELD_STASH && memory->is_split;
    memory->has_stashes |= is_stash;
    if (held->kind == PVA_HELD_IGNORED || (group && group->device != device) || (is_stash && !group))
      continue;
    if (is_stash)
      add_to(&group->stash, holdings[i].bytes);
    else if (held->kind == PVA_HELD_TEMPORARY && group)
      count_temporary(count, &holdings[i], tile);
    else if (held->kind != PVA_HELD_TEMPORARY && group && (size == 1 || held->is_stacked))
      add_to(&group->resident[tile], holdings[i].bytes / size);
    else if (held->kind != PVA_HELD_TEMPORARY)
      add_to(&common, holdings[i].bytes);
  }
  memory->common[tile] = MAX(memory->common[tile], common);
}

static PvaLayersMemory *new_memory(const PvaLayers *layers, guint32 n_tiles) {
  PvaLayersMemory *memory = g_new(PvaLayersMemory, 1);
  *memory = (PvaLayersMemory){n_tiles, layers->groups->len, g_new(PvaLayerMemory, layers->groups->len),
                              g_new0(gint64, n_tiles), g_new0(gint64, layers->n_layers + 1)};
  for (guint32 g = 0; g < memory->n_groups; g++)
    memory->groups[g] = (PvaLayerMemory){0, g_new0(gint64, n_tiles), g_new0(gint64, n_tiles), g_new0(gint64, n_tiles),
                                         .shared = g_array_new(FALSE, FALSE, sizeof(PvaSharedWeight))};
  return memory;
}

void pva_layers_memory_free(PvaLayersMemory *memory) {
  for (guint32 g = 0; g < memory->n_groups; g++) {
    g_free(memory->groups[g].resident);
    g_free(memory->groups[g].saved);
    g_free(memory->groups[g].peak);
    g_array_unref(memory->groups[g].shared);
  }
  g_free(memory->groups);
  g_free(memory->common);
  g_free(memory->crossing);
  g_free(memory);
}

static guint32 step_of(const PvaLiveness *liveness, guint32 program) {
  return program == PVA_NONE ? program : pva_liveness_find_program(liveness, program);
}

PvaLayersMemory *pva_layers_memory_new(PvaReport *report, const PvaLayers *layers, GError **error) {
  const PvaTarget *target = pva_report_target(report);
  const PvaLiveness *liveness = pva_report_liveness(report, error);
  const PvaTensors *tensors = liveness ? pva_report_tensors(report, error) : NULL;
  if (!tensors)
    return NULL;
  if (liveness->n_steps == 0) {
    pva_fail(error, PVA_ERROR_NOT_RECORDED, _("The report does not say what is live there."));
    return NULL;
  }
  g_autoptr(PvaLayersMemory) memory = new_memory(layers, target->tiles_per_device);
  g_autofree PvaHeld *held = pva_assign_tensors(report, layers, memory);
  g_autofree guint32 *peak_steps = pva_nones_new(memory->n_groups);
  Count count = {layers,     tensors,
                 liveness,   memory,
                 held,       layers->graph ? 1 : pva_devices_of_replica(target),
                 peak_steps, step_of(liveness, pva_layers_group(layers, memory->n_groups - 1)->forward_program),
                 PVA_NONE};
  for (guint32 g = 0; g < memory->n_groups && count.end == PVA_NONE; g++)
    count.end = step_of(liveness, pva_layers_group(layers, g)->backward_program);
  find_peak_steps(&count);
  if (!place_groups(&count)) {
    pva_fail(error, PVA_ERROR_NOT_RECORDED, _("Its layers are spread over several IPUs each."));
    return NULL;
  }
  for (guint32 g = 1; g < memory->n_groups; g++)
    memory->is_split |= memory->groups[g].device != memory->groups[0].device;
  for (guint32 device = 0; device < count.n_devices; device++) {
    if (g_cancellable_set_error_if_cancelled(pva_report_cancellable(report), error))
      return NULL;
    for (guint32 tile = 0; tile < memory->n_tiles; tile++)
      count_tile(&count, device, tile);
  }
  return g_steal_pointer(&memory);
}
