#include "pva/analysis/program/details.h"
#include "pva/analysis/operations/rates.h"
#include "pva/analysis/operations/table.h"
#include "pva/analysis/program/tree.h"
#include "pva/analysis/trace/details.h"
#include "pva/model/debug/describe.h"
#include "pva/model/programs.h"
#include "pva/model/tensors.h"

PvaIdSet *pva_operations_of_row(const PvaMatchedTable *summary, guint side, guint row) {
  const PvaTable *table = summary->tables[0];
  g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(PvaRange));
  for (guint i = row; i < table->n_rows && (i == row || table->rows[i].depth > table->rows[row].depth); i++) {
    guint32 id = pva_matched_table_id(summary, side, i);
    if (id != PVA_NONE)
      g_array_append_vals(ranges, &(PvaRange){id, id + 1}, 1);
  }
  return pva_id_set_new((const PvaRange *)ranges->data, ranges->len);
}

static PvaIdSet *programs_of(PvaReport *report, const PvaQuery *query) {
  const PvaOperations *operations = pva_report_operations(report, query->text, NULL);
  g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(PvaRange));
  for (guint32 id = 0; operations && id < operations->n_programs; id++)
    if (pva_id_set_contains(query->ids, operations->of_program[id]))
      g_array_append_vals(ranges, &(PvaRange){id, id + 1}, 1);
  return pva_id_set_new((const PvaRange *)ranges->data, ranges->len);
}

static PvaQuestion *about_programs(const PvaQuestion *question) {
  PvaQuestion *programs =
      pva_question_new(question->reports[0], &question->queries[0], question->reports[1], &question->queries[1]);
  for (guint side = 0; side < question->n_sides; side++) {
    pva_id_set_unref(programs->queries[side].ids);
    programs->queries[side].ids = programs_of(question->reports[side], &question->queries[side]);
    programs->queries[side].flags |= PVA_DETAILS_ALONE | PVA_TREE_LABELLED;
  }
  return programs;
}

PvaPlot *pva_operations_ask_plot(const PvaQuestion *question, PvaPlotFunc func, GCancellable *cancellable,
                                 GError **error) {
  g_autoptr(PvaQuestion) programs = about_programs(question);
  return pva_question_plot(programs, func, cancellable, error);
}

PvaTable *pva_operations_ask_table(const PvaQuestion *question, PvaTableFunc func, GCancellable *cancellable,
                                   GError **error) {
  g_autoptr(PvaQuestion) programs = about_programs(question);
  return pva_question_table(programs, func, cancellable, error);
}

PvaTable *pva_operations_ask_tree(const PvaQuestion *question, PvaTableFunc func, GCancellable *cancellable,
                                  GError **error) {
  g_autoptr(PvaQuestion) programs = about_programs(question);
  return pva_ask_tree(programs, func, cancellable, error);
}

guint32 pva_link_operation(PvaReport *report, const char *layer, PvaLink link) {
  const PvaOperations *operations = pva_report_operations(report, layer, NULL);
  if (!operations)
    return PVA_NONE;
  const PvaTensor *tensor =
      link.kind == PVA_LINK_TENSOR ? pva_tensors_get(pva_report_tensors(report, NULL), link.id) : NULL;
  if (tensor)
    return pva_operations_index(operations, tensor->context);
  if (link.kind == PVA_LINK_CONTEXT && pva_operations_find(operations, link.id))
    return pva_operations_index(operations, link.id);
  const PvaTrace *trace = operations->of_action ? pva_report_trace(report, NULL) : NULL;
  if (trace)
    return link.kind == PVA_LINK_TRACE_STEP && link.id < trace->steps->len
               ? operations->of_action[g_array_index(trace->steps, guint32, link.id)]
               : PVA_NONE;
  guint32 program = pva_link_program(report, link);
  return program < operations->n_programs ? operations->of_program[program] : PVA_NONE;
}

static const PvaOperations *open_operations(PvaReport *report, const PvaQuery *query, GError **error) {
  const PvaOperations *operations = pva_report_operations(report, query->text, error);
  guint32 count = pva_id_set_count(query->ids);
  if (!operations || (count > 0 && pva_id_set_nth(query->ids, count - 1) <= operations->n_operations))
    return operations;
  pva_fail(error, PVA_ERROR_NOT_RECORDED, _("This report does not have the operation."));
  return NULL;
}

