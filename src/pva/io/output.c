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

/* Takes `fd`. */
static gboolean fill(int fd, PvaWriter writer, gpointer data, GCancellable *cancellable, GError **error) {
  g_autoptr(GOutputStream) raw = g_unix_output_stream_new(fd, TRUE);
  g_autoptr(GOutputStream) stream = g_buffered_output_stream_new_sized(raw, 1 << 16);
  if (!writer(stream, data, cancellable, error) || !g_output_stream_flush(stream, cancellable, error))
    return FALSE;
  if (fsync(fd) != 0 && errno != EINVAL)
    return fail_with_errno(error);
  return g_output_stream_close(stream, cancellable, error);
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
    return device < 0 ? fail_with_errno(error) : fill(device, writer, data, cancellable, error);
  }
  if (exists && g_access(path, W_OK) != 0)
    return fail_with_errno(error);
  g_autofree char *folder = g_path_get_dirname(path);
  g_autofree char *draft = g_build_filename(folder, ".tilescope-XXXXXX", NULL);
  int fd = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, exists ? old.st_mode & 0777 : 0666);
  if (fd < 0)
    return fail_with_errno(error);
  if (fill(fd, writer, data, cancellable, error) && (g_rename(draft, path) == 0 || fail_with_errno(error)))
    return TRUE;
  g_unlink(draft);
  return FALSE;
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
