/* Every chart and control on every page has a name for screen readers, and the keyboard reaches every chart. */
#include "pages/pages.h"
#include "support/gui.h"

static gboolean has_name(GtkWidget *widget) {
  g_autofree char *label = NULL;
  if (g_object_class_find_property(G_OBJECT_GET_CLASS(widget), "label"))
    g_object_get(widget, "label", &label, NULL);
  return (label && *label) || gtk_test_accessible_has_property(GTK_ACCESSIBLE(widget), GTK_ACCESSIBLE_PROPERTY_LABEL) ||
         gtk_test_accessible_has_relation(GTK_ACCESSIBLE(widget), GTK_ACCESSIBLE_RELATION_LABELLED_BY);
}

static gboolean holds_text(GtkWidget *widget) {
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child; child = gtk_widget_get_next_sibling(child))
    if (GTK_IS_LABEL(child) || holds_text(child))
      return TRUE;
  return FALSE;
}

static void check_chart(GtkWidget *chart, GString *faults) {
  if (!gtk_test_accessible_has_property(GTK_ACCESSIBLE(chart), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION))
    g_string_append(faults, " a chart without a description;");
  if (!gtk_widget_get_focusable(chart))
    g_string_append(faults, " a chart that takes no focus;");
}

/* Returns how many controls it has met. */
static guint check(GtkWidget *widget, GString *faults) {
  if (!gtk_widget_get_mapped(widget) || GTK_IS_WINDOW_CONTROLS(widget))
    return 0;
  gboolean is_button = GTK_IS_BUTTON(widget) || GTK_IS_MENU_BUTTON(widget) || ADW_IS_SPLIT_BUTTON(widget);
  if (is_button || GTK_IS_CHECK_BUTTON(widget) || GTK_IS_DROP_DOWN(widget) || GTK_IS_EDITABLE(widget) ||
      TS_IS_VIEWPORT(widget)) {
    if (!has_name(widget) && !(is_button && holds_text(widget)))
      g_string_append_printf(faults, " a nameless %s in a %s;", G_OBJECT_TYPE_NAME(widget),
                             G_OBJECT_TYPE_NAME(gtk_widget_get_parent(widget)));
    if (TS_IS_VIEWPORT(widget))
      check_chart(widget, faults);
    return 1;
  }
  guint n_controls = 0;
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child; child = gtk_widget_get_next_sibling(child))
    n_controls += check(child, faults);
  return n_controls;
}

static void test_pages(gconstpointer compares) {
  TsWindow *window = test_window(test_synthetic("ipus=4"), compares ? test_synthetic("layers=5") : NULL, NULL);
  g_autoptr(GString) faults = g_string_new("");
  for (guint page = 0; page < TS_N_PAGES; page++) {
    gsize n_before = faults->len;
    test_go(window, ts_pages[page]->name, PVA_NO_LINK);
    g_assert_cmpuint(check(GTK_WIDGET(window), faults), >, TS_N_PAGES);
    if (faults->len > n_before)
      g_string_append_printf(faults, " (on %s)", ts_pages[page]->name);
  }
  g_assert_cmpstr(faults->str, ==, "");
}

int main(int argc, char **argv) {
  test_gui_init(&argc, &argv);
  g_test_add_data_func("/accessibility/one-report", NULL, test_pages);
  g_test_add_data_func("/accessibility/two-reports", "", test_pages);
  return g_test_run();
}
