#include "reports/pages.h"

#include "pva/analysis/links.h"

const TsPage *const ts_pages[TS_N_PAGES] = {
    &ts_summary_page, &ts_insights_page,   &ts_memory_page, &ts_tile_map_page, &ts_liveness_page,
    &ts_program_page, &ts_operations_page, &ts_graph_page,  &ts_trace_page,
};

const TsPage *ts_page_find(const char *name) {
  for (guint i = 0; i < TS_N_PAGES; i++)
    if (g_str_equal(ts_pages[i]->name, name))
      return ts_pages[i];
  return NULL;
}

guint ts_page_index(const TsPage *page) {
  guint index = 0;
  while (ts_pages[index] != page)
    index++;
  return index;
}

const char *ts_page_title(const TsPage *page, TsSession *session) {
  return page == &ts_insights_page && ts_session_count_reports(session) == 2 ? _("What Changed") : _(page->title);
}

const char *ts_page_help(const TsPage *page, TsSession *session) {
  static const char *const links[TS_N_PAGES] = {"summary.md",         "insights.md", "memory.md",
                                                "memory.md#tile-map", "liveness.md", "program.md",
                                                "operations.md",      "graph.md",    "trace.md"};
  return page == &ts_insights_page && ts_session_count_reports(session) == 2 ? "compare.md"
                                                                             : links[ts_page_index(page)];
}

gboolean ts_page_applies(const TsPage *page, TsSession *session) {
  for (guint i = 0; i < PVA_N_FEATURES; i++)
    if (page->needs & 1U << i && !ts_session_concerns(session, 1U << i))
      return FALSE;
  return TRUE;
}

PvaLinkKind ts_page_kind_for(const TsPage *page, PvaLinkKind kind) {
  for (const PvaLinkKind *shown = page->shows; *shown != PVA_LINK_NONE; shown++)
    if (*shown == kind)
      return kind;
  for (const PvaLinkKind *shown = page->shows; *shown != PVA_LINK_NONE; shown++)
    if (pva_link_may_convert(kind, *shown))
      return *shown;
  return PVA_LINK_NONE;
}

gboolean ts_page_offers(const TsPage *page, TsSession *session, PvaLink link) {
  PvaReport *report = ts_session_get_report(session, link.side);
  return report && pva_report_has(report, page->needs) && ts_page_kind_for(page, link.kind) != PVA_LINK_NONE;
}

const TsPage *ts_page_for_link(TsSession *session, PvaLink link) {
  static const TsPage *const homes[] = {
      [PVA_LINK_LIVENESS_STEP] = &ts_liveness_page,
      [PVA_LINK_PROGRAM] = &ts_program_page,
      [PVA_LINK_COMPUTE_SET] = &ts_program_page,
      [PVA_LINK_TRACE_STEP] = &ts_trace_page,
      [PVA_LINK_RUN] = &ts_trace_page,
      [PVA_LINK_CONTEXT] = &ts_operations_page,
  };
  const TsPage *home = link.kind < G_N_ELEMENTS(homes) && homes[link.kind] ? homes[link.kind] : &ts_memory_page;
  if (ts_page_offers(home, session, link))
    return home;
  for (guint i = 0; i < TS_N_PAGES; i++)
    if (ts_page_offers(ts_pages[i], session, link))
      return ts_pages[i];
  return NULL;
}
