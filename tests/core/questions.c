#include "core/questions.h"

#include "pages/pages.h"
#include "pva/analysis/insights/largest.h"
#include "pva/analysis/links.h"
#include "pva/analysis/memory/code.h"
#include "pva/analysis/memory/item-details.h"
#include "pva/analysis/memory/live-curves.h"
#include "pva/analysis/memory/live-step.h"
#include "pva/analysis/memory/variable-spread.h"
#include "pva/analysis/operations/table.h"
#include "pva/analysis/plan/advice.h"
#include "pva/analysis/plan/plan.h"
#include "pva/analysis/program/details.h"
#include "pva/analysis/program/tree.h"
#include "pva/analysis/summary/summary.h"
#include "pva/analysis/trace/chrome.h"
#include "pva/analysis/trace/details.h"
#include "pva/analysis/trace/imbalance.h"
#include "pva/analysis/trace/stats.h"
#include "pva/analysis/trace/time-table.h"
#include "pva/analysis/verify/verify.h"
#include "pva/base/table-text.h"
#include "widgets/paint/series-painter.h"

#define WIDTH 240
#define HEIGHT 160
#define MAX_ROWS 50

/* Questions about the same kind of thing. Each list ends with NULL. */
static const struct {
  PvaLinkKind subject;
  PvaFactsFunc facts[8];
  PvaTableFunc tables[12];
  PvaPlotFunc plots[8];
} topics[] = {
    {
        PVA_LINK_NONE,
        {pva_summary_facts, pva_summary_headlines, pva_trace_stats_facts},
        {pva_summary_runs, pva_summary_options, pva_summary_properties, pva_verify, pva_trace_time_table,
         pva_trace_stats_table, pva_imbalance_table},
    },
    {PVA_LINK_TENSOR,
     {pva_subject_facts, pva_live_step_facts},
     {pva_compute_set_memory, pva_vertex_memory, pva_exchange_memory, pva_spread_candidates, pva_live_steps_table,
      pva_live_variables},
     {pva_live_plot}},
    {PVA_LINK_VARIABLE, {pva_subject_facts}},
    {PVA_LINK_PROGRAM,
     {pva_program_facts},
     {pva_program_vertices, pva_program_transfers},
     {pva_program_cycles_plot, pva_program_data_plot, pva_program_code_plot, pva_program_flops_plot}},
    {PVA_LINK_TRACE_STEP,
     {pva_step_facts},
     {pva_step_members, pva_step_vertices, pva_step_transfers},
     {pva_step_cycles_plot, pva_step_data_plot}},
};

static guint count(gconstpointer answer, GError **error) {
  g_assert_true(!answer != !*error);
  g_assert_true(answer || (*(*error)->message && g_utf8_validate((*error)->message, -1, NULL)));
  g_clear_error(error);
  return answer != NULL;
}

static void paint(TsPainter *painter) {
  TsTheme theme = ts_theme_make(FALSE, FALSE);
  TsFrame frame = ts_painter_frame(painter, &theme, WIDTH, HEIGHT, NULL);
  cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
  cairo_t *cr = cairo_create(surface);
  ts_painter_paint(painter, cr, &frame);
  g_assert_cmpint(cairo_status(cr), ==, CAIRO_STATUS_SUCCESS);
  cairo_destroy(cr);
  cairo_surface_destroy(surface);
  g_auto(TsHit) hit = {0};
  ts_painter_hit(painter, &frame, WIDTH / 2.0, HEIGHT / 2.0, &hit);
}

static void write_plot(const PvaPlot *plot, GString *text) {
  for (guint i = 0; i < plot->series->len; i++) {
    const PvaSeries *series = &g_array_index(plot->series, PvaSeries, i);
    g_autofree char *sum =
        g_compute_checksum_for_data(G_CHECKSUM_MD5, (const guchar *)series->values, plot->n_points * sizeof(gint64));
    g_string_append_printf(text, "%s\n", sum);
  }
}

static guint write_matched(const PvaMatchedTable *matched, GError **error, GString *text) {
  for (guint i = 0; matched && i < matched->n_tables; i++)
    pva_table_write_plain(matched->tables[i], MAX_ROWS, text);
  return count(matched, error);
}

