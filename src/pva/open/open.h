/* From a location to an open report. A location is a report's folder, one of its files, or an archive of it. It may end
 * in a selector; see formats/selector.h. */
#pragma once

#include "pva/formats/selector.h"
#include "pva/model/report.h"

/* Where the location leads to several reports, such as the engines of one program, this opens the newest and sets
 * `chosen_for_user`, which may be NULL. The thread's current GCancellable interrupts it. */
PvaReport *pva_report_open(const char *location, gboolean *chosen_for_user, GError **error);
/* The same, except that a large profile without an index gives a preview: a report that has only what the files say
 * without their events. */
PvaReport *pva_report_open_or_preview(const char *location, gboolean *chosen_for_user, GError **error);
gboolean pva_report_is_preview(const PvaReport *report);
/* The report that a preview stands for, with its events read. */
PvaReport *pva_report_complete(const PvaReport *preview, gboolean *chosen_for_user, GError **error);
/* A Poplar profile with a debug.cbor from elsewhere. */
PvaReport *pva_report_open_with_debug(const char *location, const char *debug_location, GError **error);

/* Before two reports are compared: where the reader picked a module, and the other report's is there too, replaces the
 * report by that one. The first report leads. */
gboolean pva_reports_pair_modules(PvaReport **a, PvaReport **b, GError **error);
/* Says how much memory each device has, in place of what the report says. Only for a report that was just opened. */
gboolean pva_report_set_capacity(PvaReport *report, gint64 bytes, GError **error);

typedef struct {
  /* Relative to the location: "" for the report that the location itself opens, "training" for an engine's, and
   * "training/profile_a1b2c3d4.pop" for a further one in that folder. A module has its own name, and a further one of
   * that name "jit_step (2)". */
  char *name;
  gboolean is_module;
  char *path;                 /* for pva_report_open() */
  struct PvaArchive *archive; /* keeps the archive that it is in extracted */
  gint64 modified;            /* in a sweep, as pva_path_modified() gives it */
} PvaFound;

PvaFound *pva_found_new(const char *name, const char *path, struct PvaArchive *archive);
void pva_found_free(PvaFound *found);
/* Adds the selector to the path of each PvaFound. */
void pva_found_select(GPtrArray *list, PvaSelector selector);

/* A PvaFound for every report at a location, damaged ones included; never empty. A report's own file gives only that
 * report, and a companion such as debug.cbor stands for its folder. */
GPtrArray *pva_reports_at(const char *location, GError **error);
