#include "pva/analysis/memory/variable-spread.h"

#include "pva/analysis/memory/address-space.h"
#include "pva/analysis/memory/selected-tiles.h"
#include "pva/analysis/memory/usage.h"
#include "pva/analysis/memory/variable-tables.h"

/* What a series stands for: a tensor, or else a name. */
typedef struct {
  guint32 tensor;
  const char *name;
  gint64 *sizes; /* per tile; NULL in a report without tensors */
} Item;

static void clear_item(gpointer data) {
  g_free(((Item *)data)->sizes);
}

static gboolean has_name(const char *title, const char *name) {
  return g_str_has_prefix(title, name) && strchr("#", title[strlen(name)]);
}

static gint64 *sum_by_name(const PvaTensors *tensors, const char *name) {
  g_autofree guint8 *is_named = g_malloc(tensors->tensors->len + 1);
  gint64 *sizes = g_new0(gint64, tensors->n_tiles + 1);
  for (guint32 id = 0; id < tensors->tensors->len; id++)
    is_named[id] = has_name(pva_tensors_title(tensors, id), name);
  for (guint32 tile = 0; tile < tensors->n_tiles; tile++) {
    guint n_holdings;
    const PvaHolding *holdings = pva_tensors_holdings(tensors, tile, &n_holdings);
    for (guint h = 0; h < n_holdings; h++)
      sizes[tile] = pva_add(sizes[tile], is_named[holdings[h].tensor] ? holdings[h].bytes : 0);
  }
  return sizes;
}

static void measure_on_tile(PvaReport *report, const PvaVariables *variables, const Item *item,
                            const PvaSeries *series) {
  g_autofree guint8 *pieces = item->tensor != PVA_NONE ? pva_find_pieces(report, variables, item->tensor) : NULL;
  gint64 *value = &series->values[variables->tile];
  for (guint i = 0; i < variables->variables->len; i++) {
    const PvaVariable *variable = pva_variables_nth(variables, i);
    if (pieces ? !pieces[i] : !has_name(pva_variable_title(variable), item->name))
      continue;
    if (series->bases && *value == PVA_MISSING)
      series->bases[variables->tile] = variable->offset;
    *value = series->bases ? MAX(*value, variable->offset + variable->bytes) : pva_add(*value, variable->bytes);
  }
}

/* The live classes in which a tile holds the items; NULL if one is known only by its name. */
static PvaIdSet *list_classes(PvaReport *report, const GArray *items, guint32 tile) {
  g_autoptr(GArray) classes = g_array_new(FALSE, FALSE, sizeof(PvaRange));
  for (guint i = 0; i < items->len; i++) {
    guint32 tensor = g_array_index(items, Item, i).tensor;
    if (tensor == PVA_NONE)
      return NULL;
    guint n_holdings;
    const PvaHolding *holdings = pva_tensors_holdings(pva_report_tensors(report, NULL), tile, &n_holdings);
    for (guint h = 0; h < n_holdings; h++)
      if (holdings[h].tensor == tensor && holdings[h].live_class != PVA_NONE)
        g_array_append_vals(classes, &(PvaRange){holdings[h].live_class, holdings[h].live_class + 1}, 1);
  }
  return pva_id_set_new((const PvaRange *)classes->data, classes->len);
}

/* Reads the variables of only those tiles for which the sizes are not enough. */
static gboolean measure(PvaPlot *plot, PvaReport *report, GArray *items, GCancellable *cancellable, GError **error) {
  for (guint32 tile = 0; tile < plot->n_points; tile++) {
    g_autoptr(PvaVariables) variables = NULL;
    for (guint i = 0; i < items->len; i++) {
      const Item *item = &g_array_index(items, Item, i);
      const PvaSeries *series = pva_plot_series(plot, i);
      series->values[tile] = series->bases ? PVA_MISSING : item->sizes ? item->sizes[tile] : 0;
      if (item->sizes && (!series->bases || item->sizes[tile] == 0))
        continue;
      if (!variables && !g_cancellable_set_error_if_cancelled(cancellable, error)) {
        g_autoptr(PvaIdSet) classes = list_classes(report, items, tile);
        variables = pva_report_read_variables_of(report, tile, classes, error);
      }
      if (!variables)
        return FALSE;
      measure_on_tile(report, variables, item, series);
    }
  }
  return TRUE;
}

