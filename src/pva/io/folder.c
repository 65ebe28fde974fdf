#include "pva/io/folder.h"

#include "pva/base/string-pool.h"
#include "pva/io/path.h"

static int compare_names(gconstpointer a, gconstpointer b) {
  return pva_text_compare(*(char *const *)a, *(char *const *)b);
}

static PvaFolder *folder_of(const char *path, GStrv names) {
  return g_memdup2(&(PvaFolder){g_strdup(path), names}, sizeof(PvaFolder));
}

PvaFolder *pva_folder_new(const char *path, GError **error) {
  g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
  int code = pva_path_list(path, names);
  if (code != 0) {
    g_autofree char *name = g_filename_display_name(path);
    pva_fail(error, PVA_ERROR_UNREADABLE, _("Cannot list the folder “%s”: %s. Ask its owner for read permission."),
             name, g_strerror(code));
    return NULL;
  }
  for (guint i = names->len; i-- > 0;)
    if (g_str_has_prefix(names->pdata[i], "._"))
      g_ptr_array_remove_index_fast(names, i);
  g_ptr_array_sort(names, compare_names);
  g_ptr_array_add(names, NULL);
  return folder_of(path, (GStrv)g_ptr_array_steal(names, NULL));
}

PvaFolder *pva_folder_around(const char *file) {
  g_autofree char *path = g_path_get_dirname(file);
  g_autofree char *name = g_path_get_basename(file);
  PvaFolder *folder = pva_folder_new(path, NULL);
  return folder ? folder : folder_of(path, g_strdupv((char *[]){name, NULL}));
}

void pva_folder_free(PvaFolder *folder) {
  g_free(folder->path);
  g_strfreev(folder->names);
  g_free(folder);
}

char *pva_format_modified(gint64 nanoseconds) {
  g_autoptr(GDateTime) time = nanoseconds > 0 ? g_date_time_new_from_unix_local(nanoseconds / 1000000000) : NULL;
  return time ? g_date_time_format(time, "%F %R") : NULL;
}

char *pva_folder_find(const PvaFolder *folder, const char *name) {
  for (GStrv entry = folder->names; *entry; entry++) {
    g_autofree char *plain = g_str_has_prefix(*entry, name) ? pva_path_plain_name(*entry) : NULL;
    if (g_strcmp0(plain, name) == 0)
      return g_build_filename(folder->path, *entry, NULL);
  }
  return NULL;
}
