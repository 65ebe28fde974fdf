/* The colours of the tile map, and the key to them above it. */
#pragma once

#include "pva/analysis/memory/tile-map.h"
#include "widgets/paint/painter.h"

/* In ems. */
#define TS_TILE_MAP_KEY_HEIGHT 3.4
#define TS_N_SHADES 128

typedef struct {
  TsColor by_shade[TS_N_SHADES * 2 + 1]; /* from -1 to 1 */
  TsColor missing;
  TsColor over;
} TsShades;

void ts_shades_init(TsShades *shades, const TsTheme *theme, gboolean is_difference);
TsColor ts_shade(const TsShades *shades, float shade);

void ts_paint_tile_map_key(TsCanvas *canvas, const TsFrame *frame, const PvaTileMap *map, const TsShades *shades,
                           gboolean is_overlaid);
/* The mark of a tile that is over capacity. */
void ts_paint_cross(TsCanvas *canvas, TsRect rect, TsColor color);
