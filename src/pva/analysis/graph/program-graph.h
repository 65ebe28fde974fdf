/* Builds the graph of a compiled program: its compute sets, copies and streams, joined through the tensors that they
 * use. An operation includes the exchanges and rearrangements that the compiler put around it. */
#pragma once

#include "pva/model/graph/graph.h"

PvaGraph *pva_program_graph_new(PvaReport *report, GError **error);
