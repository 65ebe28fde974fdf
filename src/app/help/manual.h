/* The pages under docs/, which are compiled into the program, and the glossary that their "Terms" tables make. All is
 * read on first use and kept for the life of the program. */
#pragma once

#include "app/help/markdown.h"

typedef struct {
  char *name; /* as under docs/, without ".md" */
  const char *title;
  GArray *blocks; /* TsBlock */
} TsTopic;

/* A block of a topic. `topic` is NULL for nowhere. */
typedef struct {
  const TsTopic *topic;
  guint block;
} TsHelpTarget;

/* Of TsTopic, in reading order. The glossary is the last. */
const GPtrArray *ts_manual_topics(void);
/* Where a link leads, such as "memory.md#tile-map", from a topic or (with NULL) from the top of docs/. */
TsHelpTarget ts_manual_resolve(const TsTopic *from, const char *link);
/* The row that explains a term, which is given in English or as translated, in any case. */
TsHelpTarget ts_manual_find_term(const char *term);
/* A TsGlossary. The meaning is translated: scripts/translate collects them. */
const char *ts_manual_explain(const char *term);
/* Of TsHelpTarget: the blocks that hold every word, terms and headings first. */
GArray *ts_manual_search(const char *words);

static inline const TsBlock *ts_help_target_block(TsHelpTarget target) {
  return &g_array_index(target.topic->blocks, TsBlock, target.block);
}
