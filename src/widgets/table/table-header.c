#include "widgets/table/table-header.h"

#include <math.h>

#include "widgets/controls.h"
#include "widgets/style.h"
#include "widgets/term-tooltips.h"

#define GRIP 4
#define NARROWEST 24

typedef struct {
  GtkWidget *button, *box, *arrow;
  GtkLabel *title, *total;
  guint column;
} Heading;

struct _TsTableHeader {
  GtkWidget parent_instance;
  TsTableSource *source;
  GArray *headings; /* of the columns that show */
  guint dragged;
  int dragged_from;
};

G_DEFINE_FINAL_TYPE(TsTableHeader, ts_table_header, GTK_TYPE_WIDGET)

static Heading *nth(TsTableHeader *self, guint n) {
  return &g_array_index(self->headings, Heading, n);
}

static Heading *heading_of(TsTableHeader *self, GtkWidget *button) {
  guint n = 0;
  while (nth(self, n)->button != button)
    n++;
  return nth(self, n);
}

static void on_clicked(TsTableHeader *self, GtkWidget *button) {
  g_signal_emit_by_name(self, "sort", heading_of(self, button)->column);
}

/* A comparison's "Code A", "Code B" and "Code Δ" mean what "Code" does. */
static gboolean explain(TsTableHeader *self, int x, int y, gboolean by_key, GtkTooltip *tooltip, GtkWidget *button) {
  g_autofree char *term = g_strdup(gtk_label_get_label(heading_of(self, button)->title));
  if (g_str_has_suffix(term, " A") || g_str_has_suffix(term, " B") || g_str_has_suffix(term, " Δ"))
    *strrchr(term, ' ') = '\0';
  return ts_explain_in(tooltip, button, term);
}

static void add_heading(TsTableHeader *self) {
  Heading heading = {
      .arrow = g_object_new(GTK_TYPE_IMAGE, "valign", GTK_ALIGN_START, NULL),
      .title = g_object_new(GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_END, NULL),
      .total = ts_label_new(NULL, "total numeric", "ellipsize", PANGO_ELLIPSIZE_END, NULL),
  };
  GtkWidget *lines = ts_box_new(GTK_ORIENTATION_VERTICAL, 0, heading.title, heading.total, NULL);
  heading.box = ts_box_new(GTK_ORIENTATION_HORIZONTAL, 0, lines, heading.arrow, NULL);
  heading.button = g_object_new(GTK_TYPE_BUTTON, "child", heading.box, "has-frame", FALSE, "focus-on-click", FALSE,
                                "has-tooltip", TRUE, "accessible-role", GTK_ACCESSIBLE_ROLE_COLUMN_HEADER, NULL);
  g_signal_connect_swapped(heading.button, "clicked", G_CALLBACK(on_clicked), self);
  g_signal_connect_swapped(heading.button, "query-tooltip", G_CALLBACK(explain), self);
  gtk_widget_set_parent(heading.button, GTK_WIDGET(self));
  g_array_append_val(self->headings, heading);
}

static void fill_heading(const TsTableSource *source, Heading *heading, guint column) {
  const PvaTable *table = source->order->table;
  gboolean is_right = ts_column_is_right_aligned(table, column);
  gboolean is_sorted = ts_table_source_sorted(source) == column;
  g_autofree char *total = ts_column_total(source->order, column);
  g_autofree char *title = g_utf8_make_valid(table->columns[column].title, -1);
  heading->column = column;
  g_object_set(heading->title, "label", title, "xalign", is_right ? 1.0 : 0.0, NULL);
  g_object_set(heading->total, "label", total ? total : "", "xalign", is_right ? 1.0 : 0.0, "visible", total != NULL,
               NULL);
  g_object_set(heading->arrow, "visible", is_sorted, "icon-name",
               source->is_descending ? "pan-down-symbolic" : "pan-up-symbolic", NULL);
  gtk_widget_set_direction(heading->box, is_right ? GTK_TEXT_DIR_RTL : GTK_TEXT_DIR_LTR);
  gtk_accessible_update_property(GTK_ACCESSIBLE(heading->button), GTK_ACCESSIBLE_PROPERTY_LABEL, title,
                                 GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, total ? total : "", GTK_ACCESSIBLE_PROPERTY_SORT,
                                 !is_sorted              ? GTK_ACCESSIBLE_SORT_NONE
                                 : source->is_descending ? GTK_ACCESSIBLE_SORT_DESCENDING
                                                         : GTK_ACCESSIBLE_SORT_ASCENDING,
                                 -1);
}

void ts_table_header_update(TsTableHeader *self) {
  guint n = 0;
  for (guint column = 0; column < self->source->geometries->len; column++) {
    if (!ts_column_geometry(self->source->geometries, column)->is_shown)
      continue;
    if (n == self->headings->len)
      add_heading(self);
    fill_heading(self->source, nth(self, n++), column);
  }
  for (guint i = n; i < self->headings->len; i++)
    gtk_widget_unparent(nth(self, i)->button);
  g_array_set_size(self->headings, n);
  gtk_widget_queue_resize(GTK_WIDGET(self));
}

