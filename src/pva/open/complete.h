/* Completes a location as it is typed, on this machine or on a host that is connected. */
#pragma once

#include "pva/base/basics.h"

/* The locations that start with `typed`, in its own notation and in order. Those of folders end in a slash. Hidden
 * names are listed only once their dot is typed. */
GStrv pva_complete(const char *typed, GError **error);
/* The longest text that all of them start with; NULL if there are none. */
char *pva_complete_common(const char *const *completions);
/* Whether `typed` names a host in full, so that completing it means connecting. */
gboolean pva_complete_needs_host(const char *typed);
