#include "pva/open/rerun.h"

#include <errno.h>
#include <stdatomic.h>
#include <sys/stat.h>

#include "pva/io/archive.h"
#include "pva/io/folder.h"
#include "pva/model/index.h"

/* A journal or a temporary profile means that the writer will go on, unless it was killed: so they only lengthen the
 * wait, by this factor. */
#define UNFINISHED_WAIT_FACTOR 30

static _Atomic gint64 quiet = (gint64)2 * G_USEC_PER_SEC;

void pva_rerun_set_quiet(gint64 microseconds) {
  quiet = microseconds;
}

static gboolean is_temporary(const char *path) {
  return g_pattern_match_simple("*/profile_????????.pop", path);
}

/* The file whose change means a rerun: the report's own, or the archive around it. */
static const char *main_path(PvaReport *report) {
  const PvaOverview *overview = pva_report_overview(report);
  return overview->archive ? pva_archive_outer_path(overview->archive) : overview->path;
}

/* A file that the report lacks is looked for beside it, since it may yet be written. */
static GPtrArray *list_files(PvaReport *report) {
  const PvaOverview *overview = pva_report_overview(report);
  g_autofree char *folder = g_path_get_dirname(overview->path);
  GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
  g_ptr_array_add(paths, g_strdup(main_path(report)));
  for (guint i = 0; !overview->archive && i < overview->files->len; i++) {
    const PvaSourceFile *file = &g_array_index(overview->files, PvaSourceFile, i);
    g_ptr_array_add(paths, file->path ? g_strdup(file->path) : g_build_filename(folder, file->role, NULL));
  }
  return paths;
}

GStrv pva_rerun_folders(PvaReport *report) {
  g_autoptr(GPtrArray) paths = list_files(report);
  GPtrArray *folders = g_ptr_array_new_null_terminated(1, NULL, TRUE);
  for (guint i = 0; i < paths->len; i++) {
    g_autofree char *folder = g_path_get_dirname(paths->pdata[i]);
    if (!g_ptr_array_find_with_equal_func(folders, folder, g_str_equal, NULL))
      g_ptr_array_add(folders, g_steal_pointer(&folder));
  }
  return (GStrv)g_ptr_array_free(folders, FALSE);
}

static char *digest_files(const GPtrArray *paths) {
  g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_MD5);
  for (guint i = 0; i < paths->len; i++) {
    PvaStatus status;
    pva_path_status(paths->pdata[i], &status);
    gint64 figures[] = {status.kind, status.bytes, status.modified};
    g_checksum_update(digest, (const guchar *)figures, sizeof figures);
  }
  return g_strdup(g_checksum_get_string(digest));
}

typedef struct {
  char digest[33];        /* of the files when the report was opened */
  atomic_bool is_renamed; /* its temporary file was gone at the last look */
} Version;

static gpointer load_version(PvaReport *report, GError **error) {
  g_autoptr(GPtrArray) paths = list_files(report);
  g_autofree char *digest = digest_files(paths);
  Version *version = g_new0(Version, 1);
  g_strlcpy(version->digest, digest, sizeof version->digest);
  /* If they changed while it was being opened, the report is out of date from the start. */
  const GPtrArray *sources = pva_report_sources(report);
  for (guint i = 0; i < sources->len; i++)
    if (!pva_file_check(sources->pdata[i], NULL))
      *version->digest = '\0';
  return version;
}

static const PvaPart version_part = {N_("Opening…"), load_version, g_free, .is_same_for_all_runs = TRUE};

void pva_rerun_prepare(PvaReport *report) {
  pva_report_get(report, &version_part, NULL);
}

char *pva_rerun_location(PvaReport *report) {
  const PvaOverview *overview = pva_report_overview(report);
  const Version *version = pva_report_peek(report, &version_part);
  return version->is_renamed ? g_path_get_dirname(overview->path) : g_strdup(overview->location);
}

