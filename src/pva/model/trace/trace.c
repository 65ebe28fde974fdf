#include "pva/model/trace/trace.h"

#include "pva/base/names.h"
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
  guint32 index = lane->is_nested ? 0 : pva_lane_count_before(lane, step);
  while (lane->is_nested && index < lane->events->len && pva_lane_event(lane, index)->step != step)
    index++;
  return index < lane->events->len && pva_lane_event(lane, index)->step == step ? index : PVA_NONE;
}

static void clear_counter(gpointer counter) {
  g_array_unref(((PvaCounter *)counter)->samples);
}

static void clear_lane(gpointer data) {
  PvaLane *lane = data;
  g_array_unref(lane->events);
  g_array_unref(lane->copy_ends);
  g_array_unref(lane->chunks);
}

PvaTrace *pva_trace_new(PvaUnit unit) {
  PvaTrace *trace = g_new(PvaTrace, 1);
  *trace = (PvaTrace){
      .unit = unit,
      .actions = g_array_new(FALSE, FALSE, sizeof(PvaAction)),
      .steps = g_array_new(FALSE, TRUE, sizeof(guint32)),
      .tracks = g_array_new(FALSE, FALSE, sizeof(PvaTrack)),
      .lanes = g_array_new(FALSE, FALSE, sizeof(PvaLane)),
      .counters = g_array_new(FALSE, FALSE, sizeof(PvaCounter)),
      .flows = g_array_new(FALSE, FALSE, sizeof(PvaStepFlow)),
      .runs = g_array_new(FALSE, FALSE, sizeof(PvaRunSpan)),
      .extents = g_array_new(FALSE, TRUE, sizeof(PvaExtent)),
      .argument_rows = g_array_new(FALSE, TRUE, sizeof(guint32)),
      .held_at_peaks = g_array_new(FALSE, FALSE, sizeof(PvaAllocations)),
      .iterations = g_array_new(FALSE, FALSE, sizeof(PvaIteration)),
      .strings = pva_strings_new(),
      .device_numbers = g_array_new(FALSE, TRUE, sizeof(guint32)),
      .warnings = g_array_new(FALSE, FALSE, sizeof(guint32)),
      .device_bytes = PVA_MISSING,
  };
  pva_arguments_init(&trace->arguments);
  g_array_set_clear_func(trace->counters, clear_counter);
  g_array_set_clear_func(trace->lanes, clear_lane);
  for (guint i = 0; i < PVA_N_CYCLE_CLASSES; i++)
    trace->stated_tile_cycles[i] = PVA_MISSING;
  pva_trace_add_action(trace, PVA_STEP_OTHER, NULL, PVA_NONE, 0);
  return trace;
}

guint32 pva_trace_add_action(PvaTrace *trace, PvaStepKind kind, const char *name, guint32 program, guint stream_ends) {
  PvaAction action = {pva_strings_add(trace->strings, name && *name ? name : _(pva_step_kinds[kind].title)), program,
                      kind, stream_ends};
  guint64 key = pva_key_mix(pva_key_mix(0, pva_key_pair(action.name, program)), pva_key_pair(kind, stream_ends));
  guint32 *id = pva_key_map_at(&trace->action_ids, key);
  if (*id == PVA_NONE)
    *id = g_array_append_val(trace->actions, action)->len - 1;
  return *id;
}

void pva_trace_name_parts(PvaTrace *trace, guint32 id, const char *label, const char *operation, const char *scope) {
  PvaAction *action = &g_array_index(trace->actions, PvaAction, id);
  action->label = pva_strings_add(trace->strings, label);
  action->operation = pva_strings_add(trace->strings, operation);
  action->scope = pva_strings_add(trace->strings, scope);
}

guint32 pva_trace_add_track(PvaTrace *trace, guint32 parent, const char *name) {
  guint32 *id = pva_key_map_at(&trace->track_ids, pva_key_pair(parent, pva_strings_add(trace->strings, name)));
  if (*id == PVA_NONE)
    *id = g_array_append_vals(trace->tracks, &(PvaTrack){pva_strings_keep(trace->strings, name), parent}, 1)->len - 1;
  return *id;
}

