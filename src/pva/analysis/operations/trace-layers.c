#include "pva/analysis/operations/trace-layers.h"

#include "pva/base/names.h"
#include "pva/model/trace/measured.h"

typedef enum { OPERATOR, KERNEL, SCOPE, N_LAYERS } Layer;
static const char *const layer_names[N_LAYERS] = {"operator", "kernel", "scope"};

typedef struct {
  const PvaTrace *trace;
  PvaOperations *result;
  Layer layer;
  GArray *operations; /* PvaOperation */
  GArray *on_device;  /* PvaEventSums, by operation: of the device that is being summed */
  guint8 *counts;     /* by step: whether it is in the open module's runs, or in the chosen run */
  guint32 flops_key, bytes_key;
} Builder;

/* A module has operations and scopes of its own. */
static gboolean has_layer(PvaReport *report, Layer layer) {
  PvaDeviceKind kind = pva_report_target(report)->device.kind;
  return pva_report_has(report, PVA_HAS_TRACE) && kind != PVA_DEVICE_IPU &&
         (layer == KERNEL ? kind == PVA_DEVICE_GPU
                          : kind != PVA_DEVICE_UNKNOWN && !pva_report_has(report, PVA_HAS_PROGRAMS));
}

void pva_list_trace_layers(PvaReport *report, GPtrArray *names) {
  for (Layer layer = 0; layer < N_LAYERS; layer++)
    if (has_layer(report, layer))
      g_ptr_array_add(names, g_strdup(layer_names[layer]));
}

static Layer find_layer(const char *name) {
  Layer layer = 0;
  while (layer < N_LAYERS && !g_str_equal(name, layer_names[layer]))
    layer++;
  return layer;
}

gboolean pva_is_trace_layer(PvaReport *report, const char *layer) {
  return find_layer(layer) < N_LAYERS && has_layer(report, find_layer(layer));
}

/* NULL when the step has no such argument. */
static const char *argument_text(const Builder *builder, guint32 step, const char *key) {
  const PvaTrace *trace = builder->trace;
  PvaArgument argument =
      pva_arguments_find(&trace->arguments, pva_step_argument_row(trace, step), pva_strings_find(trace->strings, key));
  g_autofree char *text = argument.type == PVA_VALUE_ABSENT ? NULL : pva_argument_text(trace->strings, argument);
  return pva_strings_keep(builder->result->strings, text);
}

static const char *describe_launch(const Builder *builder, guint32 step) {
  const char *grid = argument_text(builder, step, "grid");
  const char *block = argument_text(builder, step, "block");
  g_autofree char *text = grid && block ? g_strdup_printf("grid:%s block:%s", grid, block) : NULL;
  return text ? pva_strings_keep(builder->result->strings, text) : argument_text(builder, step, "kernel_details");
}

/* Keeps a text only while all of an operation's actions agree on it. */
static void agree(const char **kept, const char *text, gboolean is_first) {
  *kept = is_first || g_strcmp0(*kept, text) == 0 ? text : NULL;
}

/* By the first step of each action. */
static guint32 find_operation(Builder *builder, PvaKeyMap *by_name, guint32 step) {
  const PvaTrace *trace = builder->trace;
  const PvaAction *action = pva_step_action(trace, step);
  PvaStrings *strings = builder->result->strings;
  guint32 name =
      (guint32[]){action->operation ? action->operation : action->label, action->label, action->scope}[builder->layer];
  guint32 *id = pva_key_map_at(by_name, name);
  gboolean is_first = *id == PVA_NONE;
  if (is_first) {
    const char *text = pva_strings_keep(strings, name ? pva_strings_get(trace->strings, name) : _("(no scope)"));
    PvaOperation operation = {0, PVA_NONE, text, NULL, "", pva_text_key(text), pva_text_key(text), PVA_UNKNOWN_COST};
    *id = g_array_append_val(builder->operations, operation)->len - 1;
    g_array_set_size(builder->on_device, builder->operations->len);
  }
  PvaOperation *operation = &g_array_index(builder->operations, PvaOperation, *id);
  const char *category = argument_text(builder, step, "hlo_category");
  const char *python = argument_text(builder, step, "Python");
  agree(&operation->type, category ? category : pva_step_kinds[action->kind].key, is_first);
  agree(&operation->scope, pva_strings_keep(strings, pva_strings_get(trace->strings, action->scope)), is_first);
  agree(&operation->source, python ? python : argument_text(builder, step, "source"), is_first);
  operation->scope = operation->scope ? operation->scope : "";
  return *id;
}

static double argument_number(const PvaTrace *trace, guint32 step, guint32 key) {
  PvaArgument argument = pva_arguments_find(&trace->arguments, pva_step_argument_row(trace, step), key);
  return argument.type == PVA_VALUE_REAL   ? argument.real
         : argument.type == PVA_VALUE_TEXT ? g_ascii_strtod(pva_strings_get(trace->strings, argument.integer), NULL)
                                           : (double)argument.integer;
}

