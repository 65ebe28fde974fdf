#include "widgets/table/table-list.h"

#include <math.h>

#include "widgets/settings.h"
#include "widgets/style.h"
#include "widgets/table/table-row.h"

enum { HADJUSTMENT = 1, VADJUSTMENT, HSCROLL_POLICY, VSCROLL_POLICY };

struct _TsTableList {
  GtkWidget parent_instance;
  TsTableSource *source;
  TsTableHeader *header;
  GPtrArray *rows;               /* position p is drawn by number p % len, so scrolling redraws only those that enter */
  GtkAdjustment *adjustments[2]; /* by GtkOrientation */
  guint font_serial;
  int row_height;
  int header_height;
  int page_height;
  int width;
  gboolean is_being_allocated;
  gboolean wants_reveal; /* as soon as it has a size */
  guint tick;
};

/* The header is measured here, since the scrolled window needs its height before the first allocation. */
static gboolean get_border(GtkScrollable *scrollable, GtkBorder *border) {
  int height;
  gtk_widget_measure(GTK_WIDGET(((TsTableList *)scrollable)->header), GTK_ORIENTATION_VERTICAL, -1, &height, NULL, NULL,
                     NULL);
  *border = (GtkBorder){.top = height};
  return TRUE;
}

static void scrollable_init(GtkScrollableInterface *iface) {
  iface->get_border = get_border;
}

G_DEFINE_FINAL_TYPE_WITH_CODE(TsTableList, ts_table_list, GTK_TYPE_WIDGET,
                              G_IMPLEMENT_INTERFACE(GTK_TYPE_SCROLLABLE, scrollable_init))

static guint n_listed(TsTableList *self) {
  return self->source->order ? self->source->order->n_rows : 0;
}

static double top_of_view(TsTableList *self) {
  return round(gtk_adjustment_get_value(self->adjustments[GTK_ORIENTATION_VERTICAL]));
}

TsTableHeader *ts_table_list_get_header(TsTableList *self) {
  return self->header;
}

guint ts_table_list_count_in_view(TsTableList *self) {
  return MAX(self->page_height / self->row_height, 1);
}

guint ts_table_list_position_at(TsTableList *self, double y) {
  double position = (y - self->header_height + top_of_view(self)) / self->row_height;
  return y >= self->header_height && position < n_listed(self) ? (guint)position : PVA_NONE;
}

double ts_table_list_bottom_of(TsTableList *self, guint position) {
  double y = (position + 1.0) * self->row_height - top_of_view(self);
  return self->header_height + CLAMP(y, 0, self->page_height);
}

static void fit_columns(TsTableList *self) {
  const TsTableSource *source = self->source;
  g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(GTK_WIDGET(self), "0");
  guint serial = pango_context_get_serial(pango_layout_get_context(layout));
  int height;
  pango_layout_get_pixel_size(layout, NULL, &height);
  height += MAX(height * 2 / 5, 4);
  self->wants_reveal |= height != self->row_height;
  self->row_height = height;
  for (guint c = 0; serial != self->font_serial && c < source->geometries->len; c++) {
    TsColumnGeometry *geometry = ts_column_geometry(source->geometries, c);
    geometry->full = geometry->natural = geometry->least = 0;
  }
  self->font_serial = serial;
  if (source->order)
    ts_column_geometries_fit(source->geometries, source->order, ts_table_source_sorted(source), layout);
}

static void refresh_rows(TsTableList *self) {
  for (guint i = 0; i < self->rows->len; i++)
    ts_table_row_refresh(self->rows->pdata[i]);
}

void ts_table_list_redraw(TsTableList *self) {
  refresh_rows(self);
  gtk_widget_queue_allocate(GTK_WIDGET(self));
}

/* Enough to fill the window, since no widget may be added while the list is laid out. */
static void add_rows(TsTableList *self) {
  GtkWidget *window = GTK_WIDGET(gtk_widget_get_root(GTK_WIDGET(self)));
  int height = MAX(MAX(window ? gtk_widget_get_height(window) : 0, self->page_height), 400);
  while (self->rows->len < MIN(n_listed(self), (guint)(height / self->row_height + 2))) {
    GtkWidget *row = ts_table_row_new(self->source);
    gtk_widget_set_child_visible(row, FALSE);
    gtk_widget_insert_before(row, GTK_WIDGET(self), GTK_WIDGET(self->header));
    g_ptr_array_add(self->rows, row);
  }
}

static gboolean add_rows_on_tick(GtkWidget *widget, GdkFrameClock *clock, gpointer unused) {
  TS_TABLE_LIST(widget)->tick = 0;
  add_rows(TS_TABLE_LIST(widget));
  gtk_widget_queue_allocate(widget);
  return G_SOURCE_REMOVE;
}

static void add_rows_later(TsTableList *self) {
  if (!self->tick)
    self->tick = gtk_widget_add_tick_callback(GTK_WIDGET(self), add_rows_on_tick, NULL, NULL);
}

