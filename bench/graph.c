/* Lays out a report's graph at several degrees of expansion, and paints each at 1920x1080 while zooming in and panning.
 * Prints CPU milliseconds. With a folder, also saves each picture, and the ungrouped graph as input for Graphviz. */
#include <math.h>
#include <time.h>

#include "pva/analysis/graph/drawing-request.h"
#include "pva/open/open.h"
#include "widgets/paint/graph/graph-painter.h"

#define WIDTH 1920
#define HEIGHT 1080
#define N_FRAMES 200

static const struct {
  const char *name;
  PvaNestingRule grouping;
  PvaExpansion expansion;
} cases[] = {
    {"overview", PVA_NEST_BY_SCOPE_AND_DIRECTION, PVA_EXPAND_OVERVIEW},
    {"scopes", PVA_NEST_BY_SCOPE_AND_DIRECTION, PVA_EXPAND_SCOPES},
    {"everything", PVA_NEST_BY_SCOPE_AND_DIRECTION, PVA_EXPAND_ALL},
    {"ungrouped", PVA_NEST_BY_NOTHING, PVA_EXPAND_NOTHING},
    {"ungrouped-everything", PVA_NEST_BY_NOTHING, PVA_EXPAND_ALL},
};

static double lap(void) {
  static clock_t last;
  clock_t before = last;
  return (double)((last = clock()) - before) * 1000 / CLOCKS_PER_SEC;
}

static void check(const GError *error) {
  if (error) {
    g_printerr("%s\n", error->message);
    exit(1);
  }
}

static int compare_times(const void *a, const void *b) {
  return PVA_COMPARE(*(const double *)a, *(const double *)b);
}

/* Zooms from the whole picture to twice life size, each frame about another box. Saves the first unless `png` is NULL.
 */
static void time_frames(const PvaDrawing *drawing, const char *png) {
  PvaShading shadings[PVA_MAX_SHADINGS];
  pva_shadings_list(drawing->diagram, shadings);
  g_autoptr(TsPainter) painter = ts_graph_painter_new(drawing, 0, shadings[0]);
  cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
  cairo_t *cr = cairo_create(surface);
  TsTheme theme = ts_theme_make(FALSE, FALSE);
  TsFrame whole = ts_painter_frame(painter, &theme, WIDTH, HEIGHT, NULL);
  double widest = whole.view.x1 - whole.view.x0;
  double times[N_FRAMES];
  ts_painter_paint(painter, cr, &whole);
  if (png)
    cairo_surface_write_to_png(surface, png);
  for (guint i = 0; i < N_FRAMES; i++) {
    PvaArea at =
        pva_drawing_box(drawing, (N_FRAMES + i / 10) * (gsize)drawing->boxes->len / (3 * (gsize)N_FRAMES))->area;
    double half = widest * pow(WIDTH / 2.0 / widest, (double)i / N_FRAMES) / 2;
    TsFrame frame = ts_painter_frame(painter, &theme, WIDTH, HEIGHT, &(TsView){at.x - half, at.x + half, at.y, at.y});
    lap();
    ts_painter_paint(painter, cr, &frame);
    times[i] = lap();
  }
  qsort(times, N_FRAMES, sizeof *times, compare_times);
  g_print(" frame_median %.1f frame_p99 %.1f\n", times[N_FRAMES / 2], times[N_FRAMES * 99 / 100 - 1]);
  cairo_destroy(cr);
  cairo_surface_destroy(surface);
}

/* The same boxes, at the same sizes, and the same edges. */
static void save_dot(const PvaDrawing *drawing, const char *path) {
  g_autoptr(GString) text = g_string_new("digraph {\nnode [shape=box, fixedsize=true, fontsize=12]\n");
  GError *error = NULL;
  for (guint32 id = 1; id < drawing->boxes->len; id++) {
    const PvaBox *box = pva_drawing_box(drawing, id);
    g_autofree char *name = g_strescape(pva_diagram_label(drawing->diagram, 0, box->item), NULL);
    g_string_append_printf(text, "%u [label=\"%s\", width=%.2f, height=%.2f]\n", id, name, box->area.width / 72,
                           box->area.height / 72);
  }
  for (guint32 id = 0; id < drawing->edges->len; id++)
    g_string_append_printf(text, "%u -> %u\n", pva_drawing_edge(drawing, id)->from, pva_drawing_edge(drawing, id)->to);
  g_file_set_contents(path, g_string_append(text, "}\n")->str, -1, &error);
  check(error);
}

int main(int argc, char **argv) {
  if (argc < 2 || argc > 3) {
    g_printerr("Usage: %s REPORT [FOLDER]\n", argv[0]);
    return 2;
  }
  GError *error = NULL;
  g_autoptr(PvaReport) report = pva_report_open(argv[1], NULL, &error);
  check(error);
  g_autoptr(PvaQuestion) question = pva_question_new(report, NULL, NULL, NULL);
  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(PvaDiagram) diagram = pva_diagram_open(question, (PvaGraphChoice){.grouping = cases[i].grouping}, &error);
    check(error);
    g_autoptr(GBytes) open = pva_expansion_new(diagram, cases[i].expansion);
    PvaDrawingOptions options = PVA_USUAL_DRAWING;
    options.open = open;
    options.hides_constants = FALSE;
    g_print("%s read %.0f", cases[i].name, lap());
    g_autoptr(PvaDrawing) drawing = pva_drawing_new(diagram, &options, NULL, &error);
    check(error);
    g_print(" layout %.0f boxes %u edges %u crossings %" G_GUINT64_FORMAT, lap(), drawing->boxes->len - 1,
            drawing->edges->len, drawing->n_crossings);
    g_autofree char *png = argv[2] ? g_strdup_printf("%s/%s.png", argv[2], cases[i].name) : NULL;
    g_autofree char *dot = argv[2] ? g_strdup_printf("%s/%s.dot", argv[2], cases[i].name) : NULL;
    time_frames(drawing, png);
    if (dot && cases[i].expansion == PVA_EXPAND_NOTHING)
      save_dot(drawing, dot);
    lap();
  }
  return 0;
}
