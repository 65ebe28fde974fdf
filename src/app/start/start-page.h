/* What a window shows without a report: the ways to open one, and the recent ones. */
#pragma once

#include <adwaita.h>

#define TS_TYPE_START_PAGE (ts_start_page_get_type())
G_DECLARE_FINAL_TYPE(TsStartPage, ts_start_page, TS, START_PAGE, AdwBin)

GtkWidget *ts_start_page_new(void);
/* Why the last report did not open; NULL takes it back. */
void ts_start_page_set_problem(TsStartPage *self, const char *problem);
