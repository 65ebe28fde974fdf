#include "pva/analysis/insights/idle-tensors.h"

#include "pva/model/debug/debug.h"
#include "pva/model/figures.h"
#include "pva/model/graph/graph.h"
#include "pva/model/programs.h"
#include "pva/model/variables.h"

/* Long-lived is at least this many steps, and this share of them all. */
#define MIN_STEPS 12
#define MIN_PERCENT_OF_STEPS 2
/* Past this many, a program is taken to use everything, which can only understate a saving. */
#define MAX_PROGRAMS_READ 20000

struct PvaIdle {
  PvaReport *report;
  const PvaPeak *peak;
  const PvaPrograms *programs;
  const PvaGraph *graph; /* of a device, whose steps are its nodes; else NULL */
  PvaVariables *variables;
  GHashTable *by_id; /* the tile's PvaVariable */
  PvaRange ids;      /* within which they all lie */
  GHashTable *uses;  /* by program: a GPtrArray of those that it uses, or NULL when that is not known */
  GArray *highest;   /* guint32: the steps, by live bytes */
  /* With `graph`: */
  const PvaDebug *debug;
  GHashTable *by_maker; /* by an operation's context: a GPtrArray of the PvaVariable that it makes */
};

static guint32 maker_of(const PvaIdle *idle, guint32 tensor) {
  return pva_debug_maker(idle->debug, pva_tensor_context(idle->peak->tensors, tensor));
}

static void note_maker(PvaIdle *idle, const PvaVariable *variable) {
  gpointer maker = GUINT_TO_POINTER(maker_of(idle, variable->tensor));
  GPtrArray *made = g_hash_table_lookup(idle->by_maker, maker);
  if (!made)
    g_hash_table_insert(idle->by_maker, maker, made = g_ptr_array_new());
  g_ptr_array_add(made, (gpointer)variable);
}

static int highest_first(gconstpointer a, gconstpointer b, gpointer live) {
  return PVA_COMPARE(((gint64 *)live)[*(const guint32 *)b], ((gint64 *)live)[*(const guint32 *)a]);
}

static void free_uses(gpointer uses) {
  if (uses)
    g_ptr_array_unref(uses);
}

PvaIdle *pva_idle_new(PvaReport *report, const PvaPeak *peak) {
  const PvaPrograms *programs = pva_report_programs(report, NULL);
  PvaVariables *variables = programs ? pva_report_read_variables(report, peak->tile, NULL) : NULL;
  if (!variables)
    return NULL;
  PvaIdle *idle = g_new(PvaIdle, 1);
  *idle = (PvaIdle){report,       peak,
                    programs,     pva_report_has(report, PVA_HAS_VERTICES) ? NULL : pva_report_graph(report, NULL),
                    variables,    g_hash_table_new(NULL, NULL),
                    {PVA_NONE, 0}};
  idle->uses = g_hash_table_new_full(NULL, NULL, NULL, free_uses);
  idle->debug = idle->graph ? pva_report_debug(report, NULL) : NULL;
  idle->by_maker = g_hash_table_new_full(NULL, NULL, NULL, free_uses);
  for (guint i = 0; i < variables->variables->len; i++) {
    const PvaVariable *variable = pva_variables_nth(variables, i);
    g_hash_table_insert(idle->by_id, GUINT_TO_POINTER(variable->id), (gpointer)variable);
    if (idle->graph)
      note_maker(idle, variable);
    idle->ids = (PvaRange){MIN(idle->ids.first, variable->id), MAX(idle->ids.end, variable->id + 1)};
  }
  idle->highest = g_array_sized_new(FALSE, FALSE, sizeof(guint32), peak->liveness->n_steps);
  for (guint32 step = 0; step < peak->liveness->n_steps; step++)
    g_array_append_val(idle->highest, step);
  g_array_sort_with_data(idle->highest, highest_first, peak->live);
  return idle;
}

void pva_idle_free(PvaIdle *idle) {
  pva_variables_unref(idle->variables);
  g_hash_table_unref(idle->by_id);
  g_hash_table_unref(idle->by_maker);
  g_hash_table_unref(idle->uses);
  g_array_unref(idle->highest);
  g_free(idle);
}

