/* A Markdown page as a flat list of blocks, ready for labels. */
#pragma once

#include <glib.h>

typedef enum { TS_BLOCK_HEADING, TS_BLOCK_PARAGRAPH, TS_BLOCK_CODE, TS_BLOCK_HEADER_ROW, TS_BLOCK_ROW } TsBlockKind;

typedef struct {
  GString *markup; /* for Pango */
  GString *plain;
} TsSpan;

typedef struct {
  TsBlockKind kind;
  guint level;    /* of a heading; for a paragraph, how deep it is in lists */
  char marker[8]; /* before the first paragraph of a list item */
  GArray *cells;  /* TsSpan: one, except in a table's rows */
} TsBlock;

/* Of TsBlock. */
GArray *ts_markdown_parse(const char *text, gsize length);

static inline const TsSpan *ts_block_cell(const TsBlock *block, guint n) {
  return &g_array_index(block->cells, TsSpan, n);
}
