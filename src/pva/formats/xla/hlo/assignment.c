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

gboolean hlo_assignment_allocate(HloAssignment *assignment, HloPurpose purpose, gboolean is_output, gint64 bytes) {
  if (!pva_is_plausible(bytes) || !pva_is_plausible(assignment->bytes + bytes))
    return FALSE;
  HloAllocation allocation = {purpose, is_output, assignment->bytes, bytes};
  g_array_append_val(assignment->allocations, allocation);
  assignment->bytes += bytes;
  return TRUE;
}

gboolean hlo_assignment_place(HloAssignment *assignment, const char *name, guint32 instruction, gint64 offset,
                              gint64 bytes) {
  guint32 last = assignment->allocations->len - 1;
  if (last == PVA_NONE || offset < 0 || bytes < 0 || pva_add(offset, bytes) > hlo_allocation(assignment, last)->bytes)
    return FALSE;
  HloBuffer buffer = {pva_strings_keep(assignment->strings, name), instruction, last,
                      hlo_allocation(assignment, last)->address + offset, bytes};
  g_array_append_val(assignment->buffers, buffer);
  return TRUE;
}

gint64 hlo_assignment_sum(const HloAssignment *assignment, HloPurpose purpose) {
  gint64 bytes = 0;
  for (guint32 id = 0; id < assignment->allocations->len; id++)
    if (hlo_allocation(assignment, id)->purpose == purpose)
      bytes += hlo_allocation(assignment, id)->bytes;
  return bytes;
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
