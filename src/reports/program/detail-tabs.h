/* The tabs under the program tree and under the operations. All of them answer the same question, each when it is in
 * view. Their charts follow the session's tiles and its order of the IPUs. */
#pragma once

#include "reports/session.h"

/* One of the three functions is set. An asker may be NULL. */
typedef struct {
  const char *title; /* marked with N_(); NULL ends a list */
  guint concerns;    /* PvaFeature: it is left out for reports to which one of these means nothing */
  PvaFactsFunc facts;
  PvaTableFunc table;
  PvaPlotFunc plot;
  PvaTableAsker table_asker;
  PvaPlotAsker plot_asker;
} TsDetailTab;

#define TS_TYPE_DETAIL_TABS (ts_detail_tabs_get_type())
G_DECLARE_FINAL_TYPE(TsDetailTabs, ts_detail_tabs, TS, DETAIL_TABS, AdwBin)

/* `tabs` must be static. `key` is where the open tab is remembered. */
TsDetailTabs *ts_detail_tabs_new(TsSession *session, const TsDetailTab *tabs, const char *key);
/* Takes `question`. */
void ts_detail_tabs_ask(TsDetailTabs *self, PvaQuestion *question);
