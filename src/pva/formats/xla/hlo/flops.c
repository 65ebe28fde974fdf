#include "pva/formats/xla/hlo/flops.h"

#include "pva/formats/xla/hlo/products.h"

typedef struct {
  const HloModule *module;
  const HloInstruction *instruction;
  const HloShape *result;
  gint64 elements; /* of its result */
  const gint64 *by_computation;
} Operation;

typedef gint64 (*Rule)(const Operation *operation);

static const HloShape *operand(const Operation *operation, guint32 n) {
  return hlo_operand_shape(operation->module, operation->instruction, n);
}

static const char *window_of(const Operation *operation) {
  return hlo_attribute(operation->module, operation->instruction, "window");
}

static guint read_list(const Operation *operation, const char *key, gint64 numbers[HLO_MAX_RANK]) {
  return hlo_attribute_list(operation->module, operation->instruction, key, numbers);
}

/* Of `times` executions of the nth computation that it calls. A drawing names a function of one operation instead. */
static gint64 apply(const Operation *operation, guint32 n, gint64 times) {
  PvaRange calls = operation->instruction->calls;
  return calls.first + n < calls.end
             ? pva_multiply(times, operation->by_computation[hlo_call(operation->module, calls.first + n)->computation])
             : times;
}

static gint64 window_elements(const Operation *operation) {
  gint64 elements = 1;
  for (guint dimension = 0; dimension < HLO_MAX_RANK; dimension++)
    elements = pva_multiply(elements, hlo_window_field(window_of(operation), "size=", dimension, 1));
  return elements;
}

static gint64 nothing(const Operation *operation) {
  return 0;
}

static gint64 unknown(const Operation *operation) {
  return PVA_MISSING;
}

static gint64 elementwise(const Operation *operation) {
  return operation->elements;
}

static gint64 fusion(const Operation *operation) {
  return hlo_callee(operation->module, operation->instruction, PVA_CALL_FUSION) == PVA_NONE ? PVA_MISSING
                                                                                            : apply(operation, 0, 1);
}

static gint64 map(const Operation *operation) {
  return apply(operation, 0, operation->elements);
}

static gint64 reduce(const Operation *operation) {
  gint64 count = pva_subtract(hlo_shape_elements(operand(operation, 0)), operation->elements);
  return apply(operation, 0, count == PVA_MISSING ? count : MAX(count, 0));
}

/* A window that covers a whole dimension wherever it lies stands for one reduction, whose result is broadcast. */
static gint64 reduce_window(const Operation *operation) {
  gint64 size = window_elements(operation);
  for (guint d = 0; size > 1 && d < operation->result->rank; d++) {
    gint64 length = operation->result->sizes[d];
    if (pva_multiply(length, 2) == pva_add(size, 1) && hlo_window_field(window_of(operation), "size=", d, 1) == size &&
        hlo_window_field(window_of(operation), "pad=", d, 0) == length - 1 && operation->elements != PVA_MISSING &&
        hlo_shape_size(operand(operation, 0), d) == length)
      return apply(operation, 0, operation->elements - operation->elements / length);
  }
  return apply(operation, 0, pva_multiply(operation->elements, pva_subtract(size, 1)));
}

static gint64 select_and_scatter(const Operation *operation) {
  gint64 sources = hlo_shape_elements(operand(operation, 1));
  return pva_add_known(apply(operation, 0, pva_multiply(sources, pva_subtract(window_elements(operation), 1))),
                       apply(operation, 1, sources));
}

static gint64 scan(const Operation *operation) {
  gint64 dimensions[HLO_MAX_RANK];
  return read_list(operation, "dimensions", dimensions) == 1
             ? apply(operation, 0, hlo_shape_size(operand(operation, 0), dimensions[0]))
             : PVA_MISSING;
}

static gint64 scatter(const Operation *operation) {
  return apply(operation, 0, hlo_shape_elements(operand(operation, hlo_n_operands(operation->instruction) - 1)));
}

static gint64 sort(const Operation *operation) {
  gint64 elements = operation->elements;
  return pva_multiply(elements, elements > 1 ? g_bit_storage(elements - 1) : 0);
}

/* Four multiplications and four additions for each element, in each halving of each dimension. */
static gint64 fft(const Operation *operation) {
  gint64 lengths[HLO_MAX_RANK];
  guint rank = read_list(operation, "fft_length", lengths);
  gint64 flops = rank ? pva_multiply(8, hlo_shape_elements(operand(operation, 0))) : PVA_MISSING;
  for (guint n = 0; n < rank; n++)
    flops = pva_multiply(flops, g_bit_storage(lengths[n]) - 1);
  return flops;
}

static gint64 all_reduce(const Operation *operation) {
  gint64 flops = 0;
  for (guint32 n = 0; n < hlo_n_operands(operation->instruction); n++)
    flops = pva_add_known(flops, hlo_shape_elements(operand(operation, n)));
  return flops;
}

