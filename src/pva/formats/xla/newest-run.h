/* A folder that has been dumped into more than once. Each run numbers its modules from the start, so it overwrites some
 * files of the runs before it and leaves others. */
#pragma once

#include "pva/io/folder.h"

/* When the newest run wrote its first file, in nanoseconds, if older files are clearly apart from it; else 0. `trace`
 * may be NULL. */
gint64 xla_find_newest_run(const PvaFolder *folder, const char *trace);
/* Drops the names of the modules' files that were written before then. Returns how many. */
guint xla_drop_earlier_runs(PvaFolder *folder, gint64 start);
