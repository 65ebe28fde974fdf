#include "pva/analysis/source/lines.h"

#include "pva/analysis/insights/largest.h"
#include "pva/analysis/operations/operations.h"
#include "pva/analysis/source/trace-callers.h"
#include "pva/base/names.h"
#include "pva/model/debug/describe.h"
#include "pva/model/memory.h"
#include "pva/model/tensors.h"
#include "pva/model/trace/measured.h"

#define NO_FIGURES                                                                                                     \
  { PVA_MISSING, PVA_MISSING, PVA_MISSING, PVA_MISSING }

typedef struct {
  PvaLines *lines;
  PvaKeyMap signed_keys; /* each line with each key that is in its signature */
  GArray *highest;       /* gint64, by line: the cost of the operation that it links to */
} Builder;

static PvaLine *line_at(const PvaLines *lines, guint32 n) {
  return &g_array_index(lines->lines, PvaLine, n);
}

guint32 pva_lines_find(const PvaLines *lines, const char *file, guint32 number) {
  guint32 id = file ? pva_strings_find(lines->files, file) : PVA_NONE;
  return id == PVA_NONE ? PVA_NONE : pva_key_map_get(&lines->by_place, pva_key_pair(id, number));
}

static guint32 append_line(Builder *builder, PvaFrame at) {
  g_array_append_vals(builder->highest, &(gint64){PVA_MISSING}, 1);
  return g_array_append_vals(builder->lines->lines, &(PvaLine){at, 0, PVA_NO_LINK, NO_FIGURES}, 1)->len - 1;
}

static guint32 find_or_add(Builder *builder, PvaFrame at) {
  if (!at.file)
    return PVA_LINE_OF_REST;
  guint32 file = pva_strings_add(builder->lines->files, at.file);
  guint32 *line = pva_key_map_at(&builder->lines->by_place, pva_key_pair(file, at.line));
  if (*line == PVA_NONE)
    *line = append_line(builder, at);
  return *line;
}

static guint32 line_of_context(Builder *builder, const PvaDebug *debug, guint32 context) {
  PvaContext found = pva_debug_get(debug, pva_debug_source_context(debug, context));
  return find_or_add(builder, (PvaFrame){found.file, found.function, found.line});
}

/* A key counts once, so that a model with more layers has the same signatures. */
static void note_made(Builder *builder, guint32 index, guint64 key, PvaLink link, gint64 cost) {
  PvaLine *line = line_at(builder->lines, index);
  guint32 *seen = pva_key_map_at(&builder->signed_keys, pva_key_mix(key, index));
  gint64 *highest = &g_array_index(builder->highest, gint64, index);
  line->signature += *seen == PVA_NONE ? pva_key_mix(key, 0) : 0;
  *seen = 0;
  if (index != PVA_LINE_OF_REST && (line->link.kind == PVA_LINK_NONE || cost > *highest)) {
    line->link = link;
    *highest = cost;
  }
}

static void sum_operations(Builder *builder) {
  const GArray *operations = builder->lines->operations;
  for (guint i = 0; i < operations->len; i++) {
    const PvaLineOperation *operation = &g_array_index(operations, PvaLineOperation, i);
    PvaLine *line = line_at(builder->lines, operation->line);
    gint64 cost = PVA_MISSING;
    for (guint figure = PVA_N_LINE_FIGURES; figure-- > 0;) {
      line->figures[figure] = pva_add(line->figures[figure], operation->figures[figure]);
      cost = operation->figures[figure] == PVA_MISSING ? cost : operation->figures[figure];
    }
    PvaLink link = operation->link;
    link.kind = link.kind == PVA_LINK_TRACE_STEP ? PVA_LINK_STEP_SOURCE : PVA_LINK_SOURCE;
    note_made(builder, operation->line, pva_key_mix(pva_name_key(operation->name), pva_text_key(operation->type)), link,
              cost);
  }
}

/* Every program has a context in the lowest layer, where those above have gaps. */
static const PvaOperations *find_operations(PvaReport *report, GError **error) {
  g_auto(GStrv) layers = pva_operation_layers(report);
  gboolean has_poplar = g_strv_contains((const char *const *)layers, "poplar");
  return pva_report_operations(report, has_poplar && pva_report_has(report, PVA_HAS_PROGRAMS) ? "poplar" : NULL, error);
}

