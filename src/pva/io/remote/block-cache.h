/* The local copy of one version of a remote file: a sparse file that fills block by block, with a checksum for each
 * block beside it. A block counts only once its checksum has been verified, so neither a crash nor another process
 * that shares or trims the cache can make it wrong. Safe from any thread. */
#pragma once

#include "pva/base/basics.h"

/* The most that every SFTP server gives in one read. */
#define REMOTE_BLOCK_BYTES ((gint64)32 << 10)

typedef struct RemoteBlocks RemoteBlocks;

/* `key` names the version. A small file, and one that the cache has no room for, is kept only until this is freed. */
RemoteBlocks *remote_blocks_new(const char *key, gint64 bytes);
void remote_blocks_free(RemoteBlocks *blocks);

gint64 remote_blocks_count(const RemoteBlocks *blocks);
/* Only the last block is short. */
gsize remote_blocks_length(const RemoteBlocks *blocks, gint64 block);
gboolean remote_blocks_has(RemoteBlocks *blocks, gint64 block);
/* Returns 0 or an errno. */
int remote_blocks_put(RemoteBlocks *blocks, gint64 block, const void *data);
/* The copy, of which only the blocks that it has may be read. */
int remote_blocks_descriptor(const RemoteBlocks *blocks);
/* Of the blocks that have been put or verified. */
gint64 remote_blocks_bytes_held(const RemoteBlocks *blocks);
