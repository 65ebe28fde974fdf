/* The charts of the Memory, Tile map and Liveness pages as they first open, for saving without a window.
 * Each gives an array of TsPainter, from top to bottom, and reads `tiles`, `devices` and `ipu_order`. */
#pragma once

#include "pva/analysis/query.h"

/* With one tile selected, or for devices, the address map follows the chart. One device has the map alone. */
GPtrArray *ts_memory_pictures(const PvaQuestion *question, GError **error);
GPtrArray *ts_tile_map_pictures(const PvaQuestion *question, GError **error);
GPtrArray *ts_liveness_pictures(const PvaQuestion *question, GError **error);
