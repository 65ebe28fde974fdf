/* The traces of PyTorch's profiler. An event's category says what it is. */
#pragma once

#include "pva/formats/events/log.h"

#define PYTORCH_MEMORY_EVENT "[memory]"

/* Takes what it needs from the log. */
PvaTrace *pytorch_build_trace(PvaEventLog *log, GError **error);
