/* At 1024x640, every page and every tab fits: nothing is wider than its place, and no figure is cut by an edge. */
#include "pages/pages.h"
#include "support/gui.h"
#include "widgets/table/table-view-private.h"

#define WIDTH 1024
#define HEIGHT 640

static void check_columns(TsTableView *view, GString *faults) {
  const PvaTable *table = ts_table_view_get_table(view);
  int width = gtk_widget_get_width(GTK_WIDGET(view->list));
  gboolean has_change = FALSE;
  gboolean shows_change = FALSE;
  for (guint c = 0; gtk_widget_get_mapped(GTK_WIDGET(view->list)) && c < table->n_columns; c++) {
    const TsColumnGeometry *column = ts_column_geometry(view->source.geometries, c);
    gboolean is_change = column->is_shown && table->columns[c].flags & PVA_COLUMN_DELTA;
    has_change |= is_change;
    shows_change |= is_change && column->x + column->width <= width;
    /* The first pixels of a column are its padding. */
    if (column->is_shown && column->x + TS_CELL_PADDING < width && column->x + column->width > width)
      g_string_append_printf(faults, " the edge cuts “%s”;", table->columns[c].title);
  }
  if (has_change && !shows_change)
    g_string_append_printf(faults, " no change is in view in “%s”;", table->columns[0].title);
}

static void check_widths(GtkWidget *widget, GString *faults) {
  if (TS_IS_TABLE_VIEW(widget))
    check_columns(TS_TABLE_VIEW(widget), faults);
  if (TS_IS_TABLE_LIST(widget) || GTK_IS_SCROLLBAR(widget))
    return;
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child; child = gtk_widget_get_next_sibling(child)) {
    graphene_rect_t bounds;
    if (!gtk_widget_get_mapped(child) || !gtk_widget_compute_bounds(child, widget, &bounds))
      continue;
    /* The tabs of a notebook scroll, and the theme lets some of GTK's own parts overlap their edges. */
    if (bounds.origin.x + bounds.size.width > gtk_widget_get_width(widget) + 2 &&
        !g_str_equal(gtk_widget_get_css_name(widget), "tabs") && !GTK_IS_BUTTON(widget))
      g_string_append_printf(faults, " a %s ends at %.0f in a %s of %d;", G_OBJECT_TYPE_NAME(child),
                             bounds.origin.x + bounds.size.width, G_OBJECT_TYPE_NAME(widget),
                             gtk_widget_get_width(widget));
    check_widths(child, faults);
  }
}

static void check(TsWindow *window, const char *tab, GString *faults) {
  gsize n_before = faults->len;
  if (gtk_widget_get_width(GTK_WIDGET(window)) > WIDTH || gtk_widget_get_height(GTK_WIDGET(window)) > HEIGHT)
    g_string_append(faults, " the window has grown;");
  check_widths(test_find(window, TS_TYPE_REPORT_VIEW, 0), faults);
  if (faults->len > n_before)
    g_string_append_printf(faults, " (%s %s)", ts_session_get_page(ts_window_get_session(window)), tab);
}

static void check_tabs(TsWindow *window, GtkWidget *widget, GString *faults) {
  GtkNotebook *tabs = GTK_IS_NOTEBOOK(widget) ? GTK_NOTEBOOK(widget) : NULL;
  for (int n = tabs ? gtk_notebook_get_n_pages(tabs) : 0; n-- > 0;) {
    GtkWidget *tab = gtk_notebook_get_nth_page(tabs, n);
    if (!gtk_widget_get_visible(tab))
      continue;
    gtk_notebook_set_current_page(tabs, n);
    test_settle(window);
    check(window, gtk_notebook_get_tab_label_text(tabs, tab), faults);
  }
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child; child = gtk_widget_get_next_sibling(child))
    if (gtk_widget_get_mapped(child))
      check_tabs(window, child, faults);
}

static const char *find_report(const char *name) {
  return strchr(name, '=') ? test_synthetic(name) : test_sample(name);
}

static void test_pages_fit(gconstpointer data) {
  const char *const *names = data;
  const char *a = find_report(names[1]);
  const char *b = a && names[2] ? find_report(names[2]) : NULL;
  if (!a)
    return;
  TsWindow *window = test_window(a, b, NULL);
  g_autoptr(GString) faults = g_string_new("");
  gtk_window_set_default_size(GTK_WINDOW(window), WIDTH, HEIGHT);
  while (gtk_widget_get_width(GTK_WIDGET(window)) > WIDTH)
    test_settle(window);
  for (guint page = 0; page < TS_N_PAGES; page++) {
    test_go(window, ts_pages[page]->name, PVA_NO_LINK);
    check(window, "", faults);
    check_tabs(window, GTK_WIDGET(window), faults);
  }
  g_assert_cmpstr(faults->str, ==, "");
}

int main(int argc, char **argv) {
  static const char *const cases[][3] = {
      {"/small-window/synthetic-pair", "ipus=4 tiles=16 oom=1", "ipus=4 tiles=16 layers=3"},
      {"/small-window/poplar", "ipu/qr"},
      {"/small-window/poplar-pair", "ipu/pi", "ipu/pi-earlier"},
      {"/small-window/xla", "xla/cnn-4-devices"},
      {"/small-window/xla-pair", "xla/transformer", "xla/transformer-remat"},
      {"/small-window/gpu", "gpu/mi300-conv"},
      {"/small-window/gpu-pair", "pytorch/h100-bert", "pytorch/mi300-bert"},
  };
  test_gui_init(&argc, &argv);
  for (guint i = 0; i < G_N_ELEMENTS(cases); i++)
    g_test_add_data_func(cases[i][0], cases[i], test_pages_fit);
  return g_test_run();
}
