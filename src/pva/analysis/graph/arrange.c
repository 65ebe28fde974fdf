/* Each open box is laid out on its own, innermost first, and is then one node of the layout around it. An edge that
 * crosses its border does so at a port: a point on its top or bottom, which all edges from the same box share. */
#include "pva/analysis/graph/arrange.h"

#include "pva/analysis/graph/labels.h"
#include "pva/base/names.h"

#define NODE_GAP 22
#define LINE_GAP 9
#define LAYER_GAP 20
#define PADDING 10
/* A backward pass of fewer boxes than this is not worth folding. */
#define FOLDS_FROM 3

/* The layout within one open box. */
typedef struct {
  PvaLayout *layout;
  GArray *ends;    /* Ends, by arrow */
  PvaPoint origin; /* of the layout within the box, and later within the picture */
  guint32 first_line;
} Level;

typedef struct {
  guint32 box[2];  /* at its start and its end; the level's own for one of its ports */
  guint32 port[2]; /* a node of that box's layout, or PVA_NONE where the edge starts or ends at the box */
} Ends;

/* Coordinates are the layout's, with the flow downwards, until the last step. */
typedef struct {
  PvaDrawing *drawing;
  Level *levels;    /* by box */
  guint32 *node_of; /* by box: in the layout around it */
  GHashTable *ids;  /* ports and arrows */
  GArray *steps;    /* Step, as the drawing's legs will be */
  gboolean folds;
} Arrangement;

typedef struct {
  guint32 level, arrow;
} Step;

typedef struct {
  /* The key. The target of a port is its PvaPin, negated; of an arrow twice its node, and 1 more if it ends there. */
  guint32 level, source, target;
  guint32 id;
} IdEntry;

static guint hash_entry(gconstpointer data) {
  const IdEntry *entry = data;
  return pva_key_mix(pva_key_mix(entry->level, entry->source), entry->target) >> 32;
}

static gboolean equal_entry(gconstpointer a, gconstpointer b) {
  return memcmp(a, b, G_STRUCT_OFFSET(IdEntry, id)) == 0;
}

/* The id under this key; that is `key.id` if there was none. */
static guint32 find_or_add(Arrangement *a, IdEntry key) {
  const IdEntry *found = g_hash_table_lookup(a->ids, &key);
  if (!found)
    g_hash_table_add(a->ids, g_memdup2(&key, sizeof key));
  return found ? found->id : key.id;
}

/* Only an open box has a layout. */
static PvaLayout *layout_of(const Arrangement *a, guint32 box) {
  g_assert(a->levels[box].layout);
  return a->levels[box].layout;
}

static guint32 port_of(Arrangement *a, guint32 box, guint32 source, PvaPin pin) {
  GArray *nodes = layout_of(a, box)->nodes;
  guint32 id = find_or_add(a, (IdEntry){box, source, -pin, nodes->len});
  if (id == nodes->len)
    g_array_append_vals(nodes, &(PvaLayoutNode){.pin = pin}, 1);
  return id;
}

static gboolean is_backward(const Arrangement *a, guint32 box) {
  return pva_diagram_item(a->drawing->diagram, pva_drawing_box(a->drawing, box)->item)->direction ==
         PVA_DIRECTION_BACKWARD;
}

static void add_step(Arrangement *a, guint32 level, const PvaDrawingEdge *edge, guint32 from, guint32 to) {
  PvaLayout *layout = layout_of(a, level);
  Ends ends = {
      {from, to},
      {from == edge->from ? PVA_NONE : port_of(a, from, edge->from, from == level ? PVA_PIN_FIRST : PVA_PIN_LAST),
       to == edge->to ? PVA_NONE : port_of(a, to, edge->from, to == level ? PVA_PIN_LAST : PVA_PIN_FIRST)}};
  PvaLayoutArrow arrow = {from == level ? ends.port[0] : a->node_of[from], to == level ? ends.port[1] : a->node_of[to],

                          .rises = a->folds && level == 0 && is_backward(a, from) && is_backward(a, to)};
  guint32 id = find_or_add(a, (IdEntry){level, edge->from, 2 * arrow.to + (to == edge->to), layout->arrows->len});
  if (id == layout->arrows->len) {
    g_array_append_val(layout->arrows, arrow);
    g_array_append_val(a->levels[level].ends, ends);
  }
  /* An edge from the backward pass to the forward pass keeps priority 0, so that the backward pass comes second. */
  if (!is_backward(a, from) || is_backward(a, to))
    pva_layout_arrow(layout, id)->priority = MAX(pva_layout_arrow(layout, id)->priority, edge->priority);
  g_array_append_vals(a->steps, &(Step){level, id}, 1);
}

