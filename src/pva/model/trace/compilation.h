/* The compiler's own timings, as a nested trace of one lane. A report can have them without having been run. */
#pragma once

#include "pva/model/trace/trace.h"

const PvaTrace *pva_report_compilation(PvaReport *report, GError **error);
/* Whether reports of this kind record them. Never blocks. */
gboolean pva_report_times_compilation(const PvaReport *report);
