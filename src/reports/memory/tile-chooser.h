/* Shows and sets the session's tiles: a typed list, and a button for the fullest. It never leaves the
 * selection empty, so a page opens with the fullest tile. */
#pragma once

#include "reports/session.h"

#define TS_TYPE_TILE_CHOOSER (ts_tile_chooser_get_type())
G_DECLARE_FINAL_TYPE(TsTileChooser, ts_tile_chooser, TS, TILE_CHOOSER, GtkBox)

TsTileChooser *ts_tile_chooser_new(TsSession *session);
/* Lists the IPUs that hold the selected tiles, and selects whole IPUs. */
void ts_tile_chooser_set_by_device(TsTileChooser *self, gboolean by_device);

/* The target of the report that has more tiles. */
const PvaTarget *ts_session_wider_target(TsSession *session);
/* A new set of the IPUs that hold a selected tile. */
PvaIdSet *ts_session_list_devices(TsSession *session);
void ts_session_select_devices(TsSession *session, const PvaIdSet *devices);
/* Selects the tile or the IPU that a link is, or else the tile that it lies on. FALSE if it names none. */
gboolean ts_session_select_tiles_of(TsSession *session, PvaLink link);