/* Out of the boxes around its start, across the one that holds both ends, and into those around its end. */
static void add_steps(Arrangement *a, PvaDrawingEdge *edge, GArray *way_in) {
  const PvaDrawing *drawing = a->drawing;
  guint32 from = edge->from;
  guint32 to = edge->to;
  edge->route.first = a->steps->len;
  g_array_set_size(way_in, 0);
  while (pva_drawing_box(drawing, from)->parent != pva_drawing_box(drawing, to)->parent) {
    if (pva_drawing_box(drawing, from)->depth >= pva_drawing_box(drawing, to)->depth) {
      guint32 parent = pva_drawing_box(drawing, from)->parent;
      add_step(a, parent, edge, from, parent);
      from = parent;
    } else {
      g_array_append_val(way_in, to);
      to = pva_drawing_box(drawing, to)->parent;
    }
  }
  add_step(a, pva_drawing_box(drawing, from)->parent, edge, from, to);
  for (guint i = way_in->len; i-- > 0;) {
    guint32 inner = g_array_index(way_in, guint32, i);
    add_step(a, to, edge, to, inner);
    to = inner;
  }
  edge->route.end = a->steps->len;
}

static void add_levels(Arrangement *a) {
  const PvaDrawing *drawing = a->drawing;
  float spacing = drawing->options.spacing;
  float stretch = drawing->options.is_horizontal ? 1.5F : 1;
  guint n_backward = 0;
  for (guint32 id = 0; id < drawing->boxes->len; id++) {
    const PvaBox *box = pva_drawing_box(drawing, id);
    if (box->is_open)
      a->levels[id] =
          (Level){pva_layout_new(NODE_GAP * spacing / stretch, LINE_GAP * spacing, LAYER_GAP * spacing * stretch),
                  g_array_new(FALSE, FALSE, sizeof(Ends))};
    if (id > 0)
      a->node_of[id] = g_array_append_vals(layout_of(a, box->parent)->nodes, &(PvaLayoutNode){0}, 1)->len - 1;
    n_backward +=
        box->parent == 0 && pva_diagram_item(drawing->diagram, box->item)->kind == PVA_ITEM_SCOPE && is_backward(a, id);
  }
  a->folds = drawing->options.folds && n_backward >= FOLDS_FROM;
}

static PvaLayoutNode *node_for(const Arrangement *a, guint32 box) {
  return pva_layout_node(a->levels[pva_drawing_box(a->drawing, box)->parent].layout, a->node_of[box]);
}

/* An operation's one output leaves from its middle. */
static void fix_ends(const Arrangement *a, guint32 id) {
  const Level *level = &a->levels[id];
  for (guint i = 0; i < level->ends->len; i++) {
    const Ends *ends = &g_array_index(level->ends, Ends, i);
    PvaLayoutArrow *arrow = pva_layout_arrow(level->layout, i);
    for (guint end = 0; end < 2; end++) {
      const Level *inner = &a->levels[ends->box[end]];
      guint32 item = pva_drawing_box(a->drawing, ends->box[end])->item;
      float x = PVA_ANYWHERE;
      if (ends->box[end] == id)
        x = 0;
      else if (ends->port[end] != PVA_NONE)
        x = inner->origin.x + pva_layout_node(inner->layout, ends->port[end])->x;
      else if (end == 0 && !arrow->rises && pva_diagram_item(a->drawing->diagram, item)->kind == PVA_ITEM_NODE)
        x = node_for(a, ends->box[end])->width / 2;
      *(end ? &arrow->to_x : &arrow->from_x) = x;
    }
  }
}

/* Its contents, if it is open, have been laid out. */
static PvaLayoutNode measure(Arrangement *a, guint32 id) {
  gboolean is_horizontal = a->drawing->options.is_horizontal;
  Level *level = &a->levels[id];
  float text = id == 0 ? 0 : pva_box_text_width(a->drawing, id);
  float label = pva_box_label_width(a->drawing, id);
  float tail = label == 0 ? 0 : is_horizontal ? label + 4 : PVA_LABEL_HEIGHT;
  if (!level->layout)
    return is_horizontal ? (PvaLayoutNode){PVA_BOX_HEIGHT, text, tail}
                         : (PvaLayoutNode){MAX(text, label), PVA_BOX_HEIGHT, tail};
  float header = id == 0 ? 0 : PVA_HEADER_HEIGHT - PADDING / 2;
  PvaPoint before = {is_horizontal ? header : 0, is_horizontal ? 0 : header};
  PvaLayoutNode node = {MAX(level->layout->width + 2 * PADDING + before.x, is_horizontal ? 0 : text),
                        MAX(level->layout->height + 2 * PADDING + before.y, is_horizontal ? text : 0), tail};
  level->origin = (PvaPoint){(node.width - level->layout->width + before.x) / 2,
                             (node.height - level->layout->height + before.y) / 2};
  return node;
}

static gboolean lay_out(Arrangement *a, GCancellable *cancellable, GError **error) {
  for (guint32 id = a->drawing->boxes->len; id-- > 0;) {
    if (a->levels[id].layout) {
      fix_ends(a, id);
      if (!pva_layout_run(a->levels[id].layout, cancellable, error))
        return FALSE;
      a->drawing->n_crossings += a->levels[id].layout->n_crossings;
    }
    PvaLayoutNode node = measure(a, id);
    pva_drawing_box(a->drawing, id)->area = (PvaArea){0, 0, node.width, node.height};
    if (id > 0)
      *node_for(a, id) = node;
  }
  return TRUE;
}

