/* Remote locations. Users write "sftp://[user@]host[:port]/path" or "[user@]host:path". Inside the program a remote
 * path is always "sftp://AUTHORITY/absolute/path" without percent escapes, so that it can be joined and split like a
 * local one. */
#pragma once

#include "pva/base/basics.h"

#define REMOTE_SCHEME "sftp://"

typedef struct {
  char *authority; /* "[user@]host[:port]", which names the connection */
  char *user;      /* may be NULL */
  char *host;
  char *port; /* may be NULL */
  char *path; /* as written; relative to the remote home unless it starts with a slash */
} RemoteAddress;

/* Whether a user who wrote this meant another machine. A local file whose name has a colon takes precedence. */
gboolean remote_is_address(const char *location);
/* Refuses names that ssh could take for an option, or that could mean something to the shell of a ProxyCommand. */
RemoteAddress *remote_address_parse(const char *location, GError **error);
void remote_address_free(RemoteAddress *address);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RemoteAddress, remote_address_free)

/* Of a remote path: the path on its host, which points into it. */
const char *remote_path_on_host(const char *path);
