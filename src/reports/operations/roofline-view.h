/* The roofline, beside the list of what could gain most. Emits "picked" (const PvaLink *link) for either. */
#pragma once

#include "reports/session.h"

#define TS_TYPE_ROOFLINE_VIEW (ts_roofline_view_get_type())
G_DECLARE_FINAL_TYPE(TsRooflineView, ts_roofline_view, TS, ROOFLINE_VIEW, AdwBin)

TsRooflineView *ts_roofline_view_new(TsSession *session);
/* Takes `question`. */
void ts_roofline_view_ask(TsRooflineView *self, PvaQuestion *question);
/* Emits nothing. */
void ts_roofline_view_select(TsRooflineView *self, PvaLink link);
