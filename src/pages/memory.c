/* The Memory, Tile Map and Liveness pages. */
#include "pages/pages.h"
#include "pva/analysis/memory/aligned-steps.h"
#include "pva/analysis/memory/code.h"
#include "pva/analysis/memory/compare.h"
#include "pva/analysis/memory/live-curves.h"
#include "pva/analysis/memory/live-step.h"
#include "pva/analysis/memory/usage.h"
#include "pva/analysis/memory/variable-tables.h"
#include "pva/model/tensors.h"
#include "widgets/paint/memory/address-painter.h"
#include "widgets/paint/memory/tile-map-painter.h"
#include "widgets/paint/series-painter.h"

#define TILE_MAP_ASPECT 2.0

/* The plot, and below it the difference when there are two reports. */
static gboolean add_plots(GPtrArray *charts, const PvaQuestion *question, PvaFeature needs, PvaPlotFunc func,
                          PvaPlotAsker both, PvaPlotAsker difference, GError **error) {
  g_autoptr(PvaPlot) plot = both(question, func, NULL, error);
  if (!plot)
    return FALSE;
  g_ptr_array_add(charts, ts_series_painter_new(plot, NULL));
  gboolean both_answer = question->n_sides == 2 && pva_report_has(question->reports[0], needs) &&
                         pva_report_has(question->reports[1], needs);
  g_autoptr(PvaPlot) change = both_answer ? difference(question, func, NULL, NULL) : NULL;
  if (change)
    g_ptr_array_add(charts, ts_series_painter_new(change, NULL));
  return TRUE;
}

/* With one tile selected, or for devices without tiles, the address map follows. A single device has the map alone. */
static gboolean add_memory_charts(GPtrArray *charts, PvaQuestion *question, GError **error) {
  PvaReport *report = question->reports[0];
  gboolean is_pair = question->n_sides == 2;
  gboolean has_tiles = pva_report_has(report, PVA_HAS_TILES);
  if (is_pair)
    question->queries[0].flags = question->queries[1].flags = PVA_USAGE_ONE_SERIES;
  else if (!has_tiles && pva_report_has(report, PVA_HAS_CATEGORIES))
    question->queries[0].mode = PVA_BREAKDOWN_CATEGORY;
  if (!add_plots(charts, question, PVA_HAS_MEMORY, pva_usage_plot, pva_ask_overlaid, pva_ask_difference, error))
    return FALSE;
  gboolean has_map = !has_tiles || pva_id_set_count(question->queries[0].tiles) == 1;
  guint n_plots = charts->len;
  for (guint side = 0; has_map && side < question->n_sides; side++) {
    PvaAddressSpace *space = pva_address_space_new(question->reports[side], &question->queries[side], NULL);
    if (space)
      g_ptr_array_add(charts, ts_address_painter_new(space, is_pair ? side : PVA_NONE));
  }
  if (!has_tiles && charts->len > n_plots && pva_report_target(report)->n_tiles == 1)
    g_ptr_array_remove_range(charts, 0, n_plots);
  return TRUE;
}

static const TsPageTable memory_tables[] = {
    {"tiles", N_("Memory"), pva_usage_table},
    {"ipus", N_("Memory"), pva_usage_table, .query.flags = PVA_USAGE_BY_DEVICE},
    {"details", N_("Details"), pva_usage_details},
    {"variables", N_("Variables"), pva_variable_table, pva_ask_matched_table},
    {"compute-sets", N_("Compute Sets"), pva_compute_set_memory, pva_ask_matched_table},
    {"vertices", N_("Vertices"), pva_vertex_memory, pva_ask_matched_table},
    {"exchanges", N_("Exchanges"), pva_exchange_memory, pva_ask_matched_table},
    {NULL},
};

