#include "pva/io/remote/block-cache.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdatomic.h>

#include "pva/io/cache/cache.h"

#define SMALL_BYTES ((gint64)1 << 20)

struct RemoteBlocks {
  gint64 bytes;
  int data;
  int sums; /* -1 when the copy is not kept */
  atomic_bool *is_held;
  _Atomic gint64 bytes_held;
};

/* Never 0, which is what a hole reads as. */
static guint64 checksum(const guint8 *data, gsize length) {
  guint64 sum = length;
  for (gsize i = 0; i < length; i += sizeof sum) {
    guint64 word = 0;
    memcpy(&word, data + i, MIN(sizeof word, length - i));
    sum = (sum ^ word) * 0x9e3779b97f4a7c15;
    sum ^= sum >> 29;
  }
  return sum | 1;
}

static int open_kept(const char *kind, const char *key) {
  g_autofree char *full_key = g_strjoin(" ", kind, key, NULL);
  g_autofree char *path = pva_cache_path(full_key);
  g_autofree char *folder = g_path_get_dirname(path);
  g_mkdir_with_parents(folder, 0700);
  int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0600);
  if (fd >= 0)
    futimens(fd, NULL); /* the cache drops what was used longest ago */
  return fd;
}

RemoteBlocks *remote_blocks_new(const char *key, gint64 bytes) {
  RemoteBlocks *blocks = g_new(RemoteBlocks, 1);
  *blocks = (RemoteBlocks){bytes, -1, -1};
  blocks->is_held = g_new0(atomic_bool, remote_blocks_count(blocks) + 1);
  if (bytes > SMALL_BYTES && bytes < pva_cache_limit())
    blocks->data = open_kept("copy 1", key);
  if (blocks->data >= 0)
    blocks->sums = open_kept("checksums 1", key);
  else
    blocks->data = pva_cache_create_scratch(bytes <= SMALL_BYTES);
  return blocks;
}

void remote_blocks_free(RemoteBlocks *blocks) {
  if (blocks->data >= 0)
    close(blocks->data);
  if (blocks->sums >= 0) {
    close(blocks->sums);
    pva_cache_trim();
  }
  g_free(blocks->is_held);
  g_free(blocks);
}

gint64 remote_blocks_count(const RemoteBlocks *blocks) {
  return (blocks->bytes + REMOTE_BLOCK_BYTES - 1) / REMOTE_BLOCK_BYTES;
}

gsize remote_blocks_length(const RemoteBlocks *blocks, gint64 block) {
  return MIN(REMOTE_BLOCK_BYTES, blocks->bytes - block * REMOTE_BLOCK_BYTES);
}

static void hold(RemoteBlocks *blocks, gint64 block) {
  if (!atomic_exchange(&blocks->is_held[block], TRUE))
    blocks->bytes_held += remote_blocks_length(blocks, block);
}

gboolean remote_blocks_has(RemoteBlocks *blocks, gint64 block) {
  guint64 sum = 0;
  if (blocks->is_held[block])
    return TRUE;
  if (blocks->sums < 0 || pread(blocks->sums, &sum, sizeof sum, block * (gint64)sizeof sum) != sizeof sum || sum == 0)
    return FALSE;
  gssize length = remote_blocks_length(blocks, block);
  g_autofree guint8 *data = g_malloc(length);
  if (pread(blocks->data, data, length, block * REMOTE_BLOCK_BYTES) != length || checksum(data, length) != sum)
    return FALSE;
  hold(blocks, block);
  return TRUE;
}

static int write_at(int fd, const void *data, gssize length, gint64 offset) {
  gssize written = pwrite(fd, data, length, offset);
  return written == length ? 0 : written < 0 ? errno : ENOSPC;
}

int remote_blocks_put(RemoteBlocks *blocks, gint64 block, const void *data) {
  gsize length = remote_blocks_length(blocks, block);
  int code = write_at(blocks->data, data, length, block * REMOTE_BLOCK_BYTES);
  if (code != 0)
    return code;
  if (blocks->sums >= 0)
    write_at(blocks->sums, &(guint64){checksum(data, length)}, sizeof(guint64), block * (gint64)sizeof(guint64));
  hold(blocks, block);
  return 0;
}

int remote_blocks_descriptor(const RemoteBlocks *blocks) {
  return blocks->data;
}

gint64 remote_blocks_bytes_held(const RemoteBlocks *blocks) {
  return blocks->bytes_held;
}
