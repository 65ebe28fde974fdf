#include "pva/formats/xplane/format.h"

#include "pva/formats/events/capture.h"
#include "pva/formats/events/preview.h"
#include "pva/formats/xplane/modules.h"
#include "pva/model/reader.h"

static PvaFileRole recognise(const char *path) {
  return pva_names_xplane(path) ? PVA_ROLE_REPORT : PVA_ROLE_NONE;
}

static PvaTrace *build_trace(PvaReport *report, GError **error) {
  g_autoptr(PvaEventLog) log = xla_capture_take_log(pva_report_state(report), report, error);
  return log ? xla_build_trace(log, NULL, error) : NULL;
}

static PvaTrace *load_trace(PvaReport *report, GError **error) {
  return pva_capture_load_trace(report, ((XlaCapture *)pva_report_state(report))->files, "", build_trace, error);
}

static PvaReport *open_without_module(XlaCapture *capture, const XplaneContents *contents) {
  static const PvaReader reader = {.load_trace = load_trace, .free_state = (GDestroyNotify)xla_capture_unref};
  PvaReport *report = pva_report_new(&reader, xla_capture_ref(capture));
  PvaOverview *overview = pva_report_edit_overview(report);
  pva_capture_describe(report, capture->files,
                       _("This profile holds no XLA module. For a program that XLA compiles, run it with "
                         "XLA_FLAGS=--xla_dump_to=DIR and profile into the same folder DIR."));
  pva_capture_describe_device(overview, contents);
  overview->target.n_devices = overview->target.n_tiles = MAX(contents->n_devices, 1) * capture->files->len;
  return report;
}

/* The log folder, where the file lies in its plugins/profile/DATE; otherwise the file's own. */
static char *find_log_folder(const char *path) {
  char *folder = g_path_get_dirname(path);
  char *profiles = g_strrstr(folder, "/plugins/profile/");
  if (profiles && profiles > folder && !strchr(profiles + strlen("/plugins/profile/"), '/'))
    *profiles = 0;
  return folder;
}

static void describe_files(PvaOverview *overview, const char *path, const GPtrArray *files) {
  g_autofree char *logs = find_log_folder(path);
  g_autofree char *own = g_path_get_dirname(path);
  g_autofree char *title = g_filename_display_basename(logs);
  g_autoptr(PvaFolder) folder = pva_folder_new(logs, NULL);
  g_autoptr(GPtrArray) captures = folder ? pva_capture_list(folder) : g_ptr_array_new();
  overview->kind = _("XLA profile");
  overview->title = pva_strings_keep(overview->strings, title);
  overview->path = pva_strings_keep_path(overview->strings, path);
  pva_capture_list_files(overview, files);
  for (guint i = 0; i < captures->len; i++) {
    g_autofree char *date = g_path_get_dirname(captures->pdata[i]);
    g_autofree char *name = g_filename_display_basename(date);
    gboolean is_own = g_str_equal(date, own);
    PvaSibling sibling = {pva_strings_keep(overview->strings, name),
                          is_own ? overview->path : pva_strings_keep_path(overview->strings, captures->pdata[i])};
    if (!is_own || !overview->module)
      g_array_append_val(overview->siblings, sibling);
  }
  if (overview->siblings->len == 1)
    g_array_set_size(overview->siblings, 0);
}

static PvaReport *open_file(const PvaFolder *folder, const char *path, const PvaSelector *selector, GError **error) {
  g_autoptr(XlaCapture) capture = xla_capture_open(path, error);
  if (capture && pva_capture_needs_preview(capture->files, selector))
    return pva_capture_preview(capture->files);
  g_autoptr(PvaFile) file = capture ? pva_file_decompress(capture->files->pdata[0], error) : NULL;
  if (!file)
    return NULL;
  g_autoptr(XplaneContents) contents = xplane_contents_new(file);
  if (contents->n_planes == 0 && capture->files->len == 1) {
    if (contents->error)
      g_propagate_error(error, g_steal_pointer(&contents->error));
    else
      pva_fail(error, PVA_ERROR_NOT_A_REPORT, _("The profile “%s” is empty."), pva_file_name(file));
    return NULL;
  }
  if (contents->modules->len == 0 && (selector->module || selector->space)) {
    pva_fail(error, PVA_ERROR_USAGE, _("The profile “%s” holds no XLA module to choose from."), pva_file_name(file));
    return NULL;
  }
  PvaReport *report = contents->modules->len ? xplane_open_module(path, capture, file, contents, selector, error)
                                             : open_without_module(capture, contents);
  if (!report)
    return NULL;
  describe_files(pva_report_edit_overview(report), path, capture->files);
  pva_report_warn_of(report, contents->error);
  return report;
}

static PvaReport *open_folder(const PvaFolder *folder, const PvaSelector *selector, GError **error) {
  g_autofree char *path = pva_capture_find(folder);
  return path && pva_names_xplane(path) ? open_file(folder, path, selector, error) : NULL;
}

static void list_modules(const PvaFolder *folder, GPtrArray *names, GPtrArray *locations) {
  g_autofree char *path = pva_capture_find(folder);
  g_autoptr(PvaFile) file = path && pva_names_xplane(path) ? pva_file_open(path, NULL) : NULL;
  g_autoptr(XplaneContents) contents = file ? xplane_contents_new(file) : NULL;
  for (guint n = 0; contents && n < contents->modules->len; n++) {
    const XplaneModule *module = &g_array_index(contents->modules, XplaneModule, n);
    g_ptr_array_add(names, g_strdup(module->name));
    g_ptr_array_add(locations, xplane_module_location(path, module));
  }
}

const PvaFormat xplane_format = {recognise, open_file, open_folder, .list_modules = list_modules};
