/* The title bar's button that says which run the pages count, and offers the others through "win.choose-run". */
#pragma once

#include "reports/session.h"

/* NULL when no report has a trace. */
GtkWidget *ts_run_chooser_new(TsSession *session);
