/* A searchable list of variables, from which some are picked to be plotted across the tiles. Emits "changed". */
#pragma once

#include "reports/session.h"
#include "widgets/table/table-view.h"

#define TS_TYPE_VARIABLE_PICKER (ts_variable_picker_get_type())
G_DECLARE_FINAL_TYPE(TsVariablePicker, ts_variable_picker, TS, VARIABLE_PICKER, AdwBin)

TsVariablePicker *ts_variable_picker_new(TsSession *session);
TsTableView *ts_variable_picker_get_table(TsVariablePicker *self);
/* A question for pva_spread_plot(), arranged as `query` says; NULL while nothing is picked. */
PvaQuestion *ts_variable_picker_ask(TsVariablePicker *self, const PvaQuery *query);
