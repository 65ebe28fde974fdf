#include "pva/analysis/operations/rates.h"

#include <math.h>

#include "pva/analysis/program/times.h"

const PvaColumn pva_rate_columns[PVA_N_RATE_FIGURES] = {
    {"flops_per_second", N_("Achieved rate"), PVA_UNIT_FLOP_RATE},
    {"bytes_per_second", N_("Achieved bandwidth"), PVA_UNIT_BYTE_RATE},
    {"intensity", N_("FLOPs per byte"), PVA_UNIT_DECIMAL},
    {"share_of_roof", N_("Of its roof"), PVA_UNIT_RATIO},
    {"gain_nanoseconds", N_("Could gain"), PVA_UNIT_NANOSECONDS, PVA_COLUMN_SUM},
};

PvaDevice pva_query_device(PvaReport *report, const PvaQuery *query) {
  PvaDevice device = pva_report_target(report)->device;
  device.peak_bytes_per_second = pva_device_peak_bandwidth(&device);
  if (query->peak_flops_per_second > 0)
    device.peak_flops_per_second = query->peak_flops_per_second;
  if (query->peak_bytes_per_second > 0)
    device.peak_bytes_per_second = query->peak_bytes_per_second;
  return device;
}

void pva_rate_add(PvaRate *sum, const PvaRate *more) {
  sum->executions += more->executions;
  sum->seconds += more->seconds;
  sum->flops += more->flops;
  sum->bytes += more->bytes;
  sum->compute_seconds += more->compute_seconds;
  sum->memory_seconds += more->memory_seconds;
  sum->gain_seconds += more->gain_seconds;
  sum->precisions |= more->precisions;
}

static void set_roof(PvaRate *rate, const PvaDevice *device, PvaPrecision precision) {
  gint64 peak = pva_device_peak_flops(device, precision);
  if (peak <= 0 || device->peak_bytes_per_second <= 0 || rate->bytes == 0)
    return;
  rate->compute_seconds = rate->flops / (double)peak;
  rate->memory_seconds = rate->bytes / (double)device->peak_bytes_per_second;
  rate->gain_seconds = MAX(rate->seconds - MAX(rate->compute_seconds, rate->memory_seconds), 0);
}

/* The start or the end of an asynchronous operation lasts for only a part of its work. */
static gboolean is_timed_whole(const PvaPrograms *programs, guint32 id) {
  const char *type = pva_programs_type_name(programs, id);
  return programs->programs[id].type == PVA_PROGRAM_ON_TILE_EXECUTE && !strstr(type, "-start") &&
         !strstr(type, "-update") && !strstr(type, "-done");
}

/* An instruction can launch several kernels, so its events may outnumber its executions. */
static gint64 count_executions(PvaReport *report, const PvaNode *node, gint64 n_events) {
  const PvaRuns *runs = node && n_events > 0 ? pva_report_runs(report, NULL) : NULL;
  gint64 n_runs = !runs ? 0 : pva_report_chosen_run(report) ? 1 : runs->spans->len;
  gint64 expected = n_runs ? pva_workload_total(pva_report_workload(report), node, n_runs) : 0;
  return node && node->executions != PVA_MISSING && expected > 0 ? MIN(n_events, expected) : MAX(n_events, 0);
}

static PvaRate rate_of(PvaReport *report, const PvaTreeTimes *times, guint32 id, const PvaDevice *device) {
  const PvaTarget *target = pva_report_target(report);
  const PvaNode *node = pva_report_workload(report) ? pva_graph_find_program(pva_report_graph(report, NULL), id) : NULL;
  gint64 nanoseconds = pva_target_nanoseconds(target, times->times[id].self);
  gint64 flops = node ? node->flops : times->costs->programs[id].own.flops;
  gint64 bytes = node ? node->bytes_accessed : 0;
  PvaRate rate = {pva_program_n_below(&times->programs->programs[id])
                      ? 0
                      : count_executions(report, node, times->times[id].executions)};
  if (!rate.executions || nanoseconds <= 0 || flops == PVA_MISSING || bytes == PVA_MISSING ||
      !is_timed_whole(times->programs, id))
    return rate;
  PvaPrecision precision = node ? node->precision : PVA_PRECISION_32;
  rate.seconds = (double)nanoseconds / 1e9;
  double n_whole = (double)rate.executions / (device->shares_instructions ? 2 : 1);
  rate.flops = (double)flops * n_whole;
  rate.bytes = (double)bytes * n_whole;
  rate.precisions = flops ? 1U << precision : 0;
  set_roof(&rate, device, precision);
  return rate;
}

