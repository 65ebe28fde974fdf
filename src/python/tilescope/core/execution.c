/* Runs, steps and blocks. */
#include "core.h"

#include "pva/model/figures.h"
#include "pva/model/trace/tile-cycles.h"

static PyObject *runs(CoreReport *self, PyObject *args) {
  const GArray *all = pva_report_overview(self->report)->runs;
  PyObject *list = PyList_New(0);
  gint64 first_step = 0;
  for (guint i = 0; list && i < all->len; i++) {
    const PvaRun *run = &g_array_index(all, PvaRun, i);
    gint64 start = run->start_epoch_microseconds;
    gint64 end = pva_subtract(start, pva_subtract(0, run->host_microseconds));
    gint64 end_step = pva_add(first_step, run->n_steps);
    core_append(&list, Py_BuildValue("INNNLL", run->id, core_text(run->name ? run->name : ""), core_number(start),
                                     core_number(end), (long long)first_step, (long long)end_step));
    first_step = end_step;
  }
  return list;
}

static PyObject *run_cycles(CoreReport *self, PyObject *args) {
  guint32 run;
  if (!PyArg_ParseTuple(args, "I", &run))
    return NULL;
  guint32 n_devices = pva_report_target(self->report)->n_devices;
  g_autofree gint64 *starts = g_new0(gint64, n_devices);
  g_autofree gint64 *ends = g_new0(gint64, n_devices);
  g_autoptr(GError) error = NULL;
  CORE_UNLOCKED(CORE_RECORD(read_run_cycles, self->report, run, starts, ends, &error));
  PyObject *list = core_check_optional(self, error) ? PyList_New(0) : NULL;
  for (guint32 device = 0; list && !error && device < n_devices; device++)
    core_append(&list, Py_BuildValue("LL", (long long)starts[device], (long long)ends[device]));
  return list;
}

static PyObject *cycle_totals(CoreReport *self, PyObject *args) {
  gint64 totals[PVA_N_CYCLE_CLASSES + 1] = {0};
  g_autoptr(GError) error = NULL;
  CORE_UNLOCKED(CORE_RECORD(read_cycle_totals, self->report, totals, &error));
  return core_check_optional(self, error) ? core_numbers(totals, G_N_ELEMENTS(totals)) : NULL;
}

static PyObject *step_count(CoreReport *self, PyObject *args) {
  guint32 count;
  const PvaRecords *records = pva_report_records(self->report, NULL);
  CORE_UNLOCKED(count = records ? records->count_steps(self->report) : 0);
  return core_id(count);
}

static PyObject *step(CoreReport *self, PyObject *args) {
  guint32 id;
  if (!PyArg_ParseTuple(args, "I", &id))
    return NULL;
  g_autoptr(GError) error = NULL;
  PvaStepRecord row = {0};
  CORE_UNLOCKED(CORE_RECORD(read_step, self->report, id, &row, &error));
  return core_check(self, error) ? Py_BuildValue("NN", core_id(row.program), core_text(row.sync_type)) : NULL;
}

static PyObject *describe_spread(PvaSpread spread) {
  return Py_BuildValue("LLL", (long long)spread.min, (long long)spread.mean, (long long)spread.max);
}

static PyObject *step_on_ipu(CoreReport *self, PyObject *args) {
  guint32 id;
  guint32 device;
  if (!PyArg_ParseTuple(args, "II", &id, &device))
    return NULL;
  g_autoptr(GError) error = NULL;
  PvaStepOnIpu row = {0};
  CORE_UNLOCKED(CORE_RECORD(read_step_on_ipu, self->report, id, device, &row, &error));
  if (!core_check_optional(self, error))
    return NULL;
  return Py_BuildValue("NLLNNNddd", PyBool_FromLong(!error), (long long)row.cycles, (long long)row.n_active_tiles,
                       describe_spread(row.active_from), describe_spread(row.active_to), describe_spread(row.all_to),
                       row.tile_balance, row.active_tile_balance, row.thread_balance);
}

static PyObject *step_start(CoreReport *self, PyObject *args) {
  guint32 id;
  guint32 device;
  if (!PyArg_ParseTuple(args, "II", &id, &device))
    return NULL;
  g_autoptr(GError) error = NULL;
  PvaSpread start;
  CORE_UNLOCKED(CORE_RECORD(read_step_start, self->report, id, device, &start, &error));
  return core_check(self, error) ? describe_spread(start) : NULL;
}

