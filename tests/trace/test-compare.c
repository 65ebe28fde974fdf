/* Two traces against each other, and traces as files. */

#include <json.h>

#include "pva/analysis/trace/blocks.h"
#include "pva/analysis/trace/chrome.h"
#include "pva/analysis/trace/totals.h"

#include "pages/pages.h"
#include "support/support.h"
#include "widgets/paint/figure.h"

#define MODEL "ipus=1 tiles=8 layers=3 width=64 runs=1 iterations=1"

static PvaTotals *sum_by_name(PvaReport *a, PvaReport *b) {
  g_autoptr(PvaQuestion) question = pva_question_new(a, NULL, b, NULL);
  PvaTotals *totals = pva_totals_new(question, NULL, NULL);
  g_test_queue_destroy((GDestroyNotify)pva_totals_free, totals);
  return totals;
}

static const PvaTotal *find_top(const PvaTotals *totals, const char *name) {
  for (guint32 i = 0; i < totals->nodes->len; i++)
    if (pva_totals_node(totals, i)->parent == 0 && g_str_equal(pva_totals_node(totals, i)->name, name))
      return pva_totals_node(totals, i);
  g_error("no “%s” at the top", name);
}

static void test_a_trace_against_itself_shows_no_change(void) {
  const char *folder = test_synthetic(MODEL);
  const PvaTotals *totals = sum_by_name(test_open(folder), test_open(folder));
  g_assert_cmpuint(totals->nodes->len, >, 20);
  for (guint32 i = 0; i < totals->nodes->len; i++)
    g_assert_cmpint(pva_totals_node(totals, i)->totals[0], ==, pva_totals_node(totals, i)->totals[1]);
}

static void test_swapping_negates_the_change(void) {
  const char *earlier = test_sample("ipu/pi-earlier");
  if (!earlier)
    return;
  const char *folders[] = {earlier, test_sample("ipu/pi")};
  const PvaTotals *there = sum_by_name(test_open(folders[0]), test_open(folders[1]));
  const PvaTotals *back = sum_by_name(test_open(folders[1]), test_open(folders[0]));
  for (guint side = 0; side < 2; side++) {
    g_assert_cmpint(
        pva_totals_node(there, 0)->totals[side], ==,
        test_sql_number(test_path(folders[side], "profile.pop"), "SELECT cycles FROM execution_cycle_totals"));
    for (guint32 i = 1; i < there->nodes->len; i++)
      if (pva_totals_node(there, i)->parent == 0)
        g_assert_cmpint(pva_totals_node(there, i)->totals[side], ==,
                        find_top(back, pva_totals_node(there, i)->name)->totals[!side]);
  }
}

static void test_an_inserted_layer_is_the_new_name(void) {
  const PvaTotals *totals =
      sum_by_name(test_open(test_synthetic(MODEL)), test_open(test_synthetic(MODEL " insert-layer=0")));
  const PvaTotal *adapter = find_top(totals, "adapter");
  g_assert_cmpint(adapter->totals[0], ==, 0);
  g_assert_cmpint(adapter->totals[1], >, 0);
  const PvaTotal *later = find_top(totals, "layer_2");
  g_assert_cmpint(ABS(later->totals[1] - later->totals[0]), <, later->totals[0] / 100);
}

static void test_a_step_finds_its_counterpart_through_counters(void) {
  const PvaQuery *query = PVA_QUERY(.flags = PVA_TRACE_FLAT);
  g_autoptr(PvaTraceLayout) a = pva_trace_layout_new(test_open(test_synthetic(MODEL)), query, NULL, NULL);
  g_autoptr(PvaTraceLayout) b =
      pva_trace_layout_new(test_open(test_synthetic(MODEL " insert-layer=0")), query, NULL, NULL);
  guint n_renamed = 0;
  for (guint32 i = 0; i < a->lanes[0].lane->events->len; i++) {
    g_autofree char *name = pva_block_name(&a->lanes[0], i);
    if (!strstr(name, "layer_2"))
      continue;
    PvaBlock block = pva_block_counterpart(a, (PvaBlock){0, i}, b);
    g_assert_cmpuint(block.lane, ==, 0);
    g_autofree char *other = pva_block_name(&b->lanes[0], block.id);
    n_renamed += !g_str_equal(name, other);
    g_assert_cmpint(pva_event_time(a->trace, pva_block_event(&a->lanes[0], i)), ==,
                    pva_event_time(b->trace, pva_block_event(&b->lanes[0], block.id)));
  }
  g_assert_cmpuint(n_renamed, >, 0);
}

static void free_json(gpointer json) {
  json_object_put(json);
}

static json_object *write_chrome(PvaReport *a, PvaReport *b) {
  g_autoptr(GOutputStream) stream = g_memory_output_stream_new_resizable();
  g_assert_true(pva_trace_write_chrome(a, b, stream, NULL, NULL));
  g_assert_cmpint(g_output_stream_write(stream, "", 1, NULL, NULL), ==, 1);
  json_object *json = json_tokener_parse(g_memory_output_stream_get_data(G_MEMORY_OUTPUT_STREAM(stream)));
  g_assert_nonnull(json);
  g_test_queue_destroy(free_json, json);
  return json_object_object_get(json, "traceEvents");
}

