/* Lets the user select and copy the text of labels. */
#pragma once

#include <gtk/gtk.h>

/* For a label that has its place in a window. One that is part of a control is left alone, and Tab still passes over
 * those without links. */
void ts_label_allow_selection(GtkLabel *label);
