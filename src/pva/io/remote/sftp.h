/* The reading half of SFTP, version 3. Any thread may send calls, and send many before it waits for the first, so that
 * they share one round trip. GVfs cannot do that for reads at offsets, and is absent where tilescope-cli runs. */
#pragma once

#include "pva/base/file-status.h"
#include "pva/io/remote/address.h"

typedef enum {
  SFTP_OPEN = 3,
  SFTP_CLOSE = 4,
  SFTP_READ = 5,
  SFTP_FSTAT = 8,
  SFTP_OPENDIR = 11,
  SFTP_READDIR = 12,
  SFTP_REALPATH = 16,
  SFTP_STAT = 17,
} SftpRequest;

typedef enum { SFTP_STATUS = 101, SFTP_HANDLE, SFTP_DATA, SFTP_NAME, SFTP_ATTRIBUTES } SftpReply;

typedef struct Sftp Sftp;
typedef struct SftpCall SftpCall;

Sftp *sftp_connect(const RemoteAddress *address, GCancellable *cancellable, GError **error);
Sftp *sftp_ref(Sftp *sftp);
void sftp_unref(Sftp *sftp);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sftp, sftp_unref)
gboolean sftp_is_connected(Sftp *sftp);
/* Every open call, and every later one, fails. */
void sftp_disconnect(Sftp *sftp);
/* How long a server may be silent, while it owes an answer, before the connection counts as lost. */
void sftp_set_timeout(gint64 microseconds);

/* `fields` has a letter for each argument: s for a string, h for a handle (GBytes), u for a guint32 and q for a
 * gint64. */
SftpCall *sftp_send(Sftp *sftp, SftpRequest request, const char *fields, ...);
/* A call need not be waited for. */
void sftp_call_free(SftpCall *call);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SftpCall, sftp_call_free)
/* Returns 0 or an errno: ENODATA at the end of a file or a folder, and ENOTCONN when the connection is lost. */
int sftp_wait(SftpCall *call, SftpReply expected);
/* Waits for the reply to an SFTP_STAT or SFTP_FSTAT. */
int sftp_wait_status(SftpCall *call, PvaStatus *status);
/* Waits for the reply to an SFTP_OPEN or SFTP_OPENDIR. */
int sftp_wait_handle(SftpCall *call, GBytes **handle);
/* Closes and frees a handle, without waiting. */
void sftp_close_handle(Sftp *sftp, GBytes *handle);

/* These take the fields of a reply in turn. Past its end they give zeros, and the reply counts as cut short. */
guint32 sftp_take_number(SftpCall *call);
const char *sftp_take_bytes(SftpCall *call, gsize *length);
char *sftp_take_text(SftpCall *call);
PvaStatus sftp_take_status(SftpCall *call);
gboolean sftp_is_cut_short(const SftpCall *call);
