#include "reports/report-view.h"

#include "pva/model/graph/serialized.h"
#include "pva/open/open.h"
#include "reports/link-menu.h"
#include "reports/page-focus.h"
#include "reports/views.h"
#include "widgets/bindings.h"
#include "widgets/controls.h"
#include "widgets/links.h"
#include "widgets/status.h"
#include "widgets/style.h"

static const struct {
  const TsPage *page;
  GtkWidget *(*create)(TsSession *session);
  PvaFeature required; /* without it there is only a message that says how to record it */
} views[TS_N_PAGES] = {
    {&ts_summary_page, ts_summary_view_new},
    {&ts_insights_page, ts_insights_view_new},
    {&ts_memory_page, ts_memory_view_new, PVA_HAS_MEMORY},
    {&ts_tile_map_page, ts_tile_map_view_new, PVA_HAS_MEMORY},
    {&ts_liveness_page, ts_liveness_view_new, PVA_HAS_LIVENESS},
    {&ts_program_page, ts_program_view_new},
    {&ts_operations_page, ts_operations_view_new},
    {&ts_graph_page, ts_graph_view_new},
    {&ts_trace_page, ts_trace_view_new},
    {&ts_source_page, ts_source_view_new},
    {&ts_plan_page, ts_plan_view_new},
};

struct _TsReportView {
  GtkWidget parent_instance;
  TsSession *session;
  GSimpleActionGroup *actions;
  GtkWidget *sidebar;
  GtkStack *stack;
  TsLinkMenu link_menu;
};

G_DEFINE_FINAL_TYPE(TsReportView, ts_report_view, GTK_TYPE_WIDGET)

TsSession *ts_report_view_get_session(TsReportView *self) {
  return self->session;
}

GActionGroup *ts_report_view_get_actions(TsReportView *self) {
  return G_ACTION_GROUP(self->actions);
}

GMenuModel *ts_report_view_make_menu(TsReportView *self, PvaLink link) {
  return ts_link_menu_make(&self->link_menu, self->session, link);
}

static void go(GSimpleAction *action, GVariant *target, gpointer session) {
  const char *page;
  PvaLink link;
  g_variant_get(target, "(&syyuu)", &page, &link.kind, &link.side, &link.id, &link.tile);
  ts_session_go(session, *page ? page : NULL, link);
}

static void focus_page(TsReportView *self) {
  if (gtk_widget_get_mapped(GTK_WIDGET(self)))
    ts_page_focus_main_view(gtk_stack_get_visible_child(self->stack));
}

/* Choosing the page in view returns the focus to its main view. */
static void choose_page(GSimpleAction *action, GVariant *name, gpointer data) {
  TsReportView *self = data;
  if (g_str_equal(g_variant_get_string(name, NULL), ts_session_get_page(self->session)))
    focus_page(self);
  ts_session_go(self->session, g_variant_get_string(name, NULL), PVA_NO_LINK);
}

static void back(GSimpleAction *action, GVariant *unused, gpointer session) {
  ts_session_move_in_history(session, -1);
}

static void forward(GSimpleAction *action, GVariant *unused, gpointer session) {
  ts_session_move_in_history(session, 1);
}

static GSimpleAction *find_action(TsReportView *self, const char *name) {
  return G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(self->actions), name));
}

GtkWidget *ts_page_scroller_new(TsSession *session, gpointer column, const char *key) {
  GtkWidget *scroller = ts_scroller_new(g_object_new(GTK_TYPE_VIEWPORT, "child", column, "vscroll-policy",
                                                     GTK_SCROLL_NATURAL, "scroll-to-focus", TRUE, NULL),
                                        0);
  gtk_widget_set_vexpand(scroller, TRUE);
  ts_bind(ts_session_get_state(session), scroller, "%s", key);
  return scroller;
}

static GtkWidget *make_view(TsSession *session, const TsPage *page) {
  g_autoptr(GError) error = NULL;
  guint n = 0;
  while (views[n].page != page)
    n++;
  if (page != &ts_summary_page && pva_report_is_preview(ts_session_get_report(session, 0)))
    pva_report_require(ts_session_get_report(session, 0), PVA_HAS_TRACE, &error);
  else if (ts_session_has(session, views[n].required) ||
           (page == &ts_tile_map_page && pva_report_has_serialized(ts_session_get_report(session, 0))) ||
           pva_report_require(ts_session_get_report(session, 0), views[n].required, &error))
    return views[n].create(session);
  return ts_status_new(error->message, FALSE);
}

