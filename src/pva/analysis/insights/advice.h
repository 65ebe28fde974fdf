/* A list of things to change, each with what it would save. plan/advice.h gives the one for memory. */
#pragma once

#include "pva/analysis/insights/story.h"

/* In a tie, the earlier ranks higher. */
typedef enum {
  PVA_ADVICE_PROFILER,
  PVA_ADVICE_DONATE,
  PVA_ADVICE_PADDING,
  PVA_ADVICE_SPREAD,
  PVA_ADVICE_BATCH,
  PVA_ADVICE_RECOMPUTE,
  PVA_ADVICE_HALVE,
  PVA_ADVICE_MICRO_BATCH,
  PVA_ADVICE_SPLIT,
  PVA_ADVICE_SHARD,
  PVA_ADVICE_OFFLOAD,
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
  const char *reason;  /* what the report shows, and what to do */
  const char *outcome; /* for the whole model, such as "It would fit"; NULL without a saving */
  gint64 saving;       /* in the list's unit; missing where the report cannot support an estimate */
  gboolean is_enough;  /* the model does not fit, and then would */
  PvaLink link;
  /* Of the tensor that it is about, or the largest of several; NULL or 0 when there is none or it is not known: */
  const char *tensor;
  PvaOrigin origin;
  /* Each may be NULL: */
  const char *change;  /* what to write, in the model's framework: a few lines of source */
  const char *flags;   /* that make this change in a plan; see plan/request.h */
  const char *members; /* the scopes or arguments that it is about, one to a line, where there are several */
} PvaAdvice;

typedef struct {
  GArray *items;     /* PvaAdvice, best first; none for a report that fits with room to spare */
  const char *title; /* for the list */
  const char *note;  /* that these are estimates, or why there are none */
  PvaUnit unit;
  PvaStrings *strings;
} PvaAdviceList;

PvaAdviceList *pva_advice_list_new(PvaUnit unit);
void pva_advice_list_free(PvaAdviceList *list);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaAdviceList, pva_advice_list_free)

static inline const PvaAdvice *pva_advice_nth(const PvaAdviceList *list, guint n) {
  return &g_array_index(list->items, PvaAdvice, n);
}
/* "spread", "halve" and so on; never translated. */
const char *pva_advice_kind_key(PvaAdviceKind kind);
/* What each item would save is in a column named after the list's unit. */
PvaTable *pva_advice_to_table(const PvaAdviceList *list);
