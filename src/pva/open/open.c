#include "pva/open/open.h"

#include "pva/formats/events/capture.h"
#include "pva/formats/events/preview.h"
#include "pva/formats/poplar/format.h"
#include "pva/io/output.h"
#include "pva/model/reader.h"
#include "pva/open/contents.h"
#include "pva/open/formats.h"
#include "pva/open/location.h"
#include "pva/open/rerun.h"
#include "pva/open/unread.h"

static PvaReport *open_file(const PvaLocation *location, const PvaSelector *selector, GError **error) {
  const PvaFormat *format = pva_format_of(location->file, NULL);
  g_autoptr(GError) failure = NULL;
  PvaReport *report = format ? format->open_file(location->folder, location->file, selector, &failure) : NULL;
  gboolean is_other = !format || g_error_matches(failure, PVA_ERROR, PVA_ERROR_NOT_A_REPORT);
  if (report || (is_other && pva_explain_unread(location->file, error)))
    return report;
  if (is_other && g_str_has_suffix(location->file, ".pvti")) {
    pva_fail(error, PVA_ERROR_NOT_A_REPORT,
             _("Tilescope does not read host traces (.pvti). Open them with the PopVision System Analyser."));
    return NULL;
  }
  if (failure) {
    g_propagate_error(error, g_steal_pointer(&failure));
    return NULL;
  }
  g_autoptr(PvaFile) file = pva_file_open(location->file, error);
  if (file && pva_file_size(file) == 0)
    pva_fail(error, PVA_ERROR_NOT_A_REPORT, _("“%s” is empty. Copy or record it again."), pva_file_name(file));
  else if (file)
    pva_fail(error, PVA_ERROR_NOT_A_REPORT,
             _("“%s” is not a report, nor a part of one. Open a report’s folder, or a zip or tar archive of it. To "
               "record one, run your program with POPLAR_ENGINE_OPTIONS='{\"autoReport.all\":\"true\"}' for Poplar, or "
               "XLA_FLAGS=--xla_dump_to=DIR for XLA."),
             pva_file_name(file));
  return NULL;
}

/* Looks at a folder's first few logs and programs. */
static gboolean explain_unread_in(const PvaFolder *folder, GError **error) {
  guint n_read = 0;
  for (GStrv name = folder->names; *name && n_read < 8; name++) {
    if (!g_regex_match_simple("\\.(?:log|out|err|txt|mlir|mlirbc)$", *name, G_REGEX_RAW, 0))
      continue;
    g_autofree char *path = g_build_filename(folder->path, *name, NULL);
    if (pva_explain_unread(path, error))
      return TRUE;
    n_read++;
  }
  return FALSE;
}

static PvaReport *open_folder(const PvaLocation *location, const PvaSelector *selector, GError **error) {
  for (const PvaFormat *const *format = pva_formats; *format; format++) {
    GError *failure = NULL;
    PvaReport *report = (*format)->open_folder(location->folder, selector, &failure);
    if (failure)
      g_propagate_error(error, failure);
    if (report || failure)
      return report;
  }
  if (explain_unread_in(location->folder, error))
    return NULL;
  g_autofree char *name = g_filename_display_name(location->folder->path);
  pva_fail(error, PVA_ERROR_NOT_A_REPORT,
           location->archive ? _("“%s” holds no report. If the archive has several folders, add the name of the "
                                 "report’s to this path.")
                             : _("The folder “%s” holds no report. To record one, run your program with "
                                 "POPLAR_ENGINE_OPTIONS='{\"autoReport.all\":\"true\"}' for Poplar, or "
                                 "XLA_FLAGS=--xla_dump_to=DIR for XLA."),
           name);
  return NULL;
}

/* The reader's own title or the folder's name, after the name of the archive. */
static char *make_title(const PvaOverview *overview, const PvaLocation *location, const char *folder) {
  g_autofree char *own = overview->title                                 ? g_strdup(overview->title)
                         : g_strcmp0(folder, location->archive_top) != 0 ? g_filename_display_basename(folder)
                                                                         : NULL;
  if (!location->archive)
    return g_steal_pointer(&own);
  g_autofree char *archive = g_filename_display_basename(pva_archive_outer_path(location->archive));
  return g_strjoin(": ", archive, own, NULL);
}

static void finish(PvaReport *report, const PvaLocation *location, const PvaSelector *selector,
                   gboolean *chosen_for_user) {
  PvaOverview *overview = pva_report_edit_overview(report);
  g_autofree char *folder = g_path_get_dirname(overview->path);
  g_autofree char *title = make_title(overview, location, folder);
  gboolean was_chosen = !overview->module && !g_str_equal(folder, location->folder->path) &&
                        !g_str_equal(overview->path, location->folder->path) &&
                        (overview->siblings->len > 1 || pva_folder_count_engines(location->folder) > 1);
  overview->title = pva_strings_keep(overview->strings, title);
  overview->archive = pva_archive_ref(location->archive);
  g_autofree char *again =
      pva_archive_is_at(location->path) && !was_chosen
          ? pva_selector_join(location->path, *selector)
          : g_strconcat(overview->location ? overview->location : overview->path, overview->selector, NULL);
  overview->location = pva_strings_keep_path(overview->strings, again);
  if (chosen_for_user)
    *chosen_for_user = was_chosen;
  if (location->archive)
    pva_output_protect(report, pva_archive_outer_path(location->archive));
  for (guint i = 0; i < overview->files->len; i++)
    if (g_array_index(overview->files, PvaSourceFile, i).path)
      pva_output_protect(report, g_array_index(overview->files, PvaSourceFile, i).path);
  pva_rerun_prepare(report);
}

