#include "pva/analysis/plan/cost.h"

#include "pva/analysis/program/costs.h"
#include "pva/model/trace/measured.h"

/* What no report measures, as parts of a run. They only order plans. */
#define SHARE_OF_FREE_CHANGE 0.0001
#define SHARE_OF_PADDING 0.001
#define SHARE_OF_EACH_HALVING 0.02 /* smaller operations use a device less well */
#define SHARE_OF_SHARDING 0.03
#define SHARE_OF_OFFLOADING 1.0
#define SHARE_OF_16_BITS 10.0 /* it is no slower, but it changes the results, so it comes last */
/* A micro-batch reads the weights in both passes, writes their gradients, and reads and writes their sum. */
#define PASSES_OVER_WEIGHTS 5

struct PvaPricing {
  const PvaInventory *inventory;
  PvaPlanCost *forward; /* by scope: its forward pass */
  PvaPlanCost whole;
  double weights_share; /* of the bytes that a run reads and writes */
};

static PvaPlanCost cost_of_program(const PvaCosts *costs, const PvaMeasured *measured, guint32 program) {
  const PvaProgramCost *cost = costs && program < costs->n_programs ? &costs->programs[program] : NULL;
  PvaPlanCost result = {cost ? pva_multiply(cost->own.flops, cost->passes) : PVA_MISSING, PVA_MISSING};
  if (measured)
    result.time = pva_measured_get(measured, program).self_time;
  else if (cost && !costs->lacks_set_estimates)
    result.time = pva_multiply(cost->own.estimated, cost->passes);
  return result;
}

static void add_cost(PvaPlanCost *sum, PvaPlanCost more) {
  sum->flops = pva_add(sum->flops, more.flops);
  sum->time = pva_add(sum->time, more.time);
  sum->share++;
}

static double find_weights_share(const PvaInventory *inventory) {
  double weights = 0;
  double accessed = 0;
  for (guint32 id = 0; id < inventory->n_items; id++)
    if (inventory->items[id].role == PVA_ROLE_WEIGHTS && inventory->items[id].is_always_live)
      weights += (double)inventory->items[id].bytes;
  for (guint32 step = 0; inventory->graph && step < inventory->n_steps; step++) {
    const PvaNode *node = pva_graph_find_program(inventory->graph, inventory->liveness->steps[step].program);
    if (node && node->bytes_accessed > 0 && node->counted_executions > 0)
      accessed += (double)node->bytes_accessed * (double)node->counted_executions;
  }
  return accessed > 0 ? weights / accessed : 0;
}

PvaPricing *pva_pricing_new(const PvaInventory *inventory) {
  PvaReport *report = inventory->report;
  const PvaCosts *costs = pva_report_costs(report, NULL);
  const PvaRunSpan *run = pva_report_has(report, PVA_HAS_TRACE) ? pva_report_judged_run(report) : NULL;
  g_autoptr(PvaMeasured) measured = run ? pva_measured_new(report, run, NULL) : NULL;
  guint32 n_scopes = pva_strings_count(inventory->scopes);
  PvaPricing *pricing = g_new(PvaPricing, 1);
  *pricing =
      (PvaPricing){inventory, g_new0(PvaPlanCost, n_scopes), {PVA_MISSING, PVA_MISSING}, find_weights_share(inventory)};
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  for (guint32 step = 0; step < inventory->n_steps; step++) {
    const PvaPlanStep *at = &inventory->steps[step];
    guint32 program = inventory->liveness->steps[step].program;
    if (!at->does_work || !g_hash_table_add(seen, GUINT_TO_POINTER(program)))
      continue;
    PvaPlanCost cost = cost_of_program(costs, measured, program);
    add_cost(&pricing->whole, cost);
    if (!at->is_backward)
      add_cost(&pricing->forward[at->scope], cost);
  }
  PvaPlanCost whole = pricing->whole;
  for (guint32 scope = 0; scope < n_scopes; scope++) {
    PvaPlanCost *cost = &pricing->forward[scope];
    cost->share = whole.time > 0    ? (double)cost->time / (double)whole.time
                  : whole.flops > 0 ? (double)cost->flops / (double)whole.flops
                                    : cost->share / MAX(whole.share, 1);
  }
  pricing->whole.share = 1;
  return pricing;
}

