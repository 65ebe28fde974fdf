/* One executable as a report. */
#pragma once

#include "pva/formats/executable/description.h"

/* Takes `description`, and reads the tiles' images. `entries` are PvaCacheEntry with texts in the description's
 * strings, and one of them is open. */
PvaReport *exe_report_new(ExeDescription *description, GArray *entries, GError **error);
