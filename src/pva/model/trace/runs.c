#include "pva/model/trace/runs.h"

#include "pva/model/reader.h"

static const PvaRunSpan *span_at(const PvaRuns *runs, guint n) {
  return &g_array_index(runs->spans, PvaRunSpan, n);
}

static int by_program_and_time(gconstpointer first, gconstpointer second) {
  const PvaRunSpan *a = *(const PvaRunSpan *const *)first;
  const PvaRunSpan *b = *(const PvaRunSpan *const *)second;
  return a->program != b->program ? PVA_COMPARE(a->program, b->program) : PVA_COMPARE(pva_run_time(a), pva_run_time(b));
}

/* Loading weights can take longer than a training step, but it does not compute. */
static int main_first(gconstpointer first, gconstpointer second) {
  const PvaRunGroup *a = first;
  const PvaRunGroup *b = second;
  return a->compute != b->compute ? PVA_COMPARE(b->compute, a->compute) : PVA_COMPARE(b->time, a->time);
}

static void group_runs(PvaRuns *runs) {
  GPtrArray *sorted = runs->sorted;
  for (guint i = 0; i < runs->spans->len; i++)
    g_ptr_array_add(sorted, (gpointer)span_at(runs, i));
  g_ptr_array_sort(sorted, by_program_and_time);
  const PvaRunSpan **all = (const PvaRunSpan **)sorted->pdata;
  for (guint first = 0, end = 0; first < sorted->len; first = end) {
    PvaRunGroup group = {all[first]->program_name, .shortest = all[first], .by_time = all + first};
    for (; end < sorted->len && all[end]->program == all[first]->program; end++) {
      group.time = pva_add(group.time, pva_run_time(all[end]));
      group.compute = pva_add(group.compute, all[end]->compute);
    }
    group.n_runs = end - first;
    group.typical = all[first + (group.n_runs - 1) / 2];
    group.longest = all[end - 1];
    g_array_append_val(runs->groups, group);
  }
  g_array_sort(runs->groups, main_first);
}

/* Runs on several devices can overlap. */
static gint64 covered_time(const PvaRuns *runs) {
  gint64 time = 0;
  gint64 covered_to = 0;
  for (guint i = 0; i < runs->spans->len; i++) {
    const PvaRunSpan *run = span_at(runs, i);
    time += MAX(run->to - MAX(run->start, covered_to), 0);
    covered_to = MAX(covered_to, run->to);
  }
  return time;
}

static void list_runs(PvaRuns *runs, gboolean is_by_host_clock) {
  for (guint i = 0; i < runs->spans->len; i++) {
    const PvaRunSpan *span = span_at(runs, i);
    PvaRun run = {span->id,
                  span->name,
                  .start_epoch_microseconds = PVA_MISSING,
                  .host_microseconds = is_by_host_clock ? pva_run_time(span) / 1000 : PVA_MISSING,
                  .n_programs = PVA_MISSING,
                  .n_steps = span->steps.end - span->steps.first};
    g_array_append_val(runs->listed, run);
  }
}

static void free_runs(gpointer data) {
  PvaRuns *runs = data;
  g_ptr_array_unref(runs->sorted);
  g_array_unref(runs->listed);
  g_array_unref(runs->spans);
  g_array_unref(runs->groups);
  pva_strings_free(runs->strings);
  g_free(runs);
}

static gboolean read_spans(PvaReport *report, PvaRuns *runs, GError **error) {
  if (pva_report_reader(report)->read_runs)
    return pva_report_reader(report)->read_runs(report, runs->spans, runs->strings, error);
  g_autoptr(GError) failure = NULL;
  const PvaTrace *trace = pva_report_trace(report, &failure);
  if (trace)
    g_array_append_vals(runs->spans, trace->runs->data, trace->runs->len);
  /* A summary goes on without the runs, so it has to say why. */
  if (failure && failure->domain == PVA_ERROR && failure->code != PVA_ERROR_NOT_RECORDED)
    pva_report_warn_of(report, failure);
  if (failure)
    g_propagate_error(error, g_steal_pointer(&failure));
  return trace != NULL;
}

