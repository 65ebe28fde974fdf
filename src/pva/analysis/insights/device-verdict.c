#include "pva/analysis/insights/device-verdict.h"

#include "pva/analysis/trace/collectives.h"
#include "pva/analysis/trace/idle-cause.h"

/* Less idle time than this share needs no explanation, and less waiting than this share of the busy time no word. */
#define IDLE_DIVISOR 10
#define WAITING_DIVISOR 20
/* More waiting for one device than this share of the busy time belongs in the headline. */
#define BOTTLENECK_DIVISOR 4

#define TIME(nanoseconds) (pva_short(PVA_UNIT_NANOSECONDS, nanoseconds).text)

static PvaLink link_to(guint32 step) {
  return step == PVA_NONE ? PVA_NO_LINK : PVA_LINK(TRACE_STEP, step);
}

static void write_headline(PvaStory *story, const PvaTypicalIteration *iteration) {
  const PvaTimeSplit *split = &iteration->split;
  const struct {
    gint64 time;
    const char *headline;
  } parts[] = {
      {split->compute, _("A step takes %s, %s of it computing")},
      {split->communication, _("A step takes %s, %s of it in exposed communication")},
      {split->copies, _("A step takes %s, %s of it in exposed copies")},
      {split->idle, _("A step takes %s, and the device is idle for %s of it")},
  };
  guint most = 0;
  for (guint i = 1; i < G_N_ELEMENTS(parts); i++)
    most = parts[i].time > parts[most].time ? i : most;
  gint64 time = iteration->typical.to - iteration->typical.from;
  story->headline = pva_story_text(story, parts[most].headline, TIME(time), PVA_PERCENT(parts[most].time, time));
}

/* Without marks the headline is a run's time. What else takes most of the device's time is the bottleneck. */
static void extend_headline(PvaStory *story, const PvaTypicalIteration *iteration) {
  const PvaTimeSplit *split = &iteration->split;
  gint64 time = iteration->typical.to - iteration->typical.from;
  gint64 most = MAX(split->idle, MAX(split->communication, split->copies));
  if (most > time / 2)
    story->headline =
        pva_story_text(story,
                       most == split->idle     ? _("%s, and the device is idle for %s of its time")
                       : most == split->copies ? _("%s, and the device spends %s of its time in exposed copies")
                                               : _("%s, and the device spends %s of its time in exposed communication"),
                       story->headline, PVA_PERCENT(most, time));
}

static gboolean is_often_idle(const PvaTypicalIteration *iteration) {
  return iteration->split.idle > (iteration->typical.to - iteration->typical.from) / IDLE_DIVISOR;
}

static void say_idle_cause(PvaStory *story, const PvaTrace *trace, const PvaTypicalIteration *iteration) {
  PvaIdleCause cause = pva_find_idle_cause(trace, iteration);
  PvaText share = pva_short(PVA_UNIT_RATIO, pva_ratio(cause.time, iteration->split.idle));
  if (cause.kind == PVA_IDLE_LAUNCHES)
    pva_story_say(
        story, PVA_NO_LINK,
        _("The host’s launches do not keep up: %s of that idle time is %s short gaps in which the device waits "
          "for the next kernel. Launch fewer and larger ones."),
        share.text, pva_exact(PVA_UNIT_COUNT, cause.n_gaps).text);
  else if (cause.kind != PVA_IDLE_UNEXPLAINED)
    pva_story_say(story, link_to(cause.step),
                  cause.kind == PVA_IDLE_INPUT
                      ? _("For %s of that idle time, the host waits for the input pipeline, in %s.")
                      : _("For %s of that idle time, the host is in %s."),
                  share.text, pva_action_name(trace, pva_step_action(trace, cause.step)));
}

static void say_split(PvaStory *story, const char *device, const PvaTypicalIteration *iteration, gboolean is_of_run) {
  const PvaTimeSplit *split = &iteration->split;
  gint64 time = iteration->typical.to - iteration->typical.from;
  g_autoptr(GString) parts = g_string_new(NULL);
  g_string_printf(parts, _("%s computing"), PVA_PERCENT(split->compute, time));
  if (split->communication > 0)
    g_string_append_printf(parts, _(", %s in exposed communication"), PVA_PERCENT(split->communication, time));
  if (split->copies > 0)
    g_string_append_printf(parts, _(", %s in exposed copies"), PVA_PERCENT(split->copies, time));
  g_string_append_printf(parts, _(" and %s idle"), PVA_PERCENT(split->idle, time));
  pva_story_say(story, link_to(iteration->typical.step),
                iteration->source == PVA_ITERATIONS_MARKED ? _("Of the step’s %s, %s spends %s.")
                : iteration->source == PVA_ITERATIONS_RUNS
                    ? _("Of the typical %s from the start of one run to the next, %s spends %s.")
                : is_of_run ? _("Of the %s from the run’s start to its end, %s spends %s.")
                            : _("Of the %s from the first event to the last, %s spends %s."),
                TIME(time), device, parts->str);
}

static void say_steps(PvaStory *story, const PvaTrace *trace, const PvaTypicalIteration *iteration) {
  const PvaDeviceTime *device = iteration->device;
  if (iteration->n_counted > 1)
    pva_story_say(story, link_to(iteration->typical.step), _("That step is the median of %u that take from %s to %s."),
                  iteration->n_counted, TIME(iteration->shortest), TIME(iteration->longest));
  if (iteration->warm_up != PVA_MISSING)
    pva_story_say(story, link_to(g_array_index(trace->iterations, PvaIteration, 0).step),
                  _("The first step takes %s, and is set apart as warm-up or compilation."), TIME(iteration->warm_up));
  if (is_often_idle(iteration))
    pva_story_say(story, PVA_NO_LINK, _("From its first event to its last, the device is idle for %s of the time."),
                  PVA_PERCENT(pva_device_split(device, device->span).idle, device->span.to - device->span.from));
}

