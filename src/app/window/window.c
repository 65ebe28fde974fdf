#include "app/window/window.h"

#include "app/remote/transfer-bar.h"
#include "app/start/recent.h"
#include "app/start/start-page.h"
#include "app/window/run-chooser.h"
#include "app/window/screenshot.h"
#include "app/window/sources.h"
#include "app/window/status-bar.h"
#include "pva/base/loader.h"
#include "pva/open/open.h"
#include "reports/link-menu.h"
#include "widgets/controls.h"
#include "widgets/messages.h"
#include "widgets/settings.h"

struct _TsWindow {
  AdwApplicationWindow parent_instance;
  AdwBin *title, *run, *sources, *body;
  GtkWidget *navigation, *camera, *all_reports;
  GtkMenuButton *show_in;
  GtkOverlay *toasts;
  TsNotices *notices;
  TsStatusBar *status;
  TsTransferBar *transfer;
  TsReportView *view;
  TsSweepView *sweep; /* on screen while there is no view, or else where the reports came from; may be NULL */
  char *sweep_page;   /* that its reports open on; may be NULL */
  PvaSlot opening;
  PvaSlot task;
  gboolean is_interactive;
};

G_DEFINE_FINAL_TYPE(TsWindow, ts_window, ADW_TYPE_APPLICATION_WINDOW)

TsSession *ts_window_get_session(TsWindow *self) {
  return self->view ? ts_report_view_get_session(self->view) : NULL;
}

TsSweepView *ts_window_get_shown_sweep(TsWindow *self) {
  return self->view ? NULL : self->sweep;
}

TsNotices *ts_window_get_notices(TsWindow *self) {
  return self->notices;
}

GtkPopoverMenu *ts_window_get_export_menu(TsWindow *self) {
  return GTK_POPOVER_MENU(adw_split_button_get_popover(ADW_SPLIT_BUTTON(self->camera)));
}

void ts_window_enable(TsWindow *self, const char *action, gboolean is_enabled) {
  g_simple_action_set_enabled(G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(self), action)), is_enabled);
}

/* NULL when the selection leads nowhere. */
static GMenuModel *make_show_in_menu(TsWindow *self) {
  return self->view ? ts_report_view_make_menu(self->view, ts_session_get_selection(ts_window_get_session(self)))
                    : NULL;
}

static void on_navigated(TsWindow *self) {
  TsSession *session = ts_window_get_session(self);
  gtk_widget_set_sensitive(GTK_WIDGET(self->show_in),
                           ts_link_menu_is_possible(session, ts_session_get_selection(session)));
}

static void fill_show_in_menu(GtkMenuButton *button, gpointer self) {
  g_autoptr(GMenuModel) menu = make_show_in_menu(self);
  gtk_menu_button_set_menu_model(button, menu);
}

/* Stops the loading of the reports on screen, but for those that stay. */
static void leave_session(TsWindow *self, PvaReport *kept_a, PvaReport *kept_b) {
  TsSession *session = ts_window_get_session(self);
  ts_status_bar_follow(self->status, NULL, FALSE);
  ts_transfer_bar_follow(self->transfer, NULL);
  ts_notices_follow(self->notices, NULL);
  for (guint side = 0; session && side < ts_session_count_reports(session); side++) {
    PvaReport *report = ts_session_get_report(session, side);
    if (pva_report_whole(report) != pva_report_whole(kept_a) && pva_report_whole(report) != pva_report_whole(kept_b))
      ts_close_report(report);
  }
  if (session)
    g_signal_handlers_disconnect_by_data(session, self);
  self->view = NULL;
}

static gboolean shows_preview(TsWindow *self) {
  return self->view && pva_report_is_preview(ts_session_get_report(ts_window_get_session(self), 0));
}

static void start_opening(TsWindow *self, TsOpening *opening);

static void complete_preview(TsWindow *self, PvaReport *preview) {
  TsOpening *opening = ts_opening_new(NULL, NULL, NULL);
  opening->reports[0] = pva_report_ref(preview);
  start_opening(self, opening);
}

