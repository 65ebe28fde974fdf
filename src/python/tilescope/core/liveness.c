/* Liveness steps and classes, and the tensors that are live. */
#include "core.h"

#include "pva/model/tensors.h"

static PyObject *step_programs(CoreReport *self, PyObject *args) {
  const PvaLiveness *liveness = core_part(self, &pva_liveness_part);
  if (!liveness)
    return NULL;
  g_autoptr(GArray) programs = g_array_sized_new(FALSE, FALSE, sizeof(guint32), liveness->n_steps);
  for (guint32 step = 0; step < liveness->n_steps; step++)
    g_array_append_val(programs, liveness->steps[step].program);
  return core_ids(programs);
}

static PyObject *stated_curve(CoreReport *self, PyObject *args) {
  guint32 device = PVA_NONE;
  const PvaLiveness *liveness = PyArg_ParseTuple(args, "|I", &device) ? core_part(self, &pva_liveness_part) : NULL;
  if (!liveness)
    return NULL;
  g_autofree gint64 *curve = NULL;
  if (device != PVA_NONE)
    CORE_UNLOCKED(curve = pva_liveness_device_curve(liveness, device));
  return core_numbers(curve ? curve : liveness->not_always_live, liveness->n_steps);
}

typedef struct {
  const PvaLiveness *liveness;
  const PvaTensors *tensors;
  PvaIdSet *tiles; /* NULL for all */
  guint32 id;      /* PVA_NONE when it was left out */
} Question;

/* Parses the first tile, the end of the tiles, and perhaps an id. The caller releases `tiles`. */
static gboolean parse_question(CoreReport *self, PyObject *args, Question *question) {
  PvaRange range;
  guint32 n_tiles = pva_report_target(self->report)->n_tiles;
  *question = (Question){.id = PVA_NONE};
  if (!PyArg_ParseTuple(args, "II|I", &range.first, &range.end, &question->id) ||
      !core_in_range(MAX(range.first, range.end - 1), n_tiles, "tile"))
    return FALSE;
  question->liveness = core_part(self, &pva_liveness_part);
  question->tensors = question->liveness ? core_part(self, &pva_tensors_part) : NULL;
  if (question->tensors && range.end - range.first < n_tiles)
    question->tiles = pva_id_set_new(&range, 1);
  return question->tensors != NULL;
}

static PyObject *tensor_curve(CoreReport *self, PyObject *args) {
  Question asked;
  if (!parse_question(self, args, &asked))
    return NULL;
  g_autoptr(PvaIdSet) tiles = asked.tiles;
  g_autofree gint64 *curve = NULL;
  CORE_UNLOCKED(curve = pva_tensors_curve(asked.tensors, asked.liveness, tiles, asked.id, NULL));
  return core_numbers(curve, asked.liveness->n_steps);
}

static PyObject *live_tensors(CoreReport *self, PyObject *args) {
  Question asked;
  if (!parse_question(self, args, &asked))
    return NULL;
  g_autoptr(PvaIdSet) tiles = asked.tiles;
  g_autofree gint64 *bytes = NULL;
  CORE_UNLOCKED(bytes = pva_tensors_live_bytes(asked.tensors, asked.liveness, tiles, asked.id,
                                               asked.id == PVA_NONE ? PVA_ALWAYS_LIVE : PVA_NOT_ALWAYS_LIVE));
  g_autoptr(GArray) live = g_array_new(FALSE, FALSE, sizeof(guint32));
  for (guint32 id = 0; id < asked.tensors->tensors->len; id++) {
    if (!bytes[id])
      continue;
    bytes[live->len] = bytes[id];
    g_array_append_val(live, id);
  }
  return Py_BuildValue("NN", core_ids(live), core_numbers(bytes, live->len));
}

static PyObject *tensor(CoreReport *self, PyObject *args) {
  guint32 id;
  const PvaTensors *tensors = PyArg_ParseTuple(args, "I", &id) ? core_part(self, &pva_tensors_part) : NULL;
  if (!tensors)
    return NULL;
  const PvaTensor *one = pva_tensors_get(tensors, id);
  if (!one)
    Py_RETURN_NONE;
  return Py_BuildValue("NIL", core_text(one->name), one->context, (long long)one->bytes);
}

static PyObject *live_class(CoreReport *self, PyObject *args) {
  guint32 id;
  const PvaLiveness *liveness = PyArg_ParseTuple(args, "I", &id) ? core_part(self, &pva_liveness_part) : NULL;
  if (!liveness)
    return NULL;
  if (pva_liveness_is_always_live(liveness, id))
    return Py_BuildValue("O[(II)]", Py_True, 0, liveness->n_steps);
  guint n_ranges;
  const PvaLiveRange *ranges = pva_liveness_ranges(liveness, id, &n_ranges);
  PyObject *list = PyList_New(0);
  for (guint i = 0; list && i < n_ranges; i++)
    core_append(&list, Py_BuildValue("II", ranges[i].steps.first, ranges[i].steps.end));
  return Py_BuildValue("ON", Py_False, list);
}

const PyMethodDef core_liveness_methods[] = {
    CORE_METHOD(step_programs),
    CORE_METHOD(stated_curve),
    CORE_METHOD(tensor_curve),
    CORE_METHOD(live_tensors),
    CORE_METHOD(tensor),
    CORE_METHOD(live_class),
    {NULL},
};
