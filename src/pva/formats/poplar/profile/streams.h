/* Names each stream copy after the streams that it moves. */
#pragma once

#include "pva/model/programs.h"

typedef struct {
  guint32 program;    /* a StreamCopyMid */
  const char *stream; /* in the programs' strings */
} PopStreamUse;

/* For finished programs. `uses` is an array of PopStreamUse, in any order and with repeats; it is sorted. */
void pop_name_stream_copies(PvaPrograms *programs, GArray *uses);
