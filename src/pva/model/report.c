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
  PvaReport *report; /* that it is loaded for */
  GThread *loader;   /* while it is being loaded */
  double fraction;
  gpointer value;
  GError *error;
} Entry;

typedef struct Shared Shared;

struct PvaReport {
  Shared *shared;
  guint32 run_choice;
  const struct PvaRunSpan *run;
};

struct Shared {
  PvaReport whole;
  const PvaReader *reader;
  gpointer state;
  PvaOverview overview;
  GPtrArray *sources;
  GMutex lock; /* for all below; never held while loading */
  GCond loaded;
  GPtrArray *entries;
  GPtrArray *for_runs;     /* PvaReport */
  GPtrArray *cancellables; /* the last is current; the others may still be in a loader's hands */
  GPtrArray *warnings;
  guint n_problems;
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
  Shared *shared = g_atomic_rc_box_new0(Shared);
  PvaReport *report = &shared->whole;
  *report = (PvaReport){shared, PVA_WHOLE_TRACE};
  shared->for_runs = g_ptr_array_new_with_free_func(g_free);
  report->shared->reader = reader;
  report->shared->state = state;
  pva_overview_init(&report->shared->overview);
  report->shared->sources = g_ptr_array_new_with_free_func((GDestroyNotify)pva_file_unref);
  g_mutex_init(&report->shared->lock);
  g_cond_init(&report->shared->loaded);
  report->shared->entries = g_ptr_array_new_with_free_func(free_entry);
  report->shared->cancellables = g_ptr_array_new_with_free_func(g_object_unref);
  report->shared->warnings = g_ptr_array_new_null_terminated(1, g_free, TRUE);
  g_ptr_array_add(report->shared->cancellables, g_cancellable_new());
  return report;
}

PvaReport *pva_report_ref(PvaReport *report) {
  if (report)
    g_atomic_rc_box_acquire(report->shared);
  return report;
}

static void clear(gpointer data) {
  PvaReport *report = &((Shared *)data)->whole;
  pva_output_release(report);
  g_ptr_array_unref(report->shared->entries);
  g_ptr_array_unref(report->shared->for_runs);
  report->shared->reader->free_state(report->shared->state);
  pva_overview_clear(&report->shared->overview);
  g_ptr_array_unref(report->shared->sources);
  g_ptr_array_unref(report->shared->cancellables);
  g_ptr_array_unref(report->shared->warnings);
  g_mutex_clear(&report->shared->lock);
  g_cond_clear(&report->shared->loaded);
  /* Otherwise each thread keeps what was freed of the parts that it read, and the next report comes on top. */
  malloc_trim(0);
}

void pva_report_unref(PvaReport *report) {
  if (report)
    g_atomic_rc_box_release_full(report->shared, clear);
}

PvaReport *pva_report_whole(PvaReport *report) {
  return report ? &report->shared->whole : NULL;
}

PvaReport *pva_report_counting(PvaReport *report, guint32 choice, const struct PvaRunSpan *run) {
  Shared *shared = report->shared;
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&shared->lock);
  for (guint i = 0; i < shared->for_runs->len; i++)
    if (((PvaReport *)shared->for_runs->pdata[i])->run_choice == choice)
      return shared->for_runs->pdata[i];
  g_ptr_array_add(shared->for_runs, g_memdup2(&(PvaReport){shared, choice, run}, sizeof(PvaReport)));
  return shared->for_runs->pdata[shared->for_runs->len - 1];
}

guint32 pva_report_run_choice(const PvaReport *report) {
  return report->run_choice;
}

const struct PvaRunSpan *pva_report_chosen_run(const PvaReport *report) {
  return report->run;
}

const PvaOverview *pva_report_overview(const PvaReport *report) {
  return &report->shared->overview;
}

PvaOverview *pva_report_edit_overview(PvaReport *report) {
  return &report->shared->overview;
}

const PvaReader *pva_report_reader(const PvaReport *report) {
  return report->shared->reader;
}

gpointer pva_report_state(const PvaReport *report) {
  return report->shared->state;
}

void pva_report_add_source(PvaReport *report, PvaFile *file) {
  g_ptr_array_add(report->shared->sources, pva_file_ref(file));
}

const GPtrArray *pva_report_sources(const PvaReport *report) {
  return report->shared->sources;
}

gboolean pva_report_has(const PvaReport *report, guint features) {
  return (report->shared->overview.features & features) == features;
}

gboolean pva_report_require(const PvaReport *report, PvaFeature feature, GError **error) {
  if (pva_report_has(report, feature))
    return TRUE;
  const char *reason = report->shared->overview.absences[g_bit_nth_lsf(feature, -1)];
  reason = reason ? reason : report->shared->overview.limits;
  return pva_fail(error, PVA_ERROR_NOT_RECORDED, "%s", reason ? reason : _("This kind of report does not hold that."));
}

