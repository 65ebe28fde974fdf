#include "pva/io/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "pva/io/archive.h"
#include "pva/io/cache/cache.h"
#include "pva/io/remote/host.h"
#include "pva/io/remote/remote-file.h"

#define HEAD_BYTES 128

struct PvaFile {
  int fd; /* of a remote file, its local copy */
  RemoteFile *remote;
  PvaArchive *archive; /* where it is a member of one, or was compressed */
  gint64 offset;       /* in the archive's extracted file */
  char *path;
  char *name;
  PvaStatus opened;
  char *identity;
  atomic_int last_failure;
};

static gboolean fail_changed(const PvaFile *file, GError **error) {
  return pva_fail(error, PVA_ERROR_CHANGED,
                  _("“%s” has changed since it was opened. Open it again when its writer has finished."), file->name);
}

gboolean pva_file_fail(const PvaFile *file, int code, GError **error) {
  gboolean is_remote = pva_path_is_remote(file->name);
  if (is_remote && (code == ENOTCONN || code == ESTALE))
    return code == ESTALE ? fail_changed(file, error) : remote_fail_lost(file->name, error);
  const char *way_out = code == EACCES   ? _("Ask its owner for read permission, or copy it.")
                        : code == ENOENT ? _("Check the path.")
                        : code == ENOSPC ? _("Make room in this computer’s cache folder.")
                                         : _("Check the disk or the mount, and try again.");
  return pva_fail(error, PVA_ERROR_UNREADABLE, _("Cannot read “%s”: %s. %s"), file->name, g_strerror(code), way_out);
}

static int read_status(int fd, PvaStatus *status) {
  struct stat local;
  if (fstat(fd, &local) != 0)
    return errno;
  *status = pva_status_of(&local);
  return 0;
}

static int open_local(PvaFile *file, const char *path) {
  /* Without O_NONBLOCK, opening a named pipe would wait for ever. */
  file->fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  return file->fd < 0 ? errno : read_status(file->fd, &file->opened);
}

static int open_remote(PvaFile *file, const char *path) {
  int code = remote_file_open(path, &file->opened, &file->remote);
  file->fd = file->remote ? remote_blocks_descriptor(remote_file_blocks(file->remote)) : -1;
  return code;
}

static int open_member(PvaFile *file, const char *path) {
  const PvaMember *member = pva_archive_member(file->archive, path);
  if (!member)
    return ENOENT;
  file->opened = member->status;
  file->offset = member->offset;
  return 0;
}

/* Takes `archive`, which may be NULL. */
static PvaFile *open_in(PvaArchive *archive, const char *path, GError **error) {
  g_autoptr(PvaFile) file = g_atomic_rc_box_new(PvaFile);
  *file = (PvaFile){-1, .archive = archive, .path = g_strdup(path), .name = g_filename_display_name(path)};
  int code = (archive ? open_member : pva_path_is_remote(path) ? open_remote : open_local)(file, path);
  if (code != 0) {
    pva_file_fail(file, code, error);
    return NULL;
  }
  if (file->opened.kind != PVA_FILE_REGULAR) {
    pva_fail(error, PVA_ERROR_UNREADABLE, _("“%s” is not a regular file. Save the report to disk first."), file->name);
    return NULL;
  }
  guint8 head[HEAD_BYTES];
  gssize got = pva_file_read(file, 0, head, sizeof head, error);
  if (got < 0)
    return NULL;
  g_autofree char *digest = g_compute_checksum_for_data(G_CHECKSUM_MD5, head, got);
  file->identity = g_strdup_printf("%" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %s %s", file->opened.bytes,
                                   file->opened.modified, digest, archive ? pva_archive_identity(archive) : "");
  return g_steal_pointer(&file);
}

PvaFile *pva_file_open_packed(const char *path, GError **error) {
  return open_in(pva_archive_around(path, FALSE), path, error);
}

PvaFile *pva_file_decompress(PvaFile *file, GError **error) {
  PvaPacking packing = pva_packing_of(file);
  if (packing != PVA_PACKING_GZIP && packing != PVA_PACKING_XZ)
    return pva_file_ref(file);
  PvaArchive *archive = pva_archive_open(file->path, file, error);
  return archive ? open_in(archive, file->path, error) : NULL;
}

