#include "pva/io/remote/host.h"

#include <errno.h>

/* A listing brings the status of every entry, which saves a round trip for each while a report is being found. */
#define LISTING_LIFE_MICROSECONDS ((gint64)5 * G_USEC_PER_SEC)
#define MAX_LISTINGS 64
#define MAX_ENTRIES 1000000
#define READDIRS_PER_TRIP 8

typedef struct {
  GHashTable *statuses; /* name → PvaStatus */
  gint64 expires;
} Listing;

typedef struct {
  Sftp *sftp;
  gboolean is_connecting;
  guint n_outages;
  GHashTable *listings; /* folder → Listing */
} Host;

static GMutex lock; /* for all hosts; never held while waiting for one */
static GCond attempted;
static GHashTable *hosts; /* authority → Host, for the life of the process */

static void free_listing(gpointer listing) {
  g_hash_table_unref(((Listing *)listing)->statuses);
  g_free(listing);
}

char *pva_host_name(const char *location) {
  g_autoptr(RemoteAddress) address = remote_address_parse(location, NULL);
  return address ? g_strdup(address->authority) : NULL;
}

static Host *find_host_locked(const char *location) {
  g_autofree char *name = pva_host_name(location);
  if (!hosts)
    hosts = g_hash_table_new(g_str_hash, g_str_equal);
  Host *host = g_hash_table_lookup(hosts, name ? name : "");
  if (!host) {
    host = g_new0(Host, 1);
    host->listings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_listing);
    g_hash_table_insert(hosts, g_strdup(name ? name : ""), host);
  }
  return host;
}

Sftp *remote_connection(const char *path) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
  Host *host = find_host_locked(path);
  return host->sftp ? sftp_ref(host->sftp) : NULL;
}

gboolean pva_host_is_connected(const char *location) {
  g_autoptr(Sftp) sftp = remote_connection(location);
  return sftp && sftp_is_connected(sftp);
}

gboolean remote_fail_lost(const char *path, GError **error) {
  g_autofree char *name = pva_host_name(path);
  return pva_fail(error, PVA_ERROR_DISCONNECTED, _("The connection to %s was lost. Check the network and try again."),
                  name);
}

gboolean pva_host_connect(const char *location, GCancellable *cancellable, GError **error) {
  g_autoptr(RemoteAddress) address = remote_address_parse(location, error);
  if (!address)
    return FALSE;
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
  Host *host = find_host_locked(location);
  while (host->is_connecting) {
    if (g_cancellable_set_error_if_cancelled(cancellable, error))
      return FALSE;
    g_cond_wait_until(&attempted, &lock, g_get_monotonic_time() + G_USEC_PER_SEC / 10);
  }
  if (host->sftp && sftp_is_connected(host->sftp))
    return TRUE;
  host->is_connecting = TRUE;
  g_mutex_unlock(&lock);
  Sftp *sftp = sftp_connect(address, cancellable, error);
  g_mutex_lock(&lock);
  host->is_connecting = FALSE;
  g_cond_broadcast(&attempted);
  if (sftp) {
    g_clear_pointer(&host->sftp, sftp_unref);
    host->sftp = sftp;
  }
  return sftp != NULL;
}

static void disconnect(gpointer name, gpointer data, gpointer unused) {
  Host *host = data;
  if (host->sftp)
    sftp_disconnect(host->sftp);
  g_clear_pointer(&host->sftp, sftp_unref);
}

void pva_hosts_disconnect(void) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
  if (hosts)
    g_hash_table_foreach(hosts, disconnect, NULL);
}

int remote_count_outage(const char *path, int code) {
  if (code == ENOTCONN) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    find_host_locked(path)->n_outages++;
  }
  return code;
}

guint remote_count_outages(const char *path) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
  return find_host_locked(path)->n_outages;
}

static int ask_real_path(const char *location, const char *path_on_host, char **real) {
  g_autoptr(Sftp) sftp = remote_connection(location);
  g_autoptr(SftpCall) call = sftp ? sftp_send(sftp, SFTP_REALPATH, "s", path_on_host) : NULL;
  int code = call ? sftp_wait(call, SFTP_NAME) : ENOTCONN;
  g_autofree char *text = code == 0 && sftp_take_number(call) == 1 ? sftp_take_text(call) : NULL;
  *real = text && *text == '/' ? g_steal_pointer(&text) : NULL;
  return remote_count_outage(location, code == 0 && !*real ? EPROTO : code);
}

int remote_follow(const char *path, char **target) {
  g_autofree char *name = pva_host_name(path);
  g_autofree char *real = NULL;
  int code = ask_real_path(path, remote_path_on_host(path), &real);
  *target = real ? g_strconcat(REMOTE_SCHEME, name, real, NULL) : NULL;
  return code;
}

static char *make_path(const RemoteAddress *address, const char *written, const char *home) {
  g_autofree char *absolute = g_canonicalize_filename(written, home);
  return g_strconcat(REMOTE_SCHEME, address->authority, absolute, NULL);
}

