/* Chrome's trace format. The array of events is walked here, and json-c parses one event at a time. */
#include "pva/formats/xla/trace/events.h"

#include <math.h>

#include "pva/io/json-file.h"
#include "pva/io/text-file.h"

/* Times since 1970 fit, and so do their differences. */
#define MAX_MICROSECONDS 4e15

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_tokener, json_tokener_free)

typedef struct {
  const char *name;
  const char *text;
  const char *at;
  const char *end;
  json_tokener *tokener;
  XlaEvents *events;
  GHashTable *threads;   /* an XlaThread to its id + 1 */
  GHashTable *processes; /* the id of a device's process to its ordinal + 1 */
  GError *error;
} Parser;

static gboolean fail(Parser *parser, PvaError code, const char *problem) {
  guint line;
  guint column;
  pva_text_locate(parser->text, parser->at - parser->text, &line, &column);
  return pva_fail(&parser->error, code, _("The trace “%s” cannot be read from line %u, column %u on: %s."),
                  parser->name, line, column, *parser->at ? problem : _("the file is cut off there"));
}

static char peek(Parser *parser) {
  parser->at += strspn(parser->at, " \t\r\n");
  return *parser->at;
}

static gboolean take(Parser *parser, char punctuation) {
  gboolean is_next = peek(parser) == punctuation;
  parser->at += is_next;
  return is_next;
}

static gboolean expect(Parser *parser, char punctuation) {
  if (take(parser, punctuation))
    return TRUE;
  g_autofree char *problem = g_strdup_printf(_("expected “%s”"), (char[]){punctuation, 0});
  return fail(parser, PVA_ERROR_DAMAGED, problem);
}

static gboolean read_value(Parser *parser, json_object **value) {
  gsize length = MIN((gsize)(parser->end - parser->at) + 1, PVA_MAX_STRING_BYTES);
  json_tokener_reset(parser->tokener);
  *value = json_tokener_parse_ex(parser->tokener, parser->at, length);
  enum json_tokener_error problem = json_tokener_get_error(parser->tokener);
  if (problem == json_tokener_continue && length == PVA_MAX_STRING_BYTES)
    return fail(parser, PVA_ERROR_LIMIT, _("this value is longer than 256 MB"));
  parser->at = MIN(parser->at + json_tokener_get_parse_end(parser->tokener), parser->end);
  return problem == json_tokener_success ||
         fail(parser, problem == json_tokener_error_depth ? PVA_ERROR_LIMIT : PVA_ERROR_DAMAGED,
              json_tokener_error_desc(problem));
}

static json_object *member(json_object *object, const char *key) {
  json_object *value = NULL;
  json_object_object_get_ex(object, key, &value);
  return value;
}

/* A number is spelled out. "" when it is absent. */
static const char *text_of(json_object *object, const char *key) {
  json_object *value = member(object, key);
  return value ? json_object_get_string(value) : "";
}

static gint64 nanoseconds_of(json_object *object, const char *key) {
  json_object *value = member(object, key);
  double microseconds = json_object_get_double(value);
  if (json_object_is_type(value, json_type_string)) {
    char *end;
    microseconds = g_ascii_strtod(text_of(object, key), &end);
    if (*end || !*text_of(object, key))
      return PVA_MISSING;
  } else if (!json_object_is_type(value, json_type_double) && !json_object_is_type(value, json_type_int)) {
    return PVA_MISSING;
  }
  return fabs(microseconds) < MAX_MICROSECONDS ? llround(microseconds * 1000) : PVA_MISSING;
}

static guint32 ordinal_of(const char *digits) {
  guint64 ordinal;
  return g_ascii_string_to_unsigned(digits, 10, 0, G_MAXINT32, &ordinal, NULL) ? ordinal : PVA_NONE;
}

static guint hash_thread(gconstpointer data) {
  const XlaThread *thread = data;
  return g_int64_hash(&thread->process) * 31 + g_int64_hash(&thread->id);
}

static gboolean equal_threads(gconstpointer first, gconstpointer second) {
  const XlaThread *a = first;
  const XlaThread *b = second;
  return a->process == b->process && a->id == b->id;
}

static guint32 find_thread(Parser *parser, json_object *event) {
  XlaThread key = {json_object_get_int64(member(event, "pid")), json_object_get_int64(member(event, "tid"))};
  guint32 id = GPOINTER_TO_UINT(g_hash_table_lookup(parser->threads, &key)) - 1;
  if (id != PVA_NONE)
    return id;
  XlaThread *thread = g_memdup2(&key, sizeof key);
  g_ptr_array_add(parser->events->threads, thread);
  g_hash_table_insert(parser->threads, thread, GUINT_TO_POINTER(parser->events->threads->len));
  return parser->events->threads->len - 1;
}

static void add_metadata(Parser *parser, json_object *event) {
  guint32 id = find_thread(parser, event);
  XlaThread *thread = parser->events->threads->pdata[id];
  const char *name = text_of(member(event, "args"), "name");
  const char *device = strstr(name, "/device:");
  if (g_str_equal(text_of(event, "name"), "thread_name")) {
    thread->name = pva_strings_keep(parser->events->strings, name);
  } else if (g_str_equal(text_of(event, "name"), "process_name") && device) {
    /* "/device:GPU:0", perhaps with more after it */
    const char *digits = strchr(device + strlen("/device:"), ':');
    g_autofree char *ordinal = digits ? g_strndup(digits + 1, strspn(digits + 1, "0123456789")) : g_strdup("");
    g_hash_table_insert(parser->processes, &thread->process, GUINT_TO_POINTER(ordinal_of(ordinal) + 1));
  }
}

