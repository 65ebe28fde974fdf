/* The pages, each described once and without GTK. The window, `export`, the help and `--help` read these descriptions,
 * and the shell completions read `--help`. */
#pragma once

#include "pva/analysis/query.h"

struct TsDocument;

/* Which parts of the user's query have an effect. */
typedef enum {
  TS_READS_TILES = 1 << 0,
  TS_READS_DEVICES = 1 << 1,
  TS_READS_ORDER = 1 << 2,
  TS_READS_LAYER = 1 << 3,
  TS_READS_SELECTION = TS_READS_TILES | TS_READS_DEVICES,
} TsReads;

typedef struct {
  const char *name;  /* as in --table; NULL ends a list */
  const char *title; /* marked with N_() */
  PvaTableFunc func;
  PvaTableAsker asker; /* NULL for pva_question_table() */
  PvaQuery query;      /* its `mode`, `flags` and `text` go into the user's */
  PvaFactsFunc facts;  /* in place of `func`, for facts that are saved as a table */
} TsPageTable;

typedef struct {
  const char *name; /* as in --page; its icon is ts-page-NAME-symbolic */
  /* For one report, and for two where that differs. Titles are marked with N_(); help is a link under docs/. */
  const char *titles[2];
  const char *help[2];
  guint needs; /* PvaFeature: it is listed for a report that has all of these or could have had them */
  /* The kinds of link that it can show, ending with PVA_LINK_NONE. Any other is first converted to the earliest of
   * these that it can become; see analysis/links.h. */
  PvaLinkKind shows[12];
  PvaQuery query; /* the `mode` and `flags` that it opens with */
  /* Adds a TsPainter for each chart that it opens with, and may change `question`. NULL for a page of tables. */
  gboolean (*add_charts)(GPtrArray *charts, PvaQuestion *question, GError **error);
  TsReads charts_read;
  const TsPageTable *tables; /* the first is its main table */
  TsReads tables_read;
  /* HTML and Markdown have a page's charts and tables; see share.h. A page needs neither of these two. */
  const char *brief_table; /* the one that the whole report takes: NULL for the main table, and "" for none */
  gboolean (*write)(struct TsDocument *document, const PvaQuestion *question, GError **error); /* in their place */
} TsPage;

extern const TsPage ts_summary_page, ts_insights_page, ts_memory_page, ts_tile_map_page, ts_liveness_page,
    ts_program_page, ts_operations_page, ts_graph_page, ts_trace_page, ts_source_page, ts_plan_page;

#define TS_N_PAGES 11
extern const TsPage *const ts_pages[TS_N_PAGES];

/* NULL for an unknown name, or none. */
const TsPage *ts_page_find(const char *name);
guint ts_page_index(const TsPage *page);
/* The key that opens it with Alt: 1 to 9, 0, and then P. */
char ts_page_key(const TsPage *page);
/* The sentence of `--help` that lists their names. */
char *ts_pages_describe(void);
/* What a link of this kind has to become for the page, or PVA_LINK_NONE if the page cannot show it. */
PvaLinkKind ts_page_kind_for(const TsPage *page, PvaLinkKind kind);

/* NULL when the page has no table of this name. */
const TsPageTable *ts_page_find_table(const TsPage *page, const char *name);
/* These two block. The first gives an array of TsPainter, from top to bottom. */
GPtrArray *ts_page_charts(const TsPage *page, const PvaQuestion *question, GError **error);
PvaTable *ts_page_table_ask(const TsPageTable *table, const PvaQuestion *question, GError **error);
