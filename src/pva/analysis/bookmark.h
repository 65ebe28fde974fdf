/* Identifies a link's target so that it can be found after a recompilation, which changes all ids: as the nth thing of
 * its kind whose name has the same stem. */
#pragma once

#include "pva/base/link.h"
#include "pva/model/report.h"

typedef struct {
  PvaLink link;
  gboolean is_named; /* if not, it is valid only in the report that the link came from */
  guint64 key;
  guint32 nth;
} PvaBookmark;

/* Both block. If the link's target cannot be read from the report, the link becomes PVA_NO_LINK. */
void pva_bookmark_name(PvaBookmark *bookmark, PvaReport *report);
/* PVA_NO_LINK if the report has no such thing. */
PvaLink pva_bookmark_find(const PvaBookmark *bookmark, PvaReport *report);
