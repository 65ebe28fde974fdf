#include "pva/model/reader.h"

static gboolean fail_not_recorded(GError **error) {
  return pva_fail(error, PVA_ERROR_NOT_RECORDED, _("This kind of report does not hold that."));
}

gboolean pva_report_read_figure(PvaReport *report, PvaFigure figure, guint32 id, PvaPerTile *values, GError **error) {
  const PvaReader *reader = pva_report_reader(report);
  values->n_spans = 0;
  return reader->read_figure ? reader->read_figure(report, figure, id, values, error) : fail_not_recorded(error);
}

gint64 pva_report_sum_figure(PvaReport *report, PvaFigure figure, guint32 id, const PvaIdSet *tiles) {
  g_auto(PvaPerTile) values = {0};
  g_autoptr(GError) error = NULL;
  if (pva_report_read_figure(report, figure, id, &values, &error))
    return pva_per_tile_sum(&values, tiles);
  if (error->domain == PVA_ERROR && error->code != PVA_ERROR_NOT_RECORDED)
    pva_report_warn_of(report, error);
  return PVA_MISSING;
}

GArray *pva_report_read_ids(PvaReport *report, PvaIdList list, guint32 id, GError **error) {
  const PvaReader *reader = pva_report_reader(report);
  g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(guint32));
  gboolean read = reader->read_ids ? reader->read_ids(report, list, id, ids, error) : fail_not_recorded(error);
  return read ? g_steal_pointer(&ids) : NULL;
}

PvaTable *pva_report_read_transfers(PvaReport *report, guint32 program, GError **error) {
  const PvaReader *reader = pva_report_reader(report);
  if (reader->read_transfers)
    return reader->read_transfers(report, program, error);
  fail_not_recorded(error);
  return NULL;
}
