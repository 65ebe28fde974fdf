#include "widgets/paint/memory/pictures.h"

#include "pva/analysis/memory/aligned-steps.h"
#include "pva/analysis/memory/compare.h"
#include "pva/analysis/memory/live-curves.h"
#include "pva/analysis/memory/usage.h"
#include "widgets/paint/memory/address-painter.h"
#include "widgets/paint/memory/tile-map-painter.h"
#include "widgets/paint/series-painter.h"

#define PICTURE_ASPECT 2.0

static GPtrArray *new_pictures(void) {
  return g_ptr_array_new_with_free_func((GDestroyNotify)ts_painter_free);
}

static PvaQuestion *question_with(const PvaQuestion *question, guint mode, guint flags) {
  PvaQuery query = question->queries[0];
  query.mode = mode;
  query.flags = flags;
  return pva_question_new(question->reports[0], &query, question->reports[1], NULL);
}

/* The plot, and below it the difference when there are two reports. */
static GPtrArray *plot_pictures(const PvaQuestion *question, PvaFeature needs, PvaPlotFunc func, PvaPlotAsker both,
                                PvaPlotAsker difference, GError **error) {
  g_autoptr(PvaPlot) plot = both(question, func, NULL, error);
  if (!plot)
    return NULL;
  GPtrArray *pictures = new_pictures();
  g_ptr_array_add(pictures, ts_series_painter_new(plot, NULL));
  gboolean both_answer = question->n_sides == 2 && pva_report_has(question->reports[0], needs) &&
                         pva_report_has(question->reports[1], needs);
  g_autoptr(PvaPlot) change = both_answer ? difference(question, func, NULL, NULL) : NULL;
  if (change)
    g_ptr_array_add(pictures, ts_series_painter_new(change, NULL));
  return pictures;
}

GPtrArray *ts_memory_pictures(const PvaQuestion *question, GError **error) {
  gboolean is_pair = question->n_sides == 2;
  gboolean by_category = !is_pair && !pva_report_has(question->reports[0], PVA_HAS_TILES) &&
                         pva_report_has(question->reports[0], PVA_HAS_CATEGORIES);
  g_autoptr(PvaQuestion) asked = question_with(question, by_category ? PVA_BREAKDOWN_CATEGORY : PVA_BREAKDOWN_NONE,
                                               is_pair ? PVA_USAGE_ONE_SERIES : 0);
  GPtrArray *pictures =
      plot_pictures(asked, PVA_HAS_MEMORY, pva_usage_plot, pva_ask_overlaid, pva_ask_difference, error);
  gboolean has_tiles = pva_report_has(question->reports[0], PVA_HAS_TILES);
  gboolean has_map = pictures && (!has_tiles || pva_id_set_count(asked->queries[0].tiles) == 1);
  guint n_charts = pictures ? pictures->len : 0;
  for (guint side = 0; has_map && side < asked->n_sides; side++) {
    PvaAddressSpace *space = pva_address_space_new(asked->reports[side], &asked->queries[side], NULL);
    if (space)
      g_ptr_array_add(pictures, ts_address_painter_new(space, is_pair ? side : PVA_NONE));
  }
  if (has_map && !has_tiles && pictures->len > n_charts && pva_report_target(question->reports[0])->n_tiles == 1)
    g_ptr_array_remove_range(pictures, 0, n_charts);
  return pictures;
}

GPtrArray *ts_tile_map_pictures(const PvaQuestion *question, GError **error) {
  if (!pva_report_has(question->reports[0], PVA_HAS_TILES)) {
    pva_fail(error, PVA_ERROR_NOT_RECORDED, _("This report has no tiles to map. Try the page “memory”."));
    return NULL;
  }
  g_autoptr(PvaQuestion) asked = question_with(question, PVA_MEMORY_TOTAL_WITH_GAPS, PVA_SCALE_RELATIVE);
  g_autoptr(GPtrArray) pictures = new_pictures();
  for (guint as_difference = 0; as_difference < asked->n_sides; as_difference++) {
    PvaTileMap *map = pva_tile_map_new(asked, as_difference, error);
    if (!map)
      return NULL;
    gboolean is_partial = map->note != NULL;
    TsTileMapPainter *painter = ts_tile_map_painter_new(map, FALSE, PICTURE_ASPECT);
    ts_tile_map_painter_select(painter, asked->queries[0].tiles);
    g_ptr_array_add(pictures, painter);
    if (is_partial)
      break;
  }
  return g_steal_pointer(&pictures);
}

GPtrArray *ts_liveness_pictures(const PvaQuestion *question, GError **error) {
  g_autoptr(PvaQuestion) asked = question_with(question, 0, question->n_sides == 2 ? PVA_LIVE_ONE_SERIES : 0);
  return plot_pictures(asked, PVA_HAS_LIVENESS, pva_live_plot, pva_ask_aligned, pva_ask_aligned_difference, error);
}
