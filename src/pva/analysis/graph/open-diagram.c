#include "pva/analysis/graph/open-diagram.h"

#include "pva/analysis/graph/costs.h"
#include "pva/base/loader.h"
#include "pva/model/trace/measured.h"
#include "pva/open/open.h"

static gpointer read_times(gpointer report) {
  pva_report_measured(report, NULL);
  return NULL;
}

/* The programs' graph reads all variables and its costs all steps, which take about equally long. */
static const PvaGraph *read_graph(PvaReport *report, PvaGraphSource source, GError **error) {
  gboolean reads_times = source == PVA_GRAPH_PROGRAMS && pva_report_has(report, PVA_HAS_TRACE) &&
                         !pva_report_peek(report, &pva_trace_part);
  GThread *thread = reads_times ? g_thread_new("graph-times", read_times, report) : NULL;
  const PvaGraph *graph = pva_graph_from(report, source, error);
  pva_loader_begin_blocking();
  g_clear_pointer(&thread, g_thread_join);
  pva_loader_end_blocking();
  return graph;
}

/* `reports[1]` may be NULL. */
static PvaDiagram *open_sides(PvaReport *const reports[2], PvaGraphChoice choice, gboolean is_pass, GError **error) {
  static const PvaMark marks[PVA_N_PASS_FATES] = {
      [PVA_PASS_KEPT] = PVA_MARK_SAME,       [PVA_PASS_CHANGED] = PVA_MARK_CHANGED, [PVA_PASS_ADDED] = PVA_MARK_ADDED,
      [PVA_PASS_REMOVED] = PVA_MARK_REMOVED, [PVA_PASS_FUSED] = PVA_MARK_FUSED,
  };
  const PvaGraph *graphs[2] = {NULL, NULL};
  for (guint side = 0; side < 2 && reports[side]; side++)
    if (!(graphs[side] = read_graph(reports[side], choice.source, error)))
      return NULL;
  PvaPassDiff *pass = graphs[1] && is_pass ? pva_pass_diff(graphs[0], graphs[1]) : NULL;
  g_autoptr(PvaGraphMatch) match = pass        ? pva_graph_match_new(graphs[0], graphs[1])
                                   : graphs[1] ? pva_graph_match(graphs[0], graphs[1])
                                               : NULL;
  for (guint side = 0; pass && side < 2; side++)
    for (guint32 node = 0; node < graphs[side]->nodes->len; node++) {
      match->marks[side][node] = marks[pass->fate[side][node]];
      match->partner[side][node] = pass->fate[side][node] <= PVA_PASS_CHANGED ? pass->partner[side][node] : PVA_NONE;
    }
  g_autoptr(PvaDiagram) diagram = pva_diagram_new(graphs[0], graphs[1], match, choice.grouping);
  diagram->source = choice.source;
  diagram->pass = pass;
  for (guint side = 0; side < 2 && reports[side]; side++)
    diagram->reports[side] = pva_report_ref(reports[side]);
  for (guint side = 0; side < diagram->merge->n_sides; side++)
    if (!pva_diagram_add_costs(diagram, side, error))
      return NULL;
  return g_steal_pointer(&diagram);
}

static PvaReport *open_stage(PvaReport *report, const PvaGraph *graph, guint stage, GError **error) {
  return stage == graph->stage ? pva_report_ref(report)
                               : pva_report_open(g_array_index(graph->stages, PvaStage, stage).path, NULL, error);
}

/* The first stage has none before it, and is shown alone. */
static PvaDiagram *open_pass(PvaReport *report, const PvaGraph *graph, PvaGraphChoice choice, GError **error) {
  guint last = choice.pass - 1;
  guint first = last > 0 ? last - 1 : 0;
  g_autoptr(PvaReport) before = open_stage(report, graph, first, error);
  g_autoptr(PvaReport) after = before && last > first ? open_stage(report, graph, last, error) : NULL;
  if (!before || (last > first && !after))
    return NULL;
  PvaDiagram *diagram = open_sides((PvaReport *[]){before, after}, choice, TRUE, error);
  for (guint side = 0; diagram && side <= last - first; side++) {
    const char *title = g_array_index(graph->stages, PvaStage, first + side).title;
    diagram->link_sides[side] = first + side == graph->stage ? 0 : PVA_NOT_ASKED;
    diagram->titles[side] = !after ? g_strdup(title)
                            : side ? g_strdup_printf(_("After: %s"), title)
                                   : g_strdup_printf(_("Before: %s"), title);
  }
  return diagram;
}

static PvaGraphChoice settle_source(PvaGraphChoice choice, guint sources) {
  if (!(sources >> choice.source & 1))
    choice.source = g_bit_nth_lsf(sources, -1);
  return choice;
}

static PvaDiagram *open_one(PvaReport *report, PvaGraphChoice choice, GError **error) {
  guint sources = pva_graph_sources(report, error);
  const PvaGraph *graph = sources ? read_graph(report, (choice = settle_source(choice, sources)).source, error) : NULL;
  if (!graph)
    return NULL;
  PvaDiagram *diagram = choice.pass > 0 && choice.pass <= graph->stages->len
                            ? open_pass(report, graph, choice, error)
                            : open_sides((PvaReport *[]){report, NULL}, choice, FALSE, error);
  if (diagram) {
    diagram->sources = sources;
    diagram->stages = graph->stages->len > 0 ? graph->stages : NULL;
    diagram->asked = pva_report_ref(report);
  }
  return diagram;
}

static char *side_title(const PvaQuestion *question, guint side) {
  return g_strdup_printf("%s: %s", side ? "B" : "A", pva_report_overview(question->reports[side])->title);
}

PvaDiagram *pva_diagram_open(const PvaQuestion *question, PvaGraphChoice choice, GError **error) {
  if (question->n_sides == 1)
    return open_one(question->reports[0], choice, error);
  guint sources[] = {pva_graph_sources(question->reports[0], NULL), pva_graph_sources(question->reports[1], NULL)};
  guint shared = sources[0] & sources[1];
  if (shared) {
    PvaDiagram *diagram = open_sides(question->reports, settle_source(choice, shared), FALSE, error);
    for (guint side = 0; diagram && side < 2; side++) {
      diagram->sources = shared;
      diagram->titles[side] = side_title(question, side);
    }
    return diagram;
  }
  guint side = !sources[0] && sources[1];
  choice.pass = 0;
  PvaDiagram *diagram = open_one(question->reports[side], choice, error);
  if (!diagram)
    return NULL;
  diagram->stages = NULL;
  diagram->link_sides[0] = side;
  diagram->titles[0] = side_title(question, side);
  diagram->note = g_strdup(sources[!side] ? _("The reports come from different frameworks, so only A's graph is shown.")
                           : side         ? _("Report A has no graph, so only B's is shown.")
                                          : _("Report B has no graph, so only A's is shown."));
  return diagram;
}
