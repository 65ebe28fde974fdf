/* Tile, Memory and MemoryWithAndWithoutGaps. Scripts make these for every tile, so unlike the other classes they are
 * written in C. */
#include "core.h"

#include "pva/model/categories.h"

typedef struct {
  PyObject base;
  CoreReport *owner;
  guint32 tile;
  PvaMemoryMeasure region; /* without gaps; the next measure is the same with them */
} View;

static PyTypeObject tile_type;
static PyTypeObject memory_type;
static PyTypeObject region_type;

static PyObject *view_new(PyTypeObject *type, CoreReport *owner, guint32 tile, PvaMemoryMeasure region) {
  View *view = PyObject_New(View, type);
  if (!view)
    return NULL;
  Py_INCREF(owner);
  view->owner = owner;
  view->tile = tile;
  view->region = region;
  return &view->base;
}

static void view_free(PyObject *self) {
  Py_DECREF(((View *)self)->owner);
  PyObject_Free(self);
}

static PyObject *view_compare(PyObject *self, PyObject *other, int operation) {
  if (Py_TYPE(self) != Py_TYPE(other) || (operation != Py_EQ && operation != Py_NE))
    Py_RETURN_NOTIMPLEMENTED;
  const View *a = (View *)self;
  const View *b = (View *)other;
  return PyBool_FromLong((a->owner == b->owner && a->tile == b->tile && a->region == b->region) ==
                         (operation == Py_EQ));
}

static Py_hash_t view_hash(PyObject *self) {
  return ((View *)self)->tile;
}

static PyObject *view_repr(PyObject *self) {
  return PyUnicode_FromFormat("%s(tileId=%u)", strrchr(Py_TYPE(self)->tp_name, '.') + 1, ((View *)self)->tile);
}

static PyObject *get_id(View *self, void *unused) {
  return core_id(self->tile);
}

static PyObject *get_sync_delay(View *self, void *unused) {
  g_autoptr(GError) error = NULL;
  gint64 cycles = PVA_MISSING;
  CORE_UNLOCKED(CORE_RECORD(read_sync_delay, self->owner->report, self->tile, &cycles, &error));
  return core_check_optional(self->owner, error) ? core_number(cycles) : NULL;
}

static PyObject *get_memory(View *self, void *unused) {
  CoreReport *owner = self->owner;
  const PvaMemory *memory = owner->memory ? owner->memory : core_part(owner, &pva_memory_part);
  if (!memory)
    return NULL;
  owner->memory = memory;
  return view_new(&memory_type, owner, self->tile, 0);
}

static PyObject *get_region(View *self, void *measure) {
  return view_new(&region_type, self->owner, self->tile, GPOINTER_TO_UINT(measure));
}

static PyObject *get_bytes(View *self, void *measure) {
  return core_number(self->owner->memory->bytes[self->region + GPOINTER_TO_UINT(measure)][self->tile]);
}

static PyObject *get_from_python(View *self, void *function) {
  g_autoptr(PyObject) module = PyImport_ImportModule("tilescope.pva._memory");
  return module ? PyObject_CallMethod(module, function, "OI", self->owner, self->tile) : NULL;
}

#define GETTER(name, function, measure, doc)                                                                           \
  { name, (getter)(function), NULL, doc, GUINT_TO_POINTER(measure) }

static PyGetSetDef tile_getters[] = {
    GETTER("tileId", get_id, 0, "Counted across all IPUs."),
    GETTER("relativeSyncDelay", get_sync_delay, 0, "The cycles by which a sync reaches it later than the first tile."),
    GETTER("memory", get_memory, 0, NULL),
    {NULL},
};

static PyGetSetDef memory_getters[] = {
    GETTER("total", get_region, PVA_MEMORY_TOTAL, "With gaps, the end of the highest variable."),
    GETTER("nonInterleaved", get_region, PVA_MEMORY_NON_INTERLEAVED, NULL),
    GETTER("interleaved", get_region, PVA_MEMORY_INTERLEAVED, NULL),
    GETTER("overflowed", get_region, PVA_MEMORY_OVERFLOWED, "What lies past the end of the tile's memory."),
    GETTER("alwaysLiveBytes", get_bytes, PVA_MEMORY_ALWAYS_LIVE, NULL),
    GETTER("notAlwaysLiveBytes", get_bytes, PVA_MEMORY_NOT_ALWAYS_LIVE_PEAK, "At this tile's own peak."),
    {"category", (getter)get_from_python, NULL, NULL, "TileMemoryCategories"},
    {"vertices", (getter)get_from_python, NULL, "An entry for every vertex type of the report.", "vertex_memory"},
    {NULL},
};

