#include "reports/pages.h"

static GtkWidget *create(TsSession *session) {
  return adw_bin_new();
}

const TsPage ts_tile_map_page = {"tile-map",
                                 N_("Tile Map"),
                                 PVA_HAS_TILES | PVA_HAS_MEMORY,
                                 {PVA_LINK_TILE, PVA_LINK_IPU, PVA_LINK_CATEGORY},
                                 create};
