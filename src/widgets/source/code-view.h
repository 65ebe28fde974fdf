/* Shows text that cannot be edited, highlighted by its language, with figures in the margin.
 * Emits "line-selected" (guint line) when the user moves the cursor to another line. Lines count from 1. */
#pragma once

#include <adwaita.h>

#include "pva/base/table.h"

#define TS_TYPE_CODE_VIEW (ts_code_view_get_type())
G_DECLARE_FINAL_TYPE(TsCodeView, ts_code_view, TS, CODE_VIEW, GtkBox)

/* `name` is for screen readers. */
TsCodeView *ts_code_view_new(const char *name, gboolean wraps);
/* The language is that of a file called `file_name`; ".hlo" is HLO. */
void ts_code_view_set_text(TsCodeView *self, const char *text, const char *file_name);
/* The first column of `figures` holds the numbers of lines, and each of the others is shown. */
void ts_code_view_set_margin(TsCodeView *self, const PvaTable *figures);
/* Marks a line, or with 0 none, and brings it into view. Emits nothing. */
void ts_code_view_select(TsCodeView *self, guint line);
