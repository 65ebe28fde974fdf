/* Which debug contexts are operations. */
#pragma once

#include "pva/analysis/operations/operations.h"

/* Whether contexts of this kind stand for calls, rather than for variables or the like. */
gboolean pva_kind_is_call(const PvaDebug *debug, const PvaContextKind *kind);
/* The name of the layer that the user means, or of the first for NULL. The error lists those that there are. */
char *pva_choose_layer(PvaReport *report, const char *wanted, GError **error);
