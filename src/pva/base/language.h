/* The user's language, and where a program finds the data that was installed or built with it. */
#pragma once

#include <locale.h>

#include "pva/base/basics.h"

/* Call first in main(). */
void pva_language_init(void);
/* Whether messages come in another language than the source's. */
gboolean pva_language_is_translated(void);
/* Switches the whole process to untranslated messages and the C locale's numbers, for JSON or CSV output. Call it
 * before any thread is started. */
void pva_language_neutralise(void);

/* The same for the calling thread alone, until the result is cleared. */
typedef struct {
  locale_t before;
  locale_t neutral;
} PvaNeutral;

PvaNeutral pva_language_neutral_scope(void);
void pva_neutral_clear(PvaNeutral *scope);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PvaNeutral, pva_neutral_clear)

/* A folder of the build that the running program lies in, such as "po"; NULL once it is installed. */
char *pva_build_folder(const char *name);
