/* Ways to need less memory, worked out from this report and ranked by the bytes that each could free on the worst
 * tile. Each is an estimate for that change alone: savings do not add up, and the compiler would plan again. */
#pragma once

#include "pva/analysis/insights/story.h"

/* In a tie, the earlier ranks higher. */
typedef enum {
  PVA_ADVICE_PADDING,
  PVA_ADVICE_SPREAD,
  PVA_ADVICE_HALVE,
  PVA_ADVICE_RECOMPUTE,
  PVA_ADVICE_SPLIT,
  PVA_ADVICE_PROFILER,
  PVA_ADVICE_MESSAGES,
  PVA_ADVICE_GAPS,
  PVA_ADVICE_CODE,
  /* These save cycles; see time-verdict.h. Only the first is about the tile of its link. */
  PVA_ADVICE_BALANCE,
  PVA_ADVICE_IDLE_TILES,
  PVA_ADVICE_UNEVEN,
} PvaAdviceKind;

typedef struct {
  PvaAdviceKind kind;
  const char *title;
  const char *reason;  /* what the report shows, what to do, and what the estimate assumes */
  const char *outcome; /* such as "Tile 18 would fit" */
  gint64 saving;       /* in the list's unit */
  gboolean is_enough;  /* the worst tile is over, and would no longer be */
  PvaLink link;
  /* Of the tensor that it is about, or the largest of several; NULL or 0 when there is none or it is not known: */
  const char *tensor;
  PvaOrigin origin;
} PvaAdvice;

typedef struct {
  GArray *items;     /* PvaAdvice, best first; none for a report that fits with room to spare */
  const char *title; /* for the list */
  const char *note;  /* that these are estimates, or why there are none */
  PvaUnit unit;
  PvaStrings *strings;
} PvaAdviceList;

extern const PvaPart pva_advice_part;
const PvaAdviceList *pva_report_advice(PvaReport *report, GError **error);

static inline const PvaAdvice *pva_advice_nth(const PvaAdviceList *list, guint n) {
  return &g_array_index(list->items, PvaAdvice, n);
}
/* "spread", "halve" and so on; never translated. */
const char *pva_advice_kind_key(PvaAdviceKind kind);
/* What each item would save is in a column named after the list's unit. */
PvaTable *pva_advice_to_table(const PvaAdviceList *list);
