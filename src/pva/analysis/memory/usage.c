#include "pva/analysis/memory/usage.h"

#include "pva/analysis/memory/selected-tiles.h"
#include "pva/model/categories.h"
#include "pva/model/memory.h"

#define STACK 1

PvaPlot *pva_tile_plot_new(PvaReport *report, const char *title) {
  const PvaTarget *target = pva_report_target(report);
  PvaPlot *plot = pva_plot_new(title, pva_tile_or_device_noun(report, FALSE), PVA_UNIT_BYTES, target->n_tiles);
  plot->point_kind = PVA_LINK_TILE;
  plot->group_size = pva_report_has(report, PVA_HAS_TILES) ? target->tiles_per_device : 0;
  return plot;
}

guint32 *pva_query_ipu_order(PvaReport *report, const PvaQuery *query) {
  guint32 *devices = pva_target_parse_ipu_order(pva_report_target(report), query->ipu_order, NULL);
  return devices ? devices : pva_target_order_ipus(pva_report_target(report), PVA_IPU_ORDER_NUMBER);
}

static PvaPlot *sum_by_device(const PvaPlot *tiles, PvaReport *report) {
  const PvaTarget *target = pva_report_target(report);
  PvaPlot *plot = pva_plot_new(tiles->title, pva_tile_or_device_noun(report, TRUE), tiles->unit, target->n_devices);
  plot->point_kind = PVA_LINK_DEVICE;
  plot->note = pva_strings_keep(plot->strings, tiles->note);
  for (guint s = 0; s < tiles->series->len; s++) {
    const PvaSeries *source = pva_plot_series(tiles, s);
    gint64 *sums = pva_plot_add(plot, source->name, source->ink, source->style, source->stack)->values;
    for (guint32 tile = 0; tile < tiles->n_points; tile++) {
      gint64 *sum = &sums[tile / target->tiles_per_device];
      *sum = tile % target->tiles_per_device ? pva_add(*sum, source->values[tile]) : source->values[tile];
    }
  }
  for (guint i = 0; i < tiles->limits->len; i++) {
    const PvaLimit *limit = &g_array_index(tiles->limits, PvaLimit, i);
    pva_plot_add_limit(plot, limit->label, pva_multiply(limit->value, target->tiles_per_device));
  }
  return plot;
}

static void label_physical_ids(PvaPlot *plot, const PvaTarget *target) {
  plot->labels = g_new(guint32, plot->n_points + 1);
  for (guint32 tile = 0; tile < plot->n_points; tile++) {
    if (tile >= target->tiles_per_device) {
      plot->labels[tile] = plot->labels[tile % target->tiles_per_device];
      continue;
    }
    g_autofree char *label = g_strdup_printf(_("Physical id %u"), pva_target_physical_id(target, tile));
    plot->labels[tile] = pva_strings_add(plot->strings, label);
  }
}

PvaPlot *pva_tile_plot_arrange(PvaPlot *plot, PvaReport *report, const PvaQuery *query) {
  const PvaTarget *target = pva_report_target(report);
  g_autofree guint32 *devices = pva_query_ipu_order(report, query);
  if (query->flags & PVA_USAGE_BY_DEVICE) {
    g_autoptr(PvaPlot) tiles = plot;
    plot = sum_by_device(tiles, report);
    pva_plot_reorder(plot, g_steal_pointer(&devices));
    return plot;
  }
  gboolean has_layout = pva_target_has_layout(target);
  gboolean is_physical = has_layout && query->flags & PVA_USAGE_PHYSICAL_ORDER;
  gboolean is_moved = is_physical;
  guint32 *ids = g_new(guint32, plot->n_points + 1);
  for (guint32 i = 0; i < plot->n_points; i++) {
    guint32 slot = i / target->tiles_per_device;
    guint32 tile = devices[slot] * target->tiles_per_device + i % target->tiles_per_device;
    ids[is_physical ? slot * target->tiles_per_device + pva_target_physical_id(target, tile) : i] = tile;
    is_moved |= tile != i;
  }
  if (has_layout)
    label_physical_ids(plot, target);
  if (is_physical)
    plot->x_title = _("Tile, in physical order");
  if (is_moved)
    pva_plot_reorder(plot, ids);
  else
    g_free(ids);
  return plot;
}

static void add_measure(PvaPlot *plot, const PvaMemory *memory, PvaMemoryMeasure measure, PvaInk ink) {
  PvaSeries *series = pva_plot_add(plot, _(pva_memory_measures[measure].title), ink, PVA_SERIES_AREA, STACK);
  memcpy(series->values, memory->bytes[measure], plot->n_points * sizeof(gint64));
}

