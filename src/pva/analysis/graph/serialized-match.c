#include "pva/analysis/graph/serialized-match.h"

#include "pva/model/programs.h"
#include "pva/model/tensors.h"

#define REPEATED (PVA_NONE - 1)

/* The compiler drops tensors, but keeps the ids and names of the rest. */
static gboolean match_tensors(const PvaSerialized *graph, const PvaTensors *tensors, guint8 *has_tensor) {
  for (guint32 id = 0; id < graph->tensors->len; id++) {
    const PvaTensor *tensor = pva_tensors_get(tensors, id);
    const char *name = pva_strings_get(graph->strings, pva_serialized_tensor(graph, id)->name);
    if (tensor && *name && !g_str_equal(tensor->name, name)) {
      memset(has_tensor, 0, id);
      return FALSE;
    }
    has_tensor[id] = tensor && g_str_equal(tensor->name, name);
  }
  return TRUE;
}

static gint64 count_vertices(const PvaPrograms *programs, const PvaComputeSet *set) {
  gint64 count = 0;
  for (guint32 i = 0; i < set->n_groups; i++)
    count = pva_add(count, g_array_index(programs->vertex_groups, PvaVertexGroup, set->first_group + i).count);
  return count;
}

/* It numbers compute sets anew, so only a name that occurs once on each side identifies one. */
static void match_sets(const PvaSerialized *graph, const PvaPrograms *programs, guint32 *program_of) {
  g_autofree guint32 *own = pva_nones_new(pva_strings_count(graph->strings));
  g_autofree guint32 *compiled = pva_nones_new(pva_strings_count(graph->strings));
  for (guint32 id = 0; id < graph->sets->len; id++)
    own[pva_serialized_set(graph, id)->name] = own[pva_serialized_set(graph, id)->name] == PVA_NONE ? id : REPEATED;
  for (guint32 id = 0; id < programs->n_compute_sets; id++) {
    guint32 name =
        pva_strings_find(graph->strings, pva_strings_get(programs->strings, programs->compute_sets[id].name));
    if (name != PVA_NONE)
      compiled[name] = compiled[name] == PVA_NONE ? id : REPEATED;
  }
  for (guint32 id = 0; id < graph->sets->len; id++) {
    const PvaVertexSet *set = pva_serialized_set(graph, id);
    if (set->name && own[set->name] == id && compiled[set->name] < REPEATED &&
        count_vertices(programs, &programs->compute_sets[compiled[set->name]]) ==
            set->vertices.end - set->vertices.first)
      program_of[id] = programs->compute_sets[compiled[set->name]].program;
  }
}

static gpointer load(PvaReport *report, GError **error) {
  const PvaSerialized *graph = pva_report_serialized(report, error);
  const PvaTensors *tensors = graph ? pva_report_tensors(report, NULL) : NULL;
  const PvaPrograms *programs = tensors ? pva_report_programs(report, NULL) : NULL;
  if (!graph || g_cancellable_set_error_if_cancelled(pva_report_cancellable(report), error))
    return NULL;
  PvaSerializedMatch *match = g_new(PvaSerializedMatch, 1);
  *match = (PvaSerializedMatch){FALSE, g_new0(guint8, graph->tensors->len + 1), pva_nones_new(graph->sets->len)};
  match->is_same_program = programs && match_tensors(graph, tensors, match->has_tensor);
  if (match->is_same_program)
    match_sets(graph, programs, match->programs);
  else if (programs)
    pva_report_warn(report, _("serialized_graph.capnp names other tensors than the profile, so it is not linked to it. "
                              "It may be of another program."));
  return match;
}

static void free_match(gpointer data) {
  PvaSerializedMatch *match = data;
  g_free(match->has_tensor);
  g_free(match->programs);
  g_free(match);
}

const PvaSerializedMatch *pva_report_serialized_match(PvaReport *report, GError **error) {
  static const PvaPart part = {N_("Matching the serialized graph"), load, free_match, .is_same_for_all_runs = TRUE};
  return pva_report_get(report, &part, error);
}