/* A format without modules has no spaces either. */
static gboolean check_selector(PvaReport *report, const PvaSelector *selector, GError **error) {
  if (pva_report_overview(report)->module || (!selector->module && !selector->space))
    return TRUE;
  return pva_fail(error, PVA_ERROR_USAGE,
                  selector->module ? _("This report has no modules to choose from.")
                                   : _("This report has no memory spaces to choose from."));
}

/* It opens again what was typed, which for a dump or for several ranks is not the file that it describes. */
static void finish_preview(PvaReport *preview, const PvaLocation *location, const PvaSelector *selector) {
  PvaOverview *overview = pva_report_edit_overview(preview);
  g_autofree char *title = g_filename_display_basename(location->path);
  g_autofree char *again = pva_selector_join(location->path, *selector);
  overview->title = pva_strings_keep(overview->strings, title);
  overview->location = pva_strings_keep_path(overview->strings, again);
}

static PvaReport *open_report(const char *typed, const char *debug_path, gboolean allows_preview,
                              gboolean *chosen_for_user, GError **error) {
  g_auto(PvaSelector) selector = {0};
  g_autofree char *unselected = pva_selector_split(typed, &selector);
  selector.allows_preview = allows_preview;
  g_autofree char *path = pva_path_resolve(unselected, error);
  if (!path)
    return NULL;
  guint n_outages = pva_path_count_outages(path);
  g_autoptr(GError) failure = NULL;
  g_autoptr(PvaLocation) location = pva_location_new(path, &failure);
  g_autoptr(PvaReport) report =
      location ? (location->file ? open_file : open_folder)(location, &selector, &failure) : NULL;
  if (report && !pva_report_is_preview(report) && !check_selector(report, &selector, error))
    return NULL;
  if (report && debug_path) {
    g_autoptr(PvaReport) found = report;
    report = pop_reopen_with_debug(found, debug_path, &failure);
  }
  /* A file that is all that was asked for, and holds nothing of use, is no report. */
  if (g_error_matches(failure, PVA_ERROR, PVA_ERROR_NOT_RECORDED))
    failure->code = PVA_ERROR_NOT_A_REPORT;
  if (report)
    finish(report, location, &selector, chosen_for_user);
  if (report && pva_report_is_preview(report))
    finish_preview(report, location, &selector);
  return pva_check_opening(path, n_outages, &failure, error) ? g_steal_pointer(&report) : NULL;
}

PvaReport *pva_report_open(const char *location, gboolean *chosen_for_user, GError **error) {
  return open_report(location, NULL, FALSE, chosen_for_user, error);
}

PvaReport *pva_report_open_or_preview(const char *location, gboolean *chosen_for_user, GError **error) {
  return open_report(location, NULL, TRUE, chosen_for_user, error);
}

gboolean pva_report_is_preview(const PvaReport *report) {
  return pva_is_capture_preview(report);
}

/* A trace that cannot be read is a failure of its pages alone. */
PvaReport *pva_report_complete(const PvaReport *preview, gboolean *chosen_for_user, GError **error) {
  g_autoptr(PvaReport) report = pva_report_open(pva_report_overview(preview)->location, chosen_for_user, error);
  if (!report)
    return NULL;
  pva_capture_read_while_opening(report, NULL);
  return g_cancellable_set_error_if_cancelled(g_cancellable_get_current(), error) ? NULL : g_steal_pointer(&report);
}

PvaReport *pva_report_open_with_debug(const char *location, const char *debug_location, GError **error) {
  g_autofree char *debug_path = pva_path_resolve(debug_location, error);
  g_autoptr(PvaArchive) archive = NULL;
  return debug_path && pva_archive_open_along(debug_path, &archive, error)
             ? open_report(location, debug_path, FALSE, NULL, error)
             : NULL;
}

/* Leaves `*follower` as it is if its folder has no module of that name. */
static gboolean follow_module(const PvaReport *leader, PvaReport **follower, GError **error) {
  const PvaOverview *overview = pva_report_overview(*follower);
  const char *name = pva_report_overview(leader)->module;
  if (!overview->is_module_picked || g_str_equal(overview->module, name))
    return TRUE;
  g_auto(PvaSelector) selector = {0};
  g_autofree char *named = pva_selector_split(overview->location, &selector);
  g_autofree char *folder =
      pva_archive_is_at(named) || selector.module ? g_strdup(named) : g_path_get_dirname(overview->path);
  g_autofree char *location = pva_selector_join(folder, (PvaSelector){(char *)name, selector.space});
  g_autoptr(GError) failure = NULL;
  PvaReport *report = pva_report_open(location, NULL, &failure);
  if (report) {
    pva_report_unref(*follower);
    *follower = report;
  } else if (!g_error_matches(failure, PVA_ERROR, PVA_ERROR_USAGE)) {
    g_propagate_error(error, g_steal_pointer(&failure));
    return FALSE;
  }
  return TRUE;
}

