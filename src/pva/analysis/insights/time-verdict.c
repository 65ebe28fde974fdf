#include "pva/analysis/insights/advice-balance.h"
#include "pva/analysis/insights/device-verdict.h"
#include "pva/analysis/insights/mapping.h"
#include "pva/analysis/insights/pipeline-verdict.h"
#include "pva/analysis/trace/exclusive-time.h"
#include "pva/analysis/trace/selection.h"
#include "pva/analysis/trace/stats.h"

#define N_LONGEST 6
#define N_PROGRAMS_NAMED 3
#define MAX_NAME_LENGTH 120
/* The part of the time below which external sync gets no sentence. */
#define LEAST_EXTERNAL_SYNC 20

/* Each moment of a lane counts for one step. */
typedef struct {
  gint64 time;
  gint64 longest; /* the stretch that `link` leads to */
  PvaLink link;
  guint32 action;
} Spent;

typedef struct {
  PvaReport *report;
  const PvaTrace *trace;
  const PvaRunSpan *run;
  const PvaLane *lane;
  guint32 tiles_per_device;
  guint n_lanes;
  Spent *by_action;
  Spent by_kind[PVA_N_STEP_KINDS];
  gint64 all;
  gboolean has_overflow;
} Tally;

static void add_stretch(gpointer data, const PvaEvent *event, gint64 time) {
  Tally *tally = data;
  tally->has_overflow |= pva_event_overflowed(tally->trace, event);
  /* In a bulk-synchronous run, the last tiles may still be in the dispatch when the first have started. */
  if (pva_event_overflowed(tally->trace, event) ||
      (tally->lane->is_nested && !pva_run_has_step(tally->run, event->step)) ||
      pva_action_runs_elsewhere(tally->report, pva_event_action(tally->trace, event)))
    return;
  guint32 action = pva_event_action_id(tally->trace, event);
  Spent *both[] = {&tally->by_action[action], &tally->by_kind[pva_trace_action(tally->trace, action)->kind]};
  for (guint i = 0; i < G_N_ELEMENTS(both); i++) {
    both[i]->time = pva_add(both[i]->time, time);
    if (time > both[i]->longest)
      *both[i] = (Spent){both[i]->time, time, pva_event_link(tally->lane, event, tally->tiles_per_device), action};
  }
  tally->all = pva_add(tally->all, time);
}

static int longest_first(gconstpointer a, gconstpointer b, gpointer data) {
  return PVA_COMPARE(((const Spent *)b)->time, ((const Spent *)a)->time);
}

static const char *name_of(const Tally *tally, const Spent *spent) {
  return pva_action_name(tally->trace, pva_trace_action(tally->trace, spent->action));
}

static const Spent *longest_of_kind(const Tally *tally, PvaStepKind kind) {
  for (guint i = 0; i < tally->trace->actions->len && tally->by_action[i].time > 0; i++)
    if (pva_trace_action(tally->trace, tally->by_action[i].action)->kind == kind)
      return &tally->by_action[i];
  return NULL;
}

/* "A run of train takes 715 k cycles (387 µs)" */
static const char *write_length(PvaTimeVerdict *verdict, const Tally *tally) {
  PvaStory *story = &verdict->story;
  gint64 nanoseconds = pva_trace_nanoseconds(tally->trace, tally->report, verdict->time);
  const char *time = pva_story_text(story, "%s", pva_amount(story->unit, verdict->time).text);
  if (nanoseconds != PVA_MISSING)
    time = pva_story_text(story, "%s (%s)", time, pva_short(PVA_UNIT_NANOSECONDS, nanoseconds).text);
  if (tally->has_overflow)
    time = pva_story_text(story, _("at least %s"), time);
  if (!verdict->run)
    return pva_story_text(story, _("The trace lasts %s"), time);
  const char *program = pva_report_runs(tally->report, NULL)->groups->len > 1 ? verdict->run->program_name : NULL;
  if (pva_report_run_choice(tally->report) < PVA_TYPICAL_RUN)
    return program ? pva_story_text(story, _("Run %u, of %s, takes %s"), verdict->run->id, program, time)
                   : pva_story_text(story, _("Run %u takes %s"), verdict->run->id, time);
  return program ? pva_story_text(story, _("A run of %s takes %s"), program, time)
                 : pva_story_text(story, _("A run takes %s"), time);
}