static void on_navigated(TsReportView *self) {
  const char *name = ts_session_get_page(self->session);
  gboolean is_another = g_strcmp0(name, gtk_stack_get_visible_child_name(self->stack)) != 0;
  if (!gtk_stack_get_child_by_name(self->stack, name)) {
    /* The frame comes first, because a page may note its selection, and so come back here, while it is built. */
    GtkWidget *frame = adw_bin_new();
    gtk_stack_add_named(self->stack, frame, name);
    adw_bin_set_child(ADW_BIN(frame), make_view(self->session, ts_page_find(name)));
  }
  gtk_stack_set_visible_child_name(self->stack, name);
  if (is_another)
    focus_page(self);
  g_simple_action_set_state(find_action(self, "page"), g_variant_new_string(name));
  g_simple_action_set_enabled(find_action(self, "back"), ts_session_can_move_in_history(self->session, -1));
  g_simple_action_set_enabled(find_action(self, "forward"), ts_session_can_move_in_history(self->session, 1));
}

static void on_page_maximized(TsReportView *self) {
  gtk_widget_set_visible(self->sidebar, !ts_session_is_page_maximized(self->session));
}

static gboolean unmaximize_page(GtkWidget *widget, GVariant *arguments, gpointer unused) {
  TsSession *session = TS_REPORT_VIEW(widget)->session;
  gboolean was_maximized = ts_session_is_page_maximized(session);
  ts_session_set_page_maximized(session, FALSE);
  return was_maximized;
}

static GtkWidget *make_sidebar_button(const TsPage *page, const char *title) {
  g_autofree char *icon = g_strdup_printf("ts-page-%s-symbolic", page->name);
  g_autofree char *tooltip = g_strdup_printf(_("%s (Alt+%c)"), title, ts_page_key(page));
  GtkWidget *label = ts_label_new(title, NULL, "wrap", TRUE, "max-width-chars", 9, "justify", GTK_JUSTIFY_CENTER, NULL);
  GtkWidget *box = ts_box_new(GTK_ORIENTATION_VERTICAL, 3, gtk_image_new_from_icon_name(icon), label, NULL);
  GtkWidget *button = ts_with_tooltip(
      g_object_new(GTK_TYPE_TOGGLE_BUTTON, "child", box, "has-frame", FALSE, "focus-on-click", FALSE, NULL), tooltip);
  gtk_actionable_set_action_target(GTK_ACTIONABLE(button), "s", page->name);
  gtk_actionable_set_action_name(GTK_ACTIONABLE(button), "report.page");
  ts_widget_set_accessible_name(button, title);
  return button;
}

static GtkWidget *make_sidebar(TsSession *session) {
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 2);
  for (guint i = 0; i < TS_N_PAGES; i++)
    if (ts_session_concerns(session, ts_pages[i]->needs))
      gtk_box_append(GTK_BOX(box), make_sidebar_button(ts_pages[i], ts_page_title(ts_pages[i], session)));
  return g_object_new(GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER, "child", box, "css-classes",
                      (const char *[]){"page-sidebar", NULL}, NULL);
}

static gboolean on_page_event(TsReportView *self, GdkEvent *event) {
  GdkEventType type = gdk_event_get_event_type(event);
  if (type == GDK_BUTTON_PRESS || type == GDK_TOUCH_BEGIN || type == GDK_SCROLL || type == GDK_TOUCHPAD_PINCH ||
      (type == GDK_KEY_PRESS && !gdk_key_event_is_modifier(event)))
    g_signal_emit_by_name(self, "page-used");
  return GDK_EVENT_PROPAGATE;
}

/* Pages are built inside the window, where their widgets can report changes to the view state. */
static void root(GtkWidget *widget) {
  GTK_WIDGET_CLASS(ts_report_view_parent_class)->root(widget);
  on_navigated(TS_REPORT_VIEW(widget));
}

