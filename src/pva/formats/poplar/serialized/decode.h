/* Decodes serialized_graph.capnp. See docs/formats/serialized-graph.md. */
#pragma once

#include "pva/model/graph/serialized.h"

/* `cancellable` may be NULL. */
PvaSerialized *pop_serialized_decode(const char *path, GCancellable *cancellable, GError **error);
