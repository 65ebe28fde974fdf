#include "pva/analysis/graph/details.h"

#include "pva/analysis/graph/serialized-graph.h"
#include "pva/model/debug/describe.h"

#define MAX_LISTED_TENSORS 12

char *pva_item_path(const PvaDiagram *diagram, guint32 item) {
  GString *path = g_string_new(NULL);
  for (guint32 id = item; id != 0; id = pva_diagram_item(diagram, id)->parent) {
    PvaItemKind kind = pva_diagram_item(diagram, id)->kind;
    if (id == item ? kind != PVA_ITEM_NODE : kind != PVA_ITEM_PART)
      g_string_prepend(path->len ? g_string_prepend_c(path, '/') : path, pva_diagram_label(diagram, 0, id));
  }
  return g_string_free(path, FALSE);
}

char *pva_item_changes(const PvaDiagram *diagram, guint32 item) {
  const guint32 *n = diagram->sums[item].n_marked;
  const struct {
    guint32 count;
    const char *format;
  } parts[] = {
      {n[PVA_MARK_ADDED], ngettext("%s added", "%s added", n[PVA_MARK_ADDED])},
      {n[PVA_MARK_REMOVED], ngettext("%s removed", "%s removed", n[PVA_MARK_REMOVED])},
      {n[PVA_MARK_FUSED], ngettext("%s fused", "%s fused", n[PVA_MARK_FUSED])},
      {n[PVA_MARK_CHANGED], ngettext("%s changed", "%s changed", n[PVA_MARK_CHANGED])},
  };
  GString *text = g_string_new(NULL);
  for (guint i = 0; i < G_N_ELEMENTS(parts); i++)
    if (parts[i].count > 0)
      g_string_append_printf(text->len ? g_string_append(text, ", ") : text, parts[i].format,
                             pva_exact(PVA_UNIT_COUNT, parts[i].count).text);
  return g_string_free(text->len ? text : g_string_append(text, _("No operation differs")), FALSE);
}

static void add_text(PvaFacts *facts, const char *label, const char *text) {
  if (text && *text)
    pva_facts_text(facts, label, text);
}

static void add_operation(PvaFacts *facts, const PvaDiagram *diagram, guint side, guint32 item) {
  const PvaGraph *graph = diagram->merge->sides[side];
  const PvaNode *node = pva_diagram_node(diagram, side, item);
  pva_facts_text(facts, _("Name"), pva_graph_text(graph, node->name))->link = pva_diagram_link(diagram, side, item);
  add_text(facts, _("Type"), pva_graph_text(graph, node->type));
  add_text(facts, _("Shape"), pva_graph_text(graph, node->shape));
  add_text(facts, _("Scope"), pva_graph_text(graph, node->scope));
  if (node->direction != PVA_DIRECTION_NONE)
    add_text(facts, _("Direction"), node->direction == PVA_DIRECTION_FORWARD ? _("forward") : _("backward"));
  if (node->computation != graph->entry)
    add_text(facts, _("Computation"), pva_graph_text(graph, pva_graph_computation(graph, node->computation)->name));
  if (node->executions != PVA_MISSING && node->executions != 1)
    pva_facts_number(facts, _("Executions"), PVA_UNIT_COUNT, node->executions);
  PvaText buffer;
  const char *source =
      node->context ? pva_debug_source(pva_report_debug(diagram->reports[side], NULL), node->context, &buffer) : NULL;
  if (source)
    pva_facts_text(facts, _("Source"), source)->link = (PvaLink){PVA_LINK_SOURCE, side, node->context, PVA_NONE};
}

