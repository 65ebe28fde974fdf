/* The threads and events of a profile. */
#include "core.h"

#include "pva/model/trace/measured.h"

static PyObject *lanes(CoreReport *self, PyObject *args) {
  const PvaTrace *trace = core_part(self, &pva_trace_part);
  PyObject *list = trace ? PyList_New(0) : NULL;
  for (guint n = 0; list && n < trace->lanes->len; n++) {
    const PvaLane *lane = pva_trace_lane(trace, n);
    if (lane->is_nested && lane->tile == PVA_NONE)
      core_append(&list, Py_BuildValue("IINNNN", n, lane->origin.process, core_number(lane->origin.pid),
                                       core_number(lane->origin.tid), core_text(lane->origin.process_name),
                                       core_text(lane->name)));
  }
  return list;
}

static const PvaLane *find_lane(CoreReport *self, guint32 n, const PvaTrace **trace) {
  *trace = core_part(self, &pva_trace_part);
  return *trace && core_in_range(n, (*trace)->lanes->len, "lane") ? pva_trace_lane(*trace, n) : NULL;
}

static PyObject *lane_parents(CoreReport *self, PyObject *args) {
  guint32 n;
  const PvaTrace *trace;
  const PvaLane *lane = PyArg_ParseTuple(args, "I", &n) ? find_lane(self, n, &trace) : NULL;
  g_autofree guint32 *parents = lane ? pva_lane_parents(lane) : NULL;
  return lane ? PyBytes_FromStringAndSize((const char *)parents, (Py_ssize_t)(lane->events->len * sizeof *parents))
              : NULL;
}

static PyObject *lane_event(CoreReport *self, PyObject *args) {
  guint32 n;
  guint32 index;
  const PvaTrace *trace;
  const PvaLane *lane = PyArg_ParseTuple(args, "II", &n, &index) ? find_lane(self, n, &trace) : NULL;
  if (!lane || !core_in_range(index, lane->events->len, "event"))
    return NULL;
  const PvaEvent *event = pva_lane_event(lane, index);
  const PvaAction *action = pva_event_action(trace, event);
  PvaArgument category = pva_arguments_find(&trace->arguments, pva_step_argument_row(trace, event->step),
                                            pva_strings_find(trace->strings, "cat"));
  const char *channel = category.type == PVA_VALUE_TEXT ? pva_strings_get(trace->strings, category.integer)
                                                        : pva_step_kinds[action->kind].key;
  return Py_BuildValue("NNLL", core_text(pva_strings_get(trace->strings, action->label ? action->label : action->name)),
                       core_text(channel), (long long)event->from, (long long)event->to);
}

const PyMethodDef core_event_methods[] = {
    CORE_METHOD(lanes), CORE_METHOD(lane_parents), CORE_METHOD(lane_event), {NULL}};
