/* What the user has made of a report's pages, to be carried over to new ones: the selected tiles, the order of the
 * IPUs, and each page's selection, controls, zoom and scroll. It holds no widget. */
#pragma once

#include "reports/report-view.h"

typedef struct TsViewState TsViewState;

TsViewState *ts_view_state_take(TsReportView *view);
void ts_view_state_free(TsViewState *state);
/* Needed unless the new pages show the very same reports: has selections found by name. Blocks. */
void ts_view_state_detach(TsViewState *state);
/* Takes `state`. Each page is set when it is next shown, once it has loaded. */
void ts_view_state_restore(TsViewState *state, TsReportView *view);
/* Whether the page in view is still being set. */
gboolean ts_view_state_is_restoring(TsReportView *view);
