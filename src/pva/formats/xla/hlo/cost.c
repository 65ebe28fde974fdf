#include "pva/formats/xla/hlo/cost.h"

#include "pva/formats/xla/hlo/shape.h"

/* Above this many pairs of a kernel's and an output's positions, those that fall on padding are not taken off. */
#define MAX_WINDOW_PAIRS (1 << 20)

typedef struct {
  const HloModule *module;
  const HloInstruction *instruction;
  gint64 elements; /* of its output */
  gint64 inner;    /* the FLOPs of what it fuses or applies */
} Operation;

typedef gint64 (*Rule)(const Operation *operation);

static const char *operand_shape(const Operation *operation, guint32 n) {
  guint32 id = hlo_operand(operation->module, operation->instruction, n);
  return id == PVA_NONE ? "" : hlo_instruction(operation->module, id)->shape;
}

static const char *attribute(const Operation *operation, const char *key) {
  const char *value = hlo_attribute(operation->module, operation->instruction, key);
  return value ? value : "";
}

/* From "{size=3x3 pad=1_1x1_1}": the first number that a field has for a dimension. */
static gint64 window_field(const Operation *operation, const char *field, guint dimension, gint64 fallback) {
  const char *at = strstr(attribute(operation, "window"), field);
  for (at = at ? at + strlen(field) : NULL; at && dimension > 0; dimension--) {
    at += strspn(at, "0123456789-_");
    at = *at == 'x' ? at + 1 : NULL;
  }
  return at ? g_ascii_strtoll(at, NULL, 10) : fallback;
}

static gint64 window_elements(const Operation *operation) {
  gint64 elements = 1;
  for (guint dimension = 0; dimension < HLO_MAX_RANK; dimension++)
    elements = pva_multiply(elements, window_field(operation, "size=", dimension, 1));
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
  return operation->inner;
}

static gint64 map(const Operation *operation) {
  return pva_multiply(operation->elements, operation->inner);
}

static gint64 reduce(const Operation *operation) {
  return pva_multiply(pva_subtract(hlo_shape_elements(operand_shape(operation, 0)), operation->elements),
                      operation->inner);
}

static gint64 reduce_window(const Operation *operation) {
  return pva_multiply(map(operation), pva_subtract(window_elements(operation), 1));
}

static gint64 select_and_scatter(const Operation *operation) {
  return pva_multiply(hlo_shape_elements(operand_shape(operation, 1)), window_elements(operation));
}

static gint64 scatter(const Operation *operation) {
  const char *updates = operand_shape(operation, hlo_n_operands(operation->instruction) - 1);
  return pva_multiply(hlo_shape_elements(updates), operation->inner);
}

static gint64 sort(const Operation *operation) {
  return operation->elements > 1 ? pva_multiply(operation->elements, g_bit_storage(operation->elements - 1)) : 0;
}

static gint64 all_reduce(const Operation *operation) {
  gint64 flops = PVA_MISSING;
  for (guint32 n = 0; n < hlo_n_operands(operation->instruction); n++)
    flops = pva_add(flops, hlo_shape_elements(operand_shape(operation, n)));
  return flops;
}

static gint64 dot(const Operation *operation) {
  HloDimensions left;
  if (!hlo_shape_dimensions(operand_shape(operation, 0), &left))
    return PVA_MISSING;
  gint64 flops = pva_multiply(2, operation->elements);
  for (char *at = (char *)attribute(operation, "lhs_contracting_dims"); (at = strpbrk(at, "0123456789"));) {
    guint64 dimension = g_ascii_strtoull(at, &at, 10);
    flops = pva_multiply(flops, dimension < left.rank ? left.sizes[dimension] : PVA_MISSING);
  }
  return flops;
}

/* The size of the dimension that has this letter or digit in labels such as "b01f". */
static gint64 labelled_size(const char *labels, const HloDimensions *dimensions, char label) {
  const char *found = memchr(labels, label, strnlen(labels, dimensions->rank));
  return found ? dimensions->sizes[found - labels] : PVA_MISSING;
}

/* The pairs of a kernel position and an output position that meet an element of the input, in one dimension. */
static gint64 count_taps(const Operation *operation, guint dimension, gint64 input, gint64 output) {
  gint64 size = window_field(operation, "size=", dimension, 1);
  gint64 stride = window_field(operation, "stride=", dimension, 1);
  gint64 padding = window_field(operation, "pad=", dimension, 0);
  gint64 input_gap = window_field(operation, "lhs_dilate=", dimension, 1);
  gint64 kernel_gap = window_field(operation, "rhs_dilate=", dimension, 1);
  if (size < 0 || output < 0 || input_gap < 1)
    return PVA_MISSING;
  gint64 pairs = pva_multiply(size, output);
  if (pairs == 0 || pairs > MAX_WINDOW_PAIRS)
    return pairs / input_gap;
  gint64 taps = 0;
  for (gint64 pair = 0; pair < pairs; pair++) {
    gint64 position =
        pva_subtract(pva_add(pva_multiply(pair / size, stride), pva_multiply(pair % size, kernel_gap)), padding);
    taps += position >= 0 && position % input_gap == 0 && position / input_gap < input;
  }
  return taps;
}

