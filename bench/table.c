/* The table widget on a made-up tree of a million rows, in a window of 1920x1080. Prints, in milliseconds of the GTK
 * thread's CPU time, the longest turn of the main loop during each action. */
#include <time.h>

#include "app/application.h"
#include "app/renderer.h"
#include "pva/base/loader.h"
#include "widgets/table/table-view.h"

#define N_ROWS 1000000
#define N_FRAMES 200

static double cpu_milliseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

static PvaTable *make_table(void) {
  static const PvaColumn columns[] = {
      {"name", "Program", PVA_UNIT_TEXT, PVA_COLUMN_WIDE},
      {"type", "Type", PVA_UNIT_TEXT},
      {"code", "Code", PVA_UNIT_BYTES, PVA_COLUMN_SUM},
      {"estimated", "Estimated", PVA_UNIT_CYCLES, PVA_COLUMN_SUM},
      {"measured", "Measured", PVA_UNIT_CYCLES, PVA_COLUMN_SUM},
      {"share", "Share", PVA_UNIT_RATIO, PVA_COLUMN_BAR},
      {"executions", "Executions", PVA_UNIT_COUNT},
      {"flops", "FLOPs", PVA_UNIT_FLOPS},
  };
  PvaTable *table = pva_table_new(columns, G_N_ELEMENTS(columns));
  for (gint64 row = 0; row < N_ROWS; row++) {
    g_autofree char *name = g_strdup_printf("cs%u_layer_%u/attention/softmax", (guint)row, (guint)row % 96);
    gint64 figure = row * 7919 % 999983;
    PVA_TABLE_ADD(table, PVA_NO_LINK, row % 100 != 0, PVA_TEXT(name), PVA_TEXT("OnTileExecute"), PVA_NUMBER(figure),
                  PVA_NUMBER(figure * 3), PVA_NUMBER(figure * 5), PVA_NUMBER(figure), PVA_NUMBER(row % 7),
                  PVA_NUMBER(figure * 1000))
        ->ink = PVA_INK_COMPUTE;
  }
  return table;
}

static gboolean count_quiet(GtkWidget *widget, GdkFrameClock *clock, gpointer data) {
  guint *n_left = data;
  *n_left -= *n_left > 0 && !pva_loader_is_busy();
  return G_SOURCE_CONTINUE;
}

/* Runs until `n_frames` have passed with nothing loading, and returns the longest turn. */
static double settle(gpointer widget, guint n_frames) {
  guint tick = gtk_widget_add_tick_callback(widget, count_quiet, &n_frames, NULL);
  double longest = 0;
  while (n_frames > 0) {
    double start = cpu_milliseconds();
    g_main_context_iteration(NULL, TRUE);
    longest = MAX(longest, cpu_milliseconds() - start);
  }
  gtk_widget_remove_tick_callback(widget, tick);
  return longest;
}

static GtkAdjustment *find_adjustment(GtkWidget *widget) {
  GtkAdjustment *found = GTK_IS_SCROLLABLE(widget) && !GTK_IS_VIEWPORT(widget)
                             ? gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(widget))
                             : NULL;
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child && !found;
       child = gtk_widget_get_next_sibling(child))
    found = find_adjustment(child);
  return found;
}

static int compare_times(gconstpointer a, gconstpointer b) {
  return PVA_COMPARE(*(const double *)a, *(const double *)b);
}

static void scroll(TsTableView *view, const char *key, double pixels) {
  GtkAdjustment *adjustment = find_adjustment(GTK_WIDGET(view));
  double times[N_FRAMES];
  for (guint i = 0; i < N_FRAMES; i++) {
    double start = cpu_milliseconds();
    gtk_adjustment_set_value(adjustment, gtk_adjustment_get_value(adjustment) + pixels);
    settle(view, 1);
    times[i] = cpu_milliseconds() - start;
  }
  qsort(times, N_FRAMES, sizeof *times, compare_times);
  printf("%s_median %.1f\n%s_p99 %.1f\n", key, times[N_FRAMES / 2], key, times[N_FRAMES * 99 / 100 - 1]);
}

int main(void) {
  if (!ts_open_display())
    return 2;
  g_autoptr(TsApplication) application = ts_application_new();
  g_application_register(G_APPLICATION(application), NULL, NULL);
  g_autoptr(PvaTable) table = make_table();
  TsTableView *view = ts_table_view_new();
  GtkWindow *window = g_object_new(GTK_TYPE_WINDOW, "child", view, "default-width", 1920, "default-height", 1080,
                                   "decorated", FALSE, NULL);
  gtk_window_present(window);
  settle(view, 10);
  ts_table_view_show(view, table);
  printf("show %.1f\n", settle(view, 10));
  scroll(view, "scroll", 40);
  scroll(view, "jump", 100000);
  ts_table_view_select_row(view, N_ROWS / 3);
  printf("select %.1f\n", settle(view, 10));
  ts_table_view_sort(view, "name", TRUE);
  printf("sort %.1f\n", settle(view, 10));
  ts_table_view_set_filter(view, "layer_7/");
  printf("filter %.1f\n", settle(view, 30));
  gtk_window_destroy(window);
  pva_loader_drain();
  return 0;
}
