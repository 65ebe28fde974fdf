/* Converts a link to another kind: a step of the trace is also a program, a liveness step and an operation. */
#pragma once

#include "pva/base/link.h"
#include "pva/model/report.h"

/* Whether a link of one kind can lead to the other, in a report that has the data. */
gboolean pva_link_may_convert(PvaLinkKind from, PvaLinkKind to);
/* Keeps the side and the tile. A variable stands for the step at which it becomes live. Blocks, and fails with
 * PVA_ERROR_NOT_RECORDED when there is no counterpart, as for a program that never ran. */
gboolean pva_link_convert(PvaReport *report, PvaLink *link, PvaLinkKind to, GError **error);
