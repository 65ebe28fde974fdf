#include "widgets/style.h"

#include "widgets/paint/printable.h"

/* Charts are dense, so their text is a little smaller than the desktop's. */
#define CHART_TEXT_SCALE 0.86

TsTheme ts_widget_theme(GtkWidget *widget) {
  AdwStyleManager *manager = adw_style_manager_get_default();
  TsTheme theme = ts_theme_make(adw_style_manager_get_dark(manager), adw_style_manager_get_high_contrast(manager));
  PangoContext *context = gtk_widget_get_pango_context(widget);
  const PangoFontDescription *font = pango_context_get_font_description(context);
  double size = (double)pango_font_description_get_size(font) / PANGO_SCALE;
  if (!pango_font_description_get_size_is_absolute(font))
    size *= MAX(pango_cairo_context_get_resolution(context), 72) / 72;
  if (pango_font_description_get_family(font))
    g_strlcpy(theme.font_family, pango_font_description_get_family(font), sizeof theme.font_family);
  theme.em = MAX(size * CHART_TEXT_SCALE, 6);
  return theme;
}

void ts_widget_follow_theme(GtkWidget *widget) {
  static const char *const signals[] = {"notify::dark", "notify::high-contrast"};
  for (guint i = 0; i < G_N_ELEMENTS(signals); i++)
    g_signal_connect_object(adw_style_manager_get_default(), signals[i], G_CALLBACK(gtk_widget_queue_draw), widget,
                            G_CONNECT_SWAPPED);
}

static void draw_swatch(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer ink) {
  TsTheme theme = ts_widget_theme(GTK_WIDGET(area));
  GdkRGBA color = ts_rgba(ts_theme_ink(&theme, GPOINTER_TO_UINT(ink)));
  gdk_cairo_set_source_rgba(cr, &color);
  cairo_paint(cr);
}

GtkWidget *ts_swatch_new(PvaInk ink) {
  GtkWidget *swatch = g_object_new(GTK_TYPE_DRAWING_AREA, "content-width", 11, "content-height", 11, "valign",
                                   GTK_ALIGN_CENTER, "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
  gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(swatch), draw_swatch, GUINT_TO_POINTER(ink), NULL);
  ts_widget_follow_theme(swatch);
  return swatch;
}

gpointer ts_with_tooltip(gpointer widget, const char *text) {
  gtk_widget_set_tooltip_text(widget, text);
  return widget;
}

void ts_widget_set_accessible_name(GtkWidget *widget, const char *name) {
  g_autofree char *printable = ts_printable(name ? name : "", G_MAXSIZE);
  gtk_accessible_update_property(GTK_ACCESSIBLE(widget), GTK_ACCESSIBLE_PROPERTY_LABEL, printable, -1);
}

void ts_widget_unparent_children(GtkWidget *widget) {
  for (GtkWidget *child; (child = gtk_widget_get_first_child(widget));)
    gtk_widget_unparent(child);
}
