/* The Python frames of a profile's events. TPUs write them as arguments. PyTorch writes an event for each call, or in
 * 2021 an argument of each operator. Private to this folder. */
#pragma once

#include "pva/analysis/source/stack.h"
#include "pva/model/trace/trace.h"

typedef struct PvaCallers PvaCallers;

/* NULL for a report without a trace, or whose trace has no frames. Blocks. */
const PvaCallers *pva_report_callers(PvaReport *report);
/* The texts of both belong to the report. */
PvaFrame pva_callers_source(const PvaCallers *self, guint32 step);
void pva_callers_append_stack(const PvaCallers *self, guint32 step, GArray *frames);
/* Whether a frame's line is the first of its function, and not that of the call. */
gboolean pva_callers_name_functions(const PvaCallers *self);

/* Appends the frames of a text that has one on each line, or between semicolons: "a.py:3", "a.py:3:0", "a.py:3 (f)" or
 * "a.py(3): f". */
void pva_frames_parse(const char *text, PvaStrings *strings, GArray *frames);
/* The text of a step's argument, or NULL. */
const char *pva_step_argument_text(const PvaTrace *trace, guint32 step, const char *key);
