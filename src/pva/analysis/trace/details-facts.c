/* The facts of details.h. */
#include "pva/analysis/trace/details.h"
#include "pva/analysis/trace/groups.h"
#include "pva/analysis/trace/stats.h"
#include "pva/analysis/trace/steps.h"
#include "pva/analysis/trace/sync-cause.h"
#include "pva/model/debug/describe.h"
#include "pva/model/programs.h"

#define MAX_FLOWS_LISTED 20

typedef struct {
  gint64 sum;
  gint64 max;
  guint32 top;
  guint32 n_active;
} Spread;

#define MAX_NAME_CHARACTERS 120

/* A kernel's name can be a page of C++. NULL for a name that is short enough. */
static char *shorten_name(const PvaTrace *trace, const PvaAction *action) {
  if (!action->label || g_utf8_strlen(pva_action_name(trace, action), -1) <= 2L * MAX_NAME_CHARACTERS)
    return NULL;
  const char *label = pva_strings_get(trace->strings, action->label);
  if (g_utf8_strlen(label, -1) <= MAX_NAME_CHARACTERS)
    return g_strdup(label);
  return g_strdup_printf("%.*s…", (int)(g_utf8_offset_to_pointer(label, MAX_NAME_CHARACTERS) - label), label);
}

static Spread spread_of(const gint64 *values, guint32 n) {
  Spread spread = {values ? 0 : PVA_MISSING};
  for (guint32 i = 0; values && i < n; i++) {
    spread.top = values[i] > spread.max ? i : spread.top;
    spread.max = MAX(spread.max, values[i]);
    spread.sum = pva_add(spread.sum, values[i]);
    spread.n_active += values[i] > 0;
  }
  return spread;
}

/* The run in whose program a step lies, or NULL. */
static const PvaRunSpan *find_run(const PvaTrace *trace, guint32 step) {
  for (guint i = 0; i < trace->runs->len; i++)
    if (pva_run_has_step(&g_array_index(trace->runs, PvaRunSpan, i), step))
      return &g_array_index(trace->runs, PvaRunSpan, i);
  return NULL;
}

static void describe_time(PvaFacts *facts, PvaReport *report, const PvaTrace *trace, const PvaRunSpan *run,
                          gint64 time) {
  pva_facts_number(facts, _(pva_unit_title(trace->unit)), trace->unit, time);
  if (pva_trace_nanoseconds(trace, report, time) != PVA_MISSING)
    pva_facts_number(facts, _("Time"), PVA_UNIT_NANOSECONDS, pva_trace_nanoseconds(trace, report, time));
  pva_facts_number(facts, run ? _("Share of its run") : _("Share of the trace"), PVA_UNIT_RATIO,
                   pva_ratio(time, run ? pva_run_time(run) : trace->duration));
}

static PvaFacts *describe_run(PvaReport *report, guint32 id, GError **error) {
  const PvaTrace *trace = pva_report_trace(report, error);
  if (!trace)
    return NULL;
  const PvaOverview *overview = pva_report_overview(report);
  PvaFacts *facts = pva_facts_new();
  pva_facts_heading(facts, _("Run"));
  for (guint i = 0; i < trace->runs->len; i++) {
    const PvaRunSpan *run = &g_array_index(trace->runs, PvaRunSpan, i);
    if (run->id != id)
      continue;
    pva_facts_text(facts, _("Name"), run->name);
    pva_facts_number(facts, _("Start"), trace->unit, run->start);
    describe_time(facts, report, trace, NULL, pva_run_time(run));
    if (run->start > run->from)
      pva_facts_number(facts, _("Wait before it"), trace->unit, run->start - run->from);
  }
  const GArray *listed = pva_report_listed_runs(report);
  for (guint i = 0; i < listed->len; i++) {
    const PvaRun *run = &g_array_index(listed, PvaRun, i);
    if (run->id == id && run->n_steps != PVA_MISSING)
      pva_facts_number(facts, _("Steps"), PVA_UNIT_COUNT, run->n_steps);
    if (run->id == id && run->host_microseconds != PVA_MISSING)
      pva_facts_number(facts, _("Time by the host’s clock"), PVA_UNIT_NANOSECONDS,
                       pva_multiply(run->host_microseconds, 1000));
  }
  guint n_parameters = 0;
  for (guint i = 0; i < overview->options->len; i++) {
    const PvaOption *option = &g_array_index(overview->options, PvaOption, i);
    if (option->kind != PVA_OPTION_EXECUTION || option->run != id)
      continue;
    if (n_parameters++ == 0)
      pva_facts_heading(facts, _("Parameters"));
    pva_facts_text(facts, option->name, option->value);
  }
  return facts;
}

