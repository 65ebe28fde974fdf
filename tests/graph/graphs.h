/* What the tests of the graph share. Results live until the test ends. */
#pragma once

#include "pva/analysis/graph/details.h"
#include "pva/analysis/graph/drawing-request.h"
#include "support/support.h"

/* Writes a dump of two scopes, "encoder" and "decoder", with a fusion and a constant, and returns its path. */
const char *graph_small_dump(void);
/* `other` may be NULL. */
PvaQuestion *graph_question(const char *path, const char *other);
const PvaDiagram *graph_open(const char *path, const char *other, PvaGraphChoice choice);
/* The options' `open` is replaced. */
const PvaDrawing *graph_draw(const PvaDiagram *diagram, PvaExpansion expansion, PvaDrawingOptions options);
/* The first item with this name on either side; fails the test if there is none. */
guint32 graph_item(const PvaDiagram *diagram, const char *name);
/* The box of that very item, or PVA_NONE. */
guint32 graph_box(const PvaDrawing *drawing, const char *name);
/* The edge between two boxes, or PVA_NONE. */
guint32 graph_edge(const PvaDrawing *drawing, const char *from, const char *to);
/* Boxes lie within their parents and off their siblings, and each edge runs unbroken from its box to its box. */
void graph_assert_sound(const PvaDrawing *drawing);
