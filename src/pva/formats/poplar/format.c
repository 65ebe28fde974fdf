#include "pva/formats/poplar/format.h"

#include <ar.h>

#include "pva/formats/poplar/archive/archive.h"
#include "pva/formats/poplar/debug/alone.h"
#include "pva/formats/poplar/engines.h"
#include "pva/formats/poplar/profile/profile.h"
#include "pva/formats/poplar/reader.h"
#include "pva/formats/poplar/serialized/serialized.h"
#include "pva/formats/poplar/trace/trace.h"
#include "pva/io/path.h"
#include "pva/model/trace/records.h"

typedef enum { OTHER, PROFILE, JOURNAL, CACHE, ARCHIVE, SHARED } Kind;

static const char *const legacy_names[] = {"graph.json", "execution.json", "graph.cbor", "execution.cbor", NULL};

static gboolean is_empty(const char *path) {
  g_autoptr(PvaFile) file = pva_file_open(path, NULL);
  return file && pva_file_size(file) == 0;
}

static Kind kind_of(const char *path) {
  static const struct {
    const char *pattern;
    Kind kind;
  } names[] = {
      {"*.pop", PROFILE},         {"*.pop-journal", JOURNAL},  {"*.pop-wal", JOURNAL},        {"*.pop-shm", JOURNAL},
      {"*.pop_cache", CACHE},     {"archive.a", ARCHIVE},      {"debug.cbor", SHARED},        {"app.json", SHARED},
      {"framework.json", SHARED}, {"frameworks.json", SHARED}, {PVA_SERIALIZED_FILE, SHARED},
  };
  g_autofree char *name = pva_path_plain_name(path);
  for (guint i = 0; i < G_N_ELEMENTS(names); i++)
    if (g_pattern_match_simple(names[i].pattern, name))
      return names[i].kind;
  /* Programs that were written for the old formats leave these empty beside the profile. */
  if (g_strv_contains(legacy_names, name) && is_empty(path))
    return SHARED;
  return pva_file_starts_with(path, "SQLite format 3") ? PROFILE : pva_file_starts_with(path, ARMAG) ? ARCHIVE : OTHER;
}

static PvaFileRole recognise(const char *path) {
  Kind kind = kind_of(path);
  return kind == OTHER ? PVA_ROLE_NONE : kind == SHARED ? PVA_ROLE_COMPANION : PVA_ROLE_REPORT;
}

static PvaReport *open_folder(const PvaFolder *folder, const PvaSelector *selector, GError **error) {
  GError *failure = NULL;
  PvaReport *report = pop_open_folder(folder, &failure);
  if (failure)
    g_propagate_error(error, failure);
  if (report || failure)
    return report;
  g_autofree char *cache = pva_folder_find(folder, "profile.pop_cache");
  g_autofree char *archive = pva_folder_find(folder, "archive.a");
  return cache ? pop_cache_open(cache, error) : archive ? pop_archive_open(archive, error) : NULL;
}

static PvaReport *open_folder_or_graph(const PvaFolder *folder, const PvaSelector *selector, GError **error) {
  GError *failure = NULL;
  PvaReport *report = open_folder(folder, selector, &failure);
  g_autofree char *graph = report || failure ? NULL : pva_folder_find(folder, PVA_SERIALIZED_FILE);
  if (failure)
    g_propagate_error(error, failure);
  return graph ? pop_serialized_open(graph, error) : report;
}

/* With the profile beside it, if that opens. */
static PvaReport *open_graph(const PvaFolder *folder, const char *path, GError **error) {
  g_autoptr(PvaReport) profile = pop_open_folder(folder, NULL);
  g_autofree char *beside = profile ? g_path_get_dirname(pva_report_overview(profile)->path) : NULL;
  if (profile && pva_report_has_serialized(profile) && g_str_equal(beside, folder->path))
    return g_steal_pointer(&profile);
  return pop_serialized_open(path, error);
}

/* The profile that a journal or a cache is named after, or NULL. */
static char *find_named_profile(const PvaFolder *folder, const char *path) {
  g_autofree char *name = pva_path_plain_name(path);
  g_strrstr(name, ".pop")[strlen(".pop")] = '\0';
  return pva_folder_find(folder, name);
}

/* For a file that is a report by itself, but holds less than the profile that it came with. Takes both reports;
 * `profile` may be NULL. */
