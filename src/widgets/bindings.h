/* Ties a widget to a value of the view state: sets it now, which may emit its signals, and stores each later change.
 * Takes a GtkDropDown, GtkNotebook, GtkCheckButton, GtkToggleButton, GtkExpander, GtkSearchEntry, GtkScrolledWindow,
 * TsLegend, TsViewport or a splitter from ts_split_new(). */
#pragma once

#include "widgets/view-state.h"

/* The value lasts through reloads. A drop-down's is the text of its entry, since a new run may have others. */
void ts_bind(TsViewState *state, gpointer widget, const char *key_format, ...) G_GNUC_PRINTF(3, 4);
/* The value is saved too. A drop-down's and a notebook's is the position, so their entries may only grow at the end. */
void ts_bind_saved(TsViewState *state, gpointer widget, const char *key);