char *remote_resolve(const char *location, GError **error) {
  g_autoptr(RemoteAddress) address = remote_address_parse(location, error);
  g_autofree char *home = NULL;
  if (!address || !pva_host_connect(location, g_cancellable_get_current(), error))
    return NULL;
  /* This also finds out whether a connection that has been idle still works. */
  if (ask_real_path(location, ".", &home) == ENOTCONN) {
    if (!pva_host_connect(location, g_cancellable_get_current(), error))
      return NULL;
    ask_real_path(location, ".", &home);
  }
  g_mutex_lock(&lock);
  g_hash_table_remove_all(find_host_locked(location)->listings);
  g_mutex_unlock(&lock);
  g_autofree char *literal = make_path(address, address->path, home ? home : "/");
  /* A file manager escapes its URIs and we do not, so the path is unescaped only if no file has the literal name. */
  g_autofree char *unescaped = strchr(address->path, '%') ? g_uri_unescape_string(address->path, NULL) : NULL;
  if (unescaped && strstr(location, "://") && remote_status(literal, &(PvaStatus){0}) == ENOENT)
    return make_path(address, unescaped, home ? home : "/");
  return g_steal_pointer(&literal);
}

/* FALSE if there is no recent listing of its folder. */
static gboolean recall_status(const char *path, PvaStatus *status, int *code) {
  g_autofree char *folder = g_path_get_dirname(remote_path_on_host(path));
  g_autofree char *name = g_path_get_basename(remote_path_on_host(path));
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
  const Listing *listing = g_hash_table_lookup(find_host_locked(path)->listings, folder);
  if (!listing || listing->expires < g_get_monotonic_time() || g_str_equal(name, "/"))
    return FALSE;
  const PvaStatus *known = g_hash_table_lookup(listing->statuses, name);
  *status = known ? *known : (PvaStatus){0};
  *code = known ? 0 : ENOENT;
  return status->kind != PVA_FILE_LINK;
}

int remote_status(const char *path, PvaStatus *status) {
  int code;
  if (recall_status(path, status, &code))
    return code;
  g_autoptr(Sftp) sftp = remote_connection(path);
  g_autoptr(SftpCall) call = sftp ? sftp_send(sftp, SFTP_STAT, "s", remote_path_on_host(path)) : NULL;
  return remote_count_outage(path, call ? sftp_wait_status(call, status) : ENOTCONN);
}

static int take_entries(SftpCall *call, GHashTable *statuses) {
  int code = sftp_wait(call, SFTP_NAME);
  for (guint32 n = code == 0 ? sftp_take_number(call) : 0; n > 0 && !sftp_is_cut_short(call); n--) {
    g_autofree char *name = sftp_take_text(call);
    sftp_take_bytes(call, &(gsize){0}); /* as ls -l would show it */
    PvaStatus status = sftp_take_status(call);
    if (*name && !strchr(name, '/') && !g_str_equal(name, ".") && !g_str_equal(name, ".."))
      g_hash_table_insert(statuses, g_steal_pointer(&name), g_memdup2(&status, sizeof status));
  }
  return sftp_is_cut_short(call) ? EPROTO : code;
}

static int read_folder(Sftp *sftp, const char *folder, GHashTable *statuses) {
  g_autoptr(SftpCall) opening = sftp_send(sftp, SFTP_OPENDIR, "s", folder);
  GBytes *handle;
  int code = sftp_wait_handle(opening, &handle);
  if (code != 0)
    return code;
  for (guint n_trips = 0; code == 0; n_trips++) {
    SftpCall *calls[READDIRS_PER_TRIP];
    for (guint i = 0; i < READDIRS_PER_TRIP; i++)
      calls[i] = sftp_send(sftp, SFTP_READDIR, "h", handle);
    for (guint i = 0; i < READDIRS_PER_TRIP; i++) {
      code = code == 0 ? take_entries(calls[i], statuses) : code;
      sftp_call_free(calls[i]);
    }
    code = MAX(g_hash_table_size(statuses), n_trips * READDIRS_PER_TRIP) > MAX_ENTRIES ? EOVERFLOW : code;
  }
  sftp_close_handle(sftp, handle);
  return code == ENODATA ? 0 : code;
}

static void add_name(gpointer name, gpointer status, gpointer names) {
  g_ptr_array_add(names, g_strdup(name));
}

int remote_list(const char *path, GPtrArray *names) {
  PvaStatus known;
  int code;
  if (recall_status(path, &known, &code) && code == 0 && known.kind != PVA_FILE_FOLDER)
    return ENOTDIR;
  g_autoptr(Sftp) sftp = remote_connection(path);
  g_autoptr(GHashTable) statuses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  code = remote_count_outage(path, sftp ? read_folder(sftp, remote_path_on_host(path), statuses) : ENOTCONN);
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
  GHashTable *listings = find_host_locked(path)->listings;
  if (g_hash_table_size(listings) >= MAX_LISTINGS)
    g_hash_table_remove_all(listings);
  g_hash_table_remove(listings, remote_path_on_host(path));
  if (code != 0)
    return code;
  g_hash_table_foreach(statuses, add_name, names);
  Listing listing = {g_steal_pointer(&statuses), g_get_monotonic_time() + LISTING_LIFE_MICROSECONDS};
  g_hash_table_insert(listings, g_strdup(remote_path_on_host(path)), g_memdup2(&listing, sizeof listing));
  return 0;
}
