#include "reports/ipu-order.h"

#include "widgets/controls.h"
#include "widgets/style.h"

static const struct {
  const char *order;
  const char *label;
} presets[] = {
    {NULL, N_("By number")},
    {"snake", N_("Snake: 0, 1, 3, 2, 4, 5, 7, 6")},
    {"hoof", N_("Hoof: 0, 2, 4, 6, 7, 5, 3, 1")},
};

typedef struct {
  TsSession *session;
  GtkCheckButton *choices[G_N_ELEMENTS(presets)];
  GtkEditable *entry;
  GtkLabel *problem;
} Control;

static const PvaTarget *largest_target(TsSession *session) {
  const PvaTarget *first = pva_report_target(ts_session_get_report(session, 0));
  const PvaTarget *last = pva_report_target(ts_session_get_report(session, ts_session_count_reports(session) - 1));
  return last->n_devices > first->n_devices ? last : first;
}

static void show_order(Control *control) {
  const char *order = ts_session_get_ipu_order(control->session);
  gboolean is_preset = FALSE;
  for (guint i = 0; i < G_N_ELEMENTS(presets); i++) {
    gboolean is_chosen = g_strcmp0(order, presets[i].order) == 0;
    gtk_check_button_set_active(control->choices[i], is_chosen);
    is_preset |= is_chosen;
  }
  gtk_editable_set_text(control->entry, is_preset ? "" : order);
  gtk_widget_hide(GTK_WIDGET(control->problem));
}

static void on_chosen(Control *control, GtkCheckButton *choice) {
  for (guint i = 0; i < G_N_ELEMENTS(presets); i++)
    if (control->choices[i] == choice && gtk_check_button_get_active(choice))
      ts_session_set_ipu_order(control->session, presets[i].order);
}

static void on_typed(Control *control) {
  const char *text = gtk_editable_get_text(control->entry);
  g_autoptr(GError) error = NULL;
  g_autofree guint32 *order = pva_target_parse_ipu_order(largest_target(control->session), *text ? text : NULL, &error);
  gtk_label_set_text(control->problem, order ? "" : error->message);
  gtk_widget_set_visible(GTK_WIDGET(control->problem), !order);
  if (order)
    ts_session_set_ipu_order(control->session, *text ? text : NULL);
}

static void on_order_changed(GObject *button) {
  show_order(g_object_get_data(button, "ts-control"));
}

GtkWidget *ts_ipu_order_new(TsSession *session) {
  GtkBox *box = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 4));
  GtkWidget *button = g_object_new(
      GTK_TYPE_MENU_BUTTON, "label", _("IPU Order"), "popover", ts_popover_new(box), "visible",
      largest_target(session)->n_devices > 1 && largest_target(session)->device.kind == PVA_DEVICE_IPU, NULL);
  Control *control = g_new0(Control, 1);
  g_object_set_data_full(G_OBJECT(button), "ts-control", control, g_free);
  control->session = session;
  for (guint i = 0; i < G_N_ELEMENTS(presets); i++) {
    control->choices[i] =
        g_object_new(GTK_TYPE_CHECK_BUTTON, "label", _(presets[i].label), "group", control->choices[0], NULL);
    g_signal_connect_swapped(control->choices[i], "toggled", G_CALLBACK(on_chosen), control);
    gtk_box_append(box, GTK_WIDGET(control->choices[i]));
  }
  control->entry = g_object_new(GTK_TYPE_ENTRY, "placeholder-text", _("A list, such as 2,0,1"), NULL);
  control->problem = ts_paragraph_new(NULL, "error", "max-width-chars", 30, NULL);
  ts_widget_set_accessible_name(GTK_WIDGET(control->entry), _("IPUs in order"));
  g_signal_connect_swapped(control->entry, "activate", G_CALLBACK(on_typed), control);
  ts_box_append(box, control->entry, control->problem, NULL);
  g_signal_connect_object(session, "ipu-order-changed", G_CALLBACK(on_order_changed), button, G_CONNECT_SWAPPED);
  show_order(control);
  return button;
}
