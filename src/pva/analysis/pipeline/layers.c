#include "pva/analysis/pipeline/layer-graph.h"
#include "pva/analysis/pipeline/steps.h"
#include "pva/analysis/program/costs.h"
#include "pva/model/tensors.h"

/* How much of the forward pass may run outside the time between the middles of its layer's neighbours. */
#define MOST_OUT_OF_ORDER 0.2
/* The part of all work that makes a layer of what lies before or after a loop, even without weights. */
#define LEAST_END 0.01

static gboolean computes_forward(const Survey *survey, const Step *step) {
  return step->computes && survey->layers->is_forward[step->program];
}

static void assign_by_scope(Survey *survey) {
  PvaLayers *layers = survey->layers;
  guint32 n_scopes = pva_strings_count(layers->strings);
  g_autofree double *weights = g_new0(double, n_scopes);
  for (guint32 n = 0; n < survey->steps->len; n++) {
    const Step *step = step_at(survey, n);
    if (computes_forward(survey, step) && step->loop != PVA_NONE)
      pva_layer_names_add(layers->scopes, pva_layers_group(layers, step->loop)->scope, step->weight, TRUE);
    else if (computes_forward(survey, step))
      weights[step->scope] += step->weight;
  }
  for (guint32 scope = 0; scope < n_scopes; scope++)
    if (weights[scope] > 0)
      pva_layer_names_add(layers->scopes, pva_strings_get(layers->strings, scope), weights[scope], FALSE);
  layers->n_scopes = pva_layer_names_finish(layers->scopes);
  layers->of_scope = g_new(guint32, layers->n_scopes + 1);
  for (guint i = 0; i < layers->n_scopes; i++)
    layers->of_scope[i] = pva_layers_add_group(layers, pva_layer_names_get(layers->scopes, i), 1, 0);
  g_autofree guint32 *groups = g_new(guint32, n_scopes);
  for (guint32 scope = 0; scope < n_scopes; scope++)
    groups[scope] = pva_layers_find(layers, pva_strings_get(layers->strings, scope));
  for (guint32 n = 0; n < survey->steps->len; n++) {
    const Step *step = step_at(survey, n);
    /* What only gives bytes another name has just a guess for a scope. */
    gboolean renames = layers->programs->programs[step->program].type == PVA_PROGRAM_UNKNOWN;
    layers->of_program[step->program] = step->loop != PVA_NONE ? step->loop : renames ? PVA_NONE : groups[step->scope];
  }
}

/* The embedding before a loop over layers and the head after it are layers too, even where no scope names them. */
static void add_end_of_loops(Survey *survey, gboolean is_head) {
  PvaLayers *layers = survey->layers;
  guint32 size = pva_group_size(pva_layers_group(layers, step_at(survey, survey->first_loops[0])->loop));
  g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(guint32));
  gboolean has_weights = FALSE;
  double own = 0;
  double all = 0;
  for (guint32 n = 0; n < survey->steps->len; n++) {
    const Step *step = step_at(survey, n);
    gboolean is_forward =
        is_head ? n > survey->last_loops[0] && n < survey->first_loops[1] : n < survey->first_loops[0];
    gboolean is_backward = !is_head && n > survey->last_loops[1] && step->direction == PVA_DIRECTION_BACKWARD;
    const PvaNode *node = pva_graph_find_program(layers->graph, step->program);
    const PvaProgram *program = &layers->programs->programs[step->program];
    all += step->weight;
    if (!(is_forward || is_backward) || !node || step->loop != PVA_NONE || program->type == PVA_PROGRAM_UNKNOWN ||
        pva_program_n_below(program) > 0)
      continue;
    if (layers->of_program[step->program] != PVA_NONE && layers->is_forward[step->program])
      return;
    if (pva_shape_has_dimension(pva_graph_text(layers->graph, node->shape), size) && !is_head)
      continue;
    g_array_append_val(members, n);
    own += step->weight;
    has_weights |= is_forward && pva_node_reads_weight(layers->graph, node, size);
  }
  if (!has_weights && own < LEAST_END * all)
    return;
  guint32 group = pva_layers_add_group(layers, is_head ? "(after the loop)" : "(before the loop)", 1, 0);
  for (guint i = 0; i < members->len; i++) {
    const Step *step = step_at(survey, g_array_index(members, guint32, i));
    layers->of_program[step->program] = group;
    layers->is_forward[step->program] |= step->direction == PVA_DIRECTION_NONE;
  }
}

/* TensorFlow does not mark its optimiser, of which a little, such as counting the steps, runs early. */
static void drop_optimisers(const Survey *survey, guint32 *forward_middles, const guint32 *backward_middles) {
  const PvaLayers *layers = survey->layers;
  g_autofree double *balance = g_new0(double, layers->groups->len + 1);
  for (guint32 n = 0; n < survey->steps->len; n++) {
    const Step *step = step_at(survey, n);
    if (step->computes)
      balance[MIN(layers->of_program[step->program], layers->groups->len)] +=
          layers->is_forward[step->program] ? step->weight : -step->weight;
  }
  for (guint32 g = 0; g < layers->groups->len; g++)
    if (backward_middles[g] == PVA_NONE && balance[g] < 0)
      forward_middles[g] = PVA_NONE;
}

