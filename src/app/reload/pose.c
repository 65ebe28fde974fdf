#include "app/reload/pose.h"

#include "widgets/chart/legend.h"
#include "widgets/chart/viewport.h"
#include "widgets/table/table-view.h"

typedef struct {
  GType (*get_type)(void);
  TsPoseLayer layer;
  const char *property; /* in place of the two functions */
  GVariant *(*read)(gpointer widget);
  void (*write)(gpointer widget, GVariant *value);
} Kind;

static const char *text_of(gpointer item) {
  return GTK_IS_STRING_OBJECT(item) ? gtk_string_object_get_string(item) : "";
}

/* By text, since a new run may have other entries. */
static GVariant *read_choice(gpointer choice) {
  return g_variant_new_string(text_of(gtk_drop_down_get_selected_item(choice)));
}

static void write_choice(gpointer choice, GVariant *value) {
  GListModel *model = gtk_drop_down_get_model(choice);
  for (guint i = 0; model && i < g_list_model_get_n_items(model); i++) {
    g_autoptr(GObject) item = g_list_model_get_item(model, i);
    if (g_str_equal(text_of(item), g_variant_get_string(value, NULL))) {
      gtk_drop_down_set_selected(choice, i);
      return;
    }
  }
}

static GVariant *read_search(gpointer entry) {
  return g_variant_new_string(gtk_editable_get_text(entry));
}

static void write_search(gpointer entry, GVariant *value) {
  guint delay = gtk_search_entry_get_search_delay(entry);
  gtk_search_entry_set_search_delay(entry, 0);
  gtk_editable_set_text(entry, g_variant_get_string(value, NULL));
  gtk_search_entry_set_search_delay(entry, delay);
}

static GVariant *read_splitter(gpointer paned) {
  gboolean is_set;
  g_object_get(paned, "position-set", &is_set, NULL);
  return g_variant_new_int32(is_set ? gtk_paned_get_position(paned) : -1);
}

static void write_splitter(gpointer paned, GVariant *value) {
  if (g_variant_get_int32(value) >= 0)
    gtk_paned_set_position(paned, g_variant_get_int32(value));
}

static GVariant *read_legend(gpointer legend) {
  return g_variant_new_strv(ts_legend_get_hidden(legend), -1);
}

static void write_legend(gpointer legend, GVariant *value) {
  g_autofree const char **names = g_variant_get_strv(value, NULL);
  for (const char **name = names; *name; name++)
    ts_legend_set_hidden(legend, *name, TRUE);
}

static GVariant *read_order(gpointer table) {
  gboolean is_descending;
  const char *key = ts_table_view_get_sort(table, &is_descending);
  return g_variant_new("(msb)", key, is_descending);
}

static void write_order(gpointer table, GVariant *value) {
  const char *key;
  gboolean is_descending;
  g_variant_get(value, "(m&sb)", &key, &is_descending);
  ts_table_view_sort(table, key, is_descending);
}

static GVariant *read_range(gpointer viewport) {
  TsFrame frame;
  TsFrame whole;
  gboolean is_moved = ts_viewport_get_frame(viewport, &frame) && ts_viewport_get_whole_frame(viewport, &whole) &&
                      (frame.view.x0 != whole.view.x0 || frame.view.x1 != whole.view.x1 ||
                       frame.view.y0 != whole.view.y0 || frame.view.y1 != whole.view.y1);
  TsView view = is_moved ? frame.view : (TsView){0};
  return g_variant_new("(dddd)", view.x0, view.x1, view.y0, view.y1);
}

static void write_range(gpointer viewport, GVariant *value) {
  TsView view;
  g_variant_get(value, "(dddd)", &view.x0, &view.x1, &view.y0, &view.y1);
  if (view.x1 > view.x0)
    ts_viewport_set_view(viewport, view);
  else
    ts_viewport_reset(viewport);
}

static GVariant *read_scroll(gpointer scroller) {
  return g_variant_new("(dd)", gtk_adjustment_get_value(gtk_scrolled_window_get_hadjustment(scroller)),
                       gtk_adjustment_get_value(gtk_scrolled_window_get_vadjustment(scroller)));
}

static void write_scroll(gpointer scroller, GVariant *value) {
  double x;
  double y;
  g_variant_get(value, "(dd)", &x, &y);
  gtk_adjustment_set_value(gtk_scrolled_window_get_hadjustment(scroller), x);
  gtk_adjustment_set_value(gtk_scrolled_window_get_vadjustment(scroller), y);
}

static const Kind kinds[] = {
    {gtk_drop_down_get_type, TS_POSE_CONTROLS, NULL, read_choice, write_choice},
    {gtk_check_button_get_type, TS_POSE_CONTROLS, "active"},
    {gtk_toggle_button_get_type, TS_POSE_CONTROLS, "active"},
    {gtk_expander_get_type, TS_POSE_CONTROLS, "expanded"},
    {gtk_notebook_get_type, TS_POSE_CONTROLS, "page"},
    {gtk_spin_button_get_type, TS_POSE_CONTROLS, "value"},
    {gtk_search_entry_get_type, TS_POSE_CONTROLS, NULL, read_search, write_search},
    {gtk_paned_get_type, TS_POSE_CONTROLS, NULL, read_splitter, write_splitter},
    {ts_legend_get_type, TS_POSE_CONTROLS, NULL, read_legend, write_legend},
    {ts_table_view_get_type, TS_POSE_CONTROLS, NULL, read_order, write_order},
    {ts_viewport_get_type, TS_POSE_RANGES, NULL, read_range, write_range},
    {gtk_scrolled_window_get_type, TS_POSE_RANGES, NULL, read_scroll, write_scroll},
};

