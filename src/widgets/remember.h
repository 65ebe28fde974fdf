/* Keeps the state of a page's controls from one report, and one start, to the next, in the setting "view-options". */
#pragma once

#include <adwaita.h>

/* Restores the control now, which may emit its signals, and stores each later change. `key`, such as "memory.order", is
 * part of the stored settings: never rename one. Takes a GtkDropDown (stored by position, so only one whose entries
 * are fixed and grow at the end), GtkNotebook (likewise), GtkCheckButton, GtkToggleButton, GtkExpander, GtkPaned,
 * GtkEditable or TsLegend. */
void ts_remember(gpointer control, const char *key);

/* NULL when nothing of this type is stored under the key. */
GVariant *ts_recall(const char *key, const GVariantType *type);
/* Consumes a floating `value`. */
void ts_memorise(const char *key, GVariant *value);
/* From now on nothing is restored or stored, so that a script gets the same picture whoever runs it. */
void ts_remember_nothing(void);
