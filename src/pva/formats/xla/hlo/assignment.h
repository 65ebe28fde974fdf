/* A module's buffer assignment on one device: the allocations, the buffers in them, and when each buffer is live. */
#pragma once

#include "pva/formats/xla/hlo/flow.h"

typedef enum {
  HLO_PARAMETER,
  HLO_OUTPUT,
  HLO_TEMPORARY,
  HLO_CONSTANT,
  HLO_THREAD_LOCAL,
  HLO_N_PURPOSES,
} HloPurpose;

typedef struct {
  HloPurpose purpose;
  gboolean is_output; /* also of a parameter that is donated to an output */
  gint64 bytes;
  gint64 colour;  /* XLA's number for its memory space */
  gint64 address; /* with the allocations laid end to end */
} HloAllocation;

typedef struct {
  const char *name;    /* "dot.1", or "while.3{2}" for part of a tuple */
  guint32 instruction; /* that defines it, or PVA_NONE */
  guint32 allocation;
  gint64 address; /* it lies wholly inside its allocation */
  gint64 bytes;
  PvaRange live;            /* steps; empty when it has no live range */
  guint32 donor;            /* the donated argument that it overwrites, or PVA_NONE; set by hlo_assignment_finish() */
  gboolean is_of_unprinted; /* it is the result of what `instruction`, a short form of "async-start", runs */
} HloBuffer;

typedef struct {
  GArray *allocations; /* HloAllocation */
  GArray *buffers;     /* HloBuffer */
  GArray *steps;       /* guint32: instructions, or PVA_NONE; a called computation comes before its caller */
  gint64 bytes;
  gboolean is_liveness_derived; /* from the schedule, as the file states none */
  PvaStrings *strings;
} HloAssignment;

static inline HloBuffer *hlo_buffer(const HloAssignment *assignment, guint32 id) {
  return &g_array_index(assignment->buffers, HloBuffer, id);
}
static inline HloAllocation *hlo_allocation(const HloAssignment *assignment, guint32 id) {
  return &g_array_index(assignment->allocations, HloAllocation, id);
}

static inline gboolean hlo_is_argument(const HloModule *module, const HloBuffer *buffer) {
  const HloInstruction *instruction =
      buffer->instruction == PVA_NONE ? NULL : hlo_instruction(module, buffer->instruction);
  return instruction && instruction->computation == module->entry && hlo_is(instruction, "parameter");
}
/* The instruction that defines it, and its place in that one's result. */
HloValue hlo_buffer_value(const HloBuffer *buffer);
/* NULL when that is not known. */
const HloShape *hlo_buffer_shape(const HloModule *module, const HloBuffer *buffer);

/* The sizes of the allocations with one purpose. */
gint64 hlo_assignment_sum(const HloAssignment *assignment, HloPurpose purpose);
/* The HloBuffer that have a live range, by address, size and first step. */
GPtrArray *hlo_assignment_sort_by_place(const HloAssignment *assignment);
/* The addresses that at least one live buffer covers, per step. */
gint64 *hlo_assignment_live_bytes(const HloAssignment *assignment);

/* Drops every allocation, with its buffers, whose entry in `groups` is not `kept`. */
void hlo_assignment_keep(HloAssignment *assignment, const guint *groups, guint kept);
/* Makes an assignment of one module refer to the instructions of the same names in another. */
void hlo_assignment_rebind(HloAssignment *assignment, const HloModule *from, const HloModule *to);

/* For parsers. Adding fails, and adds nothing, when the sizes are absurd or the buffer leaves the last allocation. */
HloAssignment *hlo_assignment_new(void);
gboolean hlo_assignment_allocate(HloAssignment *assignment, HloAllocation allocation);
gboolean hlo_assignment_place(HloAssignment *assignment, const char *name, guint32 instruction, gint64 offset,
                              gint64 bytes);

/* Works out the steps and the live ranges from the module's order. */
void hlo_assignment_derive_liveness(HloAssignment *assignment, const HloModule *module);
/* Once it has its live ranges: makes donated arguments live throughout, as their memory is taken throughout, and gives
 * the buffers of instructions that are not printed to the starts that stand for them. */
void hlo_assignment_finish(HloAssignment *assignment, const HloModule *module);
void hlo_assignment_free(HloAssignment *assignment);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HloAssignment, hlo_assignment_free)
/* The buffers that belong to no instruction of the module. */
guint hlo_assignment_count_unknown(const HloAssignment *assignment);
