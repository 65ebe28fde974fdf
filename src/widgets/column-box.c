#include "widgets/column-box.h"

#include "widgets/style.h"

#define MAX_COLUMNS 4
#define COLUMN_GAP 28
#define ROW_GAP 16

struct _TsColumnBox {
  GtkWidget parent_instance;
  int ems;
};

G_DEFINE_FINAL_TYPE(TsColumnBox, ts_column_box, GTK_TYPE_WIDGET)

static int widest_child(GtkWidget *widget, int *n_children) {
  int widest = 0;
  *n_children = 0;
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child; child = gtk_widget_get_next_sibling(child)) {
    int minimum;
    gtk_widget_measure(child, GTK_ORIENTATION_HORIZONTAL, -1, &minimum, NULL, NULL, NULL);
    widest = MAX(widest, minimum);
    ++*n_children;
  }
  return widest;
}

/* Returns the height. */
static int lay_out(GtkWidget *widget, int width, gboolean allocate) {
  int n_children;
  int widest = widest_child(widget, &n_children);
  int least = MAX(widest, TS_COLUMN_BOX(widget)->ems * ts_widget_theme(widget).em);
  int n_columns = CLAMP((width + COLUMN_GAP) / (least + COLUMN_GAP), 1, MAX(MIN(MAX_COLUMNS, n_children), 1));
  int column_width = MAX((width + COLUMN_GAP) / n_columns - COLUMN_GAP, widest);
  int bottoms[MAX_COLUMNS] = {0};
  int height = 0;
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child; child = gtk_widget_get_next_sibling(child)) {
    int column = 0;
    int child_height;
    for (int c = 1; c < n_columns; c++)
      column = bottoms[c] < bottoms[column] ? c : column;
    gtk_widget_measure(child, GTK_ORIENTATION_VERTICAL, column_width, NULL, &child_height, NULL, NULL);
    if (allocate)
      gtk_widget_size_allocate(
          child, &(GtkAllocation){column * (column_width + COLUMN_GAP), bottoms[column], column_width, child_height},
          -1);
    height = MAX(height, bottoms[column] + child_height);
    bottoms[column] += child_height + ROW_GAP;
  }
  return height;
}

static GtkSizeRequestMode get_request_mode(GtkWidget *widget) {
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void measure(GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum, int *natural,
                    int *minimum_baseline, int *natural_baseline) {
  int n_children;
  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    *minimum = *natural = widest_child(widget, &n_children);
  else
    *minimum = *natural = for_size < 0 ? 0 : lay_out(widget, for_size, FALSE);
}

static void size_allocate(GtkWidget *widget, int width, int height, int baseline) {
  lay_out(widget, width, TRUE);
}

void ts_column_box_set_width(TsColumnBox *self, int ems) {
  self->ems = ems;
  gtk_widget_queue_resize(GTK_WIDGET(self));
}

static void dispose(GObject *object) {
  ts_widget_unparent_children(GTK_WIDGET(object));
  G_OBJECT_CLASS(ts_column_box_parent_class)->dispose(object);
}

static void ts_column_box_class_init(TsColumnBoxClass *klass) {
  G_OBJECT_CLASS(klass)->dispose = dispose;
  GTK_WIDGET_CLASS(klass)->get_request_mode = get_request_mode;
  GTK_WIDGET_CLASS(klass)->measure = measure;
  GTK_WIDGET_CLASS(klass)->size_allocate = size_allocate;
  gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(klass), "columns");
}

static void ts_column_box_init(TsColumnBox *self) {
  self->ems = 27;
}
