/* A table's actions, and the menus that offer them. */
#include "widgets/bindings.h"
#include "widgets/controls.h"
#include "widgets/file-dialogs.h"
#include "widgets/links.h"
#include "widgets/style.h"
#include "widgets/table/table-export.h"
#include "widgets/table/table-view-private.h"

static char *column_key_of(TsTableView *self, const TsColumnGeometry *geometry) {
  return g_strdup_printf("%s.column.%s", self->key, geometry->key);
}

void ts_table_view_recall_columns(TsTableView *self) {
  for (guint c = 1; self->key && c < self->source.geometries->len; c++) {
    TsColumnGeometry *geometry = ts_column_geometry(self->source.geometries, c);
    g_autofree char *key = column_key_of(self, geometry);
    g_autoptr(GVariant) is_shown = ts_view_state_get(self->state, key, G_VARIANT_TYPE_BOOLEAN);
    if (is_shown)
      geometry->is_shown = g_variant_get_boolean(is_shown);
  }
}

void ts_table_view_bind(TsTableView *self, TsViewState *state, const char *key) {
  g_autofree char *option = g_strconcat(key, ".only-differences", NULL);
  g_autofree char *sort_key = g_strconcat(key, ".sort", NULL);
  g_autoptr(GVariant) sort = ts_view_state_get(state, sort_key, G_VARIANT_TYPE("(msb)"));
  self->state = g_object_ref(state);
  self->key = g_strdup(key);
  if (sort)
    g_variant_get(sort, "(msb)", &self->source.sort_key, &self->source.is_descending);
  ts_bind_saved(state, self->only_changes, option);
  ts_bind(state, self->filter, "%s.filter", key);
  ts_bind(state, self->scroller, "%s.scroll", key);
}

void ts_table_view_show_column(TsTableView *self, const char *key, gboolean is_shown) {
  guint column = self->source.order ? pva_table_find_column(self->source.order->table, key) : PVA_NONE;
  if (column == PVA_NONE)
    return;
  TsColumnGeometry *geometry = ts_column_geometry(self->source.geometries, column);
  g_autofree char *column_key = self->key ? column_key_of(self, geometry) : NULL;
  geometry->is_shown = is_shown;
  if (column_key)
    ts_view_state_save(self->state, column_key, g_variant_new_boolean(is_shown));
  ts_table_list_update(self->list);
}

static void on_column_toggled(TsTableView *self, GtkCheckButton *check) {
  ts_table_view_show_column(self, gtk_widget_get_name(GTK_WIDGET(check)), gtk_check_button_get_active(check));
}

/* Check buttons, since a menu would close after each. */
static void make_chooser(GtkMenuButton *button, gpointer data) {
  TsTableView *self = data;
  GtkBox *box = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
  for (guint c = 1; c < self->source.geometries->len; c++) {
    const TsColumnGeometry *geometry = ts_column_geometry(self->source.geometries, c);
    GtkWidget *check = g_object_new(GTK_TYPE_CHECK_BUTTON, "label", self->source.order->table->columns[c].title, "name",
                                    geometry->key, "active", geometry->is_shown, NULL);
    g_signal_connect_swapped(check, "toggled", G_CALLBACK(on_column_toggled), self);
    gtk_box_append(box, check);
  }
  gtk_menu_button_set_popover(button, ts_popover_new(ts_scroller_new(box, 480)));
}

static GMenuModel *make_menu(TsTableView *self) {
  GMenu *menu = g_menu_new();
  g_autoptr(GMenu) folding = g_menu_new();
  g_autoptr(GMenu) export = g_menu_new();
  if (self->source.order && self->source.order->table->is_tree) {
    g_menu_append(folding, _("_Unfold All"), "table.unfold-all");
    g_menu_append(folding, _("_Fold All"), "table.fold-all");
  }
  if (self->source.selected != PVA_NONE)
    g_menu_append(export, _("Copy _Row"), "table.copy-row");
  g_menu_append(export, _("Copy _Table"), "table.copy");
  g_menu_append(export, _("_Save as CSV…"), "table.save");
  g_menu_append_section(menu, NULL, G_MENU_MODEL(folding));
  g_menu_append_section(menu, NULL, G_MENU_MODEL(export));
  return G_MENU_MODEL(menu);
}

