#include "pva/analysis/insights/pace-balance.h"
#include "pva/analysis/trace/scope.h"
#include "pva/analysis/trace/stats.h"
#include "pva/analysis/trace/sweep.h"
#include "pva/model/index.h"
#include "pva/model/programs.h"

#define N_LONGEST 6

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
  const PvaLane *lane;
  guint32 tiles_per_ipu;
  guint n_lanes;
  Spent *by_action;
  Spent by_kind[PVA_N_STEP_KINDS];
  gint64 all;
} Tally;

static void add_stretch(gpointer data, const PvaEvent *event, gint64 time) {
  Tally *tally = data;
  if (pva_event_overflowed(tally->trace, event) ||
      pva_action_runs_elsewhere(tally->report, pva_event_action(tally->trace, event)))
    return;
  guint32 action = pva_event_action_id(tally->trace, event);
  Spent *both[] = {&tally->by_action[action], &tally->by_kind[pva_trace_action(tally->trace, action)->kind]};
  for (guint i = 0; i < G_N_ELEMENTS(both); i++) {
    both[i]->time = pva_add(both[i]->time, time);
    if (time > both[i]->longest)
      *both[i] = (Spent){both[i]->time, time, pva_event_link(tally->lane, event, tally->tiles_per_ipu), action};
  }
  tally->all = pva_add(tally->all, time);
}

static int longest_first(gconstpointer a, gconstpointer b, gpointer data) {
  return PVA_COMPARE(((const Spent *)b)->time, ((const Spent *)a)->time);
}

