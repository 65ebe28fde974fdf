#include "pva/analysis/program/workload.h"

#include "pva/model/trace/measured.h"

#define NOT_TRACED (-1.0)

static const PvaNode *first_member(const PvaGraph *graph, guint32 computation) {
  PvaRange members = pva_graph_computation(graph, computation)->members;
  return members.first < members.end ? pva_graph_node(graph, graph->members[members.first]) : NULL;
}

static gboolean depends_on_data(const PvaGraph *graph, guint32 computation) {
  const PvaNode *member = first_member(graph, computation);
  return member && member->program != PVA_NONE && member->executions == PVA_MISSING;
}

/* By computation; 0 where the trace shows none of its nodes. A node can take several events, so the rarest counts. */
static gint64 *count_in_trace(const PvaGraph *graph, const PvaMeasured *measured) {
  gint64 *counts = g_new0(gint64, graph->computations->len + 1);
  for (guint32 id = 0; id < graph->nodes->len; id++) {
    const PvaNode *node = pva_graph_node(graph, id);
    gint64 executions = pva_measured_get(measured, node->program).executions;
    if (executions > 0 && (counts[node->computation] == 0 || executions < counts[node->computation]))
      counts[node->computation] = executions;
  }
  return counts;
}

/* From the entry, or else from any computation that runs a fixed number of times; 0 if the trace shows none. */
static double count_runs(const PvaGraph *graph, const gint64 *counts) {
  if (counts[graph->entry] > 0)
    return (double)counts[graph->entry];
  for (guint32 id = 0; id < graph->computations->len; id++)
    if (counts[id] > 0 && first_member(graph, id)->executions > 0)
      return (double)counts[id] / (double)first_member(graph, id)->executions;
  return 0;
}

/* A trace may lack all that a kernel or a command buffer holds. So silence means "never" only where the caller never
 * ran, or where another branch or the loop's condition shows. */
static gboolean never_ran(const PvaGraph *graph, const gint64 *counts, guint32 computation) {
  guint32 id = pva_graph_computation(graph, computation)->caller;
  const PvaNode *caller = id == PVA_NONE ? NULL : pva_graph_node(graph, id);
  if (!caller || counts[computation] > 0)
    return FALSE;
  for (guint32 c = caller->calls.first; c < caller->calls.end; c++)
    if (counts[pva_graph_call(graph, c)->computation] > 0)
      return pva_graph_call(graph, c)->kind != PVA_CALL_BODY;
  return never_ran(graph, counts, caller->computation);
}

static void read_trace(PvaWorkload *workload, const PvaMeasured *measured) {
  const PvaGraph *graph = workload->graph;
  g_autofree gint64 *counts = count_in_trace(graph, measured);
  double n_runs = count_runs(graph, counts);
  for (guint32 id = 0; n_runs > 0 && id < graph->computations->len; id++)
    if (depends_on_data(graph, id) && (counts[id] > 0 || never_ran(graph, counts, id)))
      workload->traced_executions[id] = (double)counts[id] / n_runs;
}

static void add_up(PvaWorkload *workload) {
  for (guint32 id = 0; id < workload->graph->nodes->len; id++) {
    const PvaNode *node = pva_graph_node(workload->graph, id);
    if (node->program == PVA_NONE)
      continue;
    workload->flops = pva_add_bounded(workload->flops, pva_workload_total(workload, node, node->flops));
    workload->bytes_accessed =
        pva_add_bounded(workload->bytes_accessed, pva_workload_total(workload, node, node->bytes_accessed));
    workload->n_unknown += node->flops == PVA_MISSING;
    gboolean is_traced = workload->traced_executions[node->computation] >= 0;
    workload->uses_trace |= is_traced;
    workload->has_guess |= node->executions == PVA_MISSING && node->flops != 0 && !is_traced;
  }
}

static void free_workload(gpointer data) {
  g_free(((PvaWorkload *)data)->traced_executions);
  g_free(data);
}

static gpointer load_workload(PvaReport *report, GError **error) {
  const PvaGraph *graph = pva_report_graph(report, error);
  if (!graph)
    return NULL;
  gboolean needs_trace = FALSE;
  for (guint32 id = 0; id < graph->computations->len; id++)
    needs_trace |= depends_on_data(graph, id);
  const PvaMeasured *measured =
      needs_trace && pva_report_has(report, PVA_HAS_TRACE) ? pva_report_measured(report, NULL) : NULL;
  if (g_cancellable_set_error_if_cancelled(pva_report_cancellable(report), error))
    return NULL;
  PvaWorkload *workload = g_new(PvaWorkload, 1);
  *workload = (PvaWorkload){graph, g_new(double, graph->computations->len + 1)};
  for (guint32 id = 0; id < graph->computations->len; id++)
    workload->traced_executions[id] = NOT_TRACED;
  if (measured)
    read_trace(workload, measured);
  add_up(workload);
  return workload;
}

const PvaWorkload *pva_report_workload(PvaReport *report) {
  static const PvaPart part = {N_("Counting FLOPs"), load_workload, free_workload};
  return pva_report_has(report, PVA_HAS_GRAPH) && pva_report_has(report, PVA_HAS_FLOPS)
             ? pva_report_get(report, &part, NULL)
             : NULL;
}

/* What a fusion holds runs as often as the fusion. */
static double traced_executions_of(const PvaWorkload *workload, const PvaNode *node) {
  const PvaGraph *graph = workload->graph;
  while (node->program == PVA_NONE) {
    guint32 caller = pva_graph_computation(graph, node->computation)->caller;
    if (caller == PVA_NONE || pva_graph_call(graph, pva_graph_node(graph, caller)->calls.first)->kind == PVA_CALL_APPLY)
      return NOT_TRACED;
    node = pva_graph_node(graph, caller);
  }
  return workload->traced_executions[node->computation];
}

gint64 pva_workload_total(const PvaWorkload *workload, const PvaNode *node, gint64 figure) {
  double traced = workload && node->executions == PVA_MISSING ? traced_executions_of(workload, node) : NOT_TRACED;
  if (figure == 0 || traced == 0 || node->counted_executions == 0)
    return 0;
  if (traced < 0 || figure == PVA_MISSING)
    return pva_multiply(figure, node->counted_executions);
  double total = (double)figure * traced + 0.5;
  return total < (double)G_MAXINT64 ? (gint64)total : G_MAXINT64;
}

const char *pva_workload_note(const PvaWorkload *workload) {
  if (workload && workload->has_guess)
    return workload->uses_trace ? _("Branches and loops count as often as they ran in the trace. Where it does not "
                                    "show them, the costliest "
                                    "branch counts, and a loop whose trip count is not known goes round once.")
                                : _("The costliest branch of each conditional counts, and a loop whose trip count is "
                                    "not known goes round "
                                    "once.");
  return workload && workload->uses_trace ? _("Branches and loops count as often as they ran in the trace, on average.")
                                          : NULL;
}
