/* What one sync waited for: a few slow tiles, work that leaves tiles idle, or work that is uneven over many.
 * docs/trace.md gives the definitions. */
#pragma once

#include "pva/model/trace/tile-cycles.h"

typedef enum { PVA_CAUSE_SLOW_TILES, PVA_CAUSE_IDLE_TILES, PVA_CAUSE_UNEVEN, PVA_N_CAUSE_KINDS } PvaCauseKind;

/* More tiles than this are not a few that could be relieved. */
#define PVA_MAX_SLOW_TILES 8

typedef struct {
  guint32 tile;  /* the last to come; PVA_NONE when none had anything to do since the sync before, or on an overflow */
  guint32 event; /* on the sync's lane: the step that held the tile */
  gint64 saving; /* cycles, if the compute and exchanges since the sync before were spread evenly */
  gint64 savings[PVA_N_CAUSE_KINDS]; /* they add up to `saving` */
  guint32 idle_event;                /* the step that loses most by its idle tiles */
  /* By cause: the slow tiles, those of the IPU that idle in that step, and those as slow as the slowest of the rest. */
  guint32 counts[PVA_N_CAUSE_KINDS];
  guint32 slow_tiles[PVA_MAX_SLOW_TILES]; /* the slowest first */
} PvaBlame;

/* Whether a tile's cycles are as good as equal to the most that any takes. */
static inline gboolean pva_is_as_slow(gint64 cycles, gint64 most) {
  return cycles >= most - most / 100;
}
/* Whether tiles wait for one another at such a step. */
static inline gboolean pva_step_is_barrier(PvaStepKind kind) {
  return kind == PVA_STEP_SYNC || kind == PVA_STEP_EXTERNAL_SYNC;
}

/* `sync` is a barrier on a lane with tiles. No step before the event `earliest` is blamed. */
gboolean pva_blame_sync(PvaReport *report, const PvaLane *lane, guint32 earliest, guint32 sync, PvaBlame *blame,
                        GError **error);
