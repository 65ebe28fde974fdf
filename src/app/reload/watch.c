#include "app/reload/watch.h"

#include "pva/io/path.h"
#include "pva/io/remote/host.h"
#include "pva/open/rerun.h"
#include "widgets/controls.h"

/* It also polls, since file monitors miss changes on other hosts and on network file systems. */
#define IDLE_MILLISECONDS 5000
#define BUSY_MILLISECONDS 500
/* For a folder that is slow to list, the pause between checks is this many times as long as a check. */
#define PAUSE_FACTOR 20

typedef struct {
  PvaReport *reports[2]; /* NULL for a side that is not watched */
  PvaRerun reruns[2];
  gint64 milliseconds; /* that it took */
} Check;

typedef struct {
  TsWindow *window;
  TsNotices *notices;
  Check last;
  PvaReport *earlier_run; /* compared with its rerun, and so not watched; only its address is used */
  const char *notice;
  GPtrArray *monitors;
  GCancellable *checking;
  guint timer;
  gboolean checks_soon;
} Watch;

static void clear_check(gpointer data) {
  Check *check = data;
  pva_report_unref(check->reports[0]);
  pva_report_unref(check->reports[1]);
  *check = (Check){0};
}

static void free_check(gpointer check) {
  clear_check(check);
  g_free(check);
}

static void check_files(GTask *task, gpointer unused, gpointer data, GCancellable *cancellable) {
  Check *check = data;
  gint64 started = g_get_monotonic_time();
  for (guint side = 0; side < 2; side++) {
    const char *path = check->reports[side] ? pva_report_overview(check->reports[side])->path : NULL;
    if (path && (!pva_path_is_remote(path) || pva_host_is_connected(path)))
      pva_rerun_look(&check->reruns[side], check->reports[side]);
  }
  check->milliseconds = (g_get_monotonic_time() - started) / 1000;
  g_task_return_boolean(task, TRUE);
}

static gboolean has_state(const Watch *watch, PvaRerunState state) {
  return watch->last.reruns[0].state == state || watch->last.reruns[1].state == state;
}

static GtkWidget *make_reload_buttons(void) {
  GtkWidget *compare =
      g_object_new(GTK_TYPE_BUTTON, "label", _("Compare New with Old"), "action-name", "win.compare-rerun", NULL);
  GtkWidget *reload = g_object_new(GTK_TYPE_BUTTON, "label", _("Reload"), "action-name", "win.reload", NULL);
  gtk_widget_add_css_class(reload, "suggested-action");
  GtkWidget *box = ts_box_new(GTK_ORIENTATION_HORIZONTAL, 6, compare, reload, NULL);
  gtk_widget_set_valign(box, GTK_ALIGN_CENTER);
  return box;
}

static void update_notice(Watch *watch) {
  gboolean is_writing = has_state(watch, PVA_RERUN_WRITING);
  gboolean is_ready = !is_writing && has_state(watch, PVA_RERUN_FINISHED);
  const char *text = is_writing ? _("The report’s files are being rewritten, or are gone. What is loaded stays.")
                     : is_ready ? _("A new run has replaced the report’s files.")
                                : NULL;
  ts_window_enable(watch->window, "compare-rerun", is_ready);
  if (text == watch->notice)
    return;
  if (watch->notice)
    ts_notices_withdraw(watch->notices, watch->notice);
  if (text)
    ts_notices_offer(watch->notices, text, is_ready ? make_reload_buttons() : NULL);
  watch->notice = text;
}

static void schedule(Watch *watch, gboolean is_soon);

static void on_checked(GObject *unused, GAsyncResult *result, gpointer data) {
  if (!g_task_propagate_boolean(G_TASK(result), NULL))
    return;
  Watch *watch = data;
  const Check *check = g_task_get_task_data(G_TASK(result));
  g_clear_object(&watch->checking);
  memcpy(watch->last.reruns, check->reruns, sizeof check->reruns);
  watch->last.milliseconds = check->milliseconds;
  update_notice(watch);
  schedule(watch, watch->checks_soon || has_state(watch, PVA_RERUN_WRITING));
}

/* Not on a loader thread, since the status bar and screenshots would wait for it. */
static gboolean start_check(gpointer data) {
  Watch *watch = data;
  Check *check = g_memdup2(&watch->last, sizeof *check);
  pva_report_ref(check->reports[0]);
  pva_report_ref(check->reports[1]);
  watch->timer = 0;
  watch->checks_soon = FALSE;
  watch->checking = g_cancellable_new();
  g_autoptr(GTask) task = g_task_new(NULL, watch->checking, on_checked, watch);
  g_task_set_task_data(task, check, free_check);
  g_task_run_in_thread(task, check_files);
  return G_SOURCE_REMOVE;
}

