/* What is selected in a graph, in words and tables. In a comparison the facts have both sides. */
#pragma once

#include "pva/analysis/graph/costs.h"

/* Of an operation, a group, or with item 0 the whole graph. Blocks. */
PvaFacts *pva_item_facts(const PvaDiagram *diagram, guint32 item);
PvaFacts *pva_edge_facts(const PvaDrawing *drawing, guint32 edge);
/* "layer_0/attention": the names of the scopes and computations down to an item, and of the item if it is one. */
char *pva_item_path(const PvaDiagram *diagram, guint32 item);
/* "3 added, 1 removed", of the operations in an item; or that nothing changed. */
char *pva_item_changes(const PvaDiagram *diagram, guint32 item);

/* Each row of these tables stands for an item. */
guint32 pva_item_of_row(const PvaTable *table, guint row);
/* The operations outside an item that it takes tensors from and gives them to, hidden ones included. */
PvaTable *pva_item_connections(const PvaDiagram *diagram, guint32 item);
/* The operations that an edge's tensors come from and go to. */
PvaTable *pva_edge_connections(const PvaDrawing *drawing, guint32 edge);
/* Some items, or with NULL all the outer operations (in a comparison, the marked ones); the costliest first. */
PvaTable *pva_items_table(const PvaDiagram *diagram, const GArray *items, PvaShading shading);
