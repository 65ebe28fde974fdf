/* The reports and comparisons that were opened last, newest first. They are kept in a key file, with a format version,
 * in the user's state folder. Every call reads it anew, since several processes may share it. */
#pragma once

#include "pva/model/report.h"

typedef struct {
  char *locations[2]; /* the second is NULL unless it was a comparison */
  char *title;
  char *time_stamps; /* of the reports themselves; may be empty */
  gint64 opened_epoch_seconds;
} TsRecent;

/* Of TsRecent. */
GPtrArray *ts_recent_list(void);
/* `b` may be NULL. The list is written on a loader thread, since that waits for the disk. */
void ts_recent_add(PvaReport *a, PvaReport *b);
/* The same for a sweep. */
void ts_recent_add_folder(const char *location);
void ts_recent_remove(const char *location, const char *other);
