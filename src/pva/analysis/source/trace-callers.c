#include "pva/analysis/source/trace-callers.h"

#include "pva/model/debug/describe.h"
#include "pva/model/trace/measured.h"

#define MAX_FRAME_BYTES 4096

/* In the order of pva_source_arguments. */
typedef enum { KEY_PYTHON, KEY_SOURCE, KEY_SOURCE_STACK, KEY_CALL_STACK, N_KEYS } Key;

struct PvaCallers {
  const PvaTrace *trace;
  guint32 keys[N_KEYS]; /* in the trace's strings; may be PVA_NONE */
  GArray *frames;       /* PvaFrame */
  GArray *ranges;       /* PvaRange, in `frames` */
  PvaKeyMap by_text;    /* from the id of a text to its range */
  guint32 *callers;     /* by step: the event around it, or the one that launched it. NULL where none has frames */
  gboolean has_call_events;
  PvaStrings *strings;
};

static gpointer compile_pattern(gpointer unused) {
  return g_regex_new("^(?|(.+)\\((\\d{1,9})\\): (.*)|(.+?):(\\d{1,9})(?::\\d+)?(?: \\((.*)\\))?)$", 0, 0, NULL);
}

void pva_frames_parse(const char *text, PvaStrings *strings, GArray *frames) {
  static GOnce once = G_ONCE_INIT;
  g_auto(GStrv) parts = g_strsplit_set(text, "\n;", PVA_MAX_NESTING);
  for (char **part = parts; *part; part++) {
    g_autoptr(GMatchInfo) match = NULL;
    if (strlen(*part) > MAX_FRAME_BYTES || !g_regex_match(g_once(&once, compile_pattern, NULL), *part, 0, &match))
      continue;
    g_auto(GStrv) fields = g_match_info_fetch_all(match);
    PvaFrame frame = {pva_strings_keep(strings, fields[1]),
                      fields[3] && *fields[3] ? pva_strings_keep(strings, fields[3]) : NULL,
                      g_ascii_strtoull(fields[2], NULL, 10)};
    g_array_append_val(frames, frame);
  }
}

static guint32 text_id(const PvaTrace *trace, guint32 step, guint32 key) {
  if (key == PVA_NONE)
    return 0;
  PvaArgument argument = pva_arguments_find(&trace->arguments, pva_step_argument_row(trace, step), key);
  return argument.type == PVA_VALUE_TEXT ? argument.integer : 0;
}

const char *pva_step_argument_text(const PvaTrace *trace, guint32 step, const char *key) {
  guint32 id = text_id(trace, step, pva_strings_find(trace->strings, key));
  return id ? pva_strings_get(trace->strings, id) : NULL;
}

static void parse_once(PvaCallers *self, guint32 id) {
  if (!id || pva_key_map_get(&self->by_text, id) != PVA_NONE)
    return;
  PvaRange range = {self->frames->len};
  pva_frames_parse(pva_strings_get(self->trace->strings, id), self->strings, self->frames);
  range.end = self->frames->len;
  *pva_key_map_at(&self->by_text, id) = g_array_append_val(self->ranges, range)->len - 1;
}

static PvaRange frames_of(const PvaCallers *self, guint32 id) {
  guint32 index = pva_key_map_get(&self->by_text, id);
  return index == PVA_NONE ? (PvaRange){0} : g_array_index(self->ranges, PvaRange, index);
}

static PvaRange frames_in(const PvaCallers *self, guint32 step, Key key) {
  return frames_of(self, text_id(self->trace, step, self->keys[key]));
}

/* The innermost event of `lane` around a time, or PVA_NONE. */
static guint32 event_around(const PvaLane *lane, const guint32 *parents, gint64 time) {
  guint32 low = 0;
  for (guint32 high = lane->events->len; low < high;) {
    guint32 middle = low + (high - low) / 2;
    if (pva_lane_event(lane, middle)->from <= time)
      low = middle + 1;
    else
      high = middle;
  }
  guint32 event = low - 1;
  while (event != PVA_NONE && pva_lane_event(lane, event)->to <= time)
    event = parents[event];
  return event;
}

/* Without a GPU, a thread's operators are the work, and have a lane of their own beside its Python calls. */
static void link_operators(PvaCallers *self, const PvaLane *host, const guint32 *parents) {
  for (guint l = 0; self->trace->device_kind == PVA_DEVICE_CPU && l < self->trace->lanes->len; l++) {
    const PvaLane *lane = pva_trace_lane(self->trace, l);
    if (lane->device == PVA_NONE || lane->origin.process != host->origin.process ||
        lane->origin.tid != host->origin.tid)
      continue;
    for (guint32 i = 0; i < lane->events->len; i++) {
      guint32 *caller = &self->callers[pva_lane_event(lane, i)->step];
      guint32 around = *caller == PVA_NONE ? event_around(host, parents, pva_lane_event(lane, i)->from) : PVA_NONE;
      *caller = around == PVA_NONE ? *caller : pva_lane_event(host, around)->step;
    }
  }
}

