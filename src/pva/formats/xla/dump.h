/* Reads an XLA dump. */
#pragma once

#include "pva/io/folder.h"
#include "pva/model/report.h"

/* The file that was named, if that is HLO; NULL without an error otherwise. */
PvaReport *xla_find_file(const PvaPlace *place, GError **error);
/* The final graph of the largest module; NULL without an error if the place holds no dump. */
PvaReport *xla_find_dump(const PvaPlace *place, GError **error);