static PvaReport *prefer_profile(PvaReport *alone, PvaReport *profile, gboolean (*matches)(PvaReport *, PvaReport *)) {
  gboolean is_match = profile && matches(alone, profile);
  if (profile && !is_match)
    pva_report_warn(alone, _("“%s” does not match the profile beside it, so it is shown alone."),
                    pva_report_overview(alone)->path);
  pva_report_unref(is_match ? alone : profile);
  return is_match ? profile : alone;
}

static PvaReport *open_cache(const PvaFolder *folder, const char *path, GError **error) {
  g_autofree char *profile = find_named_profile(folder, path);
  g_autoptr(GError) failure = NULL;
  PvaReport *cache = pop_cache_open(path, &failure);
  if (cache)
    return prefer_profile(cache, profile ? pop_profile_open(profile, NULL, NULL) : NULL, pop_cache_matches);
  if (profile && g_error_matches(failure, PVA_ERROR, PVA_ERROR_NOT_RECORDED))
    return pop_profile_open(profile, NULL, error);
  g_propagate_error(error, g_steal_pointer(&failure));
  return NULL;
}

static PvaReport *open_archive(const PvaFolder *folder, const char *path, GError **error) {
  g_autofree char *name = pva_path_plain_name(path);
  PvaReport *archive = pop_archive_open(path, error);
  if (!archive || !g_str_equal(name, "archive.a"))
    return archive;
  return prefer_profile(archive, pop_open_folder(folder, NULL), pop_archive_matches);
}

static PvaReport *open_file(const PvaFolder *folder, const char *path, const PvaSelector *selector, GError **error) {
  Kind kind = kind_of(path);
  g_autofree char *file_name = pva_path_plain_name(path);
  if (g_str_equal(file_name, PVA_SERIALIZED_FILE))
    return open_graph(folder, path, error);
  if (kind == PROFILE)
    return pop_profile_open(path, NULL, error);
  if (kind == CACHE || kind == ARCHIVE)
    return (kind == CACHE ? open_cache : open_archive)(folder, path, error);
  g_autofree char *profile = kind == JOURNAL ? find_named_profile(folder, path) : NULL;
  GError *failure = NULL;
  PvaReport *report = profile          ? pop_profile_open(profile, NULL, &failure)
                      : kind == SHARED ? open_folder(folder, selector, &failure)
                                       : NULL;
  g_autofree char *plain_name = pva_path_plain_name(path);
  if (!report && !failure && g_str_equal(plain_name, "debug.cbor"))
    return pop_debug_open(path, error);
  g_autofree char *name = g_filename_display_name(path);
  if (failure)
    g_propagate_error(error, failure);
  else if (!report)
    pva_fail(error, PVA_ERROR_NOT_A_REPORT,
             _("“%s” is not a report by itself, and its profile.pop is not beside it. Copy the whole folder."), name);
  return report;
}

const PvaFormat pop_format = {recognise, open_file, open_folder_or_graph, pop_list_profiles};

PvaReport *pop_reopen_with_debug(PvaReport *report, const char *debug_path, GError **error) {
  const PvaOverview *overview = pva_report_overview(report);
  if (pva_report_records(report, NULL))
    return pop_profile_open(overview->path, debug_path, error);
  g_autofree char *name = g_filename_display_name(overview->path);
  pva_fail(error, PVA_ERROR_USAGE, _("“%s” is not a profile.pop, so it takes no debug.cbor. Open it alone."), name);
  return NULL;
}

static PvaFileRole recognise_legacy(const char *path) {
  g_autofree char *name = pva_path_plain_name(path);
  return g_strv_contains(legacy_names, name) ? PVA_ROLE_REPORT : PVA_ROLE_NONE;
}

static PvaReport *refuse_legacy_file(const PvaFolder *folder, const char *path, const PvaSelector *selector,
                                     GError **error) {
  g_autofree char *name = g_filename_display_name(path);
  pva_fail(error, PVA_ERROR_NOT_A_REPORT,
           _("“%s” is in the old JSON or CBOR profile format, which Tilescope does not read. Profile again with Poplar "
             "SDK 2.0 or later, which writes profile.pop."),
           name);
  return NULL;
}

static PvaReport *refuse_legacy_folder(const PvaFolder *folder, const PvaSelector *selector, GError **error) {
  for (const char *const *name = legacy_names; *name; name++) {
    g_autofree char *path = pva_folder_find(folder, *name);
    if (path && !is_empty(path))
      return refuse_legacy_file(folder, path, selector, error);
  }
  return NULL;
}

const PvaFormat pop_legacy_format = {recognise_legacy, refuse_legacy_file, refuse_legacy_folder};
