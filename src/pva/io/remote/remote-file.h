/* One version of a file on another host, fetched into a local copy as it is needed. Whatever has been fetched stays
 * readable when the connection is lost or the file is rewritten. Safe from any thread.
 *
 * Functions return 0 or an errno: ENOTCONN while the connection is lost, ESTALE once the file has changed, and
 * ENOSPC when the local copy cannot be written. */
#pragma once

#include "pva/base/file-status.h"
#include "pva/io/remote/block-cache.h"

typedef struct RemoteFile RemoteFile;

/* `opened` stays NULL for anything but a regular file. */
int remote_file_open(const char *path, PvaStatus *status, RemoteFile **opened);
void remote_file_free(RemoteFile *file);
RemoteBlocks *remote_file_blocks(RemoteFile *file);

/* Fetches what the copy lacks of a range, and reads ahead in proportion to the run of blocks just before it. */
int remote_file_need(RemoteFile *file, gint64 offset, gint64 length);
/* Fetches what the copy lacks of these blocks and no more, as background work. */
int remote_file_fetch(RemoteFile *file, gint64 first_block, gint64 end_block);
/* Whether any remote file has just had to fetch something that was needed. */
gboolean remote_files_are_in_demand(void);
