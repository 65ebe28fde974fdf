#include "pva/analysis/memory/tile-map.h"

#include <math.h>

#include "pva/analysis/memory/compare.h"
#include "pva/analysis/memory/item-details.h"
#include "pva/analysis/memory/usage.h"
#include "pva/analysis/trace/imbalance.h"
#include "pva/model/categories.h"

static gint64 *read_values(PvaReport *report, const PvaQuery *query, GError **error) {
  guint32 n_tiles = pva_report_target(report)->n_tiles;
  if (query->mode == PVA_TILE_MAP_SUBJECT) {
    g_autofree char *title = NULL;
    return pva_subject_spread(report, query->subject, &title, error);
  }
  if (query->mode == PVA_TILE_MAP_IMBALANCE) {
    const PvaImbalance *imbalance = pva_report_imbalance(report, error);
    return imbalance ? g_memdup2(imbalance->by_tile, n_tiles * sizeof(gint64)) : NULL;
  }
  if (query->mode == PVA_TILE_MAP_CATEGORY) {
    const PvaCategories *categories = pva_report_categories(report, error);
    guint32 id = pva_categories_find(categories, query->text);
    gint64 *values = categories ? g_new0(gint64, n_tiles + 1) : NULL;
    if (categories && id != PVA_NONE)
      pva_category_add_to(&categories->categories[id], values, n_tiles);
    return values;
  }
  const PvaMemory *memory = pva_report_memory(report, error);
  if (memory && memory->totals[query->mode] == PVA_MISSING) {
    pva_fail(error, PVA_ERROR_NOT_RECORDED, _("This report does not hold that figure. Choose another."));
    return NULL;
  }
  return memory ? g_memdup2(memory->bytes[query->mode], n_tiles * sizeof(gint64)) : NULL;
}

static guint32 count_tiles(const PvaTileLayer *layer) {
  return pva_report_target(layer->report)->n_tiles;
}

static void clear_layer(PvaTileLayer *layer) {
  g_free(layer->values);
  g_free(layer->shades);
  g_free(layer->devices);
  pva_report_unref(layer->report);
}

static void subtract_layers(PvaTileMap *map) {
  const PvaTileLayer *a = &map->layers[0];
  const PvaTileLayer *b = &map->layers[1];
  guint kept = count_tiles(b) >= count_tiles(a);
  guint32 n_shared = MIN(count_tiles(a), count_tiles(b));
  for (guint32 tile = 0; tile < count_tiles(&map->layers[kept]); tile++)
    map->layers[kept].values[tile] = tile < n_shared ? pva_subtract(b->values[tile], a->values[tile]) : PVA_MISSING;
  clear_layer(&map->layers[!kept]);
  map->layers[0] = map->layers[kept];
  map->layers[0].memory = NULL;
  map->n_layers = 1;
  map->is_difference = TRUE;
}

static int ascending(gconstpointer a, gconstpointer b) {
  return PVA_COMPARE(*(const gint64 *)a, *(const gint64 *)b);
}

/* The figures of all layers, sorted. Of a difference, their sizes. */
static GArray *sort_values(const PvaTileMap *map) {
  GArray *sorted = g_array_new(FALSE, FALSE, sizeof(gint64));
  for (guint l = 0; l < map->n_layers; l++)
    for (guint32 tile = 0; tile < count_tiles(&map->layers[l]); tile++)
      if (map->layers[l].values[tile] != PVA_MISSING)
        g_array_append_vals(sorted, &(gint64){ABS(map->layers[l].values[tile])}, 1);
  g_array_sort(sorted, ascending);
  return sorted;
}

static guint count_below(const GArray *sorted, gint64 value) {
  guint first = 0;
  for (guint end = sorted->len; first < end;) {
    guint middle = first + (end - first) / 2;
    if (g_array_index(sorted, gint64, middle) < value)
      first = middle + 1;
    else
      end = middle;
  }
  return first;
}

static float shade_of(const PvaTileMap *map, const GArray *sorted, gint64 value) {
  if (value == PVA_MISSING)
    return NAN;
  double size = ABS(value);
  double low = map->is_difference ? 0 : map->low;
  double shade = map->high > low ? (size - low) / (map->high - low) : 0;
  if (map->scale == PVA_SCALE_RANKED)
    shade = count_below(sorted, ABS(value)) / MAX(1.0, count_below(sorted, map->high));
  /* However small, a change must not look like none. */
  return copysign(CLAMP(shade, map->is_difference && value ? 1e-3 : 0, 1), value);
}

