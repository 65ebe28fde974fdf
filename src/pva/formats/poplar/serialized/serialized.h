/* serialized_graph.capnp as a report of its own, and as a companion of profile.pop. */
#pragma once

#include "pva/model/graph/serialized.h"

PvaReport *pop_serialized_open(const char *path, GError **error);
/* Lists the file among the profile's, if the folder has one. It is read on first use. */
void pop_attach_serialized(PvaReport *report, const char *folder);
PvaSerialized *pop_load_serialized(PvaReport *report, GError **error);
