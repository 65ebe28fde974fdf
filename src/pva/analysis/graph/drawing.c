#include "pva/analysis/graph/drawing.h"

#include <math.h>

#include "pva/analysis/graph/arrange.h"

typedef struct {
  PvaDrawing *drawing;
  const PvaNesting *nesting;
  const PvaMerge *merge;
  guint8 *is_kept; /* by item */
} Builder;

static gboolean is_open(const Builder *b, guint32 item) {
  guint32 box = b->drawing->box_of[item];
  return box != PVA_NONE && pva_drawing_box(b->drawing, box)->item == item && pva_drawing_box(b->drawing, box)->is_open;
}

/* A group stays while anything in it does. */
static void keep_unhidden(Builder *b) {
  const PvaDrawingOptions *options = &b->drawing->options;
  for (guint32 id = b->nesting->items->len; id-- > 1;) {
    const PvaItem *item = pva_nesting_item(b->nesting, id);
    if (item->kind == PVA_ITEM_NODE) {
      PvaNodeKind kind = pva_graph_node(b->merge->whole, item->node)->kind;
      b->is_kept[id] = id == options->focus || id == options->shown ||
                       !((kind == PVA_NODE_CONSTANT && options->hides_constants) ||
                         (kind == PVA_NODE_PARAMETER && options->hides_parameters));
    }
    b->is_kept[item->parent] |= b->is_kept[id];
  }
}

static void list_boxes(Builder *b) {
  PvaDrawing *drawing = b->drawing;
  g_array_set_size(drawing->boxes, 0);
  g_array_append_vals(drawing->boxes, &(PvaBox){0, PVA_NONE, 0, TRUE}, 1);
  drawing->box_of[0] = 0;
  for (guint32 id = 1; id < b->nesting->items->len; id++) {
    guint32 above = pva_nesting_item(b->nesting, id)->parent;
    guint32 parent = drawing->box_of[above];
    drawing->box_of[id] = b->is_kept[id] ? parent : PVA_NONE;
    if (drawing->box_of[id] == PVA_NONE ||
        !(pva_drawing_box(drawing, parent)->item == above && pva_expansion_has(drawing->options.open, above)))
      continue;
    pva_drawing_box(drawing, parent)->is_open = TRUE;
    drawing->box_of[id] = drawing->boxes->len;
    g_array_append_vals(drawing->boxes, &(PvaBox){id, parent, pva_drawing_box(drawing, parent)->depth + 1}, 1);
  }
  for (guint32 id = drawing->boxes->len; id-- > 0;) {
    PvaBox *box = pva_drawing_box(drawing, id);
    box->end = MAX(box->end, id + 1);
    if (id > 0)
      pva_drawing_box(drawing, box->parent)->end = MAX(pva_drawing_box(drawing, box->parent)->end, box->end);
  }
}

/* The item, in an instance, of one side's node; PVA_NONE if the instance is of the other side's computation. */
static guint32 item_of(const Builder *b, guint32 instance, guint side, guint32 node) {
  guint32 whole = b->merge->to_whole[side][node];
  return pva_graph_node(b->merge->whole, whole)->computation == pva_nesting_instance(b->nesting, instance)->computation
             ? pva_nesting_find(b->nesting, instance, whole)
             : PVA_NONE;
}

/* The output of an open fusion, call or loop starts at the operation inside that computes it. */
static guint32 source_box(const Builder *b, guint side, guint32 id) {
  const PvaGraph *graph = b->merge->sides[side];
  const PvaItem *item = pva_nesting_item(b->nesting, id);
  PvaRange calls = pva_merge_node(b->merge, side, item->node)->calls;
  for (guint32 c = calls.first; is_open(b, id) && c < calls.end; c++) {
    const PvaCall *call = pva_graph_call(graph, c);
    guint32 root = pva_graph_computation(graph, call->computation)->root;
    if (root == PVA_NONE ||
        (call->kind != PVA_CALL_FUSION && call->kind != PVA_CALL_BODY && call->kind != PVA_CALL_FUNCTION))
      continue;
    for (guint32 instance = item->callees.first; instance < item->callees.end; instance++) {
      guint32 inner = item_of(b, instance, side, root);
      if (inner != PVA_NONE && b->drawing->box_of[inner] != PVA_NONE)
        return source_box(b, side, inner);
    }
  }
  return b->drawing->box_of[id];
}

