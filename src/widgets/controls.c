#include "widgets/controls.h"

#include <math.h>

#include "widgets/style.h"
#include "widgets/wrap-layout.h"

/* "16 KiB" stays on one line, and is still copied with a plain space. */
static void keep_figures_whole(GtkLabel *label) {
  static GRegex *figure;
  g_autoptr(GMatchInfo) match = NULL;
  g_autoptr(PangoAttrList) attributes = NULL;
  if (!figure)
    figure = g_regex_new("\\d ([KMGT]iB|[kMGT]?B|[kMG]|[nµm]?s)\\b", 0, 0, NULL);
  for (g_regex_match(figure, gtk_label_get_text(label), 0, &match); g_match_info_matches(match);
       g_match_info_next(match, NULL)) {
    PangoAttribute *whole = pango_attr_allow_breaks_new(FALSE);
    g_match_info_fetch_pos(match, 0, (int *)&whole->start_index, (int *)&whole->end_index);
    attributes = attributes ? attributes : pango_attr_list_new();
    pango_attr_list_insert(attributes, whole);
  }
  if (attributes)
    gtk_label_set_attributes(label, attributes);
}

static gpointer make_label(const char *text, const char *css_classes, gboolean wraps, const char *first, va_list more) {
  g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
  g_auto(GStrv) classes = g_strsplit(css_classes ? css_classes : "", " ", -1);
  GObject *label = g_object_new(GTK_TYPE_LABEL, "label", valid, "css-classes", classes, NULL);
  if (wraps) {
    g_object_set(label, "xalign", 0.0, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, NULL);
    keep_figures_whole(GTK_LABEL(label));
  }
  g_object_set_valist(label, first, more);
  return label;
}

gpointer ts_label_new(const char *text, const char *css_classes, const char *first_property, ...) {
  va_list more;
  va_start(more, first_property);
  gpointer label = make_label(text, css_classes, FALSE, first_property, more);
  va_end(more);
  return label;
}

gpointer ts_paragraph_new(const char *text, const char *css_classes, const char *first_property, ...) {
  va_list more;
  va_start(more, first_property);
  gpointer label = make_label(text, css_classes, TRUE, first_property, more);
  va_end(more);
  return label;
}

static void append_all(gpointer box, va_list children) {
  for (GtkWidget *child; (child = va_arg(children, GtkWidget *));)
    gtk_box_append(box, child);
}

gpointer ts_box_new(GtkOrientation orientation, int spacing, ...) {
  GtkWidget *box = gtk_box_new(orientation, spacing);
  va_list children;
  va_start(children, spacing);
  append_all(box, children);
  va_end(children);
  return box;
}

void ts_box_append(gpointer box, ...) {
  va_list children;
  va_start(children, box);
  append_all(box, children);
  va_end(children);
}

GtkWidget *ts_scroller_new(gpointer child, int max_height) {
  return g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", child, "hscrollbar-policy", GTK_POLICY_NEVER,
                      "propagate-natural-height", max_height > 0, "max-content-height",
                      max_height > 0 ? max_height : -1, NULL);
}

GtkWidget *ts_popover_new(gpointer child) {
  return g_object_new(GTK_TYPE_POPOVER, "child", child, NULL);
}

GtkWidget *ts_button_new(const char *label, const char *tooltip, GCallback clicked, gpointer data) {
  GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "label", label, "tooltip-text", tooltip, NULL);
  g_signal_connect_swapped(button, "clicked", clicked, data);
  return button;
}

GtkWidget *ts_icon_button_new(const char *icon_name, const char *tooltip, GCallback clicked, gpointer data) {
  GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "icon-name", icon_name, "tooltip-text", tooltip, "has-frame", FALSE,
                                   "valign", GTK_ALIGN_CENTER, NULL);
  ts_widget_set_accessible_name(button, tooltip);
  if (clicked)
    g_signal_connect_swapped(button, "clicked", clicked, data);
  return button;
}

GtkWidget *ts_side_badge_new(guint side) {
  return ts_label_new(side ? "B" : "A", side ? "side-badge b" : "side-badge", "valign", GTK_ALIGN_CENTER, NULL);
}

gpointer ts_add_shortcut(gpointer widget, const char *keys, GtkShortcutFunc func, gpointer data) {
  gpointer controller = gtk_shortcut_controller_new();
  gtk_shortcut_controller_add_shortcut(
      controller, gtk_shortcut_new(gtk_shortcut_trigger_parse_string(keys), gtk_callback_action_new(func, data, NULL)));
  gtk_widget_add_controller(widget, controller);
  return controller;
}

GtkWidget *ts_tool_row_new(void) {
  GtkWidget *row = g_object_new(GTK_TYPE_BOX, "css-classes", (const char *[]){"tools", NULL}, NULL);
  gtk_widget_set_layout_manager(row, g_object_new(TS_TYPE_WRAP_LAYOUT, NULL));
  return row;
}

GtkWidget *ts_toolbar_new(GtkBox **box) {
  *box = GTK_BOX(ts_tool_row_new());
  return g_object_new(ADW_TYPE_BIN, "child", *box, "css-classes", (const char *[]){"page-tools", NULL}, NULL);
}

