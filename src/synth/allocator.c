#include "synth/allocator.h"

#include "synth/liveness.h"

enum { RESERVED_BYTES = 16 };

/* The start or the end of a live range of a tensor that is not always live. */
typedef struct {
  guint step;
  int sign;
  const SynthTensor *tensor;
} Event;

struct SynthAllocator {
  const SynthChip *chip;
  GPtrArray *tensors; /* in the order of allocation */
  guint8 *interferes; /* a matrix over `tensors` */
  GArray *events;     /* by step, ends first */

  guint count;
  guint always_live_count;
  SynthVariable *variables;
  guint *tensor_indices; /* of `variables` */
  SynthVariable **by_offset;
};

static guint64 align(guint64 offset) {
  return (offset + SYNTH_ALIGNMENT_BYTES - 1) / SYNTH_ALIGNMENT_BYTES * SYNTH_ALIGNMENT_BYTES;
}

static guint64 priority(const SynthTensor *tensor, guint tiles) {
  if (tensor->flags & SYNTH_ALWAYS_LIVE)
    return G_MAXUINT64 - ((tensor->flags & SYNTH_CODE) ? 0 : tensor->pool != NULL ? 1 : 2);
  guint64 bytes = 0;
  for (guint tile = 0; tile < tiles; tile++)
    bytes += tensor->bytes_by_tile[tile];
  return bytes;
}

static int compare_tensors(gconstpointer a, gconstpointer b, gpointer tiles) {
  guint64 first = priority(*(SynthTensor *const *)a, GPOINTER_TO_UINT(tiles));
  guint64 second = priority(*(SynthTensor *const *)b, GPOINTER_TO_UINT(tiles));
  return (first < second) - (first > second);
}

static int compare_events(gconstpointer a, gconstpointer b) {
  const Event *first = a;
  const Event *second = b;
  return first->step != second->step ? (int)first->step - (int)second->step : first->sign - second->sign;
}

SynthAllocator *synth_allocator_new(const SynthModel *model, guint ipu) {
  SynthAllocator *allocator = g_new0(SynthAllocator, 1);
  allocator->chip = model->chip;
  allocator->tensors = synth_model_tensors_on_ipu(model, ipu);
  g_ptr_array_sort_with_data(allocator->tensors, compare_tensors, GUINT_TO_POINTER(model->tiles));

  gsize count = allocator->tensors->len;
  allocator->interferes = g_new0(guint8, count * count);
  allocator->events = g_array_new(FALSE, FALSE, sizeof(Event));
  allocator->variables = g_new(SynthVariable, count);
  allocator->tensor_indices = g_new(guint, count);
  allocator->by_offset = g_new(SynthVariable *, count);
  for (gsize i = 0; i < count; i++) {
    const SynthTensor *tensor = allocator->tensors->pdata[i];
    if (tensor->flags & SYNTH_ALWAYS_LIVE)
      continue;
    for (gsize j = 0; j < i; j++)
      allocator->interferes[i * count + j] = synth_tensors_interfere(tensor, allocator->tensors->pdata[j]);
    for (guint r = 0; r < tensor->ranges->len; r++) {
      const SynthRange *range = &g_array_index(tensor->ranges, SynthRange, r);
      const Event events[] = {{range->from_step, 1, tensor}, {range->to_step, -1, tensor}};
      g_array_append_vals(allocator->events, events, G_N_ELEMENTS(events));
    }
  }
  g_array_sort(allocator->events, compare_events);
  return allocator;
}

void synth_allocator_free(SynthAllocator *allocator) {
  g_ptr_array_unref(allocator->tensors);
  g_array_unref(allocator->events);
  g_free(allocator->interferes);
  g_free(allocator->variables);
  g_free(allocator->tensor_indices);
  g_free(allocator->by_offset);
  g_free(allocator);
}

/* The lowest offset from `offset` on at which the tensor meets nothing that it interferes with. */
static guint64 first_fit(const SynthAllocator *allocator, guint index, guint64 bytes, guint64 offset) {
  const guint8 *interferes = allocator->interferes + (gsize)index * allocator->tensors->len;
  for (guint i = allocator->always_live_count; i < allocator->count; i++) {
    const SynthVariable *other = allocator->by_offset[i];
    if (other->offset >= offset + bytes)
      break;
    if (other->end_offset > offset && interferes[allocator->tensor_indices[other - allocator->variables]])
      offset = align(other->end_offset);
  }
  return offset;
}

