#include "pva/formats/xla/hlo/cost.h"

#include "pva/formats/xla/hlo/flops.h"
#include "pva/formats/xla/hlo/library-calls.h"
#include "pva/formats/xla/hlo/loops.h"
#include "pva/formats/xla/hlo/traffic.h"

static void count_instructions(HloModule *module) {
  g_autofree gint64 *flops = g_new0(gint64, module->computations->len);
  g_autofree gint64 *fused_reads = hlo_count_fused_reads(module);
  for (guint32 id = 0; id < module->instructions->len; id++) {
    HloInstruction *instruction = hlo_instruction(module, id);
    HloCallCost cost = g_str_equal(instruction->operation, "custom-call")
                           ? hlo_custom_call_cost(module, instruction)
                           : (HloCallCost){hlo_count_flops(module, instruction, flops),
                                           hlo_count_bytes_accessed(module, instruction, fused_reads)};
    instruction->flops = cost.flops;
    instruction->bytes_accessed = cost.bytes_accessed;
    gint64 *sum = &flops[instruction->computation];
    *sum = pva_add_known(*sum, cost.flops);
    /* A fusion or a reducer may call functions too. */
    guint32 function = hlo_callee(module, instruction, PVA_CALL_FUNCTION);
    if (hlo_is_container(module, instruction))
      *sum = function == PVA_NONE ? PVA_MISSING : pva_add_known(*sum, flops[function]);
  }
}

/* Missing where it depends on the data. */
static gint64 executions_per_call(const HloModule *module, const HloInstruction *caller, PvaCallKind kind) {
  if (kind == PVA_CALL_FUSION || kind == PVA_CALL_FUNCTION)
    return 1;
  gint64 trips = kind == PVA_CALL_BODY || kind == PVA_CALL_CONDITION ? hlo_trip_count(module, caller) : PVA_MISSING;
  return pva_add_known(trips, kind == PVA_CALL_CONDITION);
}

static gboolean costs_more(HloCallCost a, HloCallCost b) {
  return a.flops != b.flops ? a.flops > b.flops : a.bytes_accessed > b.bytes_accessed;
}

/* By call: how many executions the totals count. A loop without a known count goes round once, and of the branches of a
 * conditional the costliest is taken. */
static gint64 *choose_counts(const HloModule *module, const gint64 *per_call) {
  gint64 *counts = g_new0(gint64, module->calls->len + 1);
  g_autofree HloCallCost *totals = g_new0(HloCallCost, module->computations->len);
  for (guint32 id = 0; id < module->instructions->len; id++) {
    const HloInstruction *instruction = hlo_instruction(module, id);
    HloCallCost *total = &totals[instruction->computation];
    guint32 costliest = instruction->calls.first;
    *total = (HloCallCost){pva_add(total->flops, instruction->flops),
                           pva_add(total->bytes_accessed, instruction->bytes_accessed)};
    for (guint32 c = instruction->calls.first; c < instruction->calls.end; c++)
      if (costs_more(totals[hlo_call(module, c)->computation], totals[hlo_call(module, costliest)->computation]))
        costliest = c;
    for (guint32 c = instruction->calls.first; c < instruction->calls.end; c++) {
      const HloCall *call = hlo_call(module, c);
      counts[c] = per_call[c] != PVA_MISSING                        ? per_call[c]
                  : call->kind != PVA_CALL_BRANCH || c == costliest ? 1
                                                                    : PVA_MISSING;
      if (call->kind < PVA_CALL_BODY)
        continue;
      total->flops = pva_add(total->flops, pva_multiply(totals[call->computation].flops, counts[c]));
      total->bytes_accessed =
          pva_add(total->bytes_accessed, pva_multiply(totals[call->computation].bytes_accessed, counts[c]));
    }
  }
  return counts;
}

