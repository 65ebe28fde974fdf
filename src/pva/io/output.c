#include "pva/io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixoutputstream.h>
#include <glib/gstdio.h>

typedef struct {
  gconstpointer owner;
  char path[];
} Protection;

static GList *protections;
G_LOCK_DEFINE_STATIC(protections);

void pva_output_protect(gconstpointer owner, const char *path) {
  Protection *protection = g_malloc(sizeof *protection + strlen(path) + 1);
  protection->owner = owner;
  memcpy(protection->path, path, strlen(path) + 1);
  G_LOCK(protections);
  protections = g_list_prepend(protections, protection);
  G_UNLOCK(protections);
}

void pva_output_release(gconstpointer owner) {
  G_LOCK(protections);
  for (GList *link = protections, *next; link; link = next) {
    next = link->next;
    if (((Protection *)link->data)->owner == owner) {
      g_free(link->data);
      protections = g_list_delete_link(protections, link);
    }
  }
  G_UNLOCK(protections);
}

static gboolean is_protected(const char *path) {
  g_autofree char *target = realpath(path, NULL);
  gboolean is_found = FALSE;
  G_LOCK(protections);
  for (GList *link = protections; target && link && !is_found; link = link->next) {
    g_autofree char *resolved = realpath(((Protection *)link->data)->path, NULL);
    is_found = g_strcmp0(resolved, target) == 0;
  }
  G_UNLOCK(protections);
  return is_found;
}

static gboolean fail_with_errno(GError **error) {
  int code = errno;
  g_set_error_literal(error, G_IO_ERROR, g_io_error_from_errno(code), g_strerror(code));
  return FALSE;
}

static gboolean fill(int fd, PvaWriter writer, gpointer data, GCancellable *cancellable, GError **error) {
  g_autoptr(GOutputStream) raw = g_unix_output_stream_new(fd, FALSE);
  g_autoptr(GOutputStream) stream = g_buffered_output_stream_new_sized(raw, 1 << 16);
  if (!writer(stream, data, cancellable, error) || !g_output_stream_flush(stream, cancellable, error))
    return FALSE;
  if (fsync(fd) != 0 && errno != EINVAL)
    return fail_with_errno(error);
  return g_output_stream_close(stream, cancellable, error);
}

/* Gives a file that was opened with O_TMPFILE its name. A link cannot replace a file, so that goes through `draft`. */
static gboolean name_file(int fd, const char *path, const char *draft) {
  g_autofree char *source = g_strdup_printf("/proc/self/fd/%d", fd);
  return linkat(AT_FDCWD, source, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0 ||
         (linkat(AT_FDCWD, source, AT_FDCWD, draft, AT_SYMLINK_FOLLOW) == 0 && g_rename(draft, path) == 0);
}

/* The new file has no name until it is complete, so not even a killed process leaves a part of it. Some file systems,
 * such as NFS, cannot do that; there it is a hidden draft. */
static gboolean replace(const char *path, mode_t mode, PvaWriter writer, gpointer data, GCancellable *cancellable,
                        GError **error) {
  g_autofree char *folder = g_path_get_dirname(path);
  g_autofree char *unique = g_uuid_string_random();
  g_autofree char *draft = g_strconcat(folder, "/.tilescope-", unique, NULL);
  int nameless = g_open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
  int fd = nameless >= 0 ? nameless : g_open(draft, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode);
  if (fd < 0)
    return fail_with_errno(error);
  gboolean is_written =
      fill(fd, writer, data, cancellable, error) &&
      ((nameless >= 0 ? name_file(fd, path, draft) : g_rename(draft, path) == 0) || fail_with_errno(error));
  close(fd);
  g_unlink(draft);
  return is_written;
}

/* Not g_file_replace(), which writes in place when it cannot make a temporary file. */
static gboolean write_path(const char *given, PvaWriter writer, gpointer data, GCancellable *cancellable,
                           GError **error) {
  g_autofree char *target = realpath(given, NULL);
  const char *path = target ? target : given;
  GStatBuf old;
  gboolean exists = g_stat(path, &old) == 0;
  if (exists && !S_ISREG(old.st_mode)) {
    int device = g_open(path, O_WRONLY | O_CLOEXEC, 0);
    if (device < 0)
      return fail_with_errno(error);
    gboolean is_written = fill(device, writer, data, cancellable, error);
    close(device);
    return is_written;
  }
  if (exists && g_access(path, W_OK) != 0)
    return fail_with_errno(error);
  return replace(path, exists ? old.st_mode & 0777 : 0666, writer, data, cancellable, error);
}

gboolean pva_write_file(GFile *file, PvaWriter writer, gpointer data, GCancellable *cancellable, GError **error) {
  const char *path = g_file_peek_path(file);
  g_autofree char *name = g_file_get_parse_name(file);
  g_autoptr(GError) failure = NULL;
  if (!path)
    return pva_fail(error, PVA_ERROR_USAGE, _("Cannot write “%s”: choose a place on this computer."), name);
  if (is_protected(path))
    return pva_fail(error, PVA_ERROR_USAGE, _("“%s” is part of the report. Choose another name."), name);
  if (write_path(path, writer, data, cancellable, &failure))
    return TRUE;
  if (failure->domain == G_IO_ERROR && failure->code != G_IO_ERROR_CANCELLED)
    g_prefix_error(&failure, _("Cannot write “%s”: "), name);
  g_propagate_error(error, g_steal_pointer(&failure));
  return FALSE;
}

static gboolean copy_bytes(GOutputStream *stream, gpointer bytes, GCancellable *cancellable, GError **error) {
  return g_bytes_get_size(bytes) == 0 || g_output_stream_write_all(stream, g_bytes_get_data(bytes, NULL),
                                                                   g_bytes_get_size(bytes), NULL, cancellable, error);
}

gboolean pva_write_bytes(GFile *file, GBytes *bytes, GError **error) {
  return pva_write_file(file, copy_bytes, bytes, NULL, error);
}