/* Adds a series of `totals` less the series so far. */
static void add_rest(PvaPlot *plot, const gint64 *totals, const char *name, PvaInk ink) {
  gint64 *rest = pva_plot_add(plot, name, ink, PVA_SERIES_AREA, STACK)->values;
  for (guint s = 0; s + 1 < plot->series->len; s++) {
    const gint64 *values = pva_plot_series(plot, s)->values;
    for (guint32 tile = 0; tile < plot->n_points; tile++)
      rest[tile] = pva_add(rest[tile], values[tile]);
  }
  for (guint32 tile = 0; tile < plot->n_points; tile++)
    rest[tile] = totals[tile] == PVA_MISSING ? PVA_MISSING : MAX(0, pva_subtract(totals[tile], rest[tile]));
}

/* Variables that share addresses cannot be piled up by category without counting those bytes twice. */
static void add_categories(PvaPlot *plot, PvaReport *report, const PvaCategories *categories) {
  for (guint id = 0; id < categories->n_categories; id++) {
    const PvaCategory *category = &categories->categories[id];
    gint64 *values = pva_plot_add(plot, category->name, pva_category_ink(report, id), PVA_SERIES_AREA, STACK)->values;
    for (guint region = 0; region < PVA_N_REGIONS; region++)
      pva_per_tile_add_to(&category->bytes[region][FALSE], 1, values, plot->n_points);
  }
}

static gboolean add_breakdown(PvaPlot *plot, PvaReport *report, const PvaMemory *memory, guint mode, GError **error) {
  const gint64 *totals = memory->bytes[PVA_MEMORY_TOTAL];
  if (mode == PVA_BREAKDOWN_CATEGORY) {
    const PvaCategories *categories = pva_report_categories(report, error);
    if (!categories)
      return FALSE;
    add_categories(plot, report, categories);
    add_rest(plot, totals, _("Overlapped"), PVA_INK_OF_OTHERS);
  } else if (mode == PVA_BREAKDOWN_REGION) {
    if (memory->totals[PVA_MEMORY_NON_INTERLEAVED] == PVA_MISSING)
      return pva_fail(error, PVA_ERROR_NOT_RECORDED, _("This report does not divide its memory into regions."));
    add_measure(plot, memory, PVA_MEMORY_NON_INTERLEAVED, PVA_INK_NTH(0));
    add_measure(plot, memory, PVA_MEMORY_INTERLEAVED, PVA_INK_NTH(2));
    add_measure(plot, memory, PVA_MEMORY_OVERFLOWED, PVA_INK_WORSE);
  } else {
    if (memory->totals[PVA_MEMORY_ALWAYS_LIVE] == PVA_MISSING)
      return pva_report_require(report, PVA_HAS_LIVENESS, error) &&
             pva_fail(error, PVA_ERROR_NOT_RECORDED, _("This report does not divide its memory by liveness."));
    add_measure(plot, memory, PVA_MEMORY_ALWAYS_LIVE, PVA_INK_NTH(0));
    add_measure(plot, memory, PVA_MEMORY_NOT_ALWAYS_LIVE_PEAK, PVA_INK_NTH(1));
    add_rest(plot, totals, _("In use only at other steps"), PVA_INK_NTH(2));
  }
  return TRUE;
}

PvaPlot *pva_usage_plot(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  const PvaMemory *memory = pva_report_memory(report, error);
  if (!memory)
    return NULL;
  const char *title =
      pva_word(report, query->flags & PVA_USAGE_BY_DEVICE ? PVA_WORD_MEMORY_PER_DEVICE : PVA_WORD_MEMORY_PER_TILE);
  g_autoptr(PvaPlot) plot = pva_tile_plot_new(report, title);
  gboolean has_gaps = !(query->flags & PVA_USAGE_WITHOUT_GAPS);
  gboolean knows_gaps = memory->totals[PVA_MEMORY_TOTAL] != PVA_MISSING;
  gboolean is_one = query->mode == PVA_BREAKDOWN_NONE && (query->flags & PVA_USAGE_ONE_SERIES || !knows_gaps);
  if (!has_gaps && !knows_gaps) {
    pva_fail(error, PVA_ERROR_NOT_RECORDED, _("This report does not say how much of a tile’s memory is gaps."));
    return NULL;
  }
  if (query->mode == PVA_BREAKDOWN_NONE)
    add_measure(plot, memory, is_one && has_gaps ? PVA_MEMORY_TOTAL_WITH_GAPS : PVA_MEMORY_TOTAL, PVA_INK_NTH(0));
  else if (!add_breakdown(plot, report, memory, query->mode, error))
    return NULL;
  if (has_gaps && !is_one)
    add_rest(plot, memory->bytes[PVA_MEMORY_TOTAL_WITH_GAPS], _("Gaps"), PVA_INK_GAPS);
  pva_plot_drop_empty(plot);
  pva_plot_add_limit(plot, _("Capacity"), memory->capacity);
  return pva_tile_plot_arrange(g_steal_pointer(&plot), report, query);
}

