/* An entry for a location, which lists below it what could follow, with dates. Tab completes as a shell does, and Down
 * goes to the list. A host is connected to only when Tab asks for it, never by typing. */
#pragma once

#include <gtk/gtk.h>

#define TS_TYPE_LOCATION_ENTRY (ts_location_entry_get_type())
G_DECLARE_FINAL_TYPE(TsLocationEntry, ts_location_entry, TS, LOCATION_ENTRY, GtkBox)

/* With buttons to browse for a file or a folder. */
TsLocationEntry *ts_location_entry_new(const char *name);
/* Until more is typed. */
void ts_location_entry_hide_list(TsLocationEntry *self);
GtkEditable *ts_location_entry_get_editable(TsLocationEntry *self);
