/* HLO as a protobuf: the module's structure, and its buffer assignment. */
#include "pva/base/loader.h"
#include "pva/formats/xla/hlo/parse.h"
#include "pva/formats/xla/hlo/proto-instruction.h"

typedef struct {
  HloModule *module;
  /* From an id in the file to ours + 1: */
  GHashTable *computations;
  GHashTable *instructions;
  GHashTable *sequences; /* from a computation's id to its Pb__Numbers */
  const Pb__Module *in;
  const char *problem;
} Parser;

static GHashTable *id_table_new(void) {
  return g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
}

static void remember(GHashTable *table, gint64 key, guint32 id) {
  g_hash_table_insert(table, g_memdup2(&key, sizeof key), GUINT_TO_POINTER(id + 1));
}

static guint32 recall(GHashTable *table, gint64 key) {
  return GPOINTER_TO_UINT(g_hash_table_lookup(table, &key)) - 1;
}

static gboolean fail(Parser *parser, const char *problem) {
  parser->problem = problem;
  return FALSE;
}

static gboolean add_calls(Parser *parser, const Pb__Instruction *instruction) {
  /* A loop lists its body and then its condition, which runs first. */
  gboolean is_loop = g_str_equal(instruction->opcode, "while") && instruction->n_callee_ids == 2;
  for (gsize n = 0; n < instruction->n_callee_ids; n++) {
    guint32 callee = recall(parser->computations, instruction->callee_ids[is_loop ? 1 - n : n]);
    if (callee == PVA_NONE)
      return fail(parser, _("an instruction calls a computation that is not defined before it"));
    if (!hlo_module_add_call(parser->module, callee,
                             is_loop && n == 0 ? PVA_CALL_CONDITION : hlo_call_kind(instruction->opcode)))
      return fail(parser, _("its calls nest too deep"));
  }
  return TRUE;
}

static gboolean add_instruction(Parser *parser, const Pb__Instruction *instruction) {
  HloModule *module = parser->module;
  if (!hlo_proto_add_instruction(module, instruction, parser->in))
    return fail(parser, _("a shape cannot be decoded, or nests too deep"));
  for (gsize n = 0; n < instruction->n_operand_ids; n++) {
    guint32 operand = recall(parser->instructions, instruction->operand_ids[n]);
    if (operand == PVA_NONE || hlo_instruction(module, operand)->computation != module->computations->len)
      return fail(parser, _("an instruction has an operand that is not defined before it"));
    hlo_module_add_operand(module, operand);
  }
  remember(parser->instructions, instruction->id, module->instructions->len - 1);
  return add_calls(parser, instruction);
}

static int by_rank(gconstpointer a, gconstpointer b, gpointer ranks) {
  guint32 left = recall(ranks, (*(Pb__Instruction *const *)a)->id);
  guint32 right = recall(ranks, (*(Pb__Instruction *const *)b)->id);
  return PVA_COMPARE(left, right);
}

static void put_in_schedule_order(Pb__Computation *computation, const Pb__Numbers *sequence) {
  g_autoptr(GHashTable) ranks = id_table_new();
  for (gsize rank = 0; rank < sequence->n_values; rank++)
    remember(ranks, sequence->values[rank], rank);
  g_qsort_with_data(computation->instructions, computation->n_instructions, sizeof(gpointer), by_rank, ranks);
}

static gboolean add_computation(Parser *parser, ProtobufCBinaryData bytes) {
  const Pb__Module *in = parser->in;
  HLO_UNPACK(Pb__Computation, computation, pb__computation__descriptor, bytes);
  if (!computation || computation->n_instructions == 0)
    return fail(parser, _("a computation cannot be decoded"));
  const Pb__Numbers *sequence = g_hash_table_lookup(parser->sequences, &computation->id);
  if (sequence)
    put_in_schedule_order(computation, sequence);
  guint32 root = PVA_NONE;
  for (gsize i = 0; i < computation->n_instructions; i++) {
    if (computation->instructions[i]->id == computation->root_id)
      root = parser->module->instructions->len;
    if (!add_instruction(parser, computation->instructions[i]))
      return FALSE;
  }
  guint32 id = hlo_module_end_computation(parser->module, computation->name, root);
  remember(parser->computations, computation->id, id);
  if (*in->entry_name ? g_str_equal(computation->name, in->entry_name) : computation->id == in->entry_id)
    parser->module->entry = id;
  return TRUE;
}

