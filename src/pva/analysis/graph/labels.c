#include "pva/analysis/graph/labels.h"

#define CHARACTER_WIDTH 7.2F
#define LABEL_CHARACTER_WIDTH 6.2F
#define MAX_CHARACTERS 30
#define MAX_LABEL_CHARACTERS 24
/* Room in a caption for a cost such as "  123 MiB". */
#define COST_CHARACTERS 9
#define TEXT_MARGIN 18
#define EXPANDER_WIDTH 16
#define MAX_LABELS_PER_BOX 8

static float count_characters(const char *text, guint most) {
  return MIN(g_utf8_strlen(text, 4 * (gssize)most), most);
}

float pva_box_text_width(const PvaDrawing *drawing, guint32 box) {
  const PvaDiagram *diagram = drawing->diagram;
  guint32 item = pva_drawing_box(drawing, box)->item;
  float width = 0;
  for (guint side = 0; side < diagram->merge->n_sides; side++) {
    PvaText buffer;
    float title = count_characters(pva_diagram_label(diagram, side, item), MAX_CHARACTERS) * CHARACTER_WIDTH;
    float caption =
        (count_characters(pva_diagram_caption(diagram, side, item, &buffer), MAX_CHARACTERS) + COST_CHARACTERS) *
        LABEL_CHARACTER_WIDTH;
    /* When zoomed out, a group shows its title and caption on one line. */
    gboolean is_group = pva_diagram_item(diagram, item)->kind != PVA_ITEM_NODE;
    width = MAX(width, pva_drawing_box(drawing, box)->is_open ? title + caption
                       : is_group                             ? 1.5F * title + caption
                                                              : MAX(title, caption));
  }
  return (int)width + TEXT_MARGIN + (pva_nesting_can_open(diagram->nesting, item) ? EXPANDER_WIDTH : 0);
}

static float label_width(const PvaDrawing *drawing, guint32 edge) {
  float characters = 0;
  for (guint side = 0; side < drawing->diagram->merge->n_sides; side++) {
    PvaText buffer;
    characters =
        MAX(characters, count_characters(pva_drawing_edge_label(drawing, side, edge, &buffer), MAX_LABEL_CHARACTERS));
  }
  return characters > 0 && !drawing->options.hides_shapes ? (int)(characters * LABEL_CHARACTER_WIDTH) + 4 : 0;
}

float pva_box_label_width(const PvaDrawing *drawing, guint32 box) {
  float width = 0;
  PVA_EACH_IN (edge, drawing->edges_from, box)
    width = MAX(width, label_width(drawing, *edge));
  return width;
}

static gboolean overlap(PvaArea a, PvaArea b) {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

/* Room for labels is kept past each box. So an edge that leaves against the flow is labelled where it arrives. */
static void add_label(PvaDrawing *drawing, guint32 box, guint32 id, guint first_label) {
  const PvaDrawingEdge *edge = pva_drawing_edge(drawing, id);
  gboolean leaves = edge->from == box;
  gboolean is_horizontal = drawing->options.is_horizontal;
  PvaLeg leg = g_array_index(drawing->legs, PvaLeg, leaves ? edge->route.first : edge->route.end - 1);
  const PvaStroke *stroke = &pva_drawing_line(drawing, pva_leg_line(leg, !leaves))->stroke;
  PvaPoint at = leaves ? stroke->from : stroke->to;
  float width = label_width(drawing, id);
  if (width == 0 || (leg.joins && !leaves) || stroke->turn < at.y ||
      (is_horizontal && width > pva_box_label_width(drawing, box)))
    return;
  PvaArea area = {at.x - width / 2, at.y + (leaves ? 2 : 8), width, PVA_LABEL_HEIGHT - 2};
  if (is_horizontal)
    area = (PvaArea){area.y, at.x - area.height / 2, width, area.height};
  for (guint i = first_label; i < drawing->labels->len; i++)
    if (overlap(g_array_index(drawing->labels, PvaLabel, i).area, area))
      return;
  if (drawing->labels->len - first_label < MAX_LABELS_PER_BOX)
    g_array_append_vals(drawing->labels, &(PvaLabel){area, id}, 1);
}

void pva_drawing_add_labels(PvaDrawing *drawing) {
  for (guint32 box = 0; box < drawing->boxes->len; box++) {
    guint first_label = drawing->labels->len;
    PVA_EACH_IN (edge, drawing->edges_from, box)
      add_label(drawing, box, *edge, first_label);
    PVA_EACH_IN (edge, drawing->edges_to, box)
      add_label(drawing, box, *edge, first_label);
  }
}
