#include "app/warm-up.h"

#include <gtk/gtk.h>

#include "pva/base/loader.h"

#define ICON "ts-page-summary-symbolic"

static gpointer load_fonts(gpointer context) {
  g_autoptr(PangoLayout) layout = pango_layout_new(context);
  char letters['~' - ' ' + 2] = "";
  for (guint i = 0; i + 1 < sizeof letters; i++)
    letters[i] = (char)(' ' + i);
  g_autofree char *markup = g_markup_printf_escaped("%s\n<b>%s</b>", letters, letters);
  pango_layout_set_markup(layout, markup, -1);
  pango_layout_get_size(layout, NULL, NULL);
  pango_font_metrics_unref(pango_context_get_metrics(context, NULL, NULL));
  g_object_unref(context);
  return NULL;
}

/* The first picture of this kind loads a library and the database of file types. */
static gpointer load_svg(gpointer unused, GCancellable *cancellable, GError **error) {
  return gdk_pixbuf_new_from_resource("/org/tilescope/Tilescope/icons/scalable/actions/" ICON ".svg", error);
}

static gpointer load_theme(gpointer theme, GCancellable *cancellable, GError **error) {
  gtk_icon_theme_has_icon(theme, ICON);
  return theme;
}

GThread *ts_warm_up_start(void) {
  static const PvaJob job = {load_svg, NULL, NULL, g_object_unref};
  static PvaSlot slot = {.is_ahead = TRUE};
  pva_ask(&slot, &job, NULL, NULL);
  g_autoptr(GtkWidget) label = g_object_ref_sink(gtk_label_new(NULL));
  return g_thread_new("fonts", load_fonts, gtk_widget_create_pango_context(label));
}

void ts_warm_up_finish(GThread *thread) {
  static const PvaJob job = {load_theme, NULL, g_object_unref};
  static PvaSlot slot = {.is_ahead = TRUE};
  pva_ask(&slot, &job, g_object_ref(gtk_icon_theme_get_for_display(gdk_display_get_default())), NULL);
  g_thread_join(thread);
}
