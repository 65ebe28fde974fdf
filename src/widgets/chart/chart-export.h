/* Saves or copies a chart as it is in view. */
#pragma once

#include "widgets/chart/viewport.h"
#include "widgets/paint/figure.h"

/* With its title and legend, and the window's title as its caption. */
GBytes *ts_chart_export(TsViewport *viewport, TsFigureFormat format, GError **error);
/* A button with a menu of the ways to do so. */
GtkWidget *ts_chart_export_button_new(TsViewport *viewport);
