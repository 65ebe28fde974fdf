/* A debug.cbor without a profile, as a compilation that failed leaves it. */
#pragma once

#include "pva/formats/format.h"

/* Opens a folder's debug.cbor. It comes last in the table of formats, since any other report holds more. */
extern const PvaFormat pop_debug_format;

PvaReport *pop_debug_open(const char *path, GError **error);
