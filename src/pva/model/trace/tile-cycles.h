/* The cycles that each tile of one IPU spent in one step. They stay in the file; the most recently used are kept
 * decoded, up to a fixed number of bytes. Safe from any thread. */
#pragma once

#include "pva/model/trace/trace.h"

typedef struct {
  gint64 sum;
  gint64 max;
  guint32 n_active; /* tiles with any cycles; the others sit the step out */
} PvaCyclesSummary;

typedef struct {
  guint32 id;
  PvaCyclesSummary summary;
  gint64 cycles[]; /* per tile of the IPU */
} PvaTileCycles;

typedef struct PvaCyclesStore PvaCyclesStore;

/* It belongs to the report. */
PvaCyclesStore *pva_report_cycles_store(PvaReport *report, GError **error);

/* `id` is an event's `tile_cycles`. */
PvaTileCycles *pva_cycles_store_read(PvaCyclesStore *store, guint32 id, GError **error);
void pva_tile_cycles_unref(PvaTileCycles *cycles);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaTileCycles, pva_tile_cycles_unref)

/* Summaries are never dropped, so this reads the file at most once for each id. */
gboolean pva_cycles_store_summarise(PvaCyclesStore *store, guint32 id, PvaCyclesSummary *summary, GError **error);
