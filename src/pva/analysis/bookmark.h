/* Names what a link points at in a way that outlasts a recompilation, which renumbers everything: as the nth thing of
 * its kind whose name has this stem. */
#pragma once

#include "pva/base/link.h"
#include "pva/model/report.h"

typedef struct {
  PvaLink link;
  gboolean is_named; /* until then it holds only for the report that the link came from */
  guint64 key;
  guint32 nth;
} PvaBookmark;

/* Both block. Naming what the report can no longer tell leaves a bookmark that is found nowhere. */
void pva_bookmark_name(PvaBookmark *bookmark, PvaReport *report);
/* PVA_NO_LINK if the report has no such thing. */
PvaLink pva_bookmark_find(const PvaBookmark *bookmark, PvaReport *report);
