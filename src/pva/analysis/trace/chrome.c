#include "pva/analysis/trace/chrome.h"

#include "pva/analysis/trace/layout.h"
#include "pva/analysis/trace/stats.h"
#include "pva/base/table-text.h"
#include "pva/io/output.h"
#include "pva/model/trace/runs.h"

#define BUFFER_BYTES (256 << 10)

typedef struct {
  GOutputStream *stream;
  GCancellable *cancellable;
  GString *text;
  const char *separator;
  guint process;
  guint thread;
  /* Of the report being written: */
  const PvaTraceLayout *layout;
  const char *prefix;
  GPtrArray *texts;  /* the trace's strings as JSON; NULL until needed */
  PvaKeyMap *causes; /* by step: the step that its flow comes from, or itself if flows only start there */
} Writer;

static char *quote(const char *text) {
  json_object *string = pva_json_text(text);
  GString *quoted = g_string_new(NULL);
  pva_append_json(quoted, string, JSON_C_TO_STRING_PLAIN);
  json_object_put(string);
  return g_string_free(quoted, FALSE);
}

static const char *quote_id(Writer *writer, guint32 id) {
  gpointer *text = &writer->texts->pdata[id];
  *text = *text ? *text : quote(pva_strings_get(writer->layout->trace->strings, id));
  return *text;
}

static gboolean flush(Writer *writer, GError **error) {
  gboolean is_written =
      g_output_stream_write_all(writer->stream, writer->text->str, writer->text->len, NULL, writer->cancellable, error);
  g_string_truncate(writer->text, 0);
  return is_written;
}

static void start_event(Writer *writer, char phase, const char *quoted_name) {
  g_string_append_printf(writer->text, "%s{\"ph\":\"%c\",\"pid\":%u,\"tid\":%u,\"name\":%s", writer->separator, phase,
                         writer->process, writer->thread, quoted_name);
  writer->separator = ",\n";
}

static void start_thread(Writer *writer, const char *name) {
  g_autofree char *quoted = quote(name);
  writer->thread++;
  start_event(writer, 'M', "\"thread_name\"");
  g_string_append_printf(writer->text, ",\"args\":{\"name\":%s}}", quoted);
}

/* Processes and threads are numbered together, as an operating system would. */
static void start_process(Writer *writer, const char *name) {
  g_autofree char *whole = g_strconcat(writer->prefix, name, NULL);
  g_autofree char *quoted = quote(whole);
  writer->process = ++writer->thread;
  start_event(writer, 'M', "\"process_name\"");
  g_string_append_printf(writer->text, ",\"args\":{\"name\":%s}}", quoted);
}

static gint64 nanoseconds_of(const Writer *writer, gint64 time) {
  gint64 nanoseconds = pva_trace_nanoseconds(writer->layout->trace, writer->layout->report, time);
  return nanoseconds == PVA_MISSING ? time : nanoseconds;
}

static void add_time(Writer *writer, const char *key, gint64 nanoseconds) {
  g_string_append_printf(writer->text, ",\"%s\":%" G_GINT64_FORMAT ".%03d", key, nanoseconds / 1000,
                         (int)(nanoseconds % 1000));
}

static void start_span(Writer *writer, const char *quoted_name, const char *category, gint64 from, gint64 to) {
  start_event(writer, 'X', quoted_name);
  g_string_append_printf(writer->text, ",\"cat\":\"%s\"", category);
  add_time(writer, "ts", nanoseconds_of(writer, from));
  add_time(writer, "dur", nanoseconds_of(writer, to) - nanoseconds_of(writer, from));
}

static void add_arguments(Writer *writer, guint32 step) {
  const PvaTrace *trace = writer->layout->trace;
  PvaArgument list[PVA_MAX_ARGUMENTS];
  for (guint i = 0, n = pva_arguments_list(&trace->arguments, pva_step_argument_row(trace, step), list); i < n; i++) {
    g_autofree char *number = list[i].type == PVA_VALUE_TEXT ? NULL : pva_argument_text(trace->strings, list[i]);
    g_string_append_printf(writer->text, ",%s:%s", quote_id(writer, list[i].key),
                           number ? number : quote_id(writer, list[i].integer));
  }
}

