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
/* The path of the nearest named scope around the context, such as "layer_7/attention". */
const char *pva_debug_scope(const PvaDebug *debug, guint32 context);

/* Whether an integer under this key of a context is the id of the context that it was cloned from. */
gboolean pva_debug_is_origin_key(const char *key);
