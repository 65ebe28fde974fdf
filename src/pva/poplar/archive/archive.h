/* Reads archive.a, the ELF images of the tiles. */
#pragma once

#include "pva/model/report.h"
#include "pva/open/place.h"

/* An archive as a report of its own; NULL without an error if the place has none. */
PvaReport *pop_find_archive(const PvaPlace *place, GError **error);
