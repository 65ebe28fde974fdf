#include "pva/formats/xla/hlo/traffic.h"

#define POINTER_BYTES 8
/* A fused constant of no more elements than this becomes part of the code. */
#define MAX_IMMEDIATE_ELEMENTS 1

static gint64 operand_bytes(const HloModule *module, const HloInstruction *instruction, guint32 n) {
  const HloShape *shape = hlo_operand_shape(module, instruction, n);
  return shape ? shape->bytes : PVA_MISSING;
}

static gint64 sum_operands(const HloModule *module, const HloInstruction *instruction, guint32 first) {
  gint64 bytes = 0;
  for (guint32 n = first; n < hlo_n_operands(instruction); n++)
    bytes = pva_add_known(bytes, operand_bytes(module, instruction, n));
  return bytes;
}

typedef struct {
  const HloModule *module;
  gint64 *bytes;
  guint8 *is_read_whole; /* by users that can share one read */
} Reads;

static void add_read(Reads *reads, guint32 id, gint64 bytes) {
  reads->bytes[id] = pva_add_known(reads->bytes[id], bytes);
}

static void note_use(Reads *reads, const HloInstruction *user, guint32 n) {
  guint32 id = hlo_operand(reads->module, user, n);
  gint64 whole = hlo_instruction(reads->module, id)->shape->bytes;
  if (n == 0 && (hlo_is(user, "slice") || hlo_is(user, "dynamic-slice"))) {
    add_read(reads, id, user->shape->bytes);
  } else if (hlo_is(user, "broadcast") || hlo_is(user, "reshape")) {
    add_read(reads, id, whole);
  } else if (!reads->is_read_whole[id] && (n > 0 || !hlo_is(user, "dynamic-update-slice"))) {
    reads->is_read_whole[id] = TRUE;
    add_read(reads, id, whole);
  }
}

/* A fusion inside another reads of each operand what its parameter's users read. */
static void note_nested_uses(Reads *reads, const HloInstruction *user, guint32 fused) {
  const HloModule *module = reads->module;
  PvaRange inside = hlo_computation(module, fused)->instructions;
  for (guint32 id = inside.first; id < inside.end; id++) {
    const HloInstruction *parameter = hlo_instruction(module, id);
    gint64 number = hlo_is(parameter, "parameter") ? hlo_attribute_number(module, parameter, "number", -1) : -1;
    if (number >= 0 && number < hlo_n_operands(user))
      add_read(reads, hlo_operand(module, user, number), reads->bytes[id]);
  }
}

static void note_computation(Reads *reads, const HloComputation *computation) {
  const HloModule *module = reads->module;
  for (guint32 id = computation->instructions.end; id-- > computation->instructions.first;) {
    const HloInstruction *user = hlo_instruction(module, id);
    guint32 fused = hlo_callee(module, user, PVA_CALL_FUSION);
    if (id == computation->root && hlo_is(user, "parameter"))
      add_read(reads, id, user->shape->bytes);
    else if (fused != PVA_NONE)
      note_nested_uses(reads, user, fused);
    else if (hlo_is(user, "get-tuple-element") && hlo_n_operands(user) == 1)
      add_read(reads, hlo_operand(module, user, 0), reads->bytes[id]);
    else
      for (guint32 n = 0; n < hlo_n_operands(user); n++)
        note_use(reads, user, n);
  }
}

gint64 *hlo_count_fused_reads(const HloModule *module) {
  g_autofree guint8 *is_read_whole = g_new0(guint8, module->instructions->len);
  Reads reads = {module, g_new0(gint64, module->instructions->len), is_read_whole};
  for (guint32 id = 0; id < module->computations->len; id++)
    if (!hlo_computation(module, id)->is_scheduled)
      note_computation(&reads, hlo_computation(module, id));
  return reads.bytes;
}

