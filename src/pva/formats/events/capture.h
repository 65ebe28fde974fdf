/* A capture is what a profiler recorded at one time: a file for each host or rank, in an array of PvaFile that have not
 * been decompressed. */
#pragma once

#include "pva/formats/events/log.h"
#include "pva/formats/events/xplane-contents.h"
#include "pva/io/folder.h"

#define PVA_XPLANE_ENDING ".xplane.pb"
#define PVA_TRACE_INDEX "trace"
#define PVA_MODULE_TIMES_INDEX "module-times"

/* By their names, which may also say that they are compressed. */
gboolean pva_names_xplane(const char *path);
gboolean pva_names_chrome_trace(const char *path);
/* The best file of the newest capture of XLA's profiler in a folder or in its plugins/profile, or NULL. */
char *pva_capture_find(const PvaFolder *folder);
/* The same for every capture there, the newest first. */
GPtrArray *pva_capture_list(const PvaFolder *folder);
/* The file, and those of the other hosts if it lies in the folder that the profiler made for them. */
GPtrArray *pva_capture_open(const char *path, GError **error);

/* The sorted events of all its files. Damage keeps the events that are whole, with a warning. `report` may be NULL.
 * The thread's current GCancellable interrupts it. */
PvaEventLog *pva_capture_read(const GPtrArray *files, PvaReport *report, GError **error);
/* Starts an index that depends on the capture alone; `start` is pva_report_open_index() or pva_report_create_index().
 */
PvaIndex *pva_capture_index(const GPtrArray *files, const char *name, const char *variant,
                            PvaIndex *(*start)(PvaReport *, const char *, const char *));
/* From the index if there is a good one; otherwise built, and saved. `variant` spells out what else it depends on. */
PvaTrace *pva_capture_load_trace(PvaReport *report, const GPtrArray *files, const char *variant,
                                 PvaTrace *(*build)(PvaReport *, GError **), GError **error);

/* For a report that is being opened: reads its trace now, and lets the thread's current GCancellable interrupt that. */
const PvaTrace *pva_capture_read_while_opening(PvaReport *report, GError **error);
/* Fills the overview of a report that is a capture and nothing else. `absence` says how to record the rest. */
void pva_capture_describe(PvaReport *report, const GPtrArray *files, const char *absence);
void pva_capture_list_files(PvaOverview *overview, const GPtrArray *files);
/* Fills in what the overview does not yet say of its devices. */
void pva_capture_describe_device(PvaOverview *overview, const XplaneContents *contents);
