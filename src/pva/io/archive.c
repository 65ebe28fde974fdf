#include "pva/io/archive.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>

#include "pva/io/cache/cache.h"
#include "pva/io/cache/index-file.h"

/* A smaller file is extracted again each time. */
#define MIN_CACHED_BYTES ((gint64)128 << 10)
#define TAIL_BYTES 4096
#define MAX_DEPTH 4

struct PvaArchive {
  guint n_references;
  PvaArchive *parent; /* the archive that it is a member of, or NULL */
  char *path;
  char *identity;
  gint64 outer_bytes;
  int fd;
  PvaContents contents;
};

/* The latest to be opened is first. The lock also guards the reference counts. */
static GList *archives;
G_LOCK_DEFINE_STATIC(archives);

PvaArchive *pva_archive_ref(PvaArchive *archive) {
  G_LOCK(archives);
  if (archive)
    archive->n_references++;
  G_UNLOCK(archives);
  return archive;
}

static void clear_contents(PvaContents *contents) {
  g_clear_pointer(&contents->names, pva_strings_free);
  g_clear_pointer(&contents->members, g_array_unref);
}

void pva_archive_unref(PvaArchive *archive) {
  G_LOCK(archives);
  gboolean is_last = archive && --archive->n_references == 0;
  if (is_last)
    archives = g_list_remove(archives, archive);
  G_UNLOCK(archives);
  if (!is_last)
    return;
  if (archive->fd >= 0)
    close(archive->fd);
  pva_archive_unref(archive->parent);
  clear_contents(&archive->contents);
  g_free(archive->path);
  g_free(archive->identity);
  g_free(archive);
}

/* zip, gzip and xz end in checksums, so this tells versions apart even where the size and the time are the same. */
static char *identify(PvaFile *file, GError **error) {
  guint8 tail[TAIL_BYTES];
  gssize got = pva_file_read(file, MAX(pva_file_size(file) - TAIL_BYTES, 0), tail, TAIL_BYTES, error);
  g_autofree char *digest = got < 0 ? NULL : g_compute_checksum_for_data(G_CHECKSUM_MD5, tail, got);
  return digest ? g_strjoin(" ", pva_file_identity(file), digest, NULL) : NULL;
}

static void reset_contents(PvaContents *contents) {
  clear_contents(contents);
  *contents = (PvaContents){pva_strings_new(), g_array_new(FALSE, FALSE, sizeof(PvaMember))};
}

/* Saves or loads them, and closes the index, which may be NULL. */
static gboolean serialize_contents(PvaIndex *index, PvaContents *contents) {
  if (!index)
    return FALSE;
  pva_index_strings(index, contents->names);
  pva_index_array(index, contents->members);
  PVA_INDEX_VALUE(index, contents->bytes);
  return pva_index_close(index);
}

static gboolean load_cached(PvaArchive *archive, const char *data_key, const char *contents_key) {
  g_autofree char *path = pva_cache_path(data_key);
  int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
  if (fd < 0)
    return FALSE;
  reset_contents(&archive->contents);
  if (!serialize_contents(pva_index_open(contents_key, data_key), &archive->contents) ||
      lseek(fd, 0, SEEK_END) != archive->contents.bytes) {
    close(fd);
    return FALSE;
  }
  futimens(fd, NULL); /* the cache drops what was used longest ago */
  archive->fd = fd;
  return TRUE;
}

static gboolean load(PvaArchive *archive, PvaFile *file, GError **error) {
  g_autofree char *data_key = g_strjoin(" ", "extracted 1", archive->path, archive->identity, NULL);
  g_autofree char *contents_key = g_strjoin(" ", "members", data_key, NULL);
  gboolean uses_cache = pva_file_size(file) >= MIN_CACHED_BYTES && pva_cache_limit() > 0;
  if (uses_cache && load_cached(archive, data_key, contents_key))
    return TRUE;
  g_autofree char *path = pva_cache_path(data_key);
  g_autofree char *draft = NULL;
  if (!uses_cache || (archive->fd = pva_cache_create_draft(path, &draft)) < 0)
    archive->fd = pva_cache_create_scratch(pva_file_size(file) < MIN_CACHED_BYTES);
  reset_contents(&archive->contents);
  gboolean is_extracted = pva_extract(file, archive->outer_bytes, archive->fd, &archive->contents, error);
  if (draft && is_extracted && archive->contents.bytes < pva_cache_limit() && fdatasync(archive->fd) == 0 &&
      g_rename(draft, path) == 0)
    serialize_contents(pva_index_create(contents_key, data_key), &archive->contents);
  else if (draft)
    g_unlink(draft);
  return is_extracted;
}

/* Puts it first, so that its members hide those of other versions. */
static PvaArchive *reuse(const char *path, const char *identity) {
  PvaArchive *found = NULL;
  G_LOCK(archives);
  for (GList *link = archives; link && !found; link = link->next) {
    PvaArchive *archive = link->data;
    found = g_str_equal(archive->path, path) && g_str_equal(archive->identity, identity) ? archive : NULL;
  }
  if (found) {
    found->n_references++;
    archives = g_list_prepend(g_list_remove(archives, found), found);
  }
  G_UNLOCK(archives);
  return found;
}

