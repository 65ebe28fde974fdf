/* An instruction as HLO text, followed by the computations that it calls. It is printed from the module, since a
 * protobuf has no text. */
#include "pva/formats/xla/reader.h"

#define MAX_LINES 2000
#define MAX_SHAPE_DEPTH 8

static void append_shape(GString *text, const HloShape *shape, guint depth) {
  if (!shape || !shape->is_tuple) {
    g_string_append_printf(text, "%s%s", shape && shape->text ? shape->text : "?",
                           shape && shape->layout ? shape->layout : "");
    return;
  }
  g_string_append(text, depth < MAX_SHAPE_DEPTH ? "(" : "(…");
  for (guint i = 0; depth < MAX_SHAPE_DEPTH && i < shape->n_members; i++)
    append_shape(g_string_append(text, i ? ", " : ""), shape->members[i], depth + 1);
  g_string_append_c(text, ')');
}

static const char *call_key(const HloInstruction *instruction, PvaCallKind kind) {
  return kind == PVA_CALL_BODY                                   ? "body"
         : kind == PVA_CALL_CONDITION                            ? "condition"
         : kind == PVA_CALL_BRANCH                               ? "branch_computations"
         : kind == PVA_CALL_APPLY || hlo_is(instruction, "call") ? "to_apply"
                                                                 : "calls";
}

static void append_calls(GString *text, const HloModule *module, const HloInstruction *instruction) {
  for (guint32 i = instruction->calls.first; i < instruction->calls.end; i++) {
    const HloCall *call = hlo_call(module, i);
    const char *name = hlo_computation(module, call->computation)->name;
    gboolean is_list = call->kind == PVA_CALL_BRANCH;
    if (is_list && i > instruction->calls.first)
      g_string_append_printf(text, ", %%%s", name);
    else
      g_string_append_printf(text, ", %s=%s%%%s", call_key(instruction, call->kind), is_list ? "{" : "", name);
    if (is_list && i + 1 == instruction->calls.end)
      g_string_append_c(text, '}');
  }
}

static void append_instruction(GString *text, const HloModule *module, const HloInstruction *instruction) {
  const char *literal_key = hlo_is(instruction, "parameter")  ? "number"
                            : hlo_is(instruction, "constant") ? "value"
                                                              : "";
  const char *literal = hlo_attribute(module, instruction, literal_key);
  g_string_append_printf(text, "%%%s = ", instruction->name);
  append_shape(text, instruction->shape, 0);
  g_string_append_printf(text, " %s(%s", instruction->opcode, literal ? literal : *literal_key ? "{...}" : "");
  for (guint32 n = 0; n < hlo_n_operands(instruction); n++)
    g_string_append_printf(text, n ? ", %%%s" : "%%%s",
                           hlo_instruction(module, hlo_operand(module, instruction, n))->name);
  g_string_append_c(text, ')');
  for (guint32 i = instruction->attributes.first; i < instruction->attributes.end; i++) {
    const HloAttribute *attribute = &g_array_index(module->attributes, HloAttribute, i);
    if (!g_str_equal(attribute->key, literal_key) && !g_str_has_prefix(attribute->key, "field_"))
      g_string_append_printf(text, ", %s=%s", attribute->key, attribute->value);
  }
  append_calls(text, module, instruction);
  if (instruction->op_name)
    g_string_append_printf(text, ", metadata={op_name=\"%s\"}", instruction->op_name);
  g_string_append_c(text, '\n');
}

static void list_callees(GArray *callees, guint8 *is_listed, const HloModule *module,
                         const HloInstruction *instruction) {
  for (guint32 i = instruction->calls.first; i < instruction->calls.end; i++) {
    guint32 callee = hlo_call(module, i)->computation;
    if (!is_listed[callee])
      g_array_append_val(callees, callee);
    is_listed[callee] = TRUE;
  }
}

char *xla_print_instruction(PvaReport *report, guint32 context) {
  const XlaDump *dump = xla_dump(report);
  const HloModule *module = dump->module;
  if (context == 0 || context > dump->scheduled->len)
    return NULL;
  const HloInstruction *subject = hlo_instruction(module, g_array_index(dump->scheduled, guint32, context - 1));
  g_autoptr(GArray) callees = g_array_new(FALSE, FALSE, sizeof(guint32));
  g_autofree guint8 *is_listed = g_malloc0(module->computations->len);
  GString *text = g_string_new("");
  append_instruction(text, module, subject);
  list_callees(callees, is_listed, module, subject);
  for (guint i = 0, n_lines = 0; i < callees->len; i++) {
    const HloComputation *callee = hlo_computation(module, g_array_index(callees, guint32, i));
    g_string_append_printf(text, "\n%%%s {\n", callee->name);
    for (guint32 id = callee->instructions.first; id < callee->instructions.end; id++) {
      if (++n_lines > MAX_LINES) {
        g_string_append_printf(text, "  // %s\n", _("The rest is left out."));
        return g_string_free(text, FALSE);
      }
      append_instruction(g_string_append(text, id == callee->root ? "  ROOT " : "  "), module,
                         hlo_instruction(module, id));
      list_callees(callees, is_listed, module, hlo_instruction(module, id));
    }
    g_string_append(text, "}\n");
  }
  return g_string_free(text, FALSE);
}
