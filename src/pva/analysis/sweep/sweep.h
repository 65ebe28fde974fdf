/* The reports of a folder, side by side. They are read one at a time, and each is closed before the next opens, so any
 * number take little more memory than the largest. Reference counted, and safe from any thread. */
#pragma once

#include "pva/analysis/sweep/row.h"

typedef struct PvaSweep PvaSweep;

#define PVA_SWEEP_DEFAULTS ((PvaSweepSettings){PVA_MISSING, PVA_WHOLE_TRACE})

/* `found` is from pva_sweep_find(). */
PvaSweep *pva_sweep_new(GPtrArray *found, PvaSweepSettings settings);
PvaSweep *pva_sweep_ref(PvaSweep *sweep);
void pva_sweep_unref(PvaSweep *sweep);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaSweep, pva_sweep_unref)

/* These never block. Reports are read in order, and a row that has been read no longer changes. */
guint pva_sweep_count(const PvaSweep *sweep);
guint pva_sweep_count_read(const PvaSweep *sweep);
const PvaFound *pva_sweep_found(const PvaSweep *sweep, guint n);
/* NULL until it has been read. */
const PvaSweepRow *pva_sweep_row(const PvaSweep *sweep, guint n);

/* Reads one more, if any is left. Fails as pva_sweep_row_read() does, and can then be tried again. */
gboolean pva_sweep_read_next(PvaSweep *sweep, GError **error);
