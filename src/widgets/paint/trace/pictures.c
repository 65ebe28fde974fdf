#include "widgets/paint/trace/pictures.h"

#include "widgets/paint/trace/bsp-painter.h"
#include "widgets/paint/trace/timeline.h"
#include "widgets/paint/trace/totals-painter.h"

static gboolean add_side(GPtrArray *pictures, const PvaQuestion *question, guint side, GError **error) {
  g_autoptr(PvaScene) scene = pva_scene_new(question, side, NULL, NULL, error);
  if (!scene)
    return FALSE;
  g_ptr_array_add(pictures, ts_timeline_new(scene));
  if (pva_scene_has_bsp(scene)) {
    TsBspPainter *bsp = ts_bsp_painter_new(scene);
    bsp->makes_pictures = TRUE;
    g_ptr_array_add(pictures, bsp);
  }
  return TRUE;
}

static void share_scale(GPtrArray *pictures) {
  double end = 0;
  for (guint i = 0; i < pictures->len; i++)
    end = MAX(end, ((TsPainter *)pictures->pdata[i])->extent.x1);
  for (guint i = 0; i < pictures->len; i++)
    ((TsPainter *)pictures->pdata[i])->extent.x1 = end;
}

GPtrArray *ts_trace_pictures(const PvaQuestion *question, GError **error) {
  const PvaQuery *given = &question->queries[0];
  g_autoptr(PvaQuestion) asked = pva_question_new(
      question->reports[0], PVA_QUERY(.ipus = given->ipus, .ipu_order = given->ipu_order, .flags = PVA_SCENE_DEFAULTS),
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
    PvaTotals *totals = pva_totals_new(asked, NULL, error);
    if (!totals)
      return NULL;
    g_ptr_array_add(pictures, ts_totals_painter_new(totals));
  }
  return g_steal_pointer(&pictures);
}
