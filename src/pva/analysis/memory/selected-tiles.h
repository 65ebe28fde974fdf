/* The tiles or devices that a query selects, and the columns that a table gives them. */
#pragma once

#include "pva/analysis/query.h"

/* More tiles or devices than this get no column each, only their total. */
#define PVA_MAX_SELECTION_COLUMNS 16

typedef struct {
  char *key; /* "bytes" for the total, then "tile_3" or "ipu_1" */
  char *title;
  PvaIdSet *tiles; /* NULL for all */
} PvaSelectionColumn;

/* The first column is the whole selection. Where that is several tiles or devices, each follows. */
typedef struct {
  guint n_columns;
  PvaSelectionColumn columns[PVA_MAX_SELECTION_COLUMNS + 1];
  PvaIdSet *ids; /* the tiles or devices; NULL when nothing is selected */
  gboolean are_devices;
  guint32 n_selected; /* 0 when nothing is selected, which stands for everything */
} PvaSelectedTiles;

/* Reads `tiles`, or failing that `devices`. Those that the report lacks are left out; it is an error if all are. */
gboolean pva_selected_tiles_init(PvaSelectedTiles *selected, PvaReport *report, const PvaQuery *query, GError **error);
void pva_selected_tiles_clear(PvaSelectedTiles *selected);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PvaSelectedTiles, pva_selected_tiles_clear)

/* A new set of the tiles of one of `ids`. */
PvaIdSet *pva_selected_tiles_of(const PvaSelectedTiles *selected, PvaReport *report, guint32 id);
/* Appends a column of bytes for each, and returns the index of the first. */
guint pva_selected_tiles_add_columns(const PvaSelectedTiles *selected, PvaTable *table, guint flags);
/* Fills those columns of the last row. */
void pva_selected_tiles_fill_row(const PvaSelectedTiles *selected, PvaTable *table, guint first_column,
                                 const gint64 *values);
/* The one tile of the selection, or PVA_NONE when there are more. */
guint32 pva_selected_tiles_only_tile(const PvaSelectedTiles *selected, PvaReport *report);

/* "Tile", "IPU" or "Device", translated. */
const char *pva_tile_or_device_noun(PvaReport *report, gboolean is_device);
/* "Tile 1,204". */
PvaText pva_tile_or_device_title(PvaReport *report, gboolean is_device, guint32 id);
/* The tile with most bytes among `tiles`, which is NULL for all; PVA_NONE if the report has none of them. */
guint32 pva_worst_tile_of(PvaReport *report, const PvaIdSet *tiles, GError **error);
/* The fullest tile of either report. */
guint32 pva_worst_tile_of_either(const PvaQuestion *question, GError **error);
/* A new set of the devices that hold any of `tiles`. */
PvaIdSet *pva_devices_holding(const PvaTarget *target, const PvaIdSet *tiles);
