#include "app/window/sources.h"

#include "pva/model/modules.h"
#include "widgets/controls.h"
#include "widgets/paint/figure.h"
#include "widgets/paint/printable.h"
#include "widgets/style.h"

static const PvaOverview *overview_of(TsSession *session, guint side) {
  return pva_report_overview(ts_session_get_report(session, side));
}

char *ts_sources_describe(TsSession *session) {
  if (!session)
    return g_strdup("Tilescope");
  g_autofree char *caption = ts_figure_caption(ts_session_get_report(session, 0), ts_session_get_report(session, 1));
  return ts_printable(caption, G_MAXSIZE);
}

static void on_sibling_chosen(GtkWidget *list, GtkListBoxRow *row, gpointer side) {
  gtk_widget_activate_action(list, "win.open-side", "(u^ay)", GPOINTER_TO_UINT(side),
                             g_object_get_data(G_OBJECT(row), "ts-path"));
  gtk_popover_popdown(GTK_POPOVER(gtk_widget_get_ancestor(list, GTK_TYPE_POPOVER)));
}

/* What the module at a location needs and took, once that has been measured; else NULL. */
static char *describe_module(PvaReport *report, const char *location) {
  const PvaModules *modules = pva_report_peek(report, &pva_modules_part);
  for (guint n = 0; modules && n < modules->modules->len; n++) {
    const PvaModule *module = pva_modules_nth(modules, n);
    if (g_str_equal(module->location, location) && (module->bytes != PVA_MISSING || module->nanoseconds > 0))
      return g_strjoin(" · ", pva_short(PVA_UNIT_BYTES, module->bytes).text,
                       module->nanoseconds > 0 ? pva_short(PVA_UNIT_NANOSECONDS, module->nanoseconds).text : NULL,
                       NULL);
  }
  return NULL;
}

static void make_sibling_list(GtkMenuButton *button, gpointer session) {
  gpointer side = g_object_get_data(G_OBJECT(button), "ts-side");
  const PvaOverview *overview = overview_of(session, GPOINTER_TO_UINT(side));
  g_autofree char *open = g_strconcat(overview->path, overview->selector, NULL);
  GtkListBox *list = g_object_new(GTK_TYPE_LIST_BOX, "css-classes", (const char *[]){"navigation-sidebar", NULL}, NULL);
  for (guint i = 0; i < overview->siblings->len; i++) {
    const PvaSibling *sibling = &g_array_index(overview->siblings, PvaSibling, i);
    GtkWidget *label = ts_label_new(sibling->title, NULL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_MIDDLE,
                                    "max-width-chars", 80, "hexpand", TRUE, NULL);
    g_autofree char *figures = describe_module(ts_session_get_report(session, GPOINTER_TO_UINT(side)), sibling->path);
    GtkBox *box = g_object_new(GTK_TYPE_BOX, "spacing", 18, NULL);
    gtk_box_append(box, label);
    if (figures)
      gtk_box_append(box, ts_label_new(figures, "dim-label", NULL));
    GtkListBoxRow *row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box, NULL);
    g_object_set_data_full(G_OBJECT(row), "ts-path", g_strdup(sibling->path), g_free);
    gtk_list_box_append(list, GTK_WIDGET(row));
    if (g_str_equal(sibling->path, open))
      gtk_list_box_select_row(list, row);
  }
  g_signal_connect(list, "row-activated", G_CALLBACK(on_sibling_chosen), side);
  GtkWidget *scroller = ts_scroller_new(list, 440);
  gtk_scrolled_window_set_propagate_natural_width(GTK_SCROLLED_WINDOW(scroller), TRUE);
  gtk_menu_button_set_popover(button, ts_popover_new(scroller));
}

/* NULL where the report has no other modules, stages, captures or executables beside it. */
static GtkWidget *make_picker(TsSession *session, guint side) {
  if (overview_of(session, side)->siblings->len < 2)
    return NULL;
  GtkWidget *button =
      ts_with_tooltip(g_object_new(GTK_TYPE_MENU_BUTTON, "valign", GTK_ALIGN_CENTER, "has-frame", FALSE, NULL),
                      _("Other modules, stages, captures and executables in this folder"));
  ts_widget_set_accessible_name(button, _("Choose Another"));
  g_object_set_data(G_OBJECT(button), "ts-side", GUINT_TO_POINTER(side));
  gtk_menu_button_set_create_popup_func(GTK_MENU_BUTTON(button), make_sibling_list, g_object_ref(session),
                                        g_object_unref);
  return button;
}

static void add_picker_and_badge(GtkBox *box, TsSession *session, guint side) {
  GtkWidget *picker = make_picker(session, side);
  if (picker)
    gtk_box_append(box, picker);
  if (overview_of(session, side)->is_synthetic)
    gtk_box_append(box, ts_label_new(_("Synthetic"), "synthetic-badge", "valign", GTK_ALIGN_CENTER, NULL));
}

GtkWidget *ts_sources_make_title(TsSession *session) {
  g_autofree char *title = ts_sources_describe(session);
  if (!session || ts_session_count_reports(session) == 2)
    return adw_window_title_new(title, "");
  g_autofree char *path = g_filename_display_name(overview_of(session, 0)->path);
  GtkWidget *name = adw_window_title_new(overview_of(session, 0)->title, path);
  GtkWidget *box = ts_box_new(GTK_ORIENTATION_HORIZONTAL, 2, ts_with_tooltip(name, path), NULL);
  add_picker_and_badge(GTK_BOX(box), session, 0);
  return box;
}

char *ts_sources_describe_folder(const char *location) {
  g_autofree char *name = g_filename_display_basename(location);
  return ts_printable(name, G_MAXSIZE);
}

GtkWidget *ts_sources_make_folder_title(const char *location) {
  g_autofree char *title = ts_sources_describe_folder(location);
  g_autofree char *path = g_filename_display_name(location);
  return ts_with_tooltip(adw_window_title_new(title, path), path);
}

static GtkWidget *make_side(TsSession *session, guint side) {
  g_autofree char *path = g_filename_display_name(overview_of(session, side)->path);
  GtkBox *box = g_object_new(GTK_TYPE_BOX, "spacing", 6, "hexpand", TRUE, NULL);
  GtkWidget *close =
      ts_icon_button_new("window-close-symbolic", side ? _("Close Report B") : _("Close Report A"), NULL, NULL);
  ts_box_append(box, ts_side_badge_new(side),
                ts_label_new(path, "caption", "ellipsize", PANGO_ELLIPSIZE_START, "tooltip-text", path, NULL), NULL);
  add_picker_and_badge(box, session, side);
  gtk_actionable_set_action_target(GTK_ACTIONABLE(close), "u", side);
  gtk_actionable_set_action_name(GTK_ACTIONABLE(close), "win.close-side");
  gtk_box_append(box, close);
  return GTK_WIDGET(box);
}

GtkWidget *ts_sources_make_bar(TsSession *session) {
  GtkBox *bar = g_object_new(GTK_TYPE_BOX, "css-classes", (const char *[]){"tools", "page-tools", NULL}, NULL);
  GtkWidget *swap = ts_icon_button_new("ts-swap-symbolic", _("Swap A and B"), NULL, NULL);
  gtk_actionable_set_action_name(GTK_ACTIONABLE(swap), "win.swap");
  ts_box_append(bar, make_side(session, 0), make_side(session, 1), swap, NULL);
  return GTK_WIDGET(bar);
}