PvaRate *pva_rates_new(PvaReport *report, const PvaOperations *operations, const PvaQuery *query) {
  PvaRate *rates = g_new0(PvaRate, operations->n_operations + 2);
  g_autoptr(PvaTreeTimes) times = operations->n_programs ? pva_tree_times_for(report, query->tiles, NULL) : NULL;
  PvaDevice device = pva_query_device(report, query);
  for (guint32 id = 0; times && id < operations->n_programs; id++) {
    PvaRate rate = rate_of(report, times, id, &device);
    pva_rate_add(&rates[operations->of_program[id]], &rate);
    pva_rate_add(&rates[operations->n_operations + 1], &rate);
  }
  for (guint32 i = 0; operations->of_action && i < operations->n_operations; i++) {
    const PvaEventSums *sums = &operations->operations[i].events;
    rates[i] = (PvaRate){sums->executions, (double)sums->rated / 1e9, sums->flops, sums->bytes};
    set_roof(&rates[i], &device, PVA_PRECISION_16);
    pva_rate_add(&rates[operations->n_operations + 1], &rates[i]);
  }
  return rates;
}

static gint64 quotient(double dividend, double divisor) {
  return divisor > 0 ? llround(MIN(dividend / divisor, 1e18)) : PVA_MISSING;
}

gint64 pva_rate_figure(const PvaRate *rate, PvaRateFigure figure) {
  gboolean has_roof = rate->memory_seconds > 0;
  switch (figure) {
  case PVA_RATE_FLOPS:
    return quotient(rate->flops, rate->seconds);
  case PVA_RATE_BYTES:
    return rate->bytes > 0 ? quotient(rate->bytes, rate->seconds) : PVA_MISSING;
  case PVA_RATE_INTENSITY:
    return quotient(rate->flops * PVA_RATIO_ONE, rate->bytes);
  case PVA_RATE_OF_ROOF: {
    double least = MAX(rate->seconds - rate->gain_seconds, MAX(rate->compute_seconds, rate->memory_seconds));
    return has_roof ? quotient(least * PVA_RATIO_ONE, rate->seconds) : PVA_MISSING;
  }
  default:
    return has_roof ? quotient(rate->gain_seconds, 1e-9) : PVA_MISSING;
  }
}

const char *pva_rate_bound(const PvaRate *rate) {
  return rate->memory_seconds == 0 ? NULL : rate->compute_seconds >= rate->memory_seconds ? "compute" : "memory";
}

void pva_rate_describe(const PvaRate *rate, PvaFacts *facts) {
  if (rate->seconds == 0)
    return;
  pva_facts_heading(facts, _("Speed"));
  for (guint figure = 0; figure < PVA_N_RATE_FIGURES; figure++)
    if (pva_rate_figure(rate, figure) != PVA_MISSING)
      pva_facts_number(facts, _(pva_rate_columns[figure].title), pva_rate_columns[figure].unit,
                       pva_rate_figure(rate, figure));
  if (pva_rate_bound(rate))
    pva_facts_text(facts, _("Bound by"), pva_rate_bound(rate));
}

gint64 pva_recomputed_time(PvaReport *report) {
  const PvaWorkload *workload = pva_report_workload(report);
  const PvaMeasured *measured = workload ? pva_report_measured(report, NULL) : NULL;
  gint64 time = measured ? 0 : PVA_MISSING;
  for (guint32 id = 0; measured && id < workload->graph->nodes->len; id++) {
    const PvaNode *node = pva_graph_node(workload->graph, id);
    if (node->is_recomputed && pva_graph_find_program(workload->graph, node->program) == node)
      time = pva_add(time, pva_measured_get(measured, node->program).self_time);
  }
  return time;
}