/* Adds the files that a writer has only while it works. Returns whether it has one that is newer than the report. */
static gboolean add_traces_of_writer(const PvaFolder *folder, const char *report_path, GPtrArray *paths) {
  gboolean is_unfinished = FALSE;
  for (GStrv name = folder->names; *name; name++) {
    g_autofree char *path = g_build_filename(folder->path, *name, NULL);
    PvaStatus status;
    if (!is_temporary(path) && !g_str_has_suffix(path, ".pop-journal") && !g_str_has_suffix(path, ".pop-wal"))
      continue;
    is_unfinished |= pva_path_status(path, &status) == 0 && (is_temporary(path) || status.bytes > 0) &&
                     (!is_temporary(path) || status.modified >= pva_path_modified(report_path));
    g_ptr_array_add(paths, g_steal_pointer(&path));
  }
  return is_unfinished;
}

static gboolean process_writes(const char *process, const GPtrArray *targets) {
  g_autofree char *folder = g_build_filename("/proc", process, "fd", NULL);
  g_autoptr(GDir) descriptors = g_dir_open(folder, 0, NULL);
  for (const char *number; descriptors && (number = g_dir_read_name(descriptors));) {
    g_autofree char *link = g_build_filename(folder, number, NULL);
    struct stat status;
    /* The link's permissions tell how the file was opened. */
    g_autofree char *target =
        lstat(link, &status) == 0 && status.st_mode & S_IWUSR ? g_file_read_link(link, NULL) : NULL;
    for (guint i = 0; target && i < targets->len; i++)
      if (g_strcmp0(target, targets->pdata[i]) == 0)
        return TRUE;
  }
  return FALSE;
}

/* A program may be silent for minutes between compiling and running. Where it is the user's own, on this machine, we
 * can see that it still has a file open. */
static gboolean is_open_for_writing(const GPtrArray *paths) {
  if (pva_path_is_remote(paths->pdata[0]))
    return FALSE;
  g_autoptr(GPtrArray) targets = g_ptr_array_new_with_free_func(g_free);
  for (guint i = 0; i < paths->len; i++)
    g_ptr_array_add(targets, pva_path_follow(paths->pdata[i]));
  g_autoptr(GDir) processes = g_dir_open("/proc", 0, NULL);
  for (const char *name; processes && (name = g_dir_read_name(processes));)
    if (g_ascii_isdigit(*name) && process_writes(name, targets))
      return TRUE;
  return FALSE;
}

void pva_rerun_look(PvaRerun *rerun, PvaReport *report) {
  const char *path = main_path(report);
  guint n_outages = pva_path_count_outages(path);
  Version *opened = (Version *)pva_report_peek(report, &version_part);
  g_autoptr(PvaFolder) folder = pva_report_overview(report)->archive ? NULL : pva_folder_around(path);
  g_autoptr(GPtrArray) paths = list_files(report);
  g_autofree char *own_version = digest_files(paths);
  gboolean is_unfinished = folder && add_traces_of_writer(folder, path, paths);
  g_autofree char *version = digest_files(paths);
  opened->is_renamed = is_temporary(path) && pva_path_status(path, &(PvaStatus){0}) == ENOENT;
  g_autofree char *location = folder ? pva_rerun_location(report) : g_strdup(path);
  PvaStatus status;
  gboolean is_there = pva_path_status(location, &status) == 0 && (status.bytes > 0 || status.kind == PVA_FILE_FOLDER);
  if (pva_path_count_outages(path) != n_outages)
    return;
  gint64 now = g_get_monotonic_time();
  if (!g_str_equal(version, rerun->version)) {
    g_strlcpy(rerun->version, version, sizeof rerun->version);
    rerun->since = now;
  } else if (rerun->state == PVA_RERUN_FINISHED) {
    return;
  }
  gboolean is_quiet = now - rerun->since >= quiet * (is_unfinished ? UNFINISHED_WAIT_FACTOR : 1);
  if (g_str_equal(own_version, opened->digest))
    rerun->state = PVA_RERUN_NONE;
  else
    rerun->state = is_there && is_quiet && !is_open_for_writing(paths) ? PVA_RERUN_FINISHED : PVA_RERUN_WRITING;
}
