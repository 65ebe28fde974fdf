#include "pva/analysis/sql/events.h"

#include <math.h>

#include "pva/base/table-text.h"
#include "pva/io/json-file.h"
#include "pva/model/trace/runs.h"

enum {
  LANE,
  DEVICE,
  TILE,
  STEP,
  NAME,
  KIND,
  OPERATION,
  SCOPE,
  PROGRAM,
  RUN,
  START,
  END,
  CYCLES,
  NANOSECONDS,
  IS_SUMMARY,
  ARGUMENTS
};

/* Events of one lane that are rows in turn. */
typedef struct {
  const PvaLane *lane;
  guint32 first_event;
  PvaRange rows;
} Stretch;

typedef struct {
  PvaSqlRows base;
  const PvaTrace *trace;
  const PvaRunSpan *chosen_run;
  GArray *stretches;
  const Stretch *last_used;
  GString *arguments;
} Events;

static int locate_row(gconstpointer row, gconstpointer stretch) {
  PvaRange rows = ((const Stretch *)stretch)->rows;
  return *(const guint32 *)row < rows.first ? -1 : *(const guint32 *)row >= rows.end;
}

static gboolean is_in_run(const PvaRunSpan *run, const PvaLane *lane, const PvaEvent *event) {
  return lane->is_nested ? event->from >= run->from && event->from < run->to : pva_run_has_step(run, event->step);
}

/* Steps need not start in order, so on an IPU a run has steps, and elsewhere a time. Of runs that overlap, it is the
 * one that started last. */
static guint32 find_run(const Events *self, const PvaLane *lane, const PvaEvent *event) {
  const PvaRunSpan *runs = (const PvaRunSpan *)self->trace->runs->data;
  guint low = 0;
  for (guint high = self->trace->runs->len; low < high;) {
    guint middle = low + (high - low) / 2;
    if (lane->is_nested ? runs[middle].from <= event->from : runs[middle].steps.first <= event->step)
      low = middle + 1;
    else
      high = middle;
  }
  return low > 0 && is_in_run(&runs[low - 1], lane, event) ? runs[low - 1].id : PVA_NONE;
}

static json_object *argument_to_json(const PvaStrings *strings, PvaArgument argument) {
  if (argument.type == PVA_VALUE_TEXT)
    return pva_json_text(pva_strings_get(strings, argument.integer));
  if (argument.type == PVA_VALUE_REAL)
    return isfinite(argument.real) ? json_object_new_double(argument.real) : NULL;
  return argument.type == PVA_VALUE_UNSIGNED ? json_object_new_uint64(argument.integer)
                                             : json_object_new_int64(argument.integer);
}

static PvaSqlValue describe_arguments(Events *self, const PvaEvent *event) {
  const PvaTrace *trace = self->trace;
  PvaArgument list[PVA_MAX_ARGUMENTS];
  guint32 row = pva_step_argument_row(trace, event->step);
  guint n_arguments = row ? pva_arguments_list(&trace->arguments, row, list) : 0;
  if (n_arguments == 0)
    return pva_sql_text(NULL);
  g_autoptr(json_object) object = json_object_new_object();
  for (guint i = 0; i < n_arguments; i++)
    if (list[i].type != PVA_VALUE_ABSENT)
      json_object_object_add(object, pva_strings_get(trace->strings, list[i].key),
                             argument_to_json(trace->strings, list[i]));
  g_string_assign(self->arguments, json_object_to_json_string_ext(object, JSON_C_TO_STRING_NOSLASHESCAPE));
  return (PvaSqlValue){PVA_SQL_TEXT, TRUE, .text = self->arguments->str};
}

static PvaSqlValue text_of(const PvaTrace *trace, guint32 id) {
  return pva_sql_text(id ? pva_strings_get(trace->strings, id) : NULL);
}

static PvaSqlValue get(PvaSqlRows *rows, guint32 row, guint column) {
  Events *self = (Events *)rows;
  if (!self->last_used || !pva_range_has(self->last_used->rows, row))
    self->last_used = bsearch(&row, self->stretches->data, self->stretches->len, sizeof(Stretch), locate_row);
  const PvaTrace *trace = self->trace;
  const PvaLane *lane = self->last_used->lane;
  const PvaEvent *event = pva_lane_event(lane, self->last_used->first_event + (row - self->last_used->rows.first));
  const PvaAction *action = pva_event_action(trace, event);
  switch (column) {
  case LANE:
    return pva_sql_text(lane->title);
  case DEVICE:
    return pva_sql_id(pva_trace_device_number(trace, lane->device));
  case TILE:
    return pva_sql_id(lane->tile);
  case STEP:
    return pva_sql_id(event->step);
  case NAME:
    return text_of(trace, action->label ? action->label : action->name);
  case KIND:
    return pva_sql_text(pva_step_kinds[action->kind].key);
  case OPERATION:
    return text_of(trace, action->operation);
  case SCOPE:
    return text_of(trace, action->scope);
  case PROGRAM:
    return pva_sql_id(action->program);
  case RUN:
    return pva_sql_id(self->chosen_run ? self->chosen_run->id : find_run(self, lane, event));
  case START:
    return pva_sql_integer(event->from);
  case END:
    return pva_sql_integer(event->to);
  case IS_SUMMARY:
    return pva_sql_integer(lane->is_summary);
  case ARGUMENTS:
    return describe_arguments(self, event);
  default: {
    gboolean is_known = (column == CYCLES) == (trace->unit == PVA_UNIT_CYCLES) && !pva_event_overflowed(trace, event);
    return pva_sql_integer(is_known ? pva_event_time(trace, event) : PVA_MISSING);
  }
  }
}

static void free_events(PvaSqlRows *rows) {
  Events *self = (Events *)rows;
  g_array_unref(self->stretches);
  g_string_free(self->arguments, TRUE);
  g_free(self);
}

/* A nested lane is in the order of time, so there too a run's events lie together. */
static PvaRange events_of(const PvaRunSpan *run, const PvaLane *lane) {
  PvaRange range = pva_run_events(run, lane);
  while (run && range.first < range.end && !is_in_run(run, lane, pva_lane_event(lane, range.first)))
    range.first++;
  while (run && range.first < range.end && !is_in_run(run, lane, pva_lane_event(lane, range.end - 1)))
    range.end--;
  return range;
}

PvaSqlRows *pva_sql_events(PvaReport *report, GError **error) {
  const PvaTrace *trace = pva_report_trace(report, error);
  if (!trace)
    return NULL;
  Events *self = g_new(Events, 1);
  *self = (Events){{0, get, free_events},
                   trace,
                   pva_report_chosen_run(report),
                   g_array_new(FALSE, FALSE, sizeof(Stretch)),
                   .arguments = g_string_new("")};
  for (guint n = 0; n < trace->lanes->len; n++) {
    PvaRange events = events_of(self->chosen_run, pva_trace_lane(trace, n));
    guint32 first_row = self->base.n_rows;
    self->base.n_rows += events.end - events.first;
    Stretch stretch = {pva_trace_lane(trace, n), events.first, {first_row, self->base.n_rows}};
    if (events.end > events.first)
      g_array_append_val(self->stretches, stretch);
  }
  return &self->base;
}
