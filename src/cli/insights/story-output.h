/* Stories and advice, as plain text and as JSON. */
#pragma once

#include "cli/command.h"
#include "pva/analysis/insights/advice.h"

/* Plain text: the headline, the findings and the first `max_shares` shares. */
void ts_cli_story(TsCli *cli, const PvaStory *story, guint max_shares);
/* Plain text. */
void ts_cli_advice(TsCli *cli, const PvaAdviceList *list);

/* Adds `headline`, `findings` and, unless `shares_key` is NULL, the shares to an object. */
void ts_story_to_json(const PvaStory *story, const char *shares_key, json_object *object);