static PvaFacts *describe_side(const PvaDiagram *diagram, guint side, guint32 item) {
  PvaFacts *facts = pva_facts_new();
  const PvaItemSums *sums = &diagram->sums[item];
  const PvaItem *own = pva_diagram_item(diagram, item);
  const PvaNode *node = pva_diagram_node(diagram, side, item);
  gboolean is_tensor = node && node->tensor != PVA_NONE;
  pva_facts_heading(facts, "%s",
                    is_tensor ? _("Tensor")
                    : node    ? _("Operation")
                    : item    ? _("Group")
                              : _("Whole graph"));
  if (own->kind == PVA_ITEM_NODE) {
    add_operation(facts, diagram, side, item);
  } else {
    PvaText buffer;
    g_autofree char *path = pva_item_path(diagram, item);
    add_text(facts, _("Name"), path);
    if (own->direction != PVA_DIRECTION_NONE)
      add_text(facts, _("Direction"), pva_diagram_caption(diagram, side, item, &buffer));
  }
  if (own->kind != PVA_ITEM_NODE || sums->n_operations[side] > 1)
    pva_facts_number(facts, _("Operations"), PVA_UNIT_COUNT, sums->n_operations[side]);
  guint n_before = facts->facts->len;
  pva_facts_heading(facts, _("Cost"));
  for (PvaMetric metric = 0; metric < PVA_N_METRICS; metric++)
    if (pva_metric_is_recorded(diagram, metric) &&
        (!node || !pva_graph_source_has_tensors(diagram->source) ||
         is_tensor == (metric == PVA_METRIC_MEMORY || metric == PVA_METRIC_TENSOR_SIZE)))
      pva_facts_number(facts, pva_metric_title(diagram, metric), pva_metric_unit(diagram, metric),
                       sums->costs[side][metric]);
  if (facts->facts->len == n_before + 1)
    g_array_set_size(facts->facts, n_before);
  gboolean has_share = FALSE;
  for (PvaMetric metric = 0; metric < PVA_N_METRICS; metric++)
    has_share |= sums->costs[side][metric] > 0;
  if (item == 0 || diagram->sums[item].sides == 3 || !has_share)
    return facts;
  pva_facts_heading(facts, _("Share of the graph"));
  for (PvaMetric metric = 0; metric < PVA_N_METRICS; metric++)
    if (sums->costs[side][metric] > 0)
      pva_facts_number(facts, pva_metric_title(diagram, metric), PVA_UNIT_RATIO,
                       pva_ratio(sums->costs[side][metric], diagram->sums[0].costs[side][metric]));
  return facts;
}

static void add_change(PvaFacts *facts, const PvaDiagram *diagram, guint32 item) {
  PvaMark mark = diagram->sums[item].mark;
  const PvaNode *before = pva_diagram_node(diagram, 0, item);
  pva_facts_heading(facts, "%s", pva_mark_title(mark));
  if (pva_diagram_item(diagram, item)->kind != PVA_ITEM_NODE) {
    g_autofree char *changes = pva_item_changes(diagram, item);
    pva_facts_text(facts, NULL, changes);
  } else if (mark == PVA_MARK_FUSED && before && diagram->pass) {
    const PvaGraph *after = diagram->merge->sides[1];
    guint32 fusion = diagram->pass->partner[0][pva_graph_node_id(diagram->merge->sides[0], before)];
    if (fusion != PVA_NONE)
      pva_facts_printf(facts, NULL, _("It is now part of %s."),
                       pva_graph_text(after, pva_graph_node(after, fusion)->name));
  } else if (diagram->sums[item].sides != 3) {
    pva_facts_printf(facts, NULL, _("Only in “%s”."), diagram->titles[before ? 0 : 1]);
  } else if (mark == PVA_MARK_CHANGED) {
    pva_facts_text(facts, NULL, _("Its type, its shape, its inputs or what it contains differ."));
  }
}

/* The panel is too narrow for a column of each side, so what differs reads "A → B", above the change. */
static void add_compared(PvaFacts *facts, const PvaFacts *a, const PvaFacts *b) {
  g_autoptr(PvaFacts) both = pva_facts_join(a, b);
  for (guint i = 0; i < both->facts->len; i++) {
    PvaFact *fact = &g_array_index(both->facts, PvaFact, i);
    if (fact->is_heading || !fact->label || !pva_fact_differs(fact))
      continue;
    gint64 change = pva_subtract(fact->other.number, fact->value.number);
    PvaText before = pva_short(fact->unit, fact->value.number);
    PvaText after = pva_short(fact->unit, fact->other.number);
    g_autofree char *text = g_strdup_printf("%s → %s", fact->value.text ? fact->value.text : before.text,
                                            fact->other.text ? fact->other.text : after.text);
    g_autofree char *with_change = change == PVA_MISSING ? NULL
                                                         : g_strdup_printf("%s\n%s%s", text, change < 0 ? "−" : "+",
                                                                           pva_short(fact->unit, ABS(change)).text);
    fact->value = PVA_TEXT(pva_strings_keep(both->strings, with_change ? with_change : text));
    fact->unit = PVA_UNIT_TEXT;
    fact->ink = !with_change ? PVA_INK_NONE : change < 0 ? PVA_INK_BETTER : PVA_INK_WORSE;
  }
  pva_facts_append(facts, both);
}

