/* An entry for a list of tiles, IPUs or steps, such as "0-3,17". A number out of range is answered with the range.
 * Emits "chosen" (const PvaIdSet *ids) on Enter; an empty entry gives NULL. */
#pragma once

#include <adwaita.h>

#include "pva/base/id-set.h"

#define TS_TYPE_ID_ENTRY (ts_id_entry_get_type())
G_DECLARE_FINAL_TYPE(TsIdEntry, ts_id_entry, TS, ID_ENTRY, GtkBox)

TsIdEntry *ts_id_entry_new(void);
/* `label` stands before the entry, and `noun` in its errors. Both are translated and static. */
void ts_id_entry_configure(TsIdEntry *self, const char *label, const char *noun, guint32 count);
/* Emits nothing. */
void ts_id_entry_show(TsIdEntry *self, const PvaIdSet *ids);
