/* The address map of one tile, for each report. Emits "chosen" (const PvaLink *variable) for a click or an arrow key;
 * a click on nothing gives no link. */
#pragma once

#include "reports/session.h"

#define TS_TYPE_ADDRESS_MAP (ts_address_map_get_type())
G_DECLARE_FINAL_TYPE(TsAddressMap, ts_address_map, TS, ADDRESS_MAP, GtkBox)

TsAddressMap *ts_address_map_new(TsSession *session);
/* See pva_address_space_new() for what is read. */
void ts_address_map_ask(TsAddressMap *self, const PvaQuery *query);