static void add_event(Parser *parser, json_object *in) {
  XlaEvents *events = parser->events;
  gint64 from = nanoseconds_of(in, "ts");
  gint64 duration = member(in, "dur") ? nanoseconds_of(in, "dur") : 0;
  if (from == PVA_MISSING || !pva_is_plausible(duration)) {
    events->n_unusable++;
    return;
  }
  json_object *args = member(in, "args");
  gboolean is_operation = *text_of(args, "hlo_op") && *text_of(args, "hlo_module");
  XlaEvent event = {
      .from = from,
      .launched = from + duration,
      .name = pva_strings_add(events->strings, is_operation ? text_of(args, "hlo_op") : text_of(in, "name")),
      .module = is_operation ? pva_strings_add(events->strings, text_of(args, "hlo_module")) : 0,
      .run = is_operation ? pva_strings_add(events->strings, text_of(args, "run_id")) : 0,
      .thread = find_thread(parser, in),
      .device = is_operation ? ordinal_of(text_of(args, "device_ordinal")) : PVA_NONE,
      .instruction = PVA_NONE,
  };
  g_array_append_val(events->events, event);
}

static gboolean read_events(Parser *parser) {
  if (!expect(parser, '['))
    return FALSE;
  while (!take(parser, ']')) {
    g_autoptr(json_object) event = NULL;
    if (!read_value(parser, &event))
      return FALSE;
    if (g_str_equal(text_of(event, "ph"), "X"))
      add_event(parser, event);
    else if (g_str_equal(text_of(event, "ph"), "M"))
      add_metadata(parser, event);
    if (peek(parser) != ']' && !expect(parser, ','))
      return FALSE;
  }
  return TRUE;
}

/* Either the array itself, or an object that has it as "traceEvents". */
static gboolean read_trace(Parser *parser) {
  if (peek(parser) == '[')
    return read_events(parser);
  if (!expect(parser, '{'))
    return FALSE;
  do {
    g_autoptr(json_object) key = NULL;
    g_autoptr(json_object) value = NULL;
    if (!read_value(parser, &key) || !expect(parser, ':'))
      return FALSE;
    if (g_strcmp0(json_object_get_string(key), "traceEvents") == 0)
      return read_events(parser);
    if (!read_value(parser, &value))
      return FALSE;
  } while (take(parser, ','));
  return fail(parser, PVA_ERROR_DAMAGED, _("it has no “traceEvents”"));
}

static int outer_first(gconstpointer first, gconstpointer second) {
  const XlaEvent *a = first;
  const XlaEvent *b = second;
  return a->from != b->from ? PVA_COMPARE(a->from, b->from) : PVA_COMPARE(b->launched, a->launched);
}

static void finish(Parser *parser) {
  XlaEvents *events = parser->events;
  g_array_sort(events->events, outer_first);
  gint64 origin = events->events->len ? xla_event(events, 0)->from : 0;
  guint32 n_kept = 0;
  for (guint32 id = 0; id < events->events->len; id++) {
    XlaEvent event = *xla_event(events, id);
    const XlaThread *thread = events->threads->pdata[event.thread];
    event.from -= origin;
    event.to = event.launched -= origin;
    if (event.device == PVA_NONE)
      event.device = GPOINTER_TO_UINT(g_hash_table_lookup(parser->processes, &thread->process)) - 1;
    if (event.device == PVA_NONE && event.module)
      event.device = 0;
    if (pva_is_plausible(event.to))
      *xla_event(events, n_kept++) = event;
  }
  events->n_unusable += events->events->len - n_kept;
  g_array_set_size(events->events, n_kept);
}

XlaEvents *xla_parse_events(const char *name, const char *text, GError **error) {
  g_autoptr(XlaEvents) events = g_new(XlaEvents, 1);
  *events = (XlaEvents){.events = g_array_new(FALSE, FALSE, sizeof(XlaEvent)),
                        .threads = g_ptr_array_new_with_free_func(g_free),
                        .strings = pva_strings_new(),
                        .devices = g_array_new(FALSE, FALSE, sizeof(guint32)),
                        .runs = g_array_new(FALSE, FALSE, sizeof(XlaRun))};
  g_autoptr(json_tokener) tokener = json_tokener_new_ex(PVA_MAX_NESTING);
  g_autoptr(GHashTable) threads = g_hash_table_new(hash_thread, equal_threads);
  g_autoptr(GHashTable) processes = g_hash_table_new(g_int64_hash, g_int64_equal);
  Parser parser = {name, text, text, text + strlen(text), tokener, events, threads, processes};
  if (!read_trace(&parser) && events->events->len == 0) {
    g_propagate_error(error, parser.error);
    return NULL;
  }
  events->problem = parser.error ? g_strdup(parser.error->message) : NULL;
  g_clear_error(&parser.error);
  finish(&parser);
  return g_steal_pointer(&events);
}

void xla_events_free(XlaEvents *events) {
  if (!events)
    return;
  g_array_unref(events->events);
  g_ptr_array_unref(events->threads);
  g_array_unref(events->devices);
  g_array_unref(events->runs);
  g_free(events->problem);
  pva_strings_free(events->strings);
  g_free(events);
}