/* The legend tells series apart by name, and names repeat. */
static char *distinct_name(const PvaPlot *plot, const char *name) {
  for (guint s = 0; s < plot->series->len; s++)
    if (g_str_equal(pva_plot_series(plot, s)->name, name))
      return g_strdup_printf("%s (%u)", name, plot->series->len + 1);
  return g_strdup(name);
}

PvaPlot *pva_spread_plot(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(Item));
  g_array_set_clear_func(items, clear_item);
  gboolean has_tensors = pva_id_set_count(query->ids) || pva_report_has(report, PVA_HAS_LIVENESS);
  const PvaTensors *tensors = has_tensors ? pva_report_tensors(report, error) : NULL;
  if (has_tensors && !tensors)
    return NULL;
  for (guint32 i = 0; i < pva_id_set_count(query->ids); i++) {
    guint32 id = pva_id_set_nth(query->ids, i);
    g_array_append_vals(items, &(Item){id, pva_tensors_title(tensors, id), pva_tensors_spread(tensors, id)}, 1);
  }
  g_auto(GStrv) names = g_strsplit(query->text ? query->text : "", "\n", -1);
  for (GStrv name = names; *name; name++)
    if (**name)
      g_array_append_vals(items, &(Item){PVA_NONE, *name, tensors ? sum_by_name(tensors, *name) : NULL}, 1);

  gboolean at_addresses = (query->flags & PVA_USAGE_AT_ADDRESSES) != 0;
  g_autoptr(PvaPlot) plot = pva_tile_plot_new(report, at_addresses ? _("Where they lie in memory") : _("Their sizes"));
  g_autofree const char **titles = g_new(const char *, items->len + 1);
  g_autofree PvaInk *inks = g_new(PvaInk, items->len + 1);
  for (guint i = 0; i < items->len; i++)
    titles[i] = g_array_index(items, Item, i).name;
  pva_choose_tensor_inks(report, titles, items->len, inks);
  for (guint i = 0; i < items->len; i++) {
    g_autofree char *name = distinct_name(plot, titles[i]);
    pva_plot_add(plot, name, inks[i], at_addresses ? PVA_SERIES_BAND : PVA_SERIES_AREA, !at_addresses);
  }
  if (!measure(plot, report, items, cancellable, error))
    return NULL;
  PvaQuery arrangement = *query;
  if (at_addresses) {
    arrangement.flags &= ~PVA_USAGE_BY_DEVICE;
    plot->note = _("Offsets from the start of memory, from the lowest piece to the highest");
  }
  if (items->len == 0)
    plot->note = _("This report has none of these.");
  if (!(arrangement.flags & PVA_USAGE_BY_DEVICE))
    pva_plot_add_limit(plot, _("Capacity"), pva_target_bytes_per_tile(pva_report_target(report)));
  return pva_tile_plot_arrange(g_steal_pointer(&plot), report, &arrangement);
}

PvaTable *pva_spread_candidates(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  if (pva_report_has(report, PVA_HAS_LIVENESS))
    return pva_tensor_table(report, query, cancellable, error);
  guint32 tile = pva_worst_tile_of(report, NULL, error);
  g_autoptr(PvaIdSet) tiles = tile == PVA_NONE ? NULL : pva_id_set_new_one(tile);
  return tiles ? pva_variable_table(report, PVA_QUERY(.tiles = tiles), cancellable, error) : NULL;
}

void pva_spread_choose(PvaQuestion *question, const PvaTable *candidates, const GArray *rows) {
  g_autoptr(GString) names = g_string_new("");
  for (guint i = 0; i < rows->len; i++) {
    guint row = g_array_index(rows, guint, i);
    PvaLink link = candidates->rows[row].link;
    const char *name = pva_table_text(candidates, row, 0);
    if (link.kind == PVA_LINK_TENSOR) {
      g_autoptr(PvaIdSet) before = question->queries[link.side].ids;
      question->queries[link.side].ids = pva_id_set_toggle(before, link.id);
    } else if (name) {
      g_string_append_printf(names, "%.*s\n", (int)strcspn(name, "#"), name);
    }
  }
  for (guint side = 0; side < 2; side++) {
    g_free(question->queries[side].text);
    question->queries[side].text = g_strdup(names->str);
  }
}
