/* Paints a PvaTileMap as IPUs side by side, under a key to its colours. Tiles over capacity are red, and crossed out
 * where there is room. A hit's `index` is the tile. */
#pragma once

#include "pva/analysis/memory/tile-map.h"
#include "widgets/paint/memory/chip-layout.h"
#include "widgets/paint/painter.h"

typedef struct {
  TsPainter base;
  PvaTileMap *map;
  PvaIdSet *selection; /* may be NULL */
  gboolean shows_physical_ids;
  gboolean is_overlaid; /* two reports share each tile: A has its upper half and B its lower */
  TsChipLayout chips[2];
  guint32 *slots[2];  /* by IPU: its position in the order */
  guint n_per_device; /* panels */
  guint n_panels;
  guint n_across;
  double panel_width, panel_height, margin;
} TsTileMapPainter;

/* Takes `map`. The IPUs are arranged to suit a frame that is `aspect` times as wide as it is high. Reports whose IPUs
 * differ in shape are shown side by side whatever `overlaid` says. */
TsTileMapPainter *ts_tile_map_painter_new(PvaTileMap *map, gboolean overlaid, double aspect);
void ts_tile_map_painter_select(TsTileMapPainter *painter, const PvaIdSet *tiles);
/* Where a tile is, in the painter's coordinates. FALSE if no report has it. */
gboolean ts_tile_map_painter_locate(const TsTileMapPainter *painter, guint32 tile, TsRect *rect);
/* The tile that an arrow key leads to. */
guint32 ts_tile_map_painter_step(const TsTileMapPainter *painter, guint32 tile, int dx, int dy);