const TsPage ts_memory_page = {
    .name = "memory",
    .titles = {N_("Memory")},
    .help = {"memory.md"},
    .needs = PVA_HAS_MEMORY,
    .shows = {PVA_LINK_TILE, PVA_LINK_DEVICE, PVA_LINK_CATEGORY, PVA_LINK_PROGRAM, PVA_LINK_TENSOR, PVA_LINK_VARIABLE,
              PVA_LINK_COMPUTE_SET, PVA_LINK_VERTEX_TYPE},
    .add_charts = add_memory_charts,
    .charts_read = TS_READS_SELECTION | TS_READS_ORDER,
    .tables = memory_tables,
    .brief_table = "variables",
    .tables_read = TS_READS_SELECTION,
};

static gboolean add_tile_maps(GPtrArray *charts, PvaQuestion *question, GError **error) {
  if (!pva_report_has(question->reports[0], PVA_HAS_TILES))
    return pva_fail(error, PVA_ERROR_NOT_RECORDED, _("This report has no tiles to map. Try the page “memory”."));
  for (guint as_difference = 0; as_difference < question->n_sides; as_difference++) {
    PvaTileMap *map = pva_tile_map_new(question, as_difference, error);
    if (!map)
      return FALSE;
    TsTileMapPainter *painter = ts_tile_map_painter_new(map, FALSE, TILE_MAP_ASPECT);
    ts_tile_map_painter_select(painter, question->queries[0].tiles);
    g_ptr_array_add(charts, painter);
    if (map->note) /* only one report has the figure */
      break;
  }
  return TRUE;
}

const TsPage ts_tile_map_page = {
    .name = "tile-map",
    .titles = {N_("Tile Map")},
    .help = {"memory.md#tile-map"},
    .needs = PVA_HAS_TILES | PVA_HAS_MEMORY,
    .shows = {PVA_LINK_TILE, PVA_LINK_DEVICE, PVA_LINK_CATEGORY, PVA_LINK_TENSOR, PVA_LINK_PROGRAM,
              PVA_LINK_COMPUTE_SET, PVA_LINK_VERTEX_TYPE, PVA_LINK_LIVENESS_STEP, PVA_LINK_TRACE_STEP},
    .query = {.mode = PVA_MEMORY_TOTAL_WITH_GAPS, .flags = PVA_SCALE_RELATIVE},
    .add_charts = add_tile_maps,
    .charts_read = TS_READS_SELECTION | TS_READS_ORDER,
    .tables = (const TsPageTable[]){{"tiles", N_("Memory"), pva_usage_table}, {NULL}},
    .brief_table = "",
    .tables_read = TS_READS_SELECTION,
};

static gboolean add_liveness_charts(GPtrArray *charts, PvaQuestion *question, GError **error) {
  if (question->n_sides == 2)
    question->queries[0].flags = question->queries[1].flags = PVA_LIVE_ONE_SERIES;
  return add_plots(charts, question, PVA_HAS_LIVENESS, pva_live_plot, pva_ask_aligned, pva_ask_aligned_difference,
                   error);
}

static const TsPageTable liveness_tables[] = {
    {"steps", N_("Steps"), pva_live_steps_table},
    {"not-always-live",
     N_("Not always live"),
     pva_live_variables,
     pva_ask_matched_table,
     {.mode = PVA_NOT_ALWAYS_LIVE}},
    {"always-live", N_("Always live"), pva_live_variables, pva_ask_matched_table, {.mode = PVA_ALWAYS_LIVE}},
    {NULL},
};

const TsPage ts_liveness_page = {
    .name = "liveness",
    .titles = {N_("Liveness")},
    .help = {"liveness.md"},
    .needs = PVA_HAS_LIVENESS,
    .shows = {PVA_LINK_TENSOR, PVA_LINK_VARIABLE, PVA_LINK_LIVENESS_STEP, PVA_LINK_TILE, PVA_LINK_DEVICE},
    .add_charts = add_liveness_charts,
    .charts_read = TS_READS_SELECTION,
    .tables = liveness_tables,
    .brief_table = "not-always-live",
    .tables_read = TS_READS_SELECTION,
};
