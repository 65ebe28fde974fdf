#include "widgets/bindings.h"

#include <math.h>

#include "widgets/controls.h"

static GVariant *read_position(gpointer choice) {
  return g_variant_new_uint32(gtk_drop_down_get_selected(choice));
}

static void write_position(gpointer choice, GVariant *value) {
  if (g_variant_get_uint32(value) < g_list_model_get_n_items(gtk_drop_down_get_model(choice)))
    gtk_drop_down_set_selected(choice, g_variant_get_uint32(value));
}

static GVariant *read_entry(gpointer choice) {
  GtkStringObject *item = gtk_drop_down_get_selected_item(choice);
  return item ? g_variant_new_string(gtk_string_object_get_string(item)) : NULL;
}

static void write_entry(gpointer choice, GVariant *value) {
  GtkStringList *entries = GTK_STRING_LIST(gtk_drop_down_get_model(choice));
  for (guint i = 0; gtk_string_list_get_string(entries, i); i++)
    if (g_str_equal(gtk_string_list_get_string(entries, i), g_variant_get_string(value, NULL))) {
      gtk_drop_down_set_selected(choice, i);
      return;
    }
}

static GVariant *read_tab(gpointer tabs) {
  return g_variant_new_int32(gtk_notebook_get_current_page(tabs));
}

static void write_tab(gpointer tabs, GVariant *value) {
  if (g_variant_get_int32(value) >= 0 && g_variant_get_int32(value) < gtk_notebook_get_n_pages(tabs))
    ts_tabs_open(tabs, g_variant_get_int32(value));
}

static GVariant *read_flag(gpointer widget) {
  gboolean is_on;
  g_object_get(widget, GTK_IS_EXPANDER(widget) ? "expanded" : "active", &is_on, NULL);
  return g_variant_new_boolean(is_on);
}

