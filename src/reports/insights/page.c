#include "reports/pages.h"

static GtkWidget *create(TsSession *session) {
  return adw_bin_new();
}

const TsPage ts_insights_page = {"insights", N_("Insights"), 0, {PVA_LINK_NONE}, create};
