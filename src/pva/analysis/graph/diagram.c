#include "pva/analysis/graph/diagram.h"

#include "pva/analysis/links.h"

/* An input or a weight of a framework's graph is known only from its users, and has no context of its own. */
static gboolean is_operation(const PvaNode *node) {
  return node->tensor == PVA_NONE && (node->kind != PVA_NODE_PARAMETER || node->context || node->program != PVA_NONE);
}

static void sum_own(PvaDiagram *diagram, guint32 id) {
  PvaItemSums *sums = &diagram->sums[id];
  const PvaItem *item = pva_diagram_item(diagram, id);
  gboolean has_marks = FALSE;
  for (guint mark = PVA_MARK_CHANGED; mark < PVA_N_MARKS; mark++)
    has_marks |= sums->n_marked[mark] > 0;
  if (item->kind != PVA_ITEM_NODE) {
    gboolean is_fused = sums->n_marked[PVA_MARK_FUSED] > 0 && sums->n_marked[PVA_MARK_REMOVED] == 0;
    sums->mark = !has_marks         ? PVA_MARK_SAME
                 : sums->sides == 3 ? PVA_MARK_CHANGED
                 : sums->sides == 2 ? PVA_MARK_ADDED
                 : is_fused         ? PVA_MARK_FUSED
                                    : PVA_MARK_REMOVED;
    return;
  }
  if (item->callees.first < item->callees.end &&
      pva_nesting_instance(diagram->nesting, item->callees.first)->kind < PVA_CALL_BODY) {
    memset(sums->n_operations, 0, sizeof sums->n_operations);
    memset(sums->n_marked, 0, sizeof sums->n_marked);
  }
  guint8 own = diagram->merge->marks[item->node];
  sums->mark = own == PVA_MARK_SAME && has_marks ? PVA_MARK_CHANGED : own;
  sums->n_marked[sums->mark]++;
  sums->sides = 0;
  for (guint side = 0; side < 2; side++)
    if (pva_merge_node(diagram->merge, side, item->node)) {
      sums->sides |= 1U << side;
      sums->n_operations[side] += is_operation(pva_merge_node(diagram->merge, side, item->node));
    }
}

/* A node on a cycle, or before one, gets only the height of its paths that avoid the cycle. */
static PvaNodeOrder *find_node_orders(const PvaGraph *graph) {
  PvaNodeOrder *node_orders = g_new0(PvaNodeOrder, graph->nodes->len + 1);
  g_autofree guint32 *n_waiting = g_new(guint32, graph->nodes->len + 1);
  g_autofree guint32 *queue = g_new(guint32, graph->nodes->len + 1);
  guint32 n_queued = 0;
  for (guint32 id = 0; id < graph->nodes->len; id++) {
    n_waiting[id] = pva_graph_node(graph, id)->outputs.end - pva_graph_node(graph, id)->outputs.first;
    if (n_waiting[id] == 0)
      queue[n_queued++] = id;
  }
  for (guint32 next = 0; next < n_queued; next++) {
    PvaRange inputs = pva_graph_node(graph, queue[next])->inputs;
    for (guint32 i = inputs.first; i < inputs.end; i++) {
      guint32 producer = pva_graph_edge(graph, i)->from;
      node_orders[producer].height = MAX(node_orders[producer].height, node_orders[queue[next]].height + 1);
      if (--n_waiting[producer] == 0)
        queue[n_queued++] = producer;
    }
  }
  while (n_queued-- > 0) {
    const PvaNode *node = pva_graph_node(graph, queue[n_queued]);
    node_orders[queue[n_queued]].varies = node->kind == PVA_NODE_PARAMETER;
    for (guint32 i = node->inputs.first; i < node->inputs.end; i++)
      node_orders[queue[n_queued]].varies |= node_orders[pva_graph_edge(graph, i)->from].varies;
  }
  return node_orders;
}

