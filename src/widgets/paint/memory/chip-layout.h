/* Where each tile of an IPU is drawn: as on the chip where that is known, else in a plain grid by number. */
#pragma once

#include "pva/model/target.h"
#include "widgets/paint/canvas.h"

/* Lengths are in widths of a tile, from the IPU's top left corner. */
typedef struct {
  gboolean is_physical;
  guint n_columns;
  guint n_rows;
  double tile_height;
  double width;
  double height;
  guint32 *tiles; /* by row and column: the tile's number on its IPU, or PVA_NONE */
  guint32 *cells; /* the inverse */
} TsChipLayout;

TsChipLayout ts_chip_layout_make(const PvaTarget *target);
void ts_chip_layout_clear(TsChipLayout *layout);

double ts_chip_column_x(const TsChipLayout *layout, guint column);
/* `tile` is its number on the IPU. */
TsRect ts_chip_tile_rect(const TsChipLayout *layout, guint32 tile);
/* The tile at a point, or PVA_NONE. */
guint32 ts_chip_tile_at(const TsChipLayout *layout, double x, double y);
/* The tile some columns and rows away; the same one at the edge. */
guint32 ts_chip_neighbour(const TsChipLayout *layout, guint32 tile, int dx, int dy);