PvaArchive *pva_archive_open(const char *path, PvaFile *file, GError **error) {
  g_autofree char *identity = identify(file, error);
  g_autoptr(PvaArchive) archive = identity ? reuse(path, identity) : NULL;
  if (archive || !identity)
    return g_steal_pointer(&archive);
  PvaArchive *parent = pva_archive_around(path, FALSE);
  archive = g_new(PvaArchive, 1);
  *archive = (PvaArchive){
      1, parent, g_strdup(path), g_steal_pointer(&identity), parent ? parent->outer_bytes : pva_file_size(file), -1};
  guint depth = 0;
  for (; parent; parent = parent->parent)
    depth++;
  if (depth >= MAX_DEPTH) {
    pva_fail(error, PVA_ERROR_LIMIT, _("“%s” lies inside too many archives. Unpack the outer ones first."),
             pva_file_name(file));
    return NULL;
  }
  if (!load(archive, file, error))
    return NULL;
  G_LOCK(archives);
  archives = g_list_prepend(archives, archive);
  G_UNLOCK(archives);
  return g_steal_pointer(&archive);
}

static gboolean is_folder(const PvaArchive *archive) {
  return g_array_index(archive->contents.members, PvaMember, 0).status.kind == PVA_FILE_FOLDER;
}

static gboolean contains(const PvaArchive *archive, const char *path, gboolean may_be_top) {
  gsize length = strlen(archive->path);
  return is_folder(archive) && strncmp(path, archive->path, length) == 0 &&
         (path[length] == '/' || (may_be_top && !path[length]));
}

PvaArchive *pva_archive_around(const char *path, gboolean may_be_top) {
  PvaArchive *found = NULL;
  G_LOCK(archives);
  for (GList *link = archives; link; link = link->next) {
    PvaArchive *archive = link->data;
    if (contains(archive, path, may_be_top) && (!found || strlen(archive->path) > strlen(found->path)))
      found = archive;
  }
  if (found)
    found->n_references++;
  G_UNLOCK(archives);
  return found;
}

/* An archive that is still open may have been replaced by a folder of its name. */
static void hide_archives_around(const char *folder) {
  G_LOCK(archives);
  for (GList *link = archives, *next; link; link = next) {
    next = link->next;
    if (contains(link->data, folder, TRUE))
      archives = g_list_delete_link(archives, link);
  }
  G_UNLOCK(archives);
}

/* The length of the longest start of `path` that exists on its disk. */
static gsize find_on_disk(const char *path, PvaStatus *status) {
  g_autofree char *start = g_strdup(path);
  for (char *slash; pva_path_status_on_disk(start, status) != 0 && (slash = strrchr(start, '/')) && slash > start;)
    *slash = '\0';
  if (status->kind != PVA_FILE_ABSENT) {
    g_autofree char *folder = status->kind == PVA_FILE_FOLDER ? g_strdup(start) : g_path_get_dirname(start);
    hide_archives_around(folder);
  }
  return strlen(start);
}

gboolean pva_archive_open_along(const char *path, PvaArchive **archive, GError **error) {
  PvaStatus status;
  const char *end = path + find_on_disk(path, &status);
  g_autoptr(PvaArchive) innermost = NULL;
  for (gboolean goes_on = status.kind == PVA_FILE_REGULAR; goes_on; end = goes_on ? strchrnul(end + 1, '/') : end) {
    g_autofree char *start = g_strndup(path, end - path);
    g_autoptr(PvaFile) file = pva_file_open_packed(start, NULL);
    if (file && pva_packing_of(file) != PVA_PACKING_NONE) {
      g_autoptr(PvaArchive) outer = innermost;
      if (!(innermost = pva_archive_open(start, file, error)))
        return FALSE;
    }
    goes_on = *end != '\0';
  }
  *archive = g_steal_pointer(&innermost);
  return TRUE;
}

gboolean pva_archive_is_at(const char *path) {
  g_autoptr(PvaArchive) archive = pva_archive_around(path, TRUE);
  return archive && g_str_equal(archive->path, path);
}

const char *pva_archive_outer_path(const PvaArchive *archive) {
  return archive->parent ? pva_archive_outer_path(archive->parent) : archive->path;
}

const PvaMember *pva_archive_member(const PvaArchive *archive, const char *path) {
  guint32 id = pva_strings_find(archive->contents.names, path + strlen(archive->path));
  return id == PVA_NONE ? NULL : &g_array_index(archive->contents.members, PvaMember, id);
}

int pva_archive_list(const PvaArchive *archive, const char *path, GPtrArray *names) {
  const PvaMember *folder = pva_archive_member(archive, path);
  if (!folder || folder->status.kind != PVA_FILE_FOLDER)
    return folder ? ENOTDIR : ENOENT;
  for (guint32 id = folder->first_child; id; id = g_array_index(archive->contents.members, PvaMember, id).next_sibling)
    g_ptr_array_add(names, g_path_get_basename(pva_strings_get(archive->contents.names, id)));
  return 0;
}

int pva_archive_descriptor(const PvaArchive *archive) {
  return archive->fd;
}

const char *pva_archive_identity(const PvaArchive *archive) {
  return archive->identity;
}
