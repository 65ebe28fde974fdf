#include "app/window/run-chooser.h"

#include "pva/analysis/summary/summary.h"
#include "widgets/controls.h"
#include "widgets/style.h"
#include "widgets/table/table-view.h"

#define LIST_HEIGHT 260
#define LIST_WIDTH_PER_REPORT 170

static void choose(GtkWidget *widget, guint32 run) {
  gtk_widget_activate_action(widget, "win.choose-run", "u", run);
  gtk_popover_popdown(GTK_POPOVER(gtk_widget_get_ancestor(widget, GTK_TYPE_POPOVER)));
}

static void on_clicked(GtkWidget *button, gpointer run) {
  choose(button, GPOINTER_TO_UINT(run));
}

static void on_row_selected(TsTableView *list, guint row) {
  choose(GTK_WIDGET(list), ts_table_view_get_table(list)->rows[row].link.id);
}

static GtkWidget *make_button(const char *label, guint32 run) {
  GtkWidget *button = gtk_button_new_with_label(label);
  g_signal_connect(button, "clicked", G_CALLBACK(on_clicked), GUINT_TO_POINTER(run));
  return button;
}

static void make_popover(GtkMenuButton *button, gpointer session) {
  if (gtk_menu_button_get_popover(button))
    return;
  GtkBox *buttons = g_object_new(GTK_TYPE_BOX, "spacing", 6, "homogeneous", TRUE, NULL);
  TsTableView *list = ts_table_view_new();
  ts_box_append(buttons, make_button(_("Whole Trace"), PVA_WHOLE_TRACE), make_button(_("Typical Run"), PVA_TYPICAL_RUN),
                NULL);
  gtk_widget_set_size_request(GTK_WIDGET(list), LIST_WIDTH_PER_REPORT * (1 + (int)ts_session_count_reports(session)),
                              LIST_HEIGHT);
  gtk_menu_button_set_popover(button, ts_popover_new(ts_box_new(GTK_ORIENTATION_VERTICAL, 6, buttons, list, NULL)));
  g_signal_connect(list, "row-selected", G_CALLBACK(on_row_selected), NULL);
  ts_table_view_ask(list, pva_summary_run_times, ts_session_ask(session, NULL));
}

GtkWidget *ts_run_chooser_new(TsSession *session) {
  PvaReport *report = ts_session_get_report(session, 0);
  if (!pva_report_has(report, PVA_HAS_TRACE))
    report = ts_session_get_report(session, 1);
  if (!report || !pva_report_has(report, PVA_HAS_TRACE))
    return NULL;
  guint32 run = pva_report_run_choice(report);
  g_autofree char *numbered = g_strdup_printf(_("Run %u"), run);
  const char *label = run == PVA_WHOLE_TRACE ? _("Whole Trace") : run == PVA_TYPICAL_RUN ? _("Typical Run") : numbered;
  GtkMenuButton *button = g_object_new(GTK_TYPE_MENU_BUTTON, "label", label, "has-frame", FALSE, NULL);
  gtk_menu_button_set_create_popup_func(button, make_popover, g_object_ref(session), g_object_unref);
  return ts_with_tooltip(button, _("Choose the run that all pages count"));
}