/* With `selections`, the new pages take over the view of the old ones. */
static void show(TsWindow *self, PvaReport *a, PvaReport *b, const char *page, const TsSelections *selections) {
  g_autoptr(TsSession) earlier = self->view ? g_object_ref(ts_window_get_session(self)) : NULL;
  g_autoptr(TsSession) session = a ? ts_session_new(a, b, page) : NULL;
  const char *folder = !session && self->sweep ? ts_sweep_view_get_location(self->sweep) : NULL;
  g_autofree char *title = folder ? ts_sources_describe_folder(folder) : ts_sources_describe(session);
  pva_slot_drop(&self->opening);
  leave_session(self, a, b);
  adw_bin_set_child(self->body, NULL);
  if (selections)
    ts_session_copy_view(session, earlier);
  self->view = session ? ts_report_view_new(session) : NULL;
  g_signal_emit_by_name(self, "session-changed");
  gtk_widget_insert_action_group(GTK_WIDGET(self), "report", session ? ts_report_view_get_actions(self->view) : NULL);
  gtk_window_set_title(GTK_WINDOW(self), title);
  gtk_widget_set_visible(self->navigation, session != NULL);
  gtk_widget_set_visible(self->camera, session != NULL);
  gtk_widget_set_visible(self->all_reports, session && self->sweep);
  ts_window_enable(self, "all-reports", session && self->sweep);
  adw_bin_set_child(self->title, folder ? ts_sources_make_folder_title(folder) : ts_sources_make_title(session));
  adw_bin_set_child(self->run, session ? ts_run_chooser_new(session) : NULL);
  adw_bin_set_child(self->sources, b ? ts_sources_make_bar(session) : NULL);
  adw_bin_set_child(self->body, session  ? GTK_WIDGET(self->view)
                                : folder ? GTK_WIDGET(self->sweep)
                                         : ts_start_page_new());
  if (!session)
    return;
  g_signal_connect_swapped(session, "navigated", G_CALLBACK(on_navigated), self);
  g_signal_connect_swapped(session, "message", G_CALLBACK(ts_toast), self);
  on_navigated(self);
  ts_notices_follow(self->notices, session);
  ts_status_bar_follow(self->status, session, self->is_interactive);
  ts_transfer_bar_follow(self->transfer, self->is_interactive ? session : NULL);
  if (selections)
    ts_restore_start(self->view, selections);
  if (shows_preview(self))
    complete_preview(self, a);
}

static void on_sweep_chose(TsWindow *self, const char *location, const char *other) {
  TsOpening *opening = ts_opening_new(location, other, self->sweep_page);
  opening->keeps_sweep = TRUE;
  start_opening(self, opening);
}

/* With a NULL `folder`, the window has none. See ts_sweep_view_new() for `found`. */
static void set_sweep(TsWindow *self, const char *folder, GPtrArray *found) {
  g_clear_pointer(&self->sweep_page, g_free);
  g_clear_object(&self->sweep);
  if (!folder)
    return;
  self->sweep = g_object_ref_sink(ts_sweep_view_new(folder, found));
  g_signal_connect_object(self->sweep, "chosen", G_CALLBACK(on_sweep_chose), self, G_CONNECT_SWAPPED);
}

static void show_all_reports(GSimpleAction *action, GVariant *unused, gpointer window) {
  TsWindow *self = window;
  g_free(self->sweep_page);
  self->sweep_page = g_strdup(ts_session_get_page(ts_window_get_session(self)));
  show(self, NULL, NULL, NULL, NULL);
}

void ts_window_show(TsWindow *self, PvaReport *a, PvaReport *b, const char *page) {
  if (!a)
    set_sweep(self, NULL, NULL);
  show(self, a, b, page, NULL);
}

void ts_window_swap(TsWindow *self) {
  TsSession *session = ts_window_get_session(self);
  PvaReport *a = ts_session_get_report(session, 1);
  PvaReport *b = ts_session_get_report(session, 0);
  /* A run and its rerun have one location, and cannot be opened again. */
  if (self->is_interactive && !g_str_equal(pva_report_overview(a)->location, pva_report_overview(b)->location))
    ts_recent_add(a, b);
  ts_window_show(self, a, b, ts_session_get_page(session));
}

void ts_window_refresh(TsWindow *self) {
  TsSession *session = ts_window_get_session(self);
  if (!session)
    return;
  TsSelections selections = ts_selections_of(self->view);
  show(self, ts_session_get_report(session, 0), ts_session_get_report(session, 1), ts_session_get_page(session),
       &selections);
}

static void show_start_page(TsWindow *self, const char *problem) {
  if (!adw_bin_get_child(self->body) || shows_preview(self))
    ts_window_show(self, NULL, NULL, NULL);
  if (!self->view && !self->sweep)
    ts_start_page_set_problem(TS_START_PAGE(adw_bin_get_child(self->body)), problem);
}

