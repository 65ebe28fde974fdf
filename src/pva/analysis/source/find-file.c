#include "pva/analysis/source/find-file.h"

#include "pva/base/table-text.h"
#include "pva/io/file.h"
#include "pva/io/path.h"
#include "pva/io/remote/address.h"

#define MAX_LINE_BYTES 4000
#define MAX_ENDING_NAMES 12
#define MAX_FOLDERS_ABOVE 4
#define MAX_SEARCHED_ENTRIES 200000
#define MAX_NAMESAKES 64

typedef struct {
  const PvaLines *lines; /* may be NULL */
  PvaFrame frame;
  GPtrArray *endings; /* of the recorded path, the longest first */
  GHashTable *tried;
  PvaSourceText *found; /* the first that can be shown; replaced by the first that suits the report */
  GError *refusal;      /* of the first that cannot */
} Search;

char *pva_source_printable(const char *text, guint32 *n_lines) {
  GString *out = g_string_new("");
  text += g_str_has_prefix(text, "\xef\xbb\xbf") ? 3 : 0;
  for (*n_lines = 0; *text; ++*n_lines) {
    gsize length = strcspn(text, "\r\n");
    g_autofree char *line = g_strndup(text, MIN(length, MAX_LINE_BYTES));
    g_string_append(out, *n_lines ? "\n" : "");
    for (char *rest = line, *part; (part = strsep(&rest, "\t")); g_string_append(out, rest ? "\t" : ""))
      pva_append_printable(out, part);
    g_string_append(out, length > MAX_LINE_BYTES ? "…" : "");
    text += length + (g_str_has_prefix(text + length, "\r\n") ? 2 : text[length] != '\0');
  }
  /* GTK would end a line at a paragraph separator. */
  for (char *at = out->str; (at = strstr(at, "\u2029"));)
    at = mempcpy(at, "\ufffd", strlen("\ufffd"));
  return g_string_free(out, FALSE);
}

/* A device or a pipe is never opened, nor a file of the kernel's, which states no size. */
static char *read_text(const char *path, PvaStatus status, GError **error) {
  g_autofree char *name = g_filename_display_name(path);
  if (status.kind != PVA_FILE_REGULAR || status.bytes == 0) {
    pva_fail(error, PVA_ERROR_UNREADABLE, _("“%s” is empty, or is not a regular file."), name);
    return NULL;
  }
  g_autoptr(PvaFile) file = status.bytes <= PVA_MAX_SOURCE_BYTES ? pva_file_open_packed(path, error) : NULL;
  if (status.bytes > PVA_MAX_SOURCE_BYTES || (file && pva_file_size(file) > PVA_MAX_SOURCE_BYTES)) {
    pva_fail(error, PVA_ERROR_UNREADABLE, _("“%s” is larger than %s, and is not shown."), name,
             pva_short(PVA_UNIT_BYTES, PVA_MAX_SOURCE_BYTES).text);
    return NULL;
  }
  gsize length = 0;
  g_autofree char *text = file ? pva_file_read_all(file, &length, error) : NULL;
  if (text && strlen(text) < length) {
    pva_fail(error, PVA_ERROR_UNREADABLE, _("“%s” is not a text file."), name);
    return NULL;
  }
  return g_steal_pointer(&text);
}

/* "Model.forward" is written "forward". "<lambda>" and "operator()" are not written at all. */
static gboolean has_frame(const PvaSourceText *source, PvaFrame frame) {
  const char *name = frame.function ? frame.function : "";
  name = strrchr(name, '.') ? strrchr(name, '.') + 1 : name;
  gboolean is_written = strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_") == strlen(name);
  return frame.line <= source->n_lines && (!is_written || strstr(source->text, name));
}

static gboolean suits(const Search *search, const PvaSourceText *source) {
  for (guint32 i = 0; search->lines && i < search->lines->lines->len; i++) {
    PvaFrame frame = pva_lines_nth(search->lines, i)->at;
    if (g_strcmp0(frame.file, search->frame.file) == 0 && !has_frame(source, frame))
      return FALSE;
  }
  return has_frame(source, search->frame);
}

static gboolean is_done(const Search *search) {
  return (search->found && !search->found->is_another) || g_cancellable_is_cancelled(g_cancellable_get_current());
}

static void try_path(Search *search, const char *path) {
  PvaStatus status;
  if (is_done(search) || !g_hash_table_add(search->tried, g_strdup(path)) || pva_path_status(path, &status) != 0)
    return;
  g_autofree char *text = read_text(path, status, search->refusal ? NULL : &search->refusal);
  if (!text)
    return;
  g_autoptr(PvaSourceText) source = g_new0(PvaSourceText, 1);
  source->path = g_strdup(path);
  source->text = pva_source_printable(text, &source->n_lines);
  source->is_another = !suits(search, source);
  if (search->found && source->is_another)
    return;
  g_clear_pointer(&search->found, pva_source_text_free);
  search->found = g_steal_pointer(&source);
}

/* The more of the recorded path a file has, the likelier it is the one. */
static void try_folders(Search *search, const char *const *folders, guint n_folders) {
  for (guint e = 0; e < search->endings->len; e++)
    for (guint f = 0; f < n_folders; f++) {
      g_autofree char *path = g_build_filename(folders[f], search->endings->pdata[e], NULL);
      try_path(search, path);
    }
}