void pva_pricing_free(PvaPricing *pricing) {
  g_free(pricing->forward);
  g_free(pricing);
}

PvaPlanCost pva_pricing_whole(const PvaPricing *pricing) {
  return pricing->whole;
}

static gint64 bytes_to_host_and_back(const PvaInventory *inventory, const PvaEffects *change) {
  gint64 bytes = 0;
  for (guint i = 0; i < change->effects->len; i++) {
    const PvaEffect *effect = &g_array_index(change->effects, PvaEffect, i);
    const PvaItem *item = &inventory->items[effect->item];
    gboolean is_kept = effect->away && item->life.end > 0 && inventory->steps[item->life.end - 1].is_backward &&
                       !inventory->steps[item->life.first].is_backward;
    if (is_kept || (effect->share < 1 && item->kind != PVA_TENSOR_RESULT))
      bytes = pva_add(bytes, item->bytes);
  }
  return pva_multiply(inventory->graph ? bytes : bytes / pva_report_target(inventory->report)->n_devices, 2);
}

static double share_beside_recomputing(const PvaPricing *pricing, const PvaPlanChange *change) {
  double halvings = change->number > 1 ? g_bit_storage(change->number - 1) : 0;
  switch (change->kind) {
  case PVA_ADVICE_MICRO_BATCH:
    return halvings * SHARE_OF_EACH_HALVING +
           (double)(change->number - 1) * PASSES_OVER_WEIGHTS * pricing->weights_share;
  case PVA_ADVICE_SPLIT:
    return halvings * SHARE_OF_EACH_HALVING / 2;
  case PVA_ADVICE_PADDING:
    return SHARE_OF_PADDING;
  case PVA_ADVICE_SHARD:
    return SHARE_OF_SHARDING;
  case PVA_ADVICE_OFFLOAD:
    return SHARE_OF_OFFLOADING;
  case PVA_ADVICE_HALVE:
    return SHARE_OF_16_BITS;
  default:
    return SHARE_OF_FREE_CHANGE;
  }
}

PvaPlanCost pva_pricing_cost(const PvaPricing *pricing, PvaEffects *const *changes, guint n_changes) {
  const PvaInventory *inventory = pricing->inventory;
  PvaPlanCost sum = {pva_multiply(pricing->whole.flops, 0), pva_multiply(pricing->whole.time, 0)};
  for (guint c = 0; c < n_changes; c++) {
    PvaAdviceKind kind = changes[c]->change.kind;
    sum.share += share_beside_recomputing(pricing, &changes[c]->change);
    if (kind == PVA_ADVICE_OFFLOAD)
      sum.host_bytes = pva_add(sum.host_bytes, bytes_to_host_and_back(inventory, changes[c]));
    if (kind != PVA_ADVICE_RECOMPUTE && kind != PVA_ADVICE_DONATE && kind != PVA_ADVICE_PROFILER)
      sum.time = PVA_MISSING;
    if (kind == PVA_ADVICE_BATCH)
      sum.flops = PVA_MISSING;
    if (!inventory->is_training || (kind != PVA_ADVICE_RECOMPUTE && kind != PVA_ADVICE_SPLIT))
      continue;
    for (guint32 scope = 0; scope < pva_strings_count(inventory->scopes); scope++) {
      if (changes[c]->scopes->part_of[scope] == PVA_NONE)
        continue;
      sum.flops = pva_add_known(sum.flops, pricing->forward[scope].flops);
      sum.time = pva_add_known(sum.time, pricing->forward[scope].time);
      sum.share += pricing->forward[scope].share;
    }
  }
  return sum;
}
