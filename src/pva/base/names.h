/* Names without the counters that shift between compilations, so that two reports can be matched by name. */
#pragma once

#include "pva/base/basics.h"

/* "copy79_x/cs12_y#3" gives "copy_x/cs_y", and "fusion.41" gives "fusion". A number that the model's author chose
 * stays: "layer_7", "layers.7.attention", "conv2". NULL gives "". */
char *pva_name_stem(const char *name);
void pva_name_append_stem(GString *out, const char *name);

/* A hash of the stem, for pva_align(). It allocates nothing. */
guint64 pva_name_key(const char *name);
/* A hash of the whole text, counters included. NULL is "". */
guint64 pva_text_key(const char *text);

/* Whether an operation's scope is part of what it is. A parameter only borrows that of its first user. */
static inline gboolean pva_scope_identifies(const char *type) {
  return g_strcmp0(type, "parameter") != 0;
}

/* Adds one more part, a key or a plain number, to a key. The order of the parts matters. */
static inline guint64 pva_key_mix(guint64 key, guint64 part) {
  key = (key ^ (key >> 29)) * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15) + part + 1;
  return (key ^ (key >> 32)) * G_GUINT64_CONSTANT(0xd6e8feb86659fd93);
}
