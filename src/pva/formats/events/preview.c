#include "pva/formats/events/preview.h"

#include "pva/formats/events/capture.h"
#include "pva/model/reader.h"

static const PvaReader reader = {.free_state = g_free};

static gboolean has_index(const GPtrArray *files, const char *name) {
  PvaIndex *index = pva_capture_index(files, name, "", pva_report_open_index);
  if (index)
    pva_index_close(index);
  return index != NULL;
}

gboolean pva_capture_needs_preview(const GPtrArray *files, const PvaSelector *selector) {
  return selector->allows_preview && pva_files_deserve_index(files) && !has_index(files, PVA_MODULE_TIMES_INDEX) &&
         !has_index(files, PVA_TRACE_INDEX);
}

static void describe_xplane(PvaOverview *overview, PvaFile *packed) {
  g_autoptr(PvaFile) file = pva_file_decompress(packed, NULL);
  g_autoptr(XplaneContents) contents = file ? xplane_contents_new(file) : NULL;
  overview->kind = _("XLA profile");
  if (!contents || contents->error)
    return;
  pva_capture_describe_device(overview, contents);
  pva_facts_heading(overview->extras, _("Profile"));
  pva_facts_number(overview->extras, _("Modules in the profile"), PVA_UNIT_COUNT, contents->modules->len);
}

PvaReport *pva_capture_preview(const GPtrArray *files) {
  PvaReport *report = pva_report_new(&reader, NULL);
  PvaOverview *overview = pva_report_edit_overview(report);
  overview->kind = _("Chrome trace");
  overview->path = pva_strings_keep_path(overview->strings, pva_file_path(files->pdata[0]));
  overview->target.time_unit = PVA_UNIT_NANOSECONDS;
  pva_overview_offer(overview, PVA_HAS_TRACE, FALSE, _("The profile’s events are being read…"));
  pva_capture_list_files(overview, files);
  if (pva_names_xplane(overview->path))
    describe_xplane(overview, files->pdata[0]);
  return report;
}

gboolean pva_is_capture_preview(const PvaReport *report) {
  return pva_report_reader(report) == &reader;
}