static void measure(GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum, int *natural,
                    int *minimum_baseline, int *natural_baseline) {
  TsTableHeader *self = TS_TABLE_HEADER(widget);
  for (guint i = 0; orientation == GTK_ORIENTATION_VERTICAL && i < self->headings->len; i++) {
    int height;
    gtk_widget_measure(nth(self, i)->button, orientation, -1, &height, NULL, NULL, NULL);
    *minimum = *natural = MAX(*minimum, height);
  }
}

static void size_allocate(GtkWidget *widget, int width, int height, int baseline) {
  TsTableHeader *self = TS_TABLE_HEADER(widget);
  for (guint i = 0; i < self->headings->len; i++) {
    const TsColumnGeometry *geometry = ts_column_geometry(self->source->geometries, nth(self, i)->column);
    int least;
    gtk_widget_measure(nth(self, i)->button, GTK_ORIENTATION_HORIZONTAL, -1, &least, NULL, NULL, NULL);
    gtk_widget_size_allocate(
        nth(self, i)->button,
        &(GtkAllocation){geometry->x - self->source->scroll, 0, MAX(geometry->width, least), height}, -1);
  }
}

/* One stop for the Tab key; the arrows move within it. */
static gboolean focus(GtkWidget *widget, GtkDirectionType direction) {
  if (gtk_widget_get_focus_child(widget) && direction != GTK_DIR_LEFT && direction != GTK_DIR_RIGHT)
    return FALSE;
  return GTK_WIDGET_CLASS(ts_table_header_parent_class)->focus(widget, direction);
}

static guint edge_at(TsTableHeader *self, double x) {
  guint column = ts_column_geometries_find(self->source->geometries, x + self->source->scroll - GRIP);
  const TsColumnGeometry *geometry = column == PVA_NONE ? NULL : ts_column_geometry(self->source->geometries, column);
  return geometry && fabs(geometry->x + geometry->width - self->source->scroll - x) <= GRIP ? column : PVA_NONE;
}

static void on_motion(TsTableHeader *self, double x, double y) {
  gboolean resizes = self->dragged != PVA_NONE || edge_at(self, x) != PVA_NONE;
  if (resizes != (gtk_widget_get_cursor(GTK_WIDGET(self)) != NULL))
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self), resizes ? "col-resize" : NULL);
}

/* The columns before it stay as they are, so that the edge follows the pointer. */
static void on_drag_begin(TsTableHeader *self, double x, double y, GtkGesture *drag) {
  self->dragged = edge_at(self, x);
  gtk_gesture_set_state(drag, self->dragged == PVA_NONE ? GTK_EVENT_SEQUENCE_DENIED : GTK_EVENT_SEQUENCE_CLAIMED);
  if (self->dragged == PVA_NONE)
    return;
  const TsColumnGeometry *dragged = ts_column_geometry(self->source->geometries, self->dragged);
  self->dragged_from = dragged->width;
  for (guint c = 0; c < self->source->geometries->len; c++) {
    TsColumnGeometry *geometry = ts_column_geometry(self->source->geometries, c);
    if (geometry->is_shown && geometry->x <= dragged->x)
      geometry->chosen = geometry->width;
  }
}

static void on_drag_update(TsTableHeader *self, double dx, double dy) {
  if (self->dragged >= self->source->geometries->len)
    return;
  ts_column_geometry(self->source->geometries, self->dragged)->chosen = MAX(self->dragged_from + dx, NARROWEST);
  g_signal_emit_by_name(self, "resized");
}

static void on_drag_end(TsTableHeader *self) {
  self->dragged = PVA_NONE;
}

static void dispose(GObject *object) {
  ts_widget_unparent_children(GTK_WIDGET(object));
  g_clear_pointer(&TS_TABLE_HEADER(object)->headings, g_array_unref);
  G_OBJECT_CLASS(ts_table_header_parent_class)->dispose(object);
}

static void ts_table_header_class_init(TsTableHeaderClass *klass) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  G_OBJECT_CLASS(klass)->dispose = dispose;
  widget_class->measure = measure;
  widget_class->size_allocate = size_allocate;
  widget_class->focus = focus;
  gtk_widget_class_set_css_name(widget_class, "tableheader");
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_ROW);
  g_signal_new("sort", TS_TYPE_TABLE_HEADER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
  g_signal_new("resized", TS_TYPE_TABLE_HEADER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void ts_table_header_init(TsTableHeader *self) {
  GtkEventController *motion = gtk_event_controller_motion_new();
  GtkEventController *drag = g_object_new(GTK_TYPE_GESTURE_DRAG, "propagation-phase", GTK_PHASE_CAPTURE, NULL);
  self->headings = g_array_new(FALSE, FALSE, sizeof(Heading));
  self->dragged = PVA_NONE;
  g_signal_connect_swapped(motion, "motion", G_CALLBACK(on_motion), self);
  g_signal_connect_swapped(drag, "drag-begin", G_CALLBACK(on_drag_begin), self);
  g_signal_connect_swapped(drag, "drag-update", G_CALLBACK(on_drag_update), self);
  g_signal_connect_swapped(drag, "drag-end", G_CALLBACK(on_drag_end), self);
  gtk_widget_add_controller(GTK_WIDGET(self), motion);
  gtk_widget_add_controller(GTK_WIDGET(self), drag);
}

TsTableHeader *ts_table_header_new(TsTableSource *source) {
  TsTableHeader *self = g_object_new(TS_TYPE_TABLE_HEADER, NULL);
  self->source = source;
  return self;
}
