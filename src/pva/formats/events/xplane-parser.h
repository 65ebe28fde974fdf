/* Reads the events of an xplane.pb. A plane becomes a process, and a line a thread. */
#pragma once

#include "pva/formats/events/log.h"

/* After a failure, the log has the events that came before it. */
gboolean xplane_parse(PvaFile *file, PvaEventLog *log, GError **error);
