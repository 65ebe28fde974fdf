/* The benchmark's measurements of the real window. See docs/performance.md. */
#include <malloc.h>

#include "explore.h"
#include "pva/base/loader.h"

#define N_OPENS 100
#define N_RELOADS 10

static gboolean shows_data(TsWindow *window) {
  if (!ts_window_get_session(window))
    return FALSE;
  g_autoptr(GPtrArray) charts = driver_find(window, TS_TYPE_VIEWPORT);
  for (guint i = 0; i < charts->len; i++)
    if (ts_viewport_get_painter(charts->pdata[i]))
      return TRUE;
  /* The Summary has figures in place of a chart, and the loader goes on to other pages' parts. */
  g_autoptr(GPtrArray) boxes = driver_find(window, GTK_TYPE_BOX);
  for (guint i = 0; i < boxes->len; i++)
    if (gtk_widget_has_css_class(boxes->pdata[i], "headline"))
      return TRUE;
  return !pva_loader_is_busy();
}

/* As the program starts. The clock's reading is printed, since the time before main() counts too. */
static void measure_start(TsWindow *window, const char *path, const char *page) {
  ts_window_open(window, path, NULL, page);
  gtk_window_present(GTK_WINDOW(window));
  do
    driver_frame();
  while (!shows_data(window));
  measure_print(measure_now(), "first_chart");
}

static void show_start_page(TsWindow *window) {
  ts_window_show(window, NULL, NULL, NULL);
  gtk_window_present(GTK_WINDOW(window));
  driver_settle();
  driver_take_stall();
}

/* BENCH_PAGE narrows it to one page, for profiling. */
static gboolean go(TsWindow *window, const TsPage *page) {
  const char *only = g_getenv("BENCH_PAGE");
  if (!ts_session_concerns(ts_window_get_session(window), page->needs) || (only && !g_str_equal(only, page->name)))
    return FALSE;
  ts_session_go(ts_window_get_session(window), page->name, PVA_NO_LINK);
  return TRUE;
}

/* Until the first page is painted and the loader has nothing left to do. To that comes all that the other pages still
 * have it compute when they are shown. */
static void measure_loading(TsWindow *window, const char *path, const char *other) {
  show_start_page(window);
  ts_window_open(window, path, other, NULL);
  gint64 total = driver_settle();
  measure_print(total, "page/%s", ts_pages[0]->name);
  measure_print(driver_take_stall(), "stall/%s: loading", ts_pages[0]->name);
  for (guint i = 1; i < TS_N_PAGES; i++) {
    gint64 before = measure_other_threads();
    if (!go(window, ts_pages[i]))
      continue;
    driver_settle();
    gint64 time = measure_other_threads() - before;
    total += time;
    measure_print(time, "page/%s", ts_pages[i]->name);
    measure_print(driver_take_stall(), "stall/%s: loading", ts_pages[i]->name);
  }
  measure_print(total, "all");
  measure_print(measure_memory("VmHWM"), "peak_memory");
}

/* Each page is left for the next as soon as it is whole. */
static void measure_tour(TsWindow *window, const char *path) {
  show_start_page(window);
  gint64 opened = measure_now();
  gint64 start = opened;
  ts_window_open(window, path, NULL, NULL);
  for (guint i = 0; i < TS_N_PAGES; i++) {
    if (i > 0 && !go(window, ts_pages[i]))
      continue;
    driver_await_page();
    gint64 now = measure_now();
    measure_print(now - start, "page/%s", ts_pages[i]->name);
    measure_print(driver_take_stall(), "stall/%s: loading", ts_pages[i]->name);
    start = now;
  }
  measure_print(start - opened, "all");
  measure_print(measure_memory("VmHWM"), "peak_memory");
}

static void explore_pages(TsWindow *window, StateFunc func) {
  for (guint i = 0; i < TS_N_PAGES; i++) {
    if (!go(window, ts_pages[i]))
      continue;
    driver_settle();
    driver_take_stall();
    explore_states(window, ts_pages[i]->name, func);
  }
}

