#include "reports/pages.h"

static GtkWidget *create(TsSession *session) {
  return adw_bin_new();
}

const TsPage ts_program_page = {"program", N_("Program Tree"), PVA_HAS_PROGRAMS, {PVA_LINK_PROGRAM}, create};
