#include "pva/analysis/pipeline/schedule.h"

#include "pva/analysis/trace/exclusive-time.h"
#include "pva/analysis/trace/selection.h"

/* A forward pass alone is more than this part of a usual beat, and clearing the gradients less. */
#define LEAST_PART_OF_BEAT 8
/* An IPU with less than this part of the busiest one's work is no stage. */
#define LEAST_PART_OF_WORK 100

typedef struct {
  guint32 beat;
  gint64 work;
} Beat;

typedef struct {
  PvaTracedStage stage;
  GArray *beats; /* Beat */
  gint64 least_work;
  gint64 longest_step;
} Worker;

typedef struct {
  const PvaTrace *trace;
  const PvaLane *lane;
  guint32 tiles_per_device;
  const guint32 *beat_of_step;
  gint64 *work_by_action;
  Worker *worker;
  gint64 syncing; /* since the last step, and so for the next */
} Survey;

static void add_stretch(gpointer data, const PvaEvent *event, gint64 time) {
  Survey *survey = data;
  Worker *worker = survey->worker;
  PvaStepKind kind = pva_event_action(survey->trace, event)->kind;
  survey->syncing += kind == PVA_STEP_SYNC ? time : 0;
  if (kind > PVA_STEP_INTERNAL_EXCHANGE)
    return;
  time += survey->syncing;
  survey->syncing = 0;
  survey->work_by_action[pva_event_action_id(survey->trace, event)] += time;
  worker->stage.work += time;
  if (time > worker->longest_step) {
    worker->longest_step = time;
    worker->stage.link = pva_event_link(survey->lane, event, survey->tiles_per_device);
  }
  guint32 beat = survey->beat_of_step[event->step];
  if (worker->beats->len == 0 || g_array_index(worker->beats, Beat, worker->beats->len - 1).beat < beat)
    g_array_append_vals(worker->beats, &(Beat){beat}, 1);
  g_array_index(worker->beats, Beat, worker->beats->len - 1).work += time;
}

static int by_work(gconstpointer a, gconstpointer b) {
  return PVA_COMPARE(((const Beat *)a)->work, ((const Beat *)b)->work);
}

/* The usual beat is the median by work. */
static void find_first_beat(Worker *worker) {
  g_array_sort(worker->beats, by_work);
  gint64 sum = 0;
  for (guint i = 0; i < worker->beats->len && 2 * sum < worker->stage.work; i++) {
    sum += g_array_index(worker->beats, Beat, i).work;
    worker->least_work = g_array_index(worker->beats, Beat, i).work / LEAST_PART_OF_BEAT;
  }
  for (guint i = 0; i < worker->beats->len; i++)
    if (g_array_index(worker->beats, Beat, i).work >= worker->least_work)
      worker->stage.first_beat = MIN(worker->stage.first_beat, g_array_index(worker->beats, Beat, i).beat);
}

static int by_first_beat(gconstpointer a, gconstpointer b) {
  return PVA_COMPARE(((const Worker *)a)->stage.first_beat, ((const Worker *)b)->stage.first_beat);
}

static void clear_worker(gpointer worker) {
  g_array_unref(((Worker *)worker)->beats);
}

/* With one more entry, which is the last beat. */
static guint32 *number_beats(const PvaTrace *trace) {
  guint32 *beats = g_new0(guint32, trace->steps->len + 1);
  for (guint32 step = 0; step < trace->steps->len; step++)
    beats[step + 1] = beats[step] + (pva_step_action(trace, step)->kind == PVA_STEP_GLOBAL_EXCHANGE);
  return beats;
}

static gboolean mostly_has_company(const Worker *worker, const guint32 *n_busy) {
  gint64 together = 0;
  for (guint i = 0; i < worker->beats->len; i++) {
    const Beat *beat = &g_array_index(worker->beats, Beat, i);
    together += n_busy[beat->beat] > (beat->work >= worker->least_work) ? beat->work : 0;
  }
  return 2 * together > worker->stage.work;
}

