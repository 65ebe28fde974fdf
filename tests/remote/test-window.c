/* Remote reports in the window. */
#include <utime.h>

#include "app/application.h"
#include "app/remote/prompt.h"
#include "app/start/recent.h"
#include "app/window/location-entry.h"
#include "pva/base/loader.h"
#include "pva/io/path.h"
#include "pva/io/remote/host.h"
#include "pva/model/memory.h"
#include "remote/server.h"
#include "remote/waiting.h"
#include "widgets/table/table-view.h"

/* The dialog on screen that shows `text`, or NULL. */
static gpointer find_dialog(const char *text) {
  GListModel *windows = gtk_window_get_toplevels();
  for (guint i = 0; i < g_list_model_get_n_items(windows); i++) {
    g_autoptr(GObject) window = g_list_model_get_item(windows, i);
    if (ADW_IS_MESSAGE_DIALOG(window) && test_shows(window, text))
      return window;
  }
  return NULL;
}

static gpointer await_dialog(const char *text) {
  WAIT_UNTIL(find_dialog(text));
  return find_dialog(text);
}

static void test_a_password_is_asked_once_for_a_comparison(void) {
  if (!test_server_start())
    return;
  TsWindow *window = test_window(NULL, NULL, NULL);
  ts_window_open(window, test_remote("box-password", test_synthetic("tiles=4")),
                 test_remote("box-password", test_synthetic("tiles=4 batch=2")), NULL);
  gpointer dialog = await_dialog("Log In to box-password");
  gtk_editable_set_text(test_find(dialog, GTK_TYPE_PASSWORD_ENTRY, 0), test_server_password());
  test_press(dialog, "C_onnect");
  test_settle(window);
  g_assert_cmpuint(ts_session_count_reports(ts_window_get_session(window)), ==, 2);
  g_assert_cmpuint(test_server_count_connections(), ==, 1);
}

static void test_an_unknown_host_needs_a_click(void) {
  if (!test_server_start())
    return;
  const char *location = test_remote("box-unknown", test_synthetic("tiles=4"));
  const char *known = test_server_known_hosts();
  TsWindow *window = test_window(NULL, NULL, NULL);
  ts_window_open(window, location, NULL, NULL);
  AdwMessageDialog *dialog = await_dialog("SHA256:");
  g_assert_cmpstr(adw_message_dialog_get_default_response(dialog), ==, "cancel");
  gtk_window_close(GTK_WINDOW(dialog));
  test_settle(window);
  g_assert_null(ts_window_get_session(window));
  g_assert_cmpstr(test_server_known_hosts(), ==, known);
  ts_window_open(window, location, NULL, NULL);
  test_press(await_dialog("SHA256:"), "_Trust and Connect");
  test_settle(window);
  g_assert_nonnull(ts_window_get_session(window));
}

static void test_opening_something_else_withdraws_the_question(void) {
  if (!test_server_start())
    return;
  TsWindow *window = test_window(NULL, NULL, NULL);
  ts_window_open(window, "box-password:report", NULL, NULL);
  await_dialog("Log In to");
  ts_window_open(window, test_synthetic("tiles=4"), NULL, NULL);
  pva_loader_drain();
  g_assert_null(find_dialog("Log In to"));
  g_assert_nonnull(ts_window_get_session(window));
}

static void test_recent_opens_it_again(void) {
  if (!test_server_start())
    return;
  TsWindow *window = test_window(test_remote("box", test_synthetic("tiles=4")), NULL, NULL);
  ts_window_show(window, NULL, NULL, NULL);
  pva_hosts_disconnect();
  test_settle(window);
  g_assert_true(test_shows(window, "sftp://box/"));
  gtk_widget_activate(test_find(window, ADW_TYPE_ACTION_ROW, 0));
  test_settle(window);
  g_assert_cmpuint(pva_report_target(ts_session_get_report(ts_window_get_session(window), 0))->n_tiles, ==, 8);
}

static void test_a_lost_connection_offers_to_retry(void) {
  if (!test_server_start())
    return;
  const char *location = test_remote("box", test_synthetic("tiles=512"));
  g_assert_true(pva_host_connect(location, NULL, NULL));
  TsWindow *window = test_window(NULL, NULL, NULL);
  PvaReport *report = test_open(location);
  test_server_set_link(TEST_LINK_DOWN);
  WAIT_UNTIL(!pva_host_is_connected(location));
  ts_window_show(window, report, NULL, "memory");
  WAIT_UNTIL(test_shows(window, "was lost. What is loaded stays.") && test_shows(window, "Check the network"));
  test_press(window, "Retry");
  test_press(await_dialog("Cannot connect to box"), "_Close");
  test_server_set_link(TEST_LINK_UP);
  test_press(window, "Retry");
  test_settle(window);
  g_assert_false(test_shows(window, "was lost"));
  g_assert_nonnull(pva_report_peek(report, &pva_memory_part));
}

