/* The events of a trace as rows, read in place: there may be many millions. */
#pragma once

#include "pva/analysis/sql/rows.h"

/* As PvaSqlTable's `columns`. */
#define PVA_SQL_EVENT_COLUMNS                                                                                          \
  "lane:t device tile step name:t kind:t operation:t scope:t program run start end cycles nanoseconds is_summary "     \
  "arguments:t"

/* Those that start during the report's chosen run, or all. */
PvaSqlRows *pva_sql_events(PvaReport *report, GError **error);
