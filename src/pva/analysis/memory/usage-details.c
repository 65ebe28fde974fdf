/* The tree of a selection's bytes. */
#include "pva/analysis/memory/selected-tiles.h"
#include "pva/analysis/memory/usage.h"
#include "pva/model/categories.h"
#include "pva/model/memory.h"

typedef struct {
  PvaReport *report;
  const PvaMemory *memory;
  PvaSelectedTiles selected;
  PvaTable *table;
} Details;

typedef struct {
  gint64 bytes[PVA_MAX_SELECTION_COLUMNS + 1];
} Figures;

static const PvaMemoryMeasure regions[PVA_N_REGIONS][2] = {
    {PVA_MEMORY_NON_INTERLEAVED, PVA_MEMORY_NON_INTERLEAVED_WITH_GAPS},
    {PVA_MEMORY_INTERLEAVED, PVA_MEMORY_INTERLEAVED_WITH_GAPS},
    {PVA_MEMORY_OVERFLOWED, PVA_MEMORY_OVERFLOWED_WITH_GAPS},
};

/* NULL, and no row, when the report does not hold the figure. */
static PvaRow *add(Details *details, const char *name, guint depth, Figures figures) {
  if (figures.bytes[0] == PVA_MISSING)
    return NULL;
  PvaRow *row = PVA_TABLE_ADD(details->table, PVA_NO_LINK, depth, PVA_TEXT(name));
  pva_selected_tiles_fill_row(&details->selected, details->table, 1, figures.bytes);
  return row;
}

static Figures measure(const Details *details, PvaMemoryMeasure which) {
  Figures figures = {0};
  for (guint i = 0; i < details->selected.n_columns; i++)
    figures.bytes[i] = pva_memory_sum(details->memory, which, details->selected.columns[i].tiles);
  return figures;
}

static Figures combine(Figures a, Figures b, gint64 (*operation)(gint64, gint64)) {
  for (guint i = 0; i < G_N_ELEMENTS(a.bytes); i++)
    a.bytes[i] = operation(a.bytes[i], b.bytes[i]);
  return a;
}

static void add_totals(Details *details) {
  Figures with_gaps = measure(details, PVA_MEMORY_TOTAL_WITH_GAPS);
  Figures total = measure(details, PVA_MEMORY_TOTAL);
  Figures capacity = {0};
  for (guint i = 0; i < details->selected.n_columns; i++) {
    const PvaIdSet *tiles = details->selected.columns[i].tiles;
    capacity.bytes[i] = pva_multiply(details->memory->capacity, tiles ? tiles->n_ids : details->memory->n_tiles);
  }
  add(details, _("With gaps"), 0, with_gaps);
  add(details, _("Without gaps"), 1, total);
  add(details, _("Gaps"), 1, combine(with_gaps, total, pva_subtract));
  Figures room = combine(capacity, with_gaps, pva_subtract);
  PvaRow *row = add(details, _("Free"), 0, room);
  if (row && room.bytes[0] < 0)
    row->ink = PVA_INK_WORSE;
}

static void add_regions(Details *details) {
  if (details->memory->totals[PVA_MEMORY_NON_INTERLEAVED] == PVA_MISSING ||
      !pva_report_has(details->report, PVA_HAS_TILES) ||
      !add(details, _("By region"), 0, measure(details, PVA_MEMORY_TOTAL)))
    return;
  for (guint region = 0; region < PVA_N_REGIONS; region++) {
    PvaRow *row =
        add(details, _(pva_memory_measures[regions[region][0]].title), 1, measure(details, regions[region][0]));
    if (!row)
      continue;
    row->folded = TRUE;
    add(details, _("With gaps"), 2, measure(details, regions[region][1]));
  }
}

