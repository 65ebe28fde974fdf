#include "app/window/actions.h"

#include "app/window/location-dialog.h"
#include "widgets/file-dialogs.h"
#include "widgets/messages.h"

static void open_chosen(GtkWidget *window, GFile *file, gpointer unused) {
  g_autofree char *location = ts_location_of(file);
  ts_window_open(TS_WINDOW(window), location, NULL, NULL);
}

static void open_file(GSimpleAction *action, GVariant *unused, gpointer window) {
  ts_choose_report(window, FALSE, open_chosen, NULL);
}

static void open_folder(GSimpleAction *action, GVariant *unused, gpointer window) {
  ts_choose_report(window, TRUE, open_chosen, NULL);
}

static void open_location(GSimpleAction *action, GVariant *unused, gpointer window) {
  ts_location_dialog_show(window, 1);
}

static void compare(GSimpleAction *action, GVariant *unused, gpointer window) {
  ts_location_dialog_show(window, 2);
}

static void open_demo(GSimpleAction *action, GVariant *unused, gpointer window) {
  ts_window_open_demo(window, NULL);
}

static void open_pair(GSimpleAction *action, GVariant *target, gpointer window) {
  const char *first;
  const char *second;
  g_variant_get(target, "(^&ay^&ay)", &first, &second);
  ts_window_open(window, first, *second ? second : NULL, NULL);
}

static void open_side(GSimpleAction *action, GVariant *target, gpointer window) {
  guint side;
  const char *location;
  g_variant_get(target, "(u^&ay)", &side, &location);
  ts_window_open_side(window, side != 0, location);
}

static void choose_run(GSimpleAction *action, GVariant *run, gpointer window) {
  TsSession *session = ts_window_get_session(window);
  TsOpening *opening = ts_opening_new(NULL, NULL, NULL);
  opening->run = g_variant_get_uint32(run);
  opening->is_run_chosen = TRUE;
  for (guint side = 0; side < 2; side++)
    opening->reports[side] = pva_report_ref(ts_session_get_report(session, side));
  ts_window_reopen(window, opening);
}

static void close_report(GSimpleAction *action, GVariant *unused, gpointer window) {
  ts_window_show(window, NULL, NULL, NULL);
}

static void close_side(GSimpleAction *action, GVariant *side, gpointer window) {
  TsSession *session = ts_window_get_session(window);
  ts_window_show(window, ts_session_get_report(session, !g_variant_get_uint32(side)), NULL,
                 ts_session_get_page(session));
}

static void swap(GSimpleAction *action, GVariant *unused, gpointer window) {
  ts_window_swap(window);
}

static void on_session_changed(TsWindow *window) {
  TsSession *session = ts_window_get_session(window);
  guint n_reports = session ? ts_session_count_reports(session) : 0;
  ts_window_enable(window, "close-report", n_reports > 0 || ts_window_get_shown_sweep(window));
  ts_window_enable(window, "choose-run", n_reports > 0);
  ts_window_enable(window, "close-side", n_reports == 2);
  ts_window_enable(window, "swap", n_reports == 2);
}

/* One file opens; two are compared. */
static gboolean on_drop(TsWindow *window, const GValue *value) {
  GSList *files = g_value_get_boxed(value);
  g_autofree char *first = files ? ts_location_of(files->data) : NULL;
  g_autofree char *second = files && files->next ? ts_location_of(files->next->data) : NULL;
  if (g_slist_length(files) > 2)
    ts_toast(GTK_WIDGET(window), _("Drop one report, or two to compare."));
  else if (first)
    ts_window_open(window, first, second, NULL);
  return first != NULL;
}

static void on_side_button(TsWindow *window, int n_presses, double x, double y, GtkGestureSingle *click) {
  if (ts_window_get_session(window))
    ts_session_move_in_history(ts_window_get_session(window), gtk_gesture_single_get_button(click) == 8 ? -1 : 1);
}

void ts_window_add_actions(TsWindow *window) {
  static const GActionEntry entries[] = {
      {"open", open_file},      {"open-folder", open_folder},       {"open-location", open_location},
      {"open-demo", open_demo}, {"open-pair", open_pair, "(ayay)"}, {"open-side", open_side, "(uay)"},
      {"compare", compare},     {"close-report", close_report},     {"close-side", close_side, "u"},
      {"swap", swap},           {"choose-run", choose_run, "u"},
  };
  g_action_map_add_action_entries(G_ACTION_MAP(window), entries, G_N_ELEMENTS(entries), window);
  g_signal_connect(window, "session-changed", G_CALLBACK(on_session_changed), NULL);
  on_session_changed(window);
  GtkDropTarget *drop = gtk_drop_target_new(GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);
  g_signal_connect_swapped(drop, "drop", G_CALLBACK(on_drop), window);
  gtk_widget_add_controller(GTK_WIDGET(window), GTK_EVENT_CONTROLLER(drop));
  for (guint button = 8; button <= 9; button++) {
    GtkEventController *click =
        g_object_new(GTK_TYPE_GESTURE_CLICK, "button", button, "propagation-phase", GTK_PHASE_CAPTURE, NULL);
    g_signal_connect_swapped(click, "pressed", G_CALLBACK(on_side_button), window);
    gtk_widget_add_controller(GTK_WIDGET(window), click);
  }
}