static gboolean add_uses(const PvaIdle *idle, PvaIdList list, guint32 id, GPtrArray *uses) {
  g_autoptr(GArray) ids = pva_report_read_ids(idle->report, list, id, NULL);
  for (guint i = 0; ids && i < ids->len; i++) {
    guint32 used = g_array_index(ids, guint32, i);
    gpointer variable = used >= idle->ids.first && used < idle->ids.end
                            ? g_hash_table_lookup(idle->by_id, GUINT_TO_POINTER(used))
                            : NULL;
    if (variable)
      g_ptr_array_add(uses, variable);
  }
  /* Every compute set uses something, so an empty list means that none was recorded. */
  return ids && (ids->len > 0 || list != PVA_IDS_COMPUTE_SET_VARIABLES);
}

/* A node uses its operands' buffers, and those behind an operand that only gives them another name. Inside a loop or a
 * call the buffers from outside cannot be told apart, so there nothing is known. */
static GPtrArray *find_operands(const PvaIdle *idle, guint32 program) {
  const PvaGraph *graph = idle->graph;
  const PvaNode *node = pva_graph_find_program(graph, program);
  if (!node || node->computation != graph->entry)
    return NULL;
  g_autoptr(GHashTable) contexts = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) waiting = g_ptr_array_new();
  GPtrArray *uses = g_ptr_array_new();
  for (g_ptr_array_add(waiting, (gpointer)node); waiting->len > 0;) {
    node = g_ptr_array_steal_index(waiting, waiting->len - 1);
    for (guint32 edge = node->inputs.first; edge < node->inputs.end; edge++) {
      PvaNode *operand = pva_graph_node(graph, pva_graph_edge(graph, edge)->from);
      const PvaProgram *source = pva_programs_get(idle->programs, operand->program);
      if (!g_hash_table_add(contexts, GUINT_TO_POINTER(operand->context)))
        continue;
      GPtrArray *made = g_hash_table_lookup(idle->by_maker, GUINT_TO_POINTER(operand->context));
      if (made)
        g_ptr_array_extend(uses, made, NULL, NULL);
      if (source && source->type == PVA_PROGRAM_UNKNOWN)
        g_ptr_array_add(waiting, operand);
    }
  }
  return uses;
}

static GPtrArray *read_uses(const PvaIdle *idle, guint32 id) {
  if (idle->graph)
    return find_operands(idle, id);
  const PvaProgram *program = pva_programs_get(idle->programs, id);
  g_autoptr(GPtrArray) uses = g_ptr_array_new();
  gboolean is_known = program != NULL;
  if (program && program->compute_set != PVA_NONE)
    is_known = add_uses(idle, PVA_IDS_COMPUTE_SET_VARIABLES, program->compute_set, uses);
  else if (program && pva_program_moves_data(program))
    is_known =
        add_uses(idle, PVA_IDS_SOURCE_VARIABLES, id, uses) && add_uses(idle, PVA_IDS_DESTINATION_VARIABLES, id, uses);
  else if (program && (program->type == PVA_PROGRAM_ON_TILE_EXECUTE || program->type == PVA_PROGRAM_UNKNOWN))
    is_known = FALSE;
  return is_known ? g_steal_pointer(&uses) : NULL;
}

static const GPtrArray *uses_at(PvaIdle *idle, guint32 step) {
  guint32 program = idle->peak->liveness->steps[step].program;
  gpointer uses = NULL;
  if (!g_hash_table_lookup_extended(idle->uses, GUINT_TO_POINTER(program), NULL, &uses) &&
      g_hash_table_size(idle->uses) < MAX_PROGRAMS_READ &&
      !g_cancellable_is_cancelled(pva_report_cancellable(idle->report))) {
    uses = read_uses(idle, program);
    g_hash_table_insert(idle->uses, GUINT_TO_POINTER(program), uses);
  }
  return uses;
}