static void add_liveness(Details *details) {
  Figures always = measure(details, PVA_MEMORY_ALWAYS_LIVE);
  Figures peak = measure(details, PVA_MEMORY_NOT_ALWAYS_LIVE_PEAK);
  gboolean is_one = pva_selected_tiles_only_tile(&details->selected, details->report) != PVA_NONE ||
                    !pva_report_has(details->report, PVA_HAS_TILES);
  if (!add(details, is_one ? _("Live at the peak") : _("Live at each tile’s own peak"), 0,
           combine(always, peak, pva_add)))
    return;
  add(details, _("Always live"), 1, always);
  add(details, _("Not always live"), 1, peak);
}

/* In one region, or with PVA_N_REGIONS in all. */
static Figures category_bytes(const Details *details, const PvaCategory *category, guint region, gboolean overlapped) {
  Figures figures = {0};
  for (guint r = 0; r < PVA_N_REGIONS; r++)
    for (guint i = 0; (r == region || region == PVA_N_REGIONS) && i < details->selected.n_columns; i++)
      figures.bytes[i] = pva_add(figures.bytes[i],
                                 pva_per_tile_sum(&category->bytes[r][overlapped], details->selected.columns[i].tiles));
  return figures;
}

static void add_category(Details *details, const PvaCategory *category, guint32 id, gboolean overlapped, Figures all) {
  PvaRow *row = add(details, category->name, 2, all);
  row->link = PVA_LINK(CATEGORY, id);
  row->ink = pva_category_ink(details->report, id);
  row->folded = TRUE;
  for (guint region = 0; pva_report_has(details->report, PVA_HAS_TILES) && region < PVA_N_REGIONS; region++) {
    Figures figures = category_bytes(details, category, region, overlapped);
    if (figures.bytes[0] > 0)
      add(details, _(pva_memory_measures[regions[region][0]].title), 3, figures);
  }
}

static Figures add_overlap(Details *details, const PvaCategories *categories, gboolean overlapped) {
  g_autofree Figures *figures = g_new0(Figures, categories->n_categories + 1);
  Figures sum = {0};
  for (guint id = 0; id < categories->n_categories; id++) {
    figures[id] = category_bytes(details, &categories->categories[id], PVA_N_REGIONS, overlapped);
    sum = combine(sum, figures[id], pva_add);
  }
  add(details, overlapped ? _("Overlapped") : _("Not overlapped"), 1, sum);
  for (;;) {
    guint largest = 0;
    for (guint id = 1; id < categories->n_categories; id++)
      largest = figures[id].bytes[0] > figures[largest].bytes[0] ? id : largest;
    if (figures[largest].bytes[0] <= 0)
      return sum;
    add_category(details, &categories->categories[largest], largest, overlapped, figures[largest]);
    figures[largest].bytes[0] = 0;
  }
}

static void add_categories(Details *details, const PvaCategories *categories) {
  guint row = details->table->n_rows;
  add(details, _("By category (data type)"), 0, (Figures){0});
  Figures apart = add_overlap(details, categories, FALSE);
  Figures sum = combine(apart, add_overlap(details, categories, TRUE), pva_add);
  for (guint i = 0; i < details->selected.n_columns; i++)
    pva_table_set(details->table, row, 1 + i, PVA_NUMBER(sum.bytes[i]));
}

PvaTable *pva_usage_details(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  Details details = {report, pva_report_memory(report, error)};
  if (details.memory && pva_selected_tiles_init(&details.selected, report, query, error)) {
    details.table = pva_table_new(&(PvaColumn){"name", N_("Memory"), PVA_UNIT_TEXT, PVA_COLUMN_WIDE}, 1);
    pva_selected_tiles_add_columns(&details.selected, details.table, 0);
    add_totals(&details);
    add_regions(&details);
    add_liveness(&details);
    g_autoptr(GError) failure = NULL;
    const PvaCategories *categories = pva_report_categories(report, &failure);
    if (categories)
      add_categories(&details, categories);
    else
      pva_table_set_note(details.table, "%s", failure->message);
  }
  pva_selected_tiles_clear(&details.selected);
  return details.table;
}
