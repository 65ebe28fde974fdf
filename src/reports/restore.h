/* Brings each page's selection and view state back after a reload, when that page is next shown. */
#pragma once

#include "pva/analysis/bookmark.h"
#include "reports/report-view.h"

typedef struct {
  PvaBookmark pages[TS_N_PAGES];
} TsSelections;

TsSelections ts_selections_of(TsReportView *view);
/* Has them found by name, as other reports than their own need. Blocks. */
void ts_selections_name(TsSelections *selections, PvaReport *const reports[2]);

/* For a view whose session has copied an earlier one's view state. */
void ts_restore_start(TsReportView *view, const TsSelections *selections);
