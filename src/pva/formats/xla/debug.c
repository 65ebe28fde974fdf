/* Debug contexts: one per scheduled instruction in the layer "hlo", under one per scope in the layer "scope". A buffer
 * that its instruction does not describe has one below that instruction's. */
#include "pva/model/debug/debug.h"
#include "pva/formats/xla/buffers.h"
#include "pva/formats/xla/hlo/layout.h"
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

static void add_context(PvaDebug *debug, guint32 id, PvaContext context, const HloShape *shape, const HloModule *module,
                        const HloInstruction *origin) {
  const HloInstruction *source = find_source(module, origin);
  const HloFrame *frame = find_own_frame(module, source->frame);
  const char *text = shape && shape->text ? shape->text : "";
  gsize type_length = *text == '(' ? 0 : strcspn(text, "[");
  g_autofree char *element_type = g_strndup(text, type_length);
  context.layer = "hlo";
  context.element_type = element_type;
  context.shape = text + type_length;
  context.file = frame ? frame->file : source->source_file;
  context.function = frame ? frame->function : NULL;
  context.line = frame ? frame->line : source->source_line;
  pva_debug_add(debug, id, &context);
}

/* Its own instruction stands in where nothing that writes it has a name. */
static const HloInstruction *find_writer(const HloModule *module, const HloBuffer *buffer, guint32 *id) {
  *id = hlo_find_writer(module, hlo_buffer_value(buffer));
  *id = *id == PVA_NONE ? buffer->instruction : *id;
  return hlo_instruction(module, *id);
}

static void add_buffers(PvaDebug *debug, const XlaDump *dump, const PvaGraph *graph) {
  for (guint32 id = 0; dump->assignment && id < dump->assignment->buffers->len; id++) {
    const HloBuffer *buffer = hlo_buffer(dump->assignment, id);
    if (!xla_buffer_needs_context(dump->module, buffer))
      continue;
    guint32 node;
    const HloInstruction *writer = find_writer(dump->module, buffer, &node);
    add_context(debug, xla_buffer_context(dump, id),
                (PvaContext){.parent = xla_context(dump, buffer->instruction),
                             .category = "buffer",
                             .name = buffer->name,
                             .scope = pva_graph_text(graph, pva_graph_node(graph, node)->scope)},
                hlo_buffer_shape(dump->module, buffer), dump->module, writer);
  }
}

PvaDebug *xla_load_debug(PvaReport *report, GError **error) {
  const XlaDump *dump = xla_dump(report);
  const PvaGraph *graph = pva_report_graph(report, error);
  if (!graph)
    return NULL;
  PvaDebug *debug = pva_debug_new();
  guint32 n_texts = pva_strings_count(graph->strings);
  g_autofree guint32 *scopes = g_new0(guint32, n_texts); /* a context, by the id of its text */
  guint32 last = dump->scheduled->len + (dump->assignment ? dump->assignment->buffers->len : 0);
  for (guint32 program = 0; program < dump->scheduled->len; program++) {
    guint32 id = g_array_index(dump->scheduled, guint32, program);
    guint32 scope = pva_graph_node(graph, id)->scope;
    if (scope && !scopes[scope])
      scopes[scope] = ++last;
    const HloInstruction *instruction = hlo_instruction(dump->module, id);
    add_context(debug, program + 1,
                (PvaContext){.parent = scopes[scope],
                             .category = "op",
                             .name = instruction->name,
                             .op_name = instruction->name,
                             .op_type = pva_graph_text(graph, pva_graph_node(graph, id)->type)},
                instruction->shape, dump->module, instruction);
  }
  add_buffers(debug, dump, graph);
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

static void add_layout(json_object *keys, const HloShape *shape) {
  gboolean is_padded = shape && !shape->is_tuple && hlo_layout_has_large_padding(shape);
  g_autofree char *padding = is_padded ? hlo_layout_explain_padding(shape) : NULL;
  add_key(keys, "layout", shape ? shape->layout : NULL);
  add_key(keys, "padding", padding);
}

static void add_buffer_keys(json_object *keys, const HloModule *module, const HloBuffer *buffer) {
  guint32 id;
  const HloInstruction *writer = find_writer(module, buffer, &id);
  add_layout(keys, hlo_buffer_shape(module, buffer));
  add_key(keys, "written_by", writer->name);
  add_key(keys, "op_name", writer->op_name);
  add_stack(keys, module, find_source(module, writer)->frame);
}

json_object *xla_read_context(PvaReport *report, guint32 context, GError **error) {
  const XlaDump *dump = xla_dump(report);
  const HloModule *module = dump->module;
  json_object *keys = json_object_new_object();
  guint32 buffer = context - xla_buffer_context(dump, 0);
  if (dump->assignment && buffer < dump->assignment->buffers->len &&
      xla_buffer_needs_context(module, hlo_buffer(dump->assignment, buffer)))
    add_buffer_keys(keys, module, hlo_buffer(dump->assignment, buffer));
  if (context == 0 || context > dump->scheduled->len)
    return keys;
  const HloInstruction *instruction = hlo_instruction(module, g_array_index(dump->scheduled, guint32, context - 1));
  const HloInstruction *source = find_source(module, instruction);
  add_key(keys, "op_name", instruction->op_name ? instruction->op_name : source->op_name);
  add_key(keys, "op_type", instruction->op_type);
  add_key(keys, "computation", hlo_computation(module, instruction->computation)->name);
  add_operands(keys, module, instruction);
  add_layout(keys, instruction->shape);
  for (guint32 i = instruction->attributes.first; i < instruction->attributes.end; i++) {
    const HloAttribute *attribute = &g_array_index(module->attributes, HloAttribute, i);
    add_key(keys, attribute->key, attribute->value);
  }
  add_stack(keys, module, source->frame);
  return keys;
}
