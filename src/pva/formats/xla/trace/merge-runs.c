/* Joins the runs of one module on several devices. Where each device ran it equally often, and over the same time,
 * the nth runs belong together. Otherwise those do that overlap. */
#include "pva/formats/xla/trace/execution.h"

/* The host starts the devices of one run one after another, within this time. */
#define MAX_LAG_NANOSECONDS 5000000

/* One module on one device. */
typedef struct {
  guint32 n_runs;
  gint64 from;
  gint64 to;
  guint32 n_merged;
  guint32 last_merged; /* the merged run that it is in last */
} Device;

typedef struct {
  guint32 n_runs; /* on each of its devices; PVA_NONE where they differ */
  gint64 latest_from;
  gint64 earliest_to;
  guint32 last_merged;
} Module;

static Device *device_of(GArray *devices, PvaKeyMap *ids, const XlaRun *run) {
  guint32 *id = pva_key_map_at(ids, pva_key_pair(run->module, run->device));
  if (*id == PVA_NONE)
    *id = g_array_append_vals(devices, &(Device){.from = run->from, .last_merged = PVA_NONE}, 1)->len - 1;
  return &g_array_index(devices, Device, *id);
}

static Module *survey_modules(const XlaExecution *execution, GArray *devices, PvaKeyMap *ids) {
  Module *modules = g_new0(Module, execution->modules->len + 1);
  for (guint32 id = 0; id < execution->runs->len; id++) {
    Device *device = device_of(devices, ids, xla_run(execution, id));
    device->n_runs++;
    device->to = MAX(device->to, xla_run(execution, id)->to);
  }
  for (guint32 id = 0; id < execution->runs->len; id++) {
    const Device *device = device_of(devices, ids, xla_run(execution, id));
    Module *module = &modules[xla_run(execution, id)->module];
    if (module->n_runs == 0)
      *module = (Module){device->n_runs, device->from, device->to, PVA_NONE};
    module->n_runs = module->n_runs == device->n_runs ? module->n_runs : PVA_NONE;
    module->latest_from = MAX(module->latest_from, device->from);
    module->earliest_to = MIN(module->earliest_to, device->to);
  }
  return modules;
}

/* Returns the index of the merged run, which is the length of `merged` for a new one. */
static guint32 find_merged(const GArray *merged, PvaKeyMap *nths, const XlaRun *run, const Module *module,
                           Device *device) {
  if (run->device == PVA_NONE)
    return merged->len;
  if (module->n_runs != PVA_NONE && module->latest_from <= module->earliest_to + MAX_LAG_NANOSECONDS) {
    guint32 *nth = pva_key_map_at(nths, pva_key_pair(run->module, device->n_merged++));
    *nth = *nth == PVA_NONE ? merged->len : *nth;
    return *nth;
  }
  gboolean joins =
      module->last_merged != device->last_merged && run->from <= g_array_index(merged, XlaRun, module->last_merged).to;
  return joins ? module->last_merged : merged->len;
}

void xla_merge_runs(XlaExecution *execution) {
  g_autoptr(GArray) devices = g_array_new(FALSE, FALSE, sizeof(Device));
  g_auto(PvaKeyMap) device_ids = {0};
  g_auto(PvaKeyMap) nths = {0};
  g_autofree Module *modules = survey_modules(execution, devices, &device_ids);
  g_autofree guint32 *new_ids = g_new(guint32, execution->runs->len + 1);
  GArray *merged = g_array_new(FALSE, FALSE, sizeof(XlaRun));
  for (guint32 id = 0; id < execution->runs->len; id++) {
    const XlaRun *run = xla_run(execution, id);
    Device *device = device_of(devices, &device_ids, run);
    Module *module = &modules[run->module];
    new_ids[id] = find_merged(merged, &nths, run, module, device);
    module->last_merged = device->last_merged = new_ids[id];
    if (new_ids[id] == merged->len)
      g_array_append_vals(merged, &(XlaRun){run->module, PVA_NONE, run->from}, 1);
    XlaRun *whole = &g_array_index(merged, XlaRun, new_ids[id]);
    whole->to = MAX(whole->to, run->to);
    whole->time = MAX(whole->time, run->to - run->from);
    whole->n_events += run->n_events;
  }
  for (guint32 id = 0; id < execution->log->events->len; id++)
    if (execution->run_ids[id] != PVA_NONE)
      execution->run_ids[id] = new_ids[execution->run_ids[id]];
  g_array_unref(execution->runs);
  execution->runs = merged;
}
