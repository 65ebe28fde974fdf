#include "pva/open/complete.h"

#include "pva/io/folder.h"
#include "pva/io/path.h"
#include "pva/io/remote/address.h"

/* How much of it is the folder; -1 while the host of a URI is still being typed. */
static gssize folder_length(const char *typed) {
  const char *slash = strrchr(typed, '/');
  const char *scheme_end = strstr(typed, "://");
  if (g_str_equal(typed, "sftp:") || g_str_equal(typed, "sftp:/") || (scheme_end && slash == scheme_end + 2))
    return -1;
  const char *end = slash ? slash : remote_is_address(typed) ? strrchr(typed, ':') : NULL;
  return end ? end + 1 - typed : 0;
}

gboolean pva_complete_needs_host(const char *typed) {
  return folder_length(typed) >= 0 && !g_str_has_prefix(typed, "file:") && remote_is_address(typed);
}

GStrv pva_complete(const char *typed, GError **error) {
  g_autoptr(GStrvBuilder) completions = g_strv_builder_new();
  gssize length = folder_length(typed);
  if (length < 0)
    return g_strv_builder_end(completions);
  g_autofree char *written = g_strndup(typed, length);
  g_autofree char *folder = pva_path_resolve(length ? written : ".", error);
  if (!folder)
    return NULL;
  g_autoptr(PvaFolder) listing = pva_folder_new(folder, NULL);
  const char *start = typed + length;
  for (GStrv name = listing ? listing->names : NULL; name && *name; name++) {
    if (!g_str_has_prefix(*name, start) || (**name == '.' && !*start) || !g_utf8_validate(*name, -1, NULL))
      continue;
    g_autofree char *path = g_build_filename(folder, *name, NULL);
    g_autofree char *completion = g_strconcat(written, *name, pva_path_kind(path) == PVA_FILE_FOLDER ? "/" : "", NULL);
    g_strv_builder_add(completions, completion);
  }
  return g_strv_builder_end(completions);
}

char *pva_complete_common(const char *const *completions) {
  const char *first = completions[0];
  if (!first)
    return NULL;
  gsize length = strlen(first);
  for (; *completions; completions++)
    while (strncmp(first, *completions, length) != 0)
      length = g_utf8_prev_char(first + length) - first;
  return g_strndup(first, length);
}
