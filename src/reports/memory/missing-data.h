/* Shown in place of a page whose data no report holds. */
#pragma once

#include "reports/session.h"

/* A message that says how to record the feature; NULL if a report has it. */
GtkWidget *ts_missing_data_new(TsSession *session, PvaFeature feature);
