#include "pva/open/sweep.h"

#include "pva/base/loader.h"
#include "pva/open/contents.h"
#include "pva/open/formats.h"
#include "pva/open/location.h"

typedef struct {
  const PvaLocation *location;
  GPtrArray *found;
  GHashTable *ancestors; /* the real paths of the folders above, so that no link leads in a circle */
  guint n_folders;
  guint n_files;
} Search;

/* `dated` is the file whose time is the report's. */
static void add(Search *search, const char *path, const char *dated) {
  const char *top = search->location->folder->path;
  const char *below = g_str_has_prefix(path, top) ? path + strlen(top) : "";
  g_autofree char *own = g_path_get_basename(*below ? path : search->location->path);
  PvaFound *found = pva_found_new(*below ? below + (*below == '/') : own, *below ? path : search->location->path,
                                  search->location->extracted);
  found->modified = pva_path_modified(dated);
  g_ptr_array_add(search->found, found);
}

static void add_own(Search *search, const PvaFolder *folder, const PvaFolderContents *contents, gboolean has_below) {
  const GPtrArray *reports = contents->reports;
  if (reports->len == 0 && contents->remainder && !has_below)
    add(search, folder->path, contents->remainder);
  if (contents->is_log_folder && folder == search->location->folder && reports->len > 1) {
    for (guint i = 0; i < reports->len; i++) {
      g_autofree char *capture = g_path_get_dirname(reports->pdata[i]);
      add(search, g_str_equal(capture, folder->path) ? reports->pdata[i] : capture, reports->pdata[i]);
    }
  } else if (contents->is_one_report) {
    add(search, has_below && pva_folder_count_engines(folder) > 0 ? reports->pdata[0] : folder->path,
        reports->pdata[0]);
  } else {
    for (guint i = 0; i < reports->len; i++)
      add(search, reports->len == 1 && !has_below ? folder->path : reports->pdata[i], reports->pdata[i]);
  }
}

static gboolean count(Search *search, const PvaFolder *folder, GError **error) {
  search->n_files += g_strv_length(folder->names);
  if (++search->n_folders <= PVA_MAX_SWEEP_FOLDERS && search->n_files <= PVA_MAX_SWEEP_FILES)
    return pva_loader_advance(0, error);
  g_autofree char *name = g_filename_display_name(search->location->path);
  return pva_fail(error, PVA_ERROR_LIMIT,
                  _("“%s” holds more than 20,000 folders or a million files, which is too many to search for reports. "
                    "Name a folder further down."),
                  name);
}

static gboolean search_folder(Search *search, const PvaFolder *folder, const PvaFolderContents *contents,
                              GError **error);

/* One that cannot be listed may hide a report, so it is listed as one, which then says why it does not open. */
static gboolean search_subfolder(Search *search, const char *path, GError **error) {
  g_autoptr(PvaFolder) folder = pva_folder_new(path, NULL);
  if (!folder) {
    add(search, path, path);
    return TRUE;
  }
  if (!count(search, folder, error))
    return FALSE;
  g_autoptr(PvaFolderContents) contents = pva_folder_contents_new(folder);
  return search_folder(search, folder, contents, error);
}

static gboolean search_folder(Search *search, const PvaFolder *folder, const PvaFolderContents *contents,
                              GError **error) {
  gboolean is_packed = search->location->archive != NULL;
  g_autofree char *real = is_packed ? NULL : pva_path_follow(folder->path);
  if (real && g_hash_table_contains(search->ancestors, real))
    return TRUE;
  if (real)
    g_hash_table_add(search->ancestors, g_strdup(real));
  guint n_before = search->found->len;
  for (guint i = 0; i < contents->folders->len; i++)
    if (!search_subfolder(search, contents->folders->pdata[i], error))
      return FALSE;
  if (real)
    g_hash_table_remove(search->ancestors, real);
  gboolean has_below = search->found->len > n_before;
  /* An archive beside a report is more likely its checkpoint or its data. */
  gboolean takes_archives =
      folder == search->location->folder ? !contents->is_one_program : contents->reports->len == 0 && !has_below;
  for (guint i = 0; takes_archives && i < contents->archives->len; i++)
    add(search, contents->archives->pdata[i], contents->archives->pdata[i]);
  add_own(search, folder, contents, search->found->len > n_before);
  return TRUE;
}

/* Engines share a debug.cbor, or have the names that the frameworks give them. */
static gboolean are_engines(const PvaFolder *folder, const GPtrArray *found) {
  g_autofree char *debug = pva_folder_find(folder, "debug.cbor");
  for (guint i = 0; !debug && i < found->len; i++)
    if (!g_regex_match_simple("^(training|inference|tf_report_[^/]*)(/[^/]*\\.pop)?$",
                              ((PvaFound *)found->pdata[i])->name, 0, 0))
      return FALSE;
  return pva_folder_count_engines(folder) > 0;
}