static void opened(gpointer receiver, gpointer question, gpointer answer, const GError *error) {
  TsWindow *self = receiver;
  TsOpening *opening = question;
  ts_status_bar_set_task(self->status, NULL, NULL);
  if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED)) {
    show_start_page(self, NULL);
    return;
  }
  if (error) {
    /* Opening another report has interrupted the reading of this one's events. */
    if (shows_preview(self) && (opening->locations[0] || opening->locations[1]))
      complete_preview(self, ts_session_get_report(ts_window_get_session(self), 0));
    else
      show_start_page(self, error->message);
    if (self->view || self->sweep)
      ts_alert(GTK_WIDGET(self), _("Cannot Open the Report"), error->message);
    g_signal_emit_by_name(self, "failed", error->message);
    return;
  }
  gboolean keeps_page = opening->keeps_view || (!opening->locations[0] && shows_preview(self));
  if (opening->folder || !opening->keeps_sweep)
    set_sweep(self, opening->folder, opening->found);
  if (opening->found) {
    self->sweep_page = g_strdup(opening->page);
    if (self->is_interactive)
      ts_recent_add_folder(opening->folder);
  } else if (self->is_interactive && !opening->is_demo && (!opening->keeps_view || shows_preview(self)) &&
             !pva_report_is_preview(opening->reports[0]))
    ts_recent_add(opening->reports[0], opening->reports[1]);
  show(self, opening->reports[0], opening->reports[1],
       keeps_page ? ts_session_get_page(ts_window_get_session(self)) : opening->page,
       opening->keeps_view ? &opening->selections : NULL);
  if (opening->notice)
    ts_notices_offer(self->notices, opening->notice, NULL);
  if (opening->folder && !opening->found)
    ts_notices_offer(self->notices, _("There are several reports in this folder. This is the newest."),
                     g_object_new(GTK_TYPE_BUTTON, "label", _("All Reports"), "action-name", "win.all-reports",
                                  "valign", GTK_ALIGN_CENTER, NULL));
}

static void start_opening(TsWindow *self, TsOpening *opening) {
  static const PvaJob job = {ts_opening_run, opened, (GDestroyNotify)ts_opening_free, .has_own_thread = TRUE};
  ts_status_bar_set_task(self->status, opening->is_demo ? _("Generating the demo…") : _("Opening…"), &self->opening);
  pva_ask(&self->opening, &job, opening, self);
}

void ts_window_run_task(TsWindow *self, const char *name, const PvaJob *job, gpointer question) {
  ts_status_bar_set_task(self->status, name, &self->task);
  pva_ask(&self->task, job, question, self);
}

void ts_window_end_task(TsWindow *self) {
  if (!self->opening.open)
    ts_status_bar_set_task(self->status, NULL, NULL);
}

static void on_task_cancelled(TsWindow *self) {
  pva_slot_drop(&self->task);
  pva_slot_drop(&self->opening);
  show_start_page(self, NULL);
}

void ts_window_open(TsWindow *self, const char *location, const char *other, const char *page) {
  TsOpening *opening = ts_opening_new(location, other, page);
  opening->may_be_sweep = !other;
  opening->allows_preview = self->is_interactive && !page;
  start_opening(self, opening);
}

void ts_window_reopen(TsWindow *self, TsOpening *opening) {
  opening->keeps_view = opening->keeps_sweep = TRUE;
  if (!opening->is_run_chosen)
    opening->run = pva_report_run_choice(ts_session_get_report(ts_window_get_session(self), 0));
  opening->selections = ts_selections_of(self->view);
  for (guint side = 0; side < 2; side++)
    opening->old_reports[side] = pva_report_ref(ts_session_get_report(ts_window_get_session(self), side));
  start_opening(self, opening);
}

void ts_window_open_demo(TsWindow *self, const char *page) {
  TsOpening *opening = ts_opening_new(NULL, NULL, page ? page : "insights");
  opening->is_demo = TRUE;
  start_opening(self, opening);
}

void ts_window_open_side(TsWindow *self, guint side, const char *location) {
  TsSession *session = ts_window_get_session(self);
  if (!session) {
    ts_window_open(self, location, NULL, NULL);
    return;
  }
  TsOpening *opening = ts_opening_new(side ? NULL : location, side ? location : NULL, ts_session_get_page(session));
  opening->keeps_sweep = TRUE;
  opening->reports[!side] = pva_report_ref(ts_session_get_report(session, !side));
  start_opening(self, opening);
}