static void say_spread(PvaStory *story, const PvaRuns *runs, const PvaRunSpan *run) {
  const PvaRunGroup *group = run ? pva_runs_group_of(runs, run) : NULL;
  if (!group || group->n_runs == 1)
    return;
  gboolean follows = story->findings->len == 0; /* directly on the headline */
  PvaText count = pva_exact(PVA_UNIT_COUNT, group->n_runs);
  PvaText shortest = pva_short(story->unit, pva_run_time(group->shortest));
  PvaText longest = pva_amount(story->unit, pva_run_time(group->longest));
  if (pva_run_time(group->shortest) == pva_run_time(group->longest))
    pva_story_say(story, PVA_LINK(RUN, run->id), _("Each of the %s runs of this program takes just as long."),
                  count.text);
  else
    pva_story_say(story, PVA_LINK(RUN, group->typical->id),
                  run == group->typical && follows ? _("That is run %u, the median of %s runs that take from %s to %s.")
                                                   : _("Run %u is the median of %s runs that take from %s to %s."),
                  group->typical->id, count.text, shortest.text, longest.text);
}

static void say_apart(PvaStory *story, const Tally *tally, const PvaRuns *runs, const PvaRunSpan *run) {
  const PvaTrace *trace = tally->trace;
  if (!run) {
    pva_story_say(story, PVA_NO_LINK,
                  _("The report does not say where its runs start and end, so this includes any wait between them."));
    return;
  }
  for (guint i = 0, n_named = 0; i < runs->groups->len && n_named < N_PROGRAMS_NAMED; i++) {
    const PvaRunGroup *group = pva_runs_group(runs, i);
    if (group->typical->program == run->program)
      continue;
    const char *name = group->name ? group->name : _("another program");
    PvaText time = pva_amount(story->unit, group->time);
    if (group->n_runs == 1)
      pva_story_say(story, PVA_LINK(RUN, group->typical->id), _("Not counted: a run of %s, which takes %s."), name,
                    time.text);
    else
      pva_story_say(story, PVA_LINK(RUN, group->typical->id), _("Not counted: %u runs of %s, which take %s in all."),
                    group->n_runs, name, time.text);
    n_named++;
  }
  gint64 waiting = trace->duration - runs->time;
  if (waiting > 0)
    pva_story_say(story, PVA_NO_LINK,
                  pva_report_target(tally->report)->device.kind != PVA_DEVICE_IPU
                      ? _("Not counted: %s before, between and after the runs, or %s of the trace.")
                      : _("Not counted: %s before and between runs, or %s of the trace, in which the IPU waits to be "
                          "told what to run."),
                  pva_amount(story->unit, waiting).text, PVA_PERCENT(waiting, trace->duration));
}

static void say_largest_use(PvaTimeVerdict *verdict, const Tally *tally) {
  const struct {
    PvaStepKind kinds[2];
    const char *headline;
  } uses[] = {
      {{PVA_STEP_COMPUTE, PVA_STEP_COMPUTE}, _("%s, %s of it computing")},
      {{PVA_STEP_INTERNAL_EXCHANGE, PVA_STEP_GLOBAL_EXCHANGE}, _("%s, %s of it exchanging data")},
      {{PVA_STEP_STREAM_COPY, PVA_STEP_STREAM_COPY_END}, _("%s, %s of it in stream copies")},
      {{PVA_STEP_STREAM_COPY_BEGIN, PVA_STEP_EXTERNAL_SYNC},
       tally->n_lanes > 1 ? _("%s, %s of it waiting for the host or another IPU")
                          : _("%s, %s of it waiting for the host")},
      {{PVA_STEP_SYNC, PVA_STEP_SYNC_ANS}, _("%s, %s of it in syncs")},
  };
  PvaStory *story = &verdict->story;
  const Spent *longest = NULL;
  gint64 most = -1;
  for (guint i = 0; i < G_N_ELEMENTS(uses); i++) {
    const Spent *first = &tally->by_kind[uses[i].kinds[0]];
    const Spent *second = &tally->by_kind[uses[i].kinds[1]];
    gint64 time = pva_add(first->time, first == second ? 0 : second->time);
    if (time <= most)
      continue;
    most = time;
    longest = first == second ? NULL : first->longest >= second->longest ? first : second;
    story->headline =
        pva_story_text(story, uses[i].headline, write_length(verdict, tally), PVA_PERCENT(time, tally->all));
  }
  say_spread(story, pva_report_runs(tally->report, NULL), verdict->run);
  if (longest)
    pva_story_say(story, longest->link, _("The longest stretch of that is %s, in %s. Computing takes %s."),
                  pva_amount(story->unit, longest->longest).text, name_of(tally, longest),
                  PVA_PERCENT(tally->by_kind[PVA_STEP_COMPUTE].time, tally->all));
}

