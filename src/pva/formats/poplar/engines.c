#include "pva/formats/poplar/engines.h"

#include "pva/formats/poplar/profile/profile.h"
#include "pva/formats/poplar/reader.h"
#include "pva/io/path.h"

static int newest_first(gconstpointer a, gconstpointer b) {
  return PVA_COMPARE(pva_path_modified(*(char *const *)b), pva_path_modified(*(char *const *)a));
}

/* Those of the folder that could be its profile: profile.pop first, then the newest first. */
static GPtrArray *list_candidates(const PvaFolder *folder) {
  GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
  char *finished = pva_folder_find(folder, "profile.pop");
  for (GStrv name = folder->names; *name; name++) {
    g_autofree char *path = g_build_filename(folder->path, *name, NULL);
    g_autofree char *plain = pva_path_plain_name(path);
    if (g_str_has_suffix(plain, ".pop") && g_strcmp0(path, finished) != 0 && pva_path_kind(path) != PVA_FILE_FOLDER)
      g_ptr_array_add(paths, g_steal_pointer(&path));
  }
  g_ptr_array_sort(paths, newest_first);
  if (finished)
    g_ptr_array_insert(paths, 0, finished);
  return paths;
}

/* As Poplar leaves it until the graph has been compiled. */
static gboolean is_blank(const char *path) {
  g_autoptr(PvaFile) file = pva_file_open(path, NULL);
  if (file && pva_file_size(file) == 0)
    return pop_is_temporary(path);
  g_autoptr(PopDb) db = pop_db_open(path, NULL);
  g_autoptr(PopRows) rows = db ? pop_db_select(db, "target_info", "1", NULL, NULL) : NULL;
  return rows && !pop_rows_next(rows) && pop_rows_finish(rows, NULL) && !pop_db_has_rows(db, "memory_by_tile");
}

static void add_profiles(const PvaFolder *folder, GPtrArray *paths) {
  g_autoptr(GPtrArray) candidates = list_candidates(folder);
  guint n_before = paths->len;
  for (guint i = 0; i < candidates->len; i++)
    if (candidates->len == 1 || !is_blank(candidates->pdata[i]))
      g_ptr_array_add(paths, g_strdup(candidates->pdata[i]));
  if (paths->len == n_before && candidates->len > 0)
    g_ptr_array_add(paths, g_strdup(candidates->pdata[0]));
}

/* NULL unless the entry is a folder. One that cannot be listed may hide an engine, so it is taken to have a profile. */
static PvaFolder *open_subfolder(const PvaFolder *folder, const char *name) {
  g_autofree char *path = g_build_filename(folder->path, name, NULL);
  g_autofree char *profile = g_build_filename(path, "profile.pop", NULL);
  gboolean may_be_engine = pva_path_kind(path) == PVA_FILE_FOLDER && !g_str_equal(name, "lost+found");
  return may_be_engine ? pva_folder_around(profile) : NULL;
}

void pop_list_profiles(const PvaFolder *folder, GPtrArray *paths) {
  add_profiles(folder, paths);
  for (GStrv name = folder->names; *name; name++) {
    g_autoptr(PvaFolder) engine = open_subfolder(folder, *name);
    if (engine)
      add_profiles(engine, paths);
  }
}

/* The first that opens. Only one without data is passed over silently; if none opens, the error is the first's. */
static PvaReport *open_first(GPtrArray *paths, GError **error) {
  g_autoptr(GPtrArray) failures = g_ptr_array_new_with_free_func((GDestroyNotify)g_error_free);
  for (guint i = 0; i < paths->len; i++) {
    GError *failure = NULL;
    PvaReport *report = pop_profile_open(paths->pdata[i], NULL, &failure);
    for (guint earlier = 0; report && earlier < i; earlier++)
      if (!is_blank(paths->pdata[earlier]))
        pva_report_warn_of(report, failures->pdata[earlier]);
    if (report)
      return report;
    g_ptr_array_add(failures, failure);
  }
  if (failures->len > 0)
    g_propagate_error(error, g_ptr_array_steal_index(failures, 0));
  return NULL;
}

static PvaReport *open_own_profile(const PvaFolder *folder, GError **error) {
  g_autoptr(GPtrArray) paths = list_candidates(folder);
  PvaReport *report = open_first(paths, error);
  if (!report)
    return NULL;
  PvaOverview *overview = pva_report_edit_overview(report);
  g_autofree char *name = pva_path_plain_name(overview->path);
  if (pop_is_temporary(overview->path))
    overview->location = pva_strings_keep_path(overview->strings, folder->path);
  if (paths->len > 1 && !g_str_equal(name, "profile.pop"))
    pva_report_warn(report, _("Of the %u profiles in this folder, %s is the newest that has data."), paths->len, name);
  else if (paths->len > 1 && pva_path_modified(paths->pdata[1]) > pva_path_modified(overview->path))
    pva_report_warn(report, _("“%s” is newer than this profile.pop. Open that file to see the later run."),
                    (char *)paths->pdata[1]);
  return report;
}

static PvaReport *open_newest_engine(const PvaFolder *folder, GError **error) {
  g_autoptr(GPtrArray) failures = g_ptr_array_new_with_free_func((GDestroyNotify)g_error_free);
  g_autoptr(PvaReport) newest = NULL;
  for (GStrv name = folder->names; *name; name++) {
    g_autofree char *path = g_build_filename(folder->path, *name, NULL);
    g_autoptr(PvaFolder) engine = pva_path_kind(path) == PVA_FILE_FOLDER ? pva_folder_new(path, NULL) : NULL;
    GError *failure = NULL;
    g_autoptr(PvaReport) report = engine ? open_own_profile(engine, &failure) : NULL;
    if (failure)
      g_ptr_array_add(failures, failure);
    if (!report)
      continue;
    if (!newest || newest_first(&pva_report_overview(report)->path, &pva_report_overview(newest)->path) < 0) {
      pva_report_unref(newest);
      newest = g_steal_pointer(&report);
    }
  }
  if (!newest && failures->len > 0)
    g_propagate_error(error, g_ptr_array_steal_index(failures, 0));
  if (!newest)
    return NULL;
  for (guint i = 0; i < failures->len; i++)
    pva_report_warn_of(newest, failures->pdata[i]);
  return g_steal_pointer(&newest);
}

PvaReport *pop_open_folder(const PvaFolder *folder, GError **error) {
  g_autoptr(GPtrArray) own = list_candidates(folder);
  return own->len > 0 ? open_own_profile(folder, error) : open_newest_engine(folder, error);
}
