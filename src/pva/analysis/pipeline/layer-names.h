/* Which scopes are a model's layers. Private to this folder.
 *
 * A layer is an outermost scope, unless that holds numbered siblings (`encoder/layer_0`, `encoder/layer_1`) or most of
 * the model; then the scopes within it are looked at in the same way. */
#pragma once

#include "pva/base/basics.h"

typedef struct PvaLayerNames PvaLayerNames;

PvaLayerNames *pva_layer_names_new(void);
void pva_layer_names_free(PvaLayerNames *names);

/* Notes some work of the forward pass. Work in a loop over layers is added with the loop's scope, and `is_loop`. */
void pva_layer_names_add(PvaLayerNames *names, const char *path, double weight, gboolean is_loop);
/* After the last of those. Returns how many layers there are, in no order; a loop is none of them. */
guint pva_layer_names_finish(PvaLayerNames *names);
const char *pva_layer_names_get(const PvaLayerNames *names, guint n);
/* The layer that a scope or a tensor's name mentions first, or PVA_NONE. Takes NULL. */
guint32 pva_layer_names_find(const PvaLayerNames *names, const char *path);
/* Whether it mentions a scope that differs from some layer's only in its numbers. */
gboolean pva_layer_names_find_alike(const PvaLayerNames *names, const char *path);
