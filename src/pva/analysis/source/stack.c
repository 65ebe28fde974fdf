#include "pva/analysis/source/stack.h"

#include "pva/analysis/links.h"
#include "pva/analysis/source/trace-callers.h"
#include "pva/io/json-file.h"
#include "pva/model/debug/describe.h"
#include "pva/model/programs.h"
#include "pva/model/reader.h"

/* 0 for a link that has none. A compute set has one of its own, beside that of the program that runs it. */
static guint32 context_of(PvaReport *report, PvaLink link) {
  const PvaPrograms *programs = link.kind == PVA_LINK_COMPUTE_SET ? pva_report_programs(report, NULL) : NULL;
  if (programs && link.id < programs->n_compute_sets && programs->compute_sets[link.id].context)
    return programs->compute_sets[link.id].context;
  return pva_report_has(report, PVA_HAS_DEBUG) && pva_link_convert(report, &link, PVA_LINK_CONTEXT, NULL) ? link.id : 0;
}

static gboolean is_step(PvaLink link) {
  return link.kind == PVA_LINK_TRACE_STEP || link.kind == PVA_LINK_STEP_SOURCE;
}

static char *read_key(PvaReport *report, guint32 context, const char *key) {
  g_autoptr(json_object) keys = context ? pva_report_read_context(report, context, NULL) : NULL;
  json_object *value = json_object_is_type(keys, json_type_object) ? json_object_object_get(keys, key) : NULL;
  return json_object_is_type(value, json_type_string) ? g_utf8_make_valid(json_object_get_string(value), -1) : NULL;
}

PvaFrame pva_link_source(PvaReport *report, PvaLink link) {
  const PvaDebug *debug = pva_report_debug(report, NULL);
  PvaContext found = pva_debug_get(debug, pva_debug_source_context(debug, context_of(report, link)));
  const PvaCallers *callers = !found.file && is_step(link) ? pva_report_callers(report) : NULL;
  return callers ? pva_callers_source(callers, link.id) : (PvaFrame){found.file, found.function, found.line};
}

/* XLA has a whole stack in one context. Poplar has a context for each call. */
static void append_contexts(PvaStack *stack, PvaReport *report, guint32 context) {
  const PvaDebug *debug = pva_report_debug(report, NULL);
  g_autofree char *whole = read_key(report, context, "stack");
  if (whole)
    pva_frames_parse(whole, stack->strings, stack->frames);
  for (; context && !whole; context = pva_debug_parent(debug, context)) {
    PvaContext found = pva_debug_get(debug, context);
    const PvaFrame *last = stack->frames->len ? pva_stack_frame(stack, stack->frames->len - 1) : NULL;
    if (found.file && !(last && last->file == found.file && last->line == found.line))
      g_array_append_vals(stack->frames, &(PvaFrame){found.file, found.function, found.line}, 1);
  }
}

PvaStack *pva_stack_new(PvaReport *report, PvaLink link) {
  PvaStack *stack = g_new(PvaStack, 1);
  *stack = (PvaStack){g_array_new(FALSE, FALSE, sizeof(PvaFrame)), PVA_NONE, pva_strings_new()};
  append_contexts(stack, report, context_of(report, link));
  const PvaCallers *callers = stack->frames->len == 0 && is_step(link) ? pva_report_callers(report) : NULL;
  if (callers)
    pva_callers_append_stack(callers, link.id, stack->frames);
  PvaFrame own = pva_link_source(report, link);
  for (guint i = stack->frames->len; own.file && i-- > 0;)
    if (pva_stack_frame(stack, i)->line == own.line && g_str_equal(pva_stack_frame(stack, i)->file, own.file))
      stack->own = i;
  if (own.file && stack->own == PVA_NONE) {
    /* A context's stack is cut off at its outer end. */
    stack->own = callers ? 0 : stack->frames->len;
    g_array_insert_val(stack->frames, stack->own, own);
  }
  return stack;
}

void pva_stack_free(PvaStack *stack) {
  g_array_unref(stack->frames);
  pva_strings_free(stack->strings);
  g_free(stack);
}

PvaTable *pva_stack_to_table(const PvaStack *stack) {
  static const PvaColumn columns[] = {{"location", N_("Call stack"), PVA_UNIT_TEXT},
                                      {"function", N_("Function"), PVA_UNIT_TEXT}};
  PvaTable *table = pva_table_new(columns, G_N_ELEMENTS(columns));
  for (guint i = 0; i < stack->frames->len; i++) {
    const PvaFrame *frame = pva_stack_frame(stack, i);
    PvaText buffer;
    PVA_TABLE_ADD(table, PVA_NO_LINK, 0, PVA_TEXT(pva_source_text(frame->file, frame->line, &buffer)),
                  PVA_TEXT(frame->function))
        ->marked = i == stack->own;
  }
  if (table->n_rows == 0)
    pva_table_set_note(table, _("The report records no calls for this."));
  return table;
}

char *pva_link_instruction(PvaReport *report, PvaLink link) {
  const PvaDebug *debug = pva_report_debug(report, NULL);
  guint32 context = pva_debug_maker(debug, context_of(report, link));
  if (context && pva_report_reader(report)->print_instruction)
    return pva_report_reader(report)->print_instruction(report, context);
  guint32 layer = pva_debug_find_layer(debug, "hloinstruction");
  if (context && layer != PVA_NONE)
    return read_key(report, pva_debug_nearest_in(debug, context, layer), "debug_string");
  const PvaTrace *trace = is_step(link) ? pva_report_trace(report, NULL) : NULL;
  const char *text = trace && link.id < trace->steps->len ? pva_step_argument_text(trace, link.id, "long_name") : NULL;
  return text && strstr(text, " = ") ? g_strdup(text) : NULL;
}
