/* The tabs below the trace: some are about the selection, and the others about the range in view or marked.
 * Emits "chosen" (const PvaLink *link) when the user moves to a row that stands for a step. */
#pragma once

#include "pva/model/trace/trace.h"
#include "reports/session.h"

#define TS_TYPE_TRACE_DETAILS (ts_trace_details_get_type())
G_DECLARE_FINAL_TYPE(TsTraceDetails, ts_trace_details, TS, TRACE_DETAILS, AdwBin)

TsTraceDetails *ts_trace_details_new(TsSession *session);
/* Shows only the tabs that traces of this kind can fill. */
void ts_trace_details_fit(TsTraceDetails *self, gboolean has_tiles, const PvaTrace *trace);
/* Both take `question`, and do nothing if it is the one that they had last. The range is taken up once it has stood
 * still for a moment. */
void ts_trace_details_ask_selection(TsTraceDetails *self, PvaQuestion *question);
void ts_trace_details_ask_range(TsTraceDetails *self, PvaQuestion *question);
/* Brings a tab about the range, or about the selection, to the front unless one is there. */
void ts_trace_details_present(TsTraceDetails *self, gboolean range);
