/* Notices that a rerun has rewritten a report's files, and tells when it has finished. */
#pragma once

#include "pva/model/report.h"

typedef enum {
  PVA_RERUN_NONE,     /* the files are as they were when the report was opened */
  PVA_RERUN_WRITING,  /* they have changed, or gone, and there is nothing to open yet */
  PVA_RERUN_FINISHED, /* they have changed, and their writer is done */
} PvaRerunState;

/* What one look remembers for the next. Start from {0}. */
typedef struct {
  PvaRerunState state;
  char version[33]; /* a digest of the files' sizes and times */
  gint64 since;     /* when that was first seen, by the monotonic clock */
} PvaRerun;

/* For pva_report_open(): notes how the files are now. */
void pva_rerun_prepare(PvaReport *report);
/* Looks at the files, which blocks. While their host cannot be reached, it changes nothing. */
void pva_rerun_look(PvaRerun *rerun, PvaReport *report);
/* The folders in which a change would show. */
GStrv pva_rerun_folders(PvaReport *report);
/* What to open for the new run: the report's location, or its folder once a temporary file has been renamed. */
char *pva_rerun_location(PvaReport *report);
/* How long the files must be left alone before the writer counts as done. */
void pva_rerun_set_quiet(gint64 microseconds);
