/* Divides the steps into the forward and the backward pass, and finds the loops of the first. */
#include "pva/analysis/plan/inventory.h"
#include "pva/model/debug/describe.h"
#include "pva/model/graph/scope.h"

guint32 pva_scope_of_path(PvaInventory *inventory, const char *path, gboolean *is_backward) {
  PvaDirection direction;
  g_autofree char *scope = pva_scope_from_name(path, &direction);
  *is_backward = direction == PVA_DIRECTION_BACKWARD || pva_text_matches(path, "grad");
  return pva_strings_add(inventory->scopes, scope);
}

static void read_named_steps(PvaInventory *inventory) {
  for (guint32 step = 0; step < inventory->n_steps; step++) {
    guint32 id = inventory->liveness->steps[step].program;
    const PvaProgram *program = pva_programs_get(inventory->programs, id);
    if (!program || program->type != PVA_PROGRAM_ON_TILE_EXECUTE)
      continue;
    const char *path = pva_debug_scope(inventory->debug, program->context);
    gboolean is_backward;
    guint32 scope = pva_scope_of_path(
        inventory, path && strchr(path, '/') ? path : pva_programs_title(inventory->programs, id), &is_backward);
    inventory->steps[step] = (PvaPlanStep){scope, TRUE, is_backward};
    inventory->is_training |= is_backward;
  }
}

static gboolean is_product(const PvaGraph *graph, const PvaNode *node) {
  const char *type = pva_graph_text(graph, node->type);
  return node->flops > 0 && (strstr(type, "dot") || strstr(type, "convolution") || strstr(type, "custom-call"));
}

/* Where a compiler merges a recomputed operation with the first, the forward pass is left with the later name. */
static gboolean is_of_gradient(const PvaNode *node) {
  return node->direction == PVA_DIRECTION_BACKWARD && !node->is_recomputed;
}

static const PvaNode *node_at(const PvaInventory *inventory, guint32 step) {
  return pva_graph_find_program(inventory->graph, inventory->liveness->steps[step].program);
}

/* A scheduler runs what it can of the backward pass early, so that pass starts with its first matrix product. */
static guint32 read_nodes(PvaInventory *inventory) {
  guint32 first_backward = PVA_NONE;
  guint32 first_product = PVA_NONE;
  for (guint32 step = 0; step < inventory->n_steps; step++) {
    const PvaNode *node = node_at(inventory, step);
    const PvaProgram *program = pva_programs_get(inventory->programs, node ? node->program : PVA_NONE);
    if (!program)
      continue;
    inventory->steps[step].scope = pva_strings_add(inventory->scopes, pva_graph_text(inventory->graph, node->scope));
    inventory->steps[step].does_work =
        program->type != PVA_PROGRAM_UNKNOWN && program->n_children == 0 && program->callee == PVA_NONE;
    if (!is_of_gradient(node))
      continue;
    first_backward = MIN(first_backward, step);
    first_product = is_product(inventory->graph, node) ? MIN(first_product, step) : first_product;
  }
  inventory->is_training = first_backward != PVA_NONE;
  return first_product != PVA_NONE ? first_product : first_backward;
}

/* By step: the first of those that it runs, which come just before it; or itself. */
static guint32 *find_first_inner_steps(const PvaInventory *inventory) {
  const PvaGraph *graph = inventory->graph;
  g_autofree guint32 *of_computation = pva_nones_new(graph->computations->len + 1);
  guint32 *firsts = g_new(guint32, inventory->n_steps);
  for (guint32 step = 0; step < inventory->n_steps; step++) {
    const PvaNode *node = node_at(inventory, step);
    firsts[step] = step;
    if (!node)
      continue;
    for (guint32 c = node->calls.first; c < node->calls.end; c++)
      firsts[step] = MIN(firsts[step], of_computation[pva_graph_call(graph, c)->computation]);
    of_computation[node->computation] = MIN(of_computation[node->computation], firsts[step]);
  }
  return firsts;
}

static gboolean has_forward_product(const PvaInventory *inventory, PvaRange steps) {
  for (guint32 step = steps.first; step < steps.end; step++) {
    const PvaNode *node = node_at(inventory, step);
    if (node && node->direction != PVA_DIRECTION_BACKWARD && is_product(inventory->graph, node))
      return TRUE;
  }
  return FALSE;
}

/* Returns where the backward pass starts: a loop of that pass belongs to it whole. */
static guint32 find_loops(PvaInventory *inventory, guint32 turn) {
  g_autofree guint32 *firsts = find_first_inner_steps(inventory);
  GArray *loops = inventory->loops;
  for (guint32 step = 0; step < inventory->n_steps; step++) {
    const PvaProgram *program = pva_programs_get(inventory->programs, inventory->liveness->steps[step].program);
    if (!program || (program->type != PVA_PROGRAM_REPEAT && program->type != PVA_PROGRAM_REPEAT_WHILE) ||
        firsts[step] > turn)
      continue;
    if (step >= turn && has_forward_product(inventory, (PvaRange){firsts[step], turn})) {
      inventory->is_accumulating = TRUE;
    } else if (step >= turn) {
      turn = firsts[step];
    } else {
      while (loops->len > 0 && pva_inventory_loop(inventory, loops->len - 1).end > firsts[step])
        g_array_set_size(loops, loops->len - 1);
      g_array_append_vals(loops, &(PvaRange){firsts[step], step + 1}, 1);
    }
  }
  return turn;
}

void pva_read_passes(PvaInventory *inventory) {
  if (!inventory->graph) {
    read_named_steps(inventory);
    return;
  }
  for (guint32 step = find_loops(inventory, read_nodes(inventory)); step < inventory->n_steps; step++)
    inventory->steps[step].is_backward = TRUE;
}