/* An update in place writes only its slice. */
static gint64 written_bytes(const HloModule *module, const HloInstruction *instruction) {
  return hlo_is(instruction, "dynamic-update-slice") ? operand_bytes(module, instruction, 1)
                                                     : instruction->shape->bytes;
}

static gint64 fusion_bytes(const HloModule *module, const HloInstruction *fusion, const gint64 *fused_reads) {
  guint32 fused = hlo_callee(module, fusion, PVA_CALL_FUSION);
  if (fused == PVA_NONE)
    return PVA_MISSING;
  const HloComputation *computation = hlo_computation(module, fused);
  const HloInstruction *root = hlo_instruction(module, computation->root);
  gboolean is_custom = g_strcmp0(hlo_attribute(module, fusion, "kind"), "kCustom") == 0;
  gint64 bytes = hlo_is(root, "tuple") ? 0 : written_bytes(module, root);
  for (guint32 n = 0; hlo_is(root, "tuple") && n < hlo_n_operands(root); n++)
    bytes = pva_add_known(bytes, written_bytes(module, hlo_instruction(module, hlo_operand(module, root, n))));
  for (guint32 id = computation->instructions.first; id < computation->instructions.end; id++) {
    const HloInstruction *inner = hlo_instruction(module, id);
    if (is_custom && (hlo_is(inner, "gather") || hlo_is(inner, "scatter")))
      return inner->bytes_accessed;
    if (hlo_is(inner, "parameter"))
      bytes = pva_add_known(bytes, fused_reads[id]);
    else if (hlo_is(inner, "constant") && inner->shape->elements > MAX_IMMEDIATE_ELEMENTS)
      bytes = pva_add_known(bytes, inner->shape->bytes);
  }
  return bytes;
}

static gint64 twice_plus(gint64 bytes, gint64 more) {
  return pva_add_known(pva_multiply(2, bytes), more);
}

static gint64 half(gint64 bytes) {
  return bytes == PVA_MISSING ? bytes : bytes / 2;
}

gint64 hlo_count_bytes_accessed(const HloModule *module, const HloInstruction *instruction, const gint64 *fused_reads) {
  static const char *const idle[] = {"parameter", "constant",       "get-tuple-element", "bitcast", "domain",
                                     "after-all", "add-dependency", "opt-barrier",       NULL};
  const char *operation = instruction->operation;
  gint64 result = hlo_result_shape(instruction)->bytes;
  guint32 n_operands = hlo_n_operands(instruction);
  if (g_strv_contains(idle, operation) || hlo_continues_async(instruction->opcode) ||
      hlo_is_container(module, instruction))
    return 0;
  if (g_str_equal(operation, "fusion"))
    return fusion_bytes(module, instruction, fused_reads);
  if (g_str_equal(operation, "tuple"))
    return (gint64)n_operands * POINTER_BYTES;
  if (g_str_equal(operation, "slice"))
    return twice_plus(result, 0);
  if (g_str_equal(operation, "dynamic-slice") || g_str_equal(operation, "gather"))
    return twice_plus(result, n_operands > 1 ? operand_bytes(module, instruction, 1) : 0);
  if (g_str_equal(operation, "dynamic-update-slice"))
    return twice_plus(operand_bytes(module, instruction, 1),
                      n_operands > 2 ? operand_bytes(module, instruction, 2) : 0);
  /* The operands are the arrays, the indices, and an update for each array. */
  if (g_str_equal(operation, "scatter"))
    return pva_add_known(pva_multiply(3, sum_operands(module, instruction, n_operands / 2 + 1)),
                         operand_bytes(module, instruction, n_operands / 2));
  if (g_str_equal(operation, "cholesky"))
    return result;
  if (g_str_equal(operation, "triangular-solve"))
    return twice_plus(result, half(operand_bytes(module, instruction, 0)));
  /* The result of a send only repeats its operand. */
  return pva_add_known(sum_operands(module, instruction, 0), g_str_equal(operation, "send") ? 0 : result);
}
