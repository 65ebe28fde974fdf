#include "pva/analysis/graph/scene.h"

#include <math.h>

#include "pva/analysis/graph/arrange.h"

typedef struct {
  PvaScene *scene;
  const PvaOutline *outline;
  const PvaMerge *merge;
  guint8 *is_kept; /* by item */
} Builder;

static gboolean is_open(const Builder *b, guint32 item) {
  guint32 box = b->scene->box_of[item];
  return box != PVA_NONE && pva_scene_box(b->scene, box)->item == item && pva_scene_box(b->scene, box)->is_open;
}

/* A group stays while anything in it does. */
static void keep_unhidden(Builder *b) {
  const PvaSceneOptions *options = &b->scene->options;
  for (guint32 id = b->outline->items->len; id-- > 1;) {
    const PvaItem *item = pva_outline_item(b->outline, id);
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
  PvaScene *scene = b->scene;
  g_array_set_size(scene->boxes, 0);
  g_array_append_vals(scene->boxes, &(PvaBox){0, PVA_NONE, 0, TRUE}, 1);
  scene->box_of[0] = 0;
  for (guint32 id = 1; id < b->outline->items->len; id++) {
    guint32 above = pva_outline_item(b->outline, id)->parent;
    guint32 parent = scene->box_of[above];
    scene->box_of[id] = b->is_kept[id] ? parent : PVA_NONE;
    if (scene->box_of[id] == PVA_NONE ||
        !(pva_scene_box(scene, parent)->item == above && pva_expansion_has(scene->options.open, above)))
      continue;
    pva_scene_box(scene, parent)->is_open = TRUE;
    scene->box_of[id] = scene->boxes->len;
    g_array_append_vals(scene->boxes, &(PvaBox){id, parent, pva_scene_box(scene, parent)->depth + 1}, 1);
  }
  for (guint32 id = scene->boxes->len; id-- > 0;) {
    PvaBox *box = pva_scene_box(scene, id);
    box->end = MAX(box->end, id + 1);
    if (id > 0)
      pva_scene_box(scene, box->parent)->end = MAX(pva_scene_box(scene, box->parent)->end, box->end);
  }
}

/* The item, in an instance, of one side's node; PVA_NONE if the instance is of the other side's computation. */
static guint32 item_of(const Builder *b, guint32 instance, guint side, guint32 node) {
  guint32 whole = b->merge->to_whole[side][node];
  return pva_graph_node(b->merge->whole, whole)->computation == pva_outline_instance(b->outline, instance)->computation
             ? pva_outline_find(b->outline, instance, whole)
             : PVA_NONE;
}

/* What an open fusion, call or loop gives comes from the operation inside that computes it. */
static guint32 source_box(const Builder *b, guint side, guint32 id) {
  const PvaGraph *graph = b->merge->sides[side];
  const PvaItem *item = pva_outline_item(b->outline, id);
  PvaRange calls = pva_merge_node(b->merge, side, item->node)->calls;
  for (guint32 c = calls.first; is_open(b, id) && c < calls.end; c++) {
    const PvaCall *call = pva_graph_call(graph, c);
    guint32 root = pva_graph_computation(graph, call->computation)->root;
    if (root == PVA_NONE ||
        (call->kind != PVA_CALL_FUSION && call->kind != PVA_CALL_BODY && call->kind != PVA_CALL_FUNCTION))
      continue;
    for (guint32 instance = item->callees.first; instance < item->callees.end; instance++) {
      guint32 inner = item_of(b, instance, side, root);
      if (inner != PVA_NONE && b->scene->box_of[inner] != PVA_NONE)
        return source_box(b, side, inner);
    }
  }
  return b->scene->box_of[id];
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

/* Leads `flow` along `edge` to its consumer, and on into that if it is open. */
static void lead(Builder *b, PvaFlow flow, guint32 instance, guint32 edge) {
  const PvaGraph *graph = b->merge->sides[flow.side];
  const PvaNode *consumer = pva_graph_node(graph, pva_graph_edge(graph, edge)->to);
  guint32 id = item_of(b, instance, flow.side, pva_graph_edge(graph, edge)->to);
  PvaRange callees = pva_outline_item(b->outline, id)->callees;
  gboolean has_entered = FALSE;
  for (guint32 c = consumer->calls.first; is_open(b, id) && c < consumer->calls.end; c++) {
    guint32 parameter = parameter_for(graph, consumer, c, edge - consumer->inputs.first);
    for (guint32 callee = callees.first; parameter != PVA_NONE && callee < callees.end; callee++) {
      guint32 inner = item_of(b, callee, flow.side, parameter);
      if (inner == PVA_NONE)
        continue;
      has_entered = TRUE;
      PvaRange uses = pva_graph_node(graph, parameter)->outputs;
      if ((flow.to = b->scene->box_of[inner]) != PVA_NONE)
        g_array_append_val(b->scene->flows, flow);
      for (guint32 i = uses.first; b->scene->box_of[inner] == PVA_NONE && i < uses.end; i++)
        lead(b, flow, callee, graph->outputs[i]);
    }
  }
  flow.to = b->scene->box_of[id];
  if (!has_entered && flow.to != PVA_NONE && flow.to != flow.from)
    g_array_append_val(b->scene->flows, flow);
}

static int compare_flows(gconstpointer a, gconstpointer b) {
  const PvaFlow *left = a;
  const PvaFlow *right = b;
  if (left->from != right->from || left->to != right->to)
    return left->from != right->from ? PVA_COMPARE(left->from, right->from) : PVA_COMPARE(left->to, right->to);
  return left->side != right->side ? PVA_COMPARE(left->side, right->side)
                                   : PVA_COMPARE(left->producer, right->producer);
}

static void list_flows(Builder *b, guint side) {
  const PvaGraph *graph = b->merge->sides[side];
  for (guint32 id = 1; id < b->outline->items->len; id++) {
    const PvaItem *item = pva_outline_item(b->outline, id);
    const PvaNode *node = pva_diagram_node(b->scene->diagram, side, id);
    guint32 caller = node ? pva_outline_instance(b->outline, item->instance)->caller : PVA_NONE;
    if (!node || b->scene->box_of[id] == PVA_NONE || (caller != PVA_NONE && !is_open(b, caller)))
      continue;
    guint32 from = source_box(b, side, id);
    for (guint32 i = node->outputs.first; i < node->outputs.end; i++)
      lead(b, (PvaFlow){from, PVA_NONE, side, pva_graph_node_id(graph, node), graph->outputs[i]}, item->instance,
           graph->outputs[i]);
  }
}

static void list_edges(Builder *b) {
  PvaScene *scene = b->scene;
  g_array_set_size(scene->flows, 0);
  g_array_set_size(scene->edges, 0);
  for (guint side = 0; side < b->merge->n_sides; side++)
    list_flows(b, side);
  g_array_sort(scene->flows, compare_flows);
  for (guint32 i = 0; i < scene->flows->len; i++) {
    const PvaFlow *flow = pva_scene_flow(scene, i);
    if (i == 0 || flow[-1].from != flow->from || flow[-1].to != flow->to)
      g_array_append_vals(scene->edges, &(PvaSceneEdge){flow->from, flow->to, {i}}, 1);
    PvaSceneEdge *edge = pva_scene_edge(scene, scene->edges->len - 1);
    edge->flows.end = i + 1;
    edge->n_tensors[flow->side] += i == 0 || compare_flows(flow - 1, flow) != 0;
  }
  pva_buckets_clear(&scene->edges_from);
  pva_buckets_clear(&scene->edges_to);
  scene->edges_from = PVA_BUCKETS_BY(scene->boxes->len, scene->edges, PvaSceneEdge, from);
  scene->edges_to = PVA_BUCKETS_BY(scene->boxes->len, scene->edges, PvaSceneEdge, to);
}

/* Marks the boxes that a few steps with the edges, or against them, lead to from the focus. */
static void walk_from_focus(const Builder *b, gboolean onwards, guint8 *is_near) {
  const PvaScene *scene = b->scene;
  guint32 focus = pva_scene_box(scene, scene->box_of[scene->options.focus])->item;
  g_autofree guint32 *steps = pva_nones_new(scene->boxes->len);
  g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(guint32));
  for (guint32 box = 0; box < scene->boxes->len; box++)
    if (pva_outline_holds(b->outline, focus, pva_scene_box(scene, box)->item)) {
      steps[box] = 0;
      g_array_append_val(queue, box);
    }
  for (guint i = 0; i < queue->len; i++) {
    guint32 box = g_array_index(queue, guint32, i);
    is_near[box] = TRUE;
    PVA_EACH_IN (edge, onwards ? scene->edges_from : scene->edges_to, box) {
      guint32 next = onwards ? pva_scene_edge(scene, *edge)->to : pva_scene_edge(scene, *edge)->from;
      if (steps[next] == PVA_NONE && steps[box] < scene->options.reach) {
        steps[next] = steps[box] + 1;
        g_array_append_val(queue, next);
      }
    }
  }
}

static void keep_near_focus(Builder *b) {
  const PvaScene *scene = b->scene;
  g_autofree guint8 *is_near = g_new0(guint8, scene->boxes->len);
  walk_from_focus(b, TRUE, is_near);
  walk_from_focus(b, FALSE, is_near);
  for (guint32 id = scene->boxes->len; id-- > 1;) {
    b->is_kept[pva_scene_box(scene, id)->item] = is_near[id];
    is_near[pva_scene_box(scene, id)->parent] |= is_near[id];
  }
}

PvaScene *pva_scene_new(const PvaDiagram *diagram, const PvaSceneOptions *options, GCancellable *cancellable,
                        GError **error) {
  g_autoptr(PvaScene) scene = g_atomic_rc_box_new(PvaScene);
  *scene = (PvaScene){pva_diagram_ref(diagram),
                      *options,
                      pva_nones_new(pva_diagram_count(diagram)),
                      .boxes = g_array_new(FALSE, FALSE, sizeof(PvaBox)),
                      .flows = g_array_new(FALSE, FALSE, sizeof(PvaFlow)),
                      .edges = g_array_new(FALSE, FALSE, sizeof(PvaSceneEdge)),
                      .legs = g_array_new(FALSE, FALSE, sizeof(PvaLeg)),
                      .lines = g_array_new(FALSE, FALSE, sizeof(PvaLine)),
                      .labels = g_array_new(FALSE, FALSE, sizeof(PvaLabel))};
  g_bytes_ref(options->open);
  g_autofree guint8 *is_kept = g_new0(guint8, pva_diagram_count(diagram));
  Builder b = {scene, diagram->outline, diagram->merge, is_kept};
  keep_unhidden(&b);
  list_boxes(&b);
  list_edges(&b);
  if (options->focus != 0 && scene->box_of[options->focus] != PVA_NONE) {
    keep_near_focus(&b);
    list_boxes(&b);
    list_edges(&b);
  }
  return pva_scene_arrange(scene, cancellable, error) ? g_steal_pointer(&scene) : NULL;
}

PvaScene *pva_scene_ref(const PvaScene *scene) {
  return scene ? g_atomic_rc_box_acquire((gpointer)scene) : NULL;
}

static void clear(gpointer data) {
  PvaScene *scene = data;
  GArray *arrays[] = {scene->boxes, scene->flows, scene->edges, scene->legs, scene->lines, scene->labels};
  for (guint i = 0; i < G_N_ELEMENTS(arrays); i++)
    g_array_unref(arrays[i]);
  pva_buckets_clear(&scene->edges_from);
  pva_buckets_clear(&scene->edges_to);
  g_free(scene->box_of);
  g_bytes_unref(scene->options.open);
  pva_diagram_unref(scene->diagram);
}

void pva_scene_unref(PvaScene *scene) {
  if (scene)
    g_atomic_rc_box_release_full(scene, clear);
}

gboolean pva_scene_edge_crosses(const PvaScene *scene, guint32 edge, guint32 box, gboolean inwards) {
  const PvaSceneEdge *own = pva_scene_edge(scene, edge);
  guint32 item = pva_scene_box(scene, box)->item;
  gboolean holds_start = pva_outline_holds(scene->diagram->outline, item, pva_scene_box(scene, own->from)->item);
  gboolean holds_end = pva_outline_holds(scene->diagram->outline, item, pva_scene_box(scene, own->to)->item);
  return holds_start != holds_end && holds_end == inwards;
}

const char *pva_scene_edge_label(const PvaScene *scene, guint side, guint32 edge, PvaText *buffer) {
  const PvaSceneEdge *own = pva_scene_edge(scene, edge);
  const PvaGraph *graph = scene->diagram->merge->sides[side];
  guint32 count = own->n_tensors[side];
  if (count == 0)
    return "";
  if (count == 1)
    return pva_graph_text(
        graph, pva_graph_edge(graph, pva_scene_flow(scene, side ? own->flows.end - 1 : own->flows.first)->edge)->shape);
  g_snprintf(buffer->text, sizeof buffer->text, ngettext("%s tensor", "%s tensors", count),
             pva_exact(PVA_UNIT_COUNT, count).text);
  return buffer->text;
}

guint32 pva_scene_neighbour(const PvaScene *scene, guint side, guint32 box, int dx, int dy) {
  PvaArea from = pva_scene_box(scene, box)->area;
  guint32 best = PVA_NONE;
  float least = G_MAXFLOAT;
  for (guint32 id = 1; id < scene->boxes->len; id++) {
    const PvaBox *other = pva_scene_box(scene, id);
    float x = other->area.x + other->area.width / 2 - from.x - from.width / 2;
    float y = other->area.y + other->area.height / 2 - from.y - from.height / 2;
    float along = x * dx + y * dy;
    float distance = along + 3 * fabsf(x * dy + y * dx);
    if (!other->is_open && pva_diagram_has(scene->diagram, side, other->item) && along > 1 && distance < least) {
      least = distance;
      best = id;
    }
  }
  return best;
}

guint32 pva_scene_first_within(const PvaScene *scene, guint side, guint32 box) {
  guint32 first = PVA_NONE;
  float least = G_MAXFLOAT;
  for (guint32 id = box + 1; id < pva_scene_box(scene, box)->end; id++) {
    const PvaBox *inner = pva_scene_box(scene, id);
    float along = scene->options.is_horizontal ? inner->area.x : inner->area.y;
    if (!inner->is_open && pva_diagram_has(scene->diagram, side, inner->item) && along < least) {
      least = along;
      first = id;
    }
  }
  return first;
}