PvaDiagram *pva_diagram_new(const PvaGraph *a, const PvaGraph *b, const PvaGraphMatch *match, PvaNestingRule grouping) {
  PvaDiagram *diagram = g_atomic_rc_box_new0(PvaDiagram);
  diagram->merge = pva_merge_new(a, b, match);
  diagram->nesting = pva_nesting_new(diagram->merge, grouping);
  diagram->sums = g_new0(PvaItemSums, pva_diagram_count(diagram));
  diagram->link_sides[1] = 1;
  diagram->node_orders[0] = find_node_orders(a);
  diagram->node_orders[1] = b ? find_node_orders(b) : NULL;
  for (guint32 id = pva_diagram_count(diagram); id-- > 0;) {
    PvaItemSums *sums = &diagram->sums[id];
    sum_own(diagram, id);
    for (guint metric = 0; metric < PVA_N_METRICS; metric++)
      sums->costs[0][metric] = sums->costs[1][metric] = PVA_MISSING;
    if (id == 0)
      break;
    PvaItemSums *above = &diagram->sums[pva_diagram_item(diagram, id)->parent];
    above->sides |= sums->sides;
    for (guint side = 0; side < 2; side++)
      above->n_operations[side] += sums->n_operations[side];
    for (guint mark = 0; mark < PVA_N_MARKS; mark++)
      above->n_marked[mark] += sums->n_marked[mark];
  }
  /* Both sides may have a computation that only one of them calls from here. */
  for (guint32 id = 1; id < pva_diagram_count(diagram); id++)
    diagram->sums[id].sides &= diagram->sums[pva_diagram_item(diagram, id)->parent].sides;
  return diagram;
}

PvaDiagram *pva_diagram_ref(const PvaDiagram *diagram) {
  return diagram ? g_atomic_rc_box_acquire((gpointer)diagram) : NULL;
}

static void clear(gpointer data) {
  PvaDiagram *diagram = data;
  pva_nesting_free(diagram->nesting);
  pva_merge_free(diagram->merge);
  for (guint side = 0; side < 2; side++) {
    g_clear_pointer(&diagram->reports[side], pva_report_unref);
    g_free(diagram->titles[side]);
    g_free(diagram->node_orders[side]);
  }
  g_clear_pointer(&diagram->pass, pva_pass_diff_free);
  g_clear_pointer(&diagram->asked, pva_report_unref);
  g_free(diagram->sums);
  g_free(diagram->note);
}

void pva_diagram_unref(PvaDiagram *diagram) {
  if (diagram)
    g_atomic_rc_box_release_full(diagram, clear);
}

const char *pva_diagram_name(const PvaDiagram *diagram, guint side, guint32 item) {
  const PvaNode *node = pva_diagram_node(diagram, side, item);
  return node ? pva_graph_text(diagram->merge->sides[side], node->name)
              : pva_strings_get(diagram->nesting->strings, pva_diagram_item(diagram, item)->name);
}

const char *pva_diagram_label(const PvaDiagram *diagram, guint side, guint32 item) {
  const char *name = pva_diagram_name(diagram, side, item);
  const char *slash = pva_diagram_item(diagram, item)->kind == PVA_ITEM_NODE ? strrchr(name, '/') : NULL;
  return slash && slash[1] ? slash + 1 : name;
}

const char *pva_diagram_caption(const PvaDiagram *diagram, guint side, guint32 item, PvaText *buffer) {
  const PvaItem *own = pva_diagram_item(diagram, item);
  const PvaNode *node = pva_diagram_node(diagram, side, item);
  guint32 count = diagram->sums[item].n_operations[side];
  if (node)
    return pva_graph_text(diagram->merge->sides[side], node->type);
  if (own->kind == PVA_ITEM_SCOPE && own->direction != PVA_DIRECTION_NONE)
    return own->direction == PVA_DIRECTION_FORWARD ? _("forward") : _("backward");
  g_snprintf(buffer->text, sizeof buffer->text, ngettext("%s operation", "%s operations", count),
             pva_exact(PVA_UNIT_COUNT, count).text);
  return buffer->text;
}

PvaLink pva_diagram_link(const PvaDiagram *diagram, guint side, guint32 item) {
  if (diagram->link_sides[side] == PVA_NOT_ASKED || !pva_diagram_node(diagram, side, item))
    return PVA_NO_LINK;
  const PvaNode *own = pva_diagram_node(diagram, side, item);
  if (own->tensor != PVA_NONE)
    return own->is_unlisted ? PVA_NO_LINK
                            : (PvaLink){PVA_LINK_TENSOR, diagram->link_sides[side], own->tensor, PVA_NONE};
  if (pva_graph_source_has_tensors(diagram->source) && own->program != PVA_NONE)
    return (PvaLink){PVA_LINK_PROGRAM, diagram->link_sides[side], own->program, PVA_NONE};
  for (; item != PVA_NONE; item = pva_diagram_item(diagram, item)->parent) {
    const PvaNode *node = pva_diagram_node(diagram, side, item);
    if (node && node->context)
      return (PvaLink){PVA_LINK_CONTEXT, diagram->link_sides[side], node->context, PVA_NONE};
  }
  return PVA_NO_LINK;
}

