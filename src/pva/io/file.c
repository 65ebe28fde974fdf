#include "pva/io/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <unistd.h>

#include "pva/io/remote/host.h"
#include "pva/io/remote/remote-file.h"

#define HEAD_BYTES 128

struct PvaFile {
  int fd; /* of a remote file, its local copy */
  RemoteFile *remote;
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

PvaFile *pva_file_open(const char *path, GError **error) {
  g_autoptr(PvaFile) file = g_atomic_rc_box_new0(PvaFile);
  file->name = g_filename_display_name(path);
  int code = pva_path_is_remote(path) ? open_remote(file, path) : open_local(file, path);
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
  file->identity = g_strdup_printf("%" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %s", file->opened.bytes,
                                   file->opened.modified, digest);
  return g_steal_pointer(&file);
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
  g_free(file->name);
  g_free(file->identity);
}

void pva_file_unref(PvaFile *file) {
  if (file)
    g_atomic_rc_box_release_full(file, clear);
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

int pva_file_descriptor(PvaFile *file, GError **error) {
  int code = file->remote ? remote_file_need(file->remote, 0, pva_file_size(file)) : 0;
  return code == 0 ? file->fd : fail_to_read(file, code, error);
}

gssize pva_file_read(PvaFile *file, gint64 offset, void *buffer, gsize length, GError **error) {
  int code = file->remote ? remote_file_need(file->remote, offset, length) : 0;
  gsize done = 0;
  while (code == 0 && done < length) {
    gssize got = pread(file->fd, (char *)buffer + done, length - done, offset + done);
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
  /* A remote file is checked with every fetch, so all that could be read is of the version that was opened. */
  PvaStatus now = file->opened;
  int code = file->remote ? 0 : read_status(file->fd, &now);
  if (code != 0)
    return pva_file_fail(file, code, error);
  return (now.bytes == file->opened.bytes && now.modified == file->opened.modified) || fail_changed(file, error);
}