static void say_kinds(PvaTimeVerdict *verdict, const Tally *tally) {
  PvaStory *story = &verdict->story;
  Spent kinds[PVA_N_STEP_KINDS];
  memcpy(kinds, tally->by_kind, sizeof kinds);
  g_qsort_with_data(kinds, PVA_N_STEP_KINDS, sizeof(Spent), longest_first, NULL);
  for (guint i = 0; i < PVA_N_STEP_KINDS && kinds[i].time > 0; i++) {
    const PvaStepKindInfo *kind = &pva_step_kinds[pva_trace_action(tally->trace, kinds[i].action)->kind];
    pva_story_add_share(story, (PvaShare){_(kind->title), kinds[i].time / tally->n_lanes, kind->ink, kinds[i].link});
  }
  story->caption =
      tally->n_lanes > 1
          ? pva_story_text(story, _("Elapsed cycles, by the step in progress: the mean of %u IPUs"), tally->n_lanes)
          : _("Elapsed cycles, by the step in progress");
  say_largest_use(verdict, tally);
  const Spent *external = &tally->by_kind[PVA_STEP_EXTERNAL_SYNC];
  if (tally->n_lanes > 1 && external->time > tally->all / LEAST_EXTERNAL_SYNC)
    pva_story_say(story, external->link,
                  _("External sync, in which an IPU waits for the other IPUs, takes %s of the time."),
                  PVA_PERCENT(external->time, tally->all));
  pva_say_pipeline(tally->report, verdict);
  const Spent *heaviest = longest_of_kind(tally, PVA_STEP_COMPUTE);
  if (heaviest)
    pva_story_say(story, heaviest->link, _("The heaviest compute step is %s, with %s of all computing."),
                  name_of(tally, heaviest), PVA_PERCENT(heaviest->time, tally->by_kind[PVA_STEP_COMPUTE].time));
}

/* A GPU kernel's name can be a whole C++ signature. */
static const char *shorten(PvaStory *story, const char *name) {
  if (g_utf8_strlen(name, -1) <= MAX_NAME_LENGTH)
    return name;
  return pva_story_text(story, "%.*s…", (int)(g_utf8_offset_to_pointer(name, MAX_NAME_LENGTH) - name), name);
}

typedef struct {
  gint64 time;
  guint n_actions;
  PvaLink link; /* to the longest of them */
} Namesakes;

/* A kernel's or an instruction's own name, without the number that XLA appends. */
static char *stem_of(const PvaTrace *trace, const PvaAction *action) {
  const char *label = pva_strings_get(trace->strings, action->label);
  const char *dot = strrchr(label, '.');
  return dot && dot[1] && dot[1 + strspn(dot + 1, "0123456789")] == 0 ? g_strndup(label, dot - label) : g_strdup(label);
}

