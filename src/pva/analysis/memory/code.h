/* The memory that code and vertex state take on the selected tiles. Each table reads `tiles` and `devices`, has the
 * keys `name` and those of selected-tiles.h, and lists the largest first. */
#pragma once

#include "pva/analysis/query.h"
#include "pva/model/figures.h"

/* Further keys: vertices, the five kinds of state, source. */
PvaTable *pva_compute_set_memory(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);
/* Further keys: language, code_bytes, the five kinds of state. */
PvaTable *pva_vertex_memory(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);
/* Exchange code. Further keys: kind, bytes_sent, bytes_received, source. */
PvaTable *pva_exchange_memory(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);

/* The parts of the memory of a compute set or a vertex type. */
typedef struct {
  const char *key;
  const char *title; /* marked with N_() */
  PvaFigure of_set;  /* PVA_N_FIGURES where a compute set has no such part */
  PvaFigure of_vertex;
} PvaCodePart;

#define PVA_N_CODE_PARTS 6
extern const PvaCodePart pva_code_parts[PVA_N_CODE_PARTS];