static void write_flow(Writer *writer, const PvaEvent *event) {
  guint32 cause = pva_key_map_get(writer->causes, event->step);
  if (cause == PVA_NONE)
    return;
  start_event(writer, cause == event->step ? 's' : 'f', "\"launch\"");
  add_time(writer, "ts", nanoseconds_of(writer, event->from));
  g_string_append_printf(writer->text, ",\"cat\":\"%sflow\",\"id\":%u,\"bp\":\"e\"}", writer->prefix, cause);
}

static gboolean write_event(Writer *writer, const PvaEvent *event, GError **error) {
  const PvaTrace *trace = writer->layout->trace;
  const PvaAction *action = pva_event_action(trace, event);
  start_span(writer, quote_id(writer, action->name), pva_step_kinds[action->kind].key, event->from, event->to);
  g_string_append_printf(writer->text, ",\"args\":{\"step\":%u", event->step);
  if (pva_event_overflowed(trace, event))
    g_string_append(writer->text, ",\"counter_overflow\":true");
  else if (trace->unit == PVA_UNIT_CYCLES)
    g_string_append_printf(writer->text, ",\"first_cycle\":%" G_GINT64_FORMAT ",\"cycles\":%" G_GINT64_FORMAT,
                           (gint64)event->from, (gint64)event->to - event->from);
  add_arguments(writer, event->step);
  g_string_append(writer->text, "}}");
  write_flow(writer, event);
  return writer->text->len < BUFFER_BYTES || flush(writer, error);
}

static gboolean write_rows(Writer *writer, const PvaLaneLayout *lane, GError **error) {
  start_process(writer, lane->lane->title);
  for (guint n = 0; n < lane->rows->len; n++) {
    const PvaBlockRow *row = pva_layout_row(lane, n);
    g_autofree char *name = g_strdup_printf("Row %u", n + 1);
    start_thread(writer, name);
    for (guint32 i = 0; i < row->blocks->len; i++)
      if (!write_event(writer, pva_block_event(lane, pva_row_block(row, i)), error))
        return FALSE;
  }
  return TRUE;
}

/* An event that only partly overlaps an open one cannot be on its thread, and is left for the next. */
static gboolean write_nested(Writer *writer, const PvaLane *lane, GError **error) {
  g_autoptr(GPtrArray) left = g_ptr_array_sized_new(lane->events->len);
  g_autoptr(GPtrArray) open = g_ptr_array_new();
  for (guint32 i = 0; i < lane->events->len; i++)
    g_ptr_array_add(left, (gpointer)pva_lane_event(lane, i));
  for (guint n_threads = 1; left->len > 0; n_threads++) {
    guint n_left = 0;
    start_thread(writer, lane->name);
    g_ptr_array_set_size(open, 0);
    for (guint i = 0; i < left->len; i++) {
      PvaEvent *event = left->pdata[i];
      while (open->len > 0 && ((PvaEvent *)open->pdata[open->len - 1])->to <= event->from)
        g_ptr_array_set_size(open, open->len - 1);
      if (open->len > 0 && ((PvaEvent *)open->pdata[open->len - 1])->to < event->to && n_threads < PVA_MAX_ROWS) {
        left->pdata[n_left++] = event;
        continue;
      }
      g_ptr_array_add(open, event);
      if (!write_event(writer, event, error))
        return FALSE;
    }
    g_ptr_array_set_size(left, n_left);
  }
  return TRUE;
}

static void write_runs(Writer *writer, const GArray *runs) {
  start_process(writer, "Runs");
  gint64 free_from[2] = {0};
  guint first_thread = writer->thread + 1;
  start_thread(writer, "Runs");
  for (guint i = 0; i < runs->len; i++) {
    const PvaRunSpan *run = &g_array_index(runs, PvaRunSpan, i);
    guint row = run->from < free_from[0];
    g_autofree char *name = quote(run->name);
    writer->thread = first_thread + row;
    free_from[row] = run->to;
    start_span(writer, name, "run", run->from, run->to);
    g_string_append_c(writer->text, '}');
  }
  writer->thread = first_thread + 1;
}

