#include "pva/formats/xla/hlo/module.h"

#define MAX_CALL_DEPTH (PVA_MAX_NESTING - 2)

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
      .shapes = hlo_shapes_new(),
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
  hlo_shapes_free(module->shapes);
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

guint hlo_attribute_list(const HloModule *module, const HloInstruction *instruction, const char *key,
                         gint64 numbers[HLO_MAX_RANK]) {
  guint count = 0;
  char *at = (char *)hlo_attribute(module, instruction, key);
  while (at && count < HLO_MAX_RANK && (at = strpbrk(at, "0123456789")))
    numbers[count++] = g_ascii_strtoll(at, &at, 10);
  return count;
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

gboolean hlo_module_has_unprinted(const HloModule *module) {
  for (guint32 id = 0; id < module->instructions->len; id++)
    if (hlo_is_short_async_start(hlo_instruction(module, id)))
      return TRUE;
  return FALSE;
}

gboolean hlo_module_has_tiled_layouts(const HloModule *module) {
  for (guint32 id = 0; id < module->instructions->len; id++) {
    const char *layout = hlo_instruction(module, id)->shape->layout;
    if (layout && strstr(layout, ":T("))
      return TRUE;
  }
  return FALSE;
}

guint32 hlo_argument(const HloModule *module, const HloInstruction *parameter) {
  guint32 id = hlo_computation(module, parameter->computation)->caller;
  const HloInstruction *caller = id == PVA_NONE ? NULL : hlo_instruction(module, id);
  if (!caller || hlo_call(module, caller->calls.first)->kind == PVA_CALL_APPLY)
    return PVA_NONE;
  for (guint32 c = caller->calls.first; c < caller->calls.end; c++)
    if (hlo_call(module, c)->kind == PVA_CALL_BRANCH && hlo_call(module, c)->computation == parameter->computation)
      return hlo_operand(module, caller, c - caller->calls.first + 1);
  return hlo_operand(module, caller, MIN(hlo_attribute_number(module, parameter, "number", 0), PVA_NONE));
}

gboolean hlo_continues_async(const char *opcode) {
  return g_str_has_suffix(opcode, "-done") || g_str_has_suffix(opcode, "-update");
}

const HloShape *hlo_result_shape(const HloInstruction *instruction) {
  gboolean is_start = g_str_has_suffix(instruction->opcode, "-start") && !hlo_is(instruction, "all-reduce-start");
  const HloShape *member = is_start ? hlo_shape_member(instruction->shape, 1) : NULL;
  return member ? member : instruction->shape;
}

static gboolean is_short_async_start(const char *opcode) {
  static const char *const own[] = {"async-start", "all-gather-start",         "all-reduce-start",
                                    "copy-start",  "collective-permute-start", NULL};
  return g_str_has_suffix(opcode, "-start") && !g_strv_contains(own, opcode);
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

HloInstruction *hlo_module_add_instruction(HloModule *module, const char *name, const char *opcode,
                                           const HloShape *shape) {
  HloInstruction instruction = {
      .name = pva_strings_keep(module->strings, name),
      .opcode = pva_strings_keep(module->strings, opcode),
      .shape = hlo_shape_text(module->shapes, shape),
      .computation = module->computations->len,
      .operands = {module->operands->len, module->operands->len},
      .attributes = {module->attributes->len, module->attributes->len},
      .calls = {module->calls->len, module->calls->len},
      .flops = PVA_MISSING,
      .bytes_accessed = PVA_MISSING,
  };
  g_autofree char *stem = is_short_async_start(opcode) ? g_strndup(opcode, strlen(opcode) - strlen("-start")) : NULL;
  instruction.operation = stem ? pva_strings_keep(module->strings, stem) : instruction.opcode;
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
  /* The later steps of an asynchronous operation may name the computation that its start runs. */
  if (hlo_continues_async(last_instruction(module)->opcode))
    return TRUE;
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
  HloComputation computation = {pva_strings_keep(module->strings, name), instructions, MIN(root, instructions.end - 1),
                                .caller = PVA_NONE};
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
    for (guint32 c = instruction->calls.first; c < instruction->calls.end; c++) {
      HloComputation *callee = hlo_computation(module, hlo_call(module, c)->computation);
      callee->is_scheduled |= is_scheduled && hlo_call(module, c)->kind >= PVA_CALL_BODY;
      callee->is_shared = callee->caller != PVA_NONE;
      callee->caller = id;
    }
  }
}

gboolean hlo_is_collective(const char *opcode) {
  static const char *const families[] = {"all-", "collective-", "ragged-all-to-all", "reduce-scatter", "send", "recv"};
  for (guint i = 0; i < G_N_ELEMENTS(families); i++)
    if (g_str_has_prefix(opcode, families[i]))
      return TRUE;
  return FALSE;
}

gboolean hlo_is_host_transfer(const char *opcode) {
  return g_str_equal(opcode, "infeed") || g_str_equal(opcode, "outfeed");
}
