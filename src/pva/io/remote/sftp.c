#include "pva/io/remote/sftp.h"

#include <errno.h>
#include <stdatomic.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include "pva/io/remote/ssh.h"

#define MAX_PACKET_BYTES (1 << 20)
#define PACKET_VERSION 2

enum { HAS_SIZE = 1, HAS_OWNER = 2, HAS_MODE = 4, HAS_TIMES = 8 };
#define HAS_EXTENSIONS 0x80000000U

struct Sftp {
  RemoteSsh ssh;
  GThread *listener;
  _Atomic gint64 heard; /* when a byte last came */
  GMutex sending;
  GMutex lock; /* for all below, and the calls' packets */
  GCond answered;
  GHashTable *calls; /* id → SftpCall */
  guint32 last_id;
  gboolean is_lost;
};

struct SftpCall {
  Sftp *sftp;
  guint32 id;
  gint64 sent;
  guint8 *packet; /* the reply: a type, the id and the fields */
  gsize length;
  gsize position;
  gboolean is_cut_short;
};

static _Atomic gint64 timeout_microseconds = (gint64)30 * G_USEC_PER_SEC;

void sftp_set_timeout(gint64 microseconds) {
  timeout_microseconds = microseconds;
}

static guint32 number_at(const guint8 *bytes) {
  guint32 number;
  memcpy(&number, bytes, sizeof number);
  return GUINT32_FROM_BE(number);
}

static gboolean receive(Sftp *sftp, guint8 *buffer, gsize length) {
  for (gsize done = 0; done < length;) {
    gssize got = recv(sftp->ssh.socket, buffer + done, length - done, 0);
    if (got == 0 || (got < 0 && errno != EINTR))
      return FALSE;
    done += MAX(got, 0);
    sftp->heard = g_get_monotonic_time();
  }
  return TRUE;
}

static guint8 *receive_packet(Sftp *sftp, gsize *length) {
  guint8 prefix[4];
  if (!receive(sftp, prefix, sizeof prefix))
    return NULL;
  *length = number_at(prefix);
  g_autofree guint8 *packet = *length >= 5 && *length <= MAX_PACKET_BYTES ? g_malloc(*length) : NULL;
  return packet && receive(sftp, packet, *length) ? g_steal_pointer(&packet) : NULL;
}

static void lose_locked(Sftp *sftp) {
  sftp->is_lost = TRUE;
  remote_ssh_stop(&sftp->ssh);
  g_cond_broadcast(&sftp->answered);
}

void sftp_disconnect(Sftp *sftp) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&sftp->lock);
  lose_locked(sftp);
}

static gpointer listen_for_replies(gpointer data) {
  Sftp *sftp = data;
  gsize length;
  for (guint8 *packet; (packet = receive_packet(sftp, &length));) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&sftp->lock);
    SftpCall *call = g_hash_table_lookup(sftp->calls, GUINT_TO_POINTER(number_at(packet + 1)));
    if (call && !call->packet) {
      call->packet = g_steal_pointer(&packet);
      call->length = length;
      g_cond_broadcast(&sftp->answered);
    }
    g_free(packet);
  }
  sftp_disconnect(sftp);
  return NULL;
}

static gboolean receive_version(Sftp *sftp) {
  struct timeval limit = {timeout_microseconds / G_USEC_PER_SEC, timeout_microseconds % G_USEC_PER_SEC};
  gsize length;
  setsockopt(sftp->ssh.socket, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
  g_autofree guint8 *packet = receive_packet(sftp, &length);
  setsockopt(sftp->ssh.socket, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){0}, sizeof limit);
  return packet && packet[0] == PACKET_VERSION && number_at(packet + 1) == 3;
}

