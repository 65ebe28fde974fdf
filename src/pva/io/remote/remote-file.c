#include "pva/io/remote/remote-file.h"

#include <errno.h>
#include <stdatomic.h>

#include "pva/io/remote/host.h"

#define MAX_BLOCKS_PER_TRIP 128
#define MAX_FILE_BYTES ((gint64)1 << 40)
#define OPEN_FOR_READING 1U
#define DEMAND_MICROSECONDS 50000
/* SFTP's times are whole seconds; within a second, SQLite's change counter in these first bytes tells versions
 * apart. */
#define HEAD_BYTES 128U

struct RemoteFile {
  char *path;
  PvaStatus status;
  GBytes *head;
  RemoteBlocks *blocks;
  GMutex lock; /* for the two below */
  Sftp *sftp;
  GBytes *handle;
};

static atomic_int n_demands;
static _Atomic gint64 last_demand;

static int open_handle(RemoteFile *file, Sftp *sftp) {
  g_autoptr(SftpCall) call = sftp_send(sftp, SFTP_OPEN, "suu", remote_path_on_host(file->path), OPEN_FOR_READING, 0U);
  GBytes *handle;
  int code = sftp_wait_handle(call, &handle);
  if (code != 0)
    return code;
  g_clear_pointer(&file->handle, g_bytes_unref);
  g_clear_pointer(&file->sftp, sftp_unref);
  file->handle = handle;
  file->sftp = sftp_ref(sftp);
  return 0;
}

/* A new connection needs a new handle. */
static int take_handle(RemoteFile *file, Sftp **sftp, GBytes **handle) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&file->lock);
  *sftp = remote_connection(file->path);
  int code = !*sftp ? ENOTCONN : *sftp != file->sftp ? open_handle(file, *sftp) : 0;
  *handle = code == 0 ? g_bytes_ref(file->handle) : NULL;
  return code;
}

static SftpCall *send_read(Sftp *sftp, GBytes *handle, gint64 offset, gsize length) {
  return sftp_send(sftp, SFTP_READ, "hqu", handle, offset, (guint32)length);
}

/* A server may give less than was asked for, and is then asked for the rest. */
static int receive_exactly(SftpCall *first, Sftp *sftp, GBytes *handle, gint64 offset, char *buffer, gsize length) {
  for (gsize done = 0; done < length;) {
    g_autoptr(SftpCall) further = done ? send_read(sftp, handle, offset + done, length - done) : NULL;
    SftpCall *call = further ? further : first;
    int code = sftp_wait(call, SFTP_DATA);
    if (code != 0)
      return code == ENODATA ? ESTALE : code;
    gsize got;
    const char *bytes = sftp_take_bytes(call, &got);
    if (got == 0)
      return EPROTO;
    memcpy(buffer + done, bytes, MIN(got, length - done));
    done += got;
  }
  return 0;
}

static int open_file(RemoteFile *file) {
  g_autoptr(Sftp) sftp = NULL;
  g_autoptr(GBytes) handle = NULL;
  int code = take_handle(file, &sftp, &handle);
  if (code != 0)
    return code;
  g_autoptr(SftpCall) status = sftp_send(sftp, SFTP_FSTAT, "h", handle);
  g_autoptr(SftpCall) first = send_read(sftp, handle, 0, REMOTE_BLOCK_BYTES);
  g_autofree char *block = g_malloc(REMOTE_BLOCK_BYTES);
  if ((code = sftp_wait_status(status, &file->status)) != 0 ||
      (code = receive_exactly(first, sftp, handle, 0, block, MIN(file->status.bytes, REMOTE_BLOCK_BYTES))) != 0)
    return code;
  if (file->status.bytes > MAX_FILE_BYTES)
    return EFBIG;
  file->head = g_bytes_new(block, MIN(file->status.bytes, HEAD_BYTES));
  g_autofree char *digest = g_compute_checksum_for_bytes(G_CHECKSUM_MD5, file->head);
  g_autofree char *key = g_strdup_printf("%s %" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %s", file->path,
                                         file->status.bytes, file->status.modified, digest);
  file->blocks = remote_blocks_new(key, file->status.bytes);
  return file->status.bytes == 0 || remote_blocks_put(file->blocks, 0, block) == 0 ? 0 : ENOSPC;
}

int remote_file_open(const char *path, PvaStatus *status, RemoteFile **opened) {
  /* Opening a named pipe would block the server, and with it every other file of that host. */
  int code = remote_status(path, status);
  if (code != 0 || status->kind != PVA_FILE_REGULAR)
    return code;
  RemoteFile *file = g_new0(RemoteFile, 1);
  file->path = g_strdup(path);
  g_mutex_init(&file->lock);
  code = remote_count_outage(path, open_file(file));
  *status = file->status;
  if (code != 0)
    g_clear_pointer(&file, remote_file_free);
  *opened = file;
  return code;
}

