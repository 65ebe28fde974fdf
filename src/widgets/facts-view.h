/* Shows the PvaFacts that answer a question: sections side by side where there is room, else one under another. */
#pragma once

#include <adwaita.h>

#include "pva/analysis/query.h"

#define TS_TYPE_FACTS_VIEW (ts_facts_view_get_type())
G_DECLARE_FINAL_TYPE(TsFactsView, ts_facts_view, TS, FACTS_VIEW, AdwBin)

TsFactsView *ts_facts_view_new(void);
/* For a page that scrolls as a whole. */
TsFactsView *ts_facts_view_new_inline(void);
/* Takes `question`. */
void ts_facts_view_ask(TsFactsView *self, PvaFactsFunc func, PvaQuestion *question);
/* Shows facts that are at hand. */
void ts_facts_view_show(TsFactsView *self, const PvaFacts *facts);
/* How later questions are answered; NULL for pva_question_facts(). */
void ts_facts_view_set_asker(TsFactsView *self, PvaFactsAsker asker);
/* Shows a message in place of the facts. */
void ts_facts_view_say(TsFactsView *self, const char *message);
/* NULL until the first answer. */
const PvaFacts *ts_facts_view_get_facts(TsFactsView *self);
/* In a comparison, leaves out what is equal. */
void ts_facts_view_set_only_differences(TsFactsView *self, gboolean only);
