#include "reports/pages.h"

static GtkWidget *create(TsSession *session) {
  return adw_bin_new();
}

const TsPage ts_memory_page = {"memory",
                               N_("Memory"),
                               PVA_HAS_MEMORY,
                               {PVA_LINK_TILE, PVA_LINK_IPU, PVA_LINK_CATEGORY, PVA_LINK_PROGRAM, PVA_LINK_TENSOR,
                                PVA_LINK_VARIABLE, PVA_LINK_COMPUTE_SET, PVA_LINK_VERTEX_TYPE},
                               create};