static guint ask_topic(const PvaQuestion *question, guint topic, GString *text) {
  GError *error = NULL;
  guint n_answers = 0;
  for (const PvaFactsFunc *func = topics[topic].facts; *func; func++) {
    g_autoptr(PvaFacts) facts = pva_question_facts(question, *func, NULL, &error);
    n_answers += count(facts, &error);
    if (facts)
      pva_facts_write_plain(facts, text);
  }
  for (const PvaTableFunc *func = topics[topic].tables; *func; func++) {
    g_autoptr(PvaTable) table = pva_question_table(question, *func, NULL, &error);
    n_answers += count(table, &error);
    if (table)
      pva_table_write_plain(table, MAX_ROWS, text);
  }
  for (const PvaPlotFunc *func = topics[topic].plots; *func; func++) {
    g_autoptr(PvaPlot) plot = pva_question_plot(question, *func, NULL, &error);
    n_answers += count(plot, &error);
    if (plot) {
      write_plot(plot, text);
      ts_painter_free(&ts_series_painter_new(plot, NULL)->base);
    }
  }
  g_assert_true(g_utf8_validate(text->str, text->len, NULL));
  return n_answers;
}

static void follow_links(PvaReport *report, guint32 id) {
  for (PvaLinkKind from = PVA_LINK_TILE; from <= PVA_LINK_CONTEXT; from++)
    for (PvaLinkKind to = PVA_LINK_TILE; to <= PVA_LINK_CONTEXT; to++)
      if (pva_link_may_convert(from, to))
        pva_link_convert(report, &(PvaLink){from, 0, id, 0}, to, NULL);
}

static guint write_plan(PvaReport *report, guint turn, GString *text) {
  static const char *const flags[] = {"--fit", "--recompute '*' --donate --no-padding --no-profiler",
                                      "--assume-batch 4 --batch 8 --micro-batches 2 --split '*' --half '*'"};
  g_auto(PvaPlanRequest) request = {.capacity = (gint64)1 << (8 + turn % 16)};
  g_assert_true(pva_plan_request_parse(&request, flags[turn % G_N_ELEMENTS(flags)], NULL));
  GError *error = NULL;
  g_autoptr(PvaPlan) plan = pva_plan_new(report, &request, PVA_NONE, NULL, &error);
  g_autofree char *words = plan ? pva_plan_to_text(plan) : NULL;
  const PvaAdviceList *advice = pva_report_advice(report, NULL);
  g_string_append_printf(text, "%s%s", words ? words : "", advice ? advice->note : "");
  return count(plan, &error);
}

guint tour_questions(PvaReport *report, PvaReport *other, guint turn, char **answers) {
  g_autoptr(GString) text = g_string_new(NULL);
  guint32 id = turn % 64;
  guint n_answers = 0;
  for (guint topic = 0; topic < G_N_ELEMENTS(topics); topic++) {
    g_autoptr(PvaQuestion) question =
        pva_question_new(report, PVA_QUERY(.subject = {topics[topic].subject, 0, id, 0}), other, NULL);
    n_answers += ask_topic(question, topic, text);
  }
  GError *error = NULL;
  g_autoptr(PvaQuestion) question = pva_question_new(report, PVA_QUERY(.mode = turn % 3), other, NULL);
  g_autoptr(PvaMatchedTable) tree = pva_program_tree(question, NULL, &error);
  n_answers += write_matched(tree, &error, text);
  g_autoptr(PvaMatchedTable) operations = pva_operations_table(question, NULL, &error);
  n_answers += write_matched(operations, &error, text);
  g_autoptr(GOutputStream) stream = g_memory_output_stream_new_resizable();
  n_answers += pva_trace_write_chrome(report, other, stream, NULL, NULL);
  for (guint i = 0; i < PVA_N_RANKINGS; i++) {
    g_autoptr(PvaTable) table = pva_rankings[i].func(report, &question->queries[0], NULL, &error);
    n_answers += count(table, &error);
    if (table)
      pva_table_write_plain(table, MAX_ROWS, text);
  }
  n_answers += write_plan(report, turn, text);
  follow_links(report, id);
  GMemoryOutputStream *chrome = G_MEMORY_OUTPUT_STREAM(stream);
  if (answers)
    *answers = g_strdup_printf("%s%.*s", text->str, (int)g_memory_output_stream_get_data_size(chrome),
                               (const char *)g_memory_output_stream_get_data(chrome));
  return n_answers;
}

guint tour_pictures(PvaReport *report, PvaReport *other) {
  g_autoptr(PvaQuestion) question = pva_question_new(report, NULL, other, NULL);
  guint n_painted = 0;
  for (guint page = 0; page < TS_N_PAGES; page++) {
    if (!ts_pages[page]->add_charts)
      continue;
    GError *error = NULL;
    g_autoptr(GPtrArray) pictures = ts_page_charts(ts_pages[page], question, &error);
    count(pictures, &error);
    for (guint i = 0; pictures && i < pictures->len; i++, n_painted++)
      paint(pictures->pdata[i]);
  }
  return n_painted;
}
