#include "pva/model/trace/trace.h"

#include "pva/model/programs.h"
#include "pva/model/reader.h"

#define EVENTS_PER_CHUNK 512

typedef struct {
  gint64 from;
  gint64 to;
} Chunk;

const PvaStepKindInfo pva_step_kinds[PVA_N_STEP_KINDS] = {
    {"compute", N_("Compute"), PVA_INK_COMPUTE},
    {"internal_exchange", N_("Internal exchange"), PVA_INK_EXCHANGE},
    {"global_exchange", N_("Global exchange"), PVA_INK_GLOBAL_EXCHANGE},
    {"stream_copy", N_("Stream copy"), PVA_INK_STREAM_HOST},
    {"stream_copy_begin", N_("Stream copy begin"), PVA_INK_STREAM_BEGIN},
    {"stream_copy_end", N_("Stream copy end"), PVA_INK_STREAM_END},
    {"sync", N_("Sync"), PVA_INK_SYNC},
    {"external_sync", N_("External sync"), PVA_INK_SYNC_EXTERNAL},
    {"sync_ans", N_("SyncAns"), PVA_INK_SYNC_ANS},
    {"block", N_("Block"), PVA_INK_GROUP},
    {"flush", N_("Buffer flush"), PVA_INK_WORSE},
    {"buffer_overflow", N_("Buffer overflow"), PVA_INK_WARNING},
    {"host", N_("Host"), PVA_INK_CONTROL},
    {"compiler_phase", N_("Compiler phase"), PVA_INK_SERIES},
    {"other", N_("Other"), PVA_INK_RUN},
};

PVA_DEFINE_READER_PART(PvaTrace, trace, PVA_HAS_TRACE, N_("Reading the execution trace"))

PvaInk pva_action_ink(const PvaAction *action) {
  if (action->kind == PVA_STEP_STREAM_COPY && action->stream_ends & PVA_STREAM_REMOTE_BUFFER)
    return action->stream_ends & PVA_STREAM_HOST ? PVA_INK_STREAM_MIXED : PVA_INK_STREAM_REMOTE;
  return pva_step_kinds[action->kind].ink;
}

const char *pva_ink_title(PvaInk ink) {
  if (ink == PVA_INK_STREAM_REMOTE || ink == PVA_INK_STREAM_MIXED)
    return ink == PVA_INK_STREAM_REMOTE ? _("Remote buffer copy") : _("Host and remote copy");
  PvaStepKind kind = 0;
  while (kind < PVA_STEP_OTHER && pva_step_kinds[kind].ink != ink)
    kind++;
  return _(pva_step_kinds[kind].title);
}

void pva_trace_check(PvaTraceCheck *check, gint64 stated, gint64 rebuilt, const char *format, ...) {
  check->n_compared++;
  if (stated == rebuilt || check->n_mismatches++ > 0)
    return;
  va_list args;
  va_start(args, format);
  g_autofree char *what = g_strdup_vprintf(format, args);
  va_end(args);
  g_snprintf(check->first_mismatch, sizeof check->first_mismatch, _("%s: stated as %s, but rebuilt as %s"), what,
             pva_exact(PVA_UNIT_COUNT, stated).text, pva_exact(PVA_UNIT_COUNT, rebuilt).text);
}

guint32 pva_lane_next_between(const PvaLane *lane, guint32 index, gint64 from, gint64 to) {
  while (index < lane->events->len) {
    const Chunk *chunk = &g_array_index(lane->chunks, Chunk, index / EVENTS_PER_CHUNK);
    const PvaEvent *event = pva_lane_event(lane, index);
    if (chunk->to <= from || chunk->from >= to)
      index += EVENTS_PER_CHUNK - index % EVENTS_PER_CHUNK;
    else if (event->to <= from || event->from >= to)
      index++;
    else
      return index;
  }
  return PVA_NONE;
}

