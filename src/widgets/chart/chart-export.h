/* Saves or copies a chart as it is in view. */
#pragma once

#include "widgets/chart/viewport.h"
#include "widgets/paint/figure.h"

/* With its title and legend, and the window's title as its caption. */
GBytes *ts_chart_export(TsViewport *viewport, TsFigureFormat format, GError **error);
/* A button with a menu of the ways to do so. */
GtkWidget *ts_chart_export_button_new(TsViewport *viewport);

/* Saves `below`, which has no controls, in one picture with `viewport`. It must live as long as `viewport`.
 */
void ts_chart_export_with(TsViewport *viewport, TsViewport *below);
/* For another chart without controls: returns `child`, which holds the viewport, with the button over it. */
GtkWidget *ts_chart_export_corner_new(GtkWidget *child, TsViewport *viewport);
