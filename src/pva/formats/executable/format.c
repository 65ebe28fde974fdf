#include "pva/formats/executable/format.h"

#include "pva/formats/executable/popef.h"
#include "pva/formats/executable/report.h"
#include "pva/formats/executable/tensorflow.h"
#include "pva/formats/executable/tiles.h"
#include "pva/formats/poplar/format.h"
#include "pva/io/path.h"
#include "pva/model/reader.h"

#define POPEF ".popef"
#define EXECUTABLE ".poplar_exec"
#define ENGINE ".xla_engine"
#define MIN_HASH_DIGITS 12
/* What TensorFlow of SDK 2.2 writes first. */
#define TENSORFLOW_MAGIC "nvda\xF0\x9F\x96\x95"
/* The table of segments of a PopEF header: one segment, of fewer than 256 words. */
#define IS_POPEF_START(word) ((word) != 0 && ((word) & ~(G_GUINT64_CONSTANT(0xff) << 32)) == 0)

static PvaFileRole recognise(const char *path) {
  g_autofree char *name = pva_path_plain_name(path);
  return g_str_has_suffix(name, POPEF) || g_str_has_suffix(name, EXECUTABLE) || g_str_has_suffix(name, ENGINE)
             ? PVA_ROLE_REPORT
             : PVA_ROLE_NONE;
}

/* The file that stands for an entry: of a pair, the .xla_engine. */
static char *entry_path(const PvaFolder *folder, const char *path) {
  g_autofree char *name = pva_path_plain_name(path);
  if (!g_str_has_suffix(name, ENGINE EXECUTABLE))
    return g_strdup(path);
  name[strlen(name) - strlen(EXECUTABLE)] = '\0';
  char *engine = pva_folder_find(folder, name);
  return engine ? engine : g_strdup(path);
}

/* The second file of a pair; NULL for any other entry, and where it is absent. */
static char *find_partner(const PvaFolder *folder, const char *path) {
  g_autofree char *name = pva_path_plain_name(path);
  g_autofree char *partner = g_strconcat(name, EXECUTABLE, NULL);
  return g_str_has_suffix(name, ENGINE) ? pva_folder_find(folder, partner) : NULL;
}

static gboolean read_pair(ExeDescription *description, const char *partner, GError **error) {
  g_autoptr(PvaFile) engine = g_steal_pointer(&description->file);
  if (!exe_read_tensorflow(description, engine, 0, pva_file_size(engine), error))
    return FALSE;
  if (!partner)
    return TRUE;
  description->file = pva_file_open(partner, error);
  description->end = description->file ? pva_file_size(description->file) : 0;
  return description->file != NULL;
}

static gboolean read_container(ExeDescription *description, gboolean is_popef, GError **error) {
  PvaFile *file = description->file;
  gint64 size = pva_file_size(file);
  guint64 words[2] = {0};
  if (pva_file_read(file, 0, words, sizeof words, error) < 0)
    return FALSE;
  if (size == 0)
    return pva_fail(error, PVA_ERROR_DAMAGED, _("“%s” is empty. Delete it, and compile again."), pva_file_name(file));
  if (is_popef || IS_POPEF_START(GUINT64_FROM_LE(words[0])))
    return exe_read_popef(description, error);
  description->end = size;
  if (memcmp(words, EXE_MAGIC, strlen(EXE_MAGIC)) == 0)
    return TRUE;
  gboolean has_magic = memcmp(words, TENSORFLOW_MAGIC, sizeof *words) == 0;
  gint64 start = has_magic ? 16 : 8;
  guint64 length = GUINT64_FROM_LE(words[has_magic]);
  if (start > size || length > (guint64)(size - start))
    return exe_fail_damaged(file, 0, error);
  description->offset = start + (gint64)length;
  return exe_read_tensorflow(description, file, start, description->offset, error);
}

static ExeDescription *describe(const PvaFolder *folder, const char *path, GError **error) {
  g_autoptr(ExeDescription) description = exe_description_new();
  g_autofree char *name = pva_path_plain_name(path);
  g_autofree char *partner = find_partner(folder, path);
  description->file = pva_file_open(path, error);
  gboolean is_read = description->file && (g_str_has_suffix(name, ENGINE)
                                               ? read_pair(description, partner, error)
                                               : read_container(description, g_str_has_suffix(name, POPEF), error));
  return is_read ? g_steal_pointer(&description) : NULL;
}

static int newest_first(gconstpointer a, gconstpointer b) {
  return PVA_COMPARE(pva_path_modified(*(char *const *)b), pva_path_modified(*(char *const *)a));
}

static void list(const PvaFolder *folder, GPtrArray *paths) {
  GPtrArray *found = g_ptr_array_new();
  for (GStrv name = folder->names; *name; name++) {
    g_autofree char *path = g_build_filename(folder->path, *name, NULL);
    g_autofree char *entry = recognise(path) == PVA_ROLE_REPORT ? entry_path(folder, path) : NULL;
    if (g_strcmp0(entry, path) == 0 && pva_path_kind(path) != PVA_FILE_FOLDER)
      g_ptr_array_add(found, g_steal_pointer(&path));
  }
  g_ptr_array_sort(found, newest_first);
  g_ptr_array_extend_and_steal(paths, found);
}

