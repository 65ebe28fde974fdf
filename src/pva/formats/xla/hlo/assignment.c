#include "pva/formats/xla/hlo/assignment.h"

HloAssignment *hlo_assignment_new(void) {
  HloAssignment *assignment = g_new(HloAssignment, 1);
  *assignment = (HloAssignment){
      .allocations = g_array_new(FALSE, FALSE, sizeof(HloAllocation)),
      .buffers = g_array_new(FALSE, FALSE, sizeof(HloBuffer)),
      .steps = g_array_new(FALSE, FALSE, sizeof(guint32)),
      .strings = pva_strings_new(),
  };
  return assignment;
}

void hlo_assignment_free(HloAssignment *assignment) {
  if (!assignment)
    return;
  g_array_unref(assignment->allocations);
  g_array_unref(assignment->buffers);
  g_array_unref(assignment->steps);
  pva_strings_free(assignment->strings);
  g_free(assignment);
}

gboolean hlo_assignment_allocate(HloAssignment *assignment, HloAllocation allocation) {
  if (!pva_is_plausible(allocation.bytes) || !pva_is_plausible(assignment->bytes + allocation.bytes))
    return FALSE;
  allocation.address = assignment->bytes;
  g_array_append_val(assignment->allocations, allocation);
  assignment->bytes += allocation.bytes;
  return TRUE;
}

gboolean hlo_assignment_place(HloAssignment *assignment, const char *name, guint32 instruction, gint64 offset,
                              gint64 bytes) {
  guint32 last = assignment->allocations->len - 1;
  if (last == PVA_NONE || offset < 0 || bytes < 0 || pva_add(offset, bytes) > hlo_allocation(assignment, last)->bytes)
    return FALSE;
  HloBuffer buffer = {pva_strings_keep(assignment->strings, name),        instruction, last,
                      hlo_allocation(assignment, last)->address + offset, bytes,       .donor = PVA_NONE};
  g_array_append_val(assignment->buffers, buffer);
  return TRUE;
}

HloValue hlo_buffer_value(const HloBuffer *buffer) {
  HloValue value = {buffer->instruction};
  char *at = strchr(buffer->name, '{');
  for (; at && value.depth < HLO_MAX_PATH && g_ascii_isdigit(at[1]) && *at != '}'; value.depth++) {
    memmove(value.path + 1, value.path, value.depth * sizeof *value.path);
    value.path[0] = g_ascii_strtoull(at + 1, &at, 10);
    at = *at ? at : NULL;
  }
  if (buffer->is_of_unprinted && value.depth < HLO_MAX_PATH)
    value.path[value.depth++] = 1;
  return value;
}

const HloShape *hlo_buffer_shape(const HloModule *module, const HloBuffer *buffer) {
  HloValue value = hlo_buffer_value(buffer);
  const HloShape *shape = value.instruction == PVA_NONE ? NULL : hlo_instruction(module, value.instruction)->shape;
  while (value.depth > 0)
    shape = hlo_shape_member(shape, value.path[--value.depth]);
  return shape;
}

gint64 hlo_assignment_sum(const HloAssignment *assignment, HloPurpose purpose) {
  gint64 bytes = 0;
  for (guint32 id = 0; id < assignment->allocations->len; id++)
    if (hlo_allocation(assignment, id)->purpose == purpose)
      bytes += hlo_allocation(assignment, id)->bytes;
  return bytes;
}

static int by_place_and_start(gconstpointer first, gconstpointer second) {
  const HloBuffer *a = *(HloBuffer *const *)first;
  const HloBuffer *b = *(HloBuffer *const *)second;
  if (a->address != b->address)
    return PVA_COMPARE(a->address, b->address);
  if (a->bytes != b->bytes)
    return PVA_COMPARE(a->bytes, b->bytes);
  return a->live.first != b->live.first ? PVA_COMPARE(a->live.first, b->live.first)
                                        : PVA_COMPARE(a->live.end, b->live.end);
}

GPtrArray *hlo_assignment_sort_by_place(const HloAssignment *assignment) {
  GPtrArray *buffers = g_ptr_array_new();
  for (guint32 id = 0; id < assignment->buffers->len; id++)
    if (hlo_buffer(assignment, id)->live.end)
      g_ptr_array_add(buffers, hlo_buffer(assignment, id));
  g_ptr_array_sort(buffers, by_place_and_start);
  return buffers;
}

void hlo_assignment_keep(HloAssignment *assignment, const guint *groups, guint kept) {
  guint32 n_allocations = 0;
  guint32 n_buffers = 0;
  assignment->bytes = 0;
  for (guint32 id = 0, next = 0; id < assignment->allocations->len; id++) {
    HloAllocation allocation = *hlo_allocation(assignment, id);
    for (; next < assignment->buffers->len && hlo_buffer(assignment, next)->allocation == id; next++) {
      HloBuffer buffer = *hlo_buffer(assignment, next);
      buffer.allocation = n_allocations;
      buffer.address += assignment->bytes - allocation.address;
      if (groups[id] == kept)
        *hlo_buffer(assignment, n_buffers++) = buffer;
    }
    if (groups[id] != kept)
      continue;
    allocation.address = assignment->bytes;
    assignment->bytes += allocation.bytes;
    *hlo_allocation(assignment, n_allocations++) = allocation;
  }
  g_array_set_size(assignment->allocations, n_allocations);
  g_array_set_size(assignment->buffers, n_buffers);
}

static void rebind(guint32 *instruction, const HloModule *from, const HloModule *to) {
  if (*instruction != PVA_NONE)
    *instruction = hlo_module_find(to, hlo_instruction(from, *instruction)->name);
}

