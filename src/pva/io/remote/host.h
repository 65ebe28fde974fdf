/* The one connection to each host, which all reports, windows and threads share, so that a password is asked for once.
 * Only pva_host_connect() and remote_resolve() connect; all else fails at once while a connection is lost.
 * A `path` is a remote path as address.h describes it. */
#pragma once

#include "pva/io/remote/sftp.h"

/* These take any location that is remote. Connecting blocks; it succeeds at once if there is a connection. */
gboolean pva_host_connect(const char *location, GCancellable *cancellable, GError **error);
gboolean pva_host_is_connected(const char *location);
/* "[user@]host[:port]". NULL if the location is malformed. */
char *pva_host_name(const char *location);
/* Ends all connections, which interrupts every remote read. */
void pva_hosts_disconnect(void);

/* What io/path.h does for remote paths. */
char *remote_resolve(const char *location, GError **error);
int remote_status(const char *path, PvaStatus *status);
int remote_list(const char *path, GPtrArray *names);
int remote_follow(const char *path, char **target);
guint remote_count_outages(const char *path);

/* The latest connection, which may be lost; NULL if there never was one. */
Sftp *remote_connection(const char *path);
/* Counts an outage if `code` is ENOTCONN. Returns `code`. */
int remote_count_outage(const char *path, int code);
/* Says that the connection was lost, and returns FALSE. */
gboolean remote_fail_lost(const char *path, GError **error);
