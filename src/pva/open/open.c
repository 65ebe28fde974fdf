#include "pva/open/open.h"

#include "pva/formats/poplar/format.h"
#include "pva/io/output.h"
#include "pva/model/reader.h"
#include "pva/open/formats.h"
#include "pva/open/location.h"
#include "pva/open/rerun.h"

static PvaReport *open_file(const PvaLocation *location, GError **error) {
  const PvaFormat *format = pva_format_of(location->file, NULL);
  if (format)
    return format->open_file(location->folder, location->file, error);
  g_autoptr(PvaFile) file = pva_file_open(location->file, error);
  if (file)
    pva_fail(error, PVA_ERROR_NOT_A_REPORT,
             _("“%s” is not a report, nor a part of one. Open a report’s folder, or a zip or tar archive of it. To "
               "record one, run your program with POPLAR_ENGINE_OPTIONS='{\"autoReport.all\":\"true\"}' for Poplar, or "
               "XLA_FLAGS=--xla_dump_to=DIR for XLA."),
             pva_file_name(file));
  return NULL;
}

static PvaReport *open_folder(const PvaLocation *location, GError **error) {
  for (const PvaFormat *const *format = pva_formats; *format; format++) {
    GError *failure = NULL;
    PvaReport *report = (*format)->open_folder(location->folder, &failure);
    if (failure)
      g_propagate_error(error, failure);
    if (report || failure)
      return report;
  }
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

static void finish(PvaReport *report, const PvaLocation *location, gboolean *chosen_for_user) {
  PvaOverview *overview = pva_report_edit_overview(report);
  g_autofree char *folder = g_path_get_dirname(overview->path);
  g_autofree char *title = make_title(overview, location, folder);
  gboolean was_chosen = overview->siblings->len > 1 && !g_str_equal(folder, location->folder->path);
  overview->title = pva_strings_keep(overview->strings, title);
  overview->archive = pva_archive_ref(location->archive);
  if (pva_archive_is_at(location->path) && !was_chosen)
    overview->location = pva_strings_keep_path(overview->strings, location->path);
  else if (!overview->location)
    overview->location = overview->path;
  if (chosen_for_user)
    *chosen_for_user = was_chosen;
  if (location->archive)
    pva_output_protect(report, pva_archive_outer_path(location->archive));
  for (guint i = 0; i < overview->files->len; i++)
    if (g_array_index(overview->files, PvaSourceFile, i).path)
      pva_output_protect(report, g_array_index(overview->files, PvaSourceFile, i).path);
  pva_rerun_prepare(report);
}

/* A lost connection explains a failure better than anything that a reader can say, and makes a success incomplete. */
static gboolean check_outcome(const char *path, guint n_outages, GError **failure, GError **error) {
  if (!pva_path_check_outages(path, n_outages, error) ||
      g_cancellable_set_error_if_cancelled(g_cancellable_get_current(), error))
    return FALSE;
  if (!*failure)
    return TRUE;
  g_propagate_error(error, g_steal_pointer(failure));
  return FALSE;
}

static PvaReport *open_report(const char *typed, const char *debug_path, gboolean *chosen_for_user, GError **error) {
  g_autofree char *path = pva_path_resolve(typed, error);
  if (!path)
    return NULL;
  guint n_outages = pva_path_count_outages(path);
  g_autoptr(GError) failure = NULL;
  g_autoptr(PvaLocation) location = pva_location_new(path, &failure);
  g_autoptr(PvaReport) report = location ? (location->file ? open_file : open_folder)(location, &failure) : NULL;
  if (report && debug_path) {
    g_autoptr(PvaReport) found = report;
    report = pop_reopen_with_debug(found, debug_path, &failure);
  }
  /* A file that is all that was asked for, and holds nothing of use, is no report. */
  if (g_error_matches(failure, PVA_ERROR, PVA_ERROR_NOT_RECORDED))
    failure->code = PVA_ERROR_NOT_A_REPORT;
  if (report)
    finish(report, location, chosen_for_user);
  return check_outcome(path, n_outages, &failure, error) ? g_steal_pointer(&report) : NULL;
}

PvaReport *pva_report_open(const char *location, gboolean *chosen_for_user, GError **error) {
  return open_report(location, NULL, chosen_for_user, error);
}

PvaReport *pva_report_open_with_debug(const char *location, const char *debug_location, GError **error) {
  g_autofree char *debug_path = pva_path_resolve(debug_location, error);
  g_autoptr(PvaArchive) archive = NULL;
  return debug_path && pva_archive_open_along(debug_path, &archive, error)
             ? open_report(location, debug_path, NULL, error)
             : NULL;
}

static void free_found(gpointer data) {
  PvaFound *found = data;
  g_free(found->name);
  g_free(found->path);
  pva_archive_unref(found->archive);
  g_free(found);
}

static void add_found(GPtrArray *list, const PvaLocation *location, const char *name, const char *path) {
  PvaFound found = {g_filename_display_name(name), g_strdup(path), pva_archive_ref(location->extracted)};
  g_ptr_array_add(list, g_memdup2(&found, sizeof found));
}

static GPtrArray *list_reports(const PvaLocation *location) {
  PvaFileRole role = PVA_ROLE_NONE;
  const PvaFormat *named = location->file ? pva_format_of(location->file, &role) : NULL;
  g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
  for (const PvaFormat *const *format = pva_formats; *format; format++)
    if ((*format)->list && (!location->file || (*format == named && role == PVA_ROLE_COMPANION)))
      (*format)->list(location->folder, paths);
  GPtrArray *list = g_ptr_array_new_with_free_func(free_found);
  for (guint i = 0; i < paths->len; i++) {
    g_autofree char *folder = g_path_get_dirname(paths->pdata[i]);
    g_autofree char *previous = i ? g_path_get_dirname(paths->pdata[i - 1]) : NULL;
    g_autofree char *file_name = g_strcmp0(folder, previous) == 0 ? pva_path_plain_name(paths->pdata[i]) : NULL;
    const char *below = folder + strlen(location->folder->path);
    g_autofree char *name = g_build_filename(below + (*below == '/'), file_name, NULL);
    add_found(list, location, name, paths->pdata[i]);
  }
  if (list->len == 0)
    add_found(list, location, "", location->path);
  return list;
}

GPtrArray *pva_reports_at(const char *location, GError **error) {
  g_autofree char *path = pva_path_resolve(location, error);
  if (!path)
    return NULL;
  guint n_outages = pva_path_count_outages(path);
  g_autoptr(GError) failure = NULL;
  g_autoptr(PvaLocation) found = pva_location_new(path, &failure);
  g_autoptr(GPtrArray) list = found ? list_reports(found) : NULL;
  return check_outcome(path, n_outages, &failure, error) ? g_steal_pointer(&list) : NULL;
}