/* The element of a repeated field that has this number, counted from 1; or NULL. */
#define NUMBERED(message, field, number)                                                                               \
  ((number) > 0 && (gsize)(number) <= (message)->n_##field ? (message)->field[(number)-1] : NULL)

static void add_frames(HloModule *module, const Pb__Stack *stack) {
  for (gsize i = 0; stack && i < stack->n_frames; i++) {
    const Pb__SourceLine *line = NUMBERED(stack, lines, stack->frames[i]->line);
    hlo_module_add_frame(module, line ? NUMBERED(stack, files, line->file) : NULL,
                         line ? NUMBERED(stack, functions, line->function) : NULL, line ? line->line : 0,
                         stack->frames[i]->parent);
  }
}

static gboolean add_module(Parser *parser, const Pb__Module *in) {
  HloModule *module = parser->module;
  parser->in = in;
  module->name = pva_strings_keep(module->strings, in->name);
  if (in->devices) {
    module->n_replicas = in->devices->replicas;
    module->n_partitions = in->devices->partitions;
  }
  add_frames(module, in->stack);
  for (gsize i = 0; in->schedule && i < in->schedule->n_sequences; i++) {
    Pb__Sequence *sequence = in->schedule->sequences[i];
    g_hash_table_insert(parser->sequences, g_memdup2(&sequence->computation_id, sizeof(gint64)),
                        sequence->instruction_ids);
  }
  for (gsize i = 0; i < in->n_computations; i++) {
    if (!pva_loader_advance((double)i / (double)in->n_computations, NULL))
      return fail(parser, _("reading it was cancelled"));
    if (!add_computation(parser, in->computations[i]))
      return FALSE;
  }
  if (module->entry == PVA_NONE)
    return fail(parser, _("it has no entry computation"));
  hlo_module_finish(module);
  return TRUE;
}

static guint32 instruction_at(const Parser *parser, const Pb__Position *position) {
  if (!position)
    return PVA_NONE;
  return *position->instruction_name ? hlo_module_find(parser->module, position->instruction_name)
                                     : recall(parser->instructions, position->instruction_id);
}

static gboolean place(const Parser *parser, HloAssignment *assignment, const Pb__Placement *placement,
                      const Pb__Position *definition) {
  guint32 instruction = instruction_at(parser, definition);
  g_autoptr(GString) name =
      g_string_new(instruction == PVA_NONE ? "" : hlo_instruction(parser->module, instruction)->name);
  if (definition && definition->n_index)
    hlo_proto_append_list(name, definition->index, definition->n_index);
  return hlo_assignment_place(assignment, name->str, instruction, placement->offset, placement->size);
}

static HloPurpose purpose_of(const Pb__Allocation *allocation) {
  if (allocation->is_parameter)
    return HLO_PARAMETER;
  if (allocation->is_constant)
    return HLO_CONSTANT;
  if (allocation->is_thread_local)
    return HLO_THREAD_LOCAL;
  return allocation->is_output ? HLO_OUTPUT : HLO_TEMPORARY;
}

static gboolean add_assignment(Parser *parser, ProtobufCBinaryData bytes, HloAssignment *assignment) {
  HLO_UNPACK(Pb__Assignment, in, pb__assignment__descriptor, bytes);
  if (!in)
    return fail(parser, _("its buffer assignment cannot be decoded"));
  g_autoptr(GHashTable) defined = id_table_new();
  for (gsize i = 0; i < in->n_buffers; i++)
    remember(defined, in->buffers[i]->id, i);
  for (gsize a = 0; a < in->n_allocations; a++) {
    const Pb__Allocation *allocation = in->allocations[a];
    if (!hlo_assignment_allocate(assignment, (HloAllocation){purpose_of(allocation), allocation->is_output,
                                                             allocation->size, allocation->colour}))
      return fail(parser, _("an allocation has no believable size"));
    for (gsize p = 0; p < allocation->n_placements; p++) {
      guint32 buffer = recall(defined, allocation->placements[p]->buffer_id);
      const Pb__Position *definition = buffer == PVA_NONE ? NULL : in->buffers[buffer]->definition;
      if (!place(parser, assignment, allocation->placements[p], definition))
        return fail(parser, _("a buffer lies outside its allocation"));
    }
  }
  hlo_assignment_derive_liveness(assignment, parser->module);
  return TRUE;
}

static gboolean parse(Parser *parser, ProtobufCBinaryData bytes, HloAssignment *assignment) {
  /* Field 1 is the module in an HloProto, and the name in a bare module. */
  HLO_UNPACK(Pb__File, file, pb__file__descriptor, bytes);
  if (!file)
    return fail(parser, _("it is cut off, or is not a protobuf"));
  HLO_UNPACK(Pb__Module, wrapped, pb__module__descriptor, file->module);
  if (wrapped && wrapped->n_computations)
    return add_module(parser, wrapped) &&
           (!file->assignment.len || add_assignment(parser, file->assignment, assignment));
  HLO_UNPACK(Pb__Module, bare, pb__module__descriptor, bytes);
  return bare && bare->n_computations ? add_module(parser, bare) : fail(parser, _("it holds no computation"));
}

HloModule *hlo_parse_proto(const char *name, const void *bytes, gsize length, HloAssignment **assignment,
                           GError **error) {
  g_autoptr(HloModule) module = hlo_module_new();
  g_autoptr(HloAssignment) found = hlo_assignment_new();
  g_autoptr(GHashTable) computations = id_table_new();
  g_autoptr(GHashTable) instructions = id_table_new();
  g_autoptr(GHashTable) sequences = id_table_new();
  Parser parser = {module, computations, instructions, sequences};
  if (!parse(&parser, (ProtobufCBinaryData){length, (uint8_t *)bytes}, found)) {
    pva_fail(error, PVA_ERROR_DAMAGED,
             _("“%s” is not a sound HLO protobuf: %s. Copy it again as binary, or dump it again."), name,
             parser.problem);
    return NULL;
  }
  *assignment = found->allocations->len ? g_steal_pointer(&found) : NULL;
  return g_steal_pointer(&module);
}
