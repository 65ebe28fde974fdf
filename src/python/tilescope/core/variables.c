/* Lowered variables: by tile, by id, and by their position in a list of all tiles' variables. */
#include "core.h"

typedef struct {
  GArray *starts;  /* guint32: the position of each tile's first variable, and last their number */
  GArray *tensors; /* guint32, by position */
} Census;

static void free_census(gpointer data) {
  Census *census = data;
  g_array_unref(census->starts);
  g_array_unref(census->tensors);
  g_free(census);
}

static gpointer take_census(PvaReport *report, GError **error) {
  Census *census = g_new(Census, 1);
  *census = (Census){g_array_new(FALSE, FALSE, sizeof(guint32)), g_array_new(FALSE, FALSE, sizeof(guint32))};
  g_array_append_val(census->starts, census->tensors->len);
  for (guint32 tile = 0; tile < pva_report_target(report)->n_tiles; tile++) {
    g_autoptr(PvaVariables) variables = pva_report_read_variables(report, tile, error);
    if (!variables) {
      free_census(census);
      return NULL;
    }
    for (guint i = 0; i < variables->variables->len; i++)
      g_array_append_val(census->tensors, pva_variables_nth(variables, i)->tensor);
    g_array_append_val(census->starts, census->tensors->len);
  }
  return census;
}

static const PvaPart census_part = {NULL, take_census, free_census};

static PyObject *variable_starts(CoreReport *self, PyObject *args) {
  const Census *census = core_part(self, &census_part);
  return census ? core_ids(census->starts) : NULL;
}

static PyObject *tensor_positions(CoreReport *self, PyObject *args) {
  guint32 tensor;
  const Census *census = PyArg_ParseTuple(args, "I", &tensor) ? core_part(self, &census_part) : NULL;
  if (!census)
    return NULL;
  g_autoptr(GArray) positions = g_array_new(FALSE, FALSE, sizeof(guint32));
  for (guint32 position = 0; position < census->tensors->len; position++)
    if (g_array_index(census->tensors, guint32, position) == tensor)
      g_array_append_val(positions, position);
  return core_ids(positions);
}

static PyObject *describe(const PvaVariable *variable, guint32 tile) {
  return Py_BuildValue("IINLLNIINI", variable->id, tile, core_text(variable->name), (long long)variable->offset,
                       (long long)variable->bytes, core_id(variable->alignment ? variable->alignment : PVA_NONE),
                       variable->category, variable->live_class, core_id(variable->tensor), variable->flags);
}

static PyObject *tile_variables(CoreReport *self, PyObject *args) {
  guint32 tile;
  if (!PyArg_ParseTuple(args, "I", &tile))
    return NULL;
  g_autoptr(GError) error = NULL;
  g_autoptr(PvaVariables) variables = NULL;
  CORE_UNLOCKED(variables = pva_report_read_variables(self->report, tile, &error));
  PyObject *list = core_check(self, error) ? PyList_New(0) : NULL;
  for (guint i = 0; list && i < variables->variables->len; i++)
    core_append(&list, describe(pva_variables_nth(variables, i), tile));
  return list;
}

static PyObject *variable(CoreReport *self, PyObject *args) {
  guint32 id;
  if (!PyArg_ParseTuple(args, "I", &id))
    return NULL;
  g_autoptr(GError) error = NULL;
  g_autoptr(PvaStrings) strings = pva_strings_new();
  PvaVariable found;
  guint32 tile;
  CORE_UNLOCKED(CORE_RECORD(look_up_variable, self->report, id, strings, &found, &tile, &error));
  return core_check(self, error) ? describe(&found, tile) : NULL;
}

const PyMethodDef core_variable_methods[] = {
    CORE_METHOD(variable_starts),
    CORE_METHOD(tensor_positions),
    CORE_METHOD(tile_variables),
    CORE_METHOD(variable),
    {NULL},
};