static guint32 find_node(const PvaDiagram *diagram, guint side, PvaLink link) {
  const PvaGraph *graph = diagram->merge->sides[side];
  PvaReport *report = diagram->reports[side];
  if (!pva_graph_source_has_tensors(diagram->source))
    return pva_link_convert(report, &link, PVA_LINK_CONTEXT, NULL) ? pva_graph_node_for_context(report, graph, link.id)
                                                                   : PVA_NONE;
  for (guint32 id = 0; link.kind == PVA_LINK_TENSOR && id < graph->nodes->len; id++)
    if (pva_graph_node(graph, id)->tensor == link.id &&
        (diagram->source == PVA_GRAPH_PROGRAMS || !pva_graph_node(graph, id)->is_unlisted))
      return id;
  const PvaNode *node = link.kind == PVA_LINK_PROGRAM ? pva_graph_find_program(graph, link.id) : NULL;
  return node                            ? pva_graph_node_id(graph, node)
         : link.kind == PVA_LINK_CONTEXT ? pva_graph_node_for_context(report, graph, link.id)
                                         : PVA_NONE;
}

guint32 pva_diagram_find_link(const PvaDiagram *diagram, PvaLink link) {
  for (guint side = 0; side < diagram->merge->n_sides; side++) {
    if (diagram->link_sides[side] != link.side || link.kind == PVA_LINK_NONE)
      continue;
    guint32 node = find_node(diagram, side, link);
    if (node != PVA_NONE)
      return diagram->nesting->first_item[diagram->merge->to_whole[side][node]];
  }
  return PVA_NONE;
}

guint32 pva_diagram_find_key(const PvaDiagram *diagram, guint64 key) {
  for (guint32 id = 0; id < pva_diagram_count(diagram); id++)
    if (pva_diagram_item(diagram, id)->key == key)
      return id;
  return PVA_NONE;
}

static gboolean matches(const PvaDiagram *diagram, guint side, guint32 item, const char *text) {
  const PvaGraph *graph = diagram->merge->sides[side];
  const PvaNode *node = pva_diagram_node(diagram, side, item);
  if (pva_text_matches(pva_diagram_name(diagram, side, item), text))
    return TRUE;
  /* A plain word matches the scope's own item, so an operation's scope is searched only for a path. */
  return node && (pva_text_matches(pva_graph_text(graph, node->type), text) ||
                  pva_text_matches(pva_graph_text(graph, node->shape), text) ||
                  (strchr(text, '/') && pva_text_matches(pva_graph_text(graph, node->scope), text)));
}

GArray *pva_diagram_search(const PvaDiagram *diagram, const char *text) {
  GArray *found = g_array_new(FALSE, FALSE, sizeof(guint32));
  for (guint32 id = 1; text && *text && id < pva_diagram_count(diagram); id++)
    if (matches(diagram, 0, id, text) || (diagram->merge->n_sides == 2 && matches(diagram, 1, id, text)))
      g_array_append_val(found, id);
  return found;
}

gboolean pva_diagram_is_outer(const PvaDiagram *diagram, guint32 item) {
  const PvaGraph *whole = diagram->merge->whole;
  guint32 node = pva_diagram_item(diagram, item)->node;
  return node != PVA_NONE && !pva_graph_computation(whole, pva_graph_node(whole, node)->computation)->is_inner;
}

static const struct {
  const char *title;
  const char *sign;
  PvaInk ink;
} marks[PVA_N_MARKS] = {
    {N_("Unchanged"), "", PVA_INK_NONE},  {N_("Changed"), "~", PVA_INK_SERIES + 4}, {N_("Added"), "+", PVA_INK_WORSE},
    {N_("Removed"), "−", PVA_INK_BETTER}, {N_("Fused"), "»", PVA_INK_SERIES + 5},
};

const char *pva_mark_sign(PvaMark mark) {
  return marks[mark].sign;
}

const char *pva_mark_title(PvaMark mark) {
  return _(marks[mark].title);
}

PvaInk pva_mark_ink(PvaMark mark) {
  return marks[mark].ink;
}
