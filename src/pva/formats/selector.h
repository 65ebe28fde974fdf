/* Which part of a location is meant. It is written after the path: "dump#module=jit_step#space=host". */
#pragma once

#include "pva/base/basics.h"

typedef struct {
  char *module;            /* its name or its id; NULL to let the reader choose */
  char *space;             /* the name of a memory space; NULL for the device's main memory */
  gboolean allows_preview; /* see pva_report_open_or_preview(); it is no part of a location */
} PvaSelector;

/* Returns the location without its selector. Of a key that is given twice, the last counts. */
char *pva_selector_split(const char *location, PvaSelector *selector);
/* The location followed by the selector. */
char *pva_selector_join(const char *location, PvaSelector selector);
void pva_selector_clear(PvaSelector *selector);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PvaSelector, pva_selector_clear)