void remote_file_free(RemoteFile *file) {
  if (file->handle)
    sftp_close_handle(file->sftp, file->handle);
  g_clear_pointer(&file->sftp, sftp_unref);
  g_clear_pointer(&file->head, g_bytes_unref);
  g_clear_pointer(&file->blocks, remote_blocks_free);
  g_mutex_clear(&file->lock);
  g_free(file->path);
  g_free(file);
}

RemoteBlocks *remote_file_blocks(RemoteFile *file) {
  return file->blocks;
}

/* Call it after sending the reads, so that it also detects a change during them. */
static int check_version(RemoteFile *file, Sftp *sftp, GBytes *handle) {
  gsize length;
  const void *old_head = g_bytes_get_data(file->head, &length);
  g_autoptr(SftpCall) head_call = send_read(sftp, handle, 0, length);
  g_autoptr(SftpCall) status_call = sftp_send(sftp, SFTP_FSTAT, "h", handle);
  char head[HEAD_BYTES];
  PvaStatus status;
  int code = receive_exactly(head_call, sftp, handle, 0, head, length);
  if (code != 0 || (code = sftp_wait_status(status_call, &status)) != 0)
    return code;
  return status.bytes == file->status.bytes && status.modified == file->status.modified &&
                 memcmp(head, old_head, length) == 0
             ? 0
             : ESTALE;
}

static int fetch_in_one_trip(RemoteFile *file, const gint64 *wanted, guint n_wanted) {
  g_autoptr(Sftp) sftp = NULL;
  g_autoptr(GBytes) handle = NULL;
  int code = take_handle(file, &sftp, &handle);
  if (code != 0)
    return code == ENOENT ? ESTALE : code;
  g_autoptr(GPtrArray) calls = g_ptr_array_new_with_free_func((GDestroyNotify)sftp_call_free);
  g_autofree char *block = g_malloc(REMOTE_BLOCK_BYTES);
  for (guint i = 0; i < n_wanted; i++)
    g_ptr_array_add(
        calls, send_read(sftp, handle, wanted[i] * REMOTE_BLOCK_BYTES, remote_blocks_length(file->blocks, wanted[i])));
  code = check_version(file, sftp, handle);
  for (guint i = 0; code == 0 && i < n_wanted; i++) {
    code = receive_exactly(calls->pdata[i], sftp, handle, wanted[i] * REMOTE_BLOCK_BYTES, block,
                           remote_blocks_length(file->blocks, wanted[i]));
    if (code == 0 && remote_blocks_put(file->blocks, wanted[i], block) != 0)
      code = ENOSPC;
  }
  return code;
}

int remote_file_fetch(RemoteFile *file, gint64 first_block, gint64 end_block) {
  int code = 0;
  end_block = MIN(end_block, remote_blocks_count(file->blocks));
  for (gint64 block = first_block; code == 0 && block < end_block;) {
    gint64 wanted[MAX_BLOCKS_PER_TRIP];
    guint n_wanted = 0;
    for (; block < end_block && n_wanted < MAX_BLOCKS_PER_TRIP; block++)
      if (!remote_blocks_has(file->blocks, block))
        wanted[n_wanted++] = block;
    code = n_wanted ? fetch_in_one_trip(file, wanted, n_wanted) : 0;
  }
  return code;
}

int remote_file_need(RemoteFile *file, gint64 offset, gint64 length) {
  if (offset < 0 || offset >= file->status.bytes || length <= 0)
    return 0;
  gint64 first = offset / REMOTE_BLOCK_BYTES;
  gint64 end = (offset + MIN(length, file->status.bytes - offset) - 1) / REMOTE_BLOCK_BYTES + 1;
  while (first < end && remote_blocks_has(file->blocks, first))
    first++;
  if (first == end)
    return 0;
  gint64 run = 0;
  while (run < MIN(first, MAX_BLOCKS_PER_TRIP) && remote_blocks_has(file->blocks, first - run - 1))
    run++;
  n_demands++;
  int code = remote_file_fetch(file, first, MAX(end, first + run));
  last_demand = g_get_monotonic_time();
  n_demands--;
  return remote_count_outage(file->path, code);
}

gboolean remote_files_are_in_demand(void) {
  return n_demands > 0 || g_get_monotonic_time() < last_demand + DEMAND_MICROSECONDS;
}
