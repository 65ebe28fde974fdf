#include "app/start/start-page.h"

#include "app/start/recent.h"
#include "widgets/controls.h"
#include "widgets/simple-widget.h"

struct _TsStartPage {
  AdwBin parent_instance;
  AdwStatusPage *page;
  AdwPreferencesGroup *recent;
  guint n_recent;
};

TS_DEFINE_WIDGET(TsStartPage, ts_start_page, ADW_TYPE_BIN, NULL)

void ts_start_page_set_problem(TsStartPage *self, const char *problem) {
  g_autofree char *valid = g_utf8_make_valid(
      problem ? problem
              : _("Open a Poplar report, an XLA dump or a profile, or drop its folder or any of its files here."),
      -1);
  g_autofree char *markup = g_markup_escape_text(valid, -1);
  g_object_set(self->page, "icon-name", problem ? "dialog-warning-symbolic" : APP_ID, "title",
               problem ? _("Cannot Open the Report") : "Tilescope", "description", markup, NULL);
}

static void forget(GtkWidget *row) {
  TsStartPage *self = TS_START_PAGE(gtk_widget_get_ancestor(row, TS_TYPE_START_PAGE));
  const char *first;
  const char *second;
  g_variant_get(gtk_actionable_get_action_target_value(GTK_ACTIONABLE(row)), "(^&ay^&ay)", &first, &second);
  ts_recent_remove(first, *second ? second : NULL);
  adw_preferences_group_remove(self->recent, row);
  gtk_widget_set_visible(GTK_WIDGET(self->recent), --self->n_recent > 0);
}

static GtkWidget *make_dates(const TsRecent *recent) {
  g_autoptr(GDateTime) time = g_date_time_new_from_unix_local(recent->opened_epoch_seconds);
  g_autofree char *date = time ? g_date_time_format(time, "%F %R") : g_strdup("");
  g_autofree char *opened = g_strdup_printf(_("opened %s"), date);
  g_autofree char *text = g_strconcat(recent->time_stamps, *recent->time_stamps ? "\n" : "", opened, NULL);
  return ts_label_new(text, "dim-label caption numeric", "justify", GTK_JUSTIFY_RIGHT, NULL);
}

static void on_checked(GObject *file, GAsyncResult *result, gpointer data) {
  g_autoptr(AdwActionRow) row = data;
  g_autoptr(GError) error = NULL;
  g_autoptr(GFileInfo) info = g_file_query_info_finish(G_FILE(file), result, &error);
  if (!g_error_matches(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND))
    return;
  adw_action_row_set_icon_name(row, "dialog-warning-symbolic");
  gtk_widget_set_tooltip_text(GTK_WIDGET(row), _("This report has been moved or deleted."));
}

static GtkWidget *make_row(const TsRecent *recent) {
  g_autoptr(GString) paths = g_string_new("");
  /* The title has no limit of lines, since GTK 4.8 warns about one that is narrower than an ellipsis, such as "qr". */
  AdwActionRow *row = g_object_new(ADW_TYPE_ACTION_ROW, "activatable", TRUE, "subtitle-lines", 2, NULL);
  for (guint side = 0; side < 2 && recent->locations[side]; side++) {
    g_autofree char *path = g_filename_display_name(recent->locations[side]);
    g_autoptr(GFile) file = g_file_new_for_path(recent->locations[side]);
    g_string_append_printf(paths, "%s%s", side ? "\n" : "", path);
    if (g_path_is_absolute(recent->locations[side]))
      g_file_query_info_async(file, G_FILE_ATTRIBUTE_STANDARD_TYPE, 0, G_PRIORITY_LOW, NULL, on_checked,
                              g_object_ref(row));
  }
  g_autofree char *title = g_markup_escape_text(recent->title, -1);
  g_autofree char *subtitle = g_markup_escape_text(paths->str, -1);
  GtkWidget *remove = ts_icon_button_new("window-close-symbolic", _("Remove from This List"), G_CALLBACK(forget), row);
  g_object_set(row, "title", title, "subtitle", subtitle, NULL);
  gtk_actionable_set_action_target(GTK_ACTIONABLE(row), "(^ay^ay)", recent->locations[0],
                                   recent->locations[1] ? recent->locations[1] : "");
  gtk_actionable_set_action_name(GTK_ACTIONABLE(row), "win.open-pair");
  adw_action_row_add_suffix(row, make_dates(recent));
  adw_action_row_add_suffix(row, remove);
  return GTK_WIDGET(row);
}

static GtkWidget *make_button(const char *label, const char *action, gboolean is_suggested) {
  return g_object_new(GTK_TYPE_BUTTON, "label", label, "use-underline", TRUE, "action-name", action, "css-classes",
                      (const char *[]){"pill", is_suggested ? "suggested-action" : NULL, NULL}, NULL);
}

GtkWidget *ts_start_page_new(void) {
  g_autoptr(GPtrArray) list = ts_recent_list();
  TsStartPage *self = g_object_new(TS_TYPE_START_PAGE, NULL);
  GtkWidget *buttons = g_object_new(GTK_TYPE_BOX, "spacing", 12, "halign", GTK_ALIGN_CENTER, NULL);
  ts_box_append(buttons, make_button(_("Open _Report…"), "win.open", TRUE),
                make_button(_("_Compare…"), "win.compare", FALSE),
                make_button(_("Synthetic _Demo"), "win.open-demo", FALSE), NULL);
  self->recent = g_object_new(ADW_TYPE_PREFERENCES_GROUP, "title", _("Recent"), "visible", list->len > 0, NULL);
  for (; self->n_recent < list->len; self->n_recent++)
    adw_preferences_group_add(self->recent, make_row(list->pdata[self->n_recent]));
  GtkWidget *column = ts_box_new(GTK_ORIENTATION_VERTICAL, 28, buttons, self->recent, NULL);
  GtkWidget *clamp = g_object_new(ADW_TYPE_CLAMP, "maximum-size", 760, "child", column, NULL);
  self->page = g_object_new(ADW_TYPE_STATUS_PAGE, "child", clamp, NULL);
  adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(self->page));
  ts_start_page_set_problem(self, NULL);
  return GTK_WIDGET(self);
}