/* By group: the position of the step at which half of the weight of its forward or backward pass is done. */
static guint32 *find_middles(const Survey *survey, gboolean of_forward) {
  const PvaLayers *layers = survey->layers;
  guint32 *middles = pva_nones_new(layers->groups->len + 1);
  g_autofree double *left = g_new0(double, layers->groups->len + 1);
  for (guint round = 0; round < 2; round++)
    for (guint32 n = 0; n < survey->steps->len; n++) {
      const Step *step = step_at(survey, n);
      guint32 group = layers->of_program[step->program];
      if (group == PVA_NONE || !step->computes ||
          !(of_forward ? layers->is_forward[step->program] : step->direction == PVA_DIRECTION_BACKWARD))
        continue;
      left[group] += round == 0 ? step->weight : -2 * step->weight;
      middles[group] = round == 1 && left[group] <= 0 ? MIN(middles[group], n) : middles[group];
    }
  return middles;
}

static int by_middle(gconstpointer a, gconstpointer b, gpointer middles) {
  return PVA_COMPARE(((guint32 *)middles)[*(const guint32 *)a], ((guint32 *)middles)[*(const guint32 *)b]);
}

/* Drops the groups that have no forward pass. */
static void order_groups(Survey *survey) {
  PvaLayers *layers = survey->layers;
  g_autoptr(GArray) found = layers->groups;
  g_autofree guint32 *forward = find_middles(survey, TRUE);
  g_autofree guint32 *backward = find_middles(survey, FALSE);
  drop_optimisers(survey, forward, backward);
  g_autofree guint32 *order = g_new(guint32, found->len + 1);
  g_autofree guint32 *places = pva_nones_new(found->len + 1);
  for (guint32 g = 0; g < found->len; g++)
    order[g] = g;
  g_qsort_with_data(order, (int)found->len, sizeof *order, by_middle, forward);
  layers->groups = g_array_new(FALSE, FALSE, sizeof(PvaLayerGroup));
  guint32 outer = PVA_NONE;
  for (guint32 n = 0; n < found->len && forward[order[n]] != PVA_NONE; n++) {
    PvaLayerGroup group = g_array_index(found, PvaLayerGroup, order[n]);
    group.layers = (PvaRange){layers->n_layers, MIN(layers->n_layers + pva_group_size(&group), PVA_MAX_LAYERS + 1)};
    layers->n_layers = group.layers.end;
    group.forward_program = step_at(survey, forward[order[n]])->program;
    group.backward_program = backward[order[n]] == PVA_NONE ? PVA_NONE : step_at(survey, backward[order[n]])->program;
    guint32 around = step_at(survey, forward[order[n]])->outer;
    outer = n == 0 || around == outer ? around : PVA_NONE;
    g_array_append_val(layers->groups, group);
    places[order[n]] = n;
  }
  for (guint32 id = 0; id < layers->programs->n_programs; id++)
    layers->of_program[id] = places[MIN(layers->of_program[id], found->len)];
  for (guint32 name = 0; name < layers->n_scopes; name++)
    layers->of_scope[name] = places[layers->of_scope[name]];
  layers->micro_batches = layers->graph && outer != PVA_NONE ? layers->programs->programs[outer].repeat_count : 1;
}

static gboolean follow_one_another(const Survey *survey) {
  const PvaLayers *layers = survey->layers;
  g_autofree guint32 *middles = find_middles(survey, TRUE);
  double all = 0;
  double astray = 0;
  for (guint32 n = 0; n < survey->steps->len; n++) {
    const Step *step = step_at(survey, n);
    guint32 group = layers->of_program[step->program];
    if (!computes_forward(survey, step))
      continue;
    all += step->weight;
    if (group == PVA_NONE || (group > 0 && n < middles[group - 1]) || n > middles[group + 1])
      astray += step->weight;
  }
  return astray <= MOST_OUT_OF_ORDER * all;
}

/* The weights of a layer that has no steps, since it calls those of another layer; or NULL. */
static const char *find_outlined(const Survey *survey) {
  const PvaTensors *tensors = survey->layers->graph ? NULL : pva_report_tensors(survey->report, NULL);
  for (guint32 id = 0; tensors && id < tensors->tensors->len; id++) {
    const char *name = pva_tensors_title(tensors, id);
    if (pva_text_matches(name, "weight") && pva_layers_find(survey->layers, name) == PVA_NONE &&
        pva_layer_names_find_alike(survey->layers->scopes, name))
      return name;
  }
  return NULL;
}