static void add_event(const Builder *builder, PvaEventSums *sums, const PvaEvent *event, gint64 self) {
  gint64 time = event->to - event->from;
  if (sums->executions++ == 0 || time > sums->longest) {
    sums->longest = time;
    sums->longest_step = event->step;
  }
  sums->self += self;
  sums->total += time;
  double flops = argument_number(builder->trace, event->step, builder->flops_key);
  double bytes = argument_number(builder->trace, event->step, builder->bytes_key);
  if (pva_event_action(builder->trace, event)->kind != PVA_STEP_COMPUTE ||
      !(flops >= 0 && bytes >= 0 && flops + bytes > 0))
    return;
  sums->rated += time;
  sums->flops += flops;
  sums->bytes += bytes;
}

static void add_lane(Builder *builder, PvaKeyMap *by_name, const PvaLane *lane) {
  g_autofree guint32 *parents = pva_lane_parents(lane);
  g_autofree gint64 *self_times = pva_lane_self_times(lane, parents, 0, builder->trace->duration);
  for (guint32 i = 0; i < lane->events->len; i++) {
    const PvaEvent *event = pva_lane_event(lane, i);
    guint32 *id = &builder->result->of_action[pva_event_action_id(builder->trace, event)];
    if (!builder->counts[event->step] || !pva_event_action(builder->trace, event)->label)
      continue;
    *id = *id == PVA_NONE ? find_operation(builder, by_name, event->step) : *id;
    add_event(builder, &g_array_index(builder->on_device, PvaEventSums, *id), event, self_times[i]);
  }
}

static void end_device(Builder *builder) {
  for (guint32 id = 0; id < builder->operations->len; id++) {
    PvaEventSums *kept = &g_array_index(builder->operations, PvaOperation, id).events;
    PvaEventSums *sums = &g_array_index(builder->on_device, PvaEventSums, id);
    if (sums->executions && (!kept->executions || sums->self > kept->self))
      *kept = *sums;
    *sums = (PvaEventSums){0};
  }
}

static guint8 *find_counted_steps(PvaReport *report, const PvaTrace *trace) {
  const PvaRunSpan *chosen = pva_report_chosen_run(report);
  guint8 *counts = g_new(guint8, trace->steps->len + 1);
  memset(counts, !chosen && !pva_report_has(report, PVA_HAS_PROGRAMS), trace->steps->len);
  for (guint i = 0; i < trace->runs->len; i++) {
    const PvaRunSpan *run = &g_array_index(trace->runs, PvaRunSpan, i);
    for (guint32 step = run->steps.first; step < MIN(run->steps.end, trace->steps->len); step++)
      counts[step] |= !chosen || chosen->id == run->id;
  }
  return counts;
}

gboolean pva_fill_trace_layer(PvaOperations *result, PvaReport *report, const PvaIdSet *devices, GError **error) {
  const PvaTrace *trace = pva_report_trace(report, error);
  if (!trace)
    return FALSE;
  g_autoptr(GArray) on_device = g_array_new(FALSE, TRUE, sizeof(PvaEventSums));
  g_autofree guint8 *counts = find_counted_steps(report, trace);
  g_auto(PvaKeyMap) by_name = {0};
  Builder builder = {
      trace,
      result,
      find_layer(result->layer),
      g_array_new(FALSE, FALSE, sizeof(PvaOperation)),
      on_device,
      counts,
      pva_strings_find(trace->strings, pva_strings_find(trace->strings, "flops") != PVA_NONE ? "flops" : "model_flops"),
      pva_strings_find(trace->strings, "bytes_accessed")};
  result->of_action = pva_nones_new(trace->actions->len);
  for (guint i = 0; i < trace->lanes->len; i++) {
    const PvaLane *lane = pva_trace_lane(trace, i);
    if (lane->device != PVA_NONE && !lane->is_summary && (!devices || pva_id_set_contains(devices, lane->device)))
      add_lane(&builder, &by_name, lane);
    if (i + 1 == trace->lanes->len || lane[1].device != lane->device)
      end_device(&builder);
  }
  result->total = (PvaOperationCost)PVA_UNKNOWN_COST;
  result->n_operations = builder.operations->len;
  for (guint32 id = 0; id < result->n_operations; id++) {
    PvaOperation *operation = &g_array_index(builder.operations, PvaOperation, id);
    operation->cost.time = operation->events.self;
    operation->launch = builder.layer == KERNEL ? describe_launch(&builder, operation->events.longest_step) : NULL;
    pva_operation_cost_add(&result->total, &operation->cost);
  }
  g_array_append_vals(builder.operations, &(PvaOperation){0, PVA_NONE, "", NULL, "", .cost = PVA_UNKNOWN_COST}, 1);
  result->operations = (PvaOperation *)g_array_free(builder.operations, FALSE);
  return !g_cancellable_set_error_if_cancelled(pva_report_cancellable(report), error);
}