gboolean pva_reports_pair_modules(PvaReport **a, PvaReport **b, GError **error) {
  if (!pva_report_overview(*a)->module || !pva_report_overview(*b)->module)
    return TRUE;
  if (!follow_module(*a, b, error) || !follow_module(*b, a, error))
    return FALSE;
  const PvaOverview *first = pva_report_overview(*a);
  const PvaOverview *second = pva_report_overview(*b);
  if (!g_str_equal(first->module, second->module) && (first->is_module_picked || second->is_module_picked))
    pva_report_warn(*b, _("No module has the same name in both reports, so %s is compared with %s."), second->module,
                    first->module);
  return TRUE;
}

gboolean pva_report_set_capacity(PvaReport *report, gint64 bytes, GError **error) {
  PvaTarget *target = &pva_report_edit_overview(report)->target;
  if (target->device.kind == PVA_DEVICE_IPU)
    return pva_fail(error, PVA_ERROR_USAGE, _("The memory of an IPU is fixed, so it takes no capacity."));
  pva_device_space(&target->device, target->space)->bytes_per_tile = bytes;
  return TRUE;
}

PvaFound *pva_found_new(const char *name, const char *path, PvaArchive *archive) {
  return g_memdup2(&(PvaFound){g_filename_display_name(name), FALSE, g_strdup(path), pva_archive_ref(archive)},
                   sizeof(PvaFound));
}

void pva_found_select(GPtrArray *list, PvaSelector selector) {
  for (guint i = 0; i < list->len; i++) {
    PvaFound *found = list->pdata[i];
    g_autofree char *path = found->path;
    found->path = pva_selector_join(path, selector);
  }
}

void pva_found_free(PvaFound *found) {
  g_free(found->name);
  g_free(found->path);
  pva_archive_unref(found->archive);
  g_free(found);
}

static void add_found(GPtrArray *list, const PvaLocation *location, const char *name, const char *path) {
  g_ptr_array_add(list, pva_found_new(name, path, location->extracted));
}

static void add_modules(GPtrArray *list, const PvaLocation *location, const PvaFormat *format) {
  g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
  format->list_modules(location->folder, names, paths);
  for (guint i = 0; i < names->len; i++) {
    guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, names->pdata[i])) + 1;
    g_autofree char *numbered = g_strdup_printf("%s (%u)", (char *)names->pdata[i], count);
    g_hash_table_insert(counts, names->pdata[i], GUINT_TO_POINTER(count));
    add_found(list, location, count > 1 ? numbered : names->pdata[i], paths->pdata[i]);
    ((PvaFound *)list->pdata[list->len - 1])->is_module = TRUE;
  }
}

static GPtrArray *list_reports(const PvaLocation *location, const PvaSelector *selector) {
  PvaFileRole role = PVA_ROLE_NONE;
  const PvaFormat *named = location->file ? pva_format_of(location->file, &role) : NULL;
  g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
  for (const PvaFormat *const *format = pva_formats; *format; format++)
    if ((*format)->list && (!location->file || (*format == named && role == PVA_ROLE_COMPANION)))
      (*format)->list(location->folder, paths);
  GPtrArray *list = g_ptr_array_new_with_free_func((GDestroyNotify)pva_found_free);
  for (guint i = 0; i < paths->len; i++) {
    g_autofree char *folder = g_path_get_dirname(paths->pdata[i]);
    g_autofree char *previous = i ? g_path_get_dirname(paths->pdata[i - 1]) : NULL;
    g_autofree char *file_name = g_strcmp0(folder, previous) == 0 ? pva_path_plain_name(paths->pdata[i]) : NULL;
    const char *below = folder + strlen(location->folder->path);
    g_autofree char *name = g_build_filename(below + (*below == '/'), file_name, NULL);
    add_found(list, location, name, paths->pdata[i]);
  }
  for (const PvaFormat *const *format = pva_formats; *format && list->len == 0; format++)
    if ((*format)->list_modules && !location->file && !selector->module && !selector->space)
      add_modules(list, location, *format);
  if (list->len == 0)
    add_found(list, location, "", location->path);
  pva_found_select(list, *selector);
  return list;
}

GPtrArray *pva_reports_at(const char *location, GError **error) {
  g_auto(PvaSelector) selector = {0};
  g_autofree char *unselected = pva_selector_split(location, &selector);
  g_autofree char *path = pva_path_resolve(unselected, error);
  if (!path)
    return NULL;
  guint n_outages = pva_path_count_outages(path);
  g_autoptr(GError) failure = NULL;
  g_autoptr(PvaLocation) found = pva_location_new(path, &failure);
  g_autoptr(GPtrArray) list = found ? list_reports(found, &selector) : NULL;
  return pva_check_opening(path, n_outages, &failure, error) ? g_steal_pointer(&list) : NULL;
}
