/* tilescope._core: the model as plain Python values. _core.pyi describes its methods, and tilescope.pva gives them
 * libpva's shape. A function that returns NULL has raised, unless it says otherwise. */
#pragma once

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "pva/model/memory.h"
#include "pva/model/trace/records.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(PyObject, Py_DecRef)

typedef struct {
  PyObject base;
  PvaReport *report;
  const PvaMemory *memory; /* once a tile has needed it */
  guint n_problems;        /* when warnings were last passed on */
  guint n_warnings;        /* that have been passed on */
} CoreReport;

/* Runs a statement that may block, and that touches no Python object, while other threads run. */
#define CORE_UNLOCKED(statement)                                                                                       \
  G_STMT_START {                                                                                                       \
    PyThreadState *thread_state = PyEval_SaveThread();                                                                 \
    statement;                                                                                                         \
    PyEval_RestoreThread(thread_state);                                                                                \
  }                                                                                                                    \
  G_STMT_END

/* Calls one of PvaRecords. It sets the caller's `error` for a report that has none. */
#define CORE_RECORD(name, report, ...)                                                                                 \
  (pva_report_records(report, &error) ? pva_report_records(report, NULL)->name(report, __VA_ARGS__) : 0)

#define CORE_METHOD(name)                                                                                              \
  { #name, (PyCFunction)(name), METH_VARARGS }

/* After a call into the model: raises `error`, if there is one, and passes on the report's new warnings. */
gboolean core_check(CoreReport *self, const GError *error);
/* The same, but what was not recorded is no failure. */
gboolean core_check_optional(CoreReport *self, const GError *error);
gconstpointer core_part(CoreReport *self, const PvaPart *part);
/* Raises IndexError unless `id` is below `count`. */
gboolean core_in_range(guint32 id, guint32 count, const char *noun);

/* These three give None for what is missing. */
PyObject *core_number(gint64 number);
PyObject *core_id(guint32 id);
PyObject *core_text(const char *text);
/* As bytes. The second takes NULL for no ids. */
PyObject *core_numbers(const gint64 *numbers, gsize count);
PyObject *core_ids(const GArray *ids);
/* Takes `item`, which may be NULL. On failure it releases the list, and sets it to NULL. */
void core_append(PyObject **list, PyObject *item);

gboolean core_add_tile_types(PyObject *module);

/* The methods of Report, by subject. */
extern const PyMethodDef core_overview_methods[];
extern const PyMethodDef core_tile_methods[];
extern const PyMethodDef core_program_methods[];
extern const PyMethodDef core_liveness_methods[];
extern const PyMethodDef core_variable_methods[];
extern const PyMethodDef core_debug_methods[];
extern const PyMethodDef core_execution_methods[];
extern const PyMethodDef core_event_methods[];