static gboolean add_contexts(Builder *builder, PvaReport *report, GError **error) {
  const PvaDebug *debug = pva_report_debug(report, error);
  const PvaOperations *operations = debug ? find_operations(report, error) : NULL;
  if (!operations)
    return FALSE;
  for (guint32 i = 0; i <= operations->n_operations; i++) {
    const PvaOperation *operation = &operations->operations[i];
    const PvaOperationCost *cost = &operation->cost;
    PvaLineOperation added = {line_of_context(builder, debug, operation->context),
                              pva_operation_link(operation),
                              operation->name,
                              operation->type,
                              operation->scope,
                              {PVA_MISSING, cost->time, cost->estimated, cost->flops}};
    g_array_append_val(builder->lines->operations, added);
  }
  sum_operations(builder);
  const PvaTensors *tensors = pva_report_tensors(report, NULL);
  for (guint32 id = 0; tensors && id < tensors->tensors->len; id++) {
    const PvaTensor *tensor = &g_array_index(tensors->tensors, PvaTensor, id);
    guint32 line = line_of_context(builder, debug, tensor->context);
    g_array_append_val(builder->lines->of_tensor, line);
    note_made(builder, line, pva_name_key(tensor->name), PVA_LINK(SOURCE, tensor->context), PVA_MISSING);
  }
  return !g_cancellable_set_error_if_cancelled(pva_report_cancellable(report), error);
}

/* What the events of one operation and one line add up to, on the device that is being summed. */
typedef struct {
  gint64 time, flops, longest;
  guint32 longest_step;
} EventSums;

typedef struct {
  Builder *builder;
  const PvaTrace *trace;
  const PvaCallers *callers;
  const PvaRunSpan *run;
  guint32 flops_key;
  PvaKeyMap operations; /* by line and name */
  GArray *sums;         /* EventSums, by operation */
} EventSurvey;

static gint64 stated_flops(const EventSurvey *survey, guint32 step) {
  const PvaTrace *trace = survey->trace;
  PvaArgument stated = pva_arguments_find(&trace->arguments, pva_step_argument_row(trace, step), survey->flops_key);
  if (stated.type == PVA_VALUE_ABSENT || pva_step_action(trace, step)->kind != PVA_STEP_COMPUTE)
    return PVA_MISSING;
  double flops = stated.type == PVA_VALUE_REAL   ? stated.real
                 : stated.type == PVA_VALUE_TEXT ? g_ascii_strtod(pva_strings_get(trace->strings, stated.integer), NULL)
                                                 : (double)stated.integer;
  return flops >= 0 && flops < 1e18 ? (gint64)flops : PVA_MISSING;
}

static void add_event(EventSurvey *survey, guint32 step, gint64 self_time) {
  const PvaAction *action = pva_step_action(survey->trace, step);
  guint32 name = action->operation ? action->operation : action->label;
  guint32 line = find_or_add(survey->builder, pva_callers_source(survey->callers, step));
  guint32 *id = pva_key_map_at(&survey->operations, pva_key_pair(line, name));
  if (*id == PVA_NONE) {
    PvaLineOperation added = {line,
                              PVA_NO_LINK,
                              pva_strings_get(survey->trace->strings, name),
                              pva_step_argument_text(survey->trace, step, "hlo_category"),
                              NULL,
                              NO_FIGURES};
    *id = g_array_append_val(survey->builder->lines->operations, added)->len - 1;
    g_array_append_vals(survey->sums, &(EventSums){PVA_MISSING, PVA_MISSING, PVA_MISSING}, 1);
  }
  EventSums *sums = &g_array_index(survey->sums, EventSums, *id);
  sums->time = pva_add(sums->time, self_time);
  sums->flops = pva_add(sums->flops, stated_flops(survey, step));
  sums->longest_step = self_time > sums->longest ? step : sums->longest_step;
  sums->longest = MAX(sums->longest, self_time);
}

/* As on the Operations page, each has the figures of the device that spent longest in it. */
static void end_device(EventSurvey *survey) {
  for (guint32 id = 0; id < survey->sums->len; id++) {
    PvaLineOperation *operation = &g_array_index(survey->builder->lines->operations, PvaLineOperation, id);
    EventSums *sums = &g_array_index(survey->sums, EventSums, id);
    if (sums->time > operation->figures[PVA_LINE_TIME]) {
      operation->figures[PVA_LINE_TIME] = sums->time;
      operation->figures[PVA_LINE_FLOPS] = sums->flops;
      operation->link = PVA_LINK(TRACE_STEP, sums->longest_step);
    }
    *sums = (EventSums){PVA_MISSING, PVA_MISSING, PVA_MISSING};
  }
}

static void add_lane(EventSurvey *survey, const PvaLane *lane) {
  g_autofree guint32 *parents = pva_lane_parents(lane);
  g_autofree gint64 *self_times = pva_lane_self_times(lane, parents, 0, survey->trace->duration);
  for (guint32 i = 0; i < lane->events->len; i++) {
    guint32 step = pva_lane_event(lane, i)->step;
    if (pva_run_has_step(survey->run, step) && pva_step_action(survey->trace, step)->label)
      add_event(survey, step, self_times[i]);
  }
}