/* A device can be late because its host is, and then it is not the one that computes most. */
static void say_late_host(PvaStory *story, const PvaTrace *trace, const GArray *devices, PvaTypicalIteration late,
                          guint32 slowest) {
  for (guint n = 0; n < devices->len; n++) {
    late.device = &g_array_index(devices, PvaDeviceTime, n);
    if (pva_trace_device_number(trace, late.device->device) != slowest)
      continue;
    late.split = pva_device_split(late.device, (PvaInterval){late.typical.from, late.typical.to});
    if (!is_often_idle(&late))
      return;
    pva_story_say(story, link_to(late.typical.step),
                  _("Device %u, which the others wait for, is idle for %s of the same %s."), slowest,
                  PVA_PERCENT(late.split.idle, late.typical.to - late.typical.from),
                  TIME(late.typical.to - late.typical.from));
    say_idle_cause(story, trace, &late);
  }
}

void pva_say_iteration(PvaReport *report, PvaTimeVerdict *verdict, guint32 slowest) {
  PvaTypicalIteration *iteration = &verdict->iteration;
  PvaStory *story = &verdict->story;
  if (!pva_find_typical_iteration(report, iteration)) {
    iteration->device = NULL;
    return;
  }
  const PvaTrace *trace = pva_report_peek(report, &pva_trace_part);
  const GArray *devices = pva_report_device_times(report, NULL);
  guint32 number = pva_trace_device_number(trace, iteration->device->device);
  say_split(story,
            devices->len > 1
                ? pva_story_text(story, _("device %u, which computes most of %u devices,"), number, devices->len)
                : _("the device"),
            iteration, pva_report_run_choice(report) < PVA_TYPICAL_RUN);
  if (is_often_idle(iteration))
    say_idle_cause(story, trace, iteration);
  if (iteration->source == PVA_ITERATIONS_MARKED) {
    write_headline(story, iteration);
    say_steps(story, trace, iteration);
  } else {
    extend_headline(story, iteration);
  }
  if (slowest != number)
    say_late_host(story, trace, devices, *iteration, slowest);
}

static void say_last_device(PvaStory *story, const PvaTrace *trace, const GArray *devices, PvaInterval range,
                            const PvaCollectiveWaits *waits) {
  gint64 own = 0;
  gint64 others = 0;
  for (guint n = 0; n < devices->len; n++) {
    const PvaDeviceTime *device = &g_array_index(devices, PvaDeviceTime, n);
    *(device->device == waits->last_device ? &own : &others) += pva_device_split(device, range).compute;
  }
  pva_story_say(story, link_to(waits->step),
                _("The others wait for device %u, which causes %s of that waiting. It computes for %s in all, and they "
                  "for %s on average."),
                pva_trace_device_number(trace, waits->last_device), PVA_PERCENT(waits->waiting_for_it, waits->waiting),
                TIME(own), TIME(others / MAX(devices->len - 1, 1)));
}

static void say_waiting(PvaStory *story, guint n_devices, const PvaCollectiveWaits *waits) {
  if (waits->time >= waits->all_time - waits->all_time / WAITING_DIVISOR)
    pva_story_say(
        story, link_to(waits->step),
        _("Of the time that the %u devices spend in collectives, %s is waiting for the last of them to arrive."),
        n_devices, PVA_PERCENT(waits->waiting, waits->time));
  else
    pva_story_say(story, link_to(waits->step),
                  _("Of the time that the %u devices spend in collectives, %s is in those that they run together. Of "
                    "that, %s is waiting for the last of them to arrive."),
                  n_devices, PVA_PERCENT(waits->time, waits->all_time), PVA_PERCENT(waits->waiting, waits->time));
}

gboolean pva_say_collectives(PvaReport *report, PvaStory *story, guint32 *slowest) {
  *slowest = PVA_NONE;
  const GArray *devices = pva_report_device_times(report, NULL);
  if (!devices)
    return FALSE;
  const PvaTrace *trace = pva_report_peek(report, &pva_trace_part);
  const PvaRunSpan *run = pva_report_chosen_run(report);
  PvaInterval range = {run ? run->start : 0, run ? run->to : trace->duration};
  PvaCollectiveWaits waits = pva_find_collective_waits(trace, devices, range);
  gint64 busy = 0;
  for (guint n = 0; n < devices->len; n++)
    busy += pva_intervals_cover(g_array_index(devices, PvaDeviceTime, n).busy[PVA_BUSY_AT_ALL], range);
  if (waits.time > busy / WAITING_DIVISOR)
    say_waiting(story, devices->len, &waits);
  if (waits.all_time > busy / WAITING_DIVISOR && trace->n_ranks < trace->n_job_ranks)
    pva_story_say(story, PVA_NO_LINK,
                  _("The profile holds %u of the job’s %u ranks, so waiting for the others looks like transfer. Open a "
                    "folder with the files of all ranks to see which one is late."),
                  trace->n_ranks, trace->n_job_ranks);
  if (waits.waiting <= busy / WAITING_DIVISOR)
    return FALSE;
  /* Clearly more than its share: from three quarters among two devices, down to a half among many. */
  gboolean has_last = waits.waiting_for_it > waits.waiting / 2 + waits.waiting / 2 / MAX(devices->len, 1);
  if (has_last && waits.waiting > busy / BOTTLENECK_DIVISOR)
    *slowest = pva_trace_device_number(trace, waits.last_device);
  if (has_last)
    say_last_device(story, trace, devices, range, &waits);
  else
    pva_story_say(story, PVA_NO_LINK, _("No single device is usually the last."));
  return waits.waiting > waits.time / 2;
}