guint32 pva_lane_count_before(const PvaLane *lane, guint32 step) {
  guint32 low = 0;
  for (guint32 high = lane->events->len; low < high;) {
    guint32 middle = low + (high - low) / 2;
    if (pva_lane_event(lane, middle)->step < step)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

guint32 pva_trace_find_event(const PvaTrace *trace, guint lane_index, guint32 step) {
  const PvaLane *lane = pva_trace_lane(trace, lane_index);
  guint32 index = trace->is_nested ? 0 : pva_lane_count_before(lane, step);
  while (trace->is_nested && index < lane->events->len && pva_lane_event(lane, index)->step != step)
    index++;
  return index < lane->events->len && pva_lane_event(lane, index)->step == step ? index : PVA_NONE;
}

static guint hash_action(gconstpointer data) {
  const PvaAction *action = data;
  return (action->name * 2654435761U + action->program) * 31 + action->kind;
}

static gboolean equal_actions(gconstpointer first, gconstpointer second) {
  const PvaAction *a = first;
  const PvaAction *b = second;
  return a->name == b->name && a->program == b->program && a->kind == b->kind && a->stream_ends == b->stream_ends;
}

static void clear_lane(gpointer data) {
  PvaLane *lane = data;
  g_array_unref(lane->events);
  g_array_unref(lane->chunks);
}

PvaTrace *pva_trace_new(PvaUnit unit, gboolean is_nested) {
  PvaTrace *trace = g_new(PvaTrace, 1);
  *trace = (PvaTrace){
      .unit = unit,
      .is_nested = is_nested,
      .actions = g_array_new(FALSE, FALSE, sizeof(PvaAction)),
      .steps = g_array_new(FALSE, TRUE, sizeof(guint32)),
      .lanes = g_array_new(FALSE, FALSE, sizeof(PvaLane)),
      .runs = g_array_new(FALSE, FALSE, sizeof(PvaRunSpan)),
      .extents = g_array_new(FALSE, TRUE, sizeof(PvaExtent)),
      .strings = pva_strings_new(),
      .action_ids = g_hash_table_new_full(hash_action, equal_actions, g_free, NULL),
  };
  g_array_set_clear_func(trace->lanes, clear_lane);
  for (guint i = 0; i < PVA_N_CYCLE_CLASSES; i++)
    trace->stated_tile_cycles[i] = PVA_MISSING;
  pva_trace_add_action(trace, PVA_STEP_OTHER, NULL, PVA_NONE, 0);
  return trace;
}

guint32 pva_trace_add_action(PvaTrace *trace, PvaStepKind kind, const char *name, guint32 program, guint stream_ends) {
  PvaAction action = {pva_strings_add(trace->strings, name && *name ? name : _(pva_step_kinds[kind].title)), program,
                      kind, stream_ends};
  gpointer id;
  if (g_hash_table_lookup_extended(trace->action_ids, &action, NULL, &id))
    return GPOINTER_TO_UINT(id);
  g_hash_table_insert(trace->action_ids, g_memdup2(&action, sizeof action), GUINT_TO_POINTER(trace->actions->len));
  return g_array_append_val(trace->actions, action)->len - 1;
}

guint pva_trace_add_lane(PvaTrace *trace, const char *title, guint32 device, guint32 tile) {
  PvaLane lane = {.title = pva_strings_keep(trace->strings, title),
                  .device = device,
                  .tile = tile,
                  .events = g_array_new(FALSE, FALSE, sizeof(PvaEvent)),
                  .chunks = g_array_new(FALSE, FALSE, sizeof(Chunk))};
  return g_array_append_val(trace->lanes, lane)->len - 1;
}

static gboolean is_interval(gint64 from, gint64 to) {
  return pva_is_plausible(from) && pva_is_plausible(to) && from <= to;
}

gboolean pva_trace_add_event(PvaTrace *trace, guint lane, PvaEvent event) {
  if (!is_interval(event.from, event.to) || event.step >= trace->steps->len)
    return FALSE;
  g_array_append_val(pva_trace_lane(trace, lane)->events, event);
  return TRUE;
}

gboolean pva_trace_add_nested(PvaTrace *trace, guint lane, guint32 action, gint64 from, gint64 to) {
  if (!is_interval(from, to))
    return FALSE;
  g_array_append_val(trace->steps, action);
  return pva_trace_add_event(trace, lane, (PvaEvent){from, to, trace->steps->len - 1, PVA_NONE});
}

void pva_trace_set_step(PvaTrace *trace, guint32 step, guint32 action) {
  if (step >= trace->steps->len)
    g_array_set_size(trace->steps, step + 1);
  g_array_index(trace->steps, guint32, step) = action;
}

void pva_runs_append(GArray *runs, PvaStrings *strings, PvaRunSpan run) {
  g_autofree char *numbered = run.name && *run.name ? NULL : g_strdup_printf(_("Run %u"), run.id);
  run.name = pva_strings_keep(strings, numbered ? numbered : run.name);
  run.program_name = pva_strings_keep(strings, run.program_name);
  if (is_interval(run.from, run.start) && is_interval(run.start, run.to))
    g_array_append_val(runs, run);
}

static int by_step(gconstpointer a, gconstpointer b) {
  return PVA_COMPARE(((const PvaEvent *)a)->step, ((const PvaEvent *)b)->step);
}

static int outer_first(gconstpointer first, gconstpointer second) {
  const PvaEvent *a = first;
  const PvaEvent *b = second;
  return a->from != b->from ? PVA_COMPARE(a->from, b->from) : PVA_COMPARE(b->to, a->to);
}

static int by_place(gconstpointer first, gconstpointer second) {
  const PvaLane *a = first;
  const PvaLane *b = second;
  return a->device != b->device ? PVA_COMPARE(a->device, b->device) : PVA_COMPARE(a->tile, b->tile);
}

static int by_start(gconstpointer a, gconstpointer b) {
  return PVA_COMPARE(((const PvaRunSpan *)a)->from, ((const PvaRunSpan *)b)->from);
}

static void finish_lane(PvaTrace *trace, PvaLane *lane) {
  GCompareFunc order = trace->is_nested ? outer_first : by_step;
  for (guint32 i = 1; i < lane->events->len; i++) {
    if (order(pva_lane_event(lane, i - 1), pva_lane_event(lane, i)) > 0) {
      g_array_sort(lane->events, order);
      break;
    }
  }
  lane->has_tiles = trace->source.read_tile_cycles != NULL;
  for (guint32 i = 0; i < lane->events->len; i++) {
    const PvaEvent *event = pva_lane_event(lane, i);
    if (i % EVENTS_PER_CHUNK == 0)
      g_array_append_vals(lane->chunks, &(Chunk){event->from, event->to}, 1);
    Chunk *chunk = &g_array_index(lane->chunks, Chunk, i / EVENTS_PER_CHUNK);
    *chunk = (Chunk){MIN(chunk->from, event->from), MAX(chunk->to, event->to)};
    lane->has_tiles &= event->tile_cycles != PVA_NONE;
    trace->duration = MAX(trace->duration, event->to);
    trace->kinds |= 1U << pva_event_action(trace, event)->kind;
  }
  trace->has_tiles |= lane->has_tiles;
  trace->n_events += lane->events->len;
}

void pva_trace_finish(PvaTrace *trace) {
  for (guint i = trace->lanes->len; i-- > 0;)
    if (pva_trace_lane(trace, i)->events->len == 0)
      g_array_remove_index(trace->lanes, i);
  g_array_sort(trace->lanes, by_place);
  g_array_sort(trace->runs, by_start);
  for (guint i = 0; i < trace->lanes->len; i++)
    finish_lane(trace, &g_array_index(trace->lanes, PvaLane, i));
  g_hash_table_remove_all(trace->action_ids);
}

static void serialize_lanes(PvaIndex *index, PvaTrace *trace) {
  guint n_lanes = trace->lanes->len;
  PVA_INDEX_VALUE(index, n_lanes);
  for (guint i = 0; i < n_lanes; i++) {
    if (pva_index_is_loading(index))
      pva_trace_add_lane(trace, NULL, 0, 0);
    PvaLane *lane = &g_array_index(trace->lanes, PvaLane, i);
    pva_index_text(index, trace->strings, &lane->title);
    PVA_INDEX_VALUE(index, lane->device);
    PVA_INDEX_VALUE(index, lane->tile);
    PVA_INDEX_VALUE(index, lane->has_tiles);
    pva_index_array(index, lane->events);
    pva_index_array(index, lane->chunks);
  }
}

gpointer pva_trace_serialize(PvaIndex *index, PvaReport *report, gpointer part) {
  PvaTrace *trace = part ? part : pva_trace_new(PVA_UNIT_CYCLES, FALSE);
  PVA_INDEX_VALUE(index, trace->unit);
  PVA_INDEX_VALUE(index, trace->is_nested);
  PVA_INDEX_VALUE(index, trace->duration);
  PVA_INDEX_VALUE(index, trace->stated_tile_cycles);
  PVA_INDEX_VALUE(index, trace->kinds);
  PVA_INDEX_VALUE(index, trace->has_tiles);
  PVA_INDEX_VALUE(index, trace->n_events);
  pva_index_strings(index, trace->strings);
  pva_index_text(index, trace->strings, &trace->note);
  pva_index_array(index, trace->actions);
  pva_index_array(index, trace->steps);
  pva_index_array(index, trace->extents);
  pva_index_array(index, trace->runs);
  for (guint i = 0; i < trace->runs->len; i++) {
    pva_index_text(index, trace->strings, &g_array_index(trace->runs, PvaRunSpan, i).name);
    pva_index_text(index, trace->strings, &g_array_index(trace->runs, PvaRunSpan, i).program_name);
  }
  serialize_lanes(index, trace);
  return trace;
}

PvaText pva_trace_variant(const PvaTrace *trace) {
  PvaText variant;
  g_snprintf(variant.text, sizeof variant.text, "%zu %u %u", trace->n_events, trace->actions->len,
             pva_strings_count(trace->strings));
  return variant;
}

void pva_trace_free(PvaTrace *trace) {
  if (!trace)
    return;
  g_array_unref(trace->actions);
  g_array_unref(trace->steps);
  g_array_unref(trace->lanes);
  g_array_unref(trace->runs);
  g_array_unref(trace->extents);
  g_hash_table_unref(trace->action_ids);
  pva_strings_free(trace->strings);
  g_free(trace);
}