/* Returns FALSE if a counter overflowed. */
static gboolean describe_steps(PvaFacts *facts, const PvaSteps *steps, const PvaQuery *query) {
  const PvaEvent *first = pva_steps_event(steps, 0);
  const PvaAction *action = pva_event_action(steps->trace, first);
  gint64 from = first->from;
  gint64 to = first->to;
  gboolean overflowed = FALSE;
  for (guint i = 0; i < steps->events->len; i++) {
    const PvaEvent *event = pva_steps_event(steps, i);
    gboolean is_sync = pva_step_is_sync(pva_event_action(steps->trace, event)->kind);
    from = is_sync ? from : MIN(from, event->from);
    to = is_sync ? to : MAX(to, event->to);
    overflowed |= pva_event_overflowed(steps->trace, event);
  }
  pva_facts_heading(facts, "%s", steps->is_group ? _("Group") : _("Step"));
  g_autofree char *brief = steps->is_group ? NULL : shorten_name(steps->trace, action);
  PvaFact *name = pva_facts_text(facts, _("Name"),
                                 steps->is_group ? query->text
                                 : brief         ? brief
                                                 : pva_action_name(steps->trace, action));
  name->link = action->program != PVA_NONE ? PVA_LINK(PROGRAM, action->program) : PVA_NO_LINK;
  if (steps->is_group)
    pva_facts_number(facts, _("Steps"), PVA_UNIT_COUNT, steps->events->len);
  else
    pva_facts_text(facts, _("Kind"), pva_ink_title(pva_action_ink(action)))->ink = pva_action_ink(action);
  pva_facts_text(facts, _("Lane"), steps->lane->title);
  pva_facts_number(facts, _("Start"), steps->trace->unit, from);
  if (overflowed) {
    pva_facts_text(facts, _("Cycles"), _("Not known: the cycle counter overflowed"))->ink = PVA_INK_WARNING;
    return FALSE;
  }
  const guint32 *events = (const guint32 *)steps->events->data;
  gint64 work = steps->is_group ? pva_group_work(steps->trace, steps->lane,
                                                 (PvaRange){events[0], events[steps->events->len - 1] + 1})
                                : to - from;
  describe_time(facts, steps->report, steps->trace, find_run(steps->trace, first->step), work);
  if (work < to - from)
    pva_facts_number(facts, _("Waiting, besides"), steps->trace->unit, to - from - work);
  return TRUE;
}

static gboolean describe_tiles(PvaFacts *facts, const PvaSteps *steps, GCancellable *cancellable, GError **error) {
  guint syncs = 1U << PVA_INK_SYNC | 1U << PVA_INK_SYNC_EXTERNAL;
  g_autofree gint64 *cycles = g_new0(gint64, steps->n_tiles);
  if (!pva_steps_sum_cycles(steps, steps->is_group ? ~syncs : G_MAXUINT, cycles, cancellable, error))
    return FALSE;
  gboolean is_sync = pva_step_is_sync(pva_event_action(steps->trace, pva_steps_event(steps, 0))->kind);
  Spread spread = spread_of(cycles, steps->n_tiles);
  guint32 top = steps->first_tile + spread.top;
  pva_facts_heading(facts, "%s", steps->is_group ? _("Tiles, without syncs") : _("Tiles"));
  pva_facts_number(facts, _("Taking part"), PVA_UNIT_COUNT, spread.n_active);
  guint32 n_as_slow = 0;
  for (guint32 tile = 0; tile < steps->n_tiles; tile++)
    n_as_slow += cycles[tile] > 0 && pva_is_as_slow(cycles[tile], spread.max);
  pva_facts_number(facts, is_sync ? _("Longest wait") : _("Most cycles"), PVA_UNIT_CYCLES, spread.max);
  pva_facts_number(facts, _("Tiles within 1 percent of that"), PVA_UNIT_COUNT, n_as_slow);
  if (n_as_slow <= PVA_MAX_SLOW_TILES)
    pva_facts_number(facts, is_sync ? _("Tile that waited longest") : _("Slowest tile"), PVA_UNIT_ID, top)->link =
        PVA_LINK(TILE, top);
  pva_facts_number(facts, _("Mean cycles"), PVA_UNIT_CYCLES, spread.sum / MAX(spread.n_active, 1));
  if (is_sync)
    return TRUE;
  g_autofree gint64 *estimates = pva_steps_sum_figure(steps, PVA_FIGURE_ESTIMATED_CYCLES, cancellable);
  if (spread_of(estimates, steps->n_tiles).max > 0)
    pva_facts_number(facts, _("Estimated cycles"), PVA_UNIT_CYCLES, spread_of(estimates, steps->n_tiles).max);
  pva_facts_number(facts, _("Tile balance"), PVA_UNIT_RATIO,
                   pva_ratio(spread.sum, pva_multiply(spread.max, steps->n_tiles)));
  pva_facts_number(facts, _("Active tile balance"), PVA_UNIT_RATIO,
                   pva_ratio(spread.sum, pva_multiply(spread.max, spread.n_active)));
  return TRUE;
}

