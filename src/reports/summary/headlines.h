/* The row of large figures at the top of the Summary. */
#pragma once

#include "reports/session.h"

GtkWidget *ts_headlines_new(TsSession *session);
