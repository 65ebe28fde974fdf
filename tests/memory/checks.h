/* What the tests of memory and liveness share. Results live until the test ends, and any error fails it. */
#pragma once

#include "pva/analysis/query.h"
#include "support/support.h"

/* The folder of a sample such as "ipu/qr", or of a synthetic report with settings such as "ipus=4". NULL, and the test
 * is skipped, for a sample that is not at hand. */
const char *folder_of(const char *source);
const char *profile_in(const char *folder);
/* A folder that holds only the archive.a of a synthetic report, which must have been written with archive=1. */
const char *archive_alone(const char *folder);
/* Registers a test once for each source. The list ends with NULL. */
void add_for_each(const char *path, GTestDataFunc test, const char *const *sources);

/* From a list such as "0-3,17". */
PvaIdSet *ids_of(const char *list);
PvaIdSet *one_id(guint32 id);
guint32 tensor_named(PvaReport *report, const char *name);

const PvaQuestion *question_of(PvaReport *a, PvaReport *b, const PvaQuery *query);
const PvaTable *table_of(PvaTableFunc func, PvaReport *report, const PvaQuery *query);
const PvaPlot *plot_of(PvaPlotFunc func, PvaReport *report, const PvaQuery *query);
const PvaFacts *facts_of(PvaFactsFunc func, PvaReport *report, const PvaQuery *query);

gint64 column_sum(const PvaTable *table, const char *key);
/* The first column of figures in the row with this name. */
gint64 row_bytes(const PvaTable *table, const char *name);
const gint64 *series_named(const PvaPlot *plot, const char *name);
/* The sum of all series at a position. */
gint64 height_at(const PvaPlot *plot, guint32 position);
gint64 plot_limit(const PvaPlot *plot);
const PvaFact *fact_named(const PvaFacts *facts, const char *label);
