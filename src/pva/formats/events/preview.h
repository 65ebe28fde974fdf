/* What a window shows of a large capture while its events are read. Only they say which module took the most time, and
 * which devices did work, so a preview has neither. */
#pragma once

#include "pva/formats/selector.h"
#include "pva/model/report.h"

/* Whether the selector allows a preview, and the capture is large and has no index. */
gboolean pva_capture_needs_preview(const GPtrArray *files, const PvaSelector *selector);
/* A report without features. */
PvaReport *pva_capture_preview(const GPtrArray *files);
gboolean pva_is_capture_preview(const PvaReport *report);
