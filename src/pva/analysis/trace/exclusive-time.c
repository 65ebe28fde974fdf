#include "pva/analysis/trace/exclusive-time.h"

/* The events that have started, with the one that owns the moment on top. Those that have ended leave when they
 * reach the top. */
typedef struct {
  const PvaTrace *trace;
  const PvaLane *lane;
  const PvaEvent **events;
  guint32 length;
} Heap;

static gboolean goes_before(const Heap *heap, const PvaEvent *a, const PvaEvent *b) {
  if (heap->lane->is_nested)
    return a > b;
  int order = pva_event_action(heap->trace, a)->kind - pva_event_action(heap->trace, b)->kind;
  return order ? order < 0 : a < b;
}

static void push(Heap *heap, const PvaEvent *event) {
  guint32 at = heap->length++;
  for (; at > 0 && goes_before(heap, event, heap->events[(at - 1) / 2]); at = (at - 1) / 2)
    heap->events[at] = heap->events[(at - 1) / 2];
  heap->events[at] = event;
}

static void pop(Heap *heap) {
  const PvaEvent *last = heap->events[--heap->length];
  gsize at = 0;
  for (gsize child; (child = 2 * at + 1) < heap->length; at = child) {
    child += child + 1 < heap->length && goes_before(heap, heap->events[child + 1], heap->events[child]);
    if (!goes_before(heap, heap->events[child], last))
      break;
    heap->events[at] = heap->events[child];
  }
  heap->events[at] = last;
}

static int by_start(gconstpointer a, gconstpointer b) {
  return PVA_COMPARE((*(const PvaEvent *const *)a)->from, (*(const PvaEvent *const *)b)->from);
}

void pva_lane_divide_time(const PvaTrace *trace, const PvaLane *lane, gint64 from, gint64 to, PvaExclusiveTimeFunc func,
                          gpointer data) {
  g_autoptr(GPtrArray) sorted = g_ptr_array_new();
  for (guint32 i = 0; (i = pva_lane_next_between(lane, i, from, to)) != PVA_NONE; i++)
    g_ptr_array_add(sorted, (gpointer)pva_lane_event(lane, i));
  if (!lane->is_nested)
    g_ptr_array_sort(sorted, by_start);
  const PvaEvent **events = (const PvaEvent **)sorted->pdata;
  /* The heap grows into the part of the array that has been consumed. */
  Heap heap = {trace, lane, events};
  guint32 next = 0;
  for (gint64 now = from; now < to;) {
    while (next < sorted->len && events[next]->from <= now)
      push(&heap, events[next++]);
    while (heap.length > 0 && heap.events[0]->to <= now)
      pop(&heap);
    gint64 until = next < sorted->len ? events[next]->from : to;
    if (heap.length > 0) {
      until = MIN(until, heap.events[0]->to);
      func(data, heap.events[0], until - now);
    }
    now = until;
  }
}