/* The node that stands for an operand within a callee, or PVA_NONE. */
static guint32 parameter_for(const PvaGraph *graph, const PvaNode *caller, guint32 call_id, guint32 operand) {
  const PvaCall *call = pva_graph_call(graph, call_id);
  PvaRange members = pva_graph_computation(graph, call->computation)->members;
  /* A conditional's first operand chooses, and each further one goes to one branch. */
  if (call->kind == PVA_CALL_APPLY || (call->kind == PVA_CALL_BRANCH && operand != call_id - caller->calls.first + 1))
    return PVA_NONE;
  for (guint32 i = members.first; i < members.end; i++)
    if (pva_graph_node(graph, graph->members[i])->parameter == (call->kind == PVA_CALL_BRANCH ? 0 : operand))
      return graph->members[i];
  return PVA_NONE;
}

/* Follows `edge` to its consumer, and on into that if it is open, adding `flow` where it ends. */
static void follow_edge(Builder *b, PvaFlow flow, guint32 instance, guint32 edge) {
  const PvaGraph *graph = b->merge->sides[flow.side];
  const PvaNode *consumer = pva_graph_node(graph, pva_graph_edge(graph, edge)->to);
  guint32 id = item_of(b, instance, flow.side, pva_graph_edge(graph, edge)->to);
  PvaRange callees = pva_nesting_item(b->nesting, id)->callees;
  gboolean has_entered = FALSE;
  for (guint32 c = consumer->calls.first; is_open(b, id) && c < consumer->calls.end; c++) {
    guint32 parameter = parameter_for(graph, consumer, c, edge - consumer->inputs.first);
    for (guint32 callee = callees.first; parameter != PVA_NONE && callee < callees.end; callee++) {
      guint32 inner = item_of(b, callee, flow.side, parameter);
      if (inner == PVA_NONE)
        continue;
      has_entered = TRUE;
      PvaRange uses = pva_graph_node(graph, parameter)->outputs;
      if ((flow.to = b->drawing->box_of[inner]) != PVA_NONE)
        g_array_append_val(b->drawing->flows, flow);
      for (guint32 i = uses.first; b->drawing->box_of[inner] == PVA_NONE && i < uses.end; i++)
        follow_edge(b, flow, callee, graph->outputs[i]);
    }
  }
  flow.to = b->drawing->box_of[id];
  if (!has_entered && flow.to != PVA_NONE && flow.to != flow.from)
    g_array_append_val(b->drawing->flows, flow);
}

static int compare_flows(gconstpointer a, gconstpointer b) {
  const PvaFlow *left = a;
  const PvaFlow *right = b;
  if (left->from != right->from || left->to != right->to)
    return left->from != right->from ? PVA_COMPARE(left->from, right->from) : PVA_COMPARE(left->to, right->to);
  return left->side != right->side ? PVA_COMPARE(left->side, right->side) : PVA_COMPARE(left->tensor, right->tensor);
}

static void list_flows(Builder *b, guint side) {
  const PvaGraph *graph = b->merge->sides[side];
  for (guint32 id = 1; id < b->nesting->items->len; id++) {
    const PvaItem *item = pva_nesting_item(b->nesting, id);
    const PvaNode *node = pva_diagram_node(b->drawing->diagram, side, id);
    guint32 caller = node ? pva_nesting_instance(b->nesting, item->instance)->caller : PVA_NONE;
    if (!node || b->drawing->box_of[id] == PVA_NONE || (caller != PVA_NONE && !is_open(b, caller)))
      continue;
    guint32 from = source_box(b, side, id);
    guint32 producer = pva_graph_node_id(graph, node);
    for (guint32 i = node->outputs.first; i < node->outputs.end; i++) {
      guint32 edge = graph->outputs[i];
      guint32 to = pva_graph_edge(graph, edge)->to;
      guint32 tensor = pva_graph_node(graph, to)->tensor != PVA_NONE ? to : producer;
      follow_edge(b, (PvaFlow){from, PVA_NONE, side, producer, edge, tensor}, item->instance, edge);
    }
  }
}

/* A tensor that depends only on constants gets 0: the compiler shares it between layers, so it implies no order. */
static guint32 priority_of(const PvaDiagram *diagram, const PvaFlow *flow) {
  guint32 consumer = pva_graph_edge(diagram->merge->sides[flow->side], flow->edge)->to;
  /* Such a graph has cycles, but its nodes are in the program's order. */
  if (pva_graph_source_has_tensors(diagram->source))
    return flow->producer < consumer ? diagram->merge->sides[flow->side]->nodes->len - consumer : 0;
  return diagram->node_orders[flow->side][flow->producer].varies ? diagram->node_orders[flow->side][consumer].height
                                                                 : 0;
}

