/* Flat columns in a file of the cache folder. The same calls, in the same order, save them and load them.
 *
 * Each call is a block with a checksum. While loading, the first bad block sticks: it and all later ones yield zeros,
 * empty arrays and NULL texts. So a value is either what was saved or zero, and needs no further check. Pointers
 * inside an element mean nothing once loaded. */
#pragma once

#include "pva/base/string-pool.h"

typedef struct PvaIndex PvaIndex;

gboolean pva_index_is_loading(const PvaIndex *index);

/* As g_malloc0_n(), for an array that is about to be filled from end to end. */
gpointer pva_index_allocate(gsize n, gsize element_bytes);
/* Bytes in place. */
void pva_index_bytes(PvaIndex *index, gpointer data, gsize length);
#define PVA_INDEX_VALUE(index, lvalue) pva_index_bytes(index, &(lvalue), sizeof(lvalue))
/* A g_malloc() array, or NULL. Loading frees it and gives a new one, with a zeroed element after the last. */
void pva_index_column(PvaIndex *index, gpointer column_address, gsize n, gsize element_bytes);
#define PVA_INDEX_COLUMN(index, column, n) pva_index_column(index, &(column), n, sizeof *(column))
/* Loading replaces the contents. */
void pva_index_array(PvaIndex *index, GArray *array);
/* Loading replaces the contents, so it must come before the pool's texts are used. Ids are kept; paths are not. */
void pva_index_strings(PvaIndex *index, PvaStrings *strings);
/* NULL, or a text that is in the pool, which was serialized earlier. */
void pva_index_text(PvaIndex *index, PvaStrings *strings, const char **text);

/* NULL unless the file for `key` was saved with this very `stamp`. */
PvaIndex *pva_index_open(const char *key, const char *stamp);
/* NULL when the cache folder cannot be written. */
PvaIndex *pva_index_create(const char *key, const char *stamp);
/* Frees it, and returns whether all was loaded or saved. A new file gets its name only then. */
gboolean pva_index_close(PvaIndex *index);
