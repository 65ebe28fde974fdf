#include "widgets/widget-hooks.h"

#include <gtk/gtk.h>

#include "widgets/paint/printable.h"
#include "widgets/selectable.h"

/* A popover releases its grab only when it is hidden. One that leaves the screen along with its page would keep the
 * grab, and the window would take no input again. */
static gboolean close_unmapped_popover(GSignalInvocationHint *hint, guint n_values, const GValue *values,
                                       gpointer unused) {
  GtkWidget *widget = g_value_get_object(&values[0]);
  if (GTK_IS_POPOVER(widget))
    gtk_widget_set_visible(widget, FALSE);
  return TRUE;
}

static void make_printable(GtkLabel *label) {
  g_autofree char *text = ts_printable(gtk_label_get_label(label), G_MAXSIZE);
  /* Escaping for markup has turned some control characters into references. */
  if (gtk_label_get_use_markup(label) && strstr(text, "&#x")) {
    g_autoptr(GRegex) reference = g_regex_new("&#x([0-9a-f]{1,2});", 0, 0, NULL);
    g_autofree char *markup = text;
    text = g_regex_replace(reference, markup, -1, 0, "\\\\x\\1", 0, NULL);
  }
  if (!g_str_equal(text, gtk_label_get_label(label)))
    gtk_label_set_label(label, text);
}

/* Names from a report also reach the labels that GTK makes for tooltips, drop-downs and dialogs. So each label is made
 * printable as it comes on screen, and whenever its text changes. */
static gboolean watch_label(GSignalInvocationHint *hint, guint n_values, const GValue *values, gpointer unused) {
  gpointer widget = g_value_get_object(&values[0]);
  if (GTK_IS_LABEL(widget)) {
    g_signal_handlers_disconnect_by_func(widget, make_printable, NULL);
    g_signal_connect(widget, "notify::label", G_CALLBACK(make_printable), NULL);
    make_printable(widget);
    ts_label_allow_selection(widget);
  }
  return TRUE;
}

void ts_watch_all_widgets(void) {
  g_type_class_ref(GTK_TYPE_WIDGET);
  g_signal_add_emission_hook(g_signal_lookup("unmap", GTK_TYPE_WIDGET), 0, close_unmapped_popover, NULL, NULL);
  g_signal_add_emission_hook(g_signal_lookup("realize", GTK_TYPE_WIDGET), 0, watch_label, NULL, NULL);
}