static void map(GtkWidget *widget) {
  GTK_WIDGET_CLASS(ts_report_view_parent_class)->map(widget);
  GtkWidget *focus = gtk_root_get_focus(gtk_widget_get_root(widget));
  /* A report that reloads by itself must not take the keys from an open menu. */
  if (!focus || !GTK_IS_POPOVER(gtk_widget_get_native(focus)) || !gtk_widget_get_mapped(focus))
    focus_page(TS_REPORT_VIEW(widget));
}

static gboolean focus_search(GtkWidget *widget, GVariant *arguments, gpointer unused) {
  return ts_page_focus_search(gtk_stack_get_visible_child(TS_REPORT_VIEW(widget)->stack));
}

static void dispose(GObject *object) {
  TsReportView *self = TS_REPORT_VIEW(object);
  if (self->session)
    g_signal_handlers_disconnect_by_data(self->session, self);
  ts_widget_unparent_children(GTK_WIDGET(self));
  ts_link_menu_clear(&self->link_menu);
  g_clear_object(&self->actions);
  G_OBJECT_CLASS(ts_report_view_parent_class)->dispose(object);
}

static void finalize(GObject *object) {
  g_object_unref(TS_REPORT_VIEW(object)->session);
  G_OBJECT_CLASS(ts_report_view_parent_class)->finalize(object);
}

static void ts_report_view_class_init(TsReportViewClass *klass) {
  G_OBJECT_CLASS(klass)->dispose = dispose;
  G_OBJECT_CLASS(klass)->finalize = finalize;
  GTK_WIDGET_CLASS(klass)->root = root;
  GTK_WIDGET_CLASS(klass)->map = map;
  gtk_widget_class_set_layout_manager_type(GTK_WIDGET_CLASS(klass), GTK_TYPE_BOX_LAYOUT);
  gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(klass), "reportview");
  g_signal_new("page-used", TS_TYPE_REPORT_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void ts_report_view_init(TsReportView *self) {
  /* In the capture phase, since a search entry keeps Escape for itself. */
  gtk_event_controller_set_propagation_phase(ts_add_shortcut(self, "Escape", unmaximize_page, NULL), GTK_PHASE_CAPTURE);
  gtk_shortcut_controller_set_scope(ts_add_shortcut(self, "<Control>f", focus_search, NULL),
                                    GTK_SHORTCUT_SCOPE_MANAGED);
  self->actions = g_simple_action_group_new();
  self->stack = g_object_new(GTK_TYPE_STACK, "hexpand", TRUE, "vexpand", TRUE, "hhomogeneous", FALSE, "vhomogeneous",
                             FALSE, NULL);
  GtkEventController *events =
      g_object_new(GTK_TYPE_EVENT_CONTROLLER_LEGACY, "propagation-phase", GTK_PHASE_CAPTURE, NULL);
  g_signal_connect_swapped(events, "event", G_CALLBACK(on_page_event), self);
  gtk_widget_add_controller(GTK_WIDGET(self->stack), events);
}

TsReportView *ts_report_view_new(TsSession *session) {
  static const GActionEntry entries[] = {{"go", go, "(syyuu)"}, {"back", back}, {"forward", forward}};
  TsReportView *self = g_object_new(TS_TYPE_REPORT_VIEW, NULL);
  GtkWidget *widget = GTK_WIDGET(self);
  self->session = g_object_ref(session);
  g_action_map_add_action_entries(G_ACTION_MAP(self->actions), entries, G_N_ELEMENTS(entries), session);
  g_action_map_add_action_entries(G_ACTION_MAP(self->actions), &(GActionEntry){"page", choose_page, "s", "''"}, 1,
                                  self);
  gtk_widget_insert_action_group(widget, "report", G_ACTION_GROUP(self->actions));
  ts_links_set_menu_func(widget, (TsLinkMenuFunc)ts_report_view_make_menu);
  self->sidebar = make_sidebar(session);
  gtk_widget_set_parent(self->sidebar, widget);
  gtk_widget_set_parent(GTK_WIDGET(self->stack), widget);
  g_signal_connect_swapped(session, "navigated", G_CALLBACK(on_navigated), self);
  g_signal_connect_swapped(session, "page-maximized", G_CALLBACK(on_page_maximized), self);
  on_page_maximized(self);
  return self;
}