/* The host's lanes come last, so those of the devices are linked by then. */
static void link_callers(PvaCallers *self) {
  const PvaTrace *trace = self->trace;
  self->callers = pva_nones_new(trace->steps->len);
  for (guint l = 0; l < trace->lanes->len; l++) {
    const PvaLane *lane = pva_trace_lane(trace, l);
    if (!lane->is_nested || (lane->device != PVA_NONE && trace->device_kind != PVA_DEVICE_CPU))
      continue;
    g_autofree guint32 *parents = pva_lane_parents(lane);
    for (guint32 i = 0; i < lane->events->len; i++)
      if (parents[i] != PVA_NONE)
        self->callers[pva_lane_event(lane, i)->step] = pva_lane_event(lane, parents[i])->step;
    if (lane->device == PVA_NONE)
      link_operators(self, lane, parents);
  }
  for (guint i = 0; i < trace->flows->len; i++) {
    PvaStepFlow flow = g_array_index(trace->flows, PvaStepFlow, i);
    if (flow.to < trace->steps->len && flow.from < trace->steps->len && self->callers[flow.to] == PVA_NONE)
      self->callers[flow.to] = flow.from;
  }
}

static gpointer load(PvaReport *report, GError **error) {
  const PvaTrace *trace = pva_report_trace(report, error);
  if (!trace)
    return NULL;
  PvaCallers *self = g_new(PvaCallers, 1);
  *self = (PvaCallers){trace, .frames = g_array_new(FALSE, FALSE, sizeof(PvaFrame)),
                       .ranges = g_array_new(FALSE, FALSE, sizeof(PvaRange)), .strings = pva_strings_new()};
  for (guint32 id = 0; id < trace->actions->len; id++) {
    const PvaAction *action = pva_trace_action(trace, id);
    if (action->kind == PVA_STEP_HOST && strstr(pva_action_name(trace, action), ".py("))
      parse_once(self, action->name);
  }
  self->has_call_events = self->frames->len > 0;
  for (Key key = 0; key < N_KEYS; key++) {
    self->keys[key] = pva_strings_find(trace->strings, pva_source_arguments[key]);
    for (guint32 step = 0; self->keys[key] != PVA_NONE && step < trace->steps->len; step++)
      parse_once(self, text_id(trace, step, self->keys[key]));
  }
  if (self->has_call_events || self->keys[KEY_CALL_STACK] != PVA_NONE)
    link_callers(self);
  return self;
}

static void free_callers(gpointer data) {
  g_autofree PvaCallers *self = data;
  g_array_unref(self->frames);
  g_array_unref(self->ranges);
  pva_key_map_clear(&self->by_text);
  g_free(self->callers);
  pva_strings_free(self->strings);
}

const PvaCallers *pva_report_callers(PvaReport *report) {
  static const PvaPart part = {N_("Finding the source lines"), load, free_callers, .is_same_for_all_runs = TRUE};
  const PvaCallers *callers = pva_report_has(report, PVA_HAS_TRACE) ? pva_report_get(report, &part, NULL) : NULL;
  return callers && callers->frames->len > 0 ? callers : NULL;
}

gboolean pva_callers_name_functions(const PvaCallers *self) {
  return self->has_call_events;
}

static void append_range(const PvaCallers *self, PvaRange range, GArray *frames) {
  if (range.end > range.first)
    g_array_append_vals(frames, &g_array_index(self->frames, PvaFrame, range.first), range.end - range.first);
}

void pva_callers_append_stack(const PvaCallers *self, guint32 step, GArray *frames) {
  if (step >= self->trace->steps->len)
    return;
  append_range(self, frames_in(self, step, KEY_SOURCE_STACK), frames);
  for (guint depth = 0; self->callers && step != PVA_NONE && depth < PVA_MAX_NESTING; depth++) {
    PvaRange whole = frames_in(self, step, KEY_CALL_STACK);
    append_range(self, whole, frames);
    append_range(self, frames_of(self, pva_step_action(self->trace, step)->name), frames);
    step = whole.end > whole.first ? PVA_NONE : self->callers[step];
  }
}

PvaFrame pva_callers_source(const PvaCallers *self, guint32 step) {
  PvaFrame in_package = {0};
  g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(PvaFrame));
  for (Key key = KEY_PYTHON; step < self->trace->steps->len && key <= KEY_SOURCE; key++)
    append_range(self, frames_in(self, step, key), frames);
  if (frames->len == 0 || pva_file_owner(g_array_index(frames, PvaFrame, 0).file) != PVA_OWNER_USER)
    pva_callers_append_stack(self, step, frames);
  for (guint i = 0; i < frames->len; i++) {
    PvaFrame frame = g_array_index(frames, PvaFrame, i);
    PvaFileOwner owner = pva_file_owner(frame.file);
    if (owner == PVA_OWNER_USER)
      return frame;
    in_package = owner == PVA_OWNER_PACKAGE && !in_package.file ? frame : in_package;
  }
  return in_package;
}
