/* The slow part of opening and closing reports, for the loader thread. */
#pragma once

#include "reports/restore.h"

typedef struct {
  char *locations[2]; /* NULL for a side that is open already, or absent */
  char *page;
  gboolean is_demo;
  gboolean allows_preview; /* see pva_report_open_or_preview() */
  guint32 run;             /* see pva_report_run_choice() */
  gboolean is_run_chosen;  /* by the user, just now; otherwise the default replaces a run that is gone */
  PvaReport *reports[2];
  gboolean may_be_sweep;     /* its one location, which then gives `found` in place of a report */
  gboolean keeps_sweep;      /* that the window has, since these reports come from there */
  GPtrArray *found;          /* see pva_sweep_find() */
  char *folder;              /* of those, or of several reports of which one was chosen; else NULL */
  gboolean keeps_view;       /* of the reports on screen */
  TsSelections selections;   /* in that view */
  PvaReport *old_reports[2]; /* until the selections have been named */
  const char *notice;        /* to be shown once it is open; may be NULL */
} TsOpening;

/* A location is what pva_path_resolve() takes. */
TsOpening *ts_opening_new(const char *location, const char *other, const char *page);
void ts_opening_free(TsOpening *opening);
/* A PvaJob's `compute`: fills in the reports and returns `data`, a TsOpening. */
gpointer ts_opening_run(gpointer data, GCancellable *cancellable, GError **error);

/* Stops a report's loading, and holds it until its pages are gone, so that it is freed off the GTK thread. */
void ts_close_report(PvaReport *report);
