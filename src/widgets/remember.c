#include "widgets/remember.h"

#include <math.h>

#include "widgets/chart/legend.h"
#include "widgets/controls.h"
#include "widgets/settings.h"

#define SETTING "view-options"
#define KEY "ts-remembered-as"

static gboolean is_off;

void ts_remember_nothing(void) {
  is_off = TRUE;
}

GVariant *ts_recall(const char *key, const GVariantType *type) {
  g_autoptr(GVariant) all = is_off ? NULL : g_settings_get_value(ts_settings(), SETTING);
  return all ? g_variant_lookup_value(all, key, type) : NULL;
}

void ts_memorise(const char *key, GVariant *value) {
  g_autoptr(GVariant) held = g_variant_ref_sink(value);
  g_autoptr(GVariant) old = ts_recall(key, NULL);
  if (is_off || (old && g_variant_equal(old, held)))
    return;
  g_autoptr(GVariant) all = g_settings_get_value(ts_settings(), SETTING);
  g_auto(GVariantDict) options = G_VARIANT_DICT_INIT(all);
  g_variant_dict_insert_value(&options, key, held);
  g_settings_set_value(ts_settings(), SETTING, g_variant_dict_end(&options));
}

static const char *key_of(gpointer control) {
  return g_object_get_data(control, KEY);
}

/* A control that is outside a window is being built or taken apart, and not being used. */
static void store_property(GObject *control, GParamSpec *spec, const GVariantType *type) {
  g_auto(GValue) value = G_VALUE_INIT;
  if (!gtk_widget_get_root(GTK_WIDGET(control)) || gtk_widget_in_destruction(GTK_WIDGET(control)))
    return;
  g_object_get_property(control, spec->name, &value);
  g_autoptr(GVariant) variant = g_dbus_gvalue_to_gvariant(&value, type);
  ts_memorise(key_of(control), variant);
}

/* `limit` is the number of positions, or 0 for a property that is no position. */
static void remember_property(gpointer control, const char *property, const GVariantType *type, guint limit) {
  g_autoptr(GVariant) stored = ts_recall(key_of(control), type);
  g_autofree char *signal = g_strconcat("notify::", property, NULL);
  g_auto(GValue) value = G_VALUE_INIT;
  if (stored)
    g_dbus_gvariant_to_gvalue(stored, &value);
  gint64 position = G_VALUE_HOLDS_UINT(&value)  ? (gint64)g_value_get_uint(&value)
                    : G_VALUE_HOLDS_INT(&value) ? g_value_get_int(&value)
                                                : 0;
  gboolean is_usable = stored && position >= 0 && (position == 0 || position < limit);
  if (is_usable && GTK_IS_NOTEBOOK(control))
    ts_tabs_open(control, (int)position);
  else if (is_usable)
    g_object_set_property(control, property, &value);
  g_signal_connect(control, signal, G_CALLBACK(store_property), (gpointer)type);
}

static int length_of(GtkPaned *paned) {
  return gtk_widget_get_size(GTK_WIDGET(paned), gtk_orientable_get_orientation(GTK_ORIENTABLE(paned)));
}

static void store_share(GtkPaned *paned) {
  gboolean shows_both = gtk_widget_get_visible(gtk_paned_get_start_child(paned)) &&
                        gtk_widget_get_visible(gtk_paned_get_end_child(paned));
  gboolean was_moved;
  g_object_get(paned, "position-set", &was_moved, NULL);
  if (was_moved && shows_both && length_of(paned) > 0)
    ts_memorise(key_of(paned),
                g_variant_new_double(round(1000.0 * gtk_paned_get_position(paned) / length_of(paned)) / 1000));
}

/* A share becomes a position only once the splitter has a size. */
static gboolean restore_share(GtkWidget *widget, GdkFrameClock *clock, gpointer unused) {
  GtkPaned *paned = GTK_PANED(widget);
  if (length_of(paned) <= 0)
    return G_SOURCE_CONTINUE;
  g_autoptr(GVariant) share = ts_recall(key_of(paned), G_VARIANT_TYPE_DOUBLE);
  if (share && g_variant_get_double(share) > 0 && g_variant_get_double(share) < 1)
    gtk_paned_set_position(paned, round(g_variant_get_double(share) * length_of(paned)));
  return G_SOURCE_REMOVE;
}

static void on_paned_mapped(GtkWidget *paned) {
  gtk_widget_add_tick_callback(paned, restore_share, NULL, NULL);
}

static void store_hidden(TsLegend *legend) {
  ts_memorise(key_of(legend), g_variant_new_strv(ts_legend_get_hidden(legend), -1));
}

static void remember_legend(TsLegend *legend) {
  g_autoptr(GVariant) stored = ts_recall(key_of(legend), G_VARIANT_TYPE_STRING_ARRAY);
  g_autofree const char **names = stored ? g_variant_get_strv(stored, NULL) : NULL;
  for (const char **name = names; name && *name; name++)
    ts_legend_set_hidden(legend, *name, TRUE);
  g_signal_connect(legend, "changed", G_CALLBACK(store_hidden), NULL);
}

void ts_remember(gpointer control, const char *key) {
  g_object_set_data_full(control, KEY, g_strdup(key), g_free);
  if (GTK_IS_DROP_DOWN(control))
    remember_property(control, "selected", G_VARIANT_TYPE_UINT32,
                      g_list_model_get_n_items(gtk_drop_down_get_model(control)));
  else if (GTK_IS_NOTEBOOK(control))
    remember_property(control, "page", G_VARIANT_TYPE_INT32, gtk_notebook_get_n_pages(control));
  else if (GTK_IS_EXPANDER(control))
    remember_property(control, "expanded", G_VARIANT_TYPE_BOOLEAN, 0);
  else if (GTK_IS_EDITABLE(control))
    remember_property(control, "text", G_VARIANT_TYPE_STRING, 0);
  else if (TS_IS_LEGEND(control))
    remember_legend(control);
  else if (GTK_IS_PANED(control))
    g_object_connect(control, "signal::map", on_paned_mapped, NULL, "signal::unmap", store_share, NULL, NULL);
  else
    remember_property(control, "active", G_VARIANT_TYPE_BOOLEAN, 0);
}
