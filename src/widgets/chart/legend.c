#include "widgets/chart/legend.h"

#include "widgets/bindings.h"
#include "widgets/controls.h"
#include "widgets/style.h"
#include "widgets/term-tooltips.h"

#define MAX_ENTRIES 40

struct _TsLegend {
  GtkWidget parent_instance;
  GPtrArray *hidden; /* names, then NULL */
  char *signature;   /* of the entries listed, to keep the buttons (and the focus) when they do not change */
};

G_DEFINE_FINAL_TYPE(TsLegend, ts_legend, GTK_TYPE_WIDGET)

static guint changed_signal;

const char *const *ts_legend_get_hidden(TsLegend *self) {
  return (const char *const *)self->hidden->pdata;
}

void ts_legend_set_hidden(TsLegend *self, const char *name, gboolean hidden) {
  guint index;
  if (g_ptr_array_find_with_equal_func(self->hidden, name, g_str_equal, &index) == hidden)
    return;
  if (hidden)
    g_ptr_array_add(self->hidden, g_strdup(name));
  else
    g_ptr_array_remove_index(self->hidden, index);
  for (GtkWidget *button = gtk_widget_get_first_child(GTK_WIDGET(self)); button;
       button = gtk_widget_get_next_sibling(button))
    if (g_str_equal(gtk_widget_get_name(button), name))
      gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(button), !hidden);
  g_signal_emit(self, changed_signal, 0);
}

static void on_toggled(TsLegend *self, GtkToggleButton *button) {
  ts_legend_set_hidden(self, gtk_widget_get_name(GTK_WIDGET(button)), !gtk_toggle_button_get_active(button));
}

static void add_button(TsLegend *self, const TsLegendEntry *entry) {
  GtkWidget *label = ts_label_new(entry->name, NULL, "max-width-chars", 40, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, NULL);
  GtkWidget *box = ts_box_new(GTK_ORIENTATION_HORIZONTAL, 5, ts_swatch_new(entry->ink), label, NULL);
  GtkWidget *button =
      ts_with_tooltip(g_object_new(GTK_TYPE_TOGGLE_BUTTON, "child", box, "name", entry->name, "active",
                                   !entry->is_hidden, "has-frame", FALSE, "focus-on-click", FALSE, NULL),
                      _("Show or hide"));
  ts_widget_set_accessible_name(button, entry->name);
  ts_explain(button, entry->name);
  g_signal_connect_swapped(button, "toggled", G_CALLBACK(on_toggled), self);
  gtk_widget_set_parent(button, GTK_WIDGET(self));
}

void ts_legend_show(TsLegend *self, TsPainter *painter) {
  guint n_entries = painter ? MIN(painter->legend->len, MAX_ENTRIES) : 0;
  g_autoptr(GString) signature = g_string_new("");
  if (painter)
    ts_painter_hide(painter, ts_legend_get_hidden(self));
  for (guint i = 0; i < n_entries; i++)
    g_string_append_printf(signature, "%u %s\n", ts_painter_legend(painter, i)->ink,
                           ts_painter_legend(painter, i)->name);
  if (g_strcmp0(signature->str, self->signature) == 0)
    return;
  g_free(self->signature);
  self->signature = g_strdup(signature->str);
  ts_widget_unparent_children(GTK_WIDGET(self));
  for (guint i = 0; i < n_entries; i++)
    add_button(self, ts_painter_legend(painter, i));
}

/* Places the buttons one after another, in lines `width` wide, and returns the height. GtkFlowBox would make columns.
 */
static int flow(GtkWidget *widget, int width, gboolean allocate) {
  int x = 0;
  int y = 0;
  int line_height = 0;
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child; child = gtk_widget_get_next_sibling(child)) {
    GtkRequisition size;
    gtk_widget_get_preferred_size(child, NULL, &size);
    if (x > 0 && x + size.width > width) {
      x = 0;
      y += line_height;
    }
    if (allocate)
      gtk_widget_size_allocate(child, &(GtkAllocation){x, y, size.width, size.height}, -1);
    x += size.width;
    line_height = size.height;
  }
  return y + line_height;
}

static GtkSizeRequestMode get_request_mode(GtkWidget *widget) {
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

/* It asks for one line at least and takes the others when there is room, so that it never forces the window wider. */
static void measure(GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum, int *natural,
                    int *minimum_baseline, int *natural_baseline) {
  gboolean is_vertical = orientation == GTK_ORIENTATION_VERTICAL;
  *minimum = is_vertical ? flow(widget, G_MAXINT, FALSE) : 0;
  *natural = is_vertical && for_size > 0 ? flow(widget, for_size, FALSE) : *minimum;
}

static void size_allocate(GtkWidget *widget, int width, int height, int baseline) {
  flow(widget, width, TRUE);
}

static void dispose(GObject *object) {
  TsLegend *self = TS_LEGEND(object);
  ts_widget_unparent_children(GTK_WIDGET(self));
  g_clear_pointer(&self->hidden, g_ptr_array_unref);
  g_clear_pointer(&self->signature, g_free);
  G_OBJECT_CLASS(ts_legend_parent_class)->dispose(object);
}

static GVariant *read_hidden(gpointer legend) {
  return g_variant_new_strv(ts_legend_get_hidden(legend), -1);
}

static void write_hidden(gpointer legend, GVariant *value) {
  g_autofree const char **names = g_variant_get_strv(value, NULL);
  for (const char **name = names; *name; name++)
    ts_legend_set_hidden(legend, *name, TRUE);
}

static void ts_legend_class_init(TsLegendClass *klass) {
  static const TsBindingKind binding = {ts_legend_get_type, "as", "changed", read_hidden, write_hidden};
  ts_bind_register(G_TYPE_FROM_CLASS(klass), &binding);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  G_OBJECT_CLASS(klass)->dispose = dispose;
  widget_class->get_request_mode = get_request_mode;
  widget_class->measure = measure;
  widget_class->size_allocate = size_allocate;
  gtk_widget_class_set_css_name(widget_class, "legend");
  changed_signal = g_signal_new("changed", TS_TYPE_LEGEND, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void ts_legend_init(TsLegend *self) {
  self->hidden = g_ptr_array_new_null_terminated(1, g_free, TRUE);
  gtk_widget_set_overflow(GTK_WIDGET(self), GTK_OVERFLOW_HIDDEN);
}
