/* Opens the first window's report and reads its memory, which most pages begin with, while GTK is still starting. */
#pragma once

#include "pva/model/report.h"

/* Does nothing for a remote location, as connecting may need a dialog. */
void ts_head_start_begin(const char *location);
/* On any thread, and once: waits for the report. NULL if none was begun there, or it could not be opened. */
PvaReport *ts_head_start_take(const char *location, gboolean *was_chosen, GCancellable *cancellable);
