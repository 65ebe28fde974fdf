/* Reads a Chrome trace: an array of events, alone or as the "traceEvents" of an object. */
#pragma once

#include "pva/formats/events/log.h"

/* After a failure, the log has the events that came before it. */
gboolean chrome_parse(PvaFile *file, PvaEventLog *log, GError **error);
/* Whether its processes have the names that XLA gives them. */
gboolean chrome_is_of_xla(const PvaEventLog *log);
