#include "pva/analysis/sweep/sweep.h"

struct PvaSweep {
  GPtrArray *found;
  PvaSweepSettings settings;
  GMutex reading;
  GStringChunk *texts;
  PvaSweepRow *rows;
  guint n_read; /* atomic */
};

PvaSweep *pva_sweep_new(GPtrArray *found, PvaSweepSettings settings) {
  PvaSweep *sweep = g_atomic_rc_box_new0(PvaSweep);
  sweep->found = g_ptr_array_ref(found);
  sweep->settings = settings;
  sweep->texts = g_string_chunk_new(4096);
  sweep->rows = g_new0(PvaSweepRow, found->len);
  g_mutex_init(&sweep->reading);
  return sweep;
}

PvaSweep *pva_sweep_ref(PvaSweep *sweep) {
  return g_atomic_rc_box_acquire(sweep);
}

static void clear(gpointer data) {
  PvaSweep *sweep = data;
  for (guint n = 0; n < sweep->n_read; n++)
    pva_sweep_row_clear(&sweep->rows[n]);
  g_free(sweep->rows);
  g_string_chunk_free(sweep->texts);
  g_mutex_clear(&sweep->reading);
  g_ptr_array_unref(sweep->found);
}

void pva_sweep_unref(PvaSweep *sweep) {
  if (sweep)
    g_atomic_rc_box_release_full(sweep, clear);
}

guint pva_sweep_count(const PvaSweep *sweep) {
  return sweep->found->len;
}

guint pva_sweep_count_read(const PvaSweep *sweep) {
  return g_atomic_int_get(&sweep->n_read);
}

const PvaFound *pva_sweep_found(const PvaSweep *sweep, guint n) {
  return sweep->found->pdata[n];
}

const PvaSweepRow *pva_sweep_row(const PvaSweep *sweep, guint n) {
  return n < pva_sweep_count_read(sweep) ? &sweep->rows[n] : NULL;
}

gboolean pva_sweep_read_next(PvaSweep *sweep, GError **error) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&sweep->reading);
  guint n = pva_sweep_count_read(sweep);
  if (n == pva_sweep_count(sweep))
    return TRUE;
  PvaSweepRow row = pva_sweep_row_unread();
  if (!pva_sweep_row_read(&row, pva_sweep_found(sweep, n)->path, sweep->settings, sweep->texts, error)) {
    pva_sweep_row_clear(&row);
    return FALSE;
  }
  sweep->rows[n] = row;
  g_atomic_int_inc(&sweep->n_read);
  return TRUE;
}
