/* The reports of a sweep, by two columns of its table, and coloured by whether they fit. */
#pragma once

#include "pva/analysis/sweep/table.h"
#include "widgets/paint/scatter-painter.h"

/* Whether a column has figures to plot. */
gboolean ts_sweep_can_plot(const PvaTable *table, guint column);
/* A TsScatter of the rows that have both figures. A column may be PVA_NONE, for the order of the reports. */
TsPainter *ts_sweep_painter_new(const PvaTable *table, guint x_column, guint y_column);
