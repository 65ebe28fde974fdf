#include "pva/open/contents.h"

#include "pva/formats/chrome/format.h"
#include "pva/formats/events/capture.h"
#include "pva/formats/executable/format.h"
#include "pva/formats/poplar/format.h"
#include "pva/formats/poplar/reader.h"
#include "pva/formats/xla/catalog.h"
#include "pva/formats/xla/format.h"
#include "pva/io/path.h"
#include "pva/model/graph/serialized.h"

#define RANK_SEARCH_BYTES ((gsize)256 << 10)

static gboolean matches(const char *pattern, const char *text) {
  return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

static void add_file(PvaFolderContents *contents, const PvaFolder *files, const char *name) {
  g_ptr_array_add(contents->reports, g_build_filename(files->path, name, NULL));
}

static void find_poplar(PvaFolderContents *contents, const PvaFolder *files) {
  g_autofree char *finished = pva_folder_find(files, "profile.pop");
  pop_format.list(files, contents->reports);
  guint n_profiles = contents->reports->len;
  exe_format.list(files, contents->reports);
  contents->is_one_program = finished || contents->reports->len > n_profiles;
  for (guint i = 0; i < n_profiles; i++)
    contents->is_one_program |= pop_is_temporary(contents->reports->pdata[i]);
}

/* A profile's parts that are reports without it, in the order in which a folder opens them. */
static void find_poplar_part(PvaFolderContents *contents, const PvaFolder *files) {
  static const char *const names[] = {"profile.pop_cache", "archive.a", PVA_SERIALIZED_FILE};
  for (guint i = 0; i < G_N_ELEMENTS(names) && contents->reports->len == 0; i++) {
    char *path = pva_folder_find(files, names[i]);
    if (path)
      g_ptr_array_add(contents->reports, path);
  }
  contents->is_one_program = contents->reports->len > 0;
}

static void find_dump(PvaFolderContents *contents, const PvaFolder *files) {
  for (guint n = g_strv_length(files->names); n-- > 0 && contents->reports->len == 0;) {
    g_autofree char *name = pva_path_plain_name(files->names[n]);
    if (xla_names_module(name))
      add_file(contents, files, files->names[n]);
  }
  /* Texts and logs that a module was pasted into. */
  g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
  if (contents->reports->len == 0)
    xla_format.list_modules(files, names, contents->reports);
  contents->is_one_report = contents->is_one_program = contents->reports->len > 0;
}

static void find_captures(PvaFolderContents *contents, const PvaFolder *files) {
  g_autoptr(GPtrArray) captures = pva_capture_list(files);
  g_autofree char *folder = captures->len ? g_path_get_dirname(captures->pdata[0]) : NULL;
  if (!folder || g_str_equal(folder, files->path))
    return;
  g_ptr_array_extend_and_steal(contents->reports, g_steal_pointer(&captures));
  contents->is_log_folder = contents->is_one_report = contents->is_one_program = TRUE;
}

static void find_xplanes(PvaFolderContents *contents, const PvaFolder *files) {
  for (GStrv name = files->names; *name; name++)
    if (pva_names_xplane(*name))
      add_file(contents, files, *name);
  g_autoptr(GPtrArray) hosts = contents->reports->len > 1 ? pva_capture_open(contents->reports->pdata[0], NULL) : NULL;
  contents->is_one_report = contents->is_one_program = hosts && hosts->len > 1;
}

static gboolean is_of_further_rank(const char *path) {
  g_autoptr(PvaFile) file = pva_file_open(path, NULL);
  g_autofree char *head = g_malloc0(RANK_SEARCH_BYTES + 1);
  return file && pva_file_read(file, 0, head, RANK_SEARCH_BYTES, NULL) > 0 &&
         matches("\"distributedInfo\"\\s*:\\s*\\{[^{}]*?\"rank\"\\s*:\\s*[1-9]", head);
}

/* PyTorch names the captures in a log folder by their times. */
static void find_chrome_traces(PvaFolderContents *contents, const PvaFolder *files) {
  guint n_captures = 0;
  for (GStrv name = files->names; *name; name++) {
    g_autofree char *path = g_build_filename(files->path, *name, NULL);
    if (chrome_format.recognise(path) != PVA_ROLE_REPORT)
      continue;
    n_captures += matches("\\.\\d{10,}\\.pt\\.trace\\.json", *name);
    add_file(contents, files, *name);
  }
  for (guint i = 0; contents->reports->len > 1 && i < contents->reports->len && !contents->is_one_report; i++)
    contents->is_one_report = is_of_further_rank(contents->reports->pdata[i]);
  contents->is_one_program = contents->is_one_report || (n_captures > 0 && n_captures == contents->reports->len);
}

static char *find_remainder(const PvaFolder *files) {
  for (GStrv name = files->names; *name; name++)
    if (pop_legacy_format.recognise(*name) != PVA_ROLE_NONE)
      return g_build_filename(files->path, *name, NULL);
  return pva_folder_find(files, "debug.cbor");
}

static gboolean is_archive_name(const char *name) {
  g_autofree char *plain = pva_path_plain_name(name);
  const char *ending = strrchr(plain, '.');
  return ending && g_strv_contains((const char *[]){".zip", ".tar", ".tgz", ".txz", NULL}, ending);
}

/* What a dump or a log folder keeps in these is part of it. */
static gboolean is_part(const PvaFolderContents *contents, const char *name) {
  return contents->is_one_report && (g_str_equal(name, "plugins") || xla_module_number(name) != PVA_MISSING);
}

PvaFolderContents *pva_folder_contents_new(const PvaFolder *folder) {
  /* In the order of the table of formats. */
  static void (*const finders[])(PvaFolderContents *, const PvaFolder *) = {
      find_poplar, find_poplar_part, find_dump, find_captures, find_xplanes, find_chrome_traces};
  static const char *const ignored[] = {"lost+found", "__MACOSX", NULL};
  PvaFolderContents *contents = g_new0(PvaFolderContents, 1);
  contents->reports = g_ptr_array_new_with_free_func(g_free);
  contents->folders = g_ptr_array_new_with_free_func(g_free);
  contents->archives = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GPtrArray) file_names = g_ptr_array_new();
  g_autoptr(GPtrArray) folder_names = g_ptr_array_new();
  for (GStrv name = folder->names; *name; name++) {
    g_autofree char *path = g_build_filename(folder->path, *name, NULL);
    PvaFileKind kind = pva_path_kind(path);
    if (**name == '.' || kind == PVA_FILE_SPECIAL || g_strv_contains(ignored, *name))
      continue;
    g_ptr_array_add(kind == PVA_FILE_FOLDER ? folder_names : file_names, *name);
    if (kind != PVA_FILE_FOLDER && is_archive_name(*name))
      g_ptr_array_add(contents->archives, g_steal_pointer(&path));
  }
  g_ptr_array_add(file_names, NULL);
  const PvaFolder files = {folder->path, (GStrv)file_names->pdata};
  for (guint i = 0; i < G_N_ELEMENTS(finders) && contents->reports->len == 0; i++)
    finders[i](contents, &files);
  contents->remainder = find_remainder(&files);
  for (guint i = 0; i < folder_names->len; i++)
    if (!is_part(contents, folder_names->pdata[i]))
      g_ptr_array_add(contents->folders, g_build_filename(folder->path, folder_names->pdata[i], NULL));
  return contents;
}

guint pva_folder_count_engines(const PvaFolder *folder) {
  g_autoptr(GPtrArray) profiles = g_ptr_array_new_with_free_func(g_free);
  pop_format.list(folder, profiles);
  return profiles->len;
}

void pva_folder_contents_free(PvaFolderContents *contents) {
  g_ptr_array_unref(contents->reports);
  g_ptr_array_unref(contents->folders);
  g_ptr_array_unref(contents->archives);
  g_free(contents->remainder);
  g_free(contents);
}
