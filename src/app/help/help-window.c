#include "app/help/help-window.h"

#include <glib/gi18n.h>

#include "app/help/topic-view.h"
#include "widgets/controls.h"
#include "widgets/style.h"

#define MAX_RESULTS 60
#define TARGET "ts-target"

struct _TsHelpWindow {
  AdwWindow parent_instance;
  GtkEditable *search;
  GtkListBox *list;
  GtkScrolledWindow *scroller;
  const TsTopic *topic;
  GtkWidget *mark; /* what to scroll to once the topic has been laid out */
};

G_DEFINE_FINAL_TYPE(TsHelpWindow, ts_help_window, ADW_TYPE_WINDOW)

static void show_target(TsHelpWindow *self, TsHelpTarget target);

static gboolean on_link(TsHelpWindow *self, const char *link) {
  TsHelpTarget target = ts_manual_resolve(self->topic, link);
  if (target.topic)
    show_target(self, target);
  return !g_uri_peek_scheme(link);
}

static gboolean scroll_to_mark(GtkWidget *topic, GdkFrameClock *clock, gpointer data) {
  TsHelpWindow *self = data;
  graphene_rect_t bounds;
  if (gtk_widget_get_height(topic) == 0 || !gtk_widget_compute_bounds(self->mark, topic, &bounds))
    return G_SOURCE_CONTINUE;
  gtk_adjustment_set_value(gtk_scrolled_window_get_vadjustment(self->scroller), bounds.origin.y);
  return G_SOURCE_REMOVE;
}

static const TsHelpTarget *target_of(GtkListBoxRow *row) {
  return g_object_get_data(G_OBJECT(row), TARGET);
}

static void select_topic(TsHelpWindow *self) {
  GtkListBoxRow *row;
  for (int i = 0; !*gtk_editable_get_text(self->search) && (row = gtk_list_box_get_row_at_index(self->list, i)); i++)
    if (target_of(row) && target_of(row)->topic == self->topic)
      gtk_list_box_select_row(self->list, row);
}

static void show_target(TsHelpWindow *self, TsHelpTarget target) {
  GtkWidget *topic = ts_topic_view_new(target, G_CALLBACK(on_link), self, &self->mark);
  self->topic = target.topic;
  gtk_scrolled_window_set_child(self->scroller,
                                g_object_new(GTK_TYPE_VIEWPORT, "child", topic, "scroll-to-focus", FALSE, NULL));
  gtk_widget_add_tick_callback(topic, scroll_to_mark, self, NULL);
  if (target.block > 0)
    gtk_widget_add_css_class(self->mark, "help-mark");
  select_topic(self);
}

static void open_row(TsHelpWindow *self, GtkListBoxRow *row) {
  if (row && target_of(row))
    show_target(self, *target_of(row));
}

static void add_line(GtkWidget *box, const char *text, int n_lines, const char *css_class) {
  gtk_box_append(GTK_BOX(box),
                 ts_paragraph_new(text, css_class, "lines", n_lines, "ellipsize", PANGO_ELLIPSIZE_END, NULL));
}

static void add_row(TsHelpWindow *self, TsHelpTarget target) {
  GtkWidget *box =
      g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "valign", GTK_ALIGN_CENTER, NULL);
  GtkWidget *row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box, NULL);
  g_autofree char *text = g_strdelimit(g_strdup(ts_block_cell(ts_help_target_block(target), 0)->plain->str), "\n", ' ');
  add_line(box, text, 2, NULL);
  if (target.block > 0)
    add_line(box, target.topic->title, 1, "help-source");
  g_object_set_data_full(G_OBJECT(row), TARGET, g_memdup2(&target, sizeof target), g_free);
  gtk_list_box_append(self->list, row);
}

static void fill_list(TsHelpWindow *self) {
  const char *words = gtk_editable_get_text(self->search);
  for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index(self->list, 0));)
    gtk_list_box_remove(self->list, GTK_WIDGET(row));
  g_autoptr(GArray) found = *words ? ts_manual_search(words) : NULL;
  for (guint i = 0; found && i < MIN(found->len, MAX_RESULTS); i++)
    add_row(self, g_array_index(found, TsHelpTarget, i));
  for (guint i = 0; !found && i < ts_manual_topics()->len; i++)
    add_row(self, (TsHelpTarget){ts_manual_topics()->pdata[i], 0});
  if (found && found->len == 0)
    gtk_list_box_append(self->list, gtk_label_new(_("Nothing found")));
  select_topic(self);
}

static void open_first(TsHelpWindow *self) {
  fill_list(self);
  open_row(self, gtk_list_box_get_row_at_index(self->list, 0));
}

static gboolean focus_search(GtkWidget *widget, GVariant *arguments, gpointer unused) {
  return gtk_widget_grab_focus(GTK_WIDGET(TS_HELP_WINDOW(widget)->search));
}

static void ts_help_window_class_init(TsHelpWindowClass *klass) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  gtk_widget_class_add_binding(widget_class, GDK_KEY_f, GDK_CONTROL_MASK, focus_search, NULL);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void ts_help_window_init(TsHelpWindow *self) {
  self->search =
      g_object_new(GTK_TYPE_SEARCH_ENTRY, "placeholder-text", _("Search the help"), "width-request", 250, NULL);
  self->list = g_object_new(GTK_TYPE_LIST_BOX, "css-classes", (const char *[]){"navigation-sidebar", NULL}, NULL);
  self->scroller = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "hexpand", TRUE, "vexpand", TRUE, "css-classes",
                                (const char *[]){"view", NULL}, NULL);
  GtkWidget *header = adw_header_bar_new();
  GtkWidget *sidebar = ts_scroller_new(self->list, 0);
  GtkWidget *body = ts_box_new(GTK_ORIENTATION_HORIZONTAL, 0, sidebar, gtk_separator_new(GTK_ORIENTATION_VERTICAL),
                               self->scroller, NULL);
  adw_header_bar_pack_start(ADW_HEADER_BAR(header), GTK_WIDGET(self->search));
  g_object_set(sidebar, "width-request", 264, "hexpand", FALSE, NULL);
  g_object_set(self, "title", _("Tilescope Help"), "default-width", 1000, "default-height", 700, "content",
               ts_box_new(GTK_ORIENTATION_VERTICAL, 0, header, body, NULL), NULL);
  ts_widget_set_accessible_name(GTK_WIDGET(self->search), _("Search the help"));
  g_signal_connect_swapped(self->search, "search-changed", G_CALLBACK(fill_list), self);
  g_signal_connect_swapped(self->search, "activate", G_CALLBACK(open_first), self);
  g_signal_connect_swapped(self->list, "row-activated", G_CALLBACK(open_row), self);
  gtk_search_entry_set_key_capture_widget(GTK_SEARCH_ENTRY(self->search), GTK_WIDGET(self));
  fill_list(self);
}

TsHelpWindow *ts_help_show(GtkApplication *application, TsHelpTarget target) {
  GList *window = gtk_application_get_windows(application);
  while (window && !TS_IS_HELP_WINDOW(window->data))
    window = window->next;
  TsHelpWindow *self = window ? window->data : g_object_new(TS_TYPE_HELP_WINDOW, "application", application, NULL);
  show_target(self, target);
  gtk_window_present(GTK_WINDOW(self));
  return self;
}
