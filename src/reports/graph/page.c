#include "reports/pages.h"

static GtkWidget *create(TsSession *session) {
  return adw_bin_new();
}

const TsPage ts_graph_page = {"graph", N_("Graph"), PVA_HAS_DEBUG, {PVA_LINK_CONTEXT}, create};
