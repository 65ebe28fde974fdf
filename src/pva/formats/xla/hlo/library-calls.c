#include "pva/formats/xla/hlo/library-calls.h"

#include "pva/formats/xla/hlo/backend-config.h"
#include "pva/formats/xla/hlo/products.h"

typedef struct {
  const HloModule *module;
  const HloInstruction *instruction;
  const HloShape *result;
  json_object *config;
} Call;

static const HloShape *operand(const Call *call, guint32 n) {
  return hlo_operand_shape(call->module, call->instruction, n);
}

static gint64 size_from_end(const HloShape *array, guint n) {
  return array ? hlo_shape_size(array, (gint64)array->rank - n) : PVA_MISSING;
}

static gint64 cublas_product(const Call *call) {
  gint64 contracting[HLO_MAX_RANK];
  json_object *numbers = hlo_config_find(call->config, "dot_dimension_numbers");
  guint n_contracting = hlo_config_list(numbers, "lhs_contracting_dimensions", contracting);
  return numbers ? hlo_dot_flops(operand(call, 0), call->result, contracting, n_contracting) : PVA_MISSING;
}

static gint64 onednn_product(const Call *call) {
  gboolean is_transposed = json_object_get_boolean(hlo_config_find(call->config, "transpose_a"));
  return pva_multiply(pva_multiply(2, hlo_shape_elements(call->result)),
                      size_from_end(operand(call, 0), is_transposed ? 2 : 1));
}

/* The window and the labels of all three describe the forward convolution. */
static gint64 convolution(const Call *call) {
  return hlo_convolution_flops(call->module, call->instruction, operand(call, 0), call->result);
}

static gint64 input_gradient(const Call *call) {
  return hlo_convolution_flops(call->module, call->instruction, call->result, operand(call, 0));
}

static gint64 filter_gradient(const Call *call) {
  return hlo_convolution_flops(call->module, call->instruction, operand(call, 0), operand(call, 1));
}

/* The two products of unfused attention, whatever a mask lets the kernel skip. */
static gint64 attention(const Call *call) {
  gint64 sizes[HLO_MAX_RANK];
  guint rank = hlo_config_list(hlo_config_find(call->config, "intermediate_tensor_shape"), "dimensions", sizes);
  gint64 head_sizes = pva_add_known(size_from_end(operand(call, 0), 1), size_from_end(operand(call, 2), 1));
  gint64 flops = rank ? pva_multiply(2, head_sizes) : PVA_MISSING;
  for (guint n = 0; n < rank; n++)
    flops = pva_multiply(flops, sizes[n]);
  return flops;
}

static gint64 attention_gradient(const Call *call) {
  return pva_multiply(2, attention(call));
}

static gint64 cholesky(const Call *call) {
  return hlo_cholesky_flops(operand(call, 0));
}

static gint64 triangular_solve(const Call *call) {
  return hlo_triangular_solve_flops(operand(call, 0), operand(call, 1));
}

/* The first pattern that matches counts. */
static const struct {
  const char *pattern;
  gint64 (*count_flops)(const Call *call);
  guint n_results; /* the rest of a tuple is a workspace, or statistics */
} libraries[] = {
    {"__cublas$gemm", cublas_product, 1},
    {"__cublas$lt$matmul*", cublas_product, 1},
    {"__cublas$triangularSolve", triangular_solve, 1},
    {"__cudnn$convBackwardInput", input_gradient, 1},
    {"__cudnn$convBackwardFilter", filter_gradient, 1},
    {"__cudnn$conv*Forward*", convolution, 1},
    {"__cudnn$fmha*Backward*", attention_gradient, 3},
    {"__cudnn$fmha*", attention, 1},
    {"__cusolver$cholesky", cholesky, 1},
    {"__onednn$matmul", onednn_product, 1},
    {"*solver_potrf_ffi", cholesky, 1},
    {"lapack_?potrf_ffi", cholesky, 1},
    {"lapack_?trsm_ffi", triangular_solve, 1},
};

/* These tell the compiler something, or reserve memory, and compute nothing. */
static gboolean is_marker(const char *target) {
  static const char *const markers[] = {"AllocateBuffer",
                                        "AssumeGatherIndicesInBound",
                                        "ConcatBitcast",
                                        "CreateBuffer",
                                        "LayoutConstraint",
                                        "MoveToDevice",
                                        "MoveToHost",
                                        "Noop",
                                        "Pin",
                                        "PrepareAsyncCallDone",
                                        "PrepareAsyncCallStart",
                                        "SPMDFullToShardShape",
                                        "SPMDShardToFullShape",
                                        "SetBound",
                                        "Sharding",
                                        "Unpin",
                                        "annotate_device_placement",
                                        NULL};
  return g_strv_contains(markers, target) || g_str_has_prefix(target, "xla.sdy.");
}

static gint64 sum_bytes(const Call *call, guint n_results) {
  gint64 bytes = call->result->is_tuple ? 0 : call->result->bytes;
  for (guint n = 0; n < MIN(n_results, call->result->n_members); n++)
    bytes = pva_add_known(bytes, call->result->members[n]->bytes);
  for (guint32 n = 0; n < hlo_n_operands(call->instruction); n++)
    bytes = pva_add_known(bytes, operand(call, n)->bytes);
  return bytes;
}

HloCallCost hlo_custom_call_cost(const HloModule *module, const HloInstruction *instruction) {
  const char *target = hlo_attribute(module, instruction, "custom_call_target");
  if (target && is_marker(target))
    return (HloCallCost){0, 0};
  g_autoptr(json_object) config = hlo_backend_config(module, instruction);
  Call call = {module, instruction, hlo_result_shape(instruction), config};
  for (guint i = 0; target && i < G_N_ELEMENTS(libraries); i++)
    if (g_pattern_match_simple(libraries[i].pattern, target))
      return (HloCallCost){libraries[i].count_flops(&call), sum_bytes(&call, libraries[i].n_results)};
  /* A kernel whose author gave no estimate may have one of zeros. */
  json_object *estimate = hlo_config_find(config, "cost_estimate");
  HloCallCost stated = {hlo_config_number(estimate, "flops", 0), hlo_config_number(estimate, "bytes_accessed", 0)};
  if (stated.flops == 0 && stated.bytes_accessed == 0)
    return (HloCallCost){PVA_MISSING, PVA_MISSING};
  return (HloCallCost){stated.flops, stated.bytes_accessed ? stated.bytes_accessed : PVA_MISSING};
}
