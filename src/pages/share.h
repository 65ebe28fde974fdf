/* A report, a page or a table as HTML or Markdown, made from the pages' descriptions. */
#pragma once

#include "pages/pages.h"

typedef enum { TS_SHARE_HTML, TS_SHARE_MARKDOWN } TsShareFormat;

typedef struct {
  TsShareFormat format;
  const TsPage *page;    /* NULL for the main things of every page */
  const PvaTable *table; /* with `page` and the next: this alone */
  const char *table_title;
  gboolean is_dark;
} TsShare;

/* By the ending of a file's name. FALSE if it is neither. */
gboolean ts_share_format_of(const char *name, TsShareFormat *format);
/* The file's contents. It fails when a page that was named has nothing to show. Blocks. */
GBytes *ts_share_render(const TsShare *share, const PvaQuestion *question, GCancellable *cancellable, GError **error);