static gboolean read_step_cycles(PvaReport *report, guint32 id, gint64 *cycles, GError **error) {
  const PvaTrace *trace = pva_report_trace(report, error);
  guint32 per_device = pva_report_target(report)->tiles_per_device;
  for (guint n = 0; trace && n < trace->lanes->len; n++) {
    const PvaLane *lane = pva_trace_lane(trace, n);
    guint32 event = lane->has_tiles ? pva_trace_find_event(trace, n, id) : PVA_NONE;
    if (event == PVA_NONE)
      continue;
    PvaCyclesStore *store = pva_report_cycles_store(report, error);
    g_autoptr(PvaTileCycles) tiles =
        store ? pva_cycles_store_read(store, pva_lane_event(lane, event)->tile_cycles, error) : NULL;
    if (!tiles)
      return FALSE;
    memcpy(cycles + (gsize)lane->device * per_device, tiles->cycles, per_device * sizeof *cycles);
  }
  return trace && trace->has_tiles;
}

static PyObject *step_cycles(CoreReport *self, PyObject *args) {
  guint32 id;
  if (!PyArg_ParseTuple(args, "I", &id))
    return NULL;
  guint32 n_tiles = pva_report_target(self->report)->n_tiles;
  g_autofree gint64 *cycles = g_new0(gint64, n_tiles);
  g_autoptr(GError) error = NULL;
  gboolean is_recorded;
  CORE_UNLOCKED(is_recorded = read_step_cycles(self->report, id, cycles, &error));
  return core_check_optional(self, error) ? core_numbers(cycles, is_recorded ? n_tiles : 0) : NULL;
}

static PyObject *data_moved(CoreReport *self, PyObject *args) {
  const PvaTarget *target = pva_report_target(self->report);
  guint32 program;
  guint32 device;
  if (!PyArg_ParseTuple(args, "II", &program, &device) || !core_in_range(device, target->n_devices, "IPU"))
    return NULL;
  guint32 first = device * target->tiles_per_device;
  guint32 end = first + target->tiles_per_device;
  g_autofree gint64 *both = g_new0(gint64, end);
  gint64 sums[2];
  for (int is_out = 0; is_out < 2; is_out++) {
    g_autoptr(GError) error = NULL;
    g_auto(PvaPerTile) bytes = {0};
    CORE_UNLOCKED(pva_report_read_figure(self->report, is_out ? PVA_FIGURE_BYTES_SENT : PVA_FIGURE_BYTES_RECEIVED,
                                         program, &bytes, &error));
    if (!core_check_optional(self, error))
      return NULL;
    sums[is_out] = pva_per_tile_sum_range(&bytes, first, end);
    pva_per_tile_add_to(&bytes, 1, both, end);
  }
  gint64 busiest = 0;
  for (guint32 tile = first; tile < end; tile++)
    busiest = MAX(busiest, both[tile]);
  double balance = busiest ? (double)pva_add(sums[0], sums[1]) / (double)busiest / target->tiles_per_device : 0;
  return Py_BuildValue("LLd", (long long)sums[0], (long long)sums[1], balance);
}

/* Sets `lane` to NULL for a tile that measured no blocks. */
static gboolean find_blocks(CoreReport *self, guint32 tile, const PvaTrace **trace, const PvaLane **lane) {
  *lane = NULL;
  if (!pva_report_has(self->report, PVA_HAS_TRACE | PVA_HAS_TILES))
    return TRUE;
  *trace = core_part(self, &pva_trace_part);
  for (guint n = 0; *trace && n < (*trace)->lanes->len && !*lane; n++)
    if (pva_trace_lane(*trace, n)->tile == tile)
      *lane = pva_trace_lane(*trace, n);
  return *trace != NULL;
}

static PyObject *blocks(CoreReport *self, PyObject *args) {
  guint32 tile;
  const PvaTrace *trace = NULL;
  const PvaLane *lane;
  if (!PyArg_ParseTuple(args, "I", &tile) || !core_in_range(tile, pva_report_target(self->report)->n_tiles, "tile") ||
      !find_blocks(self, tile, &trace, &lane))
    return NULL;
  PyObject *list = PyList_New(0);
  for (guint32 i = 0; list && lane && i < lane->events->len; i++) {
    const PvaEvent *event = pva_lane_event(lane, i);
    const PvaAction *action = pva_event_action(trace, event);
    core_append(&list, Py_BuildValue("LLNNNN", (long long)event->from, (long long)event->to, core_id(action->program),
                                     PyBool_FromLong(pva_step_is_copy(action->kind)),
                                     PyBool_FromLong(action->kind == PVA_STEP_FLUSH),
                                     PyBool_FromLong(action->kind == PVA_STEP_BUFFER_OVERFLOW)));
  }
  return list;
}

const PyMethodDef core_execution_methods[] = {
    CORE_METHOD(runs),
    CORE_METHOD(run_cycles),
    CORE_METHOD(cycle_totals),
    CORE_METHOD(step_count),
    CORE_METHOD(step),
    CORE_METHOD(step_on_ipu),
    CORE_METHOD(step_start),
    CORE_METHOD(step_cycles),
    CORE_METHOD(data_moved),
    CORE_METHOD(blocks),
    {NULL},
};
