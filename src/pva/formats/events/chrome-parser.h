/* Reads a Chrome trace: an array of events, alone or as the "traceEvents" of an object. */
#pragma once

#include "pva/formats/events/log.h"

/* After a failure, the log has the events that came before it. */
gboolean chrome_parse(PvaFile *file, PvaEventLog *log, GError **error);