static void list_edges(Builder *b) {
  PvaDrawing *drawing = b->drawing;
  g_array_set_size(drawing->flows, 0);
  g_array_set_size(drawing->edges, 0);
  for (guint side = 0; side < b->merge->n_sides; side++)
    list_flows(b, side);
  g_array_sort(drawing->flows, compare_flows);
  for (guint32 i = 0; i < drawing->flows->len; i++) {
    const PvaFlow *flow = pva_drawing_flow(drawing, i);
    if (i == 0 || flow[-1].from != flow->from || flow[-1].to != flow->to)
      g_array_append_vals(drawing->edges, &(PvaDrawingEdge){flow->from, flow->to, {i}}, 1);
    PvaDrawingEdge *edge = pva_drawing_edge(drawing, drawing->edges->len - 1);
    edge->priority = MAX(edge->priority, priority_of(drawing->diagram, flow));
    edge->is_directed |= !pva_graph_edge(b->merge->sides[flow->side], flow->edge)->is_undirected;
    edge->flows.end = i + 1;
    edge->n_tensors[flow->side] += i == 0 || compare_flows(flow - 1, flow) != 0;
  }
  pva_buckets_clear(&drawing->edges_from);
  pva_buckets_clear(&drawing->edges_to);
  drawing->edges_from = PVA_BUCKETS_BY(drawing->boxes->len, drawing->edges, PvaDrawingEdge, from);
  drawing->edges_to = PVA_BUCKETS_BY(drawing->boxes->len, drawing->edges, PvaDrawingEdge, to);
}

/* Marks the boxes within `reach` edges of the focus, downstream or upstream. */
static void walk_from_focus(const Builder *b, gboolean onwards, guint8 *is_near) {
  const PvaDrawing *drawing = b->drawing;
  guint32 focus = pva_drawing_box(drawing, drawing->box_of[drawing->options.focus])->item;
  g_autofree guint32 *steps = pva_nones_new(drawing->boxes->len);
  g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(guint32));
  for (guint32 box = 0; box < drawing->boxes->len; box++)
    if (pva_nesting_holds(b->nesting, focus, pva_drawing_box(drawing, box)->item)) {
      steps[box] = 0;
      g_array_append_val(queue, box);
    }
  for (guint i = 0; i < queue->len; i++) {
    guint32 box = g_array_index(queue, guint32, i);
    is_near[box] = TRUE;
    PVA_EACH_IN (edge, onwards ? drawing->edges_from : drawing->edges_to, box) {
      guint32 next = onwards ? pva_drawing_edge(drawing, *edge)->to : pva_drawing_edge(drawing, *edge)->from;
      if (steps[next] == PVA_NONE && steps[box] < drawing->options.reach) {
        steps[next] = steps[box] + 1;
        g_array_append_val(queue, next);
      }
    }
  }
}

static void keep_near_focus(Builder *b) {
  const PvaDrawing *drawing = b->drawing;
  g_autofree guint8 *is_near = g_new0(guint8, drawing->boxes->len);
  walk_from_focus(b, TRUE, is_near);
  walk_from_focus(b, FALSE, is_near);
  for (guint32 id = drawing->boxes->len; id-- > 1;) {
    b->is_kept[pva_drawing_box(drawing, id)->item] = is_near[id];
    is_near[pva_drawing_box(drawing, id)->parent] |= is_near[id];
  }
}

PvaDrawing *pva_drawing_new(const PvaDiagram *diagram, const PvaDrawingOptions *options, GCancellable *cancellable,
                            GError **error) {
  g_autoptr(PvaDrawing) drawing = g_atomic_rc_box_new(PvaDrawing);
  *drawing = (PvaDrawing){pva_diagram_ref(diagram),
                          *options,
                          pva_nones_new(pva_diagram_count(diagram)),
                          .boxes = g_array_new(FALSE, FALSE, sizeof(PvaBox)),
                          .flows = g_array_new(FALSE, FALSE, sizeof(PvaFlow)),
                          .edges = g_array_new(FALSE, FALSE, sizeof(PvaDrawingEdge)),
                          .legs = g_array_new(FALSE, FALSE, sizeof(PvaLeg)),
                          .lines = g_array_new(FALSE, FALSE, sizeof(PvaLine)),
                          .labels = g_array_new(FALSE, FALSE, sizeof(PvaLabel))};
  g_bytes_ref(options->open);
  g_autofree guint8 *is_kept = g_new0(guint8, pva_diagram_count(diagram));
  Builder b = {drawing, diagram->nesting, diagram->merge, is_kept};
  keep_unhidden(&b);
  list_boxes(&b);
  list_edges(&b);
  if (options->focus != 0 && drawing->box_of[options->focus] != PVA_NONE) {
    keep_near_focus(&b);
    list_boxes(&b);
    list_edges(&b);
  }
  return pva_drawing_arrange(drawing, cancellable, error) ? g_steal_pointer(&drawing) : NULL;
}

