/* What is known as soon as a report is open. */
#include "core.h"

static PyObject *overview(CoreReport *self, PyObject *args) {
  const PvaOverview *all = pva_report_overview(self->report);
  const PvaTarget *target = &all->target;
  return Py_BuildValue(
      "(NNNNNNN NNNN NNIINNNN N)", core_text(all->format_version), PyBool_FromLong(all->is_unstable_format),
      core_text(all->compiler_version), core_text(all->package_hash), core_text(all->time_stamp),
      core_text(all->compute_instrumentation), core_number(all->instruments_external_exchange),
      core_number(all->n_compute_sets), core_number(all->n_vertices), core_number(all->n_edges),
      core_number(all->n_variables), core_text(target->architecture), core_text(target->type), target->n_devices,
      target->tiles_per_device, core_number(target->n_replicas), core_number(target->devices_per_replica),
      core_number(pva_target_bytes_per_tile(target)), core_number(target->clock_hertz),
      core_number(target->time_unit == PVA_UNIT_CYCLES ? all->duration : PVA_MISSING));
}

static PyObject *has(CoreReport *self, PyObject *args) {
  static const struct {
    const char *name;
    PvaFeature feature;
  } features[] = {{"variables", PVA_HAS_VARIABLES}, {"debug", PVA_HAS_DEBUG}, {"liveness", PVA_HAS_LIVENESS}};
  const char *name;
  if (!PyArg_ParseTuple(args, "s", &name))
    return NULL;
  for (guint i = 0; i < G_N_ELEMENTS(features); i++)
    if (g_str_equal(name, features[i].name))
      return PyBool_FromLong(pva_report_has(self->report, features[i].feature));
  return PyErr_Format(PyExc_ValueError, "Unknown feature: %s", name);
}

static PyObject *target_properties(CoreReport *self, PyObject *args) {
  const GArray *properties = pva_report_overview(self->report)->target_properties;
  PyObject *list = PyList_New(0);
  for (guint i = 0; list && i < properties->len; i++) {
    const PvaProperty *property = &g_array_index(properties, PvaProperty, i);
    core_append(&list, Py_BuildValue("NN", core_text(property->name), core_number(property->value)));
  }
  return list;
}

static PyObject *bank_offsets(CoreReport *self, PyObject *args) {
  const GArray *offsets = pva_report_target(self->report)->bank_offsets;
  return core_numbers((const gint64 *)offsets->data, offsets->len);
}

static PyObject *region_offsets(CoreReport *self, PyObject *args) {
  g_autoptr(GError) error = NULL;
  g_autoptr(GArray) offsets = NULL;
  CORE_UNLOCKED(offsets = CORE_RECORD(read_region_offsets, self->report, &error));
  return core_check_optional(self, error) ? core_ids(offsets) : NULL;
}

static PyObject *options(CoreReport *self, PyObject *args) {
  static const char *const kinds[] = {
      [PVA_OPTION_COMPILATION] = "compilation", [PVA_OPTION_TARGET] = "target", [PVA_OPTION_EXECUTION] = "execution"};
  const GArray *all = pva_report_overview(self->report)->options;
  const char *kind;
  guint32 run = PVA_NONE;
  if (!PyArg_ParseTuple(args, "s|I", &kind, &run))
    return NULL;
  PyObject *list = PyList_New(0);
  for (guint i = 0; list && i < all->len; i++) {
    const PvaOption *option = &g_array_index(all, PvaOption, i);
    if (g_str_equal(kinds[option->kind], kind) && (option->run == PVA_NONE || option->run == run))
      core_append(&list, Py_BuildValue("NNN", core_text(option->name), core_text(option->value ? option->value : ""),
                                       PyBool_FromLong(option->is_default)));
  }
  return list;
}

static PyObject *warnings(CoreReport *self, PyObject *args) {
  g_auto(GStrv) texts = pva_report_warnings(self->report);
  PyObject *list = PyList_New(0);
  for (GStrv text = texts; list && *text; text++)
    core_append(&list, core_text(*text));
  return list;
}

const PyMethodDef core_overview_methods[] = {
    CORE_METHOD(overview),       CORE_METHOD(has),     CORE_METHOD(target_properties), CORE_METHOD(bank_offsets),
    CORE_METHOD(region_offsets), CORE_METHOD(options), CORE_METHOD(warnings),          {NULL},
};
