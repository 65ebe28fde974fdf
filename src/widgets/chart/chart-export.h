/* Saves or copies a chart as it is in view. */
#pragma once

#include "widgets/chart/viewport.h"
#include "widgets/paint/figure.h"

/* With its title and legend, and the window's title as its caption. */
GBytes *ts_chart_export(TsViewport *viewport, TsFigureFormat format, GError **error);
/* A button with a menu of the ways to do so. */
GtkWidget *ts_chart_export_button_new(TsViewport *viewport);

/* For a chart without controls of its own: it is saved as part of the one above it, which it must outlive or go with.
 */
void ts_chart_export_with(TsViewport *viewport, TsViewport *below);
/* Or it has the button in a corner: returns `child`, which holds the viewport, with the button over it. */
GtkWidget *ts_chart_export_corner_new(GtkWidget *child, TsViewport *viewport);
