/* Writes a small serialized_graph.capnp, from the format's description and without the reader's code.
 *
 * "in" and "out" have 8 floats each. Tile 0 holds in[0, 4) and all of "out"; tile 1 holds in[4, 8). The compute set
 * "scale" has a vertex on each tile: the first reads in[0, 5) and writes out[0, 4), and the second reads in[5, 8) and
 * writes out[4, 8). One copy takes "out" to "in". */
#pragma once

#include <glib.h>

typedef enum { MESSAGE_PLAIN, MESSAGE_FAR, MESSAGE_DOUBLE_FAR } MessageRoot;

/* The root pointer lies in a segment of its own unless it is plain. */
GBytes *message_new(MessageRoot root);
