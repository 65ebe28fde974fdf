/* Source lines that a sentence mentions, as "model.py:17". */
#pragma once

#include "reports/session.h"

/* Appends `text`, escaped, with each such line as a link whose address is the line. */
void ts_mentions_append_markup(GString *markup, const char *text);
/* Opens the Source page at that line. `about` is what the sentence is about, and says which report to try first. */
void ts_mention_follow(TsSession *session, PvaLink about, const char *line);
