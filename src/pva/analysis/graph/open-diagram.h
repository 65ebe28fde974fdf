/* Builds the diagram of the graphs of a question's reports. */
#pragma once

#include "pva/analysis/graph/diagram.h"
#include "pva/analysis/query.h"

typedef struct {
  PvaGraphSource source; /* where a report lacks it, the first that there is */
  PvaNestingRule grouping;
  /* For one report. 0 is its own graph; n is the nth of its graph's stages, beside the one before. */
  guint pass;
} PvaGraphChoice;

/* Where only one of two reports has a graph, that is shown alone, with a note. Blocks. */
PvaDiagram *pva_diagram_open(const PvaQuestion *question, PvaGraphChoice choice, GError **error);
