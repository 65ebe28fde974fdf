#include "pva/base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define HEAD_BYTES 128

struct PvaFile {
  int fd;
  char *name;
  struct stat opened;
  char *identity;
};

static gboolean fail_with_errno(const PvaFile *file, int code, GError **error) {
  const char *way_out = code == EACCES   ? _("Ask its owner for read permission, or copy it.")
                        : code == ENOENT ? _("Check the path.")
                                         : _("Check the disk or the mount, and try again.");
  return pva_fail(error, PVA_ERROR_UNREADABLE, _("Cannot read “%s”: %s. %s"), file->name, g_strerror(code), way_out);
}

PvaFile *pva_file_open(const char *path, GError **error) {
  g_autoptr(PvaFile) file = g_atomic_rc_box_new0(PvaFile);
  file->name = g_filename_display_name(path);
  /* Without O_NONBLOCK, opening a named pipe would wait for ever. */
  file->fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file->fd < 0 || fstat(file->fd, &file->opened) != 0) {
    fail_with_errno(file, errno, error);
    return NULL;
  }
  if (!S_ISREG(file->opened.st_mode)) {
    pva_fail(error, PVA_ERROR_UNREADABLE, _("“%s” is not a regular file. Save the report to disk first."), file->name);
    return NULL;
  }
  guint8 head[HEAD_BYTES];
  gssize got = pva_file_read(file, 0, head, sizeof head, error);
  if (got < 0)
    return NULL;
  g_autofree char *digest = g_compute_checksum_for_data(G_CHECKSUM_MD5, head, got);
  file->identity = g_strdup_printf("%" G_GINT64_FORMAT " %" G_GINT64_FORMAT ".%09ld %s", pva_file_size(file),
                                   (gint64)file->opened.st_mtim.tv_sec, (long)file->opened.st_mtim.tv_nsec, digest);
  return g_steal_pointer(&file);
}

PvaFile *pva_file_ref(PvaFile *file) {
  return g_atomic_rc_box_acquire(file);
}

static void clear(gpointer data) {
  PvaFile *file = data;
  if (file->fd >= 0)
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
  return file->opened.st_size;
}

const char *pva_file_identity(const PvaFile *file) {
  return file->identity;
}

gssize pva_file_read(PvaFile *file, gint64 offset, void *buffer, gsize length, GError **error) {
  gsize done = 0;
  while (done < length) {
    gssize got = pread(file->fd, (char *)buffer + done, length - done, offset + done);
    if (got == 0)
      break;
    if (got < 0 && errno != EINTR) {
      fail_with_errno(file, errno, error);
      return -1;
    }
    done += MAX(got, 0);
  }
  return done;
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
  struct stat now;
  if (fstat(file->fd, &now) != 0)
    return fail_with_errno(file, errno, error);
  if (now.st_size == file->opened.st_size && now.st_mtim.tv_sec == file->opened.st_mtim.tv_sec &&
      now.st_mtim.tv_nsec == file->opened.st_mtim.tv_nsec)
    return TRUE;
  return pva_fail(error, PVA_ERROR_CHANGED,
                  _("“%s” has changed since it was opened. Open it again when its writer has finished."), file->name);
}
