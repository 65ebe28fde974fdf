/* The desktop's look, for whatever draws itself. */
#pragma once

#include <adwaita.h>

#include "widgets/paint/canvas.h"

/* Light or dark, contrast and font, as they are for this widget now. */
TsTheme ts_widget_theme(GtkWidget *widget);
/* Redraws the widget whenever those change. */
void ts_widget_follow_theme(GtkWidget *widget);

static inline GdkRGBA ts_rgba(TsColor color) {
  return (GdkRGBA){color.red, color.green, color.blue, color.alpha};
}

static inline graphene_rect_t ts_graphene_rect(TsRect rect) {
  return GRAPHENE_RECT_INIT(rect.x, rect.y, rect.width, rect.height);
}

/* A small square of an ink. */
GtkWidget *ts_swatch_new(PvaInk ink);
/* Returns the widget. */
gpointer ts_with_tooltip(gpointer widget, const char *text);
void ts_widget_set_accessible_name(GtkWidget *widget, const char *name);
/* For the dispose function of a widget that is the parent of its own children. */
void ts_widget_unparent_children(GtkWidget *widget);