static const Kind *kind_of(GtkWidget *widget) {
  if (GTK_IS_ACTIONABLE(widget) && gtk_actionable_get_action_name(GTK_ACTIONABLE(widget)))
    return NULL; /* it only mirrors its action */
  for (guint i = 0; i < G_N_ELEMENTS(kinds); i++)
    if (G_TYPE_CHECK_INSTANCE_TYPE(widget, kinds[i].get_type()))
      return &kinds[i];
  return NULL;
}

static GVariant *read_widget(const Kind *kind, GtkWidget *widget) {
  g_auto(GValue) value = G_VALUE_INIT;
  if (!kind->property)
    return g_variant_ref_sink(kind->read(widget));
  g_object_get_property(G_OBJECT(widget), kind->property, &value);
  return g_dbus_gvalue_to_gvariant(&value, G_VALUE_HOLDS_BOOLEAN(&value) ? G_VARIANT_TYPE_BOOLEAN
                                           : G_VALUE_HOLDS_INT(&value)   ? G_VARIANT_TYPE_INT32
                                                                         : G_VARIANT_TYPE_DOUBLE);
}

static void write_widget(const Kind *kind, GtkWidget *widget, GVariant *stored) {
  g_auto(GValue) value = G_VALUE_INIT;
  if (!kind->property) {
    kind->write(widget, stored);
    return;
  }
  g_dbus_gvariant_to_gvalue(stored, &value);
  g_object_set_property(G_OBJECT(widget), kind->property, &value);
}

static const char *label_of(GtkWidget *widget) {
  return GTK_IS_CHECK_BUTTON(widget) ? gtk_check_button_get_label(GTK_CHECK_BUTTON(widget))
         : GTK_IS_EXPANDER(widget)   ? gtk_expander_get_label(GTK_EXPANDER(widget))
                                     : gtk_widget_get_tooltip_text(widget);
}

/* Fills `found` with name → widget, and `order` with the names. */
static void collect(GtkWidget *widget, GHashTable *found, GPtrArray *order) {
  const Kind *kind = kind_of(widget);
  const char *label = kind ? label_of(widget) : NULL;
  for (guint nth = 0; kind; nth++) {
    g_autofree char *name = g_strdup_printf("%s %u %s", G_OBJECT_TYPE_NAME(widget), nth, label ? label : "");
    if (!g_hash_table_contains(found, name)) {
      g_ptr_array_add(order, name);
      g_hash_table_insert(found, g_steal_pointer(&name), g_object_ref(widget));
      break;
    }
  }
  if (GTK_IS_MENU_BUTTON(widget))
    widget = GTK_WIDGET(gtk_menu_button_get_popover(GTK_MENU_BUTTON(widget)));
  /* What is inside these is theirs to set. */
  if (!widget || GTK_IS_DROP_DOWN(widget) || GTK_IS_LIST_VIEW(widget) || GTK_IS_POPOVER_MENU(widget) ||
      TS_IS_LEGEND(widget))
    return;
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child; child = gtk_widget_get_next_sibling(child))
    collect(child, found, order);
}

static GHashTable *find_widgets(GtkWidget *page, GPtrArray *order) {
  GHashTable *found = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_object_unref);
  collect(page, found, order);
  return found;
}

TsPose *ts_pose_take(GtkWidget *page) {
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  g_autoptr(GHashTable) widgets = find_widgets(page, names);
  TsPose *pose = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_variant_unref);
  for (guint i = 0; i < names->len; i++) {
    GtkWidget *widget = g_hash_table_lookup(widgets, names->pdata[i]);
    g_hash_table_insert(pose, g_strdup(names->pdata[i]), read_widget(kind_of(widget), widget));
  }
  return pose;
}

gboolean ts_pose_apply(TsPose *pose, GtkWidget *page, TsPoseLayer layer) {
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  g_autoptr(GHashTable) widgets = find_widgets(page, names);
  gboolean has_changed = FALSE;
  for (guint i = 0; i < names->len; i++) {
    GtkWidget *widget = g_hash_table_lookup(widgets, names->pdata[i]);
    GVariant *stored = g_hash_table_lookup(pose, names->pdata[i]);
    const Kind *kind = kind_of(widget);
    /* Setting one widget may have removed another. */
    if (!stored || kind->layer != layer || !gtk_widget_get_root(widget))
      continue;
    g_autoptr(GVariant) before = read_widget(kind, widget);
    if (!g_variant_equal(before, stored)) {
      write_widget(kind, widget, stored);
      has_changed = TRUE;
    }
  }
  return has_changed;
}
