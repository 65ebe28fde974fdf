/* The part of a trace that a question is about. It is read from these fields of a query: `from` and `to` (where 0 is
 * the end, and less an empty range), `devices`, `tiles`, and PVA_TRACE_OF_COMPILER in `flags`. With both 0, it is the
 * report's chosen run if there is one. */
#pragma once

#include "pva/analysis/query.h"
#include "pva/model/trace/runs.h"

/* The compiler's own timings, in place of the execution. */
#define PVA_TRACE_OF_COMPILER (1U << 0)

typedef struct {
  const PvaTrace *trace;
  const PvaQuery *query;
  guint32 tiles_per_device;
  gint64 from; /* both within the trace */
  gint64 to;
} PvaScope;

/* The trace that `flags` asks for. */
const PvaTrace *pva_report_choose_trace(PvaReport *report, guint flags, GError **error);
/* The scope borrows the query. */
gboolean pva_scope_init(PvaScope *scope, PvaReport *report, const PvaQuery *query, GError **error);
/* How many of a lane's tiles are in scope, which is 0 for a lane outside it. */
guint32 pva_scope_count_tiles(const PvaScope *scope, const PvaLane *lane);

static inline gboolean pva_scope_has_tile(const PvaScope *scope, guint32 tile) {
  return !scope->query->tiles || pva_id_set_contains(scope->query->tiles, tile);
}

/* A link to a step, on the first tile of a lane. */
PvaLink pva_event_link(const PvaLane *lane, const PvaEvent *event, guint32 tiles_per_device);