void hlo_assignment_rebind(HloAssignment *assignment, const HloModule *from, const HloModule *to) {
  for (guint32 id = 0; id < assignment->buffers->len; id++)
    rebind(&hlo_buffer(assignment, id)->instruction, from, to);
  for (guint32 step = 0; step < assignment->steps->len; step++)
    rebind(&g_array_index(assignment->steps, guint32, step), from, to);
}

/* The steps of what a start runs come just before its own. */
static void adopt_unprinted(HloAssignment *assignment, const HloModule *module) {
  g_autofree guint32 *next_known = g_new(guint32, assignment->steps->len + 1);
  next_known[assignment->steps->len] = PVA_NONE;
  for (guint32 step = assignment->steps->len; step-- > 0;) {
    guint32 id = g_array_index(assignment->steps, guint32, step);
    next_known[step] = id == PVA_NONE ? next_known[step + 1] : id;
  }
  for (guint32 id = 0; id < assignment->buffers->len; id++) {
    HloBuffer *buffer = hlo_buffer(assignment, id);
    guint32 start = buffer->instruction == PVA_NONE && buffer->live.end ? next_known[buffer->live.first] : PVA_NONE;
    if (start != PVA_NONE && hlo_is_short_async_start(hlo_instruction(module, start))) {
      buffer->instruction = start;
      buffer->is_of_unprinted = TRUE;
    }
  }
}

static void keep_donated(HloAssignment *assignment, const HloModule *module) {
  g_autofree guint32 *donors = g_new0(guint32, assignment->allocations->len); /* a buffer + 1 */
  for (guint32 id = 0; id < assignment->buffers->len; id++) {
    HloBuffer *buffer = hlo_buffer(assignment, id);
    const HloAllocation *allocation = hlo_allocation(assignment, buffer->allocation);
    if (allocation->purpose == HLO_PARAMETER && buffer->bytes == allocation->bytes && hlo_is_argument(module, buffer)) {
      donors[buffer->allocation] = id + 1;
      buffer->live = (PvaRange){0, assignment->steps->len};
    }
  }
  for (guint32 id = 0; id < assignment->buffers->len; id++) {
    HloBuffer *buffer = hlo_buffer(assignment, id);
    buffer->donor = donors[buffer->allocation] == id + 1 ? PVA_NONE : donors[buffer->allocation] - 1;
  }
}

void hlo_assignment_finish(HloAssignment *assignment, const HloModule *module) {
  adopt_unprinted(assignment, module);
  keep_donated(assignment, module);
}

/* A segment tree over the addresses at which buffers start or end. Node 1 is the root. */
typedef struct {
  const gint64 *addresses;
  gint32 *holders; /* the buffers that cover all of a node, but not all of its parent */
  gint64 *covered;
} Cover;

typedef struct {
  guint32 step;
  gint32 change;
  const HloBuffer *buffer;
} Event;

static void apply(Cover *cover, gsize node, guint low, guint high, const Event *event) {
  gint64 first = event->buffer->address;
  gint64 end = first + event->buffer->bytes;
  if (end <= cover->addresses[low] || cover->addresses[high] <= first)
    return;
  if (first <= cover->addresses[low] && cover->addresses[high] <= end) {
    cover->holders[node] += event->change;
  } else {
    apply(cover, node * 2, low, low + (high - low) / 2, event);
    apply(cover, node * 2 + 1, low + (high - low) / 2, high, event);
  }
  gint64 below = high - low > 1 ? cover->covered[node * 2] + cover->covered[node * 2 + 1] : 0;
  cover->covered[node] = cover->holders[node] ? cover->addresses[high] - cover->addresses[low] : below;
}

static int by_value(gconstpointer a, gconstpointer b) {
  return PVA_COMPARE(*(const gint64 *)a, *(const gint64 *)b);
}

static int by_step(gconstpointer a, gconstpointer b) {
  return PVA_COMPARE(((const Event *)a)->step, ((const Event *)b)->step);
}

gint64 *hlo_assignment_live_bytes(const HloAssignment *assignment) {
  g_autoptr(GArray) addresses = g_array_new(FALSE, FALSE, sizeof(gint64));
  g_autoptr(GArray) events = g_array_new(FALSE, FALSE, sizeof(Event));
  for (guint32 id = 0; id < assignment->buffers->len; id++) {
    const HloBuffer *buffer = hlo_buffer(assignment, id);
    if (buffer->bytes == 0 || buffer->live.first >= buffer->live.end)
      continue;
    g_array_append_vals(addresses, (gint64[]){buffer->address, buffer->address + buffer->bytes}, 2);
    g_array_append_vals(events, (Event[]){{buffer->live.first, 1, buffer}, {buffer->live.end, -1, buffer}}, 2);
  }
  g_array_sort(addresses, by_value);
  g_array_sort(events, by_step);
  g_autofree gint32 *holders = g_new0(gint32, (gsize)addresses->len * 4 + 2);
  g_autofree gint64 *covered = g_new0(gint64, (gsize)addresses->len * 4 + 2);
  Cover cover = {(const gint64 *)addresses->data, holders, covered};
  gint64 *bytes = g_new0(gint64, assignment->steps->len + 1);
  for (guint32 step = 0, next = 0; step < assignment->steps->len; step++) {
    for (; next < events->len && g_array_index(events, Event, next).step == step; next++)
      apply(&cover, 1, 0, addresses->len - 1, &g_array_index(events, Event, next));
    bytes[step] = covered[1];
  }
  return bytes;
}

guint hlo_assignment_count_unknown(const HloAssignment *assignment) {
  guint count = 0;
  for (guint32 id = 0; id < assignment->buffers->len; id++)
    count += hlo_buffer(assignment, id)->instruction == PVA_NONE;
  return count;
}