static gboolean add_events(Builder *builder, PvaReport *report, GError **error) {
  const PvaTrace *trace = pva_report_trace(report, error);
  const PvaCallers *callers = trace ? pva_report_callers(report) : NULL;
  if (!trace || g_cancellable_set_error_if_cancelled(pva_report_cancellable(report), error) ||
      g_cancellable_set_error_if_cancelled(g_cancellable_get_current(), error))
    return FALSE;
  if (!callers)
    return pva_fail(error, PVA_ERROR_NOT_RECORDED,
                    _("This profile names no source lines. For PyTorch, profile with with_stack=True. For XLA, open "
                      "the xplane.pb file, or a dump."));
  g_autoptr(GArray) sums = g_array_new(FALSE, FALSE, sizeof(EventSums));
  guint32 flops_key = pva_strings_find(trace->strings, "flops");
  EventSurvey survey = {builder,
                        trace,
                        callers,
                        pva_report_chosen_run(report),
                        flops_key == PVA_NONE ? pva_strings_find(trace->strings, "model_flops") : flops_key,
                        .sums = sums};
  for (guint i = 0; i < trace->lanes->len; i++) {
    const PvaLane *lane = pva_trace_lane(trace, i);
    if (lane->device != PVA_NONE && lane->is_nested && !lane->is_summary)
      add_lane(&survey, lane);
    if (i + 1 == trace->lanes->len || lane[1].device != lane->device)
      end_device(&survey);
  }
  pva_key_map_clear(&survey.operations);
  sum_operations(builder);
  builder->lines->names_functions = pva_callers_name_functions(callers);
  return TRUE;
}

static void free_lines(gpointer data) {
  g_autofree PvaLines *lines = data;
  g_array_unref(lines->lines);
  g_array_unref(lines->operations);
  g_array_unref(lines->of_tensor);
  pva_strings_free(lines->files);
  pva_key_map_clear(&lines->by_place);
}

static gpointer load(PvaReport *report, GError **error) {
  PvaLines *lines = g_new(PvaLines, 1);
  *lines = (PvaLines){g_array_new(FALSE, FALSE, sizeof(PvaLine)), g_array_new(FALSE, FALSE, sizeof(PvaLineOperation)),
                      g_array_new(FALSE, FALSE, sizeof(guint32)), .files = pva_strings_new()};
  g_autoptr(GArray) highest = g_array_new(FALSE, FALSE, sizeof(gint64));
  Builder builder = {lines, .highest = highest};
  append_line(&builder, (PvaFrame){0});
  gboolean is_profile = !pva_report_has(report, PVA_HAS_DEBUG) && pva_report_has(report, PVA_HAS_TRACE) &&
                        pva_report_target(report)->device.kind != PVA_DEVICE_IPU;
  gboolean is_read = (is_profile ? add_events : add_contexts)(&builder, report, error);
  pva_key_map_clear(&builder.signed_keys);
  if (!is_read)
    g_clear_pointer(&lines, free_lines);
  return lines;
}

const PvaLines *pva_report_lines(PvaReport *report, GError **error) {
  static const PvaPart part = {N_("Finding the source lines"), load, free_lines};
  return pva_report_get(report, &part, error);
}

static gboolean is_written_as(PvaFrame frame, const char *text) {
  PvaText buffer;
  return frame.file && g_str_equal(pva_source_text(frame.file, frame.line, &buffer), text);
}

PvaLink pva_lines_resolve(PvaReport *report, const char *text, PvaLink likely) {
  if (is_written_as(pva_link_source(report, likely), text))
    return likely;
  const PvaLines *lines = pva_report_lines(report, NULL);
  for (guint32 id = 0; lines && id < lines->lines->len; id++)
    if (is_written_as(line_at(lines, id)->at, text))
      return line_at(lines, id)->link;
  return PVA_NO_LINK;
}

gint64 *pva_lines_peak_bytes(PvaReport *report, const PvaQuery *query, char **note) {
  const PvaLiveness *liveness = pva_report_liveness(report, NULL);
  const PvaTensors *tensors = liveness && liveness->n_steps ? pva_report_tensors(report, NULL) : NULL;
  const PvaMemory *memory = tensors ? pva_report_memory(report, NULL) : NULL;
  if (!memory || memory->worst_tile == PVA_NONE)
    return NULL;
  gboolean is_all = query->mode == PVA_PEAK_OF_ALL && pva_report_has(report, PVA_HAS_TILES);
  g_autoptr(PvaIdSet) tiles = query->tiles ? pva_id_set_ref(query->tiles)
                              : is_all     ? NULL
                                           : pva_id_set_new_one(memory->worst_tile);
  gint64 always_live;
  g_autofree gint64 *curve = pva_tensors_curve(tensors, liveness, tiles, PVA_NONE, &always_live);
  guint32 step = pva_liveness_model_peak(liveness, curve);
  g_autofree char *place = pva_id_set_count(tiles) > 1 ? pva_id_set_to_string(tiles) : NULL;
  g_autofree char *title =
      place ? g_strjoin(" ", pva_word(report, PVA_WORD_TILES), place, NULL) : pva_ranking_scope_title(report, tiles);
  if (note)
    /* Translators: "Tile 18", "Device 0" or "Whole model", and then the number of a step. */
    *note = g_strdup_printf(_("%s peaks at step %u."), title, step);
  return pva_tensors_live_bytes(tensors, liveness, tiles, step, PVA_ANY_LIVE);
}