/* In a deep model every layer has its own copy of an operation, and none of them stands out. */
static void say_namesakes(PvaStory *story, const Tally *tally) {
  g_autoptr(GHashTable) groups = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  const Namesakes *largest = NULL;
  const char *name = NULL;
  for (guint i = 0; i < tally->trace->actions->len && tally->by_action[i].time > 0; i++) {
    const PvaAction *action = pva_trace_action(tally->trace, tally->by_action[i].action);
    if (!action->label || action->kind != PVA_STEP_COMPUTE)
      continue;
    g_autofree char *stem = stem_of(tally->trace, action);
    if (!g_hash_table_contains(groups, stem))
      g_hash_table_insert(groups, g_strdup(stem),
                          g_memdup2(&(Namesakes){.link = tally->by_action[i].link}, sizeof(Namesakes)));
    gpointer key, value;
    g_hash_table_lookup_extended(groups, stem, &key, &value);
    Namesakes *group = value;
    group->time = pva_add(group->time, tally->by_action[i].time);
    group->n_actions++;
    if (!largest || group->time > largest->time) {
      largest = group;
      name = key;
    }
  }
  if (largest && largest->time / 2 > tally->by_action[0].time)
    pva_story_say(story, largest->link, _("Together, the %u operations named %s take %s."), largest->n_actions,
                  shorten(story, name), PVA_PERCENT(largest->time, tally->all));
}

/* Whether the run is itself one of the marked iterations, as PyTorch's are. */
static gboolean is_marked(const PvaTrace *trace, const PvaRunSpan *run) {
  return run->id < trace->iterations->len &&
         g_array_index(trace->iterations, PvaIteration, run->id).step == run->steps.first;
}

static void say_steps(PvaTimeVerdict *verdict, const Tally *tally) {
  PvaStory *story = &verdict->story;
  const char *length = story->headline = write_length(verdict, tally);
  guint32 slowest;
  gboolean is_waiting = pva_say_collectives(tally->report, story, &slowest);
  pva_say_iteration(tally->report, verdict, slowest);
  gboolean is_of_step = verdict->iteration.device && verdict->iteration.source == PVA_ITERATIONS_MARKED;
  if (slowest != PVA_NONE)
    story->headline = pva_story_text(story, _("%s, while the others wait for device %u"), story->headline, slowest);
  if (verdict->run && is_of_step && !is_marked(tally->trace, verdict->run))
    pva_story_say(story, PVA_LINK(RUN, verdict->run->id), _("%s."), length);
  if (!is_of_step || (verdict->run && !is_marked(tally->trace, verdict->run)))
    say_spread(story, pva_report_runs(tally->report, NULL), verdict->run);
  story->caption = pva_story_text(
      story, ngettext("Self time on %u lane", "Self time, summed over %u lanes", tally->n_lanes), tally->n_lanes);
  for (guint i = 0; i < MIN(N_LONGEST, tally->trace->actions->len) && tally->by_action[i].time > 0; i++) {
    const Spent *spent = &tally->by_action[i];
    pva_story_add_share(story,
                        (PvaShare){shorten(story, name_of(tally, spent)), spent->time, PVA_INK_NTH(i), spent->link,
                                   pva_action_origin(tally->report, spent->action, story->strings)});
  }
  PvaShare first = *pva_story_share(story, 0);
  /* A collective that waits is not the cause. */
  if (!is_waiting || pva_trace_action(tally->trace, tally->by_action[0].action)->kind != PVA_STEP_GLOBAL_EXCHANGE)
    pva_story_say(story, first.link, _("%s takes the most: %s of all self time."),
                  first.origin.scope && !strstr(first.name, first.origin.scope)
                      ? pva_story_text(story, "%s (%s)", first.name, first.origin.scope)
                      : first.name,
                  PVA_PERCENT(first.value, tally->all));
  say_namesakes(story, tally);
  pva_story_add_share(story,
                      (PvaShare){_("All others"), tally->all - pva_story_total(story), PVA_INK_NTH(13), PVA_NO_LINK});
}

static void free_verdict(gpointer data) {
  PvaTimeVerdict *verdict = data;
  g_array_unref(verdict->advice.items);
  pva_story_clear(&verdict->story);
  g_free(verdict);
}

static void free_tally(Tally *tally) {
  g_free(tally->by_action);
  g_free(tally);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tally, free_tally)

static Tally *new_tally(PvaReport *report) {
  const PvaTrace *trace = pva_report_trace(report, NULL);
  Tally *tally = g_new(Tally, 1);
  *tally = (Tally){report, trace, pva_report_judged_run(report),
                   .tiles_per_device = pva_report_target(report)->tiles_per_device,
                   .by_action = g_new0(Spent, trace->actions->len + 1)};
  return tally;
}

