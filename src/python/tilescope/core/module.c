/* The module, its exceptions and the type Report. */
#include "core.h"

#include "pva/open/open.h"

static PyObject *error_type;
static PyObject *not_recorded_type;
static PyObject *warning_type;

static gboolean is_not_recorded(const GError *error) {
  return g_error_matches(error, PVA_ERROR, PVA_ERROR_NOT_RECORDED);
}

static gboolean pass_on_warnings(CoreReport *self) {
  guint n_problems = pva_report_count_problems(self->report);
  if (n_problems == self->n_problems)
    return TRUE;
  self->n_problems = n_problems;
  g_auto(GStrv) warnings = pva_report_warnings(self->report);
  while (self->n_warnings < g_strv_length(warnings))
    if (PyErr_WarnFormat(warning_type, 1, "%s", warnings[self->n_warnings++]) < 0)
      return FALSE;
  return TRUE;
}

gboolean core_check(CoreReport *self, const GError *error) {
  if (error)
    PyErr_Format(is_not_recorded(error) ? not_recorded_type : error_type, "%s", error->message);
  return !error && pass_on_warnings(self);
}

gboolean core_check_optional(CoreReport *self, const GError *error) {
  return core_check(self, is_not_recorded(error) ? NULL : error);
}

gconstpointer core_part(CoreReport *self, const PvaPart *part) {
  gconstpointer value = pva_report_peek(self->report, part);
  if (value)
    return value;
  g_autoptr(GError) error = NULL;
  CORE_UNLOCKED(value = pva_report_get(self->report, part, &error));
  return core_check(self, error) ? value : NULL;
}

gboolean core_in_range(guint32 id, guint32 count, const char *noun) {
  if (id >= count)
    PyErr_Format(PyExc_IndexError, "There is no %s %u: the report has %u.", noun, id, count);
  return id < count;
}

PyObject *core_number(gint64 number) {
  return number == PVA_MISSING ? Py_BuildValue("") : PyLong_FromLongLong(number);
}

PyObject *core_id(guint32 id) {
  return core_number(id == PVA_NONE ? PVA_MISSING : id);
}

PyObject *core_text(const char *text) {
  return text ? PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "replace") : Py_BuildValue("");
}

PyObject *core_numbers(const gint64 *numbers, gsize count) {
  return PyBytes_FromStringAndSize((const char *)numbers, (Py_ssize_t)(count * sizeof *numbers));
}

PyObject *core_ids(const GArray *ids) {
  return PyBytes_FromStringAndSize(ids ? ids->data : NULL, ids ? (Py_ssize_t)(ids->len * sizeof(guint32)) : 0);
}

void core_append(PyObject **list, PyObject *item) {
  if (*list && (!item || PyList_Append(*list, item) < 0))
    Py_CLEAR(*list);
  Py_XDECREF(item);
}

static PyObject *report_new(PyTypeObject *type, PyObject *args, PyObject *keywords) {
  const char *path;
  const char *debug_path;
  if (!PyArg_ParseTuple(args, "yy", &path, &debug_path))
    return NULL;
  g_autoptr(PyObject) object = type->tp_alloc(type, 0);
  CoreReport *self = (CoreReport *)object;
  if (!self)
    return NULL;
  g_autoptr(GError) error = NULL;
  CORE_UNLOCKED(self->report = *debug_path ? pva_report_open_with_debug(path, debug_path, &error)
                                           : pva_report_open(path, NULL, &error));
  return core_check(self, error) ? g_steal_pointer(&object) : NULL;
}

static void report_free(PyObject *self) {
  pva_report_unref(((CoreReport *)self)->report);
  Py_TYPE(self)->tp_free(self);
}

static PyTypeObject report_type = {
    PyVarObject_HEAD_INIT(NULL, 0).tp_name = "tilescope._core.Report",
    .tp_basicsize = sizeof(CoreReport),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
    .tp_new = report_new,
    .tp_dealloc = report_free,
};

static PyMethodDef *gather_methods(void) {
  const PyMethodDef *const tables[] = {core_overview_methods,  core_tile_methods,     core_program_methods,
                                       core_liveness_methods,  core_variable_methods, core_debug_methods,
                                       core_execution_methods, core_event_methods};
  GArray *methods = g_array_new(TRUE, FALSE, sizeof(PyMethodDef));
  for (guint i = 0; i < G_N_ELEMENTS(tables); i++)
    for (const PyMethodDef *method = tables[i]; method->ml_name; method++)
      g_array_append_vals(methods, method, 1);
  return (PyMethodDef *)g_array_free(methods, FALSE);
}

static gboolean add_exception(PyObject *module, PyObject **type, const char *name, PyObject *base, const char *doc) {
  *type = PyErr_NewExceptionWithDoc(name, doc, base, NULL);
  return *type && PyModule_AddType(module, (PyTypeObject *)*type) == 0;
}

PyMODINIT_FUNC PyInit__core(void);
PyMODINIT_FUNC PyInit__core(void) {
  static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "tilescope._core", NULL, -1};
  g_autoptr(PyObject) module = PyModule_Create(&definition);
  if (!report_type.tp_methods)
    report_type.tp_methods = gather_methods();
  gboolean is_made =
      module && PyModule_AddType(module, &report_type) == 0 && core_add_tile_types(module) &&
      PyModule_AddStringConstant(module, "VERSION", PACKAGE_VERSION) == 0 &&
      add_exception(module, &error_type, "tilescope.pva.Error", PyExc_RuntimeError, "A report cannot be read.") &&
      add_exception(module, &not_recorded_type, "tilescope.pva.NotRecordedError", error_type,
                    "A sound report lacks this data.") &&
      add_exception(module, &warning_type, "tilescope.pva.ReportWarning", PyExc_UserWarning,
                    "Part of a report is damaged or incomplete, and the rest is usable.");
  return is_made ? g_steal_pointer(&module) : NULL;
}
