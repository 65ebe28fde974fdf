#include "pva/io/remote/address.h"

#define ALPHANUMERIC G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS

static gboolean is_uri(const char *location) {
  return g_str_has_prefix(location, REMOTE_SCHEME) || g_str_has_prefix(location, "ssh://");
}

/* The first colon that is not part of an IPv6 address in brackets, nor after a slash. */
static const char *find_colon(const char *text) {
  gboolean is_bracketed = FALSE;
  for (; *text && *text != '/'; text++) {
    is_bracketed = *text == '[' || (is_bracketed && *text != ']');
    if (*text == ':' && !is_bracketed)
      return text;
  }
  return NULL;
}

gboolean remote_is_address(const char *location) {
  const char *colon = find_colon(location);
  if (is_uri(location) || !colon || colon == location)
    return is_uri(location);
  g_autofree char *first_name = g_strndup(location, strcspn(location, "/"));
  return !g_file_test(first_name, G_FILE_TEST_EXISTS);
}

static gboolean is_made_of(const char *name, const char *characters) {
  return *name && *name != '-' && name[strspn(name, characters)] == '\0';
}

static gboolean split_authority(RemoteAddress *address, GError **error) {
  const char *at = strrchr(address->authority, '@');
  const char *host = at ? at + 1 : address->authority;
  const char *colon = find_colon(host);
  gsize length = colon ? (gsize)(colon - host) : strlen(host);
  gboolean is_ipv6 = length > 2 && host[0] == '[' && host[length - 1] == ']';
  g_autofree char *user = at ? g_strndup(address->authority, at - address->authority) : NULL;
  address->user = user ? g_uri_unescape_string(user, NULL) : NULL;
  address->host = is_ipv6 ? g_strndup(host + 1, length - 2) : g_strndup(host, length);
  address->port = colon ? g_strdup(colon + 1) : NULL;
  if (user && strchr(user, ':'))
    return pva_fail(error, PVA_ERROR_USAGE, _("Leave the password out of the location. It is asked for when needed."));
  if (!is_made_of(address->host, is_ipv6 ? ALPHANUMERIC ":.%" : ALPHANUMERIC "._-+") ||
      (user && !(address->user && is_made_of(address->user, ALPHANUMERIC "._-+@")))) {
    g_autofree char *shown = g_filename_display_name(address->authority);
    return pva_fail(error, PVA_ERROR_USAGE,
                    _("“%s” is not the name of a host. Write sftp://host/path or host:path, or ./ before the name of "
                      "a local file."),
                    shown);
  }
  return !address->port || g_ascii_string_to_unsigned(address->port, 10, 1, G_MAXUINT16, NULL, NULL) ||
         pva_fail(error, PVA_ERROR_USAGE,
                  _("The port of “%s” must be a number from 1 to 65535. Write sftp://host:port/path."), address->host);
}

RemoteAddress *remote_address_parse(const char *location, GError **error) {
  g_autoptr(RemoteAddress) address = g_new0(RemoteAddress, 1);
  const char *colon = find_colon(location);
  const char *path;
  if (is_uri(location)) {
    const char *start = colon + strlen("://");
    path = start + strcspn(start, "/");
    address->authority = g_strndup(start, path - start);
    path += path[0] == '/' && path[1] == '~' && (path[2] == '/' || !path[2]);
  } else if (!colon || g_str_has_prefix(colon, "://")) {
    g_autofree char *shown = g_filename_display_name(location);
    pva_fail(error, PVA_ERROR_USAGE, _("Cannot open “%s”. A remote location is sftp://host/path or host:path."), shown);
    return NULL;
  } else {
    address->authority = g_strndup(location, colon - location);
    path = colon + 1;
  }
  gboolean is_at_home = path[0] == '~' && (path[1] == '/' || !path[1]);
  address->path = is_at_home ? g_strconcat(".", path + 1, NULL) : g_strdup(path);
  return split_authority(address, error) ? g_steal_pointer(&address) : NULL;
}

void remote_address_free(RemoteAddress *address) {
  g_free(address->authority);
  g_free(address->user);
  g_free(address->host);
  g_free(address->port);
  g_free(address->path);
  g_free(address);
}

const char *remote_path_on_host(const char *path) {
  const char *slash = strchr(path + strlen(REMOTE_SCHEME), '/');
  return slash ? slash : "/";
}
