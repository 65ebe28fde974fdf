#include "pva/open/location.h"

#include "pva/open/formats.h"

/* The entry that a folder of an archive only wraps: its one subfolder, where no file of a report lies beside that, or
 * its one file. NULL if there is none. */
static char *find_wrapped(const PvaFolder *folder) {
  g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
  for (GStrv name = folder->names; *name; name++) {
    g_autofree char *path = g_build_filename(folder->path, *name, NULL);
    gboolean is_folder = pva_path_kind(path) == PVA_FILE_FOLDER;
    if (**name != '.' || (is_folder && !folder->names[1]))
      g_ptr_array_add(is_folder ? folders : files, g_steal_pointer(&path));
  }
  if (folders->len != 1)
    return folders->len == 0 && files->len == 1 ? g_ptr_array_steal_index(files, 0) : NULL;
  for (guint i = 0; i < files->len; i++)
    if (pva_format_of(files->pdata[i], NULL))
      return NULL;
  return g_ptr_array_steal_index(folders, 0);
}

static gboolean is_folder(const char *path) {
  return pva_archive_is_at(path) || pva_path_kind(path) == PVA_FILE_FOLDER;
}

/* From an archive to the folder or the file that was packed in it. `*archive` follows into inner archives. */
static char *unwrap(const char *start, PvaArchive **archive, GError **error) {
  g_autofree char *path = g_strdup(start);
  for (;;) {
    g_autoptr(PvaFolder) folder = pva_folder_new(path, NULL);
    char *wrapped = folder ? find_wrapped(folder) : NULL;
    if (!wrapped)
      return g_steal_pointer(&path);
    g_free(path);
    path = wrapped;
    if (pva_path_kind(path) == PVA_FILE_FOLDER)
      continue;
    g_autoptr(PvaArchive) outer = g_steal_pointer(archive);
    if (!pva_archive_open_along(path, archive, error))
      return NULL;
  }
}

PvaLocation *pva_location_new(const char *path, GError **error) {
  g_autoptr(PvaLocation) location = g_new0(PvaLocation, 1);
  location->path = g_strdup(path);
  if (!pva_archive_open_along(path, &location->extracted, error))
    return NULL;
  g_autofree char *target = pva_archive_is_at(path) ? unwrap(path, &location->extracted, error) : g_strdup(path);
  if (!target)
    return NULL;
  PvaStatus status;
  int code = pva_path_status(target, &status);
  if (code != 0) {
    g_autofree char *name = g_filename_display_name(path);
    pva_fail(error, PVA_ERROR_UNREADABLE, _("Cannot open “%s”: %s. Check the path and its permissions."), name,
             g_strerror(code));
    return NULL;
  }
  if ((location->archive = pva_archive_around(target, TRUE))) {
    g_autoptr(PvaArchive) archive = pva_archive_ref(location->archive);
    g_autofree char *top = unwrap(pva_archive_outer_path(location->archive), &archive, NULL);
    location->archive_top = !top || is_folder(top) ? g_steal_pointer(&top) : g_path_get_dirname(top);
  }
  location->file = is_folder(target) ? NULL : g_strdup(target);
  location->folder = location->file ? pva_folder_around(target) : pva_folder_new(target, error);
  return location->folder ? g_steal_pointer(&location) : NULL;
}

gboolean pva_check_opening(const char *path, guint n_outages, GError **failure, GError **error) {
  if (!pva_path_check_outages(path, n_outages, error) ||
      g_cancellable_set_error_if_cancelled(g_cancellable_get_current(), error))
    return FALSE;
  if (!*failure)
    return TRUE;
  g_propagate_error(error, g_steal_pointer(failure));
  return FALSE;
}

void pva_location_free(PvaLocation *location) {
  g_free(location->path);
  pva_archive_unref(location->extracted);
  pva_archive_unref(location->archive);
  g_free(location->archive_top);
  g_clear_pointer(&location->folder, pva_folder_free);
  g_free(location->file);
  g_free(location);
}
