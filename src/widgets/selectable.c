#include "widgets/selectable.h"

/* A click on such a label belongs to the control around it. */
static gboolean is_part_of_control(GtkWidget *label) {
  static const char *const parts[] = {"headerbar", "tab", "title", "tooltip", NULL};
  for (GtkWidget *outer = gtk_widget_get_parent(label); outer; outer = gtk_widget_get_parent(outer))
    if (GTK_IS_BUTTON(outer) || GTK_IS_CHECK_BUTTON(outer) || GTK_IS_EDITABLE(outer) || GTK_IS_RANGE(outer) ||
        GTK_IS_LIST_BASE(outer) || GTK_IS_LIST_BOX_ROW(outer) || GTK_IS_FLOW_BOX_CHILD(outer) ||
        GTK_IS_POPOVER_MENU(outer) || GTK_IS_DROP_DOWN(outer) || g_strv_contains(parts, gtk_widget_get_css_name(outer)))
      return TRUE;
  return gtk_label_get_mnemonic_widget(GTK_LABEL(label)) != NULL;
}

/* Ctrl+C goes to the focus, so a label takes it while it has a selection. */
static void on_pressed(GtkWidget *label) {
  gtk_widget_set_focusable(label, TRUE);
}

static void on_focus_changed(GtkWidget *label) {
  if (!gtk_widget_is_focus(label))
    gtk_widget_set_focusable(label, FALSE);
}

void ts_label_allow_selection(GtkLabel *label) {
  GtkWidget *widget = GTK_WIDGET(label);
  if (gtk_label_get_selectable(label) || is_part_of_control(widget))
    return;
  gboolean has_links = gtk_label_get_use_markup(label) && strstr(gtk_label_get_label(label), "<a ");
  gtk_label_set_selectable(label, TRUE);
  if (has_links)
    return;
  GtkEventController *click =
      g_object_new(GTK_TYPE_GESTURE_CLICK, "button", 0, "propagation-phase", GTK_PHASE_CAPTURE, NULL);
  gtk_widget_set_focusable(widget, FALSE);
  g_signal_connect_swapped(click, "pressed", G_CALLBACK(on_pressed), label);
  gtk_widget_add_controller(widget, click);
  g_signal_connect(label, "notify::has-focus", G_CALLBACK(on_focus_changed), NULL);
}
