#include "graphs.h"

#include <math.h>

const char *graph_small_dump(void) {
  return test_write(test_folder(), "small.txt",
                    "HloModule m\n"
                    "fused {\n"
                    "  p = f32[4,2] parameter(0)\n"
                    "  inner = f32[4,2] negate(p)\n"
                    "  ROOT last = f32[4,2] add(inner, p)\n}\n"
                    "ENTRY e {\n"
                    "  x = f32[4,8] parameter(0)\n"
                    "  w = f32[8,2] parameter(1)\n"
                    "  product = f32[4,2] dot(x, w), lhs_contracting_dims={1}, rhs_contracting_dims={0}, "
                    "metadata={op_name=\"jit(f)/encoder/dot\"}\n"
                    "  both = f32[4,2] fusion(product), kind=kLoop, calls=fused, "
                    "metadata={op_name=\"jit(f)/encoder/add\"}\n"
                    "  two = f32[] constant(2)\n"
                    "  twos = f32[4,2] broadcast(two), dimensions={}, metadata={op_name=\"jit(f)/decoder/mul\"}\n"
                    "  scaled = f32[4,2] multiply(both, twos), metadata={op_name=\"jit(f)/decoder/mul\"}\n"
                    "  ROOT out = f32[4,2] abs(scaled), metadata={op_name=\"jit(f)/decoder/abs\"}\n}\n",
                    -1);
}

PvaQuestion *graph_question(const char *path, const char *other) {
  PvaQuestion *question = pva_question_new(test_open(path), NULL, other ? test_open(other) : NULL, NULL);
  g_test_queue_destroy((GDestroyNotify)pva_question_free, question);
  return question;
}

const PvaDiagram *graph_open(const char *path, const char *other, PvaGraphChoice choice) {
  GError *error = NULL;
  PvaDiagram *diagram = pva_diagram_open(graph_question(path, other), choice, &error);
  g_assert_no_error(error);
  g_test_queue_destroy((GDestroyNotify)pva_diagram_unref, diagram);
  return diagram;
}

const PvaDrawing *graph_draw(const PvaDiagram *diagram, PvaExpansion expansion, PvaDrawingOptions options) {
  GError *error = NULL;
  g_autoptr(GBytes) open = pva_expansion_new(diagram, expansion);
  options.open = open;
  PvaDrawing *drawing = pva_drawing_new(diagram, &options, NULL, &error);
  g_assert_no_error(error);
  g_test_queue_destroy((GDestroyNotify)pva_drawing_unref, drawing);
  return drawing;
}

guint32 graph_item(const PvaDiagram *diagram, const char *name) {
  for (guint32 id = 0; id < pva_diagram_count(diagram); id++)
    if (g_str_equal(pva_diagram_name(diagram, pva_diagram_has(diagram, 1, id), id), name))
      return id;
  g_error("the graph has nothing called “%s”", name);
}

guint32 graph_box(const PvaDrawing *drawing, const char *name) {
  guint32 item = graph_item(drawing->diagram, name);
  guint32 box = drawing->box_of[item];
  return box != PVA_NONE && pva_drawing_box(drawing, box)->item == item ? box : PVA_NONE;
}

guint32 graph_edge(const PvaDrawing *drawing, const char *from, const char *to) {
  for (guint32 id = 0; id < drawing->edges->len; id++)
    if (pva_drawing_edge(drawing, id)->from == graph_box(drawing, from) &&
        pva_drawing_edge(drawing, id)->to == graph_box(drawing, to))
      return id;
  return PVA_NONE;
}

/* Coordinates are floats, and reach the hundreds of thousands. */
#define SLACK 0.1F

static gboolean holds(PvaArea area, float x, float y) {
  return x > area.x - SLACK && x < area.x + area.width + SLACK && y > area.y - SLACK &&
         y < area.y + area.height + SLACK;
}

static void assert_on_border(const PvaDrawing *drawing, guint32 box, PvaPoint point) {
  PvaArea area = pva_drawing_box(drawing, box)->area;
  if (drawing->options.is_horizontal)
    area = (PvaArea){area.y, area.x, area.height, area.width};
  g_assert_true(holds(area, point.x, point.y));
  g_assert_cmpfloat(MIN(fabsf(point.y - area.y), fabsf(point.y - area.y - area.height)), <, SLACK);
}

static void assert_unbroken(const PvaDrawing *drawing, const PvaDrawingEdge *edge) {
  PvaPoint at = {0};
  for (guint32 i = edge->route.first; i < edge->route.end; i++) {
    PvaLeg leg = g_array_index(drawing->legs, PvaLeg, i);
    const PvaStroke *first = &pva_drawing_line(drawing, pva_leg_line(leg, FALSE))->stroke;
    const PvaStroke *last = &pva_drawing_line(drawing, pva_leg_line(leg, TRUE))->stroke;
    if (i == edge->route.first)
      assert_on_border(drawing, edge->from, first->from);
    else
      g_assert_cmpfloat(hypotf(first->from.x - at.x, first->from.y - at.y), <, 2 * SLACK);
    if (first != last) {
      const PvaStroke *trunk = leg.joins ? last : first;
      PvaPoint fork = leg.joins ? first->to : last->from;
      float ends[] = {leg.joins ? trunk->from.y : trunk->to.y, leg.joins ? trunk->bend_from : trunk->bend_to};
      g_assert_true(
          holds((PvaArea){leg.joins ? trunk->from.x : trunk->to.x, MIN(ends[0], ends[1]), 0, fabsf(ends[0] - ends[1])},
                fork.x, fork.y));
    }
    at = last->to;
  }
  assert_on_border(drawing, edge->to, at);
}

void graph_assert_sound(const PvaDrawing *drawing) {
  for (guint32 id = 1; id < drawing->boxes->len; id++) {
    const PvaBox *box = pva_drawing_box(drawing, id);
    const PvaBox *parent = pva_drawing_box(drawing, box->parent);
    PvaArea a = box->area;
    g_assert_true(a.width > 0 && a.height > 0);
    g_assert_true(holds(parent->area, a.x, a.y) && holds(parent->area, a.x + a.width, a.y + a.height));
    for (guint32 other = box->end; other < parent->end; other = pva_drawing_box(drawing, other)->end) {
      PvaArea b = pva_drawing_box(drawing, other)->area;
      if (a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height)
        g_error("boxes %u and %u overlap", id, other);
    }
  }
  for (guint32 id = 0; id < drawing->edges->len; id++)
    assert_unbroken(drawing, pva_drawing_edge(drawing, id));
}