static void add_identity(PvaReport *report, const PvaOperations *operations, guint32 index, PvaFacts *facts) {
  const PvaOperation *operation = &operations->operations[index];
  PvaText buffer;
  const char *texts[][2] = {
      {_("Name"), operation->name},     {_("Type"), operation->type},
      {_("Scope"), operation->scope},   {_("Shape"), pva_debug_shape(operations->debug, operation->context)},
      {_("Launch"), operation->launch},
  };
  const char *source =
      operation->source ? operation->source : pva_debug_source(operations->debug, operation->context, &buffer);
  for (guint i = 0; i < G_N_ELEMENTS(texts); i++)
    if (texts[i][1] && *texts[i][1])
      pva_facts_text(facts, texts[i][0], texts[i][1]);
  if (source)
    pva_facts_text(facts, _("Source"), source)->link = operation->source
                                                           ? PVA_LINK(STEP_SOURCE, operation->events.longest_step)
                                                           : PVA_LINK(SOURCE, operation->context);
  if (index == operations->n_operations)
    pva_facts_text(facts, NULL,
                   pva_report_has(report, PVA_HAS_VERTICES)
                       ? _("What no operation of this layer made, and the vertex code, which operations share.")
                       : _("What no operation of this layer made."));
}

static void add_costs(const PvaOperationCost *cost, const PvaOperationCost *total, PvaUnit time_unit, PvaFacts *facts) {
  const struct {
    const char *label;
    PvaUnit unit;
    gint64 value, total;
  } figures[] = {
      {_(pva_unit_measured_title(time_unit)), time_unit, cost->time, total->time},
      {_("Estimated cycles"), PVA_UNIT_CYCLES, cost->estimated, total->estimated},
      {_("FLOPs"), PVA_UNIT_FLOPS, cost->flops, total->flops},
      {_("Bytes accessed"), PVA_UNIT_BYTES, cost->bytes_accessed, total->bytes_accessed},
      {_("Code"), PVA_UNIT_BYTES, cost->code_bytes, total->code_bytes},
      {_("Memory"), PVA_UNIT_BYTES, cost->memory_bytes, total->memory_bytes},
  };
  pva_facts_heading(facts, _("Cost"));
  for (guint i = 0; i < G_N_ELEMENTS(figures); i++)
    if (figures[i].value != PVA_MISSING)
      pva_facts_number(facts, figures[i].label, figures[i].unit, figures[i].value);
  pva_facts_heading(facts, _("Share of the whole"));
  for (guint i = 0; i < G_N_ELEMENTS(figures); i++)
    if (figures[i].value != PVA_MISSING && figures[i].total > 0)
      pva_facts_number(facts, figures[i].label, PVA_UNIT_RATIO, pva_ratio(figures[i].value, figures[i].total));
}

PvaFacts *pva_operation_facts(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  const PvaOperations *operations = open_operations(report, query, error);
  if (!operations)
    return NULL;
  guint32 first = pva_id_set_nth(query->ids, 0);
  PvaOperationCost cost = operations->operations[first].cost;
  for (guint32 index = first + 1; index <= operations->n_operations; index++)
    if (pva_id_set_contains(query->ids, index))
      pva_operation_cost_add(&cost, &operations->operations[index].cost);
  PvaFacts *facts = pva_facts_new();
  pva_facts_heading(facts, _("Operation"));
  if (pva_id_set_count(query->ids) == 1)
    add_identity(report, operations, first, facts);
  else
    pva_facts_number(facts, _("Operations"), PVA_UNIT_COUNT, pva_id_set_count(query->ids));
  pva_facts_text(facts, _("Layer"), pva_layer_title(operations->layer));
  if (cost.n_steps > 0) {
    guint32 program = operations->operations[first].program;
    pva_facts_number(facts, _("Steps"), PVA_UNIT_COUNT, cost.n_steps)->link =
        program == PVA_NONE ? PVA_NO_LINK : PVA_LINK(PROGRAM, program);
  }
  add_costs(&cost, &operations->total, pva_report_target(report)->time_unit, facts);
  g_autofree PvaRate *rates = pva_rates_new(report, operations, query);
  PvaRate rate = {0};
  for (guint32 index = first; index <= operations->n_operations; index++)
    if (pva_id_set_contains(query->ids, index))
      pva_rate_add(&rate, &rates[index]);
  pva_rate_describe(&rate, facts);
  return facts;
}

PvaFacts *pva_operation_debug_facts(PvaReport *report, const PvaQuery *query, GCancellable *cancellable,
                                    GError **error) {
  const PvaOperations *operations = open_operations(report, query, error);
  if (!operations)
    return NULL;
  if (pva_id_set_count(query->ids) > 1) {
    pva_fail(error, PVA_ERROR_NOT_RECORDED, _("Select a single operation to see its debug information."));
    return NULL;
  }
  const PvaOperation *operation = &operations->operations[pva_id_set_nth(query->ids, 0)];
  if (operation->events.executions)
    return pva_step_facts(report, PVA_QUERY(.subject = pva_operation_link(operation)), cancellable, error);
  const PvaProgram *program = pva_programs_get(pva_report_programs(report, NULL), operation->program);
  PvaFacts *facts = pva_facts_new();
  pva_debug_describe(report, operation->context || !program ? operation->context : program->context, facts);
  return facts;
}
