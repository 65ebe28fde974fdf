/* The reports of a folder as a chart and a table. It reads them while it is on screen, and goes on where it stopped.
 * Emits "chosen" (const char *location, const char *other), where `other` is NULL unless two are to be compared. */
#pragma once

#include <adwaita.h>

#define TS_TYPE_SWEEP_VIEW (ts_sweep_view_get_type())
G_DECLARE_FINAL_TYPE(TsSweepView, ts_sweep_view, TS, SWEEP_VIEW, GtkBox)

/* `found` is what pva_sweep_find() gave for the location, or NULL to search when the view is first shown. */
TsSweepView *ts_sweep_view_new(const char *location, GPtrArray *found);
const char *ts_sweep_view_get_location(TsSweepView *self);
/* Searches the folder and reads its reports anew. */
void ts_sweep_view_reload(TsSweepView *self);
