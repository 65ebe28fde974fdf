#include <malloc.h>

#include "pva/base/loader.h"
#include "pva/io/output.h"
#include "pva/io/path.h"
#include "pva/model/index.h"
#include "pva/model/reader.h"

#define MAX_WARNINGS 50

typedef struct {
  const PvaPart *part;
  char *key;
  GThread *loader; /* while it is being loaded */
  double fraction;
  gpointer value;
  GError *error;
} Entry;

struct PvaReport {
  const PvaReader *reader;
  gpointer state;
  PvaOverview overview;
  GPtrArray *sources;
  GMutex lock; /* for all below; never held while loading */
  GCond loaded;
  GPtrArray *entries;
  GPtrArray *cancellables; /* the last is current; the others may still be in a loader's hands */
  GPtrArray *warnings;
  guint n_troubles;
};

static void free_entry(gpointer data) {
  Entry *entry = data;
  if (entry->value)
    entry->part->free(entry->value);
  g_clear_error(&entry->error);
  g_free(entry->key);
  g_free(entry);
}

PvaReport *pva_report_new(const PvaReader *reader, gpointer state) {
  PvaReport *report = g_atomic_rc_box_new0(PvaReport);
  report->reader = reader;
  report->state = state;
  pva_overview_init(&report->overview);
  report->sources = g_ptr_array_new_with_free_func((GDestroyNotify)pva_file_unref);
  g_mutex_init(&report->lock);
  g_cond_init(&report->loaded);
  report->entries = g_ptr_array_new_with_free_func(free_entry);
  report->cancellables = g_ptr_array_new_with_free_func(g_object_unref);
  report->warnings = g_ptr_array_new_null_terminated(1, g_free, TRUE);
  g_ptr_array_add(report->cancellables, g_cancellable_new());
  return report;
}

PvaReport *pva_report_ref(PvaReport *report) {
  return report ? g_atomic_rc_box_acquire(report) : NULL;
}

static void clear(gpointer data) {
  PvaReport *report = data;
  pva_output_release(report);
  g_ptr_array_unref(report->entries);
  report->reader->free_state(report->state);
  pva_overview_clear(&report->overview);
  g_ptr_array_unref(report->sources);
  g_ptr_array_unref(report->cancellables);
  g_ptr_array_unref(report->warnings);
  g_mutex_clear(&report->lock);
  g_cond_clear(&report->loaded);
  /* Otherwise each thread keeps what was freed of the parts that it read, and the next report comes on top. */
  malloc_trim(0);
}

void pva_report_unref(PvaReport *report) {
  if (report)
    g_atomic_rc_box_release_full(report, clear);
}

const PvaOverview *pva_report_overview(const PvaReport *report) {
  return &report->overview;
}

PvaOverview *pva_report_edit_overview(PvaReport *report) {
  return &report->overview;
}

const PvaReader *pva_report_reader(const PvaReport *report) {
  return report->reader;
}

gpointer pva_report_state(const PvaReport *report) {
  return report->state;
}

void pva_report_add_source(PvaReport *report, PvaFile *file) {
  g_ptr_array_add(report->sources, pva_file_ref(file));
}

const GPtrArray *pva_report_sources(const PvaReport *report) {
  return report->sources;
}

gboolean pva_report_has(const PvaReport *report, guint features) {
  return (report->overview.features & features) == features;
}

gboolean pva_report_require(const PvaReport *report, PvaFeature feature, GError **error) {
  if (pva_report_has(report, feature))
    return TRUE;
  const char *reason = report->overview.absences[g_bit_nth_lsf(feature, -1)];
  return pva_fail(error, PVA_ERROR_NOT_RECORDED, "%s", reason ? reason : _("This kind of report does not hold that."));
}

static Entry *find_entry(PvaReport *report, const PvaPart *part, const char *key) {
  for (guint i = 0; i < report->entries->len; i++) {
    Entry *entry = report->entries->pdata[i];
    if (entry->part == part && g_strcmp0(entry->key, key) == 0)
      return entry;
  }
  Entry *entry = g_memdup2(&(Entry){part, g_strdup(key)}, sizeof *entry);
  g_ptr_array_add(report->entries, entry);
  return entry;
}

static GCancellable *current_cancellable(PvaReport *report) {
  return report->cancellables->pdata[report->cancellables->len - 1];
}

static void wake_waiters(GCancellable *cancellable, PvaReport *report) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&report->lock);
  g_cond_broadcast(&report->loaded);
}

/* Called with the lock held, which it releases meanwhile. */
static void wait_for_load(PvaReport *report, const Entry *entry, GCancellable *cancellable) {
  g_mutex_unlock(&report->lock);
  gulong handler = cancellable ? g_cancellable_connect(cancellable, G_CALLBACK(wake_waiters), report, NULL) : 0;
  pva_loader_begin_blocking();
  g_mutex_lock(&report->lock);
  while (entry->loader && !g_cancellable_is_cancelled(cancellable))
    g_cond_wait(&report->loaded, &report->lock);
  g_mutex_unlock(&report->lock);
  pva_loader_end_blocking();
  g_cancellable_disconnect(cancellable, handler);
  g_mutex_lock(&report->lock);
}

