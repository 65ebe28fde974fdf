/* Everything that decides what the graph page shows, and the one call that makes the drawing from it. */
#pragma once

#include "pva/analysis/graph/costs.h"
#include "pva/analysis/graph/open-diagram.h"

/* The options that the page starts with. */
#define PVA_USUAL_DRAWING ((PvaDrawingOptions){.reach = 2, .hides_constants = TRUE, .folds = TRUE, .spacing = 1})

typedef struct {
  PvaGraphChoice choice;
  gboolean is_new_choice; /* `diagram` is not of this choice; what is open and selected in it is carried over */
  PvaDiagram *diagram;    /* may be NULL, and then so is `options.open` */
  PvaDrawingOptions options;
  guint32 selected; /* an item, or PVA_NONE; it is brought into the drawing, even if its kind is hidden */
  PvaLink link;     /* selected instead, if it is in the graph */
} PvaDrawingRequest;

/* Both leave the struct itself alone. */
void pva_drawing_request_retain(PvaDrawingRequest *request);
void pva_drawing_request_clear(PvaDrawingRequest *request);

/* Brings `request` up to date with the drawing; its link is kept only if it was not found. A failure leaves it as it
 * was. Blocks. */
PvaDrawing *pva_drawing_request_run(PvaDrawingRequest *request, const PvaQuestion *question, GCancellable *cancellable,
                                    GError **error);
/* The box to select when the user has not: the most changed one, else the costliest. May be PVA_NONE. */
guint32 pva_drawing_costliest(const PvaDrawing *drawing, PvaShading shading);
