/* What a format provides. Only readers and the model include this; pages ask the model. */
#pragma once

#include "pva/model/figures.h"
#include "pva/model/report.h"
#include "pva/model/variables.h"

typedef struct PvaMemory PvaMemory;
typedef struct PvaCategories PvaCategories;
typedef struct PvaLiveness PvaLiveness;
typedef struct PvaTensors PvaTensors;
typedef struct PvaPrograms PvaPrograms;
typedef struct PvaDebug PvaDebug;
typedef struct PvaTrace PvaTrace;
typedef struct PvaGraph PvaGraph;
typedef struct PvaModules PvaModules;
typedef struct PvaUses PvaUses;
typedef struct PvaSerialized PvaSerialized;
struct json_object;

/* A function is called only when the overview lists its feature, and from any thread. */
typedef struct {
  PvaMemory *(*load_memory)(PvaReport *report, GError **error);
  PvaCategories *(*load_categories)(PvaReport *report, GError **error);
  PvaLiveness *(*load_liveness)(PvaReport *report, GError **error);
  PvaTensors *(*load_tensors)(PvaReport *report, GError **error);
  PvaPrograms *(*load_programs)(PvaReport *report, GError **error);
  PvaDebug *(*load_debug)(PvaReport *report, GError **error);
  PvaTrace *(*load_trace)(PvaReport *report, GError **error);
  PvaGraph *(*load_graph)(PvaReport *report, GError **error);
  PvaModules *(*load_modules)(PvaReport *report, GError **error);   /* where the overview names a module */
  PvaTrace *(*load_compilation)(PvaReport *report, GError **error); /* the compiler's own timings; may be NULL */

  gboolean (*read_variables)(PvaReport *report, PvaVariables *variables, GError **error);
  /* Appends what the trace's `runs` would hold, where that is quicker than reading the trace. May be NULL. */
  gboolean (*read_runs)(PvaReport *report, GArray *runs, PvaStrings *strings, GError **error);
  /* These may be NULL, where the format has no such thing. */
  gboolean (*read_uses)(PvaReport *report, PvaUses *uses, GError **error);
  PvaSerialized *(*load_serialized)(PvaReport *report, GError **error);
  gboolean (*read_figure)(PvaReport *report, PvaFigure figure, guint32 id, PvaPerTile *values, GError **error);
  gboolean (*read_ids)(PvaReport *report, PvaIdList list, guint32 id, GArray *ids, GError **error);
  PvaTable *(*read_transfers)(PvaReport *report, guint32 program, GError **error);
  struct json_object *(*read_context)(PvaReport *report, guint32 context, GError **error);
  char *(*print_instruction)(PvaReport *report, guint32 context); /* as HLO text; NULL if it is none */

  const struct PvaExecutable *(*get_executable)(const PvaReport *report); /* may be NULL */
  const struct PvaRecords *records;                                       /* may be NULL */
  GDestroyNotify free_state;
  /* Whether its totals are the file's own. Where a reader adds them up itself, checking them would prove nothing. */
  gboolean states_sums;
} PvaReader;

/* Takes `state`. The reader then fills in the overview, before it hands the report to anyone. */
PvaReport *pva_report_new(const PvaReader *reader, gpointer state);
PvaOverview *pva_report_edit_overview(PvaReport *report);
/* For runs.c: the report that counts `run`, which is made once for each choice. It adds no reference. */
PvaReport *pva_report_counting(PvaReport *report, guint32 choice, const struct PvaRunSpan *run);
const PvaReader *pva_report_reader(const PvaReport *report);
gpointer pva_report_state(const PvaReport *report);

/* Defines the part `pva_NAME_part` and its getter `pva_report_NAME()`, served by the reader's `load_NAME`. */
#define PVA_DEFINE_READER_PART(Type, name, feature, activity)                                                          \
  static gpointer load_##name(PvaReport *report, GError **error) {                                                     \
    return pva_report_require(report, feature, error) ? pva_report_reader(report)->load_##name(report, error) : NULL;  \
  }                                                                                                                    \
  const PvaPart pva_##name##_part = {activity, load_##name, (GDestroyNotify)pva_##name##_free,                         \
                                     .is_same_for_all_runs = TRUE};                                                    \
  const Type *pva_report_##name(PvaReport *report, GError **error) {                                                   \
    return pva_report_get(report, &pva_##name##_part, error);                                                          \
  }
