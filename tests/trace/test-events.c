/* What a Chrome trace holds besides times: arguments, flows and counters, from the file to the details and the export.
 */
#include "../xla/dumps.h"
#include "pva/analysis/trace/chrome.h"
#include "pva/analysis/trace/details.h"
#include "pva/io/json-file.h"
#include "pva/model/trace/measured.h"
#include "widgets/paint/trace/timeline.h"

static const char launches[] =
    "[{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\",\"args\":{\"name\":\"/device:GPU:0\"}},"
    "{\"ph\":\"X\",\"pid\":2,\"ts\":1700000000000000.001,\"dur\":1,\"name\":\"launch\",\"args\":{\"correlation_id\":4}}"
    ","
    "{\"ph\":\"C\",\"pid\":2,\"ts\":1700000000000002.001,\"name\":\"queue\",\"args\":{\"length\":2.5}},"
    "{\"ph\":\"X\",\"pid\":1,\"ts\":1700000000000005.002,\"dur\":2,\"args\":{\"hlo_op\":\"neg\",\"hlo_module\":"
    "\"step\","
    "\"correlation_id\":\"4\",\"grid\":[8, \"]\"],\"id\":\"18446744073709551615\",\"note\":\"caf\\u00e9 \\\"x\\\"\"}}]";

static PvaReport *open_with(const char *trace) {
  const char *folder = test_folder();
  test_write(folder, FINAL ".txt", small_module, -1);
  test_write(folder, "host.trace.json", trace, -1);
  return test_open(folder);
}

static void test_details(void) {
  PvaReport *report = open_with(launches);
  const PvaEvent *kernel = pva_lane_event(pva_trace_lane(pva_report_trace(report, NULL), 0), 0);
  g_assert_cmpint(kernel->from, ==, 5001);
  g_autoptr(PvaFacts) facts =
      pva_step_facts(report, PVA_QUERY(.subject = PVA_LINK(TRACE_STEP, kernel->step)), NULL, NULL);
  g_assert_cmpstr(test_find_fact(facts, "Launched by")->value.text, ==, "launch");
  g_assert_cmpstr(test_find_fact(facts, "grid")->value.text, ==, "[8, \"]\"]");
  g_assert_cmpstr(test_find_fact(facts, "id")->value.text, ==, "18446744073709551615");
  g_assert_cmpstr(test_find_fact(facts, "note")->value.text, ==, "café \"x\"");
}

static void test_export(void) {
  g_autoptr(GOutputStream) stream = g_memory_output_stream_new_resizable();
  g_assert_true(pva_trace_write_chrome(open_with(launches), NULL, stream, NULL, NULL));
  g_output_stream_write(stream, "", 1, NULL, NULL);
  const char *text = g_memory_output_stream_get_data(G_MEMORY_OUTPUT_STREAM(stream));
  g_autoptr(json_object) parsed = json_tokener_parse(text);
  g_assert_nonnull(parsed);
  assert_contains(text, "\"hlo_op\":\"neg\"");
  assert_contains(text, "\"name\":\"launch\",\"ts\":5.001,\"cat\":\"flow\"");
  assert_contains(text, "\"name\":\"queue\",\"ts\":2.000,\"args\":{\"value\":2.5}");
}

/* Several buffers of text, in which each event has a number of its own and one of three that repeat. */
static void test_many_events(void) {
  g_autoptr(GString) text = g_string_new("[");
  for (guint i = 0; i < 9000; i++)
    g_string_append_printf(text,
                           "{\"ph\":\"X\",\"ts\":%u,\"dur\":1,\"args\":{\"hlo_op\":\"neg\",\"hlo_module\":\"step\","
                           "\"own\":%u,\"third\":%u}},",
                           2 * i, 7 * i, i / 3000);
  const PvaTrace *trace = pva_report_trace(open_with(g_string_append_c(text, ']')->str), NULL);
  g_assert_cmpuint(trace->n_events, ==, 9000);
  for (guint i = 0; i < 9000; i++) {
    PvaArgument list[PVA_MAX_ARGUMENTS];
    guint32 row = pva_step_argument_row(trace, pva_lane_event(pva_trace_lane(trace, 0), i)->step);
    g_assert_cmpuint(pva_arguments_list(&trace->arguments, row, list), ==, 4);
    g_assert_cmpint(list[2].integer, ==, 7L * i);
    g_assert_cmpint(list[3].integer, ==, i / 3000);
  }
}

static const char *describe_tree(TsTimeline *timeline) {
  const char *text = "";
  ts_timeline_arrange(timeline);
  for (guint n = 0; n < timeline->strips->len; n++) {
    const TsStrip *strip = ts_timeline_strip(timeline, n);
    text = dump_printf("%s%.*s%s|", text, (int)strip->depth, "---", ts_strip_name(timeline, strip));
  }
  return text;
}

static void test_tree(void) {
  g_autoptr(PvaQuestion) question = pva_question_new(open_with(launches), PVA_QUERY(0), NULL, NULL);
  g_autoptr(PvaScene) scene = pva_scene_new(question, 0, NULL, NULL, NULL);
  TsTimeline *timeline = ts_timeline_new(scene);
  g_assert_cmpstr(describe_tree(timeline), ==, "Device 0|-thread 0|Host|-queue|-thread 1|");
  *ts_strip_fold(timeline, ts_timeline_strip(timeline, 2)) = TRUE;
  g_assert_cmpstr(describe_tree(timeline), ==, "Device 0|-thread 0|Host|");
  g_assert_true(ts_timeline_hides(timeline, 1));
  timeline->is_pinned[1] = TRUE;
  g_assert_cmpstr(describe_tree(timeline), ==, "Host: thread 1|Device 0|-thread 0|Host|");
  ts_painter_free(&timeline->base);
}

static void test_cancelled(void) {
  PvaReport *report = open_with(launches);
  g_autoptr(GError) error = NULL;
  g_assert_null(pva_report_peek(report, &pva_trace_part));
  pva_report_cancel(report);
  g_assert_null(pva_report_trace(report, &error));
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  pva_report_resume(report);
  g_assert_cmpint(pva_trace_length(report), ==, 7001);
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_func("/trace/events/details-show-arguments-and-the-launch", test_details);
  g_test_add_func("/trace/events/export-keeps-arguments-flows-and-counters", test_export);
  g_test_add_func("/trace/events/arguments-stay-with-their-events", test_many_events);
  g_test_add_func("/trace/events/a-dump-opens-without-its-trace-which-can-be-cancelled", test_cancelled);
  g_test_add_func("/trace/events/tracks-fold-and-lanes-pin", test_tree);
  return g_test_run();
}