static void describe_loads(PvaFacts *facts, const PvaSteps *steps, GCancellable *cancellable) {
  g_autofree gint64 *flops =
      pva_report_has(steps->report, PVA_HAS_FLOPS) ? pva_steps_sum_figure(steps, PVA_FIGURE_FLOPS, cancellable) : NULL;
  if (spread_of(flops, steps->n_tiles).sum > 0)
    pva_facts_number(facts, _("FLOPs"), PVA_UNIT_FLOPS, spread_of(flops, steps->n_tiles).sum);
  g_autofree gint64 *sent = pva_steps_sum_figure(steps, PVA_FIGURE_BYTES_SENT, cancellable);
  g_autofree gint64 *received = pva_steps_sum_figure(steps, PVA_FIGURE_BYTES_RECEIVED, cancellable);
  if (!sent || !received)
    return;
  pva_facts_heading(facts, _("Data"));
  pva_facts_number(facts, _("Sent"), PVA_UNIT_BYTES, spread_of(sent, steps->n_tiles).sum);
  pva_facts_number(facts, _("Received"), PVA_UNIT_BYTES, spread_of(received, steps->n_tiles).sum);
  for (guint32 tile = 0; tile < steps->n_tiles; tile++)
    sent[tile] = pva_add(sent[tile], received[tile]);
  Spread moved = spread_of(sent, steps->n_tiles);
  if (moved.max > 0)
    pva_facts_number(facts, _("Data balance"), PVA_UNIT_RATIO,
                     pva_ratio(moved.sum, pva_multiply(moved.max, steps->n_tiles)));
}

static gboolean describe_blame(PvaFacts *facts, const PvaSteps *steps, GError **error) {
  PvaStepKind kind = pva_event_action(steps->trace, pva_steps_event(steps, 0))->kind;
  PvaBlame blame = {PVA_NONE};
  if (pva_step_is_barrier(kind) &&
      !pva_blame_sync(steps->report, steps->lane, 0, g_array_index(steps->events, guint32, 0), &blame, error))
    return FALSE;
  if (blame.tile == PVA_NONE)
    return TRUE;
  const PvaEvent *holder = pva_lane_event(steps->lane, blame.event);
  pva_facts_heading(facts, _("What this sync waited for"));
  if (blame.counts[PVA_CAUSE_SLOW_TILES] > 0)
    pva_facts_number(facts, _("Tile"), PVA_UNIT_ID, blame.tile)->link = PVA_LINK(TILE, blame.tile);
  else if (blame.saving > 0)
    pva_facts_number(facts, _("Tiles that are as slow"), PVA_UNIT_COUNT, blame.counts[PVA_CAUSE_UNEVEN]);
  if (blame.counts[PVA_CAUSE_IDLE_TILES] > 0)
    pva_facts_number(facts, _("Idle tiles"), PVA_UNIT_COUNT, blame.counts[PVA_CAUSE_IDLE_TILES]);
  pva_facts_text(facts, _("Held by"), pva_action_name(steps->trace, pva_event_action(steps->trace, holder)))->link =
      PVA_LINK_ON(TRACE_STEP, holder->step, blame.counts[PVA_CAUSE_SLOW_TILES] > 0 ? blame.tile : steps->first_tile);
  pva_facts_number(facts, _("Cycles to save"), PVA_UNIT_CYCLES, blame.saving);
  return TRUE;
}

