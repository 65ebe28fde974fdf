/* Finds the reports of a sweep: all those in a folder and below it. It goes by names and first bytes, and opens none.
 */
#pragma once

#include "pva/open/open.h"

#define PVA_MAX_SWEEP_FOLDERS 20000
#define PVA_MAX_SWEEP_FILES 1000000

/* A PvaFound for each, damaged ones included, in the order of their names. An engine is a report, and so is a dump with
 * all its modules. A path is that of a folder where it holds nothing else. Fails if there is none. */
GPtrArray *pva_sweep_find(const char *location, GError **error);

/* What a location is to someone who opens it. One of `report` and `found` is set. The caller frees the fields. */
typedef struct {
  PvaReport *report;
  gboolean was_chosen;     /* as by pva_report_open() */
  GPtrArray *found;        /* as by pva_sweep_find() */
  char *folder;            /* with `was_chosen` or `found`: the location that has all the reports */
  gboolean allows_preview; /* set by the caller; see pva_report_open_or_preview() */
} PvaOpened;

/* A folder of several reports is a sweep, unless they are one program's engines, modules, captures or executables. With
 * `prefers_report`, it is one only where it opens as no report. */
gboolean pva_open_report_or_sweep(const char *location, gboolean prefers_report, PvaOpened *opened, GError **error);
