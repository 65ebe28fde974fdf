/* One HLO module, whichever file it was read from. Operands come before their users and computations before their
 * callers, so one pass in order sees every dependency first. Every text belongs to `strings`. */
#pragma once

#include "pva/formats/xla/hlo/shape.h"
#include "pva/model/graph/graph.h"

/* Spelled as in HLO text, whatever the file was. */
typedef struct {
  const char *key;
  const char *value;
} HloAttribute;

typedef struct {
  guint32 computation;
  PvaCallKind kind;
} HloCall;

typedef struct {
  const char *file;
  const char *function;
  guint32 line;
  guint32 parent; /* an earlier frame, counted from 1; or 0 */
} HloFrame;

typedef struct {
  const char *name;
  const char *opcode;
  const char *operation; /* its opcode, but "slice" for a short form of "async-start" such as "slice-start" */
  const HloShape *shape;
  const char *op_name; /* this and the next two are NULL when not recorded */
  const char *op_type;
  const char *source_file;
  guint32 source_line;
  guint32 frame; /* counted from 1; or 0 */
  guint32 computation;
  PvaRange operands;
  PvaRange attributes;
  PvaRange calls;
  /* As PvaNode's; set by hlo_count_costs(): */
  gint64 flops;
  gint64 bytes_accessed;
} HloInstruction;

typedef struct {
  const char *name;
  PvaRange instructions; /* in schedule order, if the module has a schedule; never empty */
  guint32 root;
  guint height;          /* of the calls below it */
  gboolean is_scheduled; /* the entry, or a body, condition, branch or function that it leads to */
  guint32 caller;        /* the first instruction that calls it, or PVA_NONE */
  gboolean is_shared;    /* it has other callers too */
  /* As PvaNode's; set by hlo_count_costs(): */
  gint64 executions;
  gint64 counted_executions;
} HloComputation;

typedef struct {
  const char *name;
  gint64 n_replicas; /* missing when the file does not say, which means one */
  gint64 n_partitions;
  guint32 entry;
  gboolean is_entry_guessed; /* the text marks none */
  GArray *computations;      /* HloComputation */
  GArray *instructions;      /* HloInstruction */
  GArray *operands;          /* guint32 */
  GArray *attributes;        /* HloAttribute */
  GArray *calls;             /* HloCall */
  GArray *frames;            /* HloFrame */
  GHashTable *by_name;
  HloShapes *shapes;
  PvaStrings *strings;
} HloModule;

static inline HloInstruction *hlo_instruction(const HloModule *module, guint32 id) {
  return &g_array_index(module->instructions, HloInstruction, id);
}
static inline HloComputation *hlo_computation(const HloModule *module, guint32 id) {
  return &g_array_index(module->computations, HloComputation, id);
}
static inline const HloCall *hlo_call(const HloModule *module, guint32 id) {
  return &g_array_index(module->calls, HloCall, id);
}
static inline guint32 hlo_n_operands(const HloInstruction *instruction) {
  return instruction->operands.end - instruction->operands.first;
}
/* PVA_NONE when it has fewer. */
static inline guint32 hlo_operand(const HloModule *module, const HloInstruction *instruction, guint32 n) {
  return n < hlo_n_operands(instruction) ? g_array_index(module->operands, guint32, instruction->operands.first + n)
                                         : PVA_NONE;
}
/* NULL when it has fewer. */
static inline const HloShape *hlo_operand_shape(const HloModule *module, const HloInstruction *instruction, guint32 n) {
  return n < hlo_n_operands(instruction) ? hlo_instruction(module, hlo_operand(module, instruction, n))->shape : NULL;
}
static inline gboolean hlo_is(const HloInstruction *instruction, const char *opcode) {
  return g_str_equal(instruction->opcode, opcode);
}
static inline gboolean hlo_is_scheduled(const HloModule *module, guint32 instruction) {
  return hlo_computation(module, hlo_instruction(module, instruction)->computation)->is_scheduled;
}

/* NULL when it has none. A parameter has "number", and a constant "value". */
const char *hlo_attribute(const HloModule *module, const HloInstruction *instruction, const char *key);
/* The whole number that an attribute holds, or `fallback`. */
gint64 hlo_attribute_number(const HloModule *module, const HloInstruction *instruction, const char *key,
                            gint64 fallback);
/* The numbers of an attribute such as "{1,0}". Returns how many it has stored. */
guint hlo_attribute_list(const HloModule *module, const HloInstruction *instruction, const char *key,
                         gint64 numbers[HLO_MAX_RANK]);
/* The first computation that it calls in that way, or PVA_NONE. */
guint32 hlo_callee(const HloModule *module, const HloInstruction *instruction, PvaCallKind kind);
/* An instruction by name, a scheduled one first; or PVA_NONE. */
guint32 hlo_module_find(const HloModule *module, const char *name);
/* Whether it runs other scheduled instructions, as a loop, a conditional or a call does. */
gboolean hlo_is_container(const HloModule *module, const HloInstruction *instruction);
/* Whether the text leaves out instructions, because it has short forms of "async-start". */
gboolean hlo_module_has_unprinted(const HloModule *module);
gboolean hlo_module_has_tiled_layouts(const HloModule *module);
/* The operand of its caller that a parameter stands for; PVA_NONE in the entry or in an applied function. */
guint32 hlo_argument(const HloModule *module, const HloInstruction *parameter);
/* Whether an opcode continues or ends an asynchronous operation. */
gboolean hlo_continues_async(const char *opcode);
/* Whether it is a short form of "async-start", whose computation is not printed. */
static inline gboolean hlo_is_short_async_start(const HloInstruction *instruction) {
  return instruction->operation != instruction->opcode;
}
/* Its shape; but of the start of an asynchronous operation, the shape of what that will give. */
const HloShape *hlo_result_shape(const HloInstruction *instruction);
/* Whether its name says where it is in the model. A parameter's is the argument's, and a reducer's is bare. */
static inline gboolean hlo_names_place(const HloInstruction *instruction) {
  return instruction->op_name && strchr(instruction->op_name, '/') && !hlo_is(instruction, "parameter");
}
/* Whether an opcode moves data between devices, or between a device and the host. */
gboolean hlo_is_collective(const char *opcode);
gboolean hlo_is_host_transfer(const char *opcode);
/* How an opcode calls a computation, unless it is a loop's condition. */
PvaCallKind hlo_call_kind(const char *opcode);

/* For parsers: add a computation's instructions, each followed by its operands, attributes and calls, then end it. */
HloModule *hlo_module_new(void);
/* The result is valid until the next is added. */
HloInstruction *hlo_module_add_instruction(HloModule *module, const char *name, const char *opcode,
                                           const HloShape *shape);
void hlo_module_add_operand(HloModule *module, guint32 instruction);
void hlo_module_add_attribute(HloModule *module, const char *key, const char *value);
/* Returns FALSE, and adds nothing, when calls would nest deeper than the limit. */
gboolean hlo_module_add_call(HloModule *module, guint32 computation, PvaCallKind kind);
/* Returns its id, or PVA_NONE if it has no instructions. A `root` of PVA_NONE is the last instruction. */
guint32 hlo_module_end_computation(HloModule *module, const char *name, guint32 root);
/* Returns the frame's number. */
guint32 hlo_module_add_frame(HloModule *module, const char *file, const char *function, gint64 line, gint64 parent);
/* There must be a computation. Unless `entry` was set, it is the last. */
void hlo_module_finish(HloModule *module);
void hlo_module_free(HloModule *module);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HloModule, hlo_module_free)
