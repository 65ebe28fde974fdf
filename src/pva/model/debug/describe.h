/* Debug information in words, for details panes and table cells. Everything here takes context 0, an unknown context
 * and a NULL `debug`, so a caller can pass `pva_report_debug(report, NULL)` and a context without checking either. */
#pragma once

#include "pva/model/debug/debug.h"

/* Appends sections: the context's shape, type, source line and other keys; what it was cloned from; then each call
 * that led to it, innermost first, with its arguments and outputs. Where there is nothing to show, one line says why.
 * Blocks. */
void pva_debug_describe(PvaReport *report, guint32 context, PvaFacts *facts);
/* The same as a PvaFactsFunc would answer it: new facts, headed by the context's title. */
PvaFacts *pva_debug_details(PvaReport *report, guint32 context);

/* These read no file, and give NULL for what was not recorded. A clone without its own has its origin's. */
const char *pva_debug_shape(const PvaDebug *debug, guint32 context);
const char *pva_debug_type(const PvaDebug *debug, guint32 context);
/* "model.py:41": the user's own line where one is known, without the folder. The result points into `buffer`. */
const char *pva_debug_source(const PvaDebug *debug, guint32 context, PvaText *buffer);
/* The context that has that line: the nearest in a file of the user's, else the outermost in a package; or 0. */
guint32 pva_debug_source_context(const PvaDebug *debug, guint32 context);
/* The path of the nearest named scope around the context, such as "layer_7/attention". */
const char *pva_debug_scope(const PvaDebug *debug, guint32 context);

typedef enum {
  PVA_OWNER_USER,
  PVA_OWNER_PACKAGE, /* an installed Python package, which may be the user's model */
  PVA_OWNER_LIBRARY, /* Graphcore's libraries or a framework: never a source line */
} PvaFileOwner;

PvaFileOwner pva_file_owner(const char *file);
/* "model.py:41", in `buffer`. `line` may be 0. */
const char *pva_source_text(const char *file, guint32 line, PvaText *buffer);
/* Why something that a library made has no source line. */
const char *pva_explain_library_source(void);

/* The arguments of a profile's events that hold source lines: two of one line, then two of a stack. Ends with NULL. */
extern const char *const pva_source_arguments[];

/* Whether an integer under this key of a context is the id of the context that it was cloned from. */
gboolean pva_debug_is_origin_key(const char *key);