Sftp *sftp_connect(const RemoteAddress *address, GCancellable *cancellable, GError **error) {
  static const guint8 init_version_3[] = {0, 0, 0, 5, 1, 0, 0, 0, 3};
  g_autoptr(Sftp) sftp = g_atomic_rc_box_new0(Sftp);
  g_mutex_init(&sftp->sending);
  g_mutex_init(&sftp->lock);
  g_cond_init(&sftp->answered);
  sftp->calls = g_hash_table_new(NULL, NULL);
  if (!remote_ssh_start(&sftp->ssh, address, init_version_3, sizeof init_version_3, cancellable, error))
    return NULL;
  if (!receive_version(sftp)) {
    pva_fail(error, PVA_ERROR_UNREADABLE,
             _("%s answers with something other than SFTP. Make sure that the shell’s start-up files there, such as "
               ".bashrc, print nothing when they are not interactive."),
             address->authority);
    return NULL;
  }
  sftp->listener = g_thread_new("sftp", listen_for_replies, sftp);
  return g_steal_pointer(&sftp);
}

Sftp *sftp_ref(Sftp *sftp) {
  return g_atomic_rc_box_acquire(sftp);
}

static void clear(gpointer data) {
  Sftp *sftp = data;
  sftp_disconnect(sftp);
  if (sftp->listener)
    g_thread_join(sftp->listener);
  remote_ssh_clear(&sftp->ssh);
  g_hash_table_unref(sftp->calls);
  g_mutex_clear(&sftp->sending);
  g_mutex_clear(&sftp->lock);
  g_cond_clear(&sftp->answered);
}

void sftp_unref(Sftp *sftp) {
  g_atomic_rc_box_release_full(sftp, clear);
}

gboolean sftp_is_connected(Sftp *sftp) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&sftp->lock);
  return !sftp->is_lost;
}

static void put_number(GByteArray *packet, guint32 number) {
  g_byte_array_append(packet, (const guint8 *)&(guint32){GUINT32_TO_BE(number)}, sizeof number);
}

static void put_bytes(GByteArray *packet, const void *bytes, gsize length) {
  put_number(packet, length);
  g_byte_array_append(packet, bytes, length);
}

static void transmit(Sftp *sftp, GByteArray *packet) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&sftp->sending);
  memcpy(packet->data, &(guint32){GUINT32_TO_BE(packet->len - 4)}, 4);
  for (gsize done = 0; done < packet->len;) {
    gssize sent = send(sftp->ssh.socket, packet->data + done, packet->len - done, MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) {
      sftp_disconnect(sftp);
      return;
    }
    done += MAX(sent, 0);
  }
}

SftpCall *sftp_send(Sftp *sftp, SftpRequest request, const char *fields, ...) {
  SftpCall *call = g_new(SftpCall, 1);
  g_mutex_lock(&sftp->lock);
  *call = (SftpCall){sftp_ref(sftp), ++sftp->last_id, g_get_monotonic_time()};
  g_hash_table_insert(sftp->calls, GUINT_TO_POINTER(call->id), call);
  g_mutex_unlock(&sftp->lock);
  g_autoptr(GByteArray) packet = g_byte_array_new();
  g_byte_array_append(packet, (const guint8[]){0, 0, 0, 0, request}, 5);
  put_number(packet, call->id);
  va_list arguments;
  va_start(arguments, fields);
  for (; *fields; fields++) {
    if (*fields == 's') {
      const char *text = va_arg(arguments, const char *);
      put_bytes(packet, text, strlen(text));
    } else if (*fields == 'h') {
      GBytes *handle = va_arg(arguments, GBytes *);
      put_bytes(packet, g_bytes_get_data(handle, NULL), g_bytes_get_size(handle));
    } else if (*fields == 'q') {
      gint64 wide = va_arg(arguments, gint64);
      put_number(packet, wide >> 32);
      put_number(packet, wide);
    } else {
      put_number(packet, va_arg(arguments, guint32));
    }
  }
  va_end(arguments);
  transmit(sftp, packet);
  return call;
}

