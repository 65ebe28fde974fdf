#include "reports/pages.h"

static GtkWidget *create(TsSession *session) {
  return adw_bin_new();
}

const TsPage ts_trace_page = {"trace", N_("Trace"), PVA_HAS_TRACE, {PVA_LINK_TRACE_STEP, PVA_LINK_RUN}, create};
