/* Paints a PvaAddressSpace: addresses across and program steps down, each variable a block wherever it is live, over
 * the banks, the regions and the gaps. With a subject, what does not bear on its placement is faded. The legend lists
 * the categories. A hit links to a variable, or to nothing in a gap. */
#pragma once

#include "pva/analysis/memory/address-space.h"
#include "widgets/paint/painter.h"

typedef struct {
  TsPainter base;
  PvaAddressSpace *space;
  guint side;
  guint *entries; /* per variable: its entry in the legend, or PVA_NONE */
} TsAddressPainter;

/* Takes `space`. `side` is 0 or 1 in a comparison, and otherwise PVA_NONE. */
TsAddressPainter *ts_address_painter_new(PvaAddressSpace *space, guint side);
/* The variable that an arrow key leads to from the subject: the next in address that the legend does not hide. */
PvaLink ts_address_painter_step(const TsAddressPainter *painter, int direction);
/* A point of the subject. FALSE if there is none, or some of it lies in `view` already. */
gboolean ts_address_painter_locate(const TsAddressPainter *painter, const TsView *view, double *x, double *y);