void sftp_call_free(SftpCall *call) {
  g_mutex_lock(&call->sftp->lock);
  g_hash_table_remove(call->sftp->calls, GUINT_TO_POINTER(call->id));
  g_mutex_unlock(&call->sftp->lock);
  sftp_unref(call->sftp);
  g_free(call->packet);
  g_free(call);
}

static gboolean await_packet(SftpCall *call) {
  Sftp *sftp = call->sftp;
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&sftp->lock);
  while (!call->packet && !sftp->is_lost) {
    gint64 deadline = MAX(call->sent, sftp->heard) + timeout_microseconds;
    if (g_get_monotonic_time() >= deadline)
      lose_locked(sftp);
    else
      g_cond_wait_until(&sftp->answered, &sftp->lock, deadline);
  }
  return call->packet != NULL;
}

int sftp_wait(SftpCall *call, SftpReply expected) {
  static const int errnos[] = {EPROTO, ENODATA, ENOENT, EACCES, EIO, EINVAL};
  if (!await_packet(call))
    return ENOTCONN;
  call->position = 5;
  if (call->packet[0] != SFTP_STATUS)
    return call->packet[0] == expected ? 0 : EPROTO;
  guint32 status = sftp_take_number(call);
  return status < G_N_ELEMENTS(errnos) ? errnos[status] : EIO;
}

int sftp_wait_status(SftpCall *call, PvaStatus *status) {
  int code = sftp_wait(call, SFTP_ATTRIBUTES);
  *status = code == 0 ? sftp_take_status(call) : (PvaStatus){0};
  return call->is_cut_short ? EPROTO : code;
}

int sftp_wait_handle(SftpCall *call, GBytes **handle) {
  int code = sftp_wait(call, SFTP_HANDLE);
  gsize length = 0;
  const char *bytes = code == 0 ? sftp_take_bytes(call, &length) : NULL;
  *handle = length ? g_bytes_new(bytes, length) : NULL;
  return code == 0 && !length ? EPROTO : code;
}

void sftp_close_handle(Sftp *sftp, GBytes *handle) {
  sftp_call_free(sftp_send(sftp, SFTP_CLOSE, "h", handle));
  g_bytes_unref(handle);
}

static const guint8 *take(SftpCall *call, gsize length) {
  call->is_cut_short |= length > call->length - call->position;
  if (call->is_cut_short)
    return NULL;
  call->position += length;
  return call->packet + call->position - length;
}

guint32 sftp_take_number(SftpCall *call) {
  const guint8 *bytes = take(call, 4);
  return bytes ? number_at(bytes) : 0;
}

const char *sftp_take_bytes(SftpCall *call, gsize *length) {
  *length = sftp_take_number(call);
  const guint8 *bytes = take(call, *length);
  *length = bytes ? *length : 0;
  return bytes ? (const char *)bytes : "";
}

char *sftp_take_text(SftpCall *call) {
  gsize length;
  const char *bytes = sftp_take_bytes(call, &length);
  return g_strndup(bytes, length);
}

PvaStatus sftp_take_status(SftpCall *call) {
  PvaStatus status = {0};
  guint32 flags = sftp_take_number(call);
  if (flags & HAS_SIZE) {
    status.bytes = (gint64)(sftp_take_number(call) & G_MAXINT32) << 32;
    status.bytes |= sftp_take_number(call);
  }
  if (flags & HAS_OWNER)
    take(call, 8);
  status.kind = pva_file_kind_of(flags & HAS_MODE ? sftp_take_number(call) : S_IFREG);
  if (flags & HAS_TIMES) {
    take(call, 4);
    status.modified = sftp_take_number(call) * (gint64)1000000000;
  }
  for (guint64 n = flags & HAS_EXTENSIONS ? (guint64)sftp_take_number(call) * 2 : 0; n > 0 && !call->is_cut_short; n--)
    sftp_take_bytes(call, &(gsize){0});
  return status;
}

gboolean sftp_is_cut_short(const SftpCall *call) {
  return call->is_cut_short;
}
