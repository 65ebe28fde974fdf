/* Finds a Poplar report at a place. Each returns NULL without an error when there is nothing of its kind. */
#pragma once

#include "pva/io/folder.h"
#include "pva/model/report.h"

/* The profile that was named, else profile.pop, else the newest temporary profile that has data. */
PvaReport *pop_find_profile(const PvaPlace *place, GError **error);
/* The newest of the profiles in the subfolders, with the others as its siblings. */
PvaReport *pop_find_engines(const PvaPlace *place, GError **error);
/* Explains that the JSON and CBOR profiles are not read. */
PvaReport *pop_refuse_legacy(const PvaPlace *place, GError **error);

/* The paths of a folder's profiles, the one that it opens first. Blank ones are listed only where all are. */
GPtrArray *pop_list_reports(const PvaPlace *place);
/* Whether it is the name of a file that several engines share. */
gboolean pop_names_shared_file(const char *name);
