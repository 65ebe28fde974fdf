/* The small pieces that pages are put together from, so that they look and behave alike. */
#pragma once

#include <adwaita.h>

/* A row of controls above a chart or a table. It scrolls sideways in a narrow window; `box` gets the row itself. */
GtkWidget *ts_toolbar_new(GtkBox **box);
/* A drop-down of translated `labels`, which end with NULL. `changed` is called, swapped, with `data`. */
GtkDropDown *ts_choice_new(const char *name, const char *const *labels, GCallback changed, gpointer data);
GtkCheckButton *ts_option_new(const char *label, gboolean active, GCallback changed, gpointer data);
/* A splitter whose first child starts with `share` of the room. */
GtkWidget *ts_split_new(GtkOrientation orientation, GtkWidget *first, GtkWidget *second, double share);
/* 0 unless it has been moved. */
double ts_split_get_share(GtkWidget *split);
void ts_split_set_share(GtkWidget *split, double share);
/* Tabs for the details below a chart. */
GtkNotebook *ts_tabs_new(void);
/* Returns the tab's number. */
int ts_tabs_add(GtkNotebook *tabs, const char *title, gpointer child);
/* Brings a tab to the front. GTK cannot do that outside a window, so there it waits until the tabs are in one. */
void ts_tabs_open(GtkNotebook *tabs, int number);
/* Marks an entry as wrong and says why under it; with NULL, takes that back. */
void ts_entry_set_problem(GtkWidget *entry, const char *problem);
