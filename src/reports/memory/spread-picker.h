/* A searchable list of variables, from which some are picked to be plotted across the tiles. Emits "changed". */
#pragma once

#include "reports/session.h"
#include "widgets/table/table-view.h"

#define TS_TYPE_SPREAD_PICKER (ts_spread_picker_get_type())
G_DECLARE_FINAL_TYPE(TsSpreadPicker, ts_spread_picker, TS, SPREAD_PICKER, AdwBin)

TsSpreadPicker *ts_spread_picker_new(TsSession *session);
TsTableView *ts_spread_picker_get_table(TsSpreadPicker *self);
/* A question for pva_spread_plot(), arranged as `query` says; NULL while nothing is picked. */
PvaQuestion *ts_spread_picker_ask(TsSpreadPicker *self, const PvaQuery *query);
