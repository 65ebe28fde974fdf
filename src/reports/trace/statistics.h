/* The statistics of a range: its figures, beside a bar for each lane. */
#pragma once

#include <adwaita.h>

#include "pva/analysis/query.h"

GtkWidget *ts_trace_statistics_new(void);
/* Takes `question`, whose queries are scopes. */
void ts_trace_statistics_ask(GtkWidget *statistics, PvaQuestion *question);
