#include "explore.h"

#include <math.h>

#include "widgets/table/table-view.h"

#define N_FRAMES 100
#define MAX_CHOICES 5
#define PAN_PIXELS 40

static void finish_action(const char *state, const char *action) {
  gint64 wait = driver_settle();
  measure_print(driver_take_stall(), "stall/%s%s", state, action);
  measure_print(wait, "wait/%s%s", state, action);
}

/* Whether this is the first time that `object` is asked about. */
static gboolean is_new(gpointer object, const char *key) {
  gboolean was_met = g_object_get_data(object, key) != NULL;
  g_object_set_data(object, key, object);
  return !was_met;
}

static void enter(TsWindow *window, const char *page, const char *label, StateFunc func) {
  g_autofree char *state = g_strdup_printf("%s, %s", page, label ? label : "?");
  finish_action(state, "");
  func(window, state);
}

static void explore_choices(TsWindow *window, const char *page, StateFunc func) {
  g_autoptr(GPtrArray) choices = driver_find(window, GTK_TYPE_DROP_DOWN);
  for (guint i = 0; i < choices->len; i++) {
    GtkDropDown *choice = choices->pdata[i];
    guint first = gtk_drop_down_get_selected(choice);
    if (!GTK_IS_STRING_LIST(gtk_drop_down_get_model(choice)) || !is_new(choice, "explored"))
      continue;
    for (guint n = 0; n < MAX_CHOICES && gtk_widget_get_mapped(GTK_WIDGET(choice)); n++) {
      g_autofree char *label =
          g_strdup(gtk_string_list_get_string(GTK_STRING_LIST(gtk_drop_down_get_model(choice)), n));
      if (!label || n == first)
        continue;
      gtk_drop_down_set_selected(choice, n);
      enter(window, page, label, func);
    }
    gtk_drop_down_set_selected(choice, first);
    driver_settle();
    driver_take_stall();
  }
}

void explore_states(TsWindow *window, const char *page, StateFunc func) {
  func(window, page);
  explore_choices(window, page, func);
  g_autoptr(GPtrArray) notebooks = driver_find(window, GTK_TYPE_NOTEBOOK);
  for (guint i = 0; i < notebooks->len; i++) {
    GtkNotebook *tabs = notebooks->pdata[i];
    int first = gtk_notebook_get_current_page(tabs);
    for (int n = 0; n < gtk_notebook_get_n_pages(tabs); n++) {
      if (n == first || !gtk_widget_get_visible(gtk_notebook_get_nth_page(tabs, n)))
        continue;
      gtk_notebook_set_current_page(tabs, n);
      enter(window, page, gtk_notebook_get_tab_label_text(tabs, gtk_notebook_get_nth_page(tabs, n)), func);
      explore_choices(window, page, func);
    }
    gtk_notebook_set_current_page(tabs, first);
    driver_settle();
    driver_take_stall();
  }
}

static void click(TsViewport *chart) {
  TsFrame frame;
  for (int eighth = 7; eighth > 0 && ts_viewport_get_frame(chart, &frame); eighth--) {
    g_auto(TsHit) hit = {0};
    if (ts_painter_hit(ts_viewport_get_painter(chart), &frame, frame.area.x + frame.area.width * 0.4,
                       frame.area.y + frame.area.height * eighth / 8, &hit)) {
      g_signal_emit_by_name(chart, "picked", &hit, 0);
      return;
    }
  }
}

static void work_table(TsTableView *view, const char *state) {
  const PvaTable *table = ts_table_view_get_table(view);
  if (!table || table->n_columns == 0)
    return;
  guint n_rows = table->n_rows;
  ts_table_view_sort(view, table->columns[0].key, TRUE);
  finish_action(state, ": sort");
  ts_table_view_move_to(view, n_rows / 2);
  finish_action(state, ": select");
}

static void search(GtkEditable *entry, const char *text, const char *state) {
  gtk_editable_set_text(entry, text);
  g_signal_emit_by_name(entry, "search-changed");
  finish_action(state, ": search");
}

