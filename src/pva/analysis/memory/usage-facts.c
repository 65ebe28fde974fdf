/* The selected tiles or devices in a few figures. */
#include "pva/analysis/memory/live-step.h"
#include "pva/analysis/memory/selected-tiles.h"
#include "pva/analysis/memory/usage.h"
#include "pva/model/categories.h"
#include "pva/model/memory.h"

static void add_capacity(PvaFacts *facts, const PvaMemory *memory, const PvaIdSet *tiles) {
  gint64 used = pva_memory_sum(memory, PVA_MEMORY_TOTAL_WITH_GAPS, tiles);
  gint64 capacity = pva_multiply(memory->capacity, tiles ? tiles->n_ids : memory->n_tiles);
  if (capacity == PVA_MISSING)
    return;
  pva_facts_number(facts, _("Capacity"), PVA_UNIT_BYTES, capacity);
  pva_facts_number(facts, _("Full to"), PVA_UNIT_RATIO, pva_ratio(used, capacity));
  if (used > capacity)
    pva_facts_number(facts, _("Over by"), PVA_UNIT_BYTES, used - capacity)->ink = PVA_INK_WORSE;
}

static void add_fullest(PvaFacts *facts, PvaReport *report, const PvaMemory *memory, const PvaIdSet *tiles) {
  guint32 fullest = pva_worst_tile_of(report, tiles, NULL);
  guint32 n_over = 0;
  for (guint32 tile = 0; tile < memory->n_tiles; tile++)
    n_over += pva_memory_is_over(memory, tile) && (!tiles || pva_id_set_contains(tiles, tile));
  if (n_over)
    pva_facts_number(facts, _("Tiles over capacity"), PVA_UNIT_COUNT, n_over)->ink = PVA_INK_WORSE;
  pva_facts_text(facts, _("Fullest"), pva_tile_or_device_title(report, FALSE, fullest).text)->link =
      PVA_LINK(TILE, fullest);
}

static void add_allocations(PvaFacts *facts, PvaReport *report, const PvaMemory *memory, const PvaQuery *query,
                            const PvaIdSet *devices) {
  guint32 peak = pva_live_peak_step(report, PVA_QUERY(query->tiles, query->devices), NULL);
  if (peak != PVA_NONE) {
    pva_facts_number(facts, _("Live at the peak"), PVA_UNIT_BYTES,
                     pva_add(pva_memory_sum(memory, PVA_MEMORY_ALWAYS_LIVE, devices),
                             pva_memory_sum(memory, PVA_MEMORY_NOT_ALWAYS_LIVE_PEAK, devices)));
    pva_facts_number(facts, _("Peak step"), PVA_UNIT_ID, peak)->link = PVA_LINK(LIVENESS_STEP, peak);
  }
  const PvaCategories *categories = pva_report_categories(report, NULL);
  if (categories)
    pva_facts_heading(facts, "%s", _("Allocations"));
  for (guint id = 0; categories && id < categories->n_categories; id++)
    pva_facts_number(facts, categories->categories[id].name, PVA_UNIT_BYTES,
                     pva_category_sum(&categories->categories[id], devices))
        ->ink = pva_category_ink(report, id);
}

gboolean pva_usage_describe(PvaReport *report, const PvaQuery *query, PvaFacts *facts, GError **error) {
  const PvaTarget *target = pva_report_target(report);
  const PvaMemory *memory = pva_report_memory(report, error);
  g_auto(PvaSelectedTiles) selected = {0};
  if (!memory || !pva_selected_tiles_init(&selected, report, query, error))
    return FALSE;
  gboolean has_tiles = pva_report_has(report, PVA_HAS_TILES);
  const PvaIdSet *tiles = selected.columns[0].tiles;
  guint32 tile = pva_selected_tiles_only_tile(&selected, report);
  guint32 physical = tile == PVA_NONE ? PVA_NONE : pva_target_physical_id(target, tile);
  pva_facts_heading(facts, "%s", selected.columns[0].title);
  if (tile != PVA_NONE && has_tiles)
    pva_facts_number(facts, _("IPU"), PVA_UNIT_ID, tile / target->tiles_per_device);
  if (physical != PVA_NONE)
    pva_facts_number(facts, _("Physical id"), PVA_UNIT_ID, physical);
  pva_facts_number(facts, _("Without gaps"), PVA_UNIT_BYTES, pva_memory_sum(memory, PVA_MEMORY_TOTAL, tiles));
  pva_facts_number(facts, _("With gaps"), PVA_UNIT_BYTES, pva_memory_sum(memory, PVA_MEMORY_TOTAL_WITH_GAPS, tiles));
  add_capacity(facts, memory, tiles);
  if (!has_tiles)
    add_allocations(facts, report, memory, query, tiles);
  else if (tile == PVA_NONE)
    add_fullest(facts, report, memory, tiles);
  return TRUE;
}
