/* The control for the session's order of IPUs: by number, snake, hoof or a typed list. */
#pragma once

#include "reports/session.h"

/* A menu button. It is hidden unless a report has several IPUs. */
GtkWidget *ts_ipu_order_new(TsSession *session);
