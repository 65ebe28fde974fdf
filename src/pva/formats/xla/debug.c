/* Debug contexts: one per scheduled instruction in the layer "hlo", under one per scope in the layer "scope". */
#include "pva/model/debug/debug.h"
#include "pva/formats/xla/reader.h"
#include "pva/io/json-file.h"

#define MAX_SHOWN_OPERANDS 20
#define MAX_SHOWN_FRAMES 20

static const HloFrame *frame_numbered(const HloModule *module, guint32 number) {
  return number ? &g_array_index(module->frames, HloFrame, number - 1) : NULL;
}

static gboolean has_source(const HloInstruction *instruction) {
  return instruction->frame || instruction->source_file;
}

/* The instruction itself; or for a fusion that names no source line, the last one inside it that does. */
static const HloInstruction *find_source(const HloModule *module, const HloInstruction *instruction) {
  guint32 fused = has_source(instruction) ? PVA_NONE : hlo_callee(module, instruction, PVA_CALL_FUSION);
  PvaRange inside = fused == PVA_NONE ? (PvaRange){0} : hlo_computation(module, fused)->instructions;
  for (guint32 id = inside.end; id-- > inside.first;)
    if (has_source(hlo_instruction(module, id)))
      return hlo_instruction(module, id);
  return instruction;
}

/* The innermost frame outside installed packages, else the innermost. */
static const HloFrame *find_own_frame(const HloModule *module, guint32 innermost) {
  const HloFrame *frame = frame_numbered(module, innermost);
  for (guint depth = 0; frame && depth < PVA_MAX_NESTING; depth++, frame = frame_numbered(module, frame->parent))
    if (frame->file && !strstr(frame->file, "site-packages/") && !strstr(frame->file, "dist-packages/"))
      return frame;
  return frame_numbered(module, innermost);
}

static void add_instruction(PvaDebug *debug, guint32 id, const HloModule *module, const HloInstruction *instruction,
                            guint32 parent) {
  const HloInstruction *source = find_source(module, instruction);
  const HloFrame *frame = find_own_frame(module, source->frame);
  gsize type_length = *instruction->shape == '(' ? 0 : strcspn(instruction->shape, "[");
  g_autofree char *element_type = g_strndup(instruction->shape, type_length);
  pva_debug_add(debug, id,
                &(PvaContext){.parent = parent,
                              .layer = "hlo",
                              .category = "op",
                              .name = instruction->name,
                              .op_name = instruction->name,
                              .op_type = instruction->opcode,
                              .element_type = element_type,
                              .shape = instruction->shape + type_length,
                              .file = frame ? frame->file : source->source_file,
                              .function = frame ? frame->function : NULL,
                              .line = frame ? frame->line : source->source_line});
}

PvaDebug *xla_load_debug(PvaReport *report, GError **error) {
  const XlaDump *dump = xla_dump(report);
  const PvaGraph *graph = pva_report_graph(report, error);
  if (!graph)
    return NULL;
  PvaDebug *debug = pva_debug_new();
  guint32 n_texts = pva_strings_count(graph->strings);
  g_autofree guint32 *scopes = g_new0(guint32, n_texts); /* a context, by the id of its text */
  guint32 last = dump->scheduled->len;
  for (guint32 program = 0; program < dump->scheduled->len; program++) {
    guint32 id = g_array_index(dump->scheduled, guint32, program);
    guint32 scope = pva_graph_node(graph, id)->scope;
    if (scope && !scopes[scope])
      scopes[scope] = ++last;
    add_instruction(debug, program + 1, dump->module, hlo_instruction(dump->module, id), scopes[scope]);
  }
  for (guint32 text = 0; text < n_texts; text++)
    if (scopes[text])
      pva_debug_add(debug, scopes[text], &(PvaContext){.layer = "scope", .name = pva_graph_text(graph, text)});
  pva_debug_finish(debug);
  return debug;
}

static void add_key(json_object *keys, const char *key, const char *text) {
  if (text && *text)
    json_object_object_add(keys, key, json_object_new_string(text));
}

static void add_operands(json_object *keys, const HloModule *module, const HloInstruction *instruction) {
  g_autoptr(GString) text = g_string_new(NULL);
  for (guint32 n = 0; n < MIN(hlo_n_operands(instruction), MAX_SHOWN_OPERANDS); n++)
    g_string_append_printf(text, n ? ", %s" : "%s", hlo_instruction(module, hlo_operand(module, instruction, n))->name);
  add_key(keys, "operands", g_string_append(text, hlo_n_operands(instruction) > MAX_SHOWN_OPERANDS ? ", …" : "")->str);
}

static void add_stack(json_object *keys, const HloModule *module, guint32 innermost) {
  g_autoptr(GString) text = g_string_new(NULL);
  const HloFrame *frame = frame_numbered(module, innermost);
  for (guint n = 0; frame && n < MAX_SHOWN_FRAMES; n++, frame = frame_numbered(module, frame->parent)) {
    g_string_append_printf(text, n ? "\n%s:%u" : "%s:%u", frame->file ? frame->file : "?", frame->line);
    if (frame->function && *frame->function)
      g_string_append_printf(text, " (%s)", frame->function);
  }
  add_key(keys, "stack", g_string_append(text, frame ? "\n…" : "")->str);
}

json_object *xla_read_context(PvaReport *report, guint32 context, GError **error) {
  const XlaDump *dump = xla_dump(report);
  const HloModule *module = dump->module;
  json_object *keys = json_object_new_object();
  if (context == 0 || context > dump->scheduled->len)
    return keys;
  const HloInstruction *instruction = hlo_instruction(module, g_array_index(dump->scheduled, guint32, context - 1));
  const HloInstruction *source = find_source(module, instruction);
  add_key(keys, "op_name", instruction->op_name ? instruction->op_name : source->op_name);
  add_key(keys, "op_type", instruction->op_type);
  add_key(keys, "computation", hlo_computation(module, instruction->computation)->name);
  add_operands(keys, module, instruction);
  for (guint32 i = instruction->attributes.first; i < instruction->attributes.end; i++) {
    const HloAttribute *attribute = &g_array_index(module->attributes, HloAttribute, i);
    add_key(keys, attribute->key, attribute->value);
  }
  add_stack(keys, module, source->frame);
  return keys;
}
