/* Each tile's timeline, read from a profile.pop with plain SQL and none of the code under test. */
#pragma once

#include "pva/base/id-set.h"

/* In the order of the command line's `tile_cycles`. */
#define ORACLE_N_CLASSES 7
extern const char *const oracle_keys[ORACLE_N_CLASSES];

typedef struct {
  guint32 step;
  guint32 ipu;
  guint class;
  gint64 *starts; /* per tile of the IPU */
  gint64 *cycles;
} OracleStep;

typedef struct {
  guint32 n_ipus;
  guint32 tiles_per_ipu;
  gint64 duration;
  GArray *steps; /* OracleStep, in step order */
} Oracle;

/* It lives until the test ends. */
const Oracle *oracle_read(const char *folder, guint32 n_ipus, guint32 tiles_per_ipu);
/* Adds to `sums` the cycles between `from` and `to` of each of `tiles`; with NULL, of all. */
void oracle_sum(const Oracle *oracle, gint64 from, gint64 to, const PvaIdSet *tiles, gint64 sums[ORACLE_N_CLASSES]);
/* The step that a tile runs in a cycle, or NULL. */
const OracleStep *oracle_step_at(const Oracle *oracle, guint32 tile, gint64 cycle);
