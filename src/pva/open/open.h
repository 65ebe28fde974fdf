/* From a path, which is a folder or any file in it, to an open report. */
#pragma once

#include "pva/model/report.h"

/* Where the path leads to several reports, such as the engines of one program, this opens the newest, lists them all
 * as its siblings and sets `chosen_for_user`, which may be NULL. */
PvaReport *pva_report_open(const char *path, gboolean *chosen_for_user, GError **error);
