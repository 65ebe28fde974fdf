/* The menu of the pages that can show a link. */
#pragma once

#include "pva/base/loader.h"
#include "reports/session.h"

/* Start from {0}. */
typedef struct {
  GMenu *menu; /* the last that was made */
  PvaSlot checks[TS_N_PAGES];
} TsLinkMenu;

/* Whether the menu would start with any item. */
gboolean ts_link_menu_is_possible(TsSession *session, PvaLink link);
/* Items for the action "report.go", or NULL for none. The report is then searched in the background, and a page on
 * which the link finds nothing leaves the menu. */
GMenuModel *ts_link_menu_make(TsLinkMenu *self, TsSession *session, PvaLink link);
void ts_link_menu_clear(TsLinkMenu *self);
