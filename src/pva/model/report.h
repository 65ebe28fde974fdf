/* An open report, whatever its format. Opening reads only the overview. Everything else is a part: read or computed
 * on first use, by whichever thread asks, and then immutable for the life of the report. Safe from any thread. */
#pragma once

#include "pva/model/overview.h"

typedef struct PvaReport PvaReport;

PvaReport *pva_report_ref(PvaReport *report);
void pva_report_unref(PvaReport *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaReport, pva_report_unref)

/* A report may count only one of its runs; see runs.h. It shares its references, warnings and loading with the whole
 * report, which this returns. Takes NULL. */
PvaReport *pva_report_whole(PvaReport *report);
/* A run's id, PVA_TYPICAL_RUN or PVA_WHOLE_TRACE. */
guint32 pva_report_run_choice(const PvaReport *report);
/* NULL for the whole trace. */
const struct PvaRunSpan *pva_report_chosen_run(const PvaReport *report);

const PvaOverview *pva_report_overview(const PvaReport *report);
static inline const PvaTarget *pva_report_target(const PvaReport *report) {
  return &pva_report_overview(report)->target;
}

/* Whether the report holds all of `features`, a set of PvaFeature. Never blocks. */
gboolean pva_report_has(const PvaReport *report, guint features);
/* Fails with PVA_ERROR_NOT_RECORDED, saying how to record it, unless the report has `feature`. */
gboolean pva_report_require(const PvaReport *report, PvaFeature feature, GError **error);

typedef struct {
  const char *activity; /* shown beside the progress bar; marked with N_() */
  gpointer (*load)(PvaReport *report, GError **error);
  GDestroyNotify free;
  /* In place of `load`, for a part that has a value for each key. */
  gpointer (*load_keyed)(PvaReport *report, const char *key, GError **error);
  gboolean is_same_for_all_runs; /* so the reports that count one run each need not load their own */
} PvaPart;

/* Blocks until the part is there. It belongs to the report. A failure is remembered, unless it was a cancellation.
 * Once the thread's current GCancellable is cancelled, it neither starts a load nor waits for another thread's. */
gconstpointer pva_report_get(PvaReport *report, const PvaPart *part, GError **error);
gconstpointer pva_report_get_keyed(PvaReport *report, const PvaPart *part, const char *key, GError **error);
/* The part if it has been loaded, else NULL. Never blocks. */
gconstpointer pva_report_peek(PvaReport *report, const PvaPart *part);

/* Parts are shared between questions, so they are loaded under the report's own cancellable and not a question's.
 * It stays valid for the life of the report. */
GCancellable *pva_report_cancellable(PvaReport *report);
/* Interrupts loading; parts that are not there yet fail with G_IO_ERROR_CANCELLED until pva_report_resume(). */
void pva_report_cancel(PvaReport *report);
void pva_report_resume(PvaReport *report);

/* For a part's `load`: how far it is, from 0 to 1. */
void pva_report_set_progress(PvaReport *report, double fraction);
/* What is being loaded, translated, or NULL; `fraction` gets how far that is. */
const char *pva_report_progress(PvaReport *report, double *fraction);

/* Notes something that the user should know but that leaves the rest usable. Repeats are dropped. */
void pva_report_warn(PvaReport *report, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* The same for a failure, which may be NULL. A lost connection is no fact about the report, and is not noted. */
void pva_report_warn_of(PvaReport *report, const GError *failure);
/* The warnings so far; loading a part can add more. */
GStrv pva_report_warnings(PvaReport *report);
/* Rises with every warning, repeats included, and whenever a part that was asked for is damaged or unreadable. */
guint pva_report_count_problems(PvaReport *report);
