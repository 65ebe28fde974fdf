/* Finds and reads a source file that a report names. The name is someone else's text, so it never chooses a host, and
 * only a regular text file of a bounded size is read. */
#pragma once

#include "pva/analysis/source/lines.h"

#define PVA_MAX_SOURCE_BYTES (4 << 20)

typedef struct {
  char *path; /* see path.h */
  char *text; /* as pva_source_printable() gives it */
  guint32 n_lines;
  gboolean is_newer;   /* than the report */
  gboolean is_another; /* it lacks a line or a function that the report names in it */
} PvaSourceText;

typedef struct {
  const char *chosen;       /* the folder that the user has just pointed to, which comes first; may be NULL */
  const char *const *known; /* those that were pointed to before; may be NULL */
} PvaSourceFolders;

/* `frame` is the place that is wanted. Fails with PVA_ERROR_UNREADABLE, saying why, when there is no file to show.
 * Blocks. */
PvaSourceText *pva_source_text_new(PvaReport *report, PvaFrame frame, PvaSourceFolders folders, GError **error);
void pva_source_text_free(PvaSourceText *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaSourceText, pva_source_text_free)

/* Valid UTF-8 with the same lines. Long ones are cut, and control characters other than tabs are made visible. */
char *pva_source_printable(const char *text, guint32 *n_lines);
