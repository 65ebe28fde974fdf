/* The slow part of opening and closing reports, for the loader thread. */
#pragma once

#include "pva/model/report.h"

typedef struct {
  char *locations[2]; /* NULL for a side that is open already, or absent */
  char *page;
  gboolean is_demo;
  PvaReport *reports[2];
  gboolean was_chosen[2]; /* from among several at its location */
} TsOpening;

/* A location is a path or a URI. */
TsOpening *ts_opening_new(const char *location, const char *other, const char *page);
void ts_opening_free(TsOpening *opening);
/* A PvaJob's `compute`: fills in the reports and returns `opening`. */
gpointer ts_opening_run(gpointer opening, GCancellable *cancellable, GError **error);

/* Stops a report's loading, and keeps it until its pages have let go, so that it is freed off the GTK thread. */
void ts_retire_report(PvaReport *report);