void explore_controls(TsWindow *window, const char *state) {
  const GType types[] = {TS_TYPE_VIEWPORT, TS_TYPE_TABLE_VIEW, GTK_TYPE_SEARCH_ENTRY};
  for (guint t = 0; t < G_N_ELEMENTS(types); t++) {
    g_autoptr(GPtrArray) widgets = driver_find(window, types[t]);
    for (guint i = 0; i < widgets->len; i++) {
      gpointer widget = widgets->pdata[i];
      if (!gtk_widget_get_mapped(widget) || !is_new(widget, "explored"))
        continue;
      if (TS_IS_VIEWPORT(widget)) {
        click(widget);
        finish_action(state, ": click");
      } else if (TS_IS_TABLE_VIEW(widget)) {
        work_table(widget, state);
      } else {
        search(widget, "layer_1", state);
        search(widget, "", state);
      }
    }
  }
}

static int ascending(const void *a, const void *b) {
  return PVA_COMPARE(*(const gint64 *)a, *(const gint64 *)b);
}

static void print_frames(gint64 *times, const char *name) {
  qsort(times, N_FRAMES, sizeof *times, ascending);
  measure_print(times[N_FRAMES * 99 / 100 - 1], "frame/%s", name);
  measure_print(times[N_FRAMES / 2], "median-frame/%s", name);
}

static void paint_plain(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer unused) {
  cairo_paint(cr);
}

void explore_plain_area(TsWindow *window) {
  GtkWidget *content = adw_application_window_get_content(ADW_APPLICATION_WINDOW(window));
  GtkWidget *area = g_object_new(GTK_TYPE_DRAWING_AREA, "vexpand", TRUE, NULL);
  gint64 times[N_FRAMES];
  gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(area), paint_plain, NULL, NULL);
  for (GtkWidget *child = gtk_widget_get_first_child(content); child; child = gtk_widget_get_next_sibling(child))
    gtk_widget_set_visible(child, FALSE);
  gtk_box_append(GTK_BOX(content), area);
  driver_settle();
  for (guint n = 0; n < N_FRAMES; n++) {
    gint64 before = driver_busy();
    gtk_widget_queue_draw(area);
    driver_frame();
    times[n] = driver_busy() - before;
  }
  print_frames(times, "empty window");
}

static void sweep(TsViewport *chart, const TsFrame *whole, const char *name) {
  double span = whole->view.x1 - whole->view.x0;
  double deepest = MAX(span / MAX(ts_viewport_get_painter(chart)->min_x_span, span / 1e9), 1);
  double factor = pow(deepest, 2.0 / N_FRAMES);
  gint64 times[N_FRAMES];
  for (guint n = 0; n < N_FRAMES; n++) {
    gint64 before = driver_busy();
    ts_viewport_zoom_by(chart, n < N_FRAMES / 2 ? factor : 1 / factor, 1);
    ts_viewport_pan(chart, n / 10 % 2 ? PAN_PIXELS : -PAN_PIXELS, 0);
    driver_frame();
    times[n] = driver_busy() - before;
  }
  print_frames(times, name);
  ts_viewport_reset(chart);
  driver_settle();
  driver_take_stall();
}

void explore_charts(TsWindow *window, const char *state) {
  g_autoptr(GPtrArray) charts = driver_find(window, TS_TYPE_VIEWPORT);
  for (guint i = 0; i < charts->len; i++) {
    TsViewport *chart = charts->pdata[i];
    TsFrame whole;
    if (!ts_viewport_get_whole_frame(chart, &whole))
      continue;
    /* A chart counts as another when its kind of painter, its title or its number of series changes. */
    const TsPainter *painter = ts_viewport_get_painter(chart);
    g_autofree char *key = g_strdup_printf("%p %s %u", (void *)painter->klass, painter->title, painter->legend->len);
    g_autofree char *name = g_strdup_printf("%s, chart %u", state, i + 1);
    if (is_new(chart, key))
      sweep(chart, &whole, name);
  }
}
