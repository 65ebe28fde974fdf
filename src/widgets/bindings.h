/* Ties a widget to a value of the view state: sets it now, which may emit its signals, and stores each later change.
 * Takes a GtkDropDown, GtkNotebook, GtkCheckButton, GtkToggleButton, GtkExpander, GtkSearchEntry, GtkSpinButton,
 * GtkScrolledWindow, TsLegend, TsViewport or a splitter from ts_split_new(). */
#pragma once

#include "widgets/view-state.h"

/* The value lasts through reloads. A drop-down's is the text of its entry, since a new run may have others. */
void ts_bind(TsViewState *state, gpointer widget, const char *key_format, ...) G_GNUC_PRINTF(3, 4);
/* The value is saved too. A drop-down's and a notebook's is the position, so their entries may only grow at the end. */
void ts_bind_saved(TsViewState *state, gpointer widget, const char *key);

/* How a type of widget holds its value. */
typedef struct {
  GType (*get_type)(void);
  const char *value_type;
  const char *signal;
  GVariant *(*read)(gpointer widget); /* NULL while it has no value */
  void (*write)(gpointer widget, GVariant *value);
  /* Pages change it by themselves as they load. While its value is held, that is undone before it can be seen. */
  gboolean is_changed_by_loading;
} TsBindingKind;

/* For the class_init of a widget of ours. */
void ts_bind_register(GType type, const TsBindingKind *kind);
