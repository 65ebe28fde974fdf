#include "pva/formats/events/chrome-parser.h"

#include <math.h>

#include "pva/base/names.h"
#include "pva/formats/events/json-scanner.h"
#include "pva/io/json-file.h"

/* Times since 1970 fit, and so do their differences. */
#define MAX_MICROSECONDS 4e15
#define EVENTS_PER_PROGRESS 4096
/* XLA's profiler writes no more events than this to its JSON. */
#define XLA_EVENT_LIMIT 1000000

typedef struct {
  JsonScanner *json;
  PvaEventLog *log;
  PvaStrings *strings;
  PvaKeyMap processes; /* by pid */
  PvaKeyMap threads;   /* by pid and tid */
  PvaKeyMap open;      /* by thread, or by an asynchronous event's id: the last event that has begun and not ended */
  guint32 category_key;
  JsonTexts texts;
} Parser;

/* A double would lose the nanoseconds of a time since 1970. */
typedef struct {
  gint64 microseconds; /* missing for what is no time */
  gint64 picoseconds;  /* to be added */
} Time;

typedef struct {
  char phase;
  guint32 name; /* this and the next four are in the strings, since an id can be a text */
  guint32 category;
  guint32 id;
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

/* Takes the line breaks out of an array or an object, with the indentation after them. */
static JsonValue join_lines(JsonValue value) {
  gsize length = 0;
  gboolean is_indentation = FALSE;
  for (gsize i = 0; i < value.length; i++) {
    char c = value.text[i];
    is_indentation = c == '\n' || c == '\r' || (is_indentation && (c == ' ' || c == '\t'));
    if (!is_indentation)
      value.text[length++] = c;
    else if (length > 0 && value.text[length - 1] == ',')
      value.text[length++] = ' ';
  }
  return (JsonValue){value.text, length};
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
  return (PvaArgument){key, PVA_VALUE_TEXT,
                       .integer = json_intern(&parser->texts, value.is_string ? value : join_lines(value))};
}

static void read_arguments(Parser *parser, Event *event) {
  for (guint n = 0; json_next(parser->json, '}', n); n++) {
    guint32 key = json_intern(&parser->texts, json_read(parser->json));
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
  guint32 *text = json_is(key, "name")                                               ? &event->name
                  : json_is(key, "pid")                                              ? &event->pid
                  : json_is(key, "tid")                                              ? &event->tid
                  : json_is(key, "cat")                                              ? &event->category
                  : json_is(key, "id") && event->phase != 's' && event->phase != 'f' ? &event->id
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
    *text = json_intern(&parser->texts, value);
}

/* Missing for an id that is a text. */
static gint64 number_of(const Parser *parser, guint32 id) {
  guint64 number;
  return g_ascii_string_to_unsigned(pva_strings_get(parser->strings, id), 10, 0, G_MAXUINT64, &number, NULL)
             ? (gint64)number
             : PVA_MISSING;
}

static guint32 find_process(Parser *parser, const Event *event) {
  guint32 *process = pva_key_map_at(&parser->processes, event->pid);
  if (*process == PVA_NONE) {
    g_autofree char *name = g_strdup_printf(_("Process %s"), pva_strings_get(parser->strings, event->pid));
    *process = pva_log_add_process(parser->log);
    pva_log_process(parser->log, *process)->pid = number_of(parser, event->pid);
    pva_log_name_process(parser->log, *process, g_strstrip(name));
  }
  return *process;
}

static guint32 find_thread(Parser *parser, const Event *event) {
  guint32 *thread = pva_key_map_at(&parser->threads, pva_key_pair(event->pid, event->tid));
  if (*thread != PVA_NONE)
    return *thread;
  *thread = pva_log_add_thread(parser->log, find_process(parser, event));
  const char *tid = pva_strings_get(parser->strings, event->tid);
  pva_log_thread(parser->log, *thread)->tid = number_of(parser, event->tid);
  if (g_ascii_isalpha(*tid))
    pva_log_thread(parser->log, *thread)->name = tid;
  return *thread;
}

static void add_metadata(Parser *parser, const Event *event) {
  guint32 thread = find_thread(parser, event);
  const char *what = pva_strings_get(parser->strings, event->name);
  g_autofree char *name = event->n_arguments ? pva_argument_text(parser->strings, event->arguments[0]) : g_strdup("");
  if (g_str_equal(what, "thread_name"))
    pva_log_thread(parser->log, thread)->name = pva_strings_keep(parser->strings, g_strstrip(name));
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
    PvaSample sample = {nanoseconds_of(event->start), value->type == PVA_VALUE_REAL ? value->real : value->integer};
    pva_log_add_sample(parser->log, find_process(parser, event), name, PVA_UNIT_COUNT, sample);
  }
}

static void add_span(Parser *parser, Event *event) {
  if (event->category && event->n_arguments < PVA_MAX_ARGUMENTS)
    event->arguments[event->n_arguments++] =
        (PvaArgument){parser->category_key, PVA_VALUE_TEXT, .integer = event->category};
  Time end = {event->start.microseconds + event->duration.microseconds,
              event->start.picoseconds + event->duration.picoseconds};
  PvaLogEvent span = {nanoseconds_of(event->start), nanoseconds_of(end), event->name,
                      .thread = find_thread(parser, event),
                      .arguments = pva_arguments_add(&parser->log->trace->arguments, event->name, event->arguments,
                                                     event->n_arguments)};
  g_array_append_val(parser->log->events, span);
}

/* A span that is written as two events, "B" and "E" or "b" and "e". While it is open, its `action` holds the open span
 * around it. One that never ends has no length. */
static void add_half(Parser *parser, Event *event) {
  gboolean is_asynchronous = g_ascii_islower(event->phase);
  if (is_asynchronous)
    event->tid = pva_strings_add(parser->strings, _("asynchronous"));
  guint32 *open =
      pva_key_map_at(&parser->open, pva_key_mix(pva_key_mix(0, find_thread(parser, event)),
                                                is_asynchronous ? pva_key_pair(event->category, event->id) : 0));
  if (g_ascii_tolower(event->phase) == 'b') {
    add_span(parser, event);
    pva_log_event(parser->log, parser->log->events->len - 1)->action = *open;
    *open = parser->log->events->len - 1;
  } else if (*open != PVA_NONE) {
    PvaLogEvent *span = pva_log_event(parser->log, *open);
    span->to = MAX(nanoseconds_of(event->start), span->from);
    *open = span->action;
  }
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
  else if (!event.phase || !strchr("XiICBEbe", event.phase))
    return;
  else if (event.start.microseconds == PVA_MISSING ||
           !pva_is_plausible(pva_multiply(event.duration.microseconds, 1000)))
    parser->log->n_unusable++;
  else if (event.phase == 'C')
    add_samples(parser, &event);
  else
    (strchr("XiI", event.phase) ? add_span : add_half)(parser, &event);
}

gboolean chrome_is_of_xla(const PvaEventLog *log) {
  for (guint32 id = 0; id < log->processes->len; id++)
    if (strstr(pva_log_process(log, id)->name, "/host:") || pva_log_process(log, id)->ordinal != PVA_NONE)
      return TRUE;
  return FALSE;
}

static void read_events(Parser *parser) {
  PvaEventLog *log = parser->log;
  guint n_before = log->events->len;
  for (guint n = 0; json_next(parser->json, ']', n); n++) {
    read_event(parser);
    if (n % EVENTS_PER_PROGRESS == 0)
      pva_log_set_progress(log, json_progress(parser->json));
  }
  if (log->events->len - n_before == XLA_EVENT_LIMIT && chrome_is_of_xla(log))
    pva_log_warn(log,
                 _("“%s” stops at a million events, which is the profiler’s limit for JSON, so its last runs are "
                   "missing. The xplane.pb that the profiler wrote beside it has them all."),
                 pva_file_name(parser->json->file));
}

static json_object *read_tree(JsonScanner *json) {
  JsonValue value = json_read(json);
  g_autofree char *text = g_strndup(value.text, value.length);
  return json_tokener_parse(text);
}

/* PyTorch lists the GPUs of its host, which are taken to be alike. */
static void read_devices(Parser *parser) {
  PvaTrace *trace = parser->log->trace;
  g_autoptr(json_object) devices = read_tree(parser->json);
  json_object *value;
  if (devices && json_pointer_get(devices, "/0/name", &value) == 0)
    trace->device_name = pva_strings_keep(trace->strings, json_object_get_string(value));
  if (devices && json_pointer_get(devices, "/0/totalGlobalMem", &value) == 0 && json_object_get_int64(value) > 0 &&
      pva_is_plausible(json_object_get_int64(value)))
    trace->device_bytes = json_object_get_int64(value);
}

static void read_rank(Parser *parser) {
  GPtrArray *hosts = parser->log->hosts;
  g_autoptr(json_object) info = read_tree(parser->json);
  json_object *rank;
  if (!json_object_object_get_ex(info, "rank", &rank))
    return;
  g_free(hosts->pdata[hosts->len - 1]);
  hosts->pdata[hosts->len - 1] = g_strdup_printf(_("Rank %d"), json_object_get_int(rank));
  parser->log->trace->n_ranks++;
  parser->log->trace->n_job_ranks = MAX(json_object_get_int(json_object_object_get(info, "world_size")), 0);
}

static void read_object(Parser *parser) {
  JsonScanner *json = parser->json;
  gboolean has_events = FALSE;
  for (guint n = 0; json_next(json, '}', n); n++) {
    JsonValue key = json_read(json);
    gboolean is_events = json_is(key, "traceEvents");
    gboolean is_devices = json_is(key, "deviceProperties");
    gboolean is_rank = json_is(key, "distributedInfo");
    parser->log->is_pytorch |= is_devices || is_rank || json_is(key, "schemaVersion");
    has_events |= is_events;
    json_expect(json, ':');
    if (is_events && json_expect(json, '['))
      read_events(parser);
    else if (is_devices || is_rank)
      (is_devices ? read_devices : read_rank)(parser);
    else
      json_read(json);
  }
  if (!has_events && !json->error)
    pva_fail(&json->error, PVA_ERROR_DAMAGED, _("“%s” is no trace: it has no “traceEvents”."),
             pva_file_name(json->file));
}

gboolean chrome_parse(PvaFile *file, PvaEventLog *log, GError **error) {
  g_auto(JsonScanner) json = {0};
  json_scanner_init(&json, file);
  Parser parser = {&json, log, log->trace->strings, .category_key = pva_strings_add(log->trace->strings, "cat")};
  parser.texts.strings = parser.strings;
  if (json_take(&json, '['))
    read_events(&parser);
  else if (json_expect(&json, '{'))
    read_object(&parser);
  pva_key_map_clear(&parser.processes);
  pva_key_map_clear(&parser.threads);
  pva_key_map_clear(&parser.open);
  if (!json.error)
    return TRUE;
  g_propagate_error(error, g_steal_pointer(&json.error));
  return FALSE;
}
