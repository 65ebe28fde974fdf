/* The tables of details.h. */
#include "pva/analysis/graph/details.h"

enum { NAME, ITEM };
enum { PRODUCERS, CONSUMERS, UNDIRECTED };

guint32 pva_item_of_row(const PvaTable *table, guint row) {
  gint64 item = pva_table_number(table, row, ITEM);
  return item == PVA_MISSING ? PVA_NONE : item;
}

static PvaTable *new_table(void) {
  static const PvaColumn columns[] = {
      [NAME] = {"name", N_("Name"), PVA_UNIT_TEXT, PVA_COLUMN_WIDE},
      [ITEM] = {"item", N_("Number"), PVA_UNIT_ID, PVA_COLUMN_OPTIONAL},
  };
  return pva_table_new(columns, G_N_ELEMENTS(columns));
}

static void add_row(PvaTable *table, const PvaDiagram *diagram, guint32 item, guint depth, PvaCell last) {
  guint side = pva_diagram_has(diagram, 1, item);
  PvaMark mark = diagram->sums[item].mark;
  g_autofree char *path = pva_diagram_node(diagram, side, item) ? NULL : pva_item_path(diagram, item);
  g_autofree char *name =
      g_strconcat(pva_mark_sign(mark), mark ? " " : "", path ? path : pva_diagram_name(diagram, side, item), NULL);
  PVA_TABLE_ADD(table, pva_diagram_link(diagram, side, item), depth, PVA_TEXT(name), PVA_NUMBER(item), last)->ink =
      pva_mark_ink(mark);
}

/* Operations, each once, under a heading that comes with the first. */
typedef struct {
  PvaTable *table;
  const PvaDiagram *diagram;
  const char *heading;
  GHashTable *listed;
  gboolean is_undirected; /* it lists only the ends of such edges */
} Section;

static PvaTable *new_connections(void) {
  PvaTable *table = new_table();
  pva_table_add_column(table, (PvaColumn){"shape", _("Shape"), PVA_UNIT_TEXT});
  table->is_tree = TRUE;
  return table;
}

static void add_end(Section *section, guint side, guint32 item, guint32 edge) {
  const PvaGraph *graph = section->diagram->merge->sides[side];
  if (item == PVA_NONE || pva_graph_edge(graph, edge)->is_undirected != section->is_undirected ||
      !g_hash_table_add(section->listed, GUINT_TO_POINTER(item)))
    return;
  if (g_hash_table_size(section->listed) == 1)
    PVA_TABLE_ADD(section->table, PVA_NO_LINK, 0, PVA_TEXT(section->heading), PVA_NUMBER(PVA_MISSING), PVA_TEXT(""));
  add_row(section->table, section->diagram, item, 1,
          PVA_TEXT(pva_graph_text(graph, pva_graph_edge(graph, edge)->shape)));
}

static void add_neighbours(Section *section, guint side, guint32 outer, guint32 inner, gboolean are_producers) {
  const PvaDiagram *diagram = section->diagram;
  const PvaGraph *graph = diagram->merge->sides[side];
  const PvaNode *node = pva_diagram_node(diagram, side, inner);
  guint32 instance = pva_diagram_item(diagram, inner)->instance;
  PvaRange range = !node ? (PvaRange){0} : are_producers ? node->inputs : node->outputs;
  for (guint32 i = range.first; i < range.end; i++) {
    guint32 edge = are_producers ? i : graph->outputs[i];
    guint32 end = are_producers ? pva_graph_edge(graph, edge)->from : pva_graph_edge(graph, edge)->to;
    guint32 item = pva_nesting_find(diagram->nesting, instance, diagram->merge->to_whole[side][end]);
    if (!pva_nesting_holds(diagram->nesting, outer, item))
      add_end(section, side, item, edge);
  }
}

PvaTable *pva_item_connections(const PvaDiagram *diagram, guint32 item) {
  PvaTable *table = new_connections();
  for (guint part = PRODUCERS; part <= UNDIRECTED; part++) {
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    g_autofree char *heading = g_strdup_printf(part == CONSUMERS ? _("Consumers of %s") : _("Producers for %s"),
                                               pva_diagram_label(diagram, pva_diagram_has(diagram, 1, item), item));
    Section section = {table, diagram, part == UNDIRECTED ? _("Direction not recorded") : heading, listed,
                       part == UNDIRECTED};
    for (guint32 inner = item; inner < pva_diagram_item(diagram, item)->end; inner++)
      for (guint side = diagram->merge->n_sides; side-- > 0;) {
        if (part != CONSUMERS)
          add_neighbours(&section, side, item, inner, TRUE);
        if (part != PRODUCERS)
          add_neighbours(&section, side, item, inner, FALSE);
      }
  }
  if (table->n_rows == 0)
    pva_table_set_note(table, "%s", item ? _("Nothing leads into or out of this.") : _("Select a box or an edge."));
  return table;
}

PvaTable *pva_edge_connections(const PvaDrawing *drawing, guint32 edge) {
  const PvaDiagram *diagram = drawing->diagram;
  PvaRange flows = pva_drawing_edge(drawing, edge)->flows;
  PvaTable *table = new_connections();
  for (guint part = PRODUCERS; part <= UNDIRECTED; part++) {
    const char *headings[] = {_("Producers"), _("Consumers"), _("Direction not recorded")};
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    Section section = {table, diagram, headings[part], listed, part == UNDIRECTED};
    for (guint32 i = flows.first; i < flows.end; i++) {
      const PvaFlow *flow = pva_drawing_flow(drawing, i);
      guint32 ends[] = {flow->producer, pva_graph_edge(diagram->merge->sides[flow->side], flow->edge)->to};
      for (guint end = PRODUCERS; end <= CONSUMERS; end++)
        if (part == end || part == UNDIRECTED)
          add_end(&section, flow->side, diagram->nesting->first_item[diagram->merge->to_whole[flow->side][ends[end]]],
                  flow->edge);
    }
  }
  return table;
}

static gboolean is_listed(const PvaDiagram *diagram, guint32 item) {
  return pva_diagram_is_outer(diagram, item) &&
         diagram->nesting->first_item[pva_diagram_item(diagram, item)->node] == item &&
         (diagram->merge->n_sides == 1 || diagram->sums[item].mark != PVA_MARK_SAME);
}

PvaTable *pva_items_table(const PvaDiagram *diagram, const GArray *items, PvaShading shading) {
  PvaTable *table = new_table();
  gboolean has_cost = pva_metric_is_recorded(diagram, shading.metric);
  guint flags = !has_cost ? PVA_COLUMN_OPTIONAL : shading.kind == PVA_SHADE_CHANGE ? PVA_COLUMN_DELTA : 0;
  guint cost = pva_table_add_column(table, (PvaColumn){"cost", pva_metric_title(diagram, shading.metric),
                                                       pva_metric_unit(diagram, shading.metric), flags});
  for (guint32 i = 0; i < (items ? items->len : pva_diagram_count(diagram)); i++) {
    guint32 item = items ? g_array_index(items, guint32, i) : i;
    if (items || is_listed(diagram, item))
      add_row(table, diagram, item, 0,
              PVA_NUMBER(pva_shading_value(diagram, shading, pva_diagram_has(diagram, 1, item), item)));
  }
  pva_table_sort(table, cost, TRUE);
  if (table->n_rows == 0)
    pva_table_set_note(table, "%s", items ? _("Nothing matches.") : _("No operation differs"));
  return table;
}
