/* Opens one profile.pop with the files beside it. */
#pragma once

#include "pva/model/report.h"

/* `debug_path` is NULL to look for debug.cbor beside the profile and in the parent folder. */
PvaReport *pop_profile_open(const char *path, const char *debug_path, GError **error);
/* Whether it has a name like profile_a1b2c3d4.pop, as a profile does until its program ends. */
gboolean pop_is_temporary(const char *path);
/* Lists, and reads, framework.json and app.json, and finds debug.cbor and archive.a. */
gboolean pop_read_companions(PvaReport *report, const char *path, const char *debug_path, GError **error);