static void map(GtkWidget *widget) {
  if (!TS_WINDOW(widget)->opening.open && !adw_bin_get_child(TS_WINDOW(widget)->body))
    show_start_page(TS_WINDOW(widget), NULL);
  GTK_WIDGET_CLASS(ts_window_parent_class)->map(widget);
}

static void unmap(GtkWidget *widget) {
  int width;
  int height;
  gtk_window_get_default_size(GTK_WINDOW(widget), &width, &height);
  if (TS_WINDOW(widget)->is_interactive) {
    g_settings_set(ts_settings(), "window-size", "(ii)", width, height);
    g_settings_set_boolean(ts_settings(), "window-maximized", gtk_window_is_maximized(GTK_WINDOW(widget)));
  }
  GTK_WIDGET_CLASS(ts_window_parent_class)->unmap(widget);
}

static void dispose(GObject *object) {
  TsWindow *self = TS_WINDOW(object);
  pva_slot_drop(&self->task);
  pva_slot_drop(&self->opening);
  if (self->view)
    leave_session(self, NULL, NULL);
  set_sweep(self, NULL, NULL);
  G_OBJECT_CLASS(ts_window_parent_class)->dispose(object);
}

static void ts_window_class_init(TsWindowClass *klass) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  G_OBJECT_CLASS(klass)->dispose = dispose;
  widget_class->map = map;
  widget_class->unmap = unmap;
  g_signal_new("failed", TS_TYPE_WINDOW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
  g_signal_new("session-changed", TS_TYPE_WINDOW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  gtk_widget_class_set_template_from_resource(widget_class, "/org/tilescope/Tilescope/window/window.ui");
  gtk_widget_class_bind_template_child(widget_class, TsWindow, title);
  gtk_widget_class_bind_template_child(widget_class, TsWindow, sources);
  gtk_widget_class_bind_template_child(widget_class, TsWindow, run);
  gtk_widget_class_bind_template_child(widget_class, TsWindow, body);
  gtk_widget_class_bind_template_child(widget_class, TsWindow, navigation);
  gtk_widget_class_bind_template_child(widget_class, TsWindow, camera);
  gtk_widget_class_bind_template_child(widget_class, TsWindow, all_reports);
  gtk_widget_class_bind_template_child(widget_class, TsWindow, show_in);
  gtk_widget_class_bind_template_child(widget_class, TsWindow, toasts);
}

static void ts_window_init(TsWindow *self) {
  static const GActionEntry entries[] = {{"all-reports", show_all_reports}};
  gtk_widget_init_template(GTK_WIDGET(self));
  g_action_map_add_action_entries(G_ACTION_MAP(self), entries, G_N_ELEMENTS(entries), self);
  ts_window_enable(self, "all-reports", FALSE);
  GtkBox *content = GTK_BOX(adw_application_window_get_content(ADW_APPLICATION_WINDOW(self)));
  self->notices = ts_notices_new();
  self->status = ts_status_bar_new();
  self->transfer = ts_transfer_bar_new();
  gtk_box_insert_child_after(content, GTK_WIDGET(self->notices), GTK_WIDGET(self->sources));
  ts_box_append(content, self->status, self->transfer, NULL);
  ts_toast_attach(GTK_WIDGET(self), self->toasts);
  ts_screenshot_prepare(GTK_WIDGET(self));
  gtk_menu_button_set_create_popup_func(self->show_in, fill_show_in_menu, self, NULL);
  g_signal_connect_swapped(self->status, "task-cancelled", G_CALLBACK(on_task_cancelled), self);
  g_signal_connect_swapped(self->transfer, "reconnected", G_CALLBACK(ts_window_refresh), self);
}

TsWindow *ts_window_new(GtkApplication *application, gboolean is_interactive) {
  TsWindow *self = g_object_new(TS_TYPE_WINDOW, "application", application, NULL);
  g_autoptr(GVariant) size = is_interactive ? g_settings_get_value(ts_settings(), "window-size")
                                            : g_settings_get_default_value(ts_settings(), "window-size");
  int width;
  int height;
  self->is_interactive = is_interactive;
  g_variant_get(size, "(ii)", &width, &height);
  g_object_set(self, "default-width", MAX(width, 1), "default-height", MAX(height, 1), "maximized",
               is_interactive && g_settings_get_boolean(ts_settings(), "window-maximized"), NULL);
  return self;
}
