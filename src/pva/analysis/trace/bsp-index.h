/* Keeps the last picture of a whole trace in the index, since it needs every step's cycles. For bsp.c. */
#pragma once

#include "pva/analysis/trace/bsp.h"

/* Gives the bands their pixels and steps, if these very bands of this view were kept. */
gboolean pva_bsp_recall(PvaReport *report, PvaBsp *bsp);
/* Does nothing for a view that leaves out any of the time. */
void pva_bsp_keep(PvaReport *report, PvaBsp *bsp);