static void count_executions(HloModule *module) {
  g_autofree gint64 *per_call = g_new0(gint64, module->calls->len + 1);
  for (guint32 id = 0; id < module->instructions->len; id++) {
    const HloInstruction *caller = hlo_instruction(module, id);
    for (guint32 c = caller->calls.first; c < caller->calls.end; c++)
      per_call[c] = executions_per_call(module, caller, hlo_call(module, c)->kind);
  }
  g_autofree gint64 *counts = choose_counts(module, per_call);
  hlo_computation(module, module->entry)->executions = hlo_computation(module, module->entry)->counted_executions = 1;
  for (guint32 id = module->instructions->len; id-- > 0;) {
    const HloInstruction *caller = hlo_instruction(module, id);
    const HloComputation *home = hlo_computation(module, caller->computation);
    for (guint32 c = caller->calls.first; home->executions != 0 && c < caller->calls.end; c++) {
      HloComputation *callee = hlo_computation(module, hlo_call(module, c)->computation);
      callee->executions = pva_add_known(callee->executions, pva_multiply(home->executions, per_call[c]));
      callee->counted_executions =
          pva_add_bounded(callee->counted_executions, pva_multiply(home->counted_executions, counts[c]));
    }
  }
}

void hlo_count_costs(HloModule *module) {
  count_instructions(module);
  count_executions(module);
}

/* Its FLOPs, or the elements that it writes. What only arranges the operands and results of a fusion comes last. */
static gint64 weigh(const HloModule *module, const HloInstruction *instruction) {
  static const char *const names[] = {"parameter", "tuple", "get-tuple-element", NULL};
  static const char *const views[] = {"constant", "bitcast", "reshape", "broadcast", NULL};
  if (g_strv_contains(names, instruction->opcode))
    return 0;
  if (g_strv_contains(views, instruction->opcode))
    return hlo_is(instruction, "broadcast") ? 2 : 1;
  if (instruction->flops == PVA_MISSING)
    return G_MAXINT64;
  const HloShape *written = hlo_operand_shape(module, instruction, 1);
  gint64 elements = hlo_shape_elements(hlo_is(instruction, "dynamic-update-slice") ? written : instruction->shape);
  /* A reduction has one FLOP fewer for each result than the operations that feed it, and still gives the kernel its
   * form. */
  gint64 flops = hlo_is(instruction, "reduce") ? pva_add(instruction->flops, elements) : instruction->flops;
  return pva_add(pva_multiply(MAX(MAX(flops, elements), 1), 4), hlo_is(instruction, "convert") ? -1 : 0);
}

static const HloInstruction *find_heaviest(const HloModule *module, const HloInstruction *instruction) {
  for (guint32 fused; (fused = hlo_callee(module, instruction, PVA_CALL_FUSION)) != PVA_NONE;) {
    PvaRange inside = hlo_computation(module, fused)->instructions;
    gint64 most = 0;
    for (guint32 id = inside.first; id < inside.end; id++) {
      gint64 weight = weigh(module, hlo_instruction(module, id));
      instruction = weight >= most ? hlo_instruction(module, id) : instruction;
      most = MAX(most, weight);
    }
  }
  return instruction;
}

char *hlo_describe_type(const HloModule *module, const HloInstruction *instruction) {
  const char *target = hlo_attribute(module, instruction, "custom_call_target");
  if (target)
    return g_strdup_printf("%s (%.100s)", instruction->opcode, target);
  if (hlo_callee(module, instruction, PVA_CALL_FUSION) == PVA_NONE)
    return g_strdup(instruction->opcode);
  const char *kind = hlo_attribute(module, instruction, "kind");
  g_autofree char *word = kind ? g_ascii_strdown(kind + (*kind == 'k'), -1) : NULL;
  const HloInstruction *heaviest = find_heaviest(module, instruction);
  target = hlo_attribute(module, heaviest, "custom_call_target");
  return g_strdup_printf("%s%s%s (%.100s)", word ? word : "", word ? " " : "", instruction->opcode,
                         target ? target : heaviest->opcode);
}

const HloShape *hlo_computed_shape(const HloModule *module, const HloInstruction *instruction) {
  const HloShape *shape = hlo_shape_first_array(hlo_operand_shape(module, find_heaviest(module, instruction), 0));
  return shape ? shape : instruction->shape;
}
