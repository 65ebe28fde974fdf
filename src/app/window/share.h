/* The window's actions that copy or save a page, or the whole report, as Markdown or HTML. */
#pragma once

#include "app/window/window.h"

void ts_window_add_share_actions(TsWindow *window);
/* In the background: Markdown for a name that ends in .md, and otherwise HTML. `page` is NULL for the whole report. */
void ts_window_save_document(TsWindow *window, const TsPage *page, GFile *file);
