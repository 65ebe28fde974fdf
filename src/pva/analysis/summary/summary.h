/* What a report is, as far as opening it tells: the answers behind the Summary page. */
#pragma once

#include "pva/analysis/query.h"

/* The target, the graph, the compiler, the instrumentation and the files. */
PvaFacts *pva_summary_facts(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);
/* The few figures that people look for first: whether it fits, its fullest tile, how long it ran. */
PvaFacts *pva_summary_headlines(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);
/* Only the number, name and time of each run whose bounds are known. */
PvaTable *pva_summary_run_times(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);
PvaTable *pva_summary_devices(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);
/* Empty for a report without modules. */
PvaTable *pva_summary_modules(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);
PvaTable *pva_summary_runs(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);

#define PVA_SUMMARY_NON_DEFAULT 1

/* Reads `mode`, a PvaOptionKind, and `flags`. */
PvaTable *pva_summary_options(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);
/* A PvaTableAsker for those. An option that only one report sets is shown with the other's default value. */
PvaTable *pva_summary_join_options(const PvaQuestion *question, PvaTableFunc func, GCancellable *cancellable,
                                   GError **error);
/* Every number that the report gives for its target. */
PvaTable *pva_summary_properties(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);
/* A JSON file as a tree. Reads `text`, the file's role, such as "app.json". */
PvaTable *pva_summary_json(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);
/* The file with this role, or NULL when the report's kind has none. */
const PvaSourceFile *pva_summary_file(PvaReport *report, const char *role);
