/* Lowered variables: by tile, by id, and by their position in a list of all tiles' variables. */
#include "core.h"

typedef struct {
  GArray *starts;  /* guint32: the position of each tile's first variable, and last their number */
  GArray *tensors; /* guint32, by position */
} VariableList;

static void free_variable_list(gpointer data) {
  VariableList *list = data;
  g_array_unref(list->starts);
  g_array_unref(list->tensors);
  g_free(list);
}

static gpointer take_variable_list(PvaReport *report, GError **error) {
  VariableList *list = g_new(VariableList, 1);
  *list = (VariableList){g_array_new(FALSE, FALSE, sizeof(guint32)), g_array_new(FALSE, FALSE, sizeof(guint32))};
  g_array_append_val(list->starts, list->tensors->len);
  for (guint32 tile = 0; tile < pva_report_target(report)->n_tiles; tile++) {
    g_autoptr(PvaVariables) variables = pva_report_read_variables(report, tile, error);
    if (!variables) {
      free_variable_list(list);
      return NULL;
    }
    for (guint i = 0; i < variables->variables->len; i++)
      g_array_append_val(list->tensors, pva_variables_nth(variables, i)->tensor);
    g_array_append_val(list->starts, list->tensors->len);
  }
  return list;
}

static const PvaPart variable_list_part = {NULL, take_variable_list, free_variable_list};

static PyObject *variable_starts(CoreReport *self, PyObject *args) {
  const VariableList *list = core_part(self, &variable_list_part);
  return list ? core_ids(list->starts) : NULL;
}

static PyObject *tensor_positions(CoreReport *self, PyObject *args) {
  guint32 tensor;
  const VariableList *list = PyArg_ParseTuple(args, "I", &tensor) ? core_part(self, &variable_list_part) : NULL;
  if (!list)
    return NULL;
  g_autoptr(GArray) positions = g_array_new(FALSE, FALSE, sizeof(guint32));
  for (guint32 position = 0; position < list->tensors->len; position++)
    if (g_array_index(list->tensors, guint32, position) == tensor)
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
  PvaVariable found = {0};
  guint32 tile = PVA_NONE;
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
