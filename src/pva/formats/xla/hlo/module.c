#include "pva/formats/xla/hlo/module.h"

/* In the program tree a call takes two levels: the instruction and its computation. */
#define MAX_CALL_DEPTH (PVA_MAX_NESTING / 2 - 1)

HloModule *hlo_module_new(void) {
  HloModule *module = g_new(HloModule, 1);
  *module = (HloModule){
      .name = "",
      .n_replicas = PVA_MISSING,
      .n_partitions = PVA_MISSING,
      .entry = PVA_NONE,
      .computations = g_array_new(FALSE, FALSE, sizeof(HloComputation)),
      .instructions = g_array_new(FALSE, FALSE, sizeof(HloInstruction)),
      .operands = g_array_new(FALSE, FALSE, sizeof(guint32)),
      .attributes = g_array_new(FALSE, FALSE, sizeof(HloAttribute)),
      .calls = g_array_new(FALSE, FALSE, sizeof(HloCall)),
      .frames = g_array_new(FALSE, FALSE, sizeof(HloFrame)),
      .by_name = g_hash_table_new(g_str_hash, g_str_equal),
      .strings = pva_strings_new(),
  };
  return module;
}

void hlo_module_free(HloModule *module) {
  if (!module)
    return;
  g_array_unref(module->computations);
  g_array_unref(module->instructions);
  g_array_unref(module->operands);
  g_array_unref(module->attributes);
  g_array_unref(module->calls);
  g_array_unref(module->frames);
  g_hash_table_unref(module->by_name);
  pva_strings_free(module->strings);
  g_free(module);
}

const char *hlo_attribute(const HloModule *module, const HloInstruction *instruction, const char *key) {
  for (guint32 i = instruction->attributes.first; i < instruction->attributes.end; i++) {
    const HloAttribute *attribute = &g_array_index(module->attributes, HloAttribute, i);
    if (g_str_equal(attribute->key, key))
      return attribute->value;
  }
  return NULL;
}

gint64 hlo_attribute_number(const HloModule *module, const HloInstruction *instruction, const char *key,
                            gint64 fallback) {
  const char *value = hlo_attribute(module, instruction, key);
  gint64 number;
  return value && g_ascii_string_to_signed(value, 10, 0, G_MAXINT64, &number, NULL) ? number : fallback;
}

guint32 hlo_callee(const HloModule *module, const HloInstruction *instruction, PvaCallKind kind) {
  for (guint32 c = instruction->calls.first; c < instruction->calls.end; c++)
    if (hlo_call(module, c)->kind == kind)
      return hlo_call(module, c)->computation;
  return PVA_NONE;
}

guint32 hlo_module_find(const HloModule *module, const char *name) {
  return GPOINTER_TO_UINT(g_hash_table_lookup(module->by_name, name)) - 1;
}

gboolean hlo_is_container(const HloModule *module, const HloInstruction *instruction) {
  return instruction->calls.end > instruction->calls.first &&
         hlo_call(module, instruction->calls.first)->kind >= PVA_CALL_BODY;
}

PvaCallKind hlo_call_kind(const char *opcode) {
  static const struct {
    const char *opcode;
    PvaCallKind kind;
  } kinds[] = {
      {"fusion", PVA_CALL_FUSION},       {"while", PVA_CALL_BODY},           {"conditional", PVA_CALL_BRANCH},
      {"call", PVA_CALL_FUNCTION},       {"async-start", PVA_CALL_FUNCTION}, {"call-start", PVA_CALL_FUNCTION},
      {"fusion-start", PVA_CALL_FUSION},
  };
  for (guint i = 0; i < G_N_ELEMENTS(kinds); i++)
    if (g_str_equal(opcode, kinds[i].opcode))
      return kinds[i].kind;
  return PVA_CALL_APPLY;
}

HloInstruction *hlo_module_add_instruction(HloModule *module, const char *name, const char *opcode, const char *shape) {
  HloInstruction instruction = {
      .name = pva_strings_keep(module->strings, name),
      .opcode = pva_strings_keep(module->strings, opcode),
      .shape = pva_strings_keep(module->strings, shape),
      .computation = module->computations->len,
      .operands = {module->operands->len, module->operands->len},
      .attributes = {module->attributes->len, module->attributes->len},
      .calls = {module->calls->len, module->calls->len},
      .flops = PVA_MISSING,
  };
  return hlo_instruction(module, g_array_append_val(module->instructions, instruction)->len - 1);
}

static HloInstruction *last_instruction(const HloModule *module) {
  return hlo_instruction(module, module->instructions->len - 1);
}

void hlo_module_add_operand(HloModule *module, guint32 instruction) {
  last_instruction(module)->operands.end = g_array_append_val(module->operands, instruction)->len;
}

void hlo_module_add_attribute(HloModule *module, const char *key, const char *value) {
  HloAttribute attribute = {pva_strings_keep(module->strings, key), pva_strings_keep(module->strings, value)};
  last_instruction(module)->attributes.end = g_array_append_val(module->attributes, attribute)->len;
}

gboolean hlo_module_add_call(HloModule *module, guint32 computation, PvaCallKind kind) {
  if (hlo_computation(module, computation)->height >= MAX_CALL_DEPTH)
    return FALSE;
  HloCall call = {computation, kind};
  last_instruction(module)->calls.end = g_array_append_val(module->calls, call)->len;
  return TRUE;
}

guint32 hlo_module_end_computation(HloModule *module, const char *name, guint32 root) {
  guint32 id = module->computations->len;
  PvaRange instructions = {id ? hlo_computation(module, id - 1)->instructions.end : 0, module->instructions->len};
  if (instructions.first == instructions.end)
    return PVA_NONE;
  HloComputation computation = {pva_strings_keep(module->strings, name), instructions, MIN(root, instructions.end - 1)};
  for (guint32 c = hlo_instruction(module, instructions.first)->calls.first; c < module->calls->len; c++)
    computation.height = MAX(computation.height, hlo_computation(module, hlo_call(module, c)->computation)->height + 1);
  g_array_append_val(module->computations, computation);
  return id;
}

guint32 hlo_module_add_frame(HloModule *module, const char *file, const char *function, gint64 line, gint64 parent) {
  HloFrame frame = {pva_strings_keep(module->strings, file), pva_strings_keep(module->strings, function),
                    line > 0 && line < PVA_NONE ? line : 0, parent > 0 && parent <= module->frames->len ? parent : 0};
  return g_array_append_val(module->frames, frame)->len;
}

void hlo_module_finish(HloModule *module) {
  module->entry = MIN(module->entry, module->computations->len - 1);
  hlo_computation(module, module->entry)->is_scheduled = TRUE;
  for (guint32 id = module->instructions->len; id-- > 0;) {
    HloInstruction *instruction = hlo_instruction(module, id);
    gboolean is_scheduled = hlo_is_scheduled(module, id);
    if (instruction->frame > module->frames->len)
      instruction->frame = 0;
    if (is_scheduled || !g_hash_table_contains(module->by_name, instruction->name))
      g_hash_table_insert(module->by_name, (gpointer)instruction->name, GUINT_TO_POINTER(id + 1));
    for (guint32 c = instruction->calls.first; is_scheduled && c < instruction->calls.end; c++)
      if (hlo_call(module, c)->kind >= PVA_CALL_BODY)
        hlo_computation(module, hlo_call(module, c)->computation)->is_scheduled = TRUE;
  }
}
