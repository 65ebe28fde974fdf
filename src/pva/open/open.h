/* From a path, which is a folder or any file in it, to an open report. */
#pragma once

#include "pva/model/report.h"

/* Where the path leads to several reports, such as the engines of one program, this opens the newest, lists them all
 * as its siblings and sets `chosen_for_user`, which may be NULL. */
PvaReport *pva_report_open(const char *path, gboolean *chosen_for_user, GError **error);

typedef struct {
  /* Relative to the location: "" for the report that the location itself opens, "training" for an engine's, and
   * "training/profile_a1b2c3d4.pop" for a further one in that folder. */
  char *name;
  char *path; /* for pva_report_open() */
} PvaFound;

/* A PvaFound for every report at a location, damaged ones included; never empty. A report's own file gives only that
 * report, and a companion such as debug.cbor stands for its folder. */
GPtrArray *pva_reports_at(const char *location, GError **error);
