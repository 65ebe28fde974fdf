/* Debug contexts, and the operations that they make up. */
#include "core.h"

#include "pva/analysis/operations/operations.h"
#include "pva/io/json-file.h"

static const PvaDebug *parse_context(CoreReport *self, PyObject *args, guint32 *id) {
  return PyArg_ParseTuple(args, "I", id) ? core_part(self, &pva_debug_part) : NULL;
}

static PyObject *context(CoreReport *self, PyObject *args) {
  guint32 id;
  const PvaDebug *debug = parse_context(self, args, &id);
  if (!debug)
    return NULL;
  if (!pva_debug_has(debug, id))
    Py_RETURN_NONE;
  PvaContext one = pva_debug_get(debug, id);
  return Py_BuildValue("INNNNNN", one.parent, core_text(one.layer), core_text(one.category), core_text(one.name),
                       core_text(one.file), core_text(one.function), core_id(one.line ? one.line : PVA_NONE));
}

static PyObject *context_json(CoreReport *self, PyObject *args) {
  guint32 id;
  if (!parse_context(self, args, &id))
    return NULL;
  g_autoptr(GError) error = NULL;
  g_autoptr(json_object) keys = NULL;
  CORE_UNLOCKED(keys = pva_report_read_context(self->report, id, &error));
  if (!core_check(self, error))
    return NULL;
  return core_text(json_object_to_json_string_ext(keys, JSON_C_TO_STRING_PLAIN | JSON_C_TO_STRING_NOSLASHESCAPE));
}

/* Two ids for each context: its first child and its next sibling, or 0. */
static gpointer link_children(PvaReport *report, GError **error) {
  const PvaDebug *debug = pva_report_debug(report, error);
  guint32(*links)[2] = debug ? g_malloc0_n(debug->n_contexts + 1, sizeof *links) : NULL;
  for (guint32 id = debug ? debug->n_contexts : 0; id-- > 1;) {
    guint32 parent = pva_debug_parent(debug, id);
    links[id][1] = links[parent][0];
    links[parent][0] = id;
  }
  return links;
}

static PyObject *context_children(CoreReport *self, PyObject *args) {
  static const PvaPart part = {NULL, link_children, g_free};
  guint32 id;
  const PvaDebug *debug = parse_context(self, args, &id);
  const guint32(*links)[2] = debug ? core_part(self, &part) : NULL;
  if (!links)
    return NULL;
  g_autoptr(GArray) children = g_array_new(FALSE, FALSE, sizeof(guint32));
  for (guint32 child = pva_debug_has(debug, id) ? links[id][0] : 0; child; child = links[child][1])
    g_array_append_val(children, child);
  return core_ids(children);
}

static gboolean is_wanted(const char *wanted, const char *text) {
  return !wanted || g_strcmp0(wanted, text) == 0;
}

static GArray *filter(const PvaDebug *debug, const PvaContext *wanted) {
  GArray *found = g_array_new(FALSE, FALSE, sizeof(guint32));
  for (guint32 id = 1; id < debug->n_contexts; id++) {
    PvaContext one = pva_debug_get(debug, id);
    if (pva_debug_has(debug, id) && is_wanted(wanted->layer, one.layer) && is_wanted(wanted->category, one.category) &&
        is_wanted(wanted->name, one.name))
      g_array_append_val(found, id);
  }
  return found;
}

static PyObject *find_contexts(CoreReport *self, PyObject *args) {
  PvaContext wanted = {0};
  const PvaDebug *debug = PyArg_ParseTuple(args, "zzz", &wanted.layer, &wanted.category, &wanted.name)
                              ? core_part(self, &pva_debug_part)
                              : NULL;
  if (!debug)
    return NULL;
  g_autoptr(GArray) found = NULL;
  CORE_UNLOCKED(found = filter(debug, &wanted));
  return core_ids(found);
}

static PyObject *describe(const PvaOperation *operation, gboolean in_cycles) {
  const PvaOperationCost *cost = &operation->cost;
  return Py_BuildValue("INNNNNNNN", operation->context, core_text(operation->name), core_text(operation->type),
                       core_text(operation->scope), core_number(cost->code_bytes), core_number(cost->estimated),
                       core_number(in_cycles ? cost->time : PVA_MISSING), core_number(cost->flops),
                       core_number(cost->memory_bytes));
}

static PyObject *operations(CoreReport *self, PyObject *args) {
  const char *layer;
  if (!PyArg_ParseTuple(args, "z", &layer))
    return NULL;
  g_autoptr(GError) error = NULL;
  const PvaOperations *all;
  CORE_UNLOCKED(all = pva_report_operations(self->report, layer, &error));
  if (!core_check(self, error))
    return NULL;
  PyObject *list = PyList_New(0);
  for (guint32 i = 0; list && i < all->n_operations; i++)
    core_append(&list, describe(&all->operations[i], pva_report_target(self->report)->time_unit == PVA_UNIT_CYCLES));
  return Py_BuildValue("NNN", core_text(all->layer), list,
                       PyBytes_FromStringAndSize((const char *)all->of_program, all->n_programs * sizeof(guint32)));
}

const PyMethodDef core_debug_methods[] = {
    CORE_METHOD(context),       CORE_METHOD(context_json), CORE_METHOD(context_children),
    CORE_METHOD(find_contexts), CORE_METHOD(operations),   {NULL},
};