guint pva_trace_add_lane(PvaTrace *trace, PvaLane lane) {
  g_autoptr(GString) title = g_string_new(lane.name);
  /* Tiles are numbered across all devices, so the number says where one is. */
  for (guint32 id = lane.parent; id != PVA_NONE && lane.tile == PVA_NONE; id = pva_trace_track(trace, id)->parent)
    g_string_prepend(g_string_prepend(title, ": "), pva_trace_track(trace, id)->name);
  lane.name = pva_strings_keep(trace->strings, lane.name);
  lane.title = pva_strings_keep(trace->strings, title->str);
  lane.events = g_array_new(FALSE, FALSE, sizeof(PvaEvent));
  lane.copy_ends = g_array_new(FALSE, FALSE, sizeof(PvaCopyEnd));
  lane.chunks = g_array_new(FALSE, FALSE, sizeof(Chunk));
  return g_array_append_val(trace->lanes, lane)->len - 1;
}

void pva_trace_add_counter(PvaTrace *trace, const char *name, PvaUnit unit) {
  PvaCounter counter = {pva_strings_keep(trace->strings, name),      PVA_NONE, unit, PVA_NONE, 0,
                        g_array_new(FALSE, FALSE, sizeof(PvaSample))};
  g_array_append_val(trace->counters, counter);
}

static gboolean is_interval(gint64 from, gint64 to) {
  return from >= 0 && from <= to && to < PVA_MAX_TIME;
}

gboolean pva_trace_add_event(PvaTrace *trace, guint lane, guint32 step, gint64 from, gint64 to, guint32 tile_cycles) {
  if (!is_interval(from, to) || step >= trace->steps->len)
    return FALSE;
  g_array_append_vals(pva_trace_lane(trace, lane)->events, &(PvaEvent){from, to, step, tile_cycles}, 1);
  return TRUE;
}