GtkDropDown *ts_choice_new(const char *name, const char *const *labels, GCallback changed, gpointer data) {
  GtkWidget *choice = gtk_drop_down_new_from_strings(labels);
  ts_with_tooltip(choice, name);
  ts_widget_set_accessible_name(choice, name);
  g_signal_connect_swapped(choice, "notify::selected", changed, data);
  return GTK_DROP_DOWN(choice);
}

GtkCheckButton *ts_option_new(const char *label, gboolean active, GCallback changed, gpointer data) {
  GtkCheckButton *option = g_object_new(GTK_TYPE_CHECK_BUTTON, "label", label, "active", active, NULL);
  g_signal_connect_swapped(option, "toggled", changed, data);
  return option;
}

/* It clips the child if the user drags the handle too far. */
static GtkWidget *make_frame(GtkWidget *child) {
  GtkWidget *frame = gtk_overlay_new();
  gtk_overlay_add_overlay(GTK_OVERLAY(frame), child);
  gtk_widget_set_overflow(frame, GTK_OVERFLOW_HIDDEN);
  g_object_bind_property(child, "visible", frame, "visible", G_BINDING_SYNC_CREATE);
  return frame;
}

static int length_of(GtkWidget *split) {
  return gtk_widget_get_size(split, gtk_orientable_get_orientation(GTK_ORIENTABLE(split)));
}

double ts_split_get_share(GtkWidget *split) {
  GtkPaned *paned = GTK_PANED(split);
  gboolean was_moved;
  g_object_get(paned, "position-set", &was_moved, NULL);
  gboolean shows_both = gtk_widget_get_visible(gtk_paned_get_start_child(paned)) &&
                        gtk_widget_get_visible(gtk_paned_get_end_child(paned));
  return was_moved && shows_both && length_of(split) > 0 ? (double)gtk_paned_get_position(paned) / length_of(split) : 0;
}

/* Until it has a size and so a position, GtkPaned shares the room as its children's minimum sizes do. */
void ts_split_set_share(GtkWidget *split, double share) {
  gboolean is_vertical = gtk_orientable_get_orientation(GTK_ORIENTABLE(split)) == GTK_ORIENTATION_VERTICAL;
  const char *request = is_vertical ? "height-request" : "width-request";
  int pixels = is_vertical ? 200 : 300;
  if (length_of(split) > 0) {
    gtk_paned_set_position(GTK_PANED(split), round(share * length_of(split)));
    return;
  }
  g_object_set(gtk_paned_get_start_child(GTK_PANED(split)), request, (int)round(share * pixels), NULL);
  g_object_set(gtk_paned_get_end_child(GTK_PANED(split)), request, (int)round((1 - share) * pixels), NULL);
}

GtkWidget *ts_split_new(GtkOrientation orientation, GtkWidget *first, GtkWidget *second, double share) {
  /* A narrow handle takes the clicks on 14 pixels of the second child, which is half of a row of tabs. */
  GtkWidget *split = g_object_new(GTK_TYPE_PANED, "wide-handle", TRUE, "orientation", orientation, "start-child",
                                  make_frame(first), "end-child", make_frame(second), "shrink-start-child", FALSE,
                                  "shrink-end-child", FALSE, "hexpand", TRUE, "vexpand", TRUE, NULL);
  ts_split_set_share(split, share);
  return split;
}

GtkNotebook *ts_tabs_new(void) {
  return g_object_new(GTK_TYPE_NOTEBOOK, "show-border", FALSE, "scrollable", TRUE, NULL);
}

int ts_tabs_add(GtkNotebook *tabs, const char *title, gpointer child) {
  return gtk_notebook_append_page(tabs, child, gtk_label_new(title));
}

static void open_once_rooted(GtkNotebook *tabs, GParamSpec *spec, gpointer number) {
  ts_tabs_open(tabs, GPOINTER_TO_INT(number));
}

void ts_tabs_open(GtkNotebook *tabs, int number) {
  g_signal_handlers_disconnect_matched(tabs, G_SIGNAL_MATCH_FUNC, 0, 0, NULL, open_once_rooted, NULL);
  if (gtk_widget_get_root(GTK_WIDGET(tabs)))
    gtk_notebook_set_current_page(tabs, number);
  else
    g_signal_connect(tabs, "notify::root", G_CALLBACK(open_once_rooted), GINT_TO_POINTER(number));
}

static void remove_problem(GtkWidget *entry) {
  GtkWidget *popover = g_object_steal_data(G_OBJECT(entry), "ts-problem");
  if (popover)
    gtk_widget_unparent(popover);
  g_signal_handlers_disconnect_by_func(entry, remove_problem, NULL);
  gtk_widget_remove_css_class(entry, "error");
}

void ts_entry_set_problem(GtkWidget *entry, const char *problem) {
  remove_problem(entry);
  if (!problem || !gtk_widget_get_mapped(entry))
    return;
  GtkWidget *popover =
      g_object_new(GTK_TYPE_POPOVER, "child", gtk_label_new(problem), "autohide", FALSE, "can-focus", FALSE, NULL);
  gtk_widget_add_css_class(entry, "error");
  gtk_widget_set_parent(popover, entry);
  g_object_set_data(G_OBJECT(entry), "ts-problem", popover);
  g_signal_connect(entry, "changed", G_CALLBACK(remove_problem), NULL);
  g_signal_connect(entry, "unmap", G_CALLBACK(remove_problem), NULL);
  gtk_popover_popup(GTK_POPOVER(popover));
}