static gint64 convolution(const Operation *operation) {
  const char *input_labels = attribute(operation, "dim_labels");
  const char *arrow = strstr(input_labels, "->");
  gint64 groups =
      pva_multiply(hlo_attribute_number(operation->module, operation->instruction, "feature_group_count", 1),
                   hlo_attribute_number(operation->module, operation->instruction, "batch_group_count", 1));
  HloDimensions input;
  HloDimensions output;
  if (!arrow || groups < 1 || !hlo_shape_dimensions(operand_shape(operation, 0), &input) ||
      !hlo_shape_dimensions(operation->instruction->shape, &output))
    return PVA_MISSING;
  const char *output_labels = arrow + strlen("->");
  gint64 inputs = pva_multiply(labelled_size(input_labels, &input, 'b'), labelled_size(input_labels, &input, 'f'));
  gint64 flops = pva_multiply(inputs == PVA_MISSING ? inputs : inputs / groups,
                              pva_multiply(2, labelled_size(output_labels, &output, 'f')));
  for (guint d = 0; d + 2 < input.rank; d++)
    flops = pva_multiply(flops, count_taps(operation, d, labelled_size(input_labels, &input, '0' + d),
                                           labelled_size(output_labels, &output, '0' + d)));
  return flops;
}

static const struct {
  Rule rule;
  const char *opcodes;
} rules[] = {
    {nothing, "add-dependency after-all all-gather all-gather-done all-gather-start all-reduce-done all-to-all "
              "async-done async-start async-update bitcast broadcast call collective-broadcast collective-permute "
              "collective-permute-done collective-permute-start concatenate conditional constant copy copy-done "
              "copy-start domain dynamic-reshape dynamic-slice dynamic-update-slice gather get-dimension-size "
              "get-tuple-element infeed iota opt-barrier outfeed pad parameter partition-id recv recv-done replica-id "
              "reshape reverse rng rng-bit-generator rng-get-and-update-state send send-done set-dimension-size slice "
              "transpose tuple while"},
    /* XLA counts transcendental functions apart from FLOPs. */
    {nothing, "acos acosh asin asinh atan2 atanh cbrt cosh cosine erf exponential exponential-minus-one log "
              "log-plus-one logistic power rsqrt sine sinh sqrt tan tanh"},
    {elementwise, "abs add and bitcast-convert ceil clamp compare complex convert count-leading-zeros divide floor "
                  "imag is-finite maximum minimum multiply negate not or popcnt real reduce-precision remainder "
                  "round-nearest-afz round-nearest-even select shift-left shift-right-arithmetic shift-right-logical "
                  "sign stochastic-convert subtract xor"},
    {unknown,
     "batch-norm-grad batch-norm-inference batch-norm-training cholesky custom-call fft topk triangular-solve"},
    {all_reduce, "all-reduce all-reduce-start reduce-scatter"},
    {convolution, "convolution"},
    {dot, "dot"},
    {fusion, "fusion"},
    {map, "map"},
    {reduce, "reduce"},
    {reduce_window, "reduce-window"},
    {scatter, "scatter"},
    {select_and_scatter, "select-and-scatter"},
    {sort, "sort"},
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

gint64 hlo_trip_count(const HloModule *module, const HloInstruction *loop) {
  const char *config = hlo_attribute(module, loop, "backend_config");
  const char *at = config ? strstr(config, "\"known_trip_count\"") : NULL;
  if (!at)
    return PVA_MISSING;
  at += strcspn(at, "0123456789}");
  gint64 count = g_ascii_strtoll(at, NULL, 10);
  return pva_is_plausible(count) ? count : PVA_MISSING;
}

static void count_flops(HloModule *module) {
  g_autofree gint64 *by_computation = g_new0(gint64, module->computations->len);
  for (guint32 id = 0; id < module->instructions->len; id++) {
    HloInstruction *instruction = hlo_instruction(module, id);
    /* A drawing names a reducer of one operation in place of calling it. */
    Operation operation = {module, instruction, hlo_shape_elements(instruction->shape), 1};
    if (instruction->calls.end > instruction->calls.first)
      operation.inner = by_computation[hlo_call(module, instruction->calls.first)->computation];
    const Rule *rule = g_hash_table_lookup(rule_index(), instruction->opcode);
    gint64 flops = rule ? (*rule)(&operation) : PVA_MISSING;
    instruction->flops = flops < 0 ? PVA_MISSING : flops;
    by_computation[instruction->computation] = pva_add(by_computation[instruction->computation], instruction->flops);
  }
}

static gint64 executions_per_call(const HloModule *module, const HloInstruction *caller, PvaCallKind kind) {
  if (kind == PVA_CALL_FUSION || kind == PVA_CALL_FUNCTION)
    return 1;
  gint64 trips = kind == PVA_CALL_BODY || kind == PVA_CALL_CONDITION ? hlo_trip_count(module, caller) : PVA_MISSING;
  return trips == PVA_MISSING ? trips : trips + (kind == PVA_CALL_CONDITION);
}

static void count_executions(HloModule *module) {
  hlo_computation(module, module->entry)->executions = 1;
  for (guint32 id = module->instructions->len; id-- > 0;) {
    const HloInstruction *caller = hlo_instruction(module, id);
    gint64 executions = hlo_computation(module, caller->computation)->executions;
    for (guint32 c = caller->calls.first; executions != 0 && c < caller->calls.end; c++) {
      const HloCall *call = hlo_call(module, c);
      gint64 *total = &hlo_computation(module, call->computation)->executions;
      gint64 more = pva_multiply(executions, executions_per_call(module, caller, call->kind));
      *total = *total == PVA_MISSING || more == PVA_MISSING ? PVA_MISSING : pva_add(*total, more);
    }
  }
}

void hlo_count_costs(HloModule *module) {
  count_flops(module);
  count_executions(module);
}