static Entry *find_entry(PvaReport *report, const PvaPart *part, const char *key) {
  report = part->is_same_for_all_runs ? pva_report_whole(report) : report;
  for (guint i = 0; i < report->shared->entries->len; i++) {
    Entry *entry = report->shared->entries->pdata[i];
    if (entry->part == part && entry->report == report && g_strcmp0(entry->key, key) == 0)
      return entry;
  }
  Entry *entry = g_memdup2(&(Entry){part, g_strdup(key), report}, sizeof *entry);
  g_ptr_array_add(report->shared->entries, entry);
  return entry;
}

static GCancellable *current_cancellable(PvaReport *report) {
  return report->shared->cancellables->pdata[report->shared->cancellables->len - 1];
}

static void wake_waiters(GCancellable *cancellable, PvaReport *report) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&report->shared->lock);
  g_cond_broadcast(&report->shared->loaded);
}

/* Called with the lock held, which it releases meanwhile. */
static void wait_for_load(PvaReport *report, const Entry *entry, GCancellable *cancellable) {
  g_mutex_unlock(&report->shared->lock);
  gulong handler = cancellable ? g_cancellable_connect(cancellable, G_CALLBACK(wake_waiters), report, NULL) : 0;
  pva_loader_begin_blocking();
  g_mutex_lock(&report->shared->lock);
  while (entry->loader && !g_cancellable_is_cancelled(cancellable))
    g_cond_wait(&report->shared->loaded, &report->shared->lock);
  g_mutex_unlock(&report->shared->lock);
  pva_loader_end_blocking();
  g_cancellable_disconnect(cancellable, handler);
  g_mutex_lock(&report->shared->lock);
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
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&report->shared->lock);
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
    g_mutex_unlock(&report->shared->lock);
    g_autoptr(GError) failure = NULL;
    guint n_outages = pva_path_count_outages(report->shared->overview.path);
    gpointer value = load(entry->report, entry, cancellable, &failure);
    g_mutex_lock(&report->shared->lock);
    entry->loader = NULL;
    g_cond_broadcast(&report->shared->loaded);
    /* A part that was interrupted may have gone on without something optional, so it is not kept. */
    if (g_cancellable_is_cancelled(cancellable)) {
      g_clear_pointer(&value, part->free);
      continue;
    }
    if (!pva_path_check_outages(report->shared->overview.path, n_outages, error)) {
      g_clear_pointer(&value, part->free);
      return NULL;
    }
    g_return_val_if_fail(value || failure, NULL);
    entry->value = value;
    entry->error = g_steal_pointer(&failure);
  }
  report->shared->n_problems += entry->error && !g_error_matches(entry->error, PVA_ERROR, PVA_ERROR_NOT_RECORDED);
  if (!entry->value)
    g_propagate_error(error, g_error_copy(entry->error));
  return entry->value;
}

gconstpointer pva_report_peek(PvaReport *report, const PvaPart *part) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&report->shared->lock);
  return find_entry(report, part, NULL)->value;
}

GCancellable *pva_report_cancellable(PvaReport *report) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&report->shared->lock);
  return current_cancellable(report);
}

void pva_report_cancel(PvaReport *report) {
  g_cancellable_cancel(pva_report_cancellable(report));
}

void pva_report_resume(PvaReport *report) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&report->shared->lock);
  if (g_cancellable_is_cancelled(current_cancellable(report)))
    g_ptr_array_add(report->shared->cancellables, g_cancellable_new());
}

void pva_report_set_progress(PvaReport *report, double fraction) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&report->shared->lock);
  for (guint i = 0; i < report->shared->entries->len; i++) {
    Entry *entry = report->shared->entries->pdata[i];
    if (entry->loader == g_thread_self())
      entry->fraction = CLAMP(fraction, 0, 1);
  }
}

const char *pva_report_progress(PvaReport *report, double *fraction) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&report->shared->lock);
  for (guint i = report->shared->entries->len; i-- > 0;) {
    Entry *entry = report->shared->entries->pdata[i];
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
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&report->shared->lock);
  report->shared->n_problems++;
  if (report->shared->warnings->len < MAX_WARNINGS &&
      !g_ptr_array_find_with_equal_func(report->shared->warnings, warning, g_str_equal, NULL))
    g_ptr_array_add(report->shared->warnings, g_steal_pointer(&warning));
}

void pva_report_warn_of(PvaReport *report, const GError *failure) {
  if (failure && !g_error_matches(failure, PVA_ERROR, PVA_ERROR_DISCONNECTED))
    pva_report_warn(report, "%s", failure->message);
}

GStrv pva_report_warnings(PvaReport *report) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&report->shared->lock);
  return g_strdupv((GStrv)report->shared->warnings->pdata);
}

guint pva_report_count_problems(PvaReport *report) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&report->shared->lock);
  return report->shared->n_problems + pva_path_count_outages(report->shared->overview.path);
}
