/* The upper part of the Source page: a place's file or its instruction, and the tools for them.
 *
 * Signals:
 *   "line-selected" (guint line)
 *   "folder-chosen" (const char *folder)
 */
#pragma once

#include <adwaita.h>

#include "pva/analysis/source/place.h"
#include "widgets/view-state.h"

#define TS_TYPE_FILE_PANE (ts_file_pane_get_type())
G_DECLARE_FINAL_TYPE(TsFilePane, ts_file_pane, TS, FILE_PANE, GtkBox)

/* Adds its tools to `tools`. */
TsFilePane *ts_file_pane_new(TsViewState *state, GtkBox *tools);
void ts_file_pane_show(TsFilePane *self, const PvaPlace *place);
/* Tells a new place which file is there already. */
void ts_file_pane_prepare(TsFilePane *self, PvaPlace *place);