static gint64 size_of(const char *path) {
  PvaStatus status;
  return path && pva_path_status(path, &status) == 0 ? status.bytes : PVA_MISSING;
}

/* An entry that cannot be read is listed without its counts. */
static PvaCacheEntry make_entry(const PvaFolder *folder, const char *path, ExeDescription *open, gboolean is_open) {
  g_autoptr(ExeDescription) other = is_open ? NULL : describe(folder, path, NULL);
  const ExeDescription *description = is_open ? open : other;
  g_autofree char *partner = find_partner(folder, path);
  g_autofree char *hash = pva_path_plain_name(path);
  *(g_str_has_suffix(hash, ENGINE EXECUTABLE) ? g_strrstr(hash, ENGINE) : strrchr(hash, '.')) = '\0';
  return (PvaCacheEntry){pva_strings_keep_path(open->strings, path),
                         pva_strings_keep(open->strings, hash),
                         pva_path_modified(path),
                         pva_add(size_of(path), size_of(partner)),
                         description ? description->n_ipus : PVA_MISSING,
                         description ? description->n_replicas : PVA_MISSING,
                         is_open};
}

static gboolean is_sibling(const PvaOverview *overview, const char *path) {
  for (guint i = 0; i < overview->siblings->len; i++)
    if (g_str_equal(g_array_index(overview->siblings, PvaSibling, i).path, path))
      return TRUE;
  return FALSE;
}

/* Offers the folder's executables and profiles beside the open one. */
static void add_siblings(PvaReport *report, const PvaFolder *folder) {
  PvaOverview *overview = pva_report_edit_overview(report);
  g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
  list(folder, paths);
  pop_format.list(folder, paths);
  for (guint i = 0; paths->len > 1 && i < paths->len; i++) {
    const char *below = (const char *)paths->pdata[i] + strlen(folder->path);
    g_autofree char *title = g_filename_display_name(below + (*below == '/'));
    PvaSibling sibling = {pva_strings_keep(overview->strings, title),
                          pva_strings_keep_path(overview->strings, paths->pdata[i])};
    if (!is_sibling(overview, sibling.path))
      g_array_append_val(overview->siblings, sibling);
  }
}

static PvaReport *open_file(const PvaFolder *folder, const char *file, const PvaSelector *selector, GError **error) {
  g_autofree char *path = entry_path(folder, file);
  ExeDescription *description = describe(folder, path, error);
  if (!description)
    return NULL;
  g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(PvaCacheEntry));
  list(folder, paths);
  if (!g_ptr_array_find_with_equal_func(paths, path, g_str_equal, NULL))
    g_ptr_array_add(paths, g_strdup(path));
  for (guint i = 0; i < paths->len; i++) {
    PvaCacheEntry entry = make_entry(folder, paths->pdata[i], description, g_str_equal(paths->pdata[i], path));
    g_array_append_val(entries, entry);
  }
  PvaReport *report = exe_report_new(description, entries, error);
  if (report)
    add_siblings(report, folder);
  return report;
}

/* The newest that opens. If none does, the error is the newest's. */
static PvaReport *open_folder(const PvaFolder *folder, const PvaSelector *selector, GError **error) {
  g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GError) failure = NULL;
  list(folder, paths);
  for (guint i = 0; i < paths->len; i++) {
    PvaReport *report = open_file(folder, paths->pdata[i], selector, i == 0 ? &failure : NULL);
    if (report && failure)
      pva_report_warn_of(report, failure);
    if (report)
      return report;
  }
  if (failure)
    g_propagate_error(error, g_steal_pointer(&failure));
  return NULL;
}

const PvaFormat exe_format = {recognise, open_file, open_folder, list};

static PvaFileRole recognise_none(const char *path) {
  return PVA_ROLE_NONE;
}

static gboolean is_cache(const PvaFolder *folder) {
  for (GStrv name = folder->names; *name; name++)
    if (strspn(*name, "0123456789abcdef") >= MIN_HASH_DIGITS && recognise(*name) == PVA_ROLE_REPORT)
      return TRUE;
  return FALSE;
}

/* A profile in the folder itself was put there by the user, and so comes first. */
static PvaReport *open_cache(const PvaFolder *folder, const PvaSelector *selector, GError **error) {
  if (!is_cache(folder))
    return NULL;
  g_autofree char *profile = pva_folder_find(folder, "profile.pop");
  PvaReport *report = profile ? pop_format.open_folder(folder, selector, error) : open_folder(folder, selector, NULL);
  if (report && profile)
    add_siblings(report, folder);
  return report;
}

const PvaFormat exe_cache_format = {recognise_none, NULL, open_cache};
