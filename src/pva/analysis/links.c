#include "pva/analysis/links.h"

#include "pva/model/debug/debug.h"
#include "pva/model/programs.h"
#include "pva/model/tensors.h"
#include "pva/model/trace/measured.h"
#include "pva/model/variables.h"

/* Each returns the id of the counterpart, or PVA_NONE, with `error` set only if the report could not be read. */
typedef guint32 (*Hop)(PvaReport *report, PvaLink link, GError **error);

static guint32 context_or_none(guint32 context) {
  return context ? context : PVA_NONE;
}

static guint32 program_of_trace_step(PvaReport *report, PvaLink link, GError **error) {
  const PvaTrace *trace = pva_report_trace(report, error);
  if (!trace || link.id >= trace->steps->len)
    return PVA_NONE;
  return pva_trace_action(trace, g_array_index(trace->steps, guint32, link.id))->program;
}

static guint32 program_of_liveness_step(PvaReport *report, PvaLink link, GError **error) {
  const PvaLiveness *liveness = pva_report_liveness(report, error);
  return liveness && link.id < liveness->n_steps ? liveness->steps[link.id].program : PVA_NONE;
}

static guint32 program_of_compute_set(PvaReport *report, PvaLink link, GError **error) {
  const PvaPrograms *programs = pva_report_programs(report, error);
  return programs && link.id < programs->n_compute_sets ? programs->compute_sets[link.id].program : PVA_NONE;
}

static guint32 compute_set_of_vertex_type(PvaReport *report, PvaLink link, GError **error) {
  const PvaPrograms *programs = pva_report_programs(report, error);
  for (guint i = 0; programs && i < programs->vertex_groups->len; i++)
    if (g_array_index(programs->vertex_groups, PvaVertexGroup, i).vertex_type == link.id)
      return g_array_index(programs->vertex_groups, PvaVertexGroup, i).compute_set;
  return PVA_NONE;
}

static guint32 program_of_context(PvaReport *report, PvaLink link, GError **error) {
  const PvaPrograms *programs = pva_report_programs(report, error);
  const PvaDebug *debug = programs ? pva_report_debug(report, error) : NULL;
  link.id = pva_debug_maker(debug, link.id);
  for (guint32 id = 0; debug && id < programs->n_programs; id++)
    for (guint32 context = programs->programs[id].context; context; context = pva_debug_parent(debug, context))
      if (context == link.id)
        return id;
  return PVA_NONE;
}

static guint32 context_of_program(PvaReport *report, PvaLink link, GError **error) {
  const PvaProgram *program = pva_programs_get(pva_report_programs(report, error), link.id);
  return program ? context_or_none(program->context) : PVA_NONE;
}

static guint32 liveness_step_of_program(PvaReport *report, PvaLink link, GError **error) {
  const PvaLiveness *liveness = pva_report_liveness(report, error);
  return liveness ? pva_liveness_find_program(liveness, link.id) : PVA_NONE;
}

/* A program that holds others starts with the earliest step among them. */
static guint32 trace_step_of_program(PvaReport *report, PvaLink link, GError **error) {
  const PvaMeasured *measured = pva_report_measured(report, error);
  const PvaPrograms *programs = measured ? pva_report_programs(report, error) : NULL;
  if (!pva_programs_get(programs, link.id))
    return PVA_NONE;
  g_autofree guint8 *seen = g_malloc0(programs->n_programs);
  g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(guint32));
  guint32 first = PVA_NONE;
  g_array_append_val(open, link.id);
  for (guint i = 0; i < open->len; i++) {
    guint32 id = g_array_index(open, guint32, i);
    const PvaProgram *program = pva_programs_get(programs, id);
    if (!program || seen[id])
      continue;
    seen[id] = TRUE;
    first = MIN(first, pva_measured_get(measured, id).first_step);
    g_array_append_val(open, program->callee);
    if (program->n_children)
      g_array_append_vals(open, &g_array_index(programs->children, guint32, program->first_child), program->n_children);
  }
  return first;
}

static guint32 tensor_of_variable(PvaReport *report, PvaLink link, GError **error) {
  g_autoptr(PvaVariables) variables = pva_report_read_variables(report, link.tile, error);
  const PvaVariable *variable = variables ? pva_variables_find(variables, link.id) : NULL;
  const PvaTensors *tensors = variable ? pva_report_tensors(report, error) : NULL;
  if (tensors && g_str_equal(variable->name, PVA_PROFILER_BUFFER))
    return tensors->profiler_buffer;
  return tensors && pva_tensors_get(tensors, variable->tensor) ? variable->tensor : PVA_NONE;
}

static guint32 first_live_step(const PvaLiveness *liveness, guint32 live_class) {
  guint n_ranges;
  const PvaLiveRange *ranges = pva_liveness_ranges(liveness, live_class, &n_ranges);
  return n_ranges && !pva_liveness_is_always_live(liveness, live_class) ? ranges->steps.first : PVA_NONE;
}

