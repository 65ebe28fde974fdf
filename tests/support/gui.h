/* For tests that drive the real window. Each program runs under an Xvfb of its own. */
#pragma once

#include "app/window/window.h"
#include "support/support.h"
#include "widgets/chart/viewport.h"

/* Call instead of test_init(). */
void test_gui_init(int *argc, char ***argv);
/* A window of 1280x800 that has settled on a page of one report or two. `other` and `page` may be NULL; with a NULL
 * `path` it shows the start page. It is closed when the test ends. */
TsWindow *test_window(const char *path, const char *other, const char *page);
/* Runs the main loop until nothing is loading and all is drawn. */
void test_settle(gpointer window);
/* Goes to a page as a link would (or with PVA_NO_LINK, as a click on its name), and settles. */
void test_go(TsWindow *window, const char *page, PvaLink link);

/* The nth widget of a type that is on screen inside `ancestor`, depth first. Fails the test if there is none. */
gpointer test_find(gpointer ancestor, GType type, guint nth);
/* The widget of a type on screen whose label, tooltip or placeholder starts with `text`. Fails likewise. */
gpointer test_find_named(gpointer ancestor, GType type, const char *text);
/* Whether a label on screen inside `ancestor` contains `text`. Table cells and charts are not labels. */
gboolean test_shows(gpointer ancestor, const char *text);

/* These settle afterwards. */
/* Clicks a chart at a point of its data. `flags` are TsPickFlags. */
void test_click(TsViewport *viewport, double data_x, double data_y, guint flags);
/* Chooses by its label an entry of the drop-down that ts_choice_new() called `name`. */
void test_choose(gpointer ancestor, const char *name, const char *label);
/* Brings a notebook's tab to the front, and returns its child. */
GtkWidget *test_open_tab(gpointer ancestor, const char *title);
/* Selects the row at a position of a TsTableView's list, as a click would. */
void test_select_row(gpointer table_view, guint position);