PvaDrawing *pva_drawing_ref(const PvaDrawing *drawing) {
  return drawing ? g_atomic_rc_box_acquire((gpointer)drawing) : NULL;
}

static void clear(gpointer data) {
  PvaDrawing *drawing = data;
  GArray *arrays[] = {drawing->boxes, drawing->flows, drawing->edges, drawing->legs, drawing->lines, drawing->labels};
  for (guint i = 0; i < G_N_ELEMENTS(arrays); i++)
    g_array_unref(arrays[i]);
  pva_buckets_clear(&drawing->edges_from);
  pva_buckets_clear(&drawing->edges_to);
  g_free(drawing->box_of);
  g_bytes_unref(drawing->options.open);
  pva_diagram_unref(drawing->diagram);
}

void pva_drawing_unref(PvaDrawing *drawing) {
  if (drawing)
    g_atomic_rc_box_release_full(drawing, clear);
}

gboolean pva_drawing_edge_crosses(const PvaDrawing *drawing, guint32 edge, guint32 box, gboolean inwards) {
  const PvaDrawingEdge *own = pva_drawing_edge(drawing, edge);
  guint32 item = pva_drawing_box(drawing, box)->item;
  gboolean holds_start = pva_nesting_holds(drawing->diagram->nesting, item, pva_drawing_box(drawing, own->from)->item);
  gboolean holds_end = pva_nesting_holds(drawing->diagram->nesting, item, pva_drawing_box(drawing, own->to)->item);
  return holds_start != holds_end && holds_end == inwards;
}

const char *pva_drawing_edge_label(const PvaDrawing *drawing, guint side, guint32 edge, PvaText *buffer) {
  const PvaDrawingEdge *own = pva_drawing_edge(drawing, edge);
  const PvaGraph *graph = drawing->diagram->merge->sides[side];
  guint32 count = own->n_tensors[side];
  const PvaNode *start = pva_diagram_node(drawing->diagram, side, pva_drawing_box(drawing, own->from)->item);
  /* The edge that leads to a tensor has its shape already. */
  if (count == 0 || (start && start->tensor != PVA_NONE && start->inputs.first < start->inputs.end))
    return "";
  if (count == 1)
    return pva_graph_text(
        graph,
        pva_graph_edge(graph, pva_drawing_flow(drawing, side ? own->flows.end - 1 : own->flows.first)->edge)->shape);
  g_snprintf(buffer->text, sizeof buffer->text, ngettext("%s tensor", "%s tensors", count),
             pva_exact(PVA_UNIT_COUNT, count).text);
  return buffer->text;
}

guint32 pva_drawing_neighbour(const PvaDrawing *drawing, guint side, guint32 box, int dx, int dy) {
  PvaArea from = pva_drawing_box(drawing, box)->area;
  guint32 best = PVA_NONE;
  float least = G_MAXFLOAT;
  for (guint32 id = 1; id < drawing->boxes->len; id++) {
    const PvaBox *other = pva_drawing_box(drawing, id);
    float x = other->area.x + other->area.width / 2 - from.x - from.width / 2;
    float y = other->area.y + other->area.height / 2 - from.y - from.height / 2;
    float along = x * dx + y * dy;
    float distance = along + 3 * fabsf(x * dy + y * dx);
    if (!other->is_open && pva_diagram_has(drawing->diagram, side, other->item) && along > 1 && distance < least) {
      least = distance;
      best = id;
    }
  }
  return best;
}

guint32 pva_drawing_first_within(const PvaDrawing *drawing, guint side, guint32 box) {
  guint32 first = PVA_NONE;
  float least = G_MAXFLOAT;
  for (guint32 id = box + 1; id < pva_drawing_box(drawing, box)->end; id++) {
    const PvaBox *inner = pva_drawing_box(drawing, id);
    float along = drawing->options.is_horizontal ? inner->area.x : inner->area.y;
    if (!inner->is_open && pva_diagram_has(drawing->diagram, side, inner->item) && along < least) {
      least = along;
      first = id;
    }
  }
  return first;
}