static guint count_open_files(void) {
  g_autoptr(GDir) dir = g_dir_open("/proc/self/fd", 0, NULL);
  guint count = 0;
  while (g_dir_read_name(dir))
    count++;
  return count;
}

/* Each report is closed on another page, and after another number of frames. Memory is compared from the middle on,
 * by when every page has been built and GTK's caches are full. */
static void measure_reopening(TsWindow *window, const char *path) {
  show_start_page(window);
  gint64 start = measure_now();
  gint64 n_files = 0;
  gint64 memory = 0;
  for (guint n = 1; n <= N_OPENS; n++) {
    ts_window_open(window, path, NULL, ts_pages[n % TS_N_PAGES]->name);
    while (!ts_window_get_session(window))
      g_main_context_iteration(NULL, TRUE);
    for (guint frame = 0; frame < n % 7 * 2; frame++)
      driver_frame();
    measure_print(driver_take_stall(), "stall/reopening");
    ts_window_show(window, NULL, NULL, NULL);
    if (n % (N_OPENS / 2) != 0)
      continue;
    driver_settle();
    pva_loader_drain();
    n_files = count_open_files() - n_files;
    memory = (gint64)(mallinfo2().uordblks + mallinfo2().hblkhd) - memory;
  }
  measure_print(measure_now() - start, "time");
  measure_print(n_files, "files_gained");
  measure_print(memory, "memory_gained");
  measure_print(measure_memory("VmHWM"), "peak_memory");
  measure_print(driver_take_stall(), "stall/reopening");
}

/* Every page is shown after each load. */
static void measure_reloading(TsWindow *window, const char *path) {
  show_start_page(window);
  ts_window_open(window, path, NULL, NULL);
  for (guint n = 0; n <= N_RELOADS; n++) {
    if (n > 0)
      g_action_group_activate_action(G_ACTION_GROUP(window), "reload", NULL);
    driver_settle();
    for (guint i = 0; i < TS_N_PAGES; i++)
      if (go(window, ts_pages[i]))
        driver_settle();
    pva_loader_drain();
    measure_print(measure_memory("VmRSS"), "memory/%u", n);
  }
}

/* Until every row of its table is filled. */
static void measure_sweep(TsWindow *window, const char *folder) {
  show_start_page(window);
  ts_window_open(window, folder, NULL, NULL);
  measure_print(driver_settle(), "all");
  measure_print(driver_take_stall(), "stall");
  measure_print(measure_memory("VmHWM"), "peak_memory");
}

int main(int argc, char **argv) {
  const char *modes[] = {"start", "pages", "tour", "controls", "charts", "reopen", "reload", "sweep", NULL};
  if (argc < 3 || argc > 4 || !g_strv_contains(modes, argv[1])) {
    g_printerr("Usage: %s start REPORT [PAGE] | pages|controls|charts REPORT [OTHER] | tour|reopen|reload REPORT"
               " | sweep FOLDER\n",
               argv[0]);
    return 2;
  }
  TsWindow *window = driver_open();
  if (g_str_equal(argv[1], "start"))
    measure_start(window, argv[2], argv[3]);
  else if (g_str_equal(argv[1], "reopen"))
    measure_reopening(window, argv[2]);
  else if (g_str_equal(argv[1], "reload"))
    measure_reloading(window, argv[2]);
  else if (g_str_equal(argv[1], "sweep"))
    measure_sweep(window, argv[2]);
  else if (g_str_equal(argv[1], "tour"))
    measure_tour(window, argv[2]);
  else
    measure_loading(window, argv[2], argv[3]);
  if (g_str_equal(argv[1], "controls") || g_str_equal(argv[1], "charts"))
    explore_pages(window, g_str_equal(argv[1], "charts") ? explore_charts : explore_controls);
  if (g_str_equal(argv[1], "charts"))
    explore_plain_area(window);
  gtk_window_destroy(GTK_WINDOW(window));
  pva_loader_drain();
  return 0;
}