static gint64 dot(const Operation *operation) {
  gint64 contracting[HLO_MAX_RANK];
  guint n_contracting = read_list(operation, "lhs_contracting_dims", contracting);
  return hlo_dot_flops(operand(operation, 0), operation->result, contracting, n_contracting);
}

/* Whichever dimension is ragged, each element on the left meets one row of one group on the right. */
static gint64 ragged_dot(const Operation *operation) {
  static const char *const keys[] = {"rhs_contracting_dims", "rhs_batch_dims", "rhs_group_dims"};
  gint64 row = hlo_shape_elements(operand(operation, 1));
  for (guint k = 0; k < G_N_ELEMENTS(keys); k++) {
    gint64 dimensions[HLO_MAX_RANK];
    for (guint n = read_list(operation, keys[k], dimensions); row > 0 && n-- > 0;) {
      gint64 size = hlo_shape_size(operand(operation, 1), dimensions[n]);
      row = size > 0 ? row / size : PVA_MISSING;
    }
  }
  return pva_multiply(pva_multiply(2, hlo_shape_elements(operand(operation, 0))), row);
}

static gint64 convolution(const Operation *operation) {
  return hlo_convolution_flops(operation->module, operation->instruction, operand(operation, 0), operation->result);
}

static gint64 cholesky(const Operation *operation) {
  return hlo_cholesky_flops(operand(operation, 0));
}

static gint64 triangular_solve(const Operation *operation) {
  return hlo_triangular_solve_flops(operand(operation, 0), operand(operation, 1));
}

static const struct {
  Rule rule;
  const char *opcodes;
} rules[] = {
    {nothing, "add-dependency after-all all-gather all-gather-done all-gather-start all-reduce-done all-to-all "
              "async-done async-start async-update bitcast broadcast call collective-broadcast collective-permute "
              "collective-permute-done collective-permute-start concatenate conditional constant copy copy-done "
              "copy-start domain dynamic-reshape dynamic-slice dynamic-update-slice gather get-dimension-size "
              "get-tuple-element infeed iota opt-barrier outfeed pad parameter partition-id ragged-all-to-all recv "
              "recv-done reduce-scatter replica-id reshape reverse rng rng-bit-generator rng-get-and-update-state send "
              "send-done set-dimension-size slice transpose tuple while"},
    /* XLA counts transcendental functions apart from FLOPs. */
    {nothing, "acos acosh asin asinh atan2 atanh cbrt cosh cosine erf exponential exponential-minus-one log "
              "log-plus-one logistic power rsqrt sine sinh sqrt tan tanh"},
    {elementwise, "abs add and bitcast-convert ceil clamp compare complex convert count-leading-zeros divide floor "
                  "imag is-finite maximum minimum mulhi multiply negate not or popcnt real reduce-precision remainder "
                  "round-nearest-afz round-nearest-even select shift-left shift-right-arithmetic shift-right-logical "
                  "sign stochastic-convert subtract xor"},
    {unknown, "batch-norm-grad batch-norm-inference batch-norm-training custom-call topk"},
    {all_reduce, "all-reduce all-reduce-start"},
    {cholesky, "cholesky"},
    {convolution, "convolution"},
    {dot, "dot scaled-dot"},
    {fft, "fft"},
    {fusion, "fusion"},
    {map, "map"},
    {ragged_dot, "ragged-dot"},
    {reduce, "reduce"},
    {reduce_window, "reduce-window"},
    {scan, "scan"},
    {scatter, "scatter"},
    {select_and_scatter, "select-and-scatter"},
    {sort, "sort"},
    {triangular_solve, "triangular-solve"},
};

/* From an opcode to its place in `rules`. */
static gpointer index_rules(gpointer unused) {
  GHashTable *index = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint i = 0; i < G_N_ELEMENTS(rules); i++) {
    g_autofree GStrv opcodes = g_strsplit(rules[i].opcodes, " ", -1);
    for (GStrv opcode = opcodes; *opcode; opcode++)
      g_hash_table_insert(index, *opcode, (gpointer)&rules[i].rule);
  }
  return index;
}

static GHashTable *rule_index(void) {
  static GOnce once = G_ONCE_INIT;
  return g_once(&once, index_rules, NULL);
}

const char *hlo_opcode_prefix(const char *name) {
  char prefix[32];
  gpointer opcode = NULL;
  g_strlcpy(prefix, name, sizeof prefix);
  for (gsize length = strlen(prefix); length > 0; prefix[--length] = 0)
    if (g_hash_table_lookup_extended(rule_index(), prefix, &opcode, NULL))
      break;
  return opcode;
}

gint64 hlo_count_flops(const HloModule *module, const HloInstruction *instruction, const gint64 *by_computation) {
  if (hlo_continues_async(instruction->opcode))
    return 0;
  const Rule *rule = g_hash_table_lookup(rule_index(), instruction->operation);
  const HloShape *result = hlo_result_shape(instruction);
  gint64 flops = rule ? (*rule)(&(Operation){module, instruction, result, hlo_shape_elements(result), by_computation})
                      : PVA_MISSING;
  return flops < 0 ? PVA_MISSING : flops;
}