static void configure(GtkAdjustment *adjustment, double length, double page, double step) {
  double value = CLAMP(gtk_adjustment_get_value(adjustment), 0, MAX(length - page, 0));
  gtk_adjustment_configure(adjustment, value, 0, MAX(length, page), step, page * 0.9, page);
}

static void configure_height(TsTableList *self) {
  configure(self->adjustments[GTK_ORIENTATION_VERTICAL], (double)n_listed(self) * self->row_height, self->page_height,
            self->row_height);
}

void ts_table_list_update(TsTableList *self) {
  fit_columns(self);
  ts_table_header_update(self->header);
  add_rows(self);
  refresh_rows(self);
  configure_height(self);
  gtk_widget_queue_resize(GTK_WIDGET(self));
}

void ts_table_list_select(TsTableList *self, guint position) {
  self->source->selected = position < n_listed(self) ? position : PVA_NONE;
  g_autofree char *words = position < n_listed(self) ? ts_table_row_describe(self->source, position) : g_strdup("");
  gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, words, -1);
  gtk_widget_queue_allocate(GTK_WIDGET(self));
}

void ts_table_list_reveal(TsTableList *self, gboolean centres) {
  GtkAdjustment *adjustment = self->adjustments[GTK_ORIENTATION_VERTICAL];
  double top = (double)self->source->selected * self->row_height;
  self->wants_reveal = self->page_height <= 0;
  if (self->wants_reveal || self->source->selected == PVA_NONE)
    return;
  if (!centres)
    gtk_adjustment_clamp_page(adjustment, top, top + self->row_height);
  else if (top < top_of_view(self) || top + self->row_height > top_of_view(self) + self->page_height)
    gtk_adjustment_set_value(adjustment, top - floor(ts_table_list_count_in_view(self) / 2.0) * self->row_height);
}

static void measure(GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum, int *natural,
                    int *minimum_baseline, int *natural_baseline) {
  TsTableList *self = TS_TABLE_LIST(widget);
  if (pango_context_get_serial(gtk_widget_get_pango_context(widget)) != self->font_serial) {
    fit_columns(self);
    refresh_rows(self);
  }
  gtk_widget_measure(GTK_WIDGET(self->header), orientation, -1, minimum, natural, NULL, NULL);
  if (orientation == GTK_ORIENTATION_VERTICAL)
    *natural += MIN(n_listed(self), 1000) * self->row_height;
}

static void allocate_rows(TsTableList *self) {
  guint first = top_of_view(self) / self->row_height;
  guint end = MIN(ceil((top_of_view(self) + self->page_height) / self->row_height), n_listed(self));
  if (end > first + self->rows->len)
    add_rows_later(self);
  for (guint position = first; position < first + self->rows->len; position++) {
    GtkWidget *row = self->rows->pdata[position % self->rows->len];
    gtk_widget_set_child_visible(row, position < end);
    if (position >= end)
      continue;
    int y = self->header_height + (double)position * self->row_height - top_of_view(self);
    ts_table_row_set_position(TS_TABLE_ROW(row), position);
    gtk_widget_measure(row, GTK_ORIENTATION_VERTICAL, -1, NULL, NULL, NULL, NULL);
    gtk_widget_size_allocate(row, &(GtkAllocation){0, y, self->width, self->row_height}, -1);
  }
}

static void size_allocate(GtkWidget *widget, int width, int height, int baseline) {
  TsTableList *self = TS_TABLE_LIST(widget);
  TsTableSource *source = self->source;
  GtkAdjustment *across = self->adjustments[GTK_ORIENTATION_HORIZONTAL];
  self->is_being_allocated = TRUE;
  gtk_widget_measure(GTK_WIDGET(self->header), GTK_ORIENTATION_VERTICAL, -1, &self->header_height, NULL, NULL, NULL);
  self->page_height = MAX(height - self->header_height, 0);
  self->width = width;
  configure(across, source->order ? ts_column_geometries_arrange(source->geometries, source->order->table, width) : 0,
            width, 40);
  configure_height(self);
  if (self->wants_reveal)
    ts_table_list_reveal(self, TRUE);
  if (source->scroll != round(gtk_adjustment_get_value(across)))
    refresh_rows(self);
  source->scroll = round(gtk_adjustment_get_value(across));
  gtk_widget_size_allocate(GTK_WIDGET(self->header), &(GtkAllocation){0, 0, width, self->header_height}, -1);
  allocate_rows(self);
  self->is_being_allocated = FALSE;
}

gboolean ts_table_list_is_being_allocated(TsTableList *self) {
  return self->is_being_allocated;
}

static void on_scrolled(TsTableList *self, GtkAdjustment *adjustment) {
  if (self->is_being_allocated)
    return;
  gtk_widget_queue_allocate(GTK_WIDGET(self));
  if (adjustment == self->adjustments[GTK_ORIENTATION_HORIZONTAL])
    gtk_widget_queue_allocate(GTK_WIDGET(self->header));
}

