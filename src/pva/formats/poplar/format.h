/* Poplar's reports: profile.pop with its companions, archive.a, and PopVision's cache. */
#pragma once

#include "pva/formats/format.h"

extern const PvaFormat pop_format;
/* The JSON and CBOR profiles, which it only recognises, to say that they are not read. */
extern const PvaFormat pop_legacy_format;

/* The same profile with another debug.cbor. Fails if that cannot be read, or is of another program. */
PvaReport *pop_reopen_with_debug(PvaReport *report, const char *debug_path, GError **error);
