/* Reads an execution: from profile.pop, or from PopVision's cache. */
#pragma once

#include "pva/model/reader.h"
#include "pva/model/trace/trace.h"

/* While a profile is being opened: offers PVA_HAS_TRACE. */
void pop_offer_trace(PvaReport *report);
PvaTrace *pop_load_trace(PvaReport *report, GError **error);
gboolean pop_read_runs(PvaReport *report, GArray *runs, PvaStrings *strings, GError **error);
/* The compiler's own timings. */
PvaTrace *pop_load_compilation(PvaReport *report, GError **error);
/* A profile.pop_cache as a report of its own; PVA_ERROR_NOT_RECORDED if it holds no trace. */
PvaReport *pop_cache_open(const char *path, GError **error);
/* Whether the profile has all the IPUs and the steps that the cache refers to. */
gboolean pop_cache_matches(PvaReport *cache, PvaReport *profile);

/* Shared by the files of this folder. */

/* Adds the runs to a finished trace that is known only by the names of its steps. */
void pop_infer_runs(PvaTrace *trace);
/* A lightweight profile. */
gboolean pop_read_blocks(PvaReport *report, PvaTrace *trace, GError **error);
gboolean pop_check_timelines(PvaReport *report, PvaTraceCheck *check, GCancellable *cancellable, GError **error);
/* From a step's type and sync type, either of which may be NULL, or from a tag of the cache. */
PvaStepKind pop_step_kind(const char *type, const char *sync_type);
/* Adds a lane for each IPU, so that a lane's index is its IPU until the trace is finished. */
void pop_add_ipu_lanes(PvaTrace *trace, guint32 n_ipus);
