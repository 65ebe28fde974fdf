#include "pva/io/path.h"

#include <dirent.h>
#include <errno.h>

#include "pva/io/archive.h"
#include "pva/io/remote/host.h"

/* NULL unless it is a URI of a file or begins at the home folder. */
static char *expand(const char *location) {
  if (g_str_has_prefix(location, "file:/"))
    return g_filename_from_uri(location, NULL, NULL);
  return g_str_has_prefix(location, "~/") ? g_build_filename(g_get_home_dir(), location + 1, NULL) : NULL;
}

static gboolean location_is_remote(const char *location) {
  g_autofree char *local = expand(location);
  return !local && remote_is_address(location);
}

char *pva_path_resolve(const char *location, GError **error) {
  if (location_is_remote(location))
    return remote_resolve(location, error);
  g_autofree char *local = expand(location);
  return g_canonicalize_filename(local ? local : location, NULL);
}

gboolean pva_path_is_remote(const char *path) {
  return path && g_str_has_prefix(path, REMOTE_SCHEME);
}

int pva_path_status_on_disk(const char *path, PvaStatus *status) {
  struct stat local;
  *status = (PvaStatus){PVA_FILE_ABSENT};
  if (pva_path_is_remote(path))
    return remote_status(path, status);
  if (stat(path, &local) != 0)
    return errno;
  *status = pva_status_of(&local);
  return 0;
}

int pva_path_status(const char *path, PvaStatus *status) {
  g_autoptr(PvaArchive) archive = pva_archive_around(path, FALSE);
  if (!archive)
    return pva_path_status_on_disk(path, status);
  const PvaMember *member = pva_archive_member(archive, path);
  *status = member ? member->status : (PvaStatus){PVA_FILE_ABSENT};
  return member ? 0 : ENOENT;
}

gint64 pva_path_modified(const char *path) {
  PvaStatus status;
  pva_path_status(path, &status);
  return status.modified;
}

PvaFileKind pva_path_kind(const char *path) {
  PvaStatus status;
  pva_path_status(path, &status);
  return status.kind;
}

int pva_path_list(const char *path, GPtrArray *names) {
  g_autoptr(PvaArchive) archive = pva_archive_around(path, TRUE);
  if (archive)
    return pva_archive_list(archive, path, names);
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

static const char *const compression_suffixes[] = {"", ".gz", ".xz", NULL};

char *pva_path_plain_name(const char *path) {
  char *name = g_path_get_basename(path);
  for (char *suffix; (suffix = strrchr(name, '.')) && g_strv_contains(compression_suffixes, suffix);)
    *suffix = '\0';
  return name;
}

char *pva_path_find(const char *folder, const char *name) {
  g_autofree char *plain = g_build_filename(folder, name, NULL);
  for (const char *const *suffix = compression_suffixes; *suffix; suffix++) {
    g_autofree char *path = g_strconcat(plain, *suffix, NULL);
    if (pva_path_kind(path) != PVA_FILE_ABSENT)
      return g_steal_pointer(&path);
  }
  return NULL;
}

guint pva_path_count_outages(const char *path) {
  return pva_path_is_remote(path) ? remote_count_outages(path) : 0;
}

gboolean pva_path_check_outages(const char *path, guint n_outages, GError **error) {
  return pva_path_count_outages(path) == n_outages || remote_fail_lost(path, error);
}