static gint64 nanoseconds(json_object *event, const char *key) {
  return (gint64)(json_object_get_double(json_object_object_get(event, key)) * 1000 + 0.5);
}

/* Perfetto drops an event that only partly overlaps another of its thread. */
static gsize count_nested_steps(json_object *events) {
  g_autoptr(GArray) ends = g_array_new(FALSE, FALSE, sizeof(gint64));
  gsize n_steps = 0;
  for (gsize i = 0; i < json_object_array_length(events); i++) {
    json_object *event = json_object_array_get_idx(events, i);
    if (!json_object_object_get(event, "dur"))
      g_array_set_size(ends, 0);
    if (!json_object_object_get(json_object_object_get(event, "args"), "step"))
      continue;
    gint64 end = nanoseconds(event, "ts") + nanoseconds(event, "dur");
    while (ends->len > 0 && g_array_index(ends, gint64, ends->len - 1) <= nanoseconds(event, "ts"))
      g_array_set_size(ends, ends->len - 1);
    g_assert_true(ends->len == 0 || end <= g_array_index(ends, gint64, ends->len - 1));
    g_array_append_val(ends, end);
    n_steps++;
  }
  return n_steps;
}

static void test_chrome_json_holds_every_step(gconstpointer name) {
  const char *folder = name ? test_sample(name) : test_synthetic(MODEL);
  if (!folder)
    return;
  PvaReport *report = test_open(folder);
  gsize n_events = pva_report_trace(report, NULL)->n_events;
  g_assert_cmpuint(count_nested_steps(write_chrome(report, NULL)), ==, n_events);
  g_assert_cmpuint(count_nested_steps(write_chrome(report, report)), ==, 2 * n_events);
}

static void test_chrome_json_keeps_names_as_text(void) {
  const char *folder = test_synthetic(MODEL);
  test_sql_run(test_path(folder, "profile.pop"), "UPDATE runs SET name = 'a\"b\\' || char(10) || '<c>'");
  assert_contains(json_object_to_json_string(write_chrome(test_open(folder), NULL)), "\"a\\\"b\\\\\\n<c>\"");
}

static void test_a_full_disk_fails_the_chrome_json(void) {
  char room[1000];
  g_autoptr(GError) error = NULL;
  g_autoptr(GOutputStream) stream = g_memory_output_stream_new(room, sizeof room, NULL, NULL);
  g_assert_false(pva_trace_write_chrome(test_open(test_synthetic(MODEL)), NULL, stream, NULL, &error));
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_NO_SPACE);
}

static void test_pictures_are_true_vector(void) {
  g_autoptr(PvaQuestion) question = pva_question_new(test_open(test_synthetic(MODEL)), NULL,
                                                     test_open(test_synthetic(MODEL " insert-layer=0")), NULL);
  g_autoptr(GPtrArray) pictures = ts_page_charts(&ts_trace_page, question, NULL);
  g_assert_cmpuint(pictures->len, ==, 5);
  for (guint i = 0; i < pictures->len; i++) {
    TsTheme theme = ts_theme_make(FALSE, FALSE);
    TsFigure figure = {&theme, "", 900, 1, &(TsPanel){pictures->pdata[i], NULL, 300}, 1};
    g_autoptr(GBytes) file = ts_figure_render(&figure, TS_FIGURE_SVG, NULL);
    g_autofree char *svg = g_strndup(g_bytes_get_data(file, NULL), g_bytes_get_size(file));
    g_assert_null(strstr(svg, "<image"));
    g_auto(GStrv) shapes = g_strsplit(svg, "<path", -1);
    g_assert_cmpuint(g_strv_length(shapes), >, 100);
  }
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_func("/compare/itself", test_a_trace_against_itself_shows_no_change);
  g_test_add_func("/compare/swapped", test_swapping_negates_the_change);
  g_test_add_func("/compare/inserted-layer", test_an_inserted_layer_is_the_new_name);
  g_test_add_func("/compare/counterpart", test_a_step_finds_its_counterpart_through_counters);
  g_test_add_data_func("/chrome/synthetic", NULL, test_chrome_json_holds_every_step);
  g_test_add_data_func("/chrome/mnist-pipeline", "ipu/mnist-pipeline", test_chrome_json_holds_every_step);
  g_test_add_data_func("/chrome/xla", "xla/cnn-4-devices", test_chrome_json_holds_every_step);
  g_test_add_func("/chrome/names", test_chrome_json_keeps_names_as_text);
  g_test_add_func("/chrome/full-disk", test_a_full_disk_fails_the_chrome_json);
  g_test_add_func("/pictures", test_pictures_are_true_vector);
  return g_test_run();
}