/* The files of that name at any depth, the shallowest first. Links to folders and hidden folders are not entered. */
static GPtrArray *list_namesakes(const char *top, const char *name) {
  GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_object_unref);
  guint n_entries = 0;
  g_ptr_array_add(folders, g_file_new_for_path(top));
  for (guint i = 0; i < folders->len && n_entries < MAX_SEARCHED_ENTRIES && found->len < MAX_NAMESAKES; i++) {
    g_autoptr(GFileEnumerator) entries =
        g_file_enumerate_children(folders->pdata[i], "standard::name,standard::type",
                                  G_FILE_QUERY_INFO_NOFOLLOW_SYMLINKS, g_cancellable_get_current(), NULL);
    GFileInfo *info;
    GFile *child;
    for (; entries && g_file_enumerator_iterate(entries, &info, &child, NULL, NULL) && info; n_entries++)
      if (g_file_info_get_file_type(info) == G_FILE_TYPE_DIRECTORY && *g_file_info_get_name(info) != '.')
        g_ptr_array_add(folders, g_object_ref(child));
      else if (g_str_equal(g_file_info_get_name(info), name))
        g_ptr_array_add(found, g_file_get_path(child));
  }
  return found;
}

static void search_below(Search *search, const char *folder) {
  if (is_done(search) || search->endings->len == 0 || pva_path_is_remote(folder))
    return;
  g_autoptr(GPtrArray) namesakes = list_namesakes(folder, search->endings->pdata[search->endings->len - 1]);
  for (guint e = 0; e < search->endings->len; e++) {
    g_autofree char *ending = g_strconcat("/", search->endings->pdata[e], NULL);
    for (guint i = 0; i < namesakes->len; i++)
      if (g_str_has_suffix(namesakes->pdata[i], ending))
        try_path(search, namesakes->pdata[i]);
  }
}

/* "/a/b/c.py" gives "a/b/c.py", "b/c.py" and "c.py". None leads out of the folder that it is put after. */
static GPtrArray *list_endings(const char *file) {
  GPtrArray *endings = g_ptr_array_new_with_free_func(g_free);
  g_auto(GStrv) names = g_strsplit_set(file, "/\\", -1);
  for (guint i = g_strv_length(names); i-- > 0 && !g_str_equal(names[i], "..") && endings->len < MAX_ENDING_NAMES;)
    if (*names[i] && !g_str_equal(names[i], "."))
      g_ptr_array_insert(endings, 0, g_build_filename(names[i], endings->len ? endings->pdata[0] : NULL, NULL));
  return endings;
}

/* The report's folder, and those above it, short of the root. */
static GPtrArray *list_folders_around(const char *path) {
  GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);
  char *folder = pva_path_kind(path) == PVA_FILE_FOLDER ? g_strdup(path) : g_path_get_dirname(path);
  g_ptr_array_add(folders, folder);
  while (folders->len <= MAX_FOLDERS_ABOVE) {
    const char *on_host = pva_path_is_remote(folder) ? remote_path_on_host(folder) : folder;
    if (strrchr(on_host, '/') == strchr(on_host, '/'))
      break;
    g_ptr_array_add(folders, folder = g_path_get_dirname(folder));
  }
  return folders;
}

static void try_recorded_path(Search *search, const char *report) {
  if (*search->frame.file != '/')
    return;
  g_autofree char *plain = g_canonicalize_filename(search->frame.file, "/");
  if (pva_path_is_remote(report)) {
    g_autofree char *path = g_strdup_printf("%.*s%s", (int)(remote_path_on_host(report) - report), report, plain);
    try_path(search, path);
  }
  try_path(search, plain);
}

static void search_everywhere(Search *search, const char *report, PvaSourceFolders folders) {
  g_autoptr(GPtrArray) around = list_folders_around(report);
  guint n_known = folders.known ? g_strv_length((char **)folders.known) : 0;
  if (folders.chosen) {
    try_folders(search, &folders.chosen, 1);
    search_below(search, folders.chosen);
  }
  try_folders(search, (const char *const *)around->pdata, 1);
  try_recorded_path(search, report);
  for (guint i = 0; i < n_known; i++)
    g_ptr_array_add(around, g_strdup(folders.known[i]));
  try_folders(search, (const char *const *)around->pdata, around->len);
  for (guint i = 0; i < n_known; i++)
    search_below(search, folders.known[i]);
}

/* A folder's own time changes with any file that is added to it, so that of the report's first file counts. */
static gboolean is_newer(const char *path, const PvaOverview *overview) {
  const char *report = overview->path;
  for (guint i = overview->files->len; pva_path_kind(overview->path) == PVA_FILE_FOLDER && i-- > 0;)
    if (g_array_index(overview->files, PvaSourceFile, i).path)
      report = g_array_index(overview->files, PvaSourceFile, i).path;
  gint64 written = pva_path_modified(report);
  return written > 0 && pva_path_modified(path) > written;
}

PvaSourceText *pva_source_text_new(PvaReport *report, PvaFrame frame, PvaSourceFolders folders, GError **error) {
  const PvaOverview *overview = pva_report_overview(report);
  guint n_outages = pva_path_count_outages(overview->path);
  g_autoptr(GPtrArray) endings = list_endings(frame.file);
  g_autoptr(GHashTable) tried = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  Search search = {pva_report_lines(report, NULL), frame, endings, tried};
  search_everywhere(&search, overview->path, folders);
  g_autoptr(PvaSourceText) found = search.found;
  g_autoptr(GError) refusal = search.refusal;
  if (g_cancellable_set_error_if_cancelled(g_cancellable_get_current(), error) ||
      (!found && !pva_path_check_outages(overview->path, n_outages, error)))
    return NULL;
  if (found)
    found->is_newer = is_newer(found->path, overview);
  else if (refusal)
    g_propagate_error(error, g_steal_pointer(&refusal));
  else
    pva_fail(error, PVA_ERROR_UNREADABLE,
             _("“%.1000s” is not beside the report, at that path, or in your source folders."), frame.file);
  return g_steal_pointer(&found);
}

void pva_source_text_free(PvaSourceText *source) {
  g_free(source->path);
  g_free(source->text);
  g_free(source);
}
