/* A module as a graph. A node has its instruction's id, and a computation its own. */
#include "pva/formats/xla/hlo/cost.h"
#include "pva/formats/xla/reader.h"
#include "pva/model/graph/scope.h"
#include "pva/model/peaks.h"

static void add_node(PvaGraph *graph, const HloModule *module, const HloInstruction *instruction) {
  gboolean is_parameter = hlo_is(instruction, "parameter");
  g_autofree char *type = hlo_describe_type(module, instruction);
  PvaDirection direction;
  g_autofree char *scope = pva_scope_from_name(hlo_names_place(instruction) ? instruction->op_name : NULL, &direction);
  PvaNode *node = pva_graph_node(graph, pva_graph_add_node(graph, instruction->computation, instruction->name, type,
                                                           scope, instruction->shape->text));
  node->kind = is_parameter                      ? PVA_NODE_PARAMETER
               : hlo_is(instruction, "constant") ? PVA_NODE_CONSTANT
                                                 : PVA_NODE_OPERATION;
  node->direction = direction;
  node->precision = pva_precision_of(hlo_computed_shape(module, instruction)->text);
  node->is_recomputed = strstr(instruction->name, ".remat") ||
                        (instruction->op_name && strstr(instruction->op_name, "/rematted_computation/"));
  if (is_parameter)
    node->parameter = MIN(hlo_attribute_number(module, instruction, "number", PVA_NONE), PVA_NONE);
  node->flops = instruction->flops;
  node->executions = hlo_computation(module, instruction->computation)->executions;
  node->counted_executions = hlo_computation(module, instruction->computation)->counted_executions;
  node->bytes_accessed = instruction->bytes_accessed;
  node->output_bytes = instruction->shape->bytes;
}

PvaGraph *xla_load_graph(PvaReport *report, GError **error) {
  const XlaDump *dump = xla_dump(report);
  const HloModule *module = dump->module;
  PvaGraph *graph = pva_graph_new();
  g_autofree guint8 *is_named = g_new(guint8, module->instructions->len);
  graph->entry = module->entry;
  for (guint32 id = 0; id < module->computations->len; id++) {
    pva_graph_add_computation(graph, hlo_computation(module, id)->name);
    pva_graph_computation(graph, id)->root = hlo_computation(module, id)->root;
  }
  for (guint32 id = 0; id < module->instructions->len; id++) {
    const HloInstruction *instruction = hlo_instruction(module, id);
    is_named[id] = hlo_names_place(instruction);
    add_node(graph, module, instruction);
    pva_graph_node(graph, id)->program = xla_program(dump, id);
    pva_graph_node(graph, id)->context = xla_context(dump, id);
    for (guint32 n = 0; n < hlo_n_operands(instruction); n++)
      pva_graph_add_edge(graph, hlo_operand(module, instruction, n), id, NULL);
    for (guint32 c = instruction->calls.first; c < instruction->calls.end; c++)
      pva_graph_add_call(graph, id, hlo_call(module, c)->computation, hlo_call(module, c)->kind);
  }
  pva_graph_finish(graph);
  pva_graph_infer_scopes(graph, is_named);
  g_array_append_vals(graph->stages, dump->stages->data, dump->stages->len);
  graph->stage = dump->stage;
  return graph;
}
