/* Files that are no reports, but that people open in place of one. */
#pragma once

#include "pva/base/basics.h"

/* If it is one of those, sets an error that says what it is and what to record, and returns TRUE. */
gboolean pva_explain_unread(const char *path, GError **error);