static PvaLeg leg_of(const Level *level, guint32 id) {
  const PvaLayoutArrow *arrow = pva_layout_arrow(level->layout, id);
  return (PvaLeg){arrow->trunk == PVA_NONE ? PVA_NONE : level->first_line + arrow->trunk,
                  level->first_line + arrow->branch, arrow->joins};
}

static void add_lines(Arrangement *a, guint32 id) {
  Level *level = &a->levels[id];
  PvaArea area = pva_drawing_box(a->drawing, id)->area;
  PvaPoint by = level->origin = (PvaPoint){area.x + level->origin.x, area.y + level->origin.y};
  level->first_line = a->drawing->lines->len;
  for (guint i = 0; i < level->layout->strokes->len; i++) {
    PvaStroke s = g_array_index(level->layout->strokes, PvaStroke, i);
    PvaLine line = {{{s.from.x + by.x, s.from.y + by.y},
                     {s.to.x + by.x, s.to.y + by.y},
                     s.bend_from + by.y,
                     s.turn + by.y,
                     s.bend_to + by.y},
                    PVA_NONE};
    g_array_append_val(a->drawing->lines, line);
  }
  /* Lines reach through the padding to the border. */
  for (guint i = 0; i < level->ends->len; i++) {
    const Ends *ends = &g_array_index(level->ends, Ends, i);
    PvaLine *first = pva_drawing_line(a->drawing, pva_leg_line(leg_of(level, i), FALSE));
    PvaLine *last = pva_drawing_line(a->drawing, pva_leg_line(leg_of(level, i), TRUE));
    if (ends->box[0] == id)
      first->stroke.from.y = area.y;
    if (ends->box[1] == id)
      last->stroke.to.y = area.y + area.height;
  }
}

static void add_legs(Arrangement *a, guint32 id) {
  const PvaDrawingEdge *edge = pva_drawing_edge(a->drawing, id);
  for (guint32 i = edge->route.first; i < edge->route.end; i++) {
    Step step = g_array_index(a->steps, Step, i);
    PvaLeg leg = leg_of(&a->levels[step.level], step.arrow);
    g_array_append_val(a->drawing->legs, leg);
    if (i + 1 == edge->route.end)
      pva_drawing_line(a->drawing, pva_leg_line(leg, TRUE))->has_head |= edge->is_directed;
    for (guint part = leg.trunk == PVA_NONE; part < 2; part++) {
      PvaLine *line = pva_drawing_line(a->drawing, part ? leg.branch : leg.trunk);
      line->edge = MIN(line->edge, id);
      line->sides |= pva_drawing_edge_sides(edge);
      line->is_bundle |= MAX(edge->n_tensors[0], edge->n_tensors[1]) > 1;
    }
  }
}

static void set_coordinates(Arrangement *a) {
  PvaDrawing *drawing = a->drawing;
  for (guint32 id = 0; id < drawing->boxes->len; id++) {
    PvaBox *box = pva_drawing_box(drawing, id);
    if (id > 0) {
      box->area.x = a->levels[box->parent].origin.x + node_for(a, id)->x;
      box->area.y = a->levels[box->parent].origin.y + node_for(a, id)->y;
    }
    if (box->is_open)
      add_lines(a, id);
    if (drawing->options.is_horizontal)
      box->area = (PvaArea){box->area.y, box->area.x, box->area.height, box->area.width};
  }
  for (guint32 id = 0; id < drawing->edges->len; id++)
    add_legs(a, id);
  pva_drawing_add_labels(drawing);
}

gboolean pva_drawing_arrange(PvaDrawing *drawing, GCancellable *cancellable, GError **error) {
  g_autofree Level *levels = g_new0(Level, drawing->boxes->len);
  g_autofree guint32 *node_of = g_new0(guint32, drawing->boxes->len);
  g_autoptr(GHashTable) ids = g_hash_table_new_full(hash_entry, equal_entry, g_free, NULL);
  g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(Step));
  g_autoptr(GArray) way_in = g_array_new(FALSE, FALSE, sizeof(guint32));
  Arrangement a = {drawing, levels, node_of, ids, steps};
  add_levels(&a);
  for (guint32 id = 0; id < drawing->edges->len; id++)
    add_steps(&a, pva_drawing_edge(drawing, id), way_in);
  gboolean is_done = lay_out(&a, cancellable, error);
  if (is_done)
    set_coordinates(&a);
  for (guint32 id = 0; id < drawing->boxes->len; id++) {
    g_clear_pointer(&levels[id].layout, pva_layout_free);
    g_clear_pointer(&levels[id].ends, g_array_unref);
  }
  return is_done;
}
