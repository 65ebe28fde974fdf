/* Names the tile mapping that causes the most exchange, where the report has a serialized graph. */
#pragma once

#include "pva/analysis/insights/story.h"

/* Says nothing unless the profile, if there is one, has an exchange where the mapping calls for one. */
void pva_say_mapping(PvaReport *report, PvaStory *story);