static void write_flag(gpointer widget, GVariant *value) {
  g_object_set(widget, GTK_IS_EXPANDER(widget) ? "expanded" : "active", g_variant_get_boolean(value), NULL);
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

static GVariant *read_number(gpointer spin_button) {
  return g_variant_new_double(gtk_spin_button_get_value(spin_button));
}

static void write_number(gpointer spin_button, GVariant *value) {
  gtk_spin_button_set_value(spin_button, g_variant_get_double(value));
}

static GVariant *read_share(gpointer split) {
  double share = ts_split_get_share(split);
  return share > 0 ? g_variant_new_double(round(share * 1000) / 1000) : NULL;
}

static void write_share(gpointer split, GVariant *value) {
  if (g_variant_get_double(value) > 0 && g_variant_get_double(value) < 1)
    ts_split_set_share(split, g_variant_get_double(value));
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

static const TsBindingKind choice_by_position = {gtk_drop_down_get_type, "u", "notify::selected", read_position,
                                                 write_position};
static const TsBindingKind kinds[] = {
    {gtk_drop_down_get_type, "s", "notify::selected", read_entry, write_entry},
    {gtk_notebook_get_type, "i", "notify::page", read_tab, write_tab, TRUE},
    {gtk_check_button_get_type, "b", "toggled", read_flag, write_flag},
    {gtk_toggle_button_get_type, "b", "toggled", read_flag, write_flag},
    {gtk_expander_get_type, "b", "notify::expanded", read_flag, write_flag},
    {gtk_search_entry_get_type, "s", "changed", read_search, write_search},
    {gtk_spin_button_get_type, "d", "value-changed", read_number, write_number},
    {gtk_paned_get_type, "d", "unmap", read_share, write_share},
    {gtk_scrolled_window_get_type, "(dd)", NULL, read_scroll, write_scroll, TRUE},
};

typedef struct {
  TsViewState *state;
  GtkWidget *widget;
  const TsBindingKind *kind;
  char *key;
  gboolean is_saved;
  gboolean is_writing;
} Binding;

#define BINDING "ts-binding"

void ts_bind_register(GType type, const TsBindingKind *kind) {
  g_type_set_qdata(type, g_quark_from_static_string(BINDING), (gpointer)kind);
}

static void free_binding(gpointer data) {
  g_autofree Binding *binding = data;
  g_object_unref(binding->state);
  g_free(binding->key);
}

static GVariant *read_widget(const Binding *binding) {
  GVariant *value = binding->kind->read(binding->widget);
  return value ? g_variant_ref_sink(value) : NULL;
}

/* Returns whether the widget differed from its value. */
static gboolean update_widget(Binding *binding) {
  g_autoptr(GVariant) value =
      ts_view_state_get(binding->state, binding->key, G_VARIANT_TYPE(binding->kind->value_type));
  g_autoptr(GVariant) shown = read_widget(binding);
  if (!value || (shown && g_variant_equal(shown, value)))
    return FALSE;
  binding->is_writing = TRUE;
  binding->kind->write(binding->widget, value);
  binding->is_writing = FALSE;
  return TRUE;
}

/* A widget that is outside a window is being built or taken apart, and not being used. */
static void on_changed(GtkWidget *widget) {
  Binding *binding = g_object_get_data(G_OBJECT(widget), BINDING);
  if (binding->is_writing || !gtk_widget_get_root(widget) || gtk_widget_in_destruction(widget))
    return;
  gboolean is_held = ts_view_state_is_held(binding->state, binding->key);
  g_autoptr(GVariant) value = is_held ? NULL : read_widget(binding);
  if (value)
    (binding->is_saved ? ts_view_state_save : ts_view_state_set)(binding->state, binding->key, value);
  else if (is_held && binding->kind->is_changed_by_loading)
    update_widget(binding);
}

static void on_restore(GtkWidget *widget, const char *page, gboolean *has_changed) {
  Binding *binding = g_object_get_data(G_OBJECT(widget), BINDING);
  if (ts_key_is_of_page(binding->key, page) && ts_view_state_is_held(binding->state, binding->key))
    *has_changed |= update_widget(binding);
}

static void watch_adjustment(GtkAdjustment *adjustment, GtkWidget *scroller) {
  g_object_connect(adjustment, "swapped-object-signal::changed", on_changed, scroller,
                   "swapped-object-signal::value-changed", on_changed, scroller, NULL);
}

/* Takes `key`. */
static void bind_widget(TsViewState *state, gpointer widget, char *key, gboolean is_saved) {
  const TsBindingKind *kind = is_saved && GTK_IS_DROP_DOWN(widget)
                                  ? &choice_by_position
                                  : g_type_get_qdata(G_OBJECT_TYPE(widget), g_quark_from_static_string(BINDING));
  for (guint i = 0; !kind && i < G_N_ELEMENTS(kinds); i++)
    kind = G_TYPE_CHECK_INSTANCE_TYPE(widget, kinds[i].get_type()) ? &kinds[i] : NULL;
  g_assert(kind);
  Binding *binding = g_memdup2(&(Binding){g_object_ref(state), widget, kind, key, is_saved}, sizeof *binding);
  g_object_set_data_full(widget, BINDING, binding, free_binding);
  g_autoptr(GVariant) initial = update_widget(binding) ? NULL : read_widget(binding);
  if (initial)
    ts_view_state_set(state, key, initial);
  g_signal_connect_object(state, "restore", G_CALLBACK(on_restore), widget, G_CONNECT_SWAPPED);
  if (kind->signal) {
    g_signal_connect(widget, kind->signal, G_CALLBACK(on_changed), NULL);
  } else {
    watch_adjustment(gtk_scrolled_window_get_hadjustment(widget), widget);
    watch_adjustment(gtk_scrolled_window_get_vadjustment(widget), widget);
  }
}

void ts_bind(TsViewState *state, gpointer widget, const char *key_format, ...) {
  va_list arguments;
  va_start(arguments, key_format);
  bind_widget(state, widget, g_strdup_vprintf(key_format, arguments), FALSE);
  va_end(arguments);
}

void ts_bind_saved(TsViewState *state, gpointer widget, const char *key) {
  bind_widget(state, widget, g_strdup(key), TRUE);
}