/* Most variables do not say which tensor they are of, and then any of the same live class counts. */
static gboolean is_used(const PvaIdle *idle, const GPtrArray *uses, const PvaHolding *holding) {
  for (guint i = 0; uses && i < uses->len; i++) {
    const PvaVariable *variable = uses->pdata[i];
    if (variable->live_class == holding->live_class &&
        (variable->tensor == holding->tensor || !pva_tensors_get(idle->peak->tensors, variable->tensor)))
      return TRUE;
  }
  return uses == NULL;
}

/* The range that has `step` between its first and its last, which always count as uses; or NULL. */
static const PvaRange *range_around(const PvaLiveness *liveness, const PvaHolding *holding, guint32 step) {
  guint n_ranges = 0;
  const PvaLiveRange *ranges = pva_liveness_is_always_live(liveness, holding->live_class)
                                   ? NULL
                                   : pva_liveness_ranges(liveness, holding->live_class, &n_ranges);
  for (guint i = 0; i < n_ranges && ranges[i].steps.first < step; i++)
    if (step + 1 < ranges[i].steps.end)
      return &ranges[i].steps;
  return NULL;
}

static gboolean is_stream_copy(const PvaIdle *idle, guint32 step) {
  const PvaProgram *program = pva_programs_get(idle->programs, idle->peak->liveness->steps[step].program);
  return program && program->type >= PVA_PROGRAM_STREAM_COPY_BEGIN && program->type <= PVA_PROGRAM_STREAM_COPY_END;
}

gboolean pva_idle_is_recomputable(PvaIdle *idle, guint32 tensor, PvaRange *steps) {
  const PvaPeak *peak = idle->peak;
  guint32 n_steps = peak->liveness->n_steps;
  gboolean is_found = FALSE;
  const PvaNode *node = pva_graph_find_context(idle->graph, maker_of(idle, tensor));
  if (node && (node->direction == PVA_DIRECTION_BACKWARD || node->kind != PVA_NODE_OPERATION))
    return FALSE;
  for (guint i = 0; i < peak->n_holdings; i++) {
    const PvaHolding *holding = &peak->holdings[i];
    if (holding->tensor != tensor || !pva_liveness_is_live(peak->liveness, holding->live_class, peak->step))
      continue;
    const PvaRange *range = range_around(peak->liveness, holding, peak->step);
    if (!range || range->first == 0 || range->end == n_steps || is_stream_copy(idle, range->first) ||
        range->end - range->first < MAX(MIN_STEPS, (guint64)n_steps * MIN_PERCENT_OF_STEPS / 100) ||
        is_used(idle, uses_at(idle, peak->step), holding))
      return FALSE;
    *steps = *range;
    is_found = TRUE;
  }
  return is_found;
}

/* No step can end up higher than it is, so only those above the best so far need their uses read. */
gint64 pva_idle_freed(PvaIdle *idle, const guint32 *tensors, guint n_tensors) {
  const PvaPeak *peak = idle->peak;
  g_autofree gboolean *is_chosen = g_new0(gboolean, peak->tensors->tensors->len + 1);
  g_autoptr(GPtrArray) holdings = g_ptr_array_new();
  for (guint i = 0; i < n_tensors; i++)
    is_chosen[tensors[i]] = TRUE;
  for (guint i = 0; i < peak->n_holdings; i++)
    if (is_chosen[peak->holdings[i].tensor])
      g_ptr_array_add(holdings, (gpointer)&peak->holdings[i]);
  gint64 highest = 0;
  for (guint i = 0; i < idle->highest->len; i++) {
    guint32 step = g_array_index(idle->highest, guint32, i);
    gint64 live = peak->live[step];
    if (live <= highest)
      break;
    const GPtrArray *uses = uses_at(idle, step);
    for (guint h = 0; h < holdings->len && live > highest; h++) {
      const PvaHolding *holding = holdings->pdata[h];
      if (range_around(peak->liveness, holding, step) && !is_used(idle, uses, holding))
        live -= holding->bytes;
    }
    highest = MAX(highest, live);
  }
  return peak->bytes - highest;
}
