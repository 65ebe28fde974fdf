/* A drop-down of debug layers, which are known only once the debug information has been read. The user's choice is
 * remembered by name. Emits "changed" when the user chooses. */
#pragma once

#include <adwaita.h>

#include "widgets/view-state.h"

#define TS_TYPE_LAYER_CHOICE (ts_layer_choice_get_type())
G_DECLARE_FINAL_TYPE(TsLayerChoice, ts_layer_choice, TS, LAYER_CHOICE, GtkBox)

/* `label` goes before the drop-down. `key`, a static string, is where the choice is remembered. */
TsLayerChoice *ts_layer_choice_new(TsViewState *state, const char *label, const char *description, const char *key);
/* Shows the choice, unless there is none to make. The layer "" is listed as "None". */
void ts_layer_choice_offer(TsLayerChoice *self, const char *const *layers);
/* The chosen layer. Before any are offered, the remembered one, which these reports may lack; or NULL. */
const char *ts_layer_choice_get(TsLayerChoice *self);