/* What the headline speaks of: the run, or else the typical marked step, or else the whole trace. */
static PvaInterval judged_range(const Tally *tally) {
  PvaTypicalIteration iteration;
  if (tally->run)
    return (PvaInterval){tally->run->start, tally->run->to};
  if (tally->trace->iterations->len > 0 && pva_find_typical_iteration(tally->report, &iteration) &&
      iteration.source == PVA_ITERATIONS_MARKED)
    return (PvaInterval){iteration.typical.from, iteration.typical.to};
  return (PvaInterval){0, tally->trace->duration};
}

static gpointer build_tally(PvaReport *report, GError **error) {
  g_autoptr(Tally) tally = new_tally(report);
  const PvaTrace *trace = tally->trace;
  PvaInterval range = judged_range(tally);
  for (guint i = 0; i < trace->lanes->len; i++) {
    if (g_cancellable_set_error_if_cancelled(pva_report_cancellable(report), error))
      return NULL;
    pva_report_set_progress(report, (double)i / trace->lanes->len);
    tally->lane = pva_trace_lane(trace, i);
    /* The host's lanes come last, and count only where there are no others. */
    if (tally->lane->device == PVA_NONE && pva_trace_lane(trace, 0)->device != PVA_NONE)
      continue;
    gint64 before = tally->all;
    pva_lane_divide_time(trace, tally->lane, range.from, range.to, add_stretch, tally);
    tally->n_lanes += tally->all > before;
  }
  g_qsort_with_data(tally->by_action, (int)trace->actions->len, sizeof(Spent), longest_first, NULL);
  return g_steal_pointer(&tally);
}

static gpointer serialize_tally(PvaIndex *index, PvaReport *report, gpointer part) {
  Tally *tally = part ? part : new_tally(report);
  PVA_INDEX_COLUMN(index, tally->by_action, tally->trace->actions->len);
  PVA_INDEX_VALUE(index, tally->by_kind);
  PVA_INDEX_VALUE(index, tally->all);
  PVA_INDEX_VALUE(index, tally->n_lanes);
  PVA_INDEX_VALUE(index, tally->has_overflow);
  return tally;
}

static gpointer load_verdict(PvaReport *report, GError **error) {
  static const PvaIndexedPart part = {"run-time", build_tally, serialize_tally, (GDestroyNotify)free_tally};
  const PvaTrace *trace = pva_report_trace(report, error);
  const PvaRuns *runs = trace ? pva_report_runs(report, error) : NULL;
  if (!runs)
    return NULL;
  const PvaRunSpan *run = pva_report_judged_run(report);
  g_autoptr(Tally) tally = pva_report_load_variant(report, &part, pva_run_variant(run).text, error);
  if (!tally)
    return NULL;
  PvaTimeVerdict *verdict = g_new(PvaTimeVerdict, 1);
  *verdict =
      (PvaTimeVerdict){.run = run, .time = run ? pva_run_time(run) : trace->duration, .balance_saving = PVA_MISSING};
  pva_story_init(&verdict->story, trace->unit);
  verdict->advice =
      (PvaAdviceList){g_array_new(FALSE, FALSE, sizeof(PvaAdvice)), _("What the tiles wait for"), .unit = trace->unit};
  if (tally->all == 0)
    verdict->story.headline = _("No step of the model ran in this trace");
  else if (pva_trace_lane(trace, 0)->is_nested)
    say_steps(verdict, tally);
  else
    say_kinds(verdict, tally);
  if (trace->has_tiles)
    pva_advise_on_balance(report, verdict);
  pva_say_mapping(report, &verdict->story);
  if (run || !verdict->iteration.device || verdict->iteration.source != PVA_ITERATIONS_MARKED)
    say_apart(&verdict->story, tally, runs, run);
  if (trace->note)
    pva_story_say(&verdict->story, PVA_NO_LINK, "%s", trace->note);
  if (!g_cancellable_set_error_if_cancelled(pva_report_cancellable(report), error))
    return verdict;
  free_verdict(verdict);
  return NULL;
}

const PvaTimeVerdict *pva_report_time_verdict(PvaReport *report, GError **error) {
  static const PvaPart part = {N_("Working out where the time goes"), load_verdict, free_verdict};
  return pva_report_get(report, &part, error);
}
