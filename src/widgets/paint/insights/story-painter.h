/* Paints a story's shares, or a list of advice, as labelled rows with bars. It is `extent.y1` ems tall, and keeps
 * copies of what it shows. A hit's `index` is the row. */
#pragma once

#include "pva/analysis/insights/advice.h"
#include "widgets/paint/painter.h"

typedef enum {
  TS_BARS_STACKED, /* parts of a whole, in one bar above the rows */
  TS_BARS_BESIDE,  /* one in each row, to either side of zero */
} TsBarStyle;

typedef struct {
  TsPainter base;
  PvaStory story;
  TsBarStyle style;
  guint selection; /* a row, or PVA_NONE */
} TsStoryPainter;

/* `side` goes into its links. Its title is the headline. With `has_findings`, the findings are painted too, for a file.
 */
TsStoryPainter *ts_story_painter_new(const PvaStory *story, guint side, gboolean has_findings);
/* Only the bar that the shares of a story make together, without a title. */
TsPainter *ts_story_bar_painter_new(const PvaStory *story);
/* What it shows; NULL for any other kind of painter. */
const PvaStory *ts_painter_get_story(const TsPainter *painter);
TsStoryPainter *ts_advice_painter_new(const PvaAdviceList *list);
