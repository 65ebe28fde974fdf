#include "pva/model/trace/records.h"

#include "pva/model/reader.h"

const PvaRecords *pva_report_records(const PvaReport *report, GError **error) {
  if (!pva_report_reader(report)->records)
    pva_fail(error, PVA_ERROR_NOT_RECORDED, _("The report does not record this."));
  return pva_report_reader(report)->records;
}