static PyGetSetDef region_getters[] = {
    GETTER("excludingGaps", get_bytes, 0, NULL),
    GETTER("includingGaps", get_bytes, 1, NULL),
    {NULL},
};

#define VIEW_TYPE(name, getters, doc)                                                                                  \
  {                                                                                                                    \
    PyVarObject_HEAD_INIT(NULL, 0).tp_name = "tilescope.pva." name, .tp_doc = (doc), .tp_getset = (getters),           \
                                .tp_basicsize = sizeof(View), .tp_flags = Py_TPFLAGS_DEFAULT, .tp_dealloc = view_free, \
                                .tp_richcompare = view_compare, .tp_hash = view_hash, .tp_repr = view_repr,            \
  }

static PyTypeObject tile_type = VIEW_TYPE("Tile", tile_getters, "One tile.");
static PyTypeObject memory_type = VIEW_TYPE("Memory", memory_getters, "The bytes that one tile uses.");
static PyTypeObject region_type = VIEW_TYPE("MemoryWithAndWithoutGaps", region_getters, "The bytes of one region.");

/* Python code cannot add to a class that is written in C. */
static PyObject *add_class_attribute(PyObject *module, PyObject *args) {
  PyTypeObject *type;
  const char *name;
  PyObject *value;
  if (!PyArg_ParseTuple(args, "O!sO", &PyType_Type, &type, &name, &value))
    return NULL;
  if (type != &tile_type && type != &memory_type)
    return PyErr_Format(PyExc_TypeError, "%s is neither Tile nor Memory", type->tp_name);
  if (PyDict_SetItemString(type->tp_dict, name, value) < 0)
    return NULL;
  PyType_Modified(type);
  Py_RETURN_NONE;
}

gboolean core_add_tile_types(PyObject *module) {
  static PyMethodDef functions[] = {{"add_class_attribute", add_class_attribute, METH_VARARGS}, {NULL}};
  return PyModule_AddFunctions(module, functions) == 0 && PyModule_AddType(module, &tile_type) == 0 &&
         PyModule_AddType(module, &memory_type) == 0 && PyModule_AddType(module, &region_type) == 0;
}

static PyObject *tile(CoreReport *self, PyObject *number) {
  guint32 id = MIN(PyLong_AsUnsignedLong(number), PVA_NONE);
  if ((id == PVA_NONE && PyErr_Occurred()) || !core_in_range(id, pva_report_target(self->report)->n_tiles, "tile"))
    return NULL;
  return view_new(&tile_type, self, id, 0);
}

static PyObject *categories(CoreReport *self, PyObject *args) {
  const PvaCategories *all = core_part(self, &pva_categories_part);
  PyObject *list = all ? PyList_New(0) : NULL;
  for (guint i = 0; list && i < all->n_categories; i++)
    core_append(&list,
                Py_BuildValue("NN", core_text(all->categories[i].name), core_text(all->categories[i].description)));
  return list;
}

static PyObject *category_bytes(CoreReport *self, PyObject *args) {
  const char *name;
  const PvaCategories *all = PyArg_ParseTuple(args, "s", &name) ? core_part(self, &pva_categories_part) : NULL;
  if (!all)
    return NULL;
  guint32 id = pva_categories_find(all, name);
  guint32 n_tiles = pva_report_target(self->report)->n_tiles;
  gsize count = (gsize)PVA_N_REGIONS * 2 * n_tiles;
  g_autofree gint64 *bytes = g_new0(gint64, count);
  for (gsize n = 0; id != PVA_NONE && n < (gsize)PVA_N_REGIONS * 2; n++)
    pva_per_tile_add_to(&all->categories[id].bytes[n / 2][n % 2], 1, bytes + n * n_tiles, n_tiles);
  return core_numbers(bytes, count);
}

const PyMethodDef core_tile_methods[] = {
    {"tile", (PyCFunction)tile, METH_O},
    CORE_METHOD(categories),
    CORE_METHOD(category_bytes),
    {NULL},
};
