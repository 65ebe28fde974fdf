#include "widgets/paint/trace/pictures.h"

#include "pva/analysis/insights/changes.h"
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

GPtrArray *ts_trace_pictures(const PvaQuestion *question, GError **error) {
  const PvaQuery *given = &question->queries[0];
  g_autoptr(PvaQuestion) asked =
      pva_question_new(question->reports[0],
                       PVA_QUERY(.devices = given->devices, .ipu_order = given->ipu_order, .flags = PVA_SCENE_DEFAULTS),
                       question->reports[1], NULL);
  g_autoptr(GPtrArray) pictures = g_ptr_array_new_with_free_func((GDestroyNotify)ts_painter_free);
  guint n_drawn = 0;
  for (guint side = 0; side < asked->n_sides; side++) {
    if (asked->n_sides == 2 && !pva_report_has(asked->reports[side], PVA_HAS_TRACE) &&
        pva_report_has(asked->reports[!side], PVA_HAS_TRACE))
      continue;
    if (!add_side(pictures, asked, side, error))
      return NULL;
    n_drawn++;
  }
  share_scale(pictures);
  if (n_drawn == 2) {
    g_autoptr(PvaQuestion) runs = pva_ask_about_paired_runs(asked->reports[0], asked->reports[1]);
    for (guint side = 0; side < 2; side++)
      runs->queries[side].devices = pva_id_set_ref(given->devices);
    PvaTotals *totals = pva_totals_new(runs, NULL, error);
    if (!totals)
      return NULL;
    g_ptr_array_add(pictures, ts_totals_painter_new(totals));
  }
  return g_steal_pointer(&pictures);
}
