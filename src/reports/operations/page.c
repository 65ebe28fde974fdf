#include "reports/pages.h"

static GtkWidget *create(TsSession *session) {
  return adw_bin_new();
}

const TsPage ts_operations_page = {"operations", N_("Operations"), PVA_HAS_DEBUG, {PVA_LINK_CONTEXT}, create};
