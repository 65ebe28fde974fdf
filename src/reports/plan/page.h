/* What the rest of the window needs of the Plan page. */
#pragma once

#include "reports/session.h"

/* Shows the page with a change ticked, beside those that are. `flags` are a PvaAdvice's. */
void ts_plan_try(TsSession *session, guint side, const char *flags);
/* The plans and splits that the page shows, as pages/plan.c reads them. */
PvaQuestion *ts_plan_question(TsSession *session);
