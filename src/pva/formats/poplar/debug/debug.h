/* Reads debug.cbor. */
#pragma once

#include "pva/model/reader.h"

/* While a profile is being opened, once `debug_file` is set: offers PVA_HAS_DEBUG and PVA_HAS_GRAPH. */
void pop_offer_debug(PvaReport *report);
PvaDebug *pop_load_debug(PvaReport *report, GError **error);
struct json_object *pop_read_context(PvaReport *report, guint32 context, GError **error);
