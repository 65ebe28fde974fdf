/* The flame graph of the time by name; for two reports, coloured by the change.
 * Emits "loaded", and "picked" (const PvaLink *link) with the longest step of the name that the user chose. */
#pragma once

#include <adwaita.h>

#include "pva/analysis/query.h"
#include "widgets/chart/chart.h"

#define TS_TYPE_TRACE_BY_NAME (ts_trace_by_name_get_type())
G_DECLARE_FINAL_TYPE(TsTraceByName, ts_trace_by_name, TS, TRACE_BY_NAME, AdwBin)

TsChart *ts_trace_by_name_get_chart(TsTraceByName *self);
/* Takes `question`, whose queries are scopes. Does nothing if it is the one that it had last. */
void ts_trace_by_name_ask(TsTraceByName *self, PvaQuestion *question);
/* Dims the names that do not hold `text`, which may be NULL. */
void ts_trace_by_name_search(TsTraceByName *self, const char *text);
/* As the same functions in pane-group.h. */
guint ts_trace_by_name_count_matches(TsTraceByName *self);
void ts_trace_by_name_show_match(TsTraceByName *self, guint match);
