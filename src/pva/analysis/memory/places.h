/* The tiles, IPUs or devices that a query selects, and the columns that a table gives them. */
#pragma once

#include "pva/analysis/query.h"

/* More places than this get no column each, only their total. */
#define PVA_MAX_PLACE_COLUMNS 16

typedef struct {
  char *key; /* "bytes" for the total, then "tile_3" or "ipu_1" */
  char *title;
  PvaIdSet *tiles; /* NULL for all */
} PvaPlaceColumn;

/* The first column is the whole selection. Where that is several places, each follows. */
typedef struct {
  guint n_columns;
  PvaPlaceColumn columns[PVA_MAX_PLACE_COLUMNS + 1];
  PvaIdSet *ids; /* the tiles or IPUs; NULL when nothing is selected */
  gboolean are_ipus;
  guint32 n_places; /* 0 when nothing is selected, which stands for everything */
} PvaPlaces;

/* Reads `tiles`, or failing that `ipus`. Places that the report lacks are left out; it is an error if all are. */
gboolean pva_places_init(PvaPlaces *places, PvaReport *report, const PvaQuery *query, GError **error);
void pva_places_clear(PvaPlaces *places);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PvaPlaces, pva_places_clear)

/* A new set of the tiles of one of `ids`. */
PvaIdSet *pva_places_tiles_of(const PvaPlaces *places, PvaReport *report, guint32 id);
/* Appends a column of bytes for each, and returns the index of the first. */
guint pva_places_add_columns(const PvaPlaces *places, PvaTable *table, guint flags);
/* Fills those columns of the last row. */
void pva_places_fill_row(const PvaPlaces *places, PvaTable *table, guint first_column, const gint64 *values);
/* The one tile of the selection, or PVA_NONE when there are more. */
guint32 pva_places_only_tile(const PvaPlaces *places, PvaReport *report);

/* "Tile", "IPU" or "Device", translated. */
const char *pva_place_noun(PvaReport *report, gboolean is_ipu);
/* "Tile 1,204". */
PvaText pva_place_title(PvaReport *report, gboolean is_ipu, guint32 id);
/* The tile with most bytes among `tiles`, which is NULL for all; PVA_NONE if the report has none of them. */
guint32 pva_worst_tile_of(PvaReport *report, const PvaIdSet *tiles, GError **error);
/* The fullest tile of whichever report has the fuller. */
guint32 pva_worst_tile_of_either(const PvaQuestion *question, GError **error);
/* A new set of the IPUs that hold any of `tiles`. */
PvaIdSet *pva_ipus_holding(const PvaTarget *target, const PvaIdSet *tiles);
