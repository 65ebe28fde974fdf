/* The small pieces that pages are put together from, so that they look and behave alike. */
#pragma once

#include <adwaita.h>

/* A label of plain text, which need not be valid UTF-8. `css_classes` are separated by spaces, and may be NULL. More
 * properties follow as in g_object_new(). */
gpointer ts_label_new(const char *text, const char *css_classes, const char *first_property, ...);
/* The same, aligned to the start and wrapping between words, or within one that is too long. */
gpointer ts_paragraph_new(const char *text, const char *css_classes, const char *first_property, ...);
/* These two take children, and then NULL. */
gpointer ts_box_new(GtkOrientation orientation, int spacing, ...) G_GNUC_NULL_TERMINATED;
void ts_box_append(gpointer box, ...) G_GNUC_NULL_TERMINATED;
/* It scrolls only up and down. With a `max_height` it is as tall as its child, up to that; with 0 it fills its room. */
GtkWidget *ts_scroller_new(gpointer child, int max_height);
GtkWidget *ts_popover_new(gpointer child);
/* `clicked` is called, swapped, with `data`. The second is flat, and has `tooltip` as its name for screen readers. */
GtkWidget *ts_button_new(const char *label, const char *tooltip, GCallback clicked, gpointer data);
GtkWidget *ts_icon_button_new(const char *icon_name, const char *tooltip, GCallback clicked, gpointer data);
/* "A" or "B" in its colour. */
GtkWidget *ts_side_badge_new(guint side);
/* Calls `func` for keys such as "<Control>f". Returns the controller. */
gpointer ts_add_shortcut(gpointer widget, const char *keys, GtkShortcutFunc func, gpointer data);

/* A row of controls above a chart or a table. It wraps where it does not fit. `box` gets the box to append to. */
GtkWidget *ts_toolbar_new(GtkBox **box);
/* The same without a background. */
GtkWidget *ts_tool_row_new(void);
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