static void test_the_rest_is_fetched_with_progress(void) {
  if (!test_server_start())
    return;
  const char *folder = test_synthetic("tiles=512");
  TsWindow *window = test_window(NULL, NULL, NULL);
  PvaReport *report = test_open(test_remote("box", folder));
  pva_report_cancel(report); /* so that nothing but the transfer reads */
  test_server_fail_after(TEST_LINK_SILENT, 1 << 20);
  ts_window_show(window, report, NULL, NULL);
  WAIT_UNTIL(test_shows(window, "Fetching the rest"));
  test_press(window, "Pause");
  g_assert_true(test_shows(window, "Fetching is paused"));
  test_server_set_link(TEST_LINK_UP);
  test_press(window, "Resume");
  gint64 pages = test_sql_number(test_path(folder, "profile.pop"), "PRAGMA page_count");
  gint64 page_bytes = test_sql_number(test_path(folder, "profile.pop"), "PRAGMA page_size");
  WAIT_UNTIL(test_server_bytes_sent() > pages * page_bytes && !test_shows(window, "Fetching the rest"));
}

/* It takes a minute to generate, unless TILESCOPE_USUAL_REPORT names one that was. */
static void test_the_summary_of_a_gigabyte_needs_under_two_percent(void) {
  if (!test_server_start())
    return;
  const char *made = g_getenv("TILESCOPE_USUAL_REPORT");
  const char *folder = made ? made : test_synthetic("preset=usual");
  PvaStatus profile;
  g_assert_cmpint(pva_path_status(test_path(folder, "profile.pop"), &profile), ==, 0);
  g_assert_cmpint(profile.bytes, >, 1000000000);
  TsWindow *window = ts_application_new_window(GTK_APPLICATION(g_application_get_default()), FALSE);
  ts_window_open(window, test_remote("box", folder), NULL, "summary");
  gtk_window_present(GTK_WINDOW(window));
  test_settle(window);
  g_assert_nonnull(ts_window_get_session(window));
  g_test_message("the Summary took %" G_GINT64_FORMAT " bytes; profile.pop has %" G_GINT64_FORMAT,
                 test_server_bytes_sent(), profile.bytes);
  g_assert_cmpint(test_server_bytes_sent(), <, profile.bytes / 50);
  gtk_window_destroy(GTK_WINDOW(window));
  pva_loader_drain();
}

static gboolean press_key(GtkWidget *entry, guint key) {
  g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(entry);
  gboolean is_handled = FALSE;
  for (guint i = 0; !is_handled && i < g_list_model_get_n_items(controllers); i++) {
    g_autoptr(GObject) controller = g_list_model_get_item(controllers, i);
    if (GTK_IS_EVENT_CONTROLLER_KEY(controller))
      g_signal_emit_by_name(controller, "key-pressed", key, 0, 0, &is_handled);
  }
  test_settle(entry);
  return is_handled;
}

static void test_tab_completes_on_a_host(void) {
  if (!test_server_start())
    return;
  g_assert_cmpint(symlink(test_synthetic("tiles=4"), test_path(test_server_home(), "bert-large")), ==, 0);
  test_write(test_server_home(), "bert-small/notes", "", 0);
  TsWindow *window = test_window(NULL, NULL, NULL);
  gtk_widget_activate_action(GTK_WIDGET(window), "win.open-location", NULL);
  gpointer dialog = await_dialog("Open Location");
  gpointer entry = ts_location_entry_get_editable(test_find(dialog, TS_TYPE_LOCATION_ENTRY, 0));
  gtk_editable_set_text(entry, "box:b");
  test_settle(dialog);
  g_assert_true(test_shows(dialog, "Press Tab to list the files on box"));
  g_assert_cmpuint(test_server_count_connections(), ==, 0);
  g_assert_true(press_key(entry, GDK_KEY_Tab));
  g_assert_cmpstr(gtk_editable_get_text(entry), ==, "box:bert-");
  g_assert_true(test_shows(dialog, "bert-small/"));
  gtk_widget_activate(test_find(dialog, GTK_TYPE_LIST_BOX_ROW, 0));
  test_settle(dialog);
  g_assert_cmpstr(gtk_editable_get_text(entry), ==, "box:bert-large/");
  g_assert_true(test_shows(dialog, "profile.pop"));
  g_assert_false(press_key(entry, GDK_KEY_Tab));
  test_press(dialog, "_Open");
  test_settle(window);
  g_assert_nonnull(ts_window_get_session(window));
}

