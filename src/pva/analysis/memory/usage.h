/* How full each tile or device is, and with what. docs/memory.md defines the figures. */
#pragma once

#include "pva/analysis/memory/category-inks.h"
#include "pva/analysis/query.h"

typedef enum {
  PVA_BREAKDOWN_NONE,
  PVA_BREAKDOWN_REGION,
  PVA_BREAKDOWN_CATEGORY,
  PVA_BREAKDOWN_LIVENESS,
} PvaBreakdown;

typedef enum {
  PVA_USAGE_BY_DEVICE = 1 << 0,
  PVA_USAGE_PHYSICAL_ORDER = 1 << 1,
  PVA_USAGE_WITHOUT_GAPS = 1 << 2,
  PVA_USAGE_ONE_SERIES = 1 << 3,   /* with no breakdown: the gaps are part of the total, not a series above it */
  PVA_USAGE_AT_ADDRESSES = 1 << 4, /* see variable-spread.h */
} PvaUsageFlags;

/* One stack whose top is the bytes of each tile. Reads `mode` (a PvaBreakdown), `flags` and `ipu_order`. */
PvaPlot *pva_usage_plot(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);

/* A row for each tile, or with PVA_USAGE_BY_DEVICE each device. Reads `tiles`, `devices` and `flags`.
 * Keys: tile, ipu, physical_id, those of pva_memory_measures, free_bytes (negative when over), tiles_over. */
PvaTable *pva_usage_table(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);

/* A tree of the selection's bytes: by region, by liveness, by category and overlap. Reads `tiles` and `devices`.
 * Keys: name, and those of selected-tiles.h. */
PvaTable *pva_usage_details(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);
/* Appends the selection's totals against its capacity. Reads `tiles` and `devices`. */
gboolean pva_usage_describe(PvaReport *report, const PvaQuery *query, PvaFacts *facts, GError **error);

/* For plots along the tiles. Make one, fill its series by tile, then arrange it as `flags` and `ipu_order` say, which
 * takes it. Summing by device adds the values and multiplies the limits. */
PvaPlot *pva_tile_plot_new(PvaReport *report, const char *title);
PvaPlot *pva_tile_plot_arrange(PvaPlot *plot, PvaReport *report, const PvaQuery *query);
/* The devices in the order that the query asks for, or by number if that does not suit this report. */
guint32 *pva_query_ipu_order(PvaReport *report, const PvaQuery *query);
