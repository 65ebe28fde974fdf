/* The Trace page. */
#include "pages/pages.h"
#include "pva/analysis/insights/changes.h"
#include "pva/analysis/trace/allocators.h"
#include "pva/analysis/trace/device-time.h"
#include "pva/analysis/trace/stats.h"
#include "pva/analysis/trace/time-table.h"
#include "widgets/paint/trace/bsp-painter.h"
#include "widgets/paint/trace/timeline.h"
#include "widgets/paint/trace/totals-painter.h"

static gboolean add_side(GPtrArray *pictures, const PvaQuestion *question, guint side, GError **error) {
  g_autoptr(PvaScene) scene = pva_scene_new(question, side, NULL, NULL, error);
  if (!scene)
    return FALSE;
  guint first = pictures->len;
  g_ptr_array_add(pictures, ts_timeline_new(scene));
  if (pva_scene_has_bsp(scene)) {
    TsBspPainter *bsp = ts_bsp_painter_new(scene);
    bsp->makes_pictures = TRUE;
    g_ptr_array_add(pictures, bsp);
  }
  const PvaRunSpan *run = pva_report_chosen_run(question->reports[side]);
  for (guint i = first; run && i < pictures->len; i++) {
    ((TsPainter *)pictures->pdata[i])->extent.x0 = pva_folds_to_x(scene->folds, run->start);
    ((TsPainter *)pictures->pdata[i])->extent.x1 = pva_folds_to_x(scene->folds, run->to);
  }
  return TRUE;
}

static void share_scale(GPtrArray *pictures) {
  TsPainter **all = (TsPainter **)pictures->pdata;
  double width = 0;
  for (guint i = 0; i < pictures->len; i++)
    width = MAX(width, all[i]->extent.x1 - all[i]->extent.x0);
  for (guint i = 0; i < pictures->len; i++)
    all[i]->extent.x1 = all[i]->extent.x0 + width;
}

static gboolean add_charts(GPtrArray *pictures, PvaQuestion *asked, GError **error) {
  for (guint side = 0; side < 2; side++)
    g_clear_pointer(&asked->queries[side].tiles, pva_id_set_unref);
  guint n_drawn = 0;
  for (guint side = 0; side < asked->n_sides; side++) {
    if (asked->n_sides == 2 && !pva_report_was_traced(asked->reports[side]) &&
        pva_report_was_traced(asked->reports[!side]))
      continue;
    if (!add_side(pictures, asked, side, error))
      return FALSE;
    n_drawn++;
  }
  share_scale(pictures);
  if (n_drawn == 2) {
    g_autoptr(PvaQuestion) runs = pva_ask_about_paired_runs(asked->reports[0], asked->reports[1]);
    for (guint side = 0; side < 2; side++)
      runs->queries[side].devices = pva_id_set_ref(asked->queries[0].devices);
    PvaTotals *totals = pva_totals_new(runs, NULL, error);
    if (!totals)
      return FALSE;
    g_ptr_array_add(pictures, ts_totals_painter_new(totals));
  }
  return TRUE;
}

static const TsPageTable tables[] = {
    {"time", N_("Where the time went"), pva_trace_time_table},
    {"statistics", N_("Statistics"), .facts = pva_trace_stats_facts},
    {"lanes", N_("Statistics"), pva_trace_stats_table},
    {"devices", N_("By device"), pva_devices_table},
    {"allocations", N_("Allocators"), pva_allocations_table},
    {NULL},
};

const TsPage ts_trace_page = {
    .name = "trace",
    .titles = {N_("Trace")},
    .help = {"trace.md"},
    .needs = PVA_HAS_TRACE,
    .shows = {PVA_LINK_TRACE_STEP, PVA_LINK_RUN},
    .query.flags = PVA_SCENE_DEFAULTS,
    .add_charts = add_charts,
    .charts_read = TS_READS_DEVICES | TS_READS_ORDER,
    .tables = tables,
    .tables_read = TS_READS_SELECTION,
};