static void find_stages(PvaSchedule *schedule, GArray *workers, guint32 n_beats) {
  gint64 most = 0;
  for (guint i = 0; i < workers->len; i++)
    most = MAX(most, g_array_index(workers, Worker, i).stage.work);
  for (guint i = workers->len; i-- > 0;)
    if (g_array_index(workers, Worker, i).stage.work <= most / LEAST_PART_OF_WORK)
      g_array_remove_index(workers, i);
  if (workers->len < 2)
    return;
  g_array_sort(workers, by_first_beat);
  const Worker *all = (const Worker *)workers->data;
  g_autofree guint32 *n_busy = g_new0(guint32, n_beats);
  g_autofree gint64 *lengths = g_new0(gint64, n_beats);
  for (guint i = 0; i < workers->len; i++)
    for (guint b = 0; b < all[i].beats->len; b++) {
      const Beat *beat = &g_array_index(all[i].beats, Beat, b);
      n_busy[beat->beat] += beat->work >= all[i].least_work;
      lengths[beat->beat] = MAX(lengths[beat->beat], beat->work);
    }
  for (guint i = 0; i < workers->len; i++)
    if ((i > 0 && all[i].stage.first_beat == all[i - 1].stage.first_beat) || !mostly_has_company(&all[i], n_busy))
      return;
  gint64 total = 0;
  for (guint i = 0; i < workers->len; i++) {
    g_array_append_vals(schedule->stages, &all[i].stage, 1);
    schedule->slowest = all[i].stage.work > all[schedule->slowest].stage.work ? i : schedule->slowest;
    total += all[i].stage.work;
  }
  g_assert(workers->len > 0);
  schedule->unevenness = most - total / workers->len;
  schedule->bubble = -most;
  for (guint32 beat = 0; beat < n_beats; beat++)
    schedule->bubble += lengths[beat];
}

static PvaSchedule *new_schedule(PvaReport *report) {
  PvaSchedule *schedule = g_new0(PvaSchedule, 1);
  schedule->stages = g_array_new(FALSE, FALSE, sizeof(PvaTracedStage));
  schedule->work_by_action = g_new0(gint64, pva_report_trace(report, NULL)->actions->len + 1);
  return schedule;
}

static void free_schedule(gpointer data) {
  PvaSchedule *schedule = data;
  g_array_unref(schedule->stages);
  g_free(schedule->work_by_action);
  g_free(schedule);
}

static gboolean has_overflow(const PvaTrace *trace, const PvaLane *lane, const PvaRunSpan *run) {
  PvaRange events = pva_run_events(run, lane);
  for (guint32 i = events.first; i < events.end; i++)
    if (pva_event_overflowed(trace, pva_lane_event(lane, i)))
      return TRUE;
  return FALSE;
}

static gpointer build(PvaReport *report, GError **error) {
  const PvaTrace *trace = pva_report_trace(report, NULL);
  const PvaTarget *target = pva_report_target(report);
  const PvaRunSpan *run = pva_report_judged_run(report);
  PvaSchedule *schedule = new_schedule(report);
  g_autofree guint32 *beat_of_step = number_beats(trace);
  g_autoptr(GArray) workers = g_array_new(FALSE, FALSE, sizeof(Worker));
  g_array_set_clear_func(workers, clear_worker);
  for (guint i = 0; i < trace->lanes->len; i++) {
    const PvaLane *lane = pva_trace_lane(trace, i);
    if (lane->is_nested || lane->device >= pva_devices_of_replica(target))
      continue;
    if (g_cancellable_set_error_if_cancelled(pva_report_cancellable(report), error)) {
      free_schedule(schedule);
      return NULL;
    }
    if (has_overflow(trace, lane, run)) {
      free_schedule(schedule);
      return new_schedule(report);
    }
    Worker worker = {{lane->device, PVA_NONE, 0, PVA_NO_LINK}, g_array_new(FALSE, FALSE, sizeof(Beat))};
    Survey survey = {trace, lane, target->tiles_per_device, beat_of_step, schedule->work_by_action, &worker};
    pva_lane_divide_time(trace, lane, run ? run->start : 0, run ? run->to : trace->duration, add_stretch, &survey);
    find_first_beat(&worker);
    g_array_append_val(workers, worker);
  }
  find_stages(schedule, workers, beat_of_step[trace->steps->len] + 1);
  return schedule;
}

static gpointer serialize(PvaIndex *index, PvaReport *report, gpointer part) {
  PvaSchedule *schedule = part ? part : new_schedule(report);
  pva_index_array(index, schedule->stages);
  PVA_INDEX_VALUE(index, schedule->slowest);
  PVA_INDEX_VALUE(index, schedule->bubble);
  PVA_INDEX_VALUE(index, schedule->unevenness);
  PVA_INDEX_COLUMN(index, schedule->work_by_action, pva_report_trace(report, NULL)->actions->len);
  return schedule;
}

static gpointer load(PvaReport *report, GError **error) {
  static const PvaIndexedPart part = {"schedule", build, serialize, free_schedule};
  if (!pva_report_trace(report, error) || !pva_report_runs(report, error))
    return NULL;
  return pva_report_load_variant(report, &part, pva_run_variant(pva_report_judged_run(report)).text, error);
}

const PvaSchedule *pva_report_schedule(PvaReport *report, GError **error) {
  static const PvaPart part = {N_("Looking for a pipeline"), load, free_schedule};
  return pva_report_get(report, &part, error);
}