static void set_scale(PvaTileMap *map) {
  g_autoptr(GArray) sorted = sort_values(map);
  gint64 capacity = PVA_MISSING;
  for (guint l = 0; l < map->n_layers && map->unit == PVA_UNIT_BYTES; l++)
    capacity = MAX(capacity, pva_target_bytes_per_tile(pva_report_target(map->layers[l].report)));
  map->low = sorted->len && map->scale != PVA_SCALE_ABSOLUTE ? g_array_index(sorted, gint64, 0) : 0;
  map->high = sorted->len ? g_array_index(sorted, gint64, sorted->len - 1) : 0;
  if (map->scale == PVA_SCALE_ABSOLUTE && capacity != PVA_MISSING)
    map->high = capacity;
  if (map->is_difference)
    map->low = -map->high;
  map->middle = map->scale == PVA_SCALE_RANKED && sorted->len && !map->is_difference
                    ? g_array_index(sorted, gint64, sorted->len / 2)
                    : map->low / 2 + map->high / 2;
  for (guint l = 0; l < map->n_layers; l++) {
    PvaTileLayer *layer = &map->layers[l];
    layer->shades = g_new(float, count_tiles(layer) + 1);
    for (guint32 tile = 0; tile < count_tiles(layer); tile++)
      layer->shades[tile] = shade_of(map, sorted, layer->values[tile]);
  }
}

static const char *title_of(const PvaQuery *query) {
  if (query->mode == PVA_TILE_MAP_IMBALANCE)
    return _("Cycles lost waiting for the tile");
  return query->mode >= PVA_TILE_MAP_CATEGORY ? query->text : _(pva_memory_measures[query->mode].title);
}

PvaTileMap *pva_tile_map_new(const PvaQuestion *question, gboolean as_difference, GError **error) {
  g_autoptr(PvaQuestion) matched = pva_question_matched(question, FALSE);
  const PvaQuery *query = &question->queries[0];
  g_autoptr(PvaTileMap) map = g_new0(PvaTileMap, 1);
  g_autoptr(GError) failure = NULL;
  map->title = g_strdup(title_of(query));
  map->unit = query->mode == PVA_TILE_MAP_IMBALANCE ? PVA_UNIT_CYCLES : PVA_UNIT_BYTES;
  map->scale = query->flags;
  for (guint side = 0; side < question->n_sides; side++) {
    PvaReport *report = question->reports[side];
    gint64 *values = read_values(report, &matched->queries[side], failure ? NULL : &failure);
    if (values)
      map->layers[map->n_layers++] =
          (PvaTileLayer){pva_report_ref(report), values, NULL, pva_query_ipu_order(report, query),
                         query->mode == PVA_TILE_MAP_SUBJECT ? NULL : pva_report_memory(report, NULL)};
    else if (!map->note && failure)
      map->note = g_strdup_printf(_("Only %c is shown. %c: %s"), 'B' - side, 'A' + side, failure->message);
  }
  if (map->n_layers == 0) {
    g_propagate_error(error, g_steal_pointer(&failure));
    return NULL;
  }
  if (as_difference && map->n_layers == 2)
    subtract_layers(map);
  set_scale(map);
  return g_steal_pointer(&map);
}

void pva_tile_map_free(PvaTileMap *map) {
  if (!map)
    return;
  for (guint l = 0; l < map->n_layers; l++)
    clear_layer(&map->layers[l]);
  g_free(map->title);
  g_free(map->note);
  g_free(map);
}

PvaTable *pva_tile_map_waits(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  PvaTable *table = pva_imbalance_table(report, query, cancellable, error);
  if (!table || table->n_rows > 0)
    return table;
  pva_table_unref(table);
  table = pva_imbalance_table(report, PVA_QUERY(0), cancellable, error);
  if (table && table->n_rows > 0)
    pva_table_set_note(table, "%s", _("Of all tiles, as no sync waited for the selected ones."));
  return table;
}

static int by_name(gconstpointer a, gconstpointer b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

GStrv pva_tile_map_categories(const PvaQuestion *question) {
  GPtrArray *names = g_ptr_array_new();
  for (guint side = 0; side < question->n_sides; side++) {
    const PvaCategories *categories = pva_report_categories(question->reports[side], NULL);
    for (guint id = 0; categories && id < categories->n_categories; id++) {
      const PvaCategory *category = &categories->categories[id];
      if (pva_category_sum(category, NULL) > 0 &&
          !g_ptr_array_find_with_equal_func(names, category->name, g_str_equal, NULL))
        g_ptr_array_add(names, g_strdup(category->name));
    }
  }
  g_ptr_array_sort(names, by_name);
  g_ptr_array_add(names, NULL);
  return (GStrv)g_ptr_array_free(names, FALSE);
}
