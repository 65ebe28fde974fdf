/* Reads a Chrome trace: an array of events, alone or as the "traceEvents" of an object. */
#pragma once

#include "pva/formats/events/log.h"

/* The file may be compressed. Damage after the first event keeps those before it, with a warning. */
gboolean chrome_parse(PvaFile *file, PvaEventLog *log, GError **error);
