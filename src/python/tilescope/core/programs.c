/* Programs, compute sets and vertex types, and the figures and ids that belong to them. */
#include "core.h"

#include "pva/model/figures.h"
#include "pva/model/programs.h"

static const char *const figure_names[PVA_N_FIGURES] = {
    [PVA_FIGURE_CONTROL_CODE_BYTES] = "controlCode",
    [PVA_FIGURE_EXCHANGE_CODE_BYTES] = "exchangeCode",
    [PVA_FIGURE_BYTES_SENT] = "sent",
    [PVA_FIGURE_BYTES_RECEIVED] = "received",
    [PVA_FIGURE_ESTIMATED_CYCLES] = "estimatedCycles",
    [PVA_FIGURE_MEASURED_CYCLES] = "measuredCycles",
    [PVA_FIGURE_FLOPS] = "flops",
    [PVA_FIGURE_VERTEX_CODE_BYTES] = "codeBytes",
    [PVA_FIGURE_VERTEX_DATA_BYTES] = "vertexDataBytes",
    [PVA_FIGURE_VERTEX_EDGE_POINTER_BYTES] = "edgePtrBytes",
    [PVA_FIGURE_VERTEX_COPY_POINTER_BYTES] = "copyPtrBytes",
    [PVA_FIGURE_VERTEX_DESCRIPTOR_BYTES] = "descriptorBytes",
    [PVA_FIGURE_VERTEX_PADDING_BYTES] = "paddingBytes",
    [PVA_FIGURE_VERTEX_INSTANCES] = "instances",
};

static const char *const list_names[] = {
    [PVA_IDS_ELEMENT_CONSTRAINTS] = "elementConstraints", [PVA_IDS_REGION_CONSTRAINTS] = "regionConstraints",
    [PVA_IDS_INTERFERING_CLASSES] = "interference",       [PVA_IDS_ALLOCATION_ORDER] = "allocationOrder",
    [PVA_IDS_COMPUTE_SET_VARIABLES] = "computeSetVars",   [PVA_IDS_SOURCE_VARIABLES] = "sources",
    [PVA_IDS_DESTINATION_VARIABLES] = "destinations",     [PVA_IDS_SYNC_TILES] = "syncTiles",
    [PVA_IDS_TENSOR_CONTEXTS] = "tensorContexts",
};

/* Parses a name and an id. Returns the name's index, or -1. */
static int parse_named(PyObject *args, const char *const *names, int n_names, guint32 *id) {
  const char *name;
  if (!PyArg_ParseTuple(args, "sI", &name, id))
    return -1;
  for (int i = 0; i < n_names; i++)
    if (g_strcmp0(names[i], name) == 0)
      return i;
  PyErr_Format(PyExc_ValueError, "Unknown name: %s", name);
  return -1;
}

static PyObject *figure(CoreReport *self, PyObject *args) {
  guint32 id;
  int which = parse_named(args, figure_names, G_N_ELEMENTS(figure_names), &id);
  if (which < 0)
    return NULL;
  g_autoptr(GError) error = NULL;
  g_auto(PvaPerTile) values = {0};
  CORE_UNLOCKED(pva_report_read_figure(self->report, which, id, &values, &error));
  guint32 n_tiles = error ? 0 : pva_report_target(self->report)->n_tiles;
  g_autofree gint64 *numbers = g_new0(gint64, n_tiles + 1);
  pva_per_tile_add_to(&values, 1, numbers, n_tiles);
  return core_check_optional(self, error) ? core_numbers(numbers, n_tiles) : NULL;
}

static PyObject *ids(CoreReport *self, PyObject *args) {
  guint32 id;
  int which = parse_named(args, list_names, G_N_ELEMENTS(list_names), &id);
  if (which < 0)
    return NULL;
  g_autoptr(GError) error = NULL;
  g_autoptr(GArray) list = NULL;
  CORE_UNLOCKED(list = pva_report_read_ids(self->report, which, id, &error));
  return core_check_optional(self, error) ? core_ids(list) : NULL;
}

static PyObject *program_counts(CoreReport *self, PyObject *args) {
  const PvaPrograms *all = core_part(self, &pva_programs_part);
  return all ? Py_BuildValue("III", all->n_programs, all->n_compute_sets, all->n_vertex_types) : NULL;
}

static PyObject *program_roots(CoreReport *self, PyObject *args) {
  const PvaPrograms *all = core_part(self, &pva_programs_part);
  return all ? Py_BuildValue("NN", core_ids(all->controls), core_ids(all->functions)) : NULL;
}

static const PvaPrograms *parse_id(CoreReport *self, PyObject *args, guint32 *id) {
  return PyArg_ParseTuple(args, "I", id) ? core_part(self, &pva_programs_part) : NULL;
}

static PyObject *program(CoreReport *self, PyObject *args) {
  guint32 id;
  const PvaPrograms *all = parse_id(self, args, &id);
  if (!all)
    return NULL;
  const PvaProgram *one = pva_programs_get(all, id);
  if (!one)
    Py_RETURN_NONE;
  const guint32 *children = one->n_children ? &g_array_index(all->children, guint32, one->first_child) : NULL;
  return Py_BuildValue("iNIiNNNN", one->type, core_text(pva_strings_get(all->strings, one->name)), one->context,
                       one->stream_ends, core_id(one->compute_set), core_id(one->callee),
                       core_number(one->repeat_count),
                       PyBytes_FromStringAndSize((const char *)children, one->n_children * sizeof *children));
}

static PyObject *sync_type(CoreReport *self, PyObject *args) {
  guint32 id;
  if (!parse_id(self, args, &id))
    return NULL;
  g_autoptr(GError) error = NULL;
  g_autofree char *type = NULL;
  CORE_UNLOCKED(type = CORE_RECORD(read_sync_type, self->report, id, &error));
  return core_check_optional(self, error) ? core_text(type) : NULL;
}

static PyObject *compute_set(CoreReport *self, PyObject *args) {
  guint32 id;
  const PvaPrograms *all = parse_id(self, args, &id);
  if (!all || !core_in_range(id, all->n_compute_sets, "compute set"))
    return NULL;
  const PvaComputeSet *set = &all->compute_sets[id];
  return Py_BuildValue("NINII", core_text(pva_strings_get(all->strings, set->name)), set->context,
                       core_id(set->program), set->first_group, set->n_groups);
}

static PyObject *vertex_group(CoreReport *self, PyObject *args) {
  guint32 id;
  const PvaPrograms *all = parse_id(self, args, &id);
  if (!all || !core_in_range(id, all->vertex_groups->len, "vertex group"))
    return NULL;
  const PvaVertexGroup *group = &g_array_index(all->vertex_groups, PvaVertexGroup, id);
  return Py_BuildValue("IN", group->vertex_type, core_number(group->count));
}

static PyObject *vertex_type(CoreReport *self, PyObject *args) {
  guint32 id;
  const PvaPrograms *all = parse_id(self, args, &id);
  if (!all || !core_in_range(id, all->n_vertex_types, "vertex type"))
    return NULL;
  const PvaVertexType *type = &all->vertex_types[id];
  return Py_BuildValue("NNN", core_text(type->name ? type->name : ""), core_text(type->source),
                       core_number(type->state_bytes));
}

const PyMethodDef core_program_methods[] = {
    CORE_METHOD(figure),         CORE_METHOD(ids),
    CORE_METHOD(program_counts), CORE_METHOD(program_roots),
    CORE_METHOD(program),        CORE_METHOD(sync_type),
    CORE_METHOD(compute_set),    CORE_METHOD(vertex_group),
    CORE_METHOD(vertex_type),    {NULL},
};
