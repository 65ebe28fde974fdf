/* An answer in words: a headline, the sentences that bear it out, and a figure taken apart into shares. */
#pragma once

#include "pva/model/debug/debug.h"

typedef enum { PVA_TONE_NEUTRAL, PVA_TONE_GOOD, PVA_TONE_BAD } PvaTone;

typedef struct {
  const char *text;
  PvaLink link; /* to the view that shows it; may be PVA_LINK_NONE */
} PvaFinding;

/* Where something came from. What is not known is NULL or 0. */
typedef struct {
  const char *form;   /* "float [3, 3]" */
  const char *source; /* "model.py:41" */
  const char *scope;  /* "layer_7/attention" */
  guint32 context;
} PvaOrigin;

typedef struct {
  const char *name;
  gint64 value;
  PvaInk ink;
  PvaLink link;
  PvaOrigin origin;
} PvaShare;

typedef struct {
  PvaTone tone;
  const char *headline;
  GArray *findings;    /* PvaFinding: whole sentences, the most important first */
  const char *caption; /* what the shares add up to */
  PvaUnit unit;
  GArray *shares;     /* PvaShare; may be empty */
  gboolean is_change; /* the shares have signs */
  gint64 limit;       /* the capacity that they are held against, or missing */
  PvaStrings *strings;
} PvaStory;

static inline const PvaFinding *pva_story_finding(const PvaStory *story, guint n) {
  return &g_array_index(story->findings, PvaFinding, n);
}
static inline const PvaShare *pva_story_share(const PvaStory *story, guint n) {
  return &g_array_index(story->shares, PvaShare, n);
}
/* The sum of the shares. */
gint64 pva_story_total(const PvaStory *story);

/* For those who tell one. Every text is copied. */
#define PVA_SIZE(bytes) (pva_short(PVA_UNIT_BYTES, bytes).text)
#define PVA_PERCENT(part, whole) (pva_short(PVA_UNIT_RATIO, pva_ratio(part, whole)).text)

void pva_story_init(PvaStory *story, PvaUnit unit);
void pva_story_clear(PvaStory *story);
/* A formatted text that lives as long as the story. */
const char *pva_story_text(PvaStory *story, const char *format, ...) G_GNUC_PRINTF(2, 3);
void pva_story_say(PvaStory *story, PvaLink link, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Leaves out a share that is 0 or missing. */
void pva_story_add_share(PvaStory *story, PvaShare share);

/* The texts belong to `debug`, which may be NULL, or are put in `strings`. */
PvaOrigin pva_origin_of(const PvaDebug *debug, guint32 context, PvaStrings *strings);
