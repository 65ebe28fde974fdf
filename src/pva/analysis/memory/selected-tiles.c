#include "pva/analysis/memory/selected-tiles.h"

#include "pva/model/memory.h"

const char *pva_tile_or_device_noun(PvaReport *report, gboolean is_device) {
  return pva_word(report, is_device ? PVA_WORD_DEVICE : PVA_WORD_TILE);
}

PvaText pva_tile_or_device_title(PvaReport *report, gboolean is_device, guint32 id) {
  return pva_word_numbered(report, is_device ? PVA_WORD_DEVICE_NUMBERED : PVA_WORD_TILE_NUMBERED, id);
}

static PvaIdSet *cut_to(const PvaIdSet *ids, guint32 count) {
  g_autofree PvaRange *ranges = g_new(PvaRange, ids->n_ranges + 1);
  for (guint i = 0; i < ids->n_ranges; i++)
    ranges[i] = (PvaRange){MIN(ids->ranges[i].first, count), MIN(ids->ranges[i].end, count)};
  return pva_id_set_new(ranges, ids->n_ranges);
}

PvaIdSet *pva_selected_tiles_of(const PvaSelectedTiles *selected, PvaReport *report, guint32 id) {
  guint32 size = selected->are_devices ? pva_report_target(report)->tiles_per_device : 1;
  return pva_id_set_new(&(PvaRange){id * size, (id + 1) * size}, 1);
}

static char *total_title(PvaReport *report, const PvaIdSet *ids, gboolean is_device) {
  if (ids->n_ids == 1)
    return g_strdup(pva_tile_or_device_title(report, is_device, ids->ranges[0].first).text);
  if (ids->n_ids <= PVA_MAX_SELECTION_COLUMNS)
    return g_strdup(_("Total"));
  return g_strdup_printf(_("Total of %s"), pva_exact(PVA_UNIT_COUNT, ids->n_ids).text);
}

gboolean pva_selected_tiles_init(PvaSelectedTiles *selected, PvaReport *report, const PvaQuery *query, GError **error) {
  const PvaTarget *target = pva_report_target(report);
  gboolean is_device = pva_id_set_count(query->tiles) == 0;
  const PvaIdSet *wanted = is_device ? query->devices : query->tiles;
  *selected = (PvaSelectedTiles){.n_columns = 1, .columns = {{g_strdup("bytes")}}};
  if (pva_id_set_count(wanted) == 0) {
    selected->columns[0].title = g_strdup(pva_word(report, PVA_WORD_ALL_TILES));
    return TRUE;
  }
  guint32 count = is_device ? target->n_devices : target->n_tiles;
  g_autoptr(PvaIdSet) ids = cut_to(wanted, count);
  if (ids->n_ids == 0)
    return pva_fail(error, PVA_ERROR_USAGE, _("%s is not in this report: they run from 0 to %u."),
                    pva_tile_or_device_title(report, is_device, pva_id_set_nth(wanted, 0)).text, MAX(count, 1) - 1);
  selected->n_selected = ids->n_ids;
  selected->ids = pva_id_set_ref(ids);
  selected->are_devices = is_device;
  selected->columns[0].title = total_title(report, ids, is_device);
  selected->columns[0].tiles = is_device ? pva_target_tiles_of(target, ids) : pva_id_set_ref(ids);
  for (guint32 i = 0; ids->n_ids > 1 && ids->n_ids <= PVA_MAX_SELECTION_COLUMNS && i < ids->n_ids; i++) {
    guint32 id = pva_id_set_nth(ids, i);
    selected->columns[selected->n_columns++] = (PvaSelectionColumn){
        g_strdup_printf("%s_%u", is_device ? "ipu" : "tile", id),
        g_strdup(pva_tile_or_device_title(report, is_device, id).text), pva_selected_tiles_of(selected, report, id)};
  }
  return TRUE;
}

void pva_selected_tiles_clear(PvaSelectedTiles *selected) {
  for (guint i = 0; i < selected->n_columns; i++) {
    g_free(selected->columns[i].key);
    g_free(selected->columns[i].title);
    pva_id_set_unref(selected->columns[i].tiles);
  }
  selected->n_columns = 0;
  g_clear_pointer(&selected->ids, pva_id_set_unref);
}

guint pva_selected_tiles_add_columns(const PvaSelectedTiles *selected, PvaTable *table, guint flags) {
  guint first = table->n_columns;
  for (guint i = 0; i < selected->n_columns; i++)
    pva_table_add_column(table,
                         (PvaColumn){selected->columns[i].key, selected->columns[i].title, PVA_UNIT_BYTES, flags});
  return first;
}

void pva_selected_tiles_fill_row(const PvaSelectedTiles *selected, PvaTable *table, guint first_column,
                                 const gint64 *values) {
  for (guint i = 0; i < selected->n_columns; i++)
    pva_table_set(table, table->n_rows - 1, first_column + i, PVA_NUMBER(values[i]));
}

guint32 pva_selected_tiles_only_tile(const PvaSelectedTiles *selected, PvaReport *report) {
  const PvaIdSet *tiles = selected->columns[0].tiles;
  if (!tiles)
    return pva_report_target(report)->n_tiles == 1 ? 0 : PVA_NONE;
  return tiles->n_ids == 1 ? tiles->ranges[0].first : PVA_NONE;
}

guint32 pva_worst_tile_of(PvaReport *report, const PvaIdSet *tiles, GError **error) {
  const PvaMemory *memory = pva_report_memory(report, error);
  if (!memory || !tiles)
    return memory ? memory->worst_tile : PVA_NONE;
  const gint64 *bytes = memory->bytes[PVA_MEMORY_TOTAL_WITH_GAPS];
  guint32 worst = PVA_NONE;
  for (guint r = 0; r < tiles->n_ranges; r++)
    for (guint32 tile = tiles->ranges[r].first; tile < MIN(tiles->ranges[r].end, memory->n_tiles); tile++)
      worst = worst == PVA_NONE || bytes[tile] > bytes[worst] ? tile : worst;
  if (worst == PVA_NONE)
    pva_fail(error, PVA_ERROR_USAGE, _("The selection is not in this report."));
  return worst;
}

guint32 pva_worst_tile_of_either(const PvaQuestion *question, GError **error) {
  const PvaMemory *b = question->n_sides == 2 ? pva_report_memory(question->reports[1], NULL) : NULL;
  const PvaMemory *a = pva_report_memory(question->reports[0], b ? NULL : error);
  if (a && b &&
      b->bytes[PVA_MEMORY_TOTAL_WITH_GAPS][b->worst_tile] > a->bytes[PVA_MEMORY_TOTAL_WITH_GAPS][a->worst_tile])
    return b->worst_tile;
  return a ? a->worst_tile : b ? b->worst_tile : PVA_NONE;
}

PvaIdSet *pva_devices_holding(const PvaTarget *target, const PvaIdSet *tiles) {
  guint n_ranges = tiles ? tiles->n_ranges : 0;
  g_autofree PvaRange *ranges = g_new(PvaRange, n_ranges + 1);
  for (guint i = 0; i < n_ranges; i++)
    ranges[i] = (PvaRange){tiles->ranges[i].first / target->tiles_per_device,
                           (tiles->ranges[i].end - 1) / target->tiles_per_device + 1};
  return pva_id_set_new(ranges, n_ranges);
}