static int by_name(gconstpointer a, gconstpointer b) {
  return pva_text_compare((*(PvaFound *const *)a)->name, (*(PvaFound *const *)b)->name);
}

/* NULL without an error where `skips_programs` applies. */
static GPtrArray *search_location(const PvaLocation *location, gboolean skips_programs, GError **error) {
  g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func((GDestroyNotify)pva_found_free);
  g_autoptr(GHashTable) ancestors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  Search search = {location, found, ancestors};
  PvaFileRole role = PVA_ROLE_NONE;
  if (location->file && !skips_programs)
    pva_format_of(location->file, &role);
  if (location->file && role != PVA_ROLE_COMPANION) {
    add(&search, location->folder->path, location->file);
    return skips_programs ? NULL : g_steal_pointer(&found);
  }
  g_autoptr(PvaFolderContents) contents = pva_folder_contents_new(location->folder);
  if ((skips_programs && contents->is_one_program) || !count(&search, location->folder, error) ||
      !search_folder(&search, location->folder, contents, error))
    return NULL;
  if (found->len == 0) {
    g_autofree char *name = g_filename_display_name(location->path);
    pva_fail(error, PVA_ERROR_NOT_A_REPORT, _("There is no report in “%s” or below it."), name);
    return NULL;
  }
  g_ptr_array_sort(found, by_name);
  return skips_programs && are_engines(location->folder, found) ? NULL : g_steal_pointer(&found);
}

/* `*location` gets what was searched, which keeps its archive extracted. */
static GPtrArray *find(const char *typed, gboolean skips_programs, PvaLocation **location, GError **error) {
  g_auto(PvaSelector) selector = {0};
  g_autofree char *unselected = pva_selector_split(typed, &selector);
  g_autofree char *path = pva_path_resolve(unselected, error);
  if (!path)
    return NULL;
  guint n_outages = pva_path_count_outages(path);
  g_autoptr(GError) failure = NULL;
  *location = pva_location_new(path, &failure);
  g_autoptr(GPtrArray) found = *location ? search_location(*location, skips_programs, &failure) : NULL;
  if (found)
    pva_found_select(found, selector);
  return pva_check_opening(path, n_outages, &failure, error) ? g_steal_pointer(&found) : NULL;
}

GPtrArray *pva_sweep_find(const char *location, GError **error) {
  g_autoptr(PvaLocation) searched = NULL;
  return find(location, FALSE, &searched, error);
}

static gboolean is_error(const GError *error, PvaError code) {
  return g_error_matches(error, PVA_ERROR, (int)code);
}

gboolean pva_open_report_or_sweep(const char *location, gboolean prefers_report, PvaOpened *opened, GError **error) {
  g_autoptr(PvaLocation) searched = NULL;
  g_autoptr(GError) search_failure = NULL;
  g_autoptr(GError) failure = NULL;
  g_autoptr(GPtrArray) found = find(location, TRUE, &searched, &search_failure);
  gboolean is_too_large = searched && is_error(search_failure, PVA_ERROR_LIMIT);
  gboolean may_be_report =
      searched && (!search_failure || is_too_large || is_error(search_failure, PVA_ERROR_NOT_A_REPORT));
  gboolean is_sweep = found && found->len > 1;
  if (may_be_report && (!is_sweep || prefers_report))
    opened->report = (opened->allows_preview ? pva_report_open_or_preview
                                             : pva_report_open)(location, &opened->was_chosen, &failure);
  /* The one report may lie too deep for the folder to stand for it. */
  if (found && !is_sweep && is_error(failure, PVA_ERROR_NOT_A_REPORT)) {
    g_clear_error(&failure);
    opened->report = pva_report_open(((PvaFound *)found->pdata[0])->path, NULL, &failure);
  }
  if (!opened->report && !is_sweep) {
    gboolean is_of_search = !failure || (is_too_large && is_error(failure, PVA_ERROR_NOT_A_REPORT));
    g_propagate_error(error, is_of_search ? g_steal_pointer(&search_failure) : g_steal_pointer(&failure));
    return FALSE;
  }
  opened->was_chosen |= opened->report && is_sweep;
  opened->found = opened->report ? NULL : g_steal_pointer(&found);
  if (searched && (opened->found || opened->was_chosen)) {
    g_auto(PvaSelector) selector = {0};
    g_free(pva_selector_split(location, &selector));
    opened->folder = pva_selector_join(searched->file ? searched->folder->path : searched->path, selector);
  }
  return TRUE;
}
