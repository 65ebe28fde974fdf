#include "pva/analysis/trace/chrome.h"

#include "pva/analysis/trace/layout.h"
#include "pva/analysis/trace/stats.h"
#include "pva/base/table-text.h"
#include "pva/io/output.h"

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
  GPtrArray *names; /* by action, as JSON; NULL until needed */
} Writer;

static char *quote(const char *text) {
  json_object *string = pva_json_text(text);
  GString *quoted = g_string_new(NULL);
  pva_append_json(quoted, string, JSON_C_TO_STRING_PLAIN);
  json_object_put(string);
  return g_string_free(quoted, FALSE);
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

static void start_span(Writer *writer, const char *quoted_name, const char *category, gint64 from, gint64 to) {
  gint64 start = nanoseconds_of(writer, from);
  gint64 length = nanoseconds_of(writer, to) - start;
  start_event(writer, 'X', quoted_name);
  g_string_append_printf(writer->text,
                         ",\"cat\":\"%s\",\"ts\":%" G_GINT64_FORMAT ".%03d,\"dur\":%" G_GINT64_FORMAT ".%03d", category,
                         start / 1000, (int)(start % 1000), length / 1000, (int)(length % 1000));
}

static gboolean write_event(Writer *writer, const PvaEvent *event, GError **error) {
  const PvaTrace *trace = writer->layout->trace;
  const PvaAction *action = pva_event_action(trace, event);
  gpointer *name = &writer->names->pdata[pva_event_action_id(trace, event)];
  *name = *name ? *name : quote(pva_action_name(trace, action));
  start_span(writer, *name, pva_step_kinds[action->kind].key, event->from, event->to);
  g_string_append_printf(writer->text, ",\"args\":{\"step\":%u", event->step);
  if (pva_event_overflowed(trace, event))
    g_string_append(writer->text, ",\"counter_overflow\":true");
  else if (trace->unit == PVA_UNIT_CYCLES)
    g_string_append_printf(writer->text, ",\"first_cycle\":%" G_GINT64_FORMAT ",\"cycles\":%" G_GINT64_FORMAT,
                           event->from, event->to - event->from);
  g_string_append(writer->text, "}}");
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
    start_thread(writer, lane->title);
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

static gboolean write_report(Writer *writer, GError **error) {
  const PvaTrace *trace = writer->layout->trace;
  g_autoptr(GPtrArray) names = writer->names = g_ptr_array_new_with_free_func(g_free);
  g_ptr_array_set_size(names, trace->actions->len);
  if (trace->runs->len > 0)
    write_runs(writer, trace->runs);
  for (guint i = 0; i < trace->lanes->len; i++) {
    const PvaLane *lane = pva_trace_lane(trace, i);
    if (trace->is_nested && (i == 0 || lane[-1].device != lane->device)) {
      g_autofree char *name =
          lane->device == PVA_NONE
              ? g_strdup("Host")
              : g_strdup_printf("%s %u", trace->unit == PVA_UNIT_CYCLES ? "IPU" : "Device", lane->device);
      start_process(writer, name);
    }
    if (trace->is_nested ? !write_nested(writer, lane, error) : !write_rows(writer, &writer->layout->lanes[i], error))
      return FALSE;
  }
  return TRUE;
}

gboolean pva_trace_write_chrome(PvaReport *a, PvaReport *b, GOutputStream *stream, GCancellable *cancellable,
                                GError **error) {
  g_autoptr(GString) text = g_string_new("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n");
  Writer writer = {stream, cancellable, text, ""};
  for (guint side = 0; side < (b ? 2 : 1); side++) {
    PvaReport *report = side ? b : a;
    if (b && !pva_report_has(report, PVA_HAS_TRACE) && pva_report_has(side ? a : b, PVA_HAS_TRACE))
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