static void make_more(GtkMenuButton *button, gpointer self) {
  g_autoptr(GMenuModel) menu = make_menu(self);
  gtk_menu_button_set_menu_model(button, menu);
}

void ts_table_view_popup(TsTableView *self, double x, double y) {
  guint row = ts_table_view_get_selected_row(self);
  g_autoptr(GMenuModel) menu = make_menu(self);
  gtk_widget_translate_coordinates(GTK_WIDGET(self->list), GTK_WIDGET(self), x, y, &x, &y);
  ts_link_popup(GTK_WIDGET(self), row == PVA_NONE ? PVA_NO_LINK : self->source.order->table->rows[row].link, menu, x,
                y);
}

void ts_table_view_save(TsTableView *self, GFile *file) {
  PvaTableView view = ts_table_view_read_controls(self);
  if (self->source.order) {
    view.only_marked &= self->source.order->table->is_comparison;
    ts_table_save(GTK_WIDGET(self), self->source.order->table, &view, &self->origin, file);
  }
  g_free((char *)view.filter);
}

static void on_file_chosen(GtkWidget *self, GFile *file, gpointer unused) {
  ts_table_view_save(TS_TABLE_VIEW(self), file);
}

static void act(TsTableView *self, GVariant *unused, GAction *activated) {
  GtkWidget *widget = GTK_WIDGET(self);
  const char *action = g_action_get_name(activated);
  const PvaTable *table = ts_table_view_get_table(self);
  if (!table || !table->n_columns || ts_pending_get_message(self->pending))
    return;
  g_autofree char *name = g_strconcat(*table->columns[0].title ? table->columns[0].title : _("Table"), ".csv", NULL);
  if (g_str_has_suffix(action, "fold-all"))
    ts_table_view_fold_all(self, g_str_equal(action, "fold-all"));
  else if (g_str_equal(action, "save"))
    ts_choose_output(widget, _("Save the Table as CSV"), name, on_file_chosen, NULL, NULL);
  else if (g_str_equal(action, "copy"))
    ts_table_copy(widget, &self->source);
  else if (self->source.selected != PVA_NONE)
    ts_table_copy_row(widget, &self->source, self->source.selected);
}

void ts_table_view_add_menus(TsTableView *self) {
  static const char *const actions[] = {"copy", "copy-row", "save", "fold-all", "unfold-all"};
  g_autoptr(GSimpleActionGroup) group = g_simple_action_group_new();
  for (guint i = 0; i < G_N_ELEMENTS(actions); i++) {
    g_autoptr(GSimpleAction) action = g_simple_action_new(actions[i], NULL);
    g_signal_connect_object(action, "activate", G_CALLBACK(act), self, G_CONNECT_SWAPPED);
    g_action_map_add_action(G_ACTION_MAP(group), G_ACTION(action));
  }
  self->chooser =
      g_object_new(GTK_TYPE_MENU_BUTTON, "label", _("Columns"), "has-frame", FALSE, "sensitive", FALSE, NULL);
  self->more = g_object_new(GTK_TYPE_MENU_BUTTON, "icon-name", "view-more-symbolic", "has-frame", FALSE, "sensitive",
                            FALSE, "tooltip-text", _("Copy, save or fold the table"), NULL);
  ts_widget_set_accessible_name(self->more, _("Copy, save or fold the table"));
  ts_box_append(self->toolbar, ts_box_new(GTK_ORIENTATION_HORIZONTAL, 2, self->chooser, self->more, NULL), NULL);
  gtk_widget_insert_action_group(GTK_WIDGET(self), "table", G_ACTION_GROUP(group));
  /* The toolbar may be moved out of the view. */
  gtk_widget_insert_action_group(self->more, "table", G_ACTION_GROUP(group));
  gtk_menu_button_set_create_popup_func(GTK_MENU_BUTTON(self->chooser), make_chooser, self, NULL);
  gtk_menu_button_set_create_popup_func(GTK_MENU_BUTTON(self->more), make_more, self, NULL);
}