gboolean pva_trace_add_nested(PvaTrace *trace, guint lane, guint32 action, gint64 from, gint64 to) {
  if (!is_interval(from, to))
    return FALSE;
  g_array_append_val(trace->steps, action);
  return pva_trace_add_event(trace, lane, trace->steps->len - 1, from, to, PVA_NONE);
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

static int by_device(gconstpointer first, gconstpointer second) {
  const PvaLane *a = first;
  const PvaLane *b = second;
  if (a->device != b->device)
    return PVA_COMPARE(a->device, b->device);
  return a->parent != b->parent ? PVA_COMPARE(a->parent, b->parent) : PVA_COMPARE(a->tile, b->tile);
}

static int by_time(gconstpointer a, gconstpointer b) {
  return PVA_COMPARE(((const PvaSample *)a)->time, ((const PvaSample *)b)->time);
}

static int by_start(gconstpointer a, gconstpointer b) {
  return PVA_COMPARE(((const PvaRunSpan *)a)->from, ((const PvaRunSpan *)b)->from);
}

static void finish_lane(PvaTrace *trace, PvaLane *lane) {
  GCompareFunc order = lane->is_nested ? outer_first : by_step;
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
  g_array_sort(trace->lanes, by_device);
  g_array_sort(trace->runs, by_start);
  for (guint i = 0; i < trace->lanes->len; i++)
    finish_lane(trace, &g_array_index(trace->lanes, PvaLane, i));
  for (guint i = 0; i < trace->counters->len; i++)
    g_array_sort(pva_trace_counter(trace, i)->samples, by_time);
  pva_key_map_clear(&trace->action_ids);
  pva_key_map_clear(&trace->track_ids);
}

static void serialize_tracks(PvaIndex *index, PvaTrace *trace) {
  pva_index_array(index, trace->tracks);
  for (guint i = 0; i < trace->tracks->len; i++)
    pva_index_text(index, trace->strings, &g_array_index(trace->tracks, PvaTrack, i).name);
  guint n_counters = trace->counters->len;
  PVA_INDEX_VALUE(index, n_counters);
  for (guint i = 0; i < n_counters; i++) {
    if (pva_index_is_loading(index))
      pva_trace_add_counter(trace, NULL, PVA_UNIT_COUNT);
    PvaCounter *counter = &g_array_index(trace->counters, PvaCounter, i);
    pva_index_text(index, trace->strings, &counter->name);
    PVA_INDEX_VALUE(index, counter->parent);
    PVA_INDEX_VALUE(index, counter->unit);
    PVA_INDEX_VALUE(index, counter->device);
    PVA_INDEX_VALUE(index, counter->peak);
    PVA_INDEX_VALUE(index, counter->highest);
    PVA_INDEX_VALUE(index, counter->fragmentation);
    pva_index_array(index, counter->samples);
  }
}

static void serialize_lanes(PvaIndex *index, PvaTrace *trace) {
  guint n_lanes = trace->lanes->len;
  PVA_INDEX_VALUE(index, n_lanes);
  for (guint i = 0; i < n_lanes; i++) {
    if (pva_index_is_loading(index))
      pva_trace_add_lane(trace, (PvaLane){.parent = PVA_NONE});
    PvaLane *lane = &g_array_index(trace->lanes, PvaLane, i);
    pva_index_text(index, trace->strings, &lane->name);
    pva_index_text(index, trace->strings, &lane->title);
    PVA_INDEX_VALUE(index, lane->parent);
    PVA_INDEX_VALUE(index, lane->is_nested);
    PVA_INDEX_VALUE(index, lane->is_summary);
    PVA_INDEX_VALUE(index, lane->device);
    PVA_INDEX_VALUE(index, lane->tile);
    PVA_INDEX_VALUE(index, lane->has_tiles);
    PVA_INDEX_VALUE(index, lane->origin);
    pva_index_text(index, trace->strings, &lane->origin.process_name);
    pva_index_array(index, lane->events);
    pva_index_array(index, lane->copy_ends);
    pva_index_array(index, lane->chunks);
  }
}

gpointer pva_trace_serialize(PvaIndex *index, PvaReport *report, gpointer part) {
  PvaTrace *trace = part ? part : pva_trace_new(PVA_UNIT_CYCLES);
  PVA_INDEX_VALUE(index, trace->unit);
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
  pva_index_text(index, trace->strings, &trace->device_name);
  PVA_INDEX_VALUE(index, trace->device_kind);
  PVA_INDEX_VALUE(index, trace->device_bytes);
  PVA_INDEX_VALUE(index, trace->n_ranks);
  PVA_INDEX_VALUE(index, trace->n_job_ranks);
  PVA_INDEX_VALUE(index, trace->is_of_xla);
  pva_index_array(index, trace->warnings);
  pva_index_array(index, trace->device_numbers);
  pva_index_array(index, trace->held_at_peaks);
  pva_index_array(index, trace->iterations);
  pva_index_array(index, trace->flows);
  pva_index_array(index, trace->argument_rows);
  pva_arguments_serialize(index, &trace->arguments);
  pva_index_array(index, trace->runs);
  for (guint i = 0; i < trace->runs->len; i++) {
    pva_index_text(index, trace->strings, &g_array_index(trace->runs, PvaRunSpan, i).name);
    pva_index_text(index, trace->strings, &g_array_index(trace->runs, PvaRunSpan, i).program_name);
  }
  serialize_tracks(index, trace);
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
  g_array_unref(trace->tracks);
  g_array_unref(trace->lanes);
  g_array_unref(trace->counters);
  g_array_unref(trace->flows);
  g_array_unref(trace->held_at_peaks);
  g_array_unref(trace->iterations);
  g_array_unref(trace->device_numbers);
  g_array_unref(trace->warnings);
  g_array_unref(trace->runs);
  g_array_unref(trace->extents);
  g_array_unref(trace->argument_rows);
  pva_arguments_clear(&trace->arguments);
  pva_key_map_clear(&trace->action_ids);
  pva_key_map_clear(&trace->track_ids);
  pva_strings_free(trace->strings);
  g_free(trace);
}
