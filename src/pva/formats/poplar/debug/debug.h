/* Reads debug.cbor. */
#pragma once

#include "pva/model/reader.h"

/* These two are for while a profile is being opened. */

/* Offers PVA_HAS_DEBUG and PVA_HAS_GRAPH, or records `reason` as why the profile lacks them. */
void pop_offer_debug(PvaReport *report, const char *reason);
/* Makes the file the profile's, unless it cannot be opened or its start shows it to be of another program. The whole of
 * it is checked when it is loaded. */
gboolean pop_attach_debug(PvaReport *report, const char *path, GError **error);

PvaDebug *pop_load_debug(PvaReport *report, GError **error);
struct json_object *pop_read_context(PvaReport *report, guint32 context, GError **error);