static void write_counter(Writer *writer, const PvaCounter *counter) {
  g_autofree char *name = quote(counter->name);
  for (guint i = 0; i < counter->samples->len; i++) {
    PvaSample sample = g_array_index(counter->samples, PvaSample, i);
    char value[G_ASCII_DTOSTR_BUF_SIZE];
    start_event(writer, 'C', name);
    add_time(writer, "ts", nanoseconds_of(writer, sample.time));
    g_string_append_printf(writer->text, ",\"args\":{\"value\":%s}}",
                           g_ascii_dtostr(value, sizeof value, sample.value));
  }
}

static void start_track(Writer *writer, guint32 track) {
  start_process(writer, track == PVA_NONE ? "Host" : pva_trace_track(writer->layout->trace, track)->name);
}

static gboolean write_report(Writer *writer, GError **error) {
  const PvaTrace *trace = writer->layout->trace;
  g_autoptr(GPtrArray) texts = writer->texts = g_ptr_array_new_with_free_func(g_free);
  g_ptr_array_set_size(texts, pva_strings_count(trace->strings));
  pva_key_map_clear(writer->causes);
  for (guint i = 0; i < trace->flows->len; i++) {
    PvaStepFlow flow = g_array_index(trace->flows, PvaStepFlow, i);
    *pva_key_map_at(writer->causes, flow.from) = flow.from;
    *pva_key_map_at(writer->causes, flow.to) = flow.from;
  }
  if (trace->runs->len > 0)
    write_runs(writer, trace->runs);
  for (guint i = 0; i < trace->lanes->len; i++) {
    const PvaLane *lane = pva_trace_lane(trace, i);
    if (lane->is_nested && (i == 0 || lane[-1].parent != lane->parent || !lane[-1].is_nested))
      start_track(writer, lane->parent);
    if (lane->is_nested ? !write_nested(writer, lane, error) : !write_rows(writer, &writer->layout->lanes[i], error))
      return FALSE;
  }
  for (guint i = 0; i < trace->counters->len; i++) {
    const PvaCounter *counter = pva_trace_counter(trace, i);
    if (i == 0 || counter[-1].parent != counter->parent)
      start_track(writer, counter->parent);
    write_counter(writer, counter);
  }
  return TRUE;
}

gboolean pva_trace_write_chrome(PvaReport *a, PvaReport *b, GOutputStream *stream, GCancellable *cancellable,
                                GError **error) {
  g_autoptr(GString) text = g_string_new("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n");
  g_auto(PvaKeyMap) causes = {0};
  Writer writer = {stream, cancellable, text, "", .causes = &causes};
  for (guint side = 0; side < (b ? 2 : 1); side++) {
    PvaReport *report = side ? b : a;
    if (b && !pva_report_was_traced(report) && pva_report_was_traced(side ? a : b))
      continue;
    g_autoptr(PvaTraceLayout) layout =
        pva_trace_layout_new(report, PVA_QUERY(.flags = PVA_TRACE_FLAT), cancellable, error);
    writer.layout = layout;
    writer.prefix = !b ? "" : side ? "B: " : "A: ";
    if (!layout || !write_report(&writer, error))
      return FALSE;
  }
  g_string_append(text, "\n]}\n");
  return flush(&writer, error);
}

static gboolean write_question(GOutputStream *stream, gpointer data, GCancellable *cancellable, GError **error) {
  const PvaQuestion *question = data;
  return pva_trace_write_chrome(question->reports[0], question->reports[1], stream, cancellable, error);
}

gboolean pva_trace_save_chrome(const PvaQuestion *question, GFile *file, GCancellable *cancellable, GError **error) {
  return pva_write_file(file, write_question, (gpointer)question, cancellable, error);
}