static void schedule(Watch *watch, gboolean is_soon) {
  gint64 least = is_soon ? BUSY_MILLISECONDS : IDLE_MILLISECONDS;
  watch->checks_soon = is_soon;
  g_clear_handle_id(&watch->timer, g_source_remove);
  if (!watch->checking)
    watch->timer =
        g_timeout_add(CLAMP(watch->last.milliseconds * PAUSE_FACTOR, least, least * PAUSE_FACTOR), start_check, watch);
}

static void on_folder_changed(Watch *watch) {
  if (!watch->checks_soon)
    schedule(watch, TRUE);
}

static void end_monitor(gpointer monitor) {
  g_file_monitor_cancel(monitor);
  g_object_unref(monitor);
}

static void monitor_folders(Watch *watch, PvaReport *report) {
  g_auto(GStrv) folders = pva_rerun_folders(report);
  for (GStrv path = folders; *path && !pva_path_is_remote(*path); path++) {
    g_autoptr(GFile) folder = g_file_new_for_path(*path);
    GFileMonitor *monitor = g_file_monitor_directory(folder, G_FILE_MONITOR_NONE, NULL, NULL);
    if (!monitor)
      continue;
    g_signal_connect_swapped(monitor, "changed", G_CALLBACK(on_folder_changed), watch);
    g_ptr_array_add(watch->monitors, monitor);
  }
}

static void stop(Watch *watch) {
  g_cancellable_cancel(watch->checking);
  g_clear_object(&watch->checking);
  g_clear_handle_id(&watch->timer, g_source_remove);
  g_ptr_array_set_size(watch->monitors, 0);
  clear_check(&watch->last);
  watch->notice = NULL;
}

static void on_session_changed(Watch *watch) {
  TsSession *session = ts_window_get_session(watch->window);
  guint n_reports = session ? ts_session_count_reports(session) : 0;
  gboolean has_earlier_run = FALSE;
  stop(watch);
  for (guint side = 0; side < n_reports; side++) {
    PvaReport *report = ts_session_get_report(session, side);
    if (n_reports == 2 && pva_report_whole(report) == watch->earlier_run) {
      has_earlier_run = TRUE;
      continue;
    }
    watch->last.reports[side] = pva_report_ref(pva_report_whole(report));
    monitor_folders(watch, report);
  }
  if (!has_earlier_run)
    watch->earlier_run = NULL;
  ts_window_enable(watch->window, "reload", session || ts_window_get_shown_sweep(watch->window));
  ts_window_enable(watch->window, "compare-rerun", FALSE);
  if (session)
    schedule(watch, TRUE);
}

/* Of two reports, one that has not changed stays as it is loaded. */
static void reload(GSimpleAction *action, GVariant *unused, gpointer data) {
  Watch *watch = data;
  TsSession *session = ts_window_get_session(watch->window);
  if (!session) {
    ts_sweep_view_reload(ts_window_get_shown_sweep(watch->window));
    return;
  }
  TsOpening *opening = ts_opening_new(NULL, NULL, NULL);
  gboolean any_changed = has_state(watch, PVA_RERUN_FINISHED) || has_state(watch, PVA_RERUN_WRITING);
  for (guint side = 0; side < 2; side++)
    if (watch->last.reports[side] && (!any_changed || watch->last.reruns[side].state != PVA_RERUN_NONE))
      opening->locations[side] = pva_rerun_location(watch->last.reports[side]);
    else
      opening->reports[side] = pva_report_ref(ts_session_get_report(session, side));
  ts_window_reopen(watch->window, opening);
}

static void compare_rerun(GSimpleAction *action, GVariant *unused, gpointer data) {
  Watch *watch = data;
  TsOpening *opening = ts_opening_new(NULL, NULL, NULL);
  watch->earlier_run = watch->last.reports[watch->last.reruns[1].state == PVA_RERUN_FINISHED];
  opening->reports[0] = pva_report_ref(watch->earlier_run);
  opening->locations[1] = pva_rerun_location(watch->earlier_run);
  opening->notice = _("A is the earlier run, as far as it had been loaded. B is the new one.");
  ts_window_reopen(watch->window, opening);
}

static void free_watch(Watch *watch) {
  g_signal_handlers_disconnect_by_data(watch->window, watch);
  stop(watch);
  g_ptr_array_unref(watch->monitors);
  g_free(watch);
}

void ts_window_watch_files(TsWindow *window) {
  static const GActionEntry entries[] = {{"reload", reload}, {"compare-rerun", compare_rerun}};
  Watch *watch = g_new(Watch, 1);
  *watch = (Watch){window, ts_window_get_notices(window), .monitors = g_ptr_array_new_with_free_func(end_monitor)};
  g_action_map_add_action_entries(G_ACTION_MAP(window), entries, G_N_ELEMENTS(entries), watch);
  g_signal_connect_swapped(window, "session-changed", G_CALLBACK(on_session_changed), watch);
  g_signal_connect_swapped(window, "destroy", G_CALLBACK(free_watch), watch);
  on_session_changed(watch);
}
