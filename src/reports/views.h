/* The widget of each page, which is built when the page is first shown. The session outlives the widget. */
#pragma once

#include "reports/session.h"

GtkWidget *ts_summary_view_new(TsSession *session);
GtkWidget *ts_insights_view_new(TsSession *session);
GtkWidget *ts_memory_view_new(TsSession *session);
GtkWidget *ts_tile_map_view_new(TsSession *session);
GtkWidget *ts_liveness_view_new(TsSession *session);
GtkWidget *ts_program_view_new(TsSession *session);
GtkWidget *ts_operations_view_new(TsSession *session);
GtkWidget *ts_graph_view_new(TsSession *session);
GtkWidget *ts_trace_view_new(TsSession *session);
GtkWidget *ts_source_view_new(TsSession *session);
GtkWidget *ts_plan_view_new(TsSession *session);

/* For a page that is one long column. Keeps how far it is scrolled under `key`. */
GtkWidget *ts_page_scroller_new(TsSession *session, gpointer column, const char *key);
