/* Reads archive.a, the ELF images of the tiles. */
#pragma once

#include "pva/io/folder.h"
#include "pva/model/report.h"

/* An archive as a report of its own; NULL without an error if the place has none. */
PvaReport *pop_find_archive(const PvaPlace *place, GError **error);
