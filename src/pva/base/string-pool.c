#include "pva/base/string-pool.h"

struct PvaStrings {
  GStringChunk *chunk;
  GPtrArray *texts;
  GHashTable *ids; /* NULL after unpacking, until a text is looked up */
  char *packed;
};

PvaStrings *pva_strings_new(void) {
  PvaStrings *strings = g_new(PvaStrings, 1);
  *strings = (PvaStrings){g_string_chunk_new(4096), g_ptr_array_new(), g_hash_table_new(g_str_hash, g_str_equal)};
  pva_strings_add(strings, "");
  return strings;
}

void pva_strings_free(PvaStrings *strings) {
  if (!strings)
    return;
  g_string_chunk_free(strings->chunk);
  g_ptr_array_unref(strings->texts);
  g_clear_pointer(&strings->ids, g_hash_table_unref);
  g_free(strings->packed);
  g_free(strings);
}

static GHashTable *get_ids(const PvaStrings *strings) {
  GHashTable **ids = &((PvaStrings *)strings)->ids;
  if (g_once_init_enter(ids)) {
    GHashTable *table = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint id = 0; id < strings->texts->len; id++)
      g_hash_table_insert(table, strings->texts->pdata[id], GUINT_TO_POINTER(id));
    g_once_init_leave(ids, table);
  }
  return *ids;
}

char *pva_strings_pack(const PvaStrings *strings, gsize *length) {
  GString *packed = g_string_new(NULL);
  for (guint id = 0; id < strings->texts->len; id++)
    g_string_append_len(packed, strings->texts->pdata[id], strlen(strings->texts->pdata[id]) + 1);
  *length = packed->len;
  return g_string_free(packed, FALSE);
}

void pva_strings_unpack(PvaStrings *strings, char *packed, gsize length) {
  g_clear_pointer(&strings->ids, g_hash_table_unref);
  g_free(strings->packed);
  strings->packed = packed;
  g_ptr_array_set_size(strings->texts, 0);
  for (char *text = packed; text < packed + length; text += strlen(text) + 1)
    g_ptr_array_add(strings->texts, text);
}

guint32 pva_strings_find(const PvaStrings *strings, const char *text) {
  gpointer id;
  return g_hash_table_lookup_extended(get_ids(strings), text ? text : "", NULL, &id) ? GPOINTER_TO_UINT(id) : PVA_NONE;
}

guint32 pva_strings_add(PvaStrings *strings, const char *text) {
  guint32 id = pva_strings_find(strings, text);
  if (id != PVA_NONE)
    return id;
  if (!g_utf8_validate(text, -1, NULL)) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return pva_strings_add(strings, valid);
  }
  char *copy = g_string_chunk_insert(strings->chunk, text);
  id = strings->texts->len;
  g_ptr_array_add(strings->texts, copy);
  g_hash_table_insert(strings->ids, copy, GUINT_TO_POINTER(id));
  return id;
}

const char *pva_strings_get(const PvaStrings *strings, guint32 id) {
  return id < strings->texts->len ? strings->texts->pdata[id] : "";
}

const char *pva_strings_keep(PvaStrings *strings, const char *text) {
  return text ? pva_strings_get(strings, pva_strings_add(strings, text)) : NULL;
}

guint32 pva_strings_count(const PvaStrings *strings) {
  return strings->texts->len;
}

gboolean pva_text_matches(const char *text, const char *needle) {
  return !needle || !*needle || (text && strcasestr(text, needle));
}

int pva_text_compare(const char *a, const char *b) {
  return strverscmp(a, b);
}

const char *pva_strings_keep_path(PvaStrings *strings, const char *path) {
  return path ? g_string_chunk_insert(strings->chunk, path) : NULL;
}
