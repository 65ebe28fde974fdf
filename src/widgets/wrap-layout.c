#include "widgets/wrap-layout.h"

#define COLUMN_GAP 8
#define ROW_GAP 4

struct _TsWrapLayout {
  GtkLayoutManager parent_instance;
};

G_DEFINE_FINAL_TYPE(TsWrapLayout, ts_wrap_layout, GTK_TYPE_LAYOUT_MANAGER)

/* A GtkRequestedSize for the width of each child that shows. */
static GArray *measure_children(GtkWidget *widget) {
  GArray *sizes = g_array_new(FALSE, FALSE, sizeof(GtkRequestedSize));
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child; child = gtk_widget_get_next_sibling(child)) {
    GtkRequestedSize size = {child};
    if (!gtk_widget_should_layout(child))
      continue;
    gtk_widget_measure(child, GTK_ORIENTATION_HORIZONTAL, -1, &size.minimum_size, &size.natural_size, NULL, NULL);
    g_array_append_val(sizes, size);
  }
  return sizes;
}

static gboolean expands(const GtkRequestedSize *size) {
  return gtk_widget_compute_expand(size->data, GTK_ORIENTATION_HORIZONTAL);
}

static void allocate_row(GtkWidget *widget, GtkRequestedSize *sizes, guint n, int spare, GtkAllocation row) {
  gboolean is_mirrored = gtk_widget_get_direction(widget) == GTK_TEXT_DIR_RTL;
  int n_expanding = 0;
  int x = 0;
  spare = gtk_distribute_natural_allocation(MAX(spare, 0), n, sizes);
  for (guint i = 0; i < n; i++)
    n_expanding += expands(&sizes[i]);
  for (guint i = 0; i < n; i++) {
    int width = sizes[i].minimum_size + (expands(&sizes[i]) ? spare / MAX(n_expanding, 1) : 0);
    gtk_widget_size_allocate(sizes[i].data,
                             &(GtkAllocation){is_mirrored ? row.width - x - width : x, row.y, width, row.height}, -1);
    x += width + COLUMN_GAP;
  }
}

/* Returns the height. */
static int lay_out(GtkWidget *widget, int width, gboolean allocate) {
  g_autoptr(GArray) measured = measure_children(widget);
  GtkRequestedSize *sizes = (GtkRequestedSize *)measured->data;
  int y = 0;
  for (guint first = 0, end = 0; first < measured->len; first = end) {
    int used = -COLUMN_GAP;
    int row_height = 0;
    for (; end < measured->len && (end == first || used + COLUMN_GAP + sizes[end].minimum_size <= width); end++) {
      int height;
      gtk_widget_measure(sizes[end].data, GTK_ORIENTATION_VERTICAL, sizes[end].minimum_size, NULL, &height, NULL, NULL);
      row_height = MAX(row_height, height);
      used += COLUMN_GAP + sizes[end].minimum_size;
    }
    if (allocate)
      allocate_row(widget, sizes + first, end - first, width - used, (GtkAllocation){0, y, width, row_height});
    y += row_height + ROW_GAP;
  }
  return MAX(y - ROW_GAP, 0);
}

static GtkSizeRequestMode get_request_mode(GtkLayoutManager *layout, GtkWidget *widget) {
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void measure(GtkLayoutManager *layout, GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                    int *natural, int *minimum_baseline, int *natural_baseline) {
  if (orientation == GTK_ORIENTATION_VERTICAL) {
    *minimum = *natural = lay_out(widget, for_size < 0 ? G_MAXINT : for_size, FALSE);
    return;
  }
  g_autoptr(GArray) sizes = measure_children(widget);
  *minimum = *natural = 0;
  for (guint i = 0; i < sizes->len; i++) {
    *minimum = MAX(*minimum, g_array_index(sizes, GtkRequestedSize, i).minimum_size);
    *natural += g_array_index(sizes, GtkRequestedSize, i).natural_size + (i ? COLUMN_GAP : 0);
  }
}

static void allocate(GtkLayoutManager *layout, GtkWidget *widget, int width, int height, int baseline) {
  lay_out(widget, width, TRUE);
}

static void ts_wrap_layout_class_init(TsWrapLayoutClass *klass) {
  GTK_LAYOUT_MANAGER_CLASS(klass)->get_request_mode = get_request_mode;
  GTK_LAYOUT_MANAGER_CLASS(klass)->measure = measure;
  GTK_LAYOUT_MANAGER_CLASS(klass)->allocate = allocate;
}

static void ts_wrap_layout_init(TsWrapLayout *self) {
}