/* Links are removed for a stage other than the open report, since their ids mean nothing there. */
static void add_debug(PvaFacts *facts, const PvaDiagram *diagram, guint side, guint32 context) {
  guint first = facts->facts->len;
  pva_debug_describe(diagram->reports[side], context, facts);
  for (guint i = first; i < facts->facts->len; i++) {
    PvaFact *fact = &g_array_index(facts->facts, PvaFact, i);
    fact->link.side = diagram->link_sides[side];
    if (diagram->link_sides[side] == PVA_NOT_ASKED)
      fact->link = PVA_NO_LINK;
  }
}

PvaFacts *pva_item_facts(const PvaDiagram *diagram, guint32 item) {
  PvaFacts *facts = pva_facts_new();
  guint last = pva_diagram_has(diagram, 1, item);
  if (diagram->merge->n_sides == 2)
    add_change(facts, diagram, item);
  g_autoptr(PvaFacts) own = describe_side(diagram, last, item);
  if (diagram->sums[item].sides == 3) {
    g_autoptr(PvaFacts) first = describe_side(diagram, 0, item);
    add_compared(facts, first, own);
  } else {
    pva_facts_append(facts, own);
  }
  const PvaNode *node = pva_diagram_node(diagram, last, item);
  if (node && diagram->source == PVA_GRAPH_SERIALIZED)
    pva_serialized_describe(diagram->reports[last], node, facts);
  if (node && node->context && pva_report_has(diagram->reports[last], PVA_HAS_DEBUG))
    add_debug(facts, diagram, last, node->context);
  return facts;
}

static PvaFacts *describe_edge_side(const PvaDrawing *drawing, guint side, const PvaDrawingEdge *edge) {
  const PvaGraph *graph = drawing->diagram->merge->sides[side];
  PvaFacts *facts = pva_facts_new();
  g_autoptr(PvaFacts) tensors = pva_facts_new();
  gint64 bytes = PVA_MISSING;
  guint32 last = PVA_NONE;
  for (guint32 i = edge->flows.first; i < edge->flows.end; i++) {
    const PvaFlow *flow = pva_drawing_flow(drawing, i);
    if (flow->side != side || flow->tensor == last)
      continue;
    const PvaNode *producer = pva_graph_node(graph, last = flow->tensor);
    const char *shape = pva_graph_text(graph, pva_graph_edge(graph, flow->edge)->shape);
    bytes = pva_add(bytes, producer->output_bytes);
    if (tensors->facts->len < MAX_LISTED_TENSORS)
      pva_facts_text(tensors, pva_graph_text(graph, producer->name), *shape ? shape : NULL);
  }
  pva_facts_heading(facts, _("Edge"));
  pva_facts_text(facts, edge->is_directed ? _("From") : _("Between"),
                 pva_diagram_name(drawing->diagram, side, pva_drawing_box(drawing, edge->from)->item));
  pva_facts_text(facts, edge->is_directed ? _("To") : _("And"),
                 pva_diagram_name(drawing->diagram, side, pva_drawing_box(drawing, edge->to)->item));
  pva_facts_number(facts, _("Tensors"), PVA_UNIT_COUNT, edge->n_tensors[side]);
  if (bytes != PVA_MISSING)
    pva_facts_number(facts, _("Size"), PVA_UNIT_BYTES, bytes);
  pva_facts_heading(facts, _("Shapes"));
  pva_facts_append(facts, tensors);
  if (edge->n_tensors[side] > MAX_LISTED_TENSORS)
    pva_facts_text(facts, NULL, _("The rest are under Connections."));
  return facts;
}

PvaFacts *pva_edge_facts(const PvaDrawing *drawing, guint32 edge) {
  const PvaDrawingEdge *own = pva_drawing_edge(drawing, edge);
  if (pva_drawing_edge_sides(own) != 3)
    return describe_edge_side(drawing, own->n_tensors[0] == 0, own);
  g_autoptr(PvaFacts) a = describe_edge_side(drawing, 0, own);
  g_autoptr(PvaFacts) b = describe_edge_side(drawing, 1, own);
  PvaFacts *facts = pva_facts_new();
  add_compared(facts, a, b);
  return facts;
}
