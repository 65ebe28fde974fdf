/* The programs that a query of details.h is about, and their figures per tile. */
#pragma once

#include "pva/analysis/program/details.h"
#include "pva/model/figures.h"
#include "pva/model/programs.h"

typedef struct {
  PvaReport *report;
  GCancellable *cancellable;
  const PvaPrograms *programs;
  guint32 n_tiles;
  guint32 subject;   /* the program asked about; PVA_NONE when there are several */
  guint32 step;      /* the trace step asked about, or PVA_NONE */
  GArray *ids;       /* guint32: each program once */
  guint n_overflows; /* counters that pva_selection_sum() has left out */
} PvaSelection;

PvaSelection *pva_selection_new(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);
void pva_selection_free(PvaSelection *selection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaSelection, pva_selection_free)

static inline guint32 pva_selection_id(const PvaSelection *selection, guint n) {
  return g_array_index(selection->ids, guint32, n);
}

typedef enum {
  PVA_SUM_MEASURED,
  PVA_SUM_ESTIMATED,
  PVA_SUM_FLOPS,
  PVA_SUM_SENT,
  PVA_SUM_RECEIVED,
  PVA_SUM_CODE, /* control and exchange code */
} PvaTileSum;

#define PVA_ANY_PROGRAM PVA_N_PROGRAM_TYPES

/* Per tile, over the programs of a type; NULL when none of them has the figure. A tile whose counter overflowed is
 * missing. Stops early when cancelled. */
gint64 *pva_selection_sum(PvaSelection *selection, PvaTileSum what, PvaProgramType type);
/* The indices in `vertex_groups` of the vertices that the programs run, each once. */
GArray *pva_selection_vertex_groups(const PvaSelection *selection);
/* Per tile, the code of the vertex types that the programs run there; NULL when there is none. */
gint64 *pva_selection_vertex_code(const PvaSelection *selection);
