#include "pva/open/download.h"

#include <stdatomic.h>

#include "pva/io/remote/remote-file.h"
#include "pva/model/index.h"

/* A read on demand queues behind one batch at most, so a batch is sized to take a moment on any link. */
#define MIN_BATCH_BLOCKS 8
#define MAX_BATCH_BLOCKS 128
#define BATCH_MICROSECONDS 500000
#define PAUSE_MICROSECONDS 20000
#define MAX_PAUSES 50

struct PvaDownload {
  GPtrArray *files; /* PvaFile, all remote */
  atomic_bool is_stopped;
  atomic_bool is_running;
  GError *error; /* settled once it is not running */
};

static void clear(gpointer data) {
  PvaDownload *download = data;
  g_ptr_array_unref(download->files);
  g_clear_error(&download->error);
}

static gboolean fetch_file(PvaDownload *download, PvaFile *file) {
  RemoteFile *remote = pva_file_remote(file);
  gint64 batch = MIN_BATCH_BLOCKS;
  for (gint64 block = 0; block < remote_blocks_count(remote_file_blocks(remote)) && !download->is_stopped;) {
    if (remote_blocks_has(remote_file_blocks(remote), block)) {
      block++;
      continue;
    }
    for (guint i = 0; i < MAX_PAUSES && remote_files_are_in_demand(); i++)
      g_usleep(PAUSE_MICROSECONDS);
    gint64 started = g_get_monotonic_time();
    int code = remote_file_fetch(remote, block, block + batch);
    if (code != 0)
      return pva_file_fail(file, code, &download->error);
    block += batch;
    batch = g_get_monotonic_time() - started < BATCH_MICROSECONDS ? batch * 2 : batch / 2;
    batch = CLAMP(batch, MIN_BATCH_BLOCKS, MAX_BATCH_BLOCKS);
  }
  return TRUE;
}

static gpointer run(gpointer data) {
  PvaDownload *download = data;
  for (guint i = 0; i < download->files->len && fetch_file(download, download->files->pdata[i]); i++)
    continue;
  download->is_running = FALSE;
  g_atomic_rc_box_release_full(download, clear);
  return NULL;
}

PvaDownload *pva_download_start(PvaReport *report) {
  const GPtrArray *sources = pva_report_sources(report);
  PvaDownload *download = g_atomic_rc_box_new0(PvaDownload);
  download->files = g_ptr_array_new_with_free_func((GDestroyNotify)pva_file_unref);
  for (guint i = 0; i < sources->len; i++)
    if (pva_file_remote(sources->pdata[i]))
      g_ptr_array_add(download->files, pva_file_ref(sources->pdata[i]));
  download->is_running = download->files->len > 0;
  if (download->is_running)
    g_thread_unref(g_thread_new("transfer", run, g_atomic_rc_box_acquire(download)));
  return download;
}

void pva_download_stop(PvaDownload *download) {
  download->is_stopped = TRUE;
  g_atomic_rc_box_release_full(download, clear);
}

PvaDownloadState pva_download_state(PvaDownload *download) {
  PvaDownloadState state = {.is_running = download->is_running};
  state.error = state.is_running ? NULL : download->error;
  for (guint i = 0; i < download->files->len; i++) {
    state.bytes += pva_file_size(download->files->pdata[i]);
    state.bytes_held += remote_blocks_bytes_held(remote_file_blocks(pva_file_remote(download->files->pdata[i])));
  }
  return state;
}