static guint32 liveness_step_of_variable(PvaReport *report, PvaLink link, GError **error) {
  g_autoptr(PvaVariables) variables = pva_report_read_variables(report, link.tile, error);
  const PvaVariable *variable = variables ? pva_variables_find(variables, link.id) : NULL;
  const PvaLiveness *liveness = variable ? pva_report_liveness(report, error) : NULL;
  return liveness ? first_live_step(liveness, variable->live_class) : PVA_NONE;
}

static guint32 liveness_step_of_tensor(PvaReport *report, PvaLink link, GError **error) {
  const PvaTensors *tensors = pva_report_tensors(report, error);
  const PvaLiveness *liveness = tensors ? pva_report_liveness(report, error) : NULL;
  guint n_holdings = 0;
  const PvaHolding *holdings = liveness ? pva_tensors_holdings(tensors, PVA_NONE, &n_holdings) : NULL;
  guint32 first = PVA_NONE;
  for (guint i = 0; i < n_holdings; i++)
    if (holdings[i].tensor == link.id)
      first = MIN(first, first_live_step(liveness, holdings[i].live_class));
  return first;
}

static guint32 context_of_tensor(PvaReport *report, PvaLink link, GError **error) {
  const PvaTensor *tensor = pva_tensors_get(pva_report_tensors(report, error), link.id);
  return tensor ? context_or_none(tensor->context) : PVA_NONE;
}

static guint32 same_id(PvaReport *report, PvaLink link, GError **error) {
  return link.id;
}

#define HOP(from, to, find)                                                                                            \
  { PVA_LINK_##from, PVA_LINK_##to, find }

static const struct {
  PvaLinkKind from, to;
  Hop find;
} hops[] = {
    HOP(TRACE_STEP, PROGRAM, program_of_trace_step),
    HOP(LIVENESS_STEP, PROGRAM, program_of_liveness_step),
    HOP(COMPUTE_SET, PROGRAM, program_of_compute_set),
    HOP(VERTEX_TYPE, COMPUTE_SET, compute_set_of_vertex_type),
    HOP(CONTEXT, PROGRAM, program_of_context),
    HOP(PROGRAM, CONTEXT, context_of_program),
    HOP(PROGRAM, LIVENESS_STEP, liveness_step_of_program),
    HOP(PROGRAM, TRACE_STEP, trace_step_of_program),
    HOP(VARIABLE, TENSOR, tensor_of_variable),
    HOP(VARIABLE, LIVENESS_STEP, liveness_step_of_variable),
    HOP(TENSOR, LIVENESS_STEP, liveness_step_of_tensor),
    HOP(TENSOR, CONTEXT, context_of_tensor),
    HOP(SOURCE, CONTEXT, same_id),
    HOP(STEP_SOURCE, TRACE_STEP, same_id),
};

/* The hop that starts a path of at most `length` hops, or PVA_NONE. */
static guint first_hop_within(PvaLinkKind from, PvaLinkKind to, guint length) {
  for (guint i = 0; length > 0 && i < G_N_ELEMENTS(hops); i++)
    if (hops[i].from == from && (hops[i].to == to || first_hop_within(hops[i].to, to, length - 1) != PVA_NONE))
      return i;
  return PVA_NONE;
}

static guint first_hop(PvaLinkKind from, PvaLinkKind to) {
  guint hop = PVA_NONE;
  for (guint length = 1; hop == PVA_NONE && length <= 3; length++)
    hop = first_hop_within(from, to, length);
  return hop;
}

gboolean pva_link_may_convert(PvaLinkKind from, PvaLinkKind to) {
  return from == to || first_hop(from, to) != PVA_NONE;
}

static const char *explain_dead_end(PvaLinkKind from, PvaLinkKind to) {
  if (to == PVA_LINK_TRACE_STEP)
    return _("This is not among the steps that were measured.");
  if (to == PVA_LINK_CONTEXT)
    return _("The report does not say which operation made this.");
  if (to == PVA_LINK_LIVENESS_STEP && (from == PVA_LINK_TENSOR || from == PVA_LINK_VARIABLE))
    return _("This variable is always live, so no one step belongs to it.");
  return _("The report has no counterpart of this on that page.");
}

gboolean pva_link_convert(PvaReport *report, PvaLink *link, PvaLinkKind to, GError **error) {
  PvaLink here = *link;
  while (here.kind != to) {
    guint hop = first_hop(here.kind, to);
    GError *failure = NULL;
    guint32 id = hop == PVA_NONE ? PVA_NONE : hops[hop].find(report, here, &failure);
    if (failure) {
      g_propagate_error(error, failure);
      return FALSE;
    }
    if (id == PVA_NONE)
      return pva_fail(error, PVA_ERROR_NOT_RECORDED, "%s",
                      explain_dead_end(here.kind, hop == PVA_NONE ? to : hops[hop].to));
    here.kind = hops[hop].to;
    here.id = id;
  }
  *link = here;
  return TRUE;
}
