#include "pva/io/cache/cache.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdatomic.h>
#include <sys/mman.h>

#define SUFFIX ".index"

typedef struct {
  char *path;
  gint64 bytes;
  double used;
} Entry;

static _Atomic gint64 limit = PVA_CACHE_DEFAULT_LIMIT;

void pva_cache_set_limit(gint64 bytes) {
  atomic_store(&limit, MAX(bytes, 0));
}

gint64 pva_cache_limit(void) {
  const char *setting = g_getenv("TILESCOPE_CACHE_MB");
  gint64 megabytes;
  if (setting && g_ascii_string_to_signed(setting, 10, 0, G_MAXINT32, &megabytes, NULL))
    return megabytes << 20;
  return atomic_load(&limit);
}

static char *folder_path(void) {
  return g_build_filename(g_get_user_cache_dir(), "tilescope", "indexes", NULL);
}

char *pva_cache_path(const char *key) {
  g_autofree char *folder = folder_path();
  g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, key, -1);
  return g_strdup_printf("%s/%.32s" SUFFIX, folder, digest);
}

int pva_cache_create_draft(const char *path, char **draft) {
  g_autofree char *folder = folder_path();
  g_autofree char *name = g_strconcat(path, ".XXXXXX", NULL);
  int fd = g_mkdir_with_parents(folder, 0700) == 0 ? g_mkstemp_full(name, O_RDWR | O_CLOEXEC, 0600) : -1;
  *draft = fd < 0 ? NULL : g_steal_pointer(&name);
  return fd;
}

int pva_cache_create_scratch(gboolean is_small) {
  g_autofree char *path = pva_cache_path("scratch");
  g_autofree char *draft = NULL;
  int fd = is_small ? -1 : pva_cache_create_draft(path, &draft);
  if (fd < 0)
    return memfd_create("scratch", MFD_CLOEXEC);
  g_unlink(draft);
  return fd;
}

static void clear_entry(gpointer entry) {
  g_free(((Entry *)entry)->path);
}

static int oldest_first(gconstpointer a, gconstpointer b) {
  return PVA_COMPARE(((const Entry *)a)->used, ((const Entry *)b)->used);
}

/* Includes what a killed writer left half written. */
static GArray *list_entries(gint64 *total) {
  GArray *entries = g_array_new(FALSE, FALSE, sizeof(Entry));
  g_array_set_clear_func(entries, clear_entry);
  g_autofree char *folder = folder_path();
  g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
  *total = 0;
  for (const char *name; dir && (name = g_dir_read_name(dir));) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    GStatBuf status;
    if (!strstr(name, SUFFIX) || g_lstat(path, &status) != 0 || !S_ISREG(status.st_mode))
      continue;
    /* The copy of a remote file is sparse. */
    gint64 bytes = MIN(status.st_size, (gint64)status.st_blocks * 512);
    Entry entry = {g_steal_pointer(&path), bytes, status.st_mtim.tv_sec + status.st_mtim.tv_nsec * 1e-9};
    g_array_append_val(entries, entry);
    *total += entry.bytes;
  }
  g_array_sort(entries, oldest_first);
  return entries;
}

static gint64 shrink_to(gint64 bytes) {
  gint64 total;
  gint64 freed = 0;
  g_autoptr(GArray) entries = list_entries(&total);
  for (guint i = 0; i < entries->len && total - freed > bytes; i++)
    if (g_unlink(g_array_index(entries, Entry, i).path) == 0)
      freed += g_array_index(entries, Entry, i).bytes;
  return freed;
}

void pva_cache_trim(void) {
  shrink_to(pva_cache_limit());
}

gint64 pva_cache_clear(void) {
  return shrink_to(-1);
}
