/* A table's pointer and keys. */
#include "widgets/links.h"
#include "widgets/paint/table/row.h"
#include "widgets/table/table-view-private.h"

static void set_folded(TsTableView *self, guint position, gboolean folded, gboolean at_any_depth) {
  const PvaTable *table = self->source.order->table;
  guint row = self->source.order->rows[position];
  self->source.folded[row] = folded;
  for (guint i = row + 1; at_any_depth && i < table->n_rows && table->rows[i].depth > table->rows[row].depth; i++)
    self->source.folded[i] = folded;
  ts_table_view_refresh(self);
}

static gboolean has_children(TsTableView *self, guint position) {
  return pva_table_has_children(self->source.order->table, self->source.order->rows[position]);
}

static void activate(TsTableView *self, guint position, guint column) {
  const PvaTableOrder *order = self->source.order;
  if (has_children(self, position))
    set_folded(self, position, ts_row_is_open(order, position), FALSE);
  else
    ts_link_follow_cell(GTK_WIDGET(self), order->table, order->rows[position], column);
}

static void on_pressed(TsTableView *self, int n_presses, double x, double y, GtkGesture *click) {
  const PvaTableOrder *order = self->source.order;
  guint position = ts_table_list_position_at(self->list, y);
  guint button = gtk_gesture_single_get_current_button(GTK_GESTURE_SINGLE(click));
  GdkModifierType state = gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(click));
  if (!order || (position == PVA_NONE && button != GDK_BUTTON_SECONDARY))
    return;
  gtk_widget_grab_focus(GTK_WIDGET(self->list));
  if (button == GDK_BUTTON_SECONDARY) {
    if (position != PVA_NONE)
      ts_table_view_move_to(self, position);
    gtk_gesture_set_state(click, GTK_EVENT_SEQUENCE_CLAIMED);
    ts_table_view_popup(self, x, y);
  } else if (has_children(self, position) &&
             x + self->source.scroll <= ts_row_arrow_end(order->table, order->rows[position])) {
    set_folded(self, position, ts_row_is_open(order, position), (state & GDK_SHIFT_MASK) != 0);
  } else if (n_presses == 2 && position == self->source.selected) {
    activate(self, position, ts_column_geometries_find(self->source.geometries, x + self->source.scroll));
  } else {
    ts_table_view_move_to(self, position);
  }
}

static guint parent_of(const PvaTableOrder *order, guint position) {
  guint depth = order->table->rows[order->rows[position]].depth;
  while (depth > 0 && position > 0 && order->table->rows[order->rows[position]].depth >= depth)
    position--;
  return position;
}

static void move_across(TsTableView *self, gboolean is_left, gboolean at_any_depth) {
  const PvaTableOrder *order = self->source.order;
  guint position = self->source.selected;
  GtkAdjustment *across = gtk_scrollable_get_hadjustment(GTK_SCROLLABLE(self->list));
  if (!order->table->is_tree || position == PVA_NONE)
    gtk_adjustment_set_value(across, gtk_adjustment_get_value(across) +
                                         gtk_adjustment_get_step_increment(across) * (is_left ? -1 : 1));
  else if (has_children(self, position) && (at_any_depth || ts_row_is_open(order, position) == is_left))
    set_folded(self, position, is_left, at_any_depth);
  else if (is_left || has_children(self, position))
    ts_table_view_move_to(self, is_left ? parent_of(order, position) : position + 1);
}

static gint64 steps_of(TsTableView *self, guint key) {
  const struct {
    guint back, back_on_keypad, on, on_on_keypad;
    gint64 steps;
  } moves[] = {
      {GDK_KEY_Up, GDK_KEY_KP_Up, GDK_KEY_Down, GDK_KEY_KP_Down, 1},
      {GDK_KEY_Page_Up, GDK_KEY_KP_Page_Up, GDK_KEY_Page_Down, GDK_KEY_KP_Page_Down,
       ts_table_list_count_in_view(self->list)},
      {GDK_KEY_Home, GDK_KEY_KP_Home, GDK_KEY_End, GDK_KEY_KP_End, G_MAXUINT32},
  };
  for (guint i = 0; i < G_N_ELEMENTS(moves); i++) {
    if (key == moves[i].back || key == moves[i].back_on_keypad)
      return -moves[i].steps;
    if (key == moves[i].on || key == moves[i].on_on_keypad)
      return moves[i].steps;
  }
  return 0;
}

static gboolean on_key(TsTableView *self, guint key, guint code, GdkModifierType state) {
  const PvaTableOrder *order = self->source.order;
  guint position = self->source.selected;
  gint64 steps = steps_of(self, key);
  if (!order || !order->n_rows || !gtk_widget_is_focus(GTK_WIDGET(self->list)) ||
      state & (GDK_ALT_MASK | GDK_CONTROL_MASK))
    return FALSE;
  if (steps) {
    gint64 target = (position == PVA_NONE ? -1 : (gint64)position) + steps;
    ts_table_view_move_to(self, CLAMP(target, 0, (gint64)order->n_rows - 1));
  } else if (key == GDK_KEY_Left || key == GDK_KEY_Right) {
    move_across(self, key == GDK_KEY_Left, (state & GDK_SHIFT_MASK) != 0);
  } else if (key == GDK_KEY_Menu || (key == GDK_KEY_F10 && state & GDK_SHIFT_MASK)) {
    ts_table_view_popup(self, 40, ts_table_list_bottom_of(self->list, position == PVA_NONE ? 0 : position));
  } else if ((key == GDK_KEY_Return || key == GDK_KEY_KP_Enter) && position != PVA_NONE) {
    activate(self, position, 0);
  } else {
    return FALSE;
  }
  return TRUE;
}

/* Figures go largest first, then smallest first, then back to the table's own order. */
static void on_sort(TsTableView *self, guint column) {
  const PvaColumn *spec = &self->source.order->table->columns[column];
  gboolean starts_descending = pva_unit_is_quantity(spec->unit);
  if (ts_table_source_sorted(&self->source) != column)
    ts_table_view_sort(self, spec->key, starts_descending);
  else
    ts_table_view_sort(self, self->source.is_descending == starts_descending ? spec->key : NULL, !starts_descending);
}

void ts_table_view_add_input(TsTableView *self) {
  GtkEventController *click = g_object_new(GTK_TYPE_GESTURE_CLICK, "button", 0, NULL);
  GtkEventController *keys = gtk_event_controller_key_new();
  g_signal_connect_swapped(click, "pressed", G_CALLBACK(on_pressed), self);
  g_signal_connect_swapped(keys, "key-pressed", G_CALLBACK(on_key), self);
  g_signal_connect_swapped(ts_table_list_get_header(self->list), "sort", G_CALLBACK(on_sort), self);
  gtk_widget_add_controller(GTK_WIDGET(self->list), click);
  gtk_widget_add_controller(GTK_WIDGET(self->list), keys);
}