PvaFile *pva_file_open(const char *path, GError **error) {
  g_autoptr(PvaFile) file = pva_file_open_packed(path, error);
  return file ? pva_file_decompress(file, error) : NULL;
}

gboolean pva_file_starts_with(const char *path, const char *magic) {
  gssize length = strlen(magic);
  g_autoptr(PvaFile) file = pva_file_open(path, NULL);
  g_autofree char *start = g_malloc(length);
  return file && pva_file_read(file, 0, start, length, NULL) == length && memcmp(start, magic, length) == 0;
}

PvaFile *pva_file_ref(PvaFile *file) {
  return g_atomic_rc_box_acquire(file);
}

static void clear(gpointer data) {
  PvaFile *file = data;
  if (file->remote)
    remote_file_free(file->remote);
  else if (file->fd >= 0)
    close(file->fd);
  pva_archive_unref(file->archive);
  g_free(file->path);
  g_free(file->name);
  g_free(file->identity);
}

void pva_file_unref(PvaFile *file) {
  if (file)
    g_atomic_rc_box_release_full(file, clear);
}

const char *pva_file_path(const PvaFile *file) {
  return file->path;
}

const char *pva_file_name(const PvaFile *file) {
  return file->name;
}

gint64 pva_file_size(const PvaFile *file) {
  return file->opened.bytes;
}

const char *pva_file_identity(const PvaFile *file) {
  return file->identity;
}

int pva_file_last_failure(const PvaFile *file) {
  return file->last_failure;
}

RemoteFile *pva_file_remote(PvaFile *file) {
  return file->remote;
}

static int fail_to_read(PvaFile *file, int code, GError **error) {
  file->last_failure = code;
  pva_file_fail(file, code, error);
  return -1;
}

static int copy_member(PvaFile *file) {
  file->fd = pva_cache_create_scratch(FALSE);
  for (off_t at = file->offset, end = at + file->opened.bytes; at < end;) {
    errno = EIO;
    if (sendfile(file->fd, pva_archive_descriptor(file->archive), &at, end - at) <= 0)
      return errno;
  }
  return 0;
}

int pva_file_descriptor(PvaFile *file, GError **error) {
  int code = file->remote   ? remote_file_need(file->remote, 0, pva_file_size(file))
             : file->fd < 0 ? copy_member(file)
                            : 0;
  return code == 0 ? file->fd : fail_to_read(file, code, error);
}

gssize pva_file_read(PvaFile *file, gint64 offset, void *buffer, gsize length, GError **error) {
  int code = file->remote ? remote_file_need(file->remote, offset, length) : 0;
  int fd = file->archive ? pva_archive_descriptor(file->archive) : file->fd;
  if (file->archive)
    length = offset < 0 || offset > file->opened.bytes ? 0 : MIN(length, (gsize)(file->opened.bytes - offset));
  gsize done = 0;
  while (code == 0 && done < length) {
    gssize got = pread(fd, (char *)buffer + done, length - done, file->offset + offset + done);
    if (got == 0)
      break;
    code = got < 0 && errno != EINTR ? errno : 0;
    done += MAX(got, 0);
  }
  return code == 0 ? (gssize)done : fail_to_read(file, code, error);
}

char *pva_file_read_all(PvaFile *file, gsize *length, GError **error) {
  g_autofree char *contents = g_try_malloc(pva_file_size(file) + 1);
  if (!contents) {
    pva_fail(error, PVA_ERROR_LIMIT, _("“%s” is too large for this computer’s memory."), file->name);
    return NULL;
  }
  gssize got = pva_file_read(file, 0, contents, pva_file_size(file), error);
  if (got < 0 || !pva_file_check(file, error))
    return NULL;
  contents[got] = 0;
  if (length)
    *length = got;
  return g_steal_pointer(&contents);
}

gboolean pva_file_check(PvaFile *file, GError **error) {
  /* A remote file is checked with every fetch, so all that could be read is of the version that was opened. A member
   * of an archive is a copy that does not change. */
  PvaStatus now = file->opened;
  int code = file->remote || file->archive ? 0 : read_status(file->fd, &now);
  if (code != 0)
    return pva_file_fail(file, code, error);
  return (now.bytes == file->opened.bytes && now.modified == file->opened.modified) || fail_changed(file, error);
}
