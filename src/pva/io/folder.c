#include "pva/io/folder.h"

#include "pva/base/string-pool.h"
#include "pva/io/file.h"
#include "pva/io/path.h"

static int compare_names(gconstpointer a, gconstpointer b) {
  return pva_text_compare(*(char *const *)a, *(char *const *)b);
}

PvaPlace *pva_place_new(const char *absolute_path, gboolean is_folder, GError **error) {
  g_autoptr(PvaPlace) place = g_new0(PvaPlace, 1);
  place->folder = is_folder ? g_strdup(absolute_path) : g_path_get_dirname(absolute_path);
  place->file = is_folder ? NULL : g_strdup(absolute_path);
  GPtrArray *names = g_ptr_array_new();
  int code = pva_path_list(place->folder, names);
  if (code != 0 && is_folder) {
    g_autofree char *name = g_filename_display_name(place->folder);
    pva_fail(error, PVA_ERROR_UNREADABLE, _("Cannot list the folder “%s”: %s. Ask its owner for read permission."),
             name, g_strerror(code));
    g_ptr_array_unref(names);
    return NULL;
  }
  if (code != 0)
    g_ptr_array_add(names, g_path_get_basename(absolute_path));
  g_ptr_array_sort(names, compare_names);
  g_ptr_array_add(names, NULL);
  place->names = (GStrv)g_ptr_array_free(names, FALSE);
  return g_steal_pointer(&place);
}

void pva_place_free(PvaPlace *place) {
  g_free(place->folder);
  g_free(place->file);
  g_strfreev(place->names);
  g_free(place);
}

char *pva_place_find(const PvaPlace *place, const char *name) {
  return g_strv_contains((const char *const *)place->names, name) ? g_build_filename(place->folder, name, NULL) : NULL;
}

gboolean pva_path_starts_with(const char *path, const char *magic) {
  gssize length = strlen(magic);
  g_autoptr(PvaFile) file = pva_file_open(path, NULL);
  g_autofree char *start = g_malloc(length);
  return file && pva_file_read(file, 0, start, length, NULL) == length && memcmp(start, magic, length) == 0;
}

gint64 pva_path_modified(const char *path) {
  PvaStatus status;
  pva_path_status(path, &status);
  return status.modified;
}