static void test_a_folder_is_browsed_with_dates_and_opens_as_a_sweep(void) {
  if (!test_server_start())
    return;
  const char *runs = test_path(test_server_home(), "runs");
  const char *profile = test_path(test_synthetic("tiles=4"), "profile.pop");
  g_autoptr(GDateTime) first = g_date_time_new_local(2024, 3, 1, 14, 5, 0);
  const char *names[][2] = {{"a", "a/profile.pop"}, {"b", "b/profile.pop"}};
  for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
    time_t time = g_date_time_to_unix(first) + (time_t)i * 3600;
    g_assert_cmpint(utime(test_copy(profile, runs, names[i][1]), &(struct utimbuf){time, time}), ==, 0);
    g_assert_cmpint(utime(test_path(runs, names[i][0]), &(struct utimbuf){time, time}), ==, 0);
  }
  TsWindow *window = test_window(NULL, NULL, NULL);
  gtk_widget_activate_action(GTK_WIDGET(window), "win.open-location", NULL);
  gpointer dialog = await_dialog("Open Location");
  gpointer entry = ts_location_entry_get_editable(test_find(dialog, TS_TYPE_LOCATION_ENTRY, 0));
  gtk_editable_set_text(entry, "box:runs/");
  test_press(dialog, "Choose a Folder");
  test_settle(dialog);
  g_assert_true(test_shows(test_find(dialog, GTK_TYPE_LIST_BOX_ROW, 0), "2024-03-01 14:05"));
  gtk_check_button_set_active(test_find(dialog, GTK_TYPE_CHECK_BUTTON, 0), TRUE);
  test_settle(dialog);
  gtk_widget_activate(test_find(dialog, GTK_TYPE_LIST_BOX_ROW, 0));
  test_settle(dialog);
  g_assert_cmpstr(gtk_editable_get_text(entry), ==, "box:runs/b/");
  test_press(dialog, "Parent Folder");
  test_press(dialog, "_Open");
  test_settle(window);
  const PvaTable *table = ts_table_view_get_table(test_find(window, TS_TYPE_TABLE_VIEW, 0));
  g_assert_cmpstr(test_table_text(table, 1, "modified"), ==, "2024-03-01 15:05");
  g_assert_true(test_shows(window, "2 reports · 2 fit"));
  g_assert_cmpuint(test_server_count_connections(), ==, 1);
}

static void test_a_sweep_waits_out_a_lost_connection(void) {
  if (!test_server_start())
    return;
  const char *folder = test_folder();
  g_assert_cmpint(symlink(test_synthetic("tiles=4"), test_path(folder, "a")), ==, 0);
  g_assert_cmpint(symlink(test_synthetic("tiles=8"), test_path(folder, "b")), ==, 0);
  TsWindow *window = test_window(NULL, NULL, NULL);
  test_server_fail_after(TEST_LINK_DOWN, 100000);
  ts_window_open(window, test_remote("box", folder), NULL, NULL);
  WAIT_UNTIL(test_shows(window, "was lost"));
  test_server_set_link(TEST_LINK_UP);
  test_press(window, "Retry");
  test_settle(window);
  g_assert_true(test_shows(window, "2 reports · 2 fit · 2 are synthetic"));
}

int main(int argc, char **argv) {
  test_server_init(argc, argv);
  test_gui_init(&argc, &argv);
  ts_prompt_in_dialogs();
  g_test_add_func("/remote/a-password-is-asked-once-for-a-comparison", test_a_password_is_asked_once_for_a_comparison);
  g_test_add_func("/remote/an-unknown-host-needs-a-click", test_an_unknown_host_needs_a_click);
  g_test_add_func("/remote/opening-something-else-withdraws-the-question",
                  test_opening_something_else_withdraws_the_question);
  g_test_add_func("/remote/recent-opens-it-again", test_recent_opens_it_again);
  g_test_add_func("/remote/a-lost-connection-offers-to-retry", test_a_lost_connection_offers_to_retry);
  g_test_add_func("/remote/the-rest-is-fetched-with-progress", test_the_rest_is_fetched_with_progress);
  g_test_add_func("/remote/tab-completes-on-a-host", test_tab_completes_on_a_host);
  g_test_add_func("/remote/a-folder-is-browsed-with-dates-and-opens-as-a-sweep",
                  test_a_folder_is_browsed_with_dates_and_opens_as_a_sweep);
  g_test_add_func("/remote/a-sweep-waits-out-a-lost-connection", test_a_sweep_waits_out_a_lost_connection);
  if (g_test_slow())
    g_test_add_func("/remote/gigabyte", test_the_summary_of_a_gigabyte_needs_under_two_percent);
  return g_test_run();
}
