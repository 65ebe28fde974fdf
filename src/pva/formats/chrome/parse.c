#include "pva/formats/chrome/parse.h"

#include <math.h>

#include "pva/formats/chrome/json-scanner.h"

/* Times since 1970 fit, and so do their differences. */
#define MAX_MICROSECONDS 4e15
#define EVENTS_PER_PROGRESS 4096

typedef struct {
  JsonScanner *json;
  PvaEventLog *log;
  PvaStrings *strings;
  PvaKeyMap processes; /* by pid */
  PvaKeyMap threads;   /* by pid and tid */
  PvaKeyMap counters;  /* by pid and name */
} Parser;

/* A double would lose the nanoseconds of a time since 1970. */
typedef struct {
  gint64 microseconds; /* missing for what is no time */
  gint64 picoseconds;  /* to be added */
} Time;

typedef struct {
  char phase;
  guint32 name; /* this and the next two are in the strings, since an id can be a text */
  guint32 pid;
  guint32 tid;
  Time start;
  Time duration;
  guint n_arguments;
  PvaArgument *arguments;
} Event;

static Time parse_time(JsonValue value) {
  Time time = {0};
  const char *at = value.text;
  const char *end = at + value.length;
  for (; at < end && g_ascii_isdigit(*at) && time.microseconds < MAX_MICROSECONDS; at++)
    time.microseconds = time.microseconds * 10 + (*at - '0');
  if (at < end && *at == '.')
    for (gint64 weight = 100000; ++at < end && g_ascii_isdigit(*at); weight /= 10)
      time.picoseconds += (*at - '0') * weight;
  if (at == end && value.length > 0 && time.microseconds < MAX_MICROSECONDS)
    return time;
  char *rest;
  double number = g_ascii_strtod(value.text, &rest);
  return rest == end && value.length > 0 && fabs(number) < MAX_MICROSECONDS
             ? (Time){floor(number), llround((number - floor(number)) * 1e6)}
             : (Time){PVA_MISSING};
}

static gint64 nanoseconds_of(Time time) {
  return time.microseconds * 1000 + (time.picoseconds + 500) / 1000;
}

/* XLA writes its numbers as strings. One that would not be written back the same stays a text. */
static gboolean parse_integer(JsonValue value, PvaArgument *argument) {
  gboolean is_negative = *value.text == '-';
  guint64 number = 0;
  if (value.length <= (gsize)is_negative || (value.text[is_negative] == '0' && value.length > 1))
    return FALSE;
  for (gsize i = is_negative; i < value.length; i++)
    if (!g_ascii_isdigit(value.text[i]) || !g_uint64_checked_mul(&number, number, 10) ||
        !g_uint64_checked_add(&number, number, value.text[i] - '0'))
      return FALSE;
  argument->type = number > G_MAXINT64 ? PVA_VALUE_UNSIGNED : PVA_VALUE_INTEGER;
  argument->integer = (gint64)(is_negative ? -number : number);
  return !is_negative || number <= G_MAXINT64;
}

static PvaArgument read_argument(Parser *parser, guint32 key) {
  JsonValue value = json_read(parser->json);
  PvaArgument argument = {key};
  if (parse_integer(value, &argument))
    return argument;
  char *rest = NULL;
  double real = value.is_string || *value.text == '[' ? 0 : g_ascii_strtod(value.text, &rest);
  if (rest == value.text + value.length && isfinite(real))
    return (PvaArgument){key, PVA_VALUE_REAL, .real = real};
  return (PvaArgument){key, PVA_VALUE_TEXT, .integer = json_intern(value, parser->strings)};
}

static void read_arguments(Parser *parser, Event *event) {
  for (guint n = 0; json_next(parser->json, '}', n); n++) {
    guint32 key = json_intern(json_read(parser->json), parser->strings);
    json_expect(parser->json, ':');
    PvaArgument argument = read_argument(parser, key);
    if (event->n_arguments < PVA_MAX_ARGUMENTS)
      event->arguments[event->n_arguments++] = argument;
  }
}

static void read_member(Parser *parser, Event *event) {
  JsonScanner *json = parser->json;
  JsonValue key = json_read(json);
  gboolean is_phase = json_is(key, "ph");
  gboolean is_arguments = json_is(key, "args");
  Time *time = json_is(key, "ts") ? &event->start : json_is(key, "dur") ? &event->duration : NULL;
  guint32 *text = json_is(key, "name")  ? &event->name
                  : json_is(key, "pid") ? &event->pid
                  : json_is(key, "tid") ? &event->tid
                                        : NULL;
  json_expect(json, ':');
  if (is_arguments && json_take(json, '{')) {
    read_arguments(parser, event);
    return;
  }
  JsonValue value = json_read(json);
  if (is_phase)
    event->phase = *value.text;
  else if (time)
    *time = parse_time(value);
  else if (text)
    *text = json_intern(value, parser->strings);
}

static guint32 find_process(Parser *parser, const Event *event) {
  guint32 *process = pva_key_map_at(&parser->processes, event->pid);
  if (*process == PVA_NONE)
    *process = pva_log_add_process(parser->log);
  return *process;
}

