#include "pva/formats/poplar/find.h"

#include "pva/formats/poplar/profile/profile.h"
#include "pva/io/path.h"

static gboolean is_temporary(const char *name) {
  return g_pattern_match_simple("profile_????????.pop", name);
}

static int newest_first(gconstpointer a, gconstpointer b) {
  return PVA_COMPARE(pva_path_modified(*(char *const *)b), pva_path_modified(*(char *const *)a));
}

/* Those of the folder that could be its profile: profile.pop first, then the newest first. */
static GPtrArray *list_profiles(const PvaPlace *place) {
  GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
  for (GStrv name = place->names; *name; name++) {
    g_autofree char *path = g_build_filename(place->folder, *name, NULL);
    if (g_str_has_suffix(*name, ".pop") && !g_str_equal(*name, "profile.pop") && pva_path_kind(path) != PVA_FILE_FOLDER)
      g_ptr_array_add(paths, g_steal_pointer(&path));
  }
  g_ptr_array_sort(paths, newest_first);
  char *finished = pva_place_find(place, "profile.pop");
  if (finished)
    g_ptr_array_insert(paths, 0, finished);
  return paths;
}

/* As Poplar leaves it until the graph has been compiled. */
static gboolean is_blank(const char *path) {
  g_autofree char *name = g_path_get_basename(path);
  PvaStatus status;
  if (is_temporary(name) && pva_path_status(path, &status) == 0 && status.bytes == 0)
    return TRUE;
  PopDb *db = pop_db_open(path, NULL);
  g_autoptr(PopRows) rows = db ? pop_db_select(db, "target_info", "1", NULL, NULL) : NULL;
  gboolean blank =
      rows && !pop_rows_next(rows) && pop_rows_finish(rows, NULL) && !pop_db_has_rows(db, "memory_by_tile");
  g_clear_pointer(&rows, pop_rows_free);
  g_clear_pointer(&db, pop_db_free);
  return blank;
}

GPtrArray *pop_list_reports(const PvaPlace *place) {
  g_autoptr(GPtrArray) all = list_profiles(place);
  g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
  for (guint i = 0; i < all->len; i++)
    if (!is_blank(all->pdata[i]))
      g_ptr_array_add(paths, g_strdup(all->pdata[i]));
  return paths->len ? g_steal_pointer(&paths) : g_steal_pointer(&all);
}

gboolean pop_names_shared_file(const char *name) {
  return g_strv_contains((const char *[]){"debug.cbor", "framework.json", "frameworks.json", "app.json", NULL}, name);
}

static PvaReport *open_profile(const char *path, GError **error) {
  PvaReport *report = pop_profile_open(path, NULL, error);
  if (!report)
    return NULL;
  PvaOverview *overview = pva_report_edit_overview(report);
  g_autofree char *name = g_filename_display_basename(path);
  overview->path = pva_strings_keep_path(overview->strings, path);
  if (is_temporary(name))
    pva_report_warn(report, _("%s has a temporary name: its program is still running, or was killed."), name);
  else if (!g_str_equal(name, "profile.pop"))
    overview->title = pva_strings_keep(overview->strings, name);
  return report;
}

/* The first that opens. Only one without data is passed over silently; if none opens, the error is the first's. */
static PvaReport *open_first(GPtrArray *paths, GError **error) {
  g_autoptr(GError) first_failure = NULL;
  for (guint i = 0; i < paths->len; i++) {
    PvaReport *report = open_profile(paths->pdata[i], first_failure ? NULL : &first_failure);
    if (report && first_failure && !g_error_matches(first_failure, PVA_ERROR, PVA_ERROR_NOT_A_REPORT))
      pva_report_warn(report, "%s", first_failure->message);
    if (report)
      return report;
  }
  if (first_failure)
    g_propagate_error(error, g_steal_pointer(&first_failure));
  return NULL;
}

static PvaReport *open_in_folder(const PvaPlace *place, GError **error) {
  g_autoptr(GPtrArray) paths = list_profiles(place);
  PvaReport *report = open_first(paths, error);
  if (!report || paths->len == 1)
    return report;
  const char *opened = pva_report_overview(report)->path;
  g_autofree char *name = g_filename_display_basename(opened);
  if (!g_str_equal(name, "profile.pop"))
    pva_report_warn(report, _("Of the %u profiles in this folder, %s is the newest that has data."), paths->len, name);
  else if (pva_path_modified(paths->pdata[1]) > pva_path_modified(opened))
    pva_report_warn(report, _("“%s” is newer than this profile.pop. Open that file to see the later run."),
                    (char *)paths->pdata[1]);
  return report;
}

PvaReport *pop_find_profile(const PvaPlace *place, GError **error) {
  const char *file = place->file;
  if (file && !g_str_has_suffix(file, ".pop_cache") &&
      (g_str_has_suffix(file, ".pop") || pva_path_starts_with(file, "SQLite format 3")))
    return open_profile(file, error);
  return open_in_folder(place, error);
}

PvaReport *pop_find_engines(const PvaPlace *place, GError **error) {
  /* A file belongs to the engines below it only if it is one that they share. */
  g_autofree char *file_name = place->file ? g_path_get_basename(place->file) : NULL;
  if (file_name && !pop_names_shared_file(file_name))
    return NULL;
  g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GError) first_failure = NULL;
  for (GStrv name = place->names; *name; name++) {
    g_autofree char *folder = g_build_filename(place->folder, *name, NULL);
    g_autoptr(PvaPlace) engine = pva_place_new(folder, TRUE, NULL);
    g_autoptr(PvaReport) report = engine ? open_in_folder(engine, first_failure ? NULL : &first_failure) : NULL;
    if (report)
      g_ptr_array_add(paths, g_strdup(pva_report_overview(report)->path));
  }
  if (paths->len == 0 && first_failure)
    g_propagate_error(error, g_steal_pointer(&first_failure));
  g_ptr_array_sort(paths, newest_first);
  PvaReport *report = open_first(paths, error);
  if (!report || paths->len == 1)
    return report;
  PvaOverview *overview = pva_report_edit_overview(report);
  for (guint i = 0; i < paths->len; i++) {
    g_autofree char *folder = g_path_get_dirname(paths->pdata[i]);
    g_autofree char *title = g_filename_display_basename(folder);
    PvaSibling sibling = {pva_strings_keep(overview->strings, title),
                          pva_strings_keep_path(overview->strings, paths->pdata[i])};
    g_array_append_val(overview->siblings, sibling);
  }
  return report;
}

PvaReport *pop_refuse_legacy(const PvaPlace *place, GError **error) {
  static const char *const names[] = {"graph.json", "execution.json", "graph.cbor", "execution.cbor"};
  for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
    g_autofree char *path = pva_place_find(place, names[i]);
    g_autoptr(PvaFile) file = path ? pva_file_open(path, NULL) : NULL;
    if (!file || pva_file_size(file) == 0)
      continue;
    pva_fail(
        error, PVA_ERROR_NOT_A_REPORT,
        _("“%s” is in the old JSON or CBOR profile format, which Tilescope does not read. Profile again with Poplar "
          "SDK 2.0 or later, which writes profile.pop."),
        pva_file_name(file));
    break;
  }
  return NULL;
}