static gboolean check(const Survey *survey, GError **error) {
  const char *outlined = find_outlined(survey);
  if (outlined)
    return pva_fail(error, PVA_ERROR_NOT_RECORDED,
                    _("The layer of “%s” has no steps of its own, so its cost is not known. Compile with outlining "
                      "turned off."),
                    outlined);
  if (survey->layers->n_layers > PVA_MAX_LAYERS)
    return pva_fail(error, PVA_ERROR_LIMIT, _("The model has more than %u layers, which is too many to split."),
                    PVA_MAX_LAYERS);
  if (survey->layers->n_layers >= 2 && follow_one_another(survey))
    return TRUE;
  return pva_fail(error, PVA_ERROR_NOT_RECORDED,
                  survey->layers->graph
                      ? _("The report’s scopes do not name layers that run one after another. Give each layer a scope "
                          "of its own, as with jax.named_scope(\"layer_0\").")
                      : _("The report’s scopes do not name layers that run one after another. Give each layer a scope "
                          "or a debug name of its own, such as “layer_0”."));
}

static void add_up(Survey *survey) {
  PvaLayers *layers = survey->layers;
  for (guint32 n = 0; n < survey->steps->len; n++) {
    const Step *step = step_at(survey, n);
    guint32 g = layers->of_program[step->program];
    PvaLayerGroup *group = g == PVA_NONE ? NULL : pva_layers_group(layers, g);
    gint64 *time = group ? &group->time : &layers->rest_time;
    gint64 *flops = group ? &group->flops : &layers->rest_flops;
    *time = pva_add(*time, step->time);
    *flops = pva_add(*flops, step->flops);
    if (group && layers->is_forward[step->program])
      group->forward_time = pva_add(group->forward_time, step->time);
  }
  layers->names = g_new(const char *, layers->n_layers);
  for (guint32 g = 0; g < layers->groups->len; g++) {
    const PvaLayerGroup *group = pva_layers_group(layers, g);
    for (guint32 round = 0; round < pva_group_size(group); round++) {
      g_autofree char *name = g_strdup_printf("%s[%u]", *group->scope ? group->scope : "scan", round);
      layers->names[group->layers.first + round] =
          pva_group_size(group) == 1 ? group->scope : pva_strings_keep(layers->strings, name);
    }
  }
}

static void free_layers(PvaLayers *layers) {
  g_free(layers->names);
  g_array_unref(layers->groups);
  g_free(layers->of_program);
  g_free(layers->is_forward);
  g_free(layers->of_scope);
  pva_layer_names_free(layers->scopes);
  pva_strings_free(layers->strings);
  g_free(layers);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaLayers, free_layers)

static gpointer load(PvaReport *report, GError **error) {
  const PvaPrograms *programs = pva_report_programs(report, error);
  if (!programs)
    return NULL;
  g_autoptr(PvaLayers) layers = g_new(PvaLayers, 1);
  *layers = (PvaLayers){.groups = g_array_new(FALSE, FALSE, sizeof(PvaLayerGroup)),
                        .programs = programs,
                        .of_program = pva_nones_new(programs->n_programs + 1),
                        .is_forward = g_new0(guint8, programs->n_programs + 1),
                        .scopes = pva_layer_names_new(),
                        .strings = pva_strings_new()};
  if (!pva_report_has(report, PVA_HAS_VERTICES) && !(layers->graph = pva_report_graph(report, error)))
    return NULL;
  g_autoptr(GHashTable) weight_sizes = layers->graph ? pva_list_weight_sizes(layers->graph) : NULL;
  g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(Step));
  g_autofree guint8 *is_seen = g_new0(guint8, programs->n_programs + 1);
  g_autoptr(GPtrArray) peeled = g_ptr_array_new_with_free_func(g_free);
  Survey survey = {report,
                   layers,
                   layers->graph ? NULL : pva_report_debug(report, NULL),
                   weight_sizes,
                   steps,
                   is_seen,
                   {PVA_NONE, PVA_NONE},
                   {PVA_NONE, PVA_NONE},
                   peeled};
  pva_survey_steps(&survey);
  assign_by_scope(&survey);
  for (int is_head = FALSE; survey.first_loops[0] != PVA_NONE && is_head <= TRUE; is_head++)
    add_end_of_loops(&survey, is_head);
  order_groups(&survey);
  if (layers->graph)
    pva_follow_data_to_layers(layers);
  if (g_cancellable_set_error_if_cancelled(pva_report_cancellable(report), error) || !check(&survey, error))
    return NULL;
  add_up(&survey);
  return g_steal_pointer(&layers);
}

const PvaLayers *pva_report_layers(PvaReport *report, GError **error) {
  static const PvaPart part = {N_("Finding the model’s layers"), load, (GDestroyNotify)free_layers};
  return pva_report_get(report, &part, error);
}

guint32 pva_layers_find(const PvaLayers *layers, const char *path) {
  guint32 name = pva_layer_names_find(layers->scopes, path);
  return name == PVA_NONE ? name : layers->of_scope[name];
}

char *pva_layers_describe(const PvaLayers *layers, PvaRange range) {
  const char *first = layers->names[range.first];
  const char *last = layers->names[range.end - 1];
  /* Translators: the names of two layers of a model. */
  return range.end == range.first + 1 ? g_strdup(first) : g_strdup_printf(_("%s to %s"), first, last);
}
