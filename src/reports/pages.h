/* The pages of a report. Each is defined in its own folder, and is built when it is first shown. */
#pragma once

#include "reports/session.h"

typedef struct {
  const char *name;  /* as in --page; its icon is ts-page-NAME-symbolic */
  const char *title; /* marked with N_() */
  /* It is listed for a report that has all of these PvaFeature or could have had them. */
  guint needs;
  /* The kinds of link that "reveal::NAME" may carry, ending with PVA_LINK_NONE. Any other is first converted to the
   * earliest of these that it can become; see analysis/links.h. */
  PvaLinkKind shows[12];
  /* The session outlives the widget. */
  GtkWidget *(*create)(TsSession *session);
} TsPage;

extern const TsPage ts_summary_page, ts_insights_page, ts_memory_page, ts_tile_map_page, ts_liveness_page,
    ts_program_page, ts_operations_page, ts_graph_page, ts_trace_page;

#define TS_N_PAGES 9
extern const TsPage *const ts_pages[TS_N_PAGES];

/* NULL for an unknown name. */
const TsPage *ts_page_find(const char *name);
guint ts_page_index(const TsPage *page);
/* Translated. Insights goes by another name in a comparison. */
const char *ts_page_title(const TsPage *page, TsSession *session);
/* Its part of the help, as a link under docs/. */
const char *ts_page_help(const TsPage *page, TsSession *session);
gboolean ts_page_applies(const TsPage *page, TsSession *session);
/* What a link of this kind has to become for the page, or PVA_LINK_NONE if the page cannot show it. */
PvaLinkKind ts_page_kind_for(const TsPage *page, PvaLinkKind kind);
/* Whether the page can show this link, and its report has the data. */
gboolean ts_page_offers(const TsPage *page, TsSession *session, PvaLink link);
/* The page that shows it best, or NULL. */
const TsPage *ts_page_for_link(TsSession *session, PvaLink link);
