/* Reads archive.a, the ELF images of the tiles. */
#pragma once

#include "pva/model/report.h"

/* As a report of its own. */
PvaReport *pop_archive_open(const char *path, GError **error);
/* Fills in the target from the number of images and the lowest address that they use. */
void pop_infer_target(PvaReport *report, guint32 n_tiles, gint64 low_address);
/* Whether each tile's image ends where the profile says that its memory does. */
gboolean pop_archive_matches(PvaReport *archive, PvaReport *profile);
