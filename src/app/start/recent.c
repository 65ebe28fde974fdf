#include "app/start/recent.h"

#include <glib/gstdio.h>

#include "pva/base/loader.h"
#include "widgets/paint/figure.h"

#define FORMAT_VERSION 1
#define MAX_ENTRIES 30

static const char *const location_keys[] = {"location", "other"};
static GMutex changing;

static void free_recent(gpointer data) {
  TsRecent *recent = data;
  g_free(recent->locations[0]);
  g_free(recent->locations[1]);
  g_free(recent->title);
  g_free(recent->time_stamps);
  g_free(recent);
}

static char *store_path(void) {
  return g_build_filename(g_get_user_state_dir(), "tilescope", "recent.ini", NULL);
}

/* NULL for a file that is absent, damaged or of another version. */
static GKeyFile *load(const char *path) {
  g_autoptr(GKeyFile) file = g_key_file_new();
  gboolean is_ours = g_key_file_load_from_file(file, path, G_KEY_FILE_NONE, NULL) &&
                     g_key_file_get_integer(file, "Format", "version", NULL) == FORMAT_VERSION;
  return is_ours ? g_steal_pointer(&file) : NULL;
}

static char *read_text(GKeyFile *file, const char *group, const char *key) {
  char *text = g_key_file_get_string(file, group, key, NULL);
  return text ? text : g_strdup("");
}

GPtrArray *ts_recent_list(void) {
  g_autofree char *path = store_path();
  g_autoptr(GKeyFile) file = load(path);
  g_auto(GStrv) groups = file ? g_key_file_get_groups(file, NULL) : NULL;
  GPtrArray *list = g_ptr_array_new_with_free_func(free_recent);
  for (GStrv group = groups; group && *group; group++) {
    TsRecent *recent = g_new0(TsRecent, 1);
    for (guint side = 0; side < 2; side++) {
      g_autofree char *escaped = g_key_file_get_string(file, *group, location_keys[side], NULL);
      recent->locations[side] = g_uri_unescape_string(escaped, NULL);
    }
    recent->title = read_text(file, *group, "title");
    recent->time_stamps = read_text(file, *group, "time-stamps");
    recent->opened_epoch_seconds = g_key_file_get_int64(file, *group, "opened", NULL);
    if (recent->locations[0])
      g_ptr_array_add(list, recent);
    else
      free_recent(recent);
  }
  return list;
}

/* A list that cannot be written costs only the list. One that cannot be read is set aside, not overwritten. */
static void save(const GPtrArray *list) {
  g_autofree char *path = store_path();
  g_autofree char *folder = g_path_get_dirname(path);
  g_autofree char *aside = g_strdup_printf("%s.%" G_GINT64_FORMAT, path, g_get_real_time());
  g_autoptr(GKeyFile) old = load(path);
  g_autoptr(GKeyFile) file = g_key_file_new();
  if (!old)
    g_rename(path, aside);
  g_key_file_set_integer(file, "Format", "version", FORMAT_VERSION);
  for (guint i = 0; i < MIN(list->len, MAX_ENTRIES); i++) {
    const TsRecent *recent = list->pdata[i];
    g_autofree char *group = g_strdup_printf("Entry %u", i + 1);
    for (guint side = 0; side < 2 && recent->locations[side]; side++) {
      g_autofree char *escaped = g_uri_escape_string(recent->locations[side], "/:@", TRUE);
      g_key_file_set_string(file, group, location_keys[side], escaped);
    }
    g_key_file_set_string(file, group, "title", recent->title);
    g_key_file_set_string(file, group, "time-stamps", recent->time_stamps);
    g_key_file_set_int64(file, group, "opened", recent->opened_epoch_seconds);
  }
  gsize length;
  g_autofree char *text = g_key_file_to_data(file, &length, NULL);
  g_mkdir_with_parents(folder, 0700);
  g_file_set_contents_full(path, text, length, G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0600,
                           NULL);
}

static void remove_entry(GPtrArray *list, const char *location, const char *other) {
  for (guint i = list->len; i-- > 0;) {
    const TsRecent *recent = list->pdata[i];
    if (g_strcmp0(recent->locations[0], location) == 0 && g_strcmp0(recent->locations[1], other) == 0)
      g_ptr_array_remove_index(list, i);
  }
}

/* Of TsRecent. The loader takes its jobs in any order, so each takes the oldest of these. */
static GAsyncQueue *additions;

/* A pair is listed once, in the order that it had last. */
static gpointer add_oldest(gpointer slot, GCancellable *cancellable, GError **error) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&changing);
  TsRecent *recent = g_async_queue_try_pop(additions);
  g_autoptr(GPtrArray) list = ts_recent_list();
  remove_entry(list, recent->locations[0], recent->locations[1]);
  remove_entry(list, recent->locations[1], recent->locations[0]);
  g_ptr_array_insert(list, 0, recent);
  save(list);
  return slot;
}

/* Takes the texts. */
static void add(TsRecent recent) {
  static const PvaJob job = {add_oldest, NULL, g_free, NULL};
  PvaSlot *slot = g_memdup2(&(PvaSlot){.is_background = TRUE}, sizeof(PvaSlot));
  if (!additions)
    additions = g_async_queue_new();
  recent.opened_epoch_seconds = g_get_real_time() / G_USEC_PER_SEC;
  g_async_queue_push(additions, g_memdup2(&recent, sizeof recent));
  pva_ask(slot, &job, slot, NULL);
}

void ts_recent_add(PvaReport *a, PvaReport *b) {
  const PvaOverview *first = pva_report_overview(a);
  const PvaOverview *second = b ? pva_report_overview(b) : NULL;
  add((TsRecent){
      {g_strdup(first->location), second ? g_strdup(second->location) : NULL},
      ts_figure_caption(a, b),
      g_strjoin(" → ", first->time_stamp ? first->time_stamp : "", second ? second->time_stamp : NULL, NULL),
  });
}

void ts_recent_add_folder(const char *location) {
  add((TsRecent){{g_strdup(location)}, g_filename_display_basename(location), g_strdup("")});
}

void ts_recent_remove(const char *location, const char *other) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&changing);
  g_autoptr(GPtrArray) list = ts_recent_list();
  remove_entry(list, location, other);
  save(list);
}
