/* What lies below the Memory page's chart: the tabs for the selected tiles or IPUs, and beside them the details of the
 * one thing that is selected in a tab.
 *
 * Signals:
 *   "subject-changed" ()   the user selected a row or a block
 *   "spread-changed" ()    ts_memory_tabs_ask_spread() has another answer
 */
#pragma once

#include "reports/session.h"

#define TS_TYPE_MEMORY_TABS (ts_memory_tabs_get_type())
G_DECLARE_FINAL_TYPE(TsMemoryTabs, ts_memory_tabs, TS, MEMORY_TABS, AdwBin)

TsMemoryTabs *ts_memory_tabs_new(TsSession *session);
/* Reads `tiles`, `devices` and PVA_USAGE_BY_DEVICE. A variable that is selected on another tile is deselected. */
void ts_memory_tabs_set_scope(TsMemoryTabs *self, const PvaQuery *scope);
/* Opens the tab that lists it, and selects it there. Emits nothing. */
void ts_memory_tabs_reveal(TsMemoryTabs *self, PvaLink subject);
PvaLink ts_memory_tabs_get_subject(TsMemoryTabs *self);
/* As ts_variable_picker_ask() while that tab is open; otherwise NULL. */
PvaQuestion *ts_memory_tabs_ask_spread(TsMemoryTabs *self, const PvaQuery *query);
