#include "pva/analysis/trace/bsp-index.h"

#define NAME "tile-timelines"

static char *describe(PvaReport *report, const PvaBsp *bsp) {
  const PvaBspView *view = &bsp->view;
  GString *variant = g_string_new(pva_trace_variant(pva_report_peek(report, &pva_trace_part)).text);
  g_string_append_printf(variant, " %d %.0f %u %u %u", view->folds != NULL, view->to, view->n_columns,
                         view->hidden_inks, bsp->tiles_per_row);
  for (guint n = 0; n < bsp->bands->len; n++)
    g_string_append_printf(variant, " %u", pva_bsp_band(bsp, n)->lane);
  return g_string_free(variant, FALSE);
}

static gboolean serialize(PvaReport *report, PvaBsp *bsp,
                          PvaIndex *(*start)(PvaReport *report, const char *name, const char *variant)) {
  g_autofree char *variant = describe(report, bsp);
  PvaIndex *index = start(report, NAME, variant);
  for (guint n = 0; index && n < bsp->bands->len; n++) {
    PvaBspBand *band = &g_array_index(bsp->bands, PvaBspBand, n);
    PVA_INDEX_COLUMN(index, band->pixels, (gsize)band->n_rows * bsp->view.n_columns);
    pva_index_array(index, band->steps);
  }
  return index && pva_index_close(index);
}

gboolean pva_bsp_recall(PvaReport *report, PvaBsp *bsp) {
  return serialize(report, bsp, pva_report_open_index);
}

void pva_bsp_keep(PvaReport *report, PvaBsp *bsp) {
  serialize(report, bsp, pva_report_create_index);
}
