/* The variables that are allocated on one tile. Read on demand, as a large report has millions.
 * Immutable and reference counted. */
#pragma once

#include "pva/model/report.h"

/* The name under which Poplar's profiler keeps its own buffer, although its category is `variable`. */
#define PVA_PROFILER_BUFFER "instrumentationStreamBuffer"

typedef enum {
  PVA_VARIABLE_CONSTANT = 1 << 1,
  PVA_VARIABLE_EXECUTABLE = 1 << 3,
  PVA_VARIABLE_VERTEX_CODE = 1 << 4,
  PVA_VARIABLE_LOW_MEMORY = 1 << 5, /* must lie in the first 256 KiB */
  PVA_VARIABLE_START_SECTION = 1 << 6,
  PVA_VARIABLE_INTERLEAVED = 1 << 7, /* must lie in the interleaved region */
} PvaVariableFlags;

typedef struct {
  guint32 id;
  guint32 category;
  guint32 live_class; /* see liveness.h; may be PVA_NONE or unknown there */
  guint32 tensor;     /* where it came from (a tensor's messages count as the tensor); may be PVA_NONE or unknown */
  guint32 flags;
  guint32 alignment; /* 0 when not recorded */
  gint64 offset;
  gint64 bytes;
  const char *name; /* may be empty, and may repeat */
} PvaVariable;

typedef struct {
  guint32 tile;
  GArray *variables; /* PvaVariable, by offset */
  PvaStrings *strings;
  const PvaIdSet *wanted_classes; /* while reading: unless it is NULL, a reader may skip the other live classes */
} PvaVariables;

PvaVariables *pva_report_read_variables(PvaReport *report, guint32 tile, GError **error);
/* At least those of some live classes, which can be much quicker. */
PvaVariables *pva_report_read_variables_of(PvaReport *report, guint32 tile, const PvaIdSet *classes, GError **error);
void pva_variables_unref(PvaVariables *variables);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaVariables, pva_variables_unref)

static inline const PvaVariable *pva_variables_nth(const PvaVariables *variables, guint n) {
  return &g_array_index(variables->variables, PvaVariable, n);
}
const PvaVariable *pva_variables_find(const PvaVariables *variables, guint32 id);
/* The bytes that at least one variable covers. */
gint64 pva_variables_covered(const PvaVariables *variables);
/* Its name, or a stand-in when that is empty. */
const char *pva_variable_title(const PvaVariable *variable);
