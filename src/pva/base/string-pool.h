/* A pool of interned strings, so that flat columns can hold a 32-bit id in place of a name. */
#pragma once

#include "pva/base/basics.h"

typedef struct PvaStrings PvaStrings;

PvaStrings *pva_strings_new(void);
void pva_strings_free(PvaStrings *strings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaStrings, pva_strings_free)

/* Equal texts get equal ids, counting up from 0, which is "" (and NULL). Invalid UTF-8 is repaired. */
guint32 pva_strings_add(PvaStrings *strings, const char *text);
/* The id of a text that was added, or PVA_NONE. */
guint32 pva_strings_find(const PvaStrings *strings, const char *text);
/* Lives as long as the pool. "" for an unknown id. */
const char *pva_strings_get(const PvaStrings *strings, guint32 id);
/* Adds, and returns the pool's copy. NULL stays NULL. */
const char *pva_strings_keep(PvaStrings *strings, const char *text);
/* A copy that is kept byte for byte, and has no id: a path need not be UTF-8. */
const char *pva_strings_keep_path(PvaStrings *strings, const char *path);
guint32 pva_strings_count(const PvaStrings *strings);
/* All texts back to back in the order of their ids, each with its NUL. */
char *pva_strings_pack(const PvaStrings *strings, gsize *length);
/* Replaces the contents with what pva_strings_pack() gave, and takes `packed`. */
void pva_strings_unpack(PvaStrings *strings, char *packed, gsize length);

/* Whether `text` contains `needle`, ignoring the case of ASCII letters. A NULL or empty needle matches all. */
gboolean pva_text_matches(const char *text, const char *needle);
/* Orders names as people do: layer_2 before layer_10. */
int pva_text_compare(const char *a, const char *b);