static guint32 find_thread(Parser *parser, const Event *event) {
  guint32 *thread = pva_key_map_at(&parser->threads, pva_key_pair(event->pid, event->tid));
  if (*thread == PVA_NONE)
    *thread = pva_log_add_thread(parser->log, find_process(parser, event));
  return *thread;
}

static void add_metadata(Parser *parser, const Event *event) {
  guint32 thread = find_thread(parser, event);
  const char *what = pva_strings_get(parser->strings, event->name);
  g_autofree char *name = event->n_arguments ? pva_argument_text(parser->strings, event->arguments[0]) : g_strdup("");
  if (g_str_equal(what, "thread_name"))
    pva_log_thread(parser->log, thread)->name = pva_strings_keep(parser->strings, name);
  else if (g_str_equal(what, "process_name"))
    pva_log_name_process(parser->log, find_process(parser, event), name);
}

/* Each argument is a counter of its own. */
static void add_samples(Parser *parser, const Event *event) {
  PvaTrace *trace = parser->log->trace;
  for (const PvaArgument *value = event->arguments; value < event->arguments + event->n_arguments; value++) {
    if (value->type != PVA_VALUE_INTEGER && value->type != PVA_VALUE_REAL)
      continue;
    g_autofree char *name =
        g_strjoin(" ", pva_strings_get(trace->strings, event->name),
                  event->n_arguments > 1 ? pva_strings_get(trace->strings, value->key) : NULL, NULL);
    guint32 *counter =
        pva_key_map_at(&parser->counters, pva_key_pair(event->pid, pva_strings_add(trace->strings, name)));
    if (*counter == PVA_NONE) {
      *counter = trace->counters->len;
      pva_trace_add_counter(trace, PVA_NONE, name, PVA_UNIT_COUNT);
    }
    PvaSample sample = {nanoseconds_of(event->start), value->type == PVA_VALUE_REAL ? value->real : value->integer};
    g_array_append_val(pva_trace_counter(trace, *counter)->samples, sample);
  }
}

static void add_span(Parser *parser, const Event *event) {
  Time end = {event->start.microseconds + event->duration.microseconds,
              event->start.picoseconds + event->duration.picoseconds};
  PvaLogEvent span = {nanoseconds_of(event->start), nanoseconds_of(end), event->name,
                      .thread = find_thread(parser, event),
                      .arguments = pva_arguments_add(&parser->log->trace->arguments, event->name, event->arguments,
                                                     event->n_arguments)};
  g_array_append_val(parser->log->events, span);
}

static void read_event(Parser *parser) {
  PvaArgument arguments[PVA_MAX_ARGUMENTS];
  Event event = {.start = {PVA_MISSING}, .arguments = arguments};
  if (!json_take(parser->json, '{')) {
    json_read(parser->json);
    return;
  }
  for (guint n = 0; json_next(parser->json, '}', n); n++)
    read_member(parser, &event);
  if (parser->json->error)
    return;
  if (event.phase == 'M')
    add_metadata(parser, &event);
  else if (event.phase != 'X' && event.phase != 'C')
    return;
  else if (event.start.microseconds == PVA_MISSING ||
           !pva_is_plausible(pva_multiply(event.duration.microseconds, 1000)))
    parser->log->n_unusable++;
  else
    (event.phase == 'X' ? add_span : add_samples)(parser, &event);
}

/* Leaves the scanner in the array of events. */
static gboolean find_events(JsonScanner *json) {
  if (json_take(json, '['))
    return TRUE;
  json_expect(json, '{');
  for (guint n = 0; json_next(json, '}', n); n++) {
    gboolean is_events = json_is(json_read(json), "traceEvents");
    if (json_expect(json, ':') && is_events)
      return json_expect(json, '[');
    json_read(json);
  }
  return !json->error && pva_fail(&json->error, PVA_ERROR_DAMAGED, _("“%s” is no trace: it has no “traceEvents”."),
                                  pva_file_name(json->file));
}

gboolean chrome_parse(PvaFile *file, PvaEventLog *log, GError **error) {
  g_autoptr(PvaFile) plain = pva_file_decompress(file, error);
  if (!plain)
    return FALSE;
  g_auto(JsonScanner) json = {0};
  json_scanner_init(&json, plain);
  Parser parser = {&json, log, log->trace->strings};
  guint n_before = log->events->len;
  find_events(&json);
  for (guint n = 0; json_next(&json, ']', n); n++) {
    read_event(&parser);
    if (n % EVENTS_PER_PROGRESS == 0)
      pva_report_set_progress(log->report, json_progress(&json));
  }
  pva_key_map_clear(&parser.processes);
  pva_key_map_clear(&parser.threads);
  pva_key_map_clear(&parser.counters);
  if (!pva_file_check(file, error))
    return FALSE;
  gboolean is_damaged = g_error_matches(json.error, PVA_ERROR, PVA_ERROR_DAMAGED) ||
                        g_error_matches(json.error, PVA_ERROR, PVA_ERROR_LIMIT);
  if (json.error && (!is_damaged || log->events->len == n_before)) {
    g_propagate_error(error, g_steal_pointer(&json.error));
    return FALSE;
  }
  pva_report_warn_of(log->report, json.error);
  return TRUE;
}
