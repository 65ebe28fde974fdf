/* The way into the Plan page from another. */
#pragma once

#include "reports/session.h"

/* Shows the page with a change ticked, beside those that are. `flags` are a PvaAdvice's. */
void ts_plan_try(TsSession *session, guint side, const char *flags);