static void describe_flows(PvaFacts *facts, const PvaSteps *steps) {
  const PvaTrace *trace = steps->trace;
  guint32 step = pva_steps_event(steps, 0)->step;
  for (guint i = 0, n_listed = 0; i < trace->flows->len && n_listed < MAX_FLOWS_LISTED; i++) {
    PvaStepFlow flow = g_array_index(trace->flows, PvaStepFlow, i);
    if (flow.from != step && flow.to != step)
      continue;
    guint32 other = flow.to == step ? flow.from : flow.to;
    const PvaAction *action = pva_step_action(trace, other);
    pva_facts_text(facts, flow.to == step ? _("Launched by") : _("Launches"), pva_action_name(trace, action))->link =
        PVA_LINK(TRACE_STEP, other);
    n_listed++;
  }
}

static void describe_arguments(PvaFacts *facts, const PvaSteps *steps) {
  const PvaTrace *trace = steps->trace;
  PvaArgument list[PVA_MAX_ARGUMENTS];
  guint n = pva_arguments_list(&trace->arguments, pva_step_argument_row(trace, pva_steps_event(steps, 0)->step), list);
  if (n > 0)
    pva_facts_heading(facts, _("Arguments"));
  for (guint i = 0; i < n; i++) {
    g_autofree char *text = pva_argument_text(trace->strings, list[i]);
    const char *key = pva_strings_get(trace->strings, list[i].key);
    pva_facts_text(facts, key, text)->link = g_strv_contains(pva_source_arguments, key)
                                                 ? PVA_LINK(STEP_SOURCE, pva_steps_event(steps, 0)->step)
                                                 : PVA_NO_LINK;
  }
}

static void describe_long_name(PvaFacts *facts, const PvaSteps *steps) {
  const PvaAction *action = pva_event_action(steps->trace, pva_steps_event(steps, 0));
  g_autofree char *brief = steps->is_group ? NULL : shorten_name(steps->trace, action);
  if (!brief)
    return;
  pva_facts_heading(facts, _("Full name"));
  pva_facts_text(facts, NULL, pva_action_name(steps->trace, action));
}

/* Of a group, that of the step which the subject names: its longest. */
static void describe_origin(PvaFacts *facts, const PvaSteps *steps, const PvaQuery *query) {
  const PvaPrograms *programs = pva_report_programs(steps->report, NULL);
  const PvaAction *action = pva_step_action(steps->trace, query->subject.id);
  const PvaProgram *program = pva_programs_get(programs, action->program);
  if (!program)
    return;
  guint32 context = program->compute_set != PVA_NONE ? programs->compute_sets[program->compute_set].context : 0;
  pva_facts_heading(facts, "%s", steps->is_group ? _("Program of its longest step") : _("Program"));
  pva_facts_text(facts, _("Type"), pva_programs_type_name(programs, action->program))->link =
      PVA_LINK(PROGRAM, action->program);
  pva_debug_describe(steps->report, context ? context : program->context, facts);
}

PvaFacts *pva_step_facts(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  if (query->subject.kind == PVA_LINK_RUN)
    return describe_run(report, query->subject.id, error);
  g_auto(PvaSteps) steps = {0};
  if (!pva_steps_init(&steps, report, query, error))
    return NULL;
  g_autoptr(PvaFacts) facts = pva_facts_new();
  if (describe_steps(facts, &steps, query) && steps.lane->has_tiles &&
      (!describe_tiles(facts, &steps, cancellable, error) || !describe_blame(facts, &steps, error)))
    return NULL;
  describe_flows(facts, &steps);
  if (steps.lane->device != PVA_NONE && steps.lane->tile == PVA_NONE)
    describe_loads(facts, &steps, cancellable);
  describe_origin(facts, &steps, query);
  describe_arguments(facts, &steps);
  describe_long_name(facts, &steps);
  return g_steal_pointer(&facts);
}
