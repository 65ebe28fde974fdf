#include "reports/source/options.h"

#include <glib/gi18n.h>

#include "widgets/controls.h"
#include "widgets/settings.h"
#include "widgets/style.h"

#define MAX_FOLDERS 20

GStrv ts_source_folders(void) {
  g_autoptr(GVariant) folders = g_settings_get_value(ts_settings(), "source-folders");
  return g_variant_dup_bytestring_array(folders, NULL);
}

static void update_folders(const char *folder, gboolean is_kept) {
  g_auto(GStrv) old = ts_source_folders();
  g_autoptr(GPtrArray) folders = g_ptr_array_new();
  if (is_kept)
    g_ptr_array_add(folders, (gpointer)folder);
  for (char **other = old; *other && folders->len < MAX_FOLDERS; other++)
    if (!g_str_equal(*other, folder))
      g_ptr_array_add(folders, *other);
  g_settings_set_value(ts_settings(), "source-folders",
                       g_variant_new_bytestring_array((const char *const *)folders->pdata, folders->len));
}

void ts_source_folders_add(const char *folder) {
  update_folders(folder, TRUE);
}

static void forget_folder(GtkWidget *row) {
  update_folders(g_object_get_data(G_OBJECT(row), "ts-folder"), FALSE);
  gtk_widget_set_visible(row, FALSE);
}

static GtkWidget *make_folder_row(const char *folder) {
  GtkWidget *row = ts_box_new(GTK_ORIENTATION_HORIZONTAL, 6,
                              ts_label_new(folder, NULL, "xalign", 0.0, "hexpand", TRUE, "ellipsize",
                                           PANGO_ELLIPSIZE_START, "max-width-chars", 40, NULL),
                              NULL);
  g_object_set_data_full(G_OBJECT(row), "ts-folder", g_strdup(folder), g_free);
  ts_box_append(
      row, ts_icon_button_new("edit-delete-symbolic", _("Forget this folder"), G_CALLBACK(forget_folder), row), NULL);
  return row;
}

static void make_popover(GtkMenuButton *button, gpointer unused) {
  g_auto(GStrv) folders = ts_source_folders();
  GtkWidget *command = g_object_new(GTK_TYPE_ENTRY, "placeholder-text", "code --goto %f:%l", "width-chars", 36, NULL);
  GtkWidget *box = ts_box_new(
      GTK_ORIENTATION_VERTICAL, 6, ts_label_new(_("Editor command"), "heading", "xalign", 0.0, NULL), command,
      /* xgettext:no-c-format */
      ts_paragraph_new(_("%f is the file and %l the line. Leave it empty for the desktop’s text editor."), "dim-label",
                       "width-chars", 40, "max-width-chars", 40, NULL),
      NULL);
  ts_widget_set_accessible_name(command, _("Editor command"));
  g_settings_bind(ts_settings(), "editor-command", command, "text", G_SETTINGS_BIND_DEFAULT);
  if (folders[0])
    ts_box_append(box, ts_label_new(_("Source folders"), "heading", "xalign", 0.0, "margin-top", 8, NULL), NULL);
  for (char **folder = folders; *folder; folder++)
    ts_box_append(box, make_folder_row(*folder), NULL);
  gtk_menu_button_set_popover(button, ts_popover_new(ts_scroller_new(box, 420)));
}

GtkWidget *ts_source_options_new(void) {
  GtkMenuButton *button = g_object_new(GTK_TYPE_MENU_BUTTON, "label", _("Options"), "has-frame", FALSE, NULL);
  gtk_menu_button_set_create_popup_func(button, make_popover, NULL, NULL);
  return GTK_WIDGET(button);
}