/* Under the report's cancellable, so that dropping one question cannot leave a hole in a part that others share. */
static gpointer load(PvaReport *report, const Entry *entry, GCancellable *cancellable, GError **error) {
  pva_loader_begin_blocking();
  g_cancellable_push_current(cancellable);
  gpointer value = entry->key ? entry->part->load_keyed(report, entry->key, error) : entry->part->load(report, error);
  g_cancellable_pop_current(cancellable);
  pva_loader_end_blocking();
  return value;
}

gconstpointer pva_report_get(PvaReport *report, const PvaPart *part, GError **error) {
  return pva_report_get_keyed(report, part, NULL, error);
}

gconstpointer pva_report_get_keyed(PvaReport *report, const PvaPart *part, const char *key, GError **error) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&report->lock);
  Entry *entry = find_entry(report, part, key);
  while (!entry->value && !entry->error) {
    GCancellable *cancellable = current_cancellable(report);
    if (g_cancellable_set_error_if_cancelled(g_cancellable_get_current(), error) ||
        g_cancellable_set_error_if_cancelled(cancellable, error))
      return NULL;
    if (entry->loader) {
      wait_for_load(report, entry, g_cancellable_get_current());
      continue;
    }
    entry->loader = g_thread_self();
    entry->fraction = 0;
    g_mutex_unlock(&report->lock);
    g_autoptr(GError) failure = NULL;
    guint n_outages = pva_path_count_outages(report->overview.path);
    gpointer value = load(report, entry, cancellable, &failure);
    g_mutex_lock(&report->lock);
    entry->loader = NULL;
    g_cond_broadcast(&report->loaded);
    /* A part that was interrupted may have gone on without something optional, so it is not kept. */
    if (g_cancellable_is_cancelled(cancellable)) {
      g_clear_pointer(&value, part->free);
      continue;
    }
    if (!pva_path_check_outages(report->overview.path, n_outages, error)) {
      g_clear_pointer(&value, part->free);
      return NULL;
    }
    g_return_val_if_fail(value || failure, NULL);
    entry->value = value;
    entry->error = g_steal_pointer(&failure);
  }
  report->n_troubles += entry->error && !g_error_matches(entry->error, PVA_ERROR, PVA_ERROR_NOT_RECORDED);
  if (!entry->value)
    g_propagate_error(error, g_error_copy(entry->error));
  return entry->value;
}

gconstpointer pva_report_peek(PvaReport *report, const PvaPart *part) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&report->lock);
  return find_entry(report, part, NULL)->value;
}

GCancellable *pva_report_cancellable(PvaReport *report) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&report->lock);
  return current_cancellable(report);
}

void pva_report_cancel(PvaReport *report) {
  g_cancellable_cancel(pva_report_cancellable(report));
}

void pva_report_resume(PvaReport *report) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&report->lock);
  if (g_cancellable_is_cancelled(current_cancellable(report)))
    g_ptr_array_add(report->cancellables, g_cancellable_new());
}

void pva_report_set_progress(PvaReport *report, double fraction) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&report->lock);
  for (guint i = 0; i < report->entries->len; i++) {
    Entry *entry = report->entries->pdata[i];
    if (entry->loader == g_thread_self())
      entry->fraction = CLAMP(fraction, 0, 1);
  }
}

const char *pva_report_progress(PvaReport *report, double *fraction) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&report->lock);
  for (guint i = report->entries->len; i-- > 0;) {
    Entry *entry = report->entries->pdata[i];
    if (entry->loader) {
      *fraction = entry->fraction;
      return _(entry->part->activity);
    }
  }
  return NULL;
}

void pva_report_warn(PvaReport *report, const char *format, ...) {
  va_list args;
  va_start(args, format);
  g_autofree char *text = g_strdup_vprintf(format, args);
  va_end(args);
  g_autofree char *warning = g_utf8_make_valid(text, -1);
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&report->lock);
  report->n_troubles++;
  if (report->warnings->len < MAX_WARNINGS &&
      !g_ptr_array_find_with_equal_func(report->warnings, warning, g_str_equal, NULL))
    g_ptr_array_add(report->warnings, g_steal_pointer(&warning));
}

void pva_report_warn_of(PvaReport *report, const GError *failure) {
  if (failure && !g_error_matches(failure, PVA_ERROR, PVA_ERROR_DISCONNECTED))
    pva_report_warn(report, "%s", failure->message);
}

GStrv pva_report_warnings(PvaReport *report) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&report->lock);
  return g_strdupv((GStrv)report->warnings->pdata);
}

guint pva_report_count_troubles(PvaReport *report) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&report->lock);
  return report->n_troubles + pva_path_count_outages(report->overview.path);
}
