/* The folder, under the user's cache folder, that holds indexes and copies of large reports. Losing it costs only
 * speed, so nothing here reports a failure. Safe from any thread, and between processes. */
#pragma once

#include "pva/base/basics.h"

#define PVA_CACHE_DEFAULT_LIMIT ((gint64)4 << 30)

/* The most that the folder may hold, in bytes; 0 turns the indexes off. TILESCOPE_CACHE_MB in the environment overrides
 * it. Setting it does not block, and does not trim. */
void pva_cache_set_limit(gint64 bytes);
gint64 pva_cache_limit(void);

/* Removes the least recently used files until the rest fit the limit. This and the next block. */
void pva_cache_trim(void);
/* Removes them all, and returns the bytes freed. Open reports are not affected. */
gint64 pva_cache_clear(void);

/* The path of the file for a key, which may be any text. */
char *pva_cache_path(const char *key);
/* Creates a private file that is to be renamed to `path`, and gives its path in `draft`. -1 and NULL on failure. */
int pva_cache_create_draft(const char *path, char **draft);
/* Creates a file without a name. It is in memory if `is_small`, or if the cache folder cannot be written. */
int pva_cache_create_scratch(gboolean is_small);