static PvaTable *new_usage_table(PvaReport *report, const PvaMemory *memory, gboolean by_device) {
  PvaTable *table = pva_table_new(NULL, 0);
  gboolean has_tiles = pva_report_has(report, PVA_HAS_TILES);
  pva_table_add_column(table, (PvaColumn){by_device ? "ipu" : "tile", pva_tile_or_device_noun(report, by_device),
                                          PVA_UNIT_ID, PVA_COLUMN_KEY});
  if (has_tiles && !by_device) {
    pva_table_add_column(table, (PvaColumn){"ipu", _("IPU"), PVA_UNIT_ID});
    pva_table_add_column(table, (PvaColumn){"physical_id", _("Physical id"), PVA_UNIT_ID, PVA_COLUMN_OPTIONAL});
  }
  for (guint m = 0; m < PVA_N_MEMORY_MEASURES; m++) {
    gboolean is_region = m > PVA_MEMORY_TOTAL_WITH_GAPS && m < PVA_MEMORY_ALWAYS_LIVE;
    gboolean is_optional = is_region || memory->totals[m] == PVA_MISSING;
    if (has_tiles || !is_region)
      pva_table_add_column(table,
                           (PvaColumn){pva_memory_measures[m].key, _(pva_memory_measures[m].title), PVA_UNIT_BYTES,
                                       PVA_COLUMN_SUM | (is_optional ? PVA_COLUMN_OPTIONAL : 0)});
  }
  if (has_tiles)
    pva_table_add_column(table, (PvaColumn){"free_bytes", _("Free"), PVA_UNIT_BYTES, PVA_COLUMN_SUM});
  if (has_tiles && by_device)
    pva_table_add_column(table, (PvaColumn){"tiles_over", _("Tiles over"), PVA_UNIT_COUNT, PVA_COLUMN_SUM});
  return table;
}

static void add_usage_row(PvaTable *table, PvaReport *report, const PvaMemory *memory, gboolean by_device, guint32 id) {
  const PvaTarget *target = pva_report_target(report);
  gboolean has_tiles = pva_report_has(report, PVA_HAS_TILES);
  guint32 size = by_device ? target->tiles_per_device : 1;
  PvaIdSet tiles = {size, 1, &(PvaRange){id * size, (id + 1) * size}};
  PvaCell cells[PVA_N_MEMORY_MEASURES + 5] = {PVA_NUMBER(id)};
  guint n = 1;
  if (has_tiles && !by_device) {
    guint32 physical = pva_target_physical_id(target, id);
    cells[n++] = PVA_NUMBER(id / target->tiles_per_device);
    cells[n++] = PVA_NUMBER(physical == PVA_NONE ? PVA_MISSING : (gint64)physical);
  }
  for (guint m = 0; m < PVA_N_MEMORY_MEASURES; m++)
    if (has_tiles || m <= PVA_MEMORY_TOTAL_WITH_GAPS || m >= PVA_MEMORY_ALWAYS_LIVE)
      cells[n++] = PVA_NUMBER(pva_memory_sum(memory, m, &tiles));
  guint32 n_over = 0;
  for (guint32 tile = id * size; tile < (id + 1) * size; tile++)
    n_over += pva_memory_is_over(memory, tile);
  cells[n++] = PVA_NUMBER(
      pva_subtract(pva_multiply(memory->capacity, size), pva_memory_sum(memory, PVA_MEMORY_TOTAL_WITH_GAPS, &tiles)));
  cells[n++] = PVA_NUMBER(n_over);
  PvaRow *row = pva_table_add_row(table, by_device ? PVA_LINK(DEVICE, id) : PVA_LINK(TILE, id), 0, cells, n);
  row->marked = n_over > 0;
}

PvaTable *pva_usage_table(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  const PvaMemory *memory = pva_report_memory(report, error);
  g_auto(PvaSelectedTiles) selected = {0};
  if (!memory || !pva_selected_tiles_init(&selected, report, query, error))
    return NULL;
  gboolean by_device = query->flags & PVA_USAGE_BY_DEVICE && pva_report_has(report, PVA_HAS_TILES);
  guint32 size = by_device ? pva_report_target(report)->tiles_per_device : 1;
  PvaTable *table = new_usage_table(report, memory, by_device);
  for (guint32 tile = 0; tile < memory->n_tiles; tile += size)
    if (!selected.columns[0].tiles || pva_id_set_contains(selected.columns[0].tiles, tile))
      add_usage_row(table, report, memory, by_device, tile / size);
  return table;
}
