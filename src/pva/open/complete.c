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

static void clear_completion(gpointer completion) {
  g_free(((PvaCompletion *)completion)->text);
}

GArray *pva_complete(const char *typed, GError **error) {
  g_autoptr(GArray) completions = g_array_new(FALSE, FALSE, sizeof(PvaCompletion));
  g_array_set_clear_func(completions, clear_completion);
  gssize length = folder_length(typed);
  if (length < 0)
    return g_steal_pointer(&completions);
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
    PvaStatus status;
    pva_path_status(path, &status);
    PvaCompletion completion = {g_strconcat(written, *name, status.kind == PVA_FILE_FOLDER ? "/" : "", NULL), length,
                                status.modified};
    g_array_append_val(completions, completion);
  }
  return g_steal_pointer(&completions);
}

char *pva_complete_common(const GArray *completions) {
  if (completions->len == 0)
    return NULL;
  const char *first = g_array_index(completions, PvaCompletion, 0).text;
  gsize length = strlen(first);
  for (guint i = 1; i < completions->len; i++)
    while (strncmp(first, g_array_index(completions, PvaCompletion, i).text, length) != 0)
      length = g_utf8_prev_char(first + length) - first;
  return g_strndup(first, length);
}

char *pva_complete_parent(const char *typed) {
  gssize length = folder_length(typed);
  if (length <= 0)
    return NULL;
  g_autofree char *folder = g_strndup(typed, length);
  if (typed[length - 1] == ':')
    return g_strconcat(folder, "../", NULL);
  g_autofree char *bare = g_strndup(typed, length - 1);
  gssize above = folder_length(bare);
  if (above < 0 || !bare[above])
    return NULL;
  gboolean has_no_name = above == 0 || g_strv_contains((const char *[]){".", "..", "~", NULL}, bare + above);
  return has_no_name ? g_strconcat(folder, "../", NULL) : g_strndup(typed, above);
}