PvaOrigin pva_pace_origin(PvaReport *report, PvaPace *pace, guint32 action) {
  const PvaAction *found = pva_trace_action(pva_report_trace(report, NULL), action);
  const PvaProgram *program = pva_programs_get(pva_report_programs(report, NULL), found->program);
  return pva_origin_of(pva_report_debug(report, NULL), program ? program->context : 0, pace->story.strings);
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

static const char *tell_duration(PvaReport *report, PvaPace *pace, const PvaTrace *trace) {
  gint64 nanoseconds = pva_trace_nanoseconds(trace, report, trace->duration);
  PvaText amount = pva_amount(trace->unit, trace->duration);
  return nanoseconds == PVA_MISSING
             ? pva_story_text(&pace->story, "%s", amount.text)
             : pva_story_text(&pace->story, "%s (%s)", amount.text, pva_short(PVA_UNIT_NANOSECONDS, nanoseconds).text);
}

static void tell_kinds(PvaReport *report, PvaPace *pace, const Tally *tally) {
  PvaStory *story = &pace->story;
  Spent kinds[PVA_N_STEP_KINDS];
  memcpy(kinds, tally->by_kind, sizeof kinds);
  g_qsort_with_data(kinds, PVA_N_STEP_KINDS, sizeof(Spent), longest_first, NULL);
  for (guint i = 0; i < PVA_N_STEP_KINDS && kinds[i].time > 0; i++) {
    const PvaStepKindInfo *kind = &pva_step_kinds[pva_trace_action(tally->trace, kinds[i].action)->kind];
    pva_story_add_share(story, (PvaShare){_(kind->title), kinds[i].time / tally->n_lanes, kind->ink, kinds[i].link});
  }
  story->caption = tally->n_lanes > 1
                       ? pva_story_text(story, _("Cycles by kind of step, the mean of %u IPUs"), tally->n_lanes)
                       : _("Cycles by kind of step");

  const char *duration = tell_duration(report, pace, tally->trace);
  const Spent *begin = &tally->by_kind[PVA_STEP_STREAM_COPY_BEGIN];
  const Spent *external = &tally->by_kind[PVA_STEP_EXTERNAL_SYNC];
  gint64 waiting = pva_add(begin->time, external->time);
  if (waiting > tally->all / 2) {
    const Spent *wait = begin->longest > external->longest ? begin : external;
    story->headline = pva_story_text(story,
                                     tally->n_lanes > 1 ? _("Runs for %s, %s of it waiting for the host or another IPU")
                                                        : _("Runs for %s, %s of it waiting for the host"),
                                     duration, PVA_PERCENT(waiting, tally->all));
    pva_story_say(story, wait->link, _("The longest wait is %s, in %s."), pva_amount(story->unit, wait->longest).text,
                  name_of(tally, wait));
  } else {
    story->headline = pva_story_text(story, _("Runs for %s, %s of it computing"), duration,
                                     PVA_PERCENT(tally->by_kind[PVA_STEP_COMPUTE].time, tally->all));
  }
  const Spent *heaviest = longest_of_kind(tally, PVA_STEP_COMPUTE);
  if (heaviest)
    pva_story_say(story, heaviest->link, _("The heaviest compute step is %s, with %s of all computing."),
                  name_of(tally, heaviest), PVA_PERCENT(heaviest->time, tally->by_kind[PVA_STEP_COMPUTE].time));
}

static void tell_steps(PvaReport *report, PvaPace *pace, const Tally *tally) {
  PvaStory *story = &pace->story;
  story->headline = pva_story_text(story, _("The trace lasts %s"), tell_duration(report, pace, tally->trace));
  story->caption = pva_story_text(
      story, ngettext("Self time on %u lane", "Self time, summed over %u lanes", tally->n_lanes), tally->n_lanes);
  for (guint i = 0; i < MIN(N_LONGEST, tally->trace->actions->len) && tally->by_action[i].time > 0; i++) {
    const Spent *spent = &tally->by_action[i];
    pva_story_add_share(story, (PvaShare){name_of(tally, spent), spent->time, PVA_INK_NTH(i), spent->link,
                                          pva_pace_origin(report, pace, spent->action)});
  }
  PvaShare first = *pva_story_share(story, 0);
  pva_story_say(story, first.link, _("%s takes the most: %s of the time in which something runs."),
                first.origin.scope && !strstr(first.name, first.origin.scope)
                    ? pva_story_text(story, "%s (%s)", first.name, first.origin.scope)
                    : first.name,
                PVA_PERCENT(first.value, tally->all));
  pva_story_add_share(
      story, (PvaShare){_("All other steps"), tally->all - pva_story_total(story), PVA_INK_NTH(13), PVA_NO_LINK});
}

static void free_pace(gpointer data) {
  PvaPace *pace = data;
  g_array_unref(pace->advice.items);
  pva_story_clear(&pace->story);
  g_free(pace);
}

static void free_tally(Tally *tally) {
  g_free(tally->by_action);
  g_free(tally);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tally, free_tally)

static Tally *new_tally(PvaReport *report) {
  const PvaTrace *trace = pva_report_trace(report, NULL);
  Tally *tally = g_new(Tally, 1);
  *tally = (Tally){report, trace, .tiles_per_ipu = pva_report_target(report)->tiles_per_ipu,
                   .by_action = g_new0(Spent, trace->actions->len + 1)};
  return tally;
}

static gpointer build_tally(PvaReport *report, GError **error) {
  g_autoptr(Tally) tally = new_tally(report);
  const PvaTrace *trace = tally->trace;
  for (guint i = 0; i < trace->lanes->len; i++) {
    if (g_cancellable_set_error_if_cancelled(pva_report_cancellable(report), error))
      return NULL;
    pva_report_set_progress(report, (double)i / trace->lanes->len);
    tally->lane = pva_trace_lane(trace, i);
    if (tally->lane->ipu == PVA_NONE)
      continue;
    pva_lane_sweep(trace, tally->lane, 0, trace->duration, add_stretch, tally);
    tally->n_lanes++;
  }
  g_qsort_with_data(tally->by_action, (int)trace->actions->len, sizeof(Spent), longest_first, NULL);
  return g_steal_pointer(&tally);
}

static gpointer transfer_tally(PvaIndex *index, PvaReport *report, gpointer part) {
  Tally *tally = part ? part : new_tally(report);
  PVA_INDEX_COLUMN(index, tally->by_action, tally->trace->actions->len);
  PVA_INDEX_VALUE(index, tally->by_kind);
  PVA_INDEX_VALUE(index, tally->all);
  PVA_INDEX_VALUE(index, tally->n_lanes);
  return tally;
}

static gpointer load_pace(PvaReport *report, GError **error) {
  static const PvaIndexedPart part = {"pace", build_tally, transfer_tally, (GDestroyNotify)free_tally};
  const PvaTrace *trace = pva_report_trace(report, error);
  g_autoptr(Tally) tally = trace ? pva_report_load_indexed(report, &part, error) : NULL;
  if (!tally)
    return NULL;
  PvaPace *pace = g_new(PvaPace, 1);
  *pace = (PvaPace){.duration = trace->duration, .balance_saving = PVA_MISSING};
  pva_story_init(&pace->story, trace->unit);
  pace->advice = (PvaAdviceList){g_array_new(FALSE, FALSE, sizeof(PvaAdvice)), _("Tiles that the others wait for"),
                                 .unit = trace->unit};
  if (tally->all == 0)
    pace->story.headline = _("No step of the model ran in this trace");
  else if (trace->is_nested)
    tell_steps(report, pace, tally);
  else
    tell_kinds(report, pace, tally);
  if (trace->has_tiles)
    pva_pace_add_balance(report, pace);
  if (trace->note)
    pva_story_say(&pace->story, PVA_NO_LINK, "%s", trace->note);
  if (!g_cancellable_set_error_if_cancelled(pva_report_cancellable(report), error))
    return pace;
  free_pace(pace);
  return NULL;
}

const PvaPart pva_pace_part = {N_("Working out where the time goes"), load_pace, free_pace};

const PvaPace *pva_report_pace(PvaReport *report, GError **error) {
  return pva_report_get(report, &pva_pace_part, error);
}
