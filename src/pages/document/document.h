/* Something to share: headings, sentences, tables and charts in order, which can be written as HTML or as Markdown.
 * Every text is copied, and is plain. */
#pragma once

#include "pva/analysis/insights/advice.h"
#include "pva/base/table-order.h"
#include "widgets/paint/painter.h"

typedef enum {
  TS_BLOCK_SECTION, /* the heading of a page */
  TS_BLOCK_HEADLINE,
  TS_BLOCK_CAPTION, /* of what follows */
  TS_BLOCK_PARAGRAPH,
  TS_BLOCK_NOTE,
  TS_BLOCK_ITEM, /* of a list */
  TS_BLOCK_CODE,
  TS_BLOCK_TABLE,
  TS_BLOCK_CHART,
} TsBlockKind;

typedef struct {
  TsBlockKind kind;
  char *text;
  PvaTone tone;
  PvaTableOrder *rows;
  GArray *columns; /* guint: those of the table that are shown */
  TsPainter *painter;
} TsBlock;

typedef struct TsDocument {
  char *title;
  GArray *blocks;      /* TsBlock */
  gboolean is_brief;   /* it is of all pages, and takes only the main things of each */
  gboolean has_charts; /* else they are left out */
  guint max_rows;      /* of each table */
} TsDocument;

TsDocument *ts_document_new(const char *title);
void ts_document_free(TsDocument *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsDocument, ts_document_free)
static inline TsBlock *ts_document_block(const TsDocument *document, guint n) {
  return &g_array_index(document->blocks, TsBlock, n);
}

/* A NULL or empty text adds nothing. */
void ts_document_add(TsDocument *document, TsBlockKind kind, const char *text);
void ts_document_insert(TsDocument *document, guint position, TsBlockKind kind, const char *text);
/* Adds nothing for a table without rows, or one whose title the section has already. */
void ts_document_add_table(TsDocument *document, const char *title, const PvaTable *table);
void ts_document_add_story(TsDocument *document, const PvaStory *story);
void ts_document_add_advice(TsDocument *document, const PvaAdviceList *list);
/* Takes `painter`. A painter of a story or of a table is added as text. */
void ts_document_add_chart(TsDocument *document, TsPainter *painter);

/* For the writers: the line of totals, and then each row. The text is printable and not too long. */
gboolean ts_block_has_totals(const TsBlock *block);
#define TS_TOTALS_LINE PVA_NONE
gint64 ts_block_number(const TsBlock *block, guint position, guint column);
char *ts_block_cell(const TsBlock *block, guint position, guint column);

/* One page that needs no other file, and has no script. */
GBytes *ts_document_to_html(const TsDocument *document, gboolean is_dark, GCancellable *cancellable, GError **error);
/* GitHub's kind, without HTML. */
GBytes *ts_document_to_markdown(const TsDocument *document);
