/* Fetches the rest of a remote report on a thread of its own, giving way to reads that somebody is waiting for. */
#pragma once

#include "pva/model/report.h"

typedef struct PvaDownload PvaDownload;

typedef struct {
  gint64 bytes_held; /* on this machine, whether by this transfer, on demand or from an earlier day */
  gint64 bytes;
  gboolean is_running;
  const GError *error; /* why it ended early, if it did; it belongs to the transfer */
} PvaDownloadState;

/* Starts at once. For a local report there is nothing to do. */
PvaDownload *pva_download_start(PvaReport *report);
/* Stops it, without waiting. */
void pva_download_stop(PvaDownload *download);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaDownload, pva_download_stop)
PvaDownloadState pva_download_state(PvaDownload *download);
