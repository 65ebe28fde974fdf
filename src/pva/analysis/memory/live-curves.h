/* The bytes that are live at each step of the program. docs/liveness.md defines the figures. */
#pragma once

#include "pva/analysis/memory/selected-tiles.h"
#include "pva/model/liveness.h"
#include "pva/model/programs.h"

/* Every function here reads `tiles` and `devices` as selected-tiles.h does, so with neither it is about the whole
 * model. */

typedef enum {
  PVA_LIVE_WORST_TILES = 1 << 0, /* the fullest tiles, in place of `tiles` and `devices` */
  PVA_LIVE_STACKED = 1 << 1,     /* several tiles or devices are piled up, not drawn as a line each */
  PVA_LIVE_WITHOUT_ALWAYS = 1 << 2,
  PVA_LIVE_ONE_SERIES = 1 << 3,   /* the total of everything */
  PVA_LIVE_MARK_SUBJECT = 1 << 4, /* everything is plotted, and the steps at which `subject` is live are marked */
} PvaLiveFlags;

#define PVA_N_WORST_TILES 5
/* More tiles or devices than this are plotted as their sum. */
#define PVA_MAX_LIVE_CURVES 64

/* As pva_selected_tiles_init(), but also reads PVA_LIVE_WORST_TILES. */
gboolean pva_live_selection_init(PvaSelectedTiles *selected, PvaReport *report, const PvaQuery *query, GError **error);
/* The not-always-live bytes per step of some tiles (NULL for all), and of one tensor or of all (PVA_NONE). */
gint64 *pva_live_curve(PvaReport *report, const PvaIdSet *tiles, guint32 tensor, gint64 *always_live, GError **error);
/* All that is live at one step, per tile. */
gint64 *pva_live_bytes_by_tile(PvaReport *report, guint32 step, GError **error);

/* Also reads `flags` and `ipu_order`; `subject`, which may be the one tensor to plot; and `text`, which leaves the
 * steps whose name does not contain it missing. */
PvaPlot *pva_live_plot(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);
/* A row for each step; reads the same. Keys: step, name, kind, live_bytes, not_always_live, change. */
PvaTable *pva_live_steps_table(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);