static gpointer load_runs(PvaReport *report, GError **error) {
  if (!pva_report_require(report, PVA_HAS_TRACE, error))
    return NULL;
  PvaRuns *runs = g_new(PvaRuns, 1);
  *runs = (PvaRuns){g_array_new(FALSE, FALSE, sizeof(PvaRunSpan)), g_array_new(FALSE, FALSE, sizeof(PvaRunGroup)),
                    g_ptr_array_new(), g_array_new(FALSE, FALSE, sizeof(PvaRun)), .strings = pva_strings_new()};
  if (!read_spans(report, runs, error)) {
    free_runs(runs);
    return NULL;
  }
  if (pva_report_overview(report)->runs_need_trace)
    list_runs(runs, pva_report_target(report)->device.kind != PVA_DEVICE_GPU &&
                        pva_report_target(report)->device.kind != PVA_DEVICE_TPU);
  group_runs(runs);
  runs->time = covered_time(runs);
  return runs;
}

const PvaRuns *pva_report_runs(PvaReport *report, GError **error) {
  static const PvaPart part = {N_("Finding the runs"), load_runs, free_runs, .is_same_for_all_runs = TRUE};
  return pva_report_get(report, &part, error);
}

gboolean pva_report_was_traced(PvaReport *report) {
  g_autoptr(GError) failure = NULL;
  if (pva_report_overview(report)->runs_need_trace)
    pva_report_trace(report, &failure);
  return pva_report_has(report, PVA_HAS_TRACE) && !g_error_matches(failure, PVA_ERROR, PVA_ERROR_NOT_RECORDED);
}

gint64 pva_trace_length(PvaReport *report) {
  const PvaTrace *trace = pva_report_overview(report)->runs_need_trace ? pva_report_trace(report, NULL) : NULL;
  return trace ? trace->duration : pva_report_overview(report)->duration;
}

const GArray *pva_report_listed_runs(PvaReport *report) {
  const PvaRuns *runs = pva_report_overview(report)->runs_need_trace ? pva_report_runs(report, NULL) : NULL;
  return runs ? runs->listed : pva_report_overview(report)->runs;
}

const PvaRunSpan *pva_runs_find(const PvaRuns *runs, guint32 id) {
  if (runs && id < runs->spans->len && span_at(runs, id)->id == id)
    return span_at(runs, id);
  for (guint i = 0; runs && i < runs->spans->len; i++)
    if (span_at(runs, i)->id == id)
      return span_at(runs, i);
  return NULL;
}

const PvaRunGroup *pva_runs_group_of(const PvaRuns *runs, const PvaRunSpan *run) {
  guint n = 0;
  while (pva_runs_group(runs, n)->typical->program != run->program)
    n++;
  return pva_runs_group(runs, n);
}

/* The Mann-Whitney test, at two standard deviations. One slow run, such as a first that warms up, does not sway it. */
gboolean pva_run_groups_differ(const PvaRunGroup *a, const PvaRunGroup *b) {
  double n_pairs = (double)a->n_runs * b->n_runs;
  double n_longer = 0; /* the pairs in which A's run is; a tie counts as half */
  for (guint i = 0, n_below = 0, n_up_to = 0; i < a->n_runs; i++) {
    while (n_below < b->n_runs && pva_run_time(b->by_time[n_below]) < pva_run_time(a->by_time[i]))
      n_below++;
    while (n_up_to < b->n_runs && pva_run_time(b->by_time[n_up_to]) <= pva_run_time(a->by_time[i]))
      n_up_to++;
    n_longer += (n_below + n_up_to) / 2.0;
  }
  double excess = n_longer - n_pairs / 2;
  return excess * excess > 4 * n_pairs * (a->n_runs + b->n_runs + 1) / 12;
}

