/* Reads archive.a, the ELF images of the tiles. */
#pragma once

#include "pva/model/report.h"

/* As a report of its own. */
PvaReport *pop_archive_open(const char *path, GError **error);
/* Whether each tile's image ends where the profile says that its memory does. */
gboolean pop_archive_matches(PvaReport *archive, PvaReport *profile);
