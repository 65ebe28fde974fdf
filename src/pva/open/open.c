#include "pva/open/open.h"

#include "pva/formats/poplar/archive/archive.h"
#include "pva/formats/poplar/find.h"
#include "pva/formats/poplar/trace/trace.h"
#include "pva/formats/xla/dump.h"
#include "pva/io/output.h"
#include "pva/io/path.h"
#include "pva/model/reader.h"
#include "pva/open/rerun.h"

/* Each is asked in turn. It returns NULL without an error when the place holds nothing of its kind. */
static PvaReport *(*const finders[])(const PvaPlace *place, GError **error) = {
    xla_find_file,    pop_find_profile, pop_find_cache,    pop_find_engines,
    pop_find_archive, xla_find_dump,    pop_refuse_legacy,
};

static PvaReport *find(const PvaPlace *place, GError **error) {
  for (guint i = 0; i < G_N_ELEMENTS(finders); i++) {
    GError *failure = NULL;
    PvaReport *report = finders[i](place, &failure);
    if (failure)
      g_propagate_error(error, failure);
    if (report || failure)
      return report;
  }
  g_autofree char *name = g_filename_display_name(place->file ? place->file : place->folder);
  pva_fail(error, PVA_ERROR_NOT_A_REPORT,
           place->file ? _("“%s” is not a report, and none lies beside it. To record one, run your program with "
                           "POPLAR_ENGINE_OPTIONS='{\"autoReport.all\":\"true\"}' for Poplar, or "
                           "XLA_FLAGS=--xla_dump_to=DIR for XLA.")
                       : _("The folder “%s” holds no report. To record one, run your program with "
                           "POPLAR_ENGINE_OPTIONS='{\"autoReport.all\":\"true\"}' for Poplar, or "
                           "XLA_FLAGS=--xla_dump_to=DIR for XLA."),
           name);
  return NULL;
}

static PvaReport *open_path(const char *full, gboolean *chosen_for_user, GError **error) {
  PvaStatus status;
  int code = pva_path_status(full, &status);
  if (code != 0) {
    g_autofree char *name = g_filename_display_name(full);
    pva_fail(error, PVA_ERROR_UNREADABLE, _("Cannot open “%s”: %s. Check the path and its permissions."), name,
             g_strerror(code));
    return NULL;
  }
  g_autoptr(PvaPlace) place = pva_place_new(full, status.kind == PVA_FILE_FOLDER, error);
  PvaReport *report = place ? find(place, error) : NULL;
  if (!report)
    return NULL;
  PvaOverview *overview = pva_report_edit_overview(report);
  if (!overview->path)
    overview->path = pva_strings_keep_path(overview->strings, full);
  g_autofree char *folder =
      pva_path_kind(overview->path) == PVA_FILE_FOLDER ? g_strdup(overview->path) : g_path_get_dirname(overview->path);
  if (!overview->title) {
    g_autofree char *title = g_filename_display_basename(folder);
    overview->title = pva_strings_keep(overview->strings, title);
  }
  if (chosen_for_user)
    *chosen_for_user = overview->siblings->len > 1 && !g_str_equal(folder, place->folder);
  for (guint i = 0; i < overview->files->len; i++)
    if (g_array_index(overview->files, PvaSourceFile, i).path)
      pva_output_protect(report, g_array_index(overview->files, PvaSourceFile, i).path);
  pva_rerun_prepare(report);
  return report;
}

PvaReport *pva_report_open(const char *path, gboolean *chosen_for_user, GError **error) {
  g_autofree char *full = pva_path_resolve(path, error);
  if (!full)
    return NULL;
  guint n_outages = pva_path_count_outages(full);
  g_autoptr(GError) failure = NULL;
  g_autoptr(PvaReport) report = open_path(full, chosen_for_user, &failure);
  if (!pva_path_check_outages(full, n_outages, error))
    return NULL;
  if (failure)
    g_propagate_error(error, g_steal_pointer(&failure));
  return g_steal_pointer(&report);
}

static void free_found(gpointer data) {
  PvaFound *found = data;
  g_free(found->name);
  g_free(found->path);
  g_free(found);
}

static void add_found(GPtrArray *list, const char *name, const char *path) {
  PvaFound found = {g_filename_display_name(name), g_strdup(path)};
  g_ptr_array_add(list, g_memdup2(&found, sizeof found));
}

static void add_profiles(GPtrArray *list, const PvaPlace *place, const char *folder_name) {
  g_autoptr(GPtrArray) paths = pop_list_reports(place);
  for (guint i = 0; i < paths->len; i++) {
    g_autofree char *file_name = g_path_get_basename(paths->pdata[i]);
    g_autofree char *name = g_build_filename(folder_name, i ? file_name : NULL, NULL);
    add_found(list, name, paths->pdata[i]);
  }
}

GPtrArray *pva_reports_at(const char *location, GError **error) {
  g_autofree char *full = pva_path_resolve(location, error);
  if (!full)
    return NULL;
  guint n_outages = pva_path_count_outages(full);
  g_autoptr(GPtrArray) list = g_ptr_array_new_with_free_func(free_found);
  gboolean is_folder = pva_path_kind(full) == PVA_FILE_FOLDER;
  g_autofree char *file_name = g_path_get_basename(full);
  gboolean is_companion = pva_path_kind(full) == PVA_FILE_REGULAR && pop_names_shared_file(file_name);
  g_autoptr(PvaPlace) place = is_folder || is_companion ? pva_place_new(full, is_folder, NULL) : NULL;
  if (place)
    add_profiles(list, place, "");
  for (GStrv name = place ? place->names : NULL; name && *name; name++) {
    g_autofree char *folder = g_build_filename(place->folder, *name, NULL);
    g_autoptr(PvaPlace) engine = pva_place_new(folder, TRUE, NULL);
    if (engine)
      add_profiles(list, engine, *name);
  }
  if (list->len == 0)
    add_found(list, "", full);
  return pva_path_check_outages(full, n_outages, error) ? g_steal_pointer(&list) : NULL;
}
