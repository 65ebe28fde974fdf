/* Keeps the last picture of a whole trace in the index, since it needs every step's cycles. For bsp.c. */
#pragma once

#include "pva/analysis/trace/bsp.h"

/* Both are for a view of all the time and all its lanes' tiles. This gives the bands their pixels and steps, if this
 * very picture was kept. */
gboolean pva_bsp_recall(PvaReport *report, PvaBsp *bsp);
void pva_bsp_keep(PvaReport *report, PvaBsp *bsp);
