#include "widgets/paint/memory/chip-layout.h"

#include <math.h>

#define COLUMN_GAP 0.35
#define EXCHANGE_WIDTH 1.5

TsChipLayout ts_chip_layout_make(const PvaTarget *target) {
  TsChipLayout layout = {.is_physical = pva_target_has_layout(target)};
  guint32 n_tiles = target->tiles_per_device;
  layout.tile_height = layout.is_physical ? 1.6 : 1;
  layout.n_columns = layout.is_physical ? PVA_TILES_PER_COLUMN * PVA_COLUMNS_PER_IPU : exp2(ceil(log2(n_tiles) / 2));
  layout.n_rows = (n_tiles + layout.n_columns - 1) / layout.n_columns;
  layout.width = ts_chip_column_x(&layout, layout.n_columns - 1) + 1;
  layout.height = layout.n_rows * layout.tile_height;
  gsize n_cells = (gsize)layout.n_rows * layout.n_columns;
  layout.tiles = memset(g_new(guint32, n_cells), 0xff, n_cells * sizeof(guint32));
  layout.cells = g_new(guint32, n_tiles);
  for (guint32 tile = 0; tile < n_tiles; tile++) {
    layout.cells[tile] = layout.is_physical ? pva_target_physical_id(target, tile) : tile;
    layout.tiles[layout.cells[tile]] = tile;
  }
  return layout;
}

void ts_chip_layout_clear(TsChipLayout *layout) {
  g_free(layout->tiles);
  g_free(layout->cells);
}

double ts_chip_column_x(const TsChipLayout *layout, guint column) {
  guint n_gaps = column / PVA_TILES_PER_COLUMN;
  return layout->is_physical ? column + n_gaps * COLUMN_GAP + (column >= layout->n_columns / 2) * EXCHANGE_WIDTH
                             : column;
}

TsRect ts_chip_tile_rect(const TsChipLayout *layout, guint32 tile) {
  guint row = layout->cells[tile] / layout->n_columns;
  return (TsRect){ts_chip_column_x(layout, layout->cells[tile] % layout->n_columns), row * layout->tile_height, 1,
                  layout->tile_height};
}

guint32 ts_chip_tile_at(const TsChipLayout *layout, double x, double y) {
  if (!ts_rect_contains((TsRect){0, 0, layout->width, layout->height}, x, y))
    return PVA_NONE;
  guint column = MIN(x, layout->n_columns - 1);
  while (column > 0 && ts_chip_column_x(layout, column) > x)
    column--;
  guint row = MIN(y / layout->tile_height, layout->n_rows - 1);
  return layout->tiles[row * layout->n_columns + column];
}

guint32 ts_chip_neighbour(const TsChipLayout *layout, guint32 tile, int dx, int dy) {
  int column = CLAMP((int)(layout->cells[tile] % layout->n_columns) + dx, 0, (int)layout->n_columns - 1);
  int row = CLAMP((int)(layout->cells[tile] / layout->n_columns) + dy, 0, (int)layout->n_rows - 1);
  guint32 neighbour = layout->tiles[row * layout->n_columns + column];
  return neighbour == PVA_NONE ? tile : neighbour;
}