static void on_resized(TsTableList *self) {
  gtk_widget_queue_allocate(GTK_WIDGET(self->header));
  ts_table_list_redraw(self);
}

static void release_adjustment(TsTableList *self, GtkOrientation orientation) {
  if (self->adjustments[orientation])
    g_signal_handlers_disconnect_by_data(self->adjustments[orientation], self);
  g_clear_object(&self->adjustments[orientation]);
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec) {
  TsTableList *self = TS_TABLE_LIST(object);
  if (id != HADJUSTMENT && id != VADJUSTMENT)
    return;
  GtkOrientation orientation = id == HADJUSTMENT ? GTK_ORIENTATION_HORIZONTAL : GTK_ORIENTATION_VERTICAL;
  gpointer given = g_value_get_object(value);
  GtkAdjustment *adjustment = g_object_ref_sink(given ? given : gtk_adjustment_new(0, 0, 0, 0, 0, 0));
  release_adjustment(self, orientation);
  self->adjustments[orientation] = adjustment;
  g_signal_connect_swapped(adjustment, "value-changed", G_CALLBACK(on_scrolled), self);
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *spec) {
  if (id == HADJUSTMENT || id == VADJUSTMENT)
    g_value_set_object(value, TS_TABLE_LIST(object)->adjustments[id == VADJUSTMENT]);
  else
    g_value_set_enum(value, GTK_SCROLL_MINIMUM);
}

/* The header comes first for the Tab key, and then the list as a whole. */
static gboolean focus(GtkWidget *widget, GtkDirectionType direction) {
  GtkWidget *header = GTK_WIDGET(TS_TABLE_LIST(widget)->header);
  gboolean is_back = direction == GTK_DIR_TAB_BACKWARD || direction == GTK_DIR_UP;
  if (gtk_widget_is_focus(widget))
    return is_back && gtk_widget_child_focus(header, direction);
  if (gtk_widget_get_focus_child(widget))
    return gtk_widget_child_focus(header, direction) || (!is_back && gtk_widget_grab_focus(widget));
  return (!is_back && gtk_widget_child_focus(header, direction)) || gtk_widget_grab_focus(widget);
}

static void dispose(GObject *object) {
  TsTableList *self = TS_TABLE_LIST(object);
  g_signal_handlers_disconnect_by_data(ts_settings(), self);
  g_signal_handlers_disconnect_by_data(adw_style_manager_get_default(), self);
  ts_widget_unparent_children(GTK_WIDGET(self));
  g_clear_pointer(&self->rows, g_ptr_array_unref);
  release_adjustment(self, GTK_ORIENTATION_HORIZONTAL);
  release_adjustment(self, GTK_ORIENTATION_VERTICAL);
  G_OBJECT_CLASS(ts_table_list_parent_class)->dispose(object);
}

static void ts_table_list_class_init(TsTableListClass *klass) {
  static const char *const properties[] = {"hadjustment", "vadjustment", "hscroll-policy", "vscroll-policy"};
  GObjectClass *object_class = G_OBJECT_CLASS(klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  object_class->dispose = dispose;
  object_class->set_property = set_property;
  object_class->get_property = get_property;
  widget_class->measure = measure;
  widget_class->size_allocate = size_allocate;
  widget_class->focus = focus;
  for (guint i = 0; i < G_N_ELEMENTS(properties); i++)
    g_object_class_override_property(object_class, HADJUSTMENT + i, properties[i]);
  gtk_widget_class_set_css_name(widget_class, "tablelist");
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_TREE_GRID);
}

static void ts_table_list_init(TsTableList *self) {
  self->rows = g_ptr_array_new();
  self->row_height = 24;
}

TsTableList *ts_table_list_new(TsTableSource *source) {
  TsTableList *self = g_object_new(TS_TYPE_TABLE_LIST, "focusable", TRUE, "overflow", GTK_OVERFLOW_HIDDEN, NULL);
  AdwStyleManager *style = adw_style_manager_get_default();
  self->source = source;
  self->header = ts_table_header_new(source);
  gtk_widget_set_parent(GTK_WIDGET(self->header), GTK_WIDGET(self));
  gtk_widget_set_direction(GTK_WIDGET(self), GTK_TEXT_DIR_LTR);
  g_signal_connect_swapped(self->header, "resized", G_CALLBACK(on_resized), self);
  g_signal_connect_swapped(style, "notify::dark", G_CALLBACK(ts_table_list_redraw), self);
  g_signal_connect_swapped(style, "notify::high-contrast", G_CALLBACK(ts_table_list_redraw), self);
  g_signal_connect_data(ts_settings(), "changed::byte-units", G_CALLBACK(ts_table_list_update), self, NULL,
                        G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  return self;
}
