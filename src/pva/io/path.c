#include "pva/io/path.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

#include "pva/io/remote/host.h"

/* NULL unless it is a URI of a file or begins at the home folder. */
static char *expand(const char *location) {
  if (g_str_has_prefix(location, "file:/"))
    return g_filename_from_uri(location, NULL, NULL);
  return g_str_has_prefix(location, "~/") ? g_build_filename(g_get_home_dir(), location + 1, NULL) : NULL;
}

gboolean pva_location_is_remote(const char *location) {
  g_autofree char *local = expand(location);
  return !local && remote_address_is_meant(location);
}

char *pva_path_resolve(const char *location, GError **error) {
  if (pva_location_is_remote(location))
    return remote_resolve(location, error);
  g_autofree char *local = expand(location);
  return g_canonicalize_filename(local ? local : location, NULL);
}

gboolean pva_path_is_remote(const char *path) {
  return path && g_str_has_prefix(path, REMOTE_SCHEME);
}

PvaFileKind pva_file_kind_of(guint32 mode) {
  return S_ISREG(mode)   ? PVA_FILE_REGULAR
         : S_ISDIR(mode) ? PVA_FILE_FOLDER
         : S_ISLNK(mode) ? PVA_FILE_LINK
                         : PVA_FILE_SPECIAL;
}

PvaStatus pva_status_of(const struct stat *status) {
  return (PvaStatus){pva_file_kind_of(status->st_mode), status->st_size,
                     pva_add(pva_multiply(status->st_mtim.tv_sec, 1000000000), status->st_mtim.tv_nsec)};
}

int pva_path_status(const char *path, PvaStatus *status) {
  struct stat local;
  *status = (PvaStatus){PVA_FILE_ABSENT};
  if (pva_path_is_remote(path))
    return remote_status(path, status);
  if (stat(path, &local) != 0)
    return errno;
  *status = pva_status_of(&local);
  return 0;
}

PvaFileKind pva_path_kind(const char *path) {
  PvaStatus status;
  pva_path_status(path, &status);
  return status.kind;
}

int pva_path_list(const char *path, GPtrArray *names) {
  if (pva_path_is_remote(path))
    return remote_list(path, names);
  DIR *folder = opendir(path);
  if (!folder)
    return errno;
  for (const struct dirent *entry; (entry = readdir(folder));)
    if (!g_str_equal(entry->d_name, ".") && !g_str_equal(entry->d_name, ".."))
      g_ptr_array_add(names, g_strdup(entry->d_name));
  closedir(folder);
  return 0;
}

char *pva_path_follow(const char *path) {
  char *target = NULL;
  if (!pva_path_is_remote(path))
    return realpath(path, NULL);
  remote_follow(path, &target);
  return target;
}

guint pva_path_count_outages(const char *path) {
  return pva_path_is_remote(path) ? remote_count_outages(path) : 0;
}

gboolean pva_path_check_outages(const char *path, guint n_outages, GError **error) {
  return pva_path_count_outages(path) == n_outages || remote_fail_lost(path, error);
}