static guint64 find_offset(const SynthAllocator *allocator, guint index, guint64 bytes, guint64 lowest_offset) {
  const SynthTensor *tensor = allocator->tensors->pdata[index];
  if (tensor->flags & SYNTH_INTERLEAVED)
    lowest_offset = MAX(lowest_offset, allocator->chip->interleaved_offset);
  guint64 offset = first_fit(allocator, index, bytes, lowest_offset);

  for (guint i = 0; tensor->apart_from != NULL && i < allocator->count; i++) {
    const SynthVariable *other = &allocator->variables[i];
    if (other->tensor != tensor->apart_from)
      continue;
    guint64 banned_from = synth_chip_element_start(allocator->chip, other->offset);
    guint64 banned_to = synth_chip_element_end(allocator->chip, other->end_offset - 1);
    if (offset < banned_to && offset + bytes > banned_from)
      return first_fit(allocator, index, bytes, banned_to);
  }
  return offset;
}

static void add_variable(SynthAllocator *allocator, guint index, guint64 offset, guint64 bytes) {
  guint position = allocator->count++;
  SynthVariable *variable = &allocator->variables[position];
  *variable = (SynthVariable){allocator->tensors->pdata[index], offset, offset + bytes};
  allocator->tensor_indices[position] = index;
  for (; position > 0 && allocator->by_offset[position - 1]->offset > offset; position--)
    allocator->by_offset[position] = allocator->by_offset[position - 1];
  allocator->by_offset[position] = variable;
}

/* Returns the end of the highest variable. */
static guint64 mark_overlaps(SynthAllocator *allocator) {
  guint64 end_offset = 0;
  for (guint i = 0; i < allocator->count; i++) {
    SynthVariable *variable = allocator->by_offset[i];
    variable->is_overlapped = variable->offset < end_offset ||
                              (i + 1 < allocator->count && allocator->by_offset[i + 1]->offset < variable->end_offset);
    end_offset = MAX(end_offset, variable->end_offset);
  }
  return end_offset;
}

static guint64 not_always_live_max_bytes(const SynthAllocator *allocator, guint tile) {
  gint64 bytes = 0;
  gint64 peak = 0;
  for (guint i = 0; i < allocator->events->len; i++) {
    const Event *event = &g_array_index(allocator->events, Event, i);
    bytes += event->sign * (gint64)event->tensor->bytes_by_tile[tile];
    peak = MAX(peak, bytes);
  }
  return peak;
}

SynthTileLayout synth_allocator_place(SynthAllocator *allocator, guint tile) {
  SynthTileLayout layout = {0};
  guint64 free_offset = RESERVED_BYTES;
  gboolean follows_code = FALSE;
  allocator->count = 0;
  allocator->always_live_count = 0;
  for (guint i = 0; i < allocator->tensors->len; i++) {
    const SynthTensor *tensor = allocator->tensors->pdata[i];
    guint64 bytes = tensor->bytes_by_tile[tile];
    if (bytes == 0)
      continue;
    if (!(tensor->flags & SYNTH_ALWAYS_LIVE)) {
      add_variable(allocator, i, find_offset(allocator, i, bytes, free_offset), bytes);
      continue;
    }

    /* Data stays out of the banks from which instructions are fetched. */
    if (follows_code && !(tensor->flags & SYNTH_CODE))
      free_offset = synth_chip_element_end(allocator->chip, free_offset - 1);
    follows_code = (tensor->flags & SYNTH_CODE) != 0;
    add_variable(allocator, i, free_offset, bytes);
    free_offset = align(free_offset + bytes);
    allocator->always_live_count++;
    layout.always_live_bytes += bytes;
  }

  layout.count = allocator->count;
  layout.variables = allocator->variables;
  layout.by_offset = (const SynthVariable *const *)allocator->by_offset;
  layout.end_offset = mark_overlaps(allocator);
  layout.not_always_live_max_bytes = not_always_live_max_bytes(allocator, tile);
  return layout;
}
