#include "reports/pages.h"

static GtkWidget *create(TsSession *session) {
  return adw_bin_new();
}

const TsPage ts_liveness_page = {"liveness",
                                 N_("Liveness"),
                                 PVA_HAS_LIVENESS,
                                 {PVA_LINK_TENSOR, PVA_LINK_LIVENESS_STEP, PVA_LINK_TILE, PVA_LINK_IPU},
                                 create};