static const PvaRunGroup *main_group(PvaReport *report) {
  const PvaRuns *runs = pva_report_runs(report, NULL);
  return runs && runs->groups->len ? pva_runs_group(runs, 0) : NULL;
}

gboolean pva_report_choose_run(PvaReport **report, guint32 choice, GError **error) {
  const PvaRunGroup *group = choice == PVA_TYPICAL_RUN ? main_group(*report) : NULL;
  if (choice >= PVA_TYPICAL_RUN) {
    *report = group ? pva_report_counting(*report, choice, group->typical) : pva_report_whole(*report);
    return TRUE;
  }
  const PvaRuns *runs = pva_report_runs(*report, error);
  const char *title = pva_report_overview(*report)->title;
  if (!runs)
    return FALSE;
  if (runs->spans->len == 0)
    return pva_fail(error, PVA_ERROR_NOT_RECORDED, _("“%s” does not say where its runs start and end."), title);
  if (!pva_runs_find(runs, choice))
    return pva_fail(error, PVA_ERROR_USAGE, _("“%s” has no run %u: its runs are numbered from %u to %u."), title,
                    choice, span_at(runs, 0)->id, span_at(runs, runs->spans->len - 1)->id);
  *report = pva_report_counting(*report, choice, pva_runs_find(runs, choice));
  return TRUE;
}

guint32 pva_reports_default_run(PvaReport *a, PvaReport *b) {
  if (!b || !pva_report_has(a, PVA_HAS_TRACE) || !main_group(b) || !main_group(a))
    return PVA_WHOLE_TRACE;
  gboolean are_alike = main_group(a)->n_runs == main_group(b)->n_runs &&
                       pva_report_runs(a, NULL)->spans->len == pva_report_runs(b, NULL)->spans->len;
  return are_alike ? PVA_WHOLE_TRACE : PVA_TYPICAL_RUN;
}

const PvaRunSpan *pva_report_judged_run(PvaReport *report) {
  if (pva_report_chosen_run(report))
    return pva_report_chosen_run(report);
  return main_group(report) ? main_group(report)->typical : NULL;
}

static const PvaRunGroup *find_namesake(PvaReport *report, const PvaRunGroup *group) {
  const PvaRuns *runs = pva_report_runs(report, NULL);
  for (guint i = 0; group->name && i < runs->groups->len; i++)
    if (g_strcmp0(pva_runs_group(runs, i)->name, group->name) == 0)
      return pva_runs_group(runs, i);
  return NULL;
}

/* Which program computes most can depend on how often each was run. */
void pva_reports_pair_runs(PvaReport *a, PvaReport *b, const PvaRunSpan *runs[2]) {
  PvaReport *reports[] = {a, b};
  for (guint side = 0; side < 2; side++)
    runs[side] = pva_report_judged_run(reports[side]);
  if (!runs[0] || !runs[1] || pva_report_run_choice(a) < PVA_TYPICAL_RUN)
    return;
  gint64 most = -1;
  for (guint side = 0; side < 2; side++) {
    const PvaRunGroup *own = main_group(reports[side]);
    const PvaRunGroup *other = find_namesake(reports[!side], own);
    if (other && pva_add(own->compute, other->compute) > most) {
      most = pva_add(own->compute, other->compute);
      runs[side] = own->typical;
      runs[!side] = other->typical;
    }
  }
}

PvaRange pva_run_events(const PvaRunSpan *run, const PvaLane *lane) {
  if (!run || lane->is_nested)
    return (PvaRange){0, lane->events->len};
  return (PvaRange){pva_lane_count_before(lane, run->steps.first), pva_lane_count_before(lane, run->steps.end)};
}

PvaText pva_run_variant(const PvaRunSpan *run) {
  PvaText variant = {""};
  if (run)
    g_snprintf(variant.text, sizeof variant.text, "steps %u to %u", run->steps.first, run->steps.end);
  return variant;
}
