#include "widgets/table/table-view.h"

#include "pva/base/table-text.h"
#include "widgets/links.h"
#include "widgets/pending.h"
#include "widgets/style.h"
#include "widgets/table/table-columns.h"
#include "widgets/table/table-request.h"
#include "widgets/table/table-rows.h"

struct _TsTableView {
  GtkWidget parent_instance;
  GtkWidget *toolbar, *tools, *filter, *only_changes, *note, *chooser, *scroller, *empty;
  TsPending *pending;
  PvaTableAsker asker;
  GtkColumnView *columns;
  TsTableRows *rows;
  GtkSingleSelection *selection;
  TsTableSource source;
  TsTableRequest wanted; /* a new table that has not come yet, and the row to select */
  TsTableView *twin;     /* weak */
  GBinding *scroll_lock;
  gboolean is_updating;
  guint scroll_tick;
};

G_DEFINE_FINAL_TYPE(TsTableView, ts_table_view, GTK_TYPE_WIDGET)

const PvaTable *ts_table_view_get_table(TsTableView *self) {
  return self->source.order ? self->source.order->table : NULL;
}

guint ts_table_view_get_row_at(TsTableView *self, guint position) {
  return self->source.order && position < self->source.order->n_rows ? self->source.order->rows[position] : PVA_NONE;
}

guint ts_table_view_get_selected_row(TsTableView *self) {
  return ts_table_view_get_row_at(self, gtk_single_selection_get_selected(self->selection));
}

/* Waits for a frame, as a list that has not been laid out cannot scroll. */
static gboolean scroll_to_selection(GtkWidget *widget, GdkFrameClock *clock, gpointer unused) {
  TsTableView *self = TS_TABLE_VIEW(widget);
  GtkAdjustment *adjustment = gtk_scrolled_window_get_vadjustment(GTK_SCROLLED_WINDOW(self->scroller));
  guint position = gtk_single_selection_get_selected(self->selection);
  if (position != GTK_INVALID_LIST_POSITION && gtk_adjustment_get_page_size(adjustment) <= 0 &&
      gtk_widget_get_mapped(self->scroller))
    return G_SOURCE_CONTINUE;
  if (position != GTK_INVALID_LIST_POSITION)
    gtk_widget_activate_action(gtk_widget_get_last_child(GTK_WIDGET(self->columns)), "list.scroll-to-item", "u",
                               position);
  self->scroll_tick = 0;
  return G_SOURCE_REMOVE;
}

static void update_chrome(TsTableView *self, const PvaTableOrder *order) {
  const PvaTable *table = order->table;
  if (ts_table_columns_update(self->columns, &self->source, order)) {
    g_autoptr(GMenuModel) menu = ts_table_columns_make_chooser(self->columns, table, GTK_WIDGET(self));
    gtk_menu_button_set_menu_model(GTK_MENU_BUTTON(self->chooser), menu);
  }
  const char *note = table->n_rows && table->note ? table->note : "";
  g_object_set(self->note, "label", note, "tooltip-text", *note ? note : NULL, NULL);
  gtk_widget_set_visible(self->only_changes, table->is_comparison);
  gtk_label_set_label(GTK_LABEL(self->empty), table->n_rows ? _("No row matches.")
                                              : table->note ? table->note
                                                            : _("There is nothing to list."));
  gtk_widget_set_visible(self->empty, order->n_rows == 0);
  gtk_widget_set_visible(self->scroller, order->n_rows > 0);
}

/* Lists the twin's rows as this view lists its own. */
static void lead_twin(TsTableView *self) {
  TsTableView *twin = self->twin;
  const PvaTableOrder *order = self->source.order;
  if (!twin || !order || !twin->source.order || twin->wanted.question || twin->wanted.table ||
      twin->source.order->table->n_rows != order->table->n_rows)
    return;
  memcpy(twin->source.order->rows, order->rows, order->n_rows * sizeof *order->rows);
  memcpy(twin->source.folded, self->source.folded, order->table->n_rows);
  twin->source.order->n_rows = order->n_rows;
  twin->is_updating = TRUE;
  gtk_check_button_set_active(GTK_CHECK_BUTTON(twin->only_changes),
                              gtk_check_button_get_active(GTK_CHECK_BUTTON(self->only_changes)));
  update_chrome(twin, twin->source.order);
  ts_table_rows_set_length(twin->rows, order->n_rows);
  gtk_single_selection_set_selected(twin->selection, gtk_single_selection_get_selected(self->selection));
  twin->is_updating = FALSE;
  ts_table_columns_refresh(GTK_WIDGET(twin->columns));
}

static GtkAdjustment *vadjustment_of(TsTableView *self) {
  return gtk_scrolled_window_get_vadjustment(GTK_SCROLLED_WINDOW(self->scroller));
}

void ts_table_view_lock(TsTableView *self, TsTableView *twin) {
  if (self->scroll_lock)
    g_binding_unbind(self->scroll_lock);
  g_clear_object(&self->scroll_lock);
  if (self->twin)
    g_clear_weak_pointer(&self->twin->twin);
  g_set_weak_pointer(&self->twin, twin);
  if (!twin)
    return;
  g_set_weak_pointer(&twin->twin, self);
  lead_twin(self);
  self->scroll_lock = g_object_ref(g_object_bind_property(vadjustment_of(self), "value", vadjustment_of(twin), "value",
                                                          G_BINDING_BIDIRECTIONAL | G_BINDING_SYNC_CREATE));
}

void ts_table_view_hide_filter(TsTableView *self) {
  gtk_widget_set_visible(self->filter, FALSE);
}

static void deliver(gpointer receiver, gpointer question, gpointer answer, const GError *error) {
  TsTableView *self = receiver;
  TsTableRequest *request = question;
  gboolean is_new = self->wanted.question || self->wanted.table;
  ts_table_request_clear(&self->wanted);
  pva_table_order_free(self->source.order);
  g_free(self->source.folded);
  self->source.order = answer;
  self->source.folded = g_steal_pointer(&request->folded);
  if (is_new)
    g_clear_pointer(&self->source.highlights, g_bytes_unref);
  self->is_updating = TRUE;
  update_chrome(self, answer);
  ts_table_rows_set_length(self->rows, self->source.order->n_rows);
  gtk_single_selection_set_selected(self->selection, request->position);
  self->is_updating = FALSE;
  ts_table_columns_refresh(GTK_WIDGET(self->columns));
  lead_twin(self);
  if (request->reveals && !self->scroll_tick)
    self->scroll_tick = gtk_widget_add_tick_callback(GTK_WIDGET(self), scroll_to_selection, NULL, NULL);
  else if (is_new && request->position == PVA_NONE)
    gtk_adjustment_set_value(gtk_scrolled_window_get_vadjustment(GTK_SCROLLED_WINDOW(self->scroller)), 0);
  if (is_new)
    g_signal_emit_by_name(self, "loaded");
}

/* Asks for the table that is wanted, or else the one on screen, as it is now to be sorted, filtered and folded. */
static void refresh(TsTableView *self) {
  static const PvaJob job = {ts_table_request_compute, deliver, (GDestroyNotify)ts_table_request_free,
                             (GDestroyNotify)pva_table_order_free};
  const PvaTable *shown = ts_table_view_get_table(self);
  gboolean is_new = self->wanted.question || self->wanted.table;
  if (self->is_updating || (!is_new && (!shown || ts_pending_get_message(self->pending))))
    return;
  TsTableRequest *request = ts_table_request_copy(&self->wanted);
  guint selected = ts_table_view_get_selected_row(self);
  request->asker = self->asker ? self->asker : pva_question_table;
  if (!is_new) {
    request->table = pva_table_ref(shown);
    request->folded = g_memdup2(self->source.folded, shown->n_rows + 1);
  }
  if (!request->reveals && selected != PVA_NONE && is_new)
    request->link = shown->rows[selected].link;
  else if (!request->reveals)
    request->row = selected;
  ts_table_columns_read_sort(self->columns, &request->view);
  request->view.filter = g_strstrip(g_strdup(gtk_editable_get_text(GTK_EDITABLE(self->filter))));
  request->view.only_marked = gtk_check_button_get_active(GTK_CHECK_BUTTON(self->only_changes));
  ts_pending_ask(self->pending, &job, request, self);
}

static void want(TsTableView *self, PvaTableFunc func, PvaQuestion *question, const PvaTable *table) {
  PvaLink link = self->wanted.link;
  ts_table_request_clear(&self->wanted);
  self->wanted =
      (TsTableRequest){func, question, table ? pva_table_ref(table) : NULL, link, PVA_NONE, link.kind != PVA_LINK_NONE};
  refresh(self);
}

void ts_table_view_ask(TsTableView *self, PvaTableFunc func, PvaQuestion *question) {
  want(self, func, question, NULL);
}

void ts_table_view_show(TsTableView *self, const PvaTable *table) {
  want(self, NULL, NULL, table);
}

void ts_table_view_set_asker(TsTableView *self, PvaTableAsker asker) {
  self->asker = asker;
}

void ts_table_view_say(TsTableView *self, const char *message) {
  ts_table_request_clear(&self->wanted);
  ts_pending_say(self->pending, message);
}

static void reveal(TsTableView *self, PvaLink link, guint row) {
  self->wanted.link = link;
  self->wanted.row = row;
  self->wanted.reveals = TRUE;
  refresh(self);
}

void ts_table_view_select_row(TsTableView *self, guint row) {
  reveal(self, PVA_NO_LINK, row);
}

void ts_table_view_select_link(TsTableView *self, PvaLink link) {
  reveal(self, link, PVA_NONE);
}

void ts_table_view_set_highlights(TsTableView *self, GBytes *highlights) {
  g_autoptr(GBytes) old = self->source.highlights;
  self->source.highlights = highlights ? g_bytes_ref(highlights) : NULL;
  ts_table_columns_refresh(GTK_WIDGET(self->columns));
}

void ts_table_view_fold_all(TsTableView *self, gboolean folded) {
  if (self->source.order)
    memset(self->source.folded, folded, self->source.order->table->n_rows);
  refresh(self);
}

void ts_table_view_set_filter(TsTableView *self, const char *filter) {
  gtk_editable_set_text(GTK_EDITABLE(self->filter), filter ? filter : "");
}

void ts_table_view_set_only_changes(TsTableView *self, gboolean only) {
  gtk_check_button_set_active(GTK_CHECK_BUTTON(self->only_changes), only);
}

void ts_table_view_add_tool(TsTableView *self, GtkWidget *tool) {
  gtk_box_append(GTK_BOX(self->tools), tool);
}

void ts_table_view_move_toolbar(TsTableView *self, GtkBox *box) {
  g_autoptr(GtkWidget) toolbar = g_object_ref(self->toolbar);
  gtk_widget_unparent(toolbar);
  gtk_box_append(box, toolbar);
}

void ts_table_view_fit_height(TsTableView *self, int max_pixels) {
  g_object_set(self->scroller, "propagate-natural-height", TRUE, "max-content-height", max_pixels, NULL);
  gtk_widget_set_vexpand(GTK_WIDGET(self), FALSE);
}

static void toggle_fold(gpointer view, guint row) {
  TsTableView *self = view;
  self->source.folded[row] = !self->source.folded[row];
  refresh(self);
}

static void on_selected(TsTableView *self) {
  if (self->is_updating || ts_table_view_get_selected_row(self) == PVA_NONE)
    return;
  if (self->twin) {
    self->twin->is_updating = TRUE;
    gtk_single_selection_set_selected(self->twin->selection, gtk_single_selection_get_selected(self->selection));
    self->twin->is_updating = FALSE;
  }
  g_signal_emit_by_name(self, "row-selected", ts_table_view_get_selected_row(self));
}

static void on_activated(TsTableView *self, guint position) {
  guint row = ts_table_view_get_row_at(self, position);
  if (row != PVA_NONE && pva_table_has_children(self->source.order->table, row))
    toggle_fold(self, row);
  else if (row != PVA_NONE)
    ts_link_follow(GTK_WIDGET(self), self->source.order->table->rows[row].link);
}

static void popup_menu(TsTableView *self, double x, double y) {
  guint row = ts_table_view_get_selected_row(self);
  g_autoptr(GMenu) more = g_menu_new();
  if (row != PVA_NONE)
    g_menu_append(more, _("Copy _Row"), "table.copy-row");
  g_menu_append(more, _("Copy _Table"), "table.copy");
  ts_link_popup(GTK_WIDGET(self), row == PVA_NONE ? PVA_NO_LINK : self->source.order->table->rows[row].link,
                G_MENU_MODEL(more), x, y);
}

static void on_pressed(TsTableView *self, int n_presses, double x, double y, GtkGesture *click) {
  GtkWidget *cell = gtk_widget_pick(GTK_WIDGET(self), x, y, GTK_PICK_DEFAULT);
  guint button = gtk_gesture_single_get_current_button(GTK_GESTURE_SINGLE(click));
  double cell_x;
  double cell_y;
  if (!TS_IS_TABLE_CELL(cell) || !gtk_widget_translate_coordinates(GTK_WIDGET(self), cell, x, y, &cell_x, &cell_y))
    return;
  if (button == GDK_BUTTON_SECONDARY) {
    gtk_single_selection_set_selected(self->selection, ts_table_cell_get_position(TS_TABLE_CELL(cell)));
    popup_menu(self, x, y);
  } else if (button != GDK_BUTTON_PRIMARY || !ts_table_cell_click(TS_TABLE_CELL(cell), cell_x)) {
    return;
  }
  gtk_gesture_set_state(click, GTK_EVENT_SEQUENCE_CLAIMED);
}

static gboolean on_key(TsTableView *self, guint key, guint code, GdkModifierType state) {
  guint row = ts_table_view_get_selected_row(self);
  if (key == GDK_KEY_Menu || (key == GDK_KEY_F10 && state & GDK_SHIFT_MASK)) {
    popup_menu(self, 40, 60);
    return TRUE;
  }
  if (row == PVA_NONE || state & GDK_ALT_MASK || (key != GDK_KEY_Left && key != GDK_KEY_Right) ||
      !self->source.order->table->is_tree)
    return FALSE;
  if (self->source.folded[row] != (key == GDK_KEY_Left))
    toggle_fold(self, row);
  return TRUE;
}

static void copy(GtkWidget *widget, const char *action, GVariant *parameter) {
  TsTableView *self = TS_TABLE_VIEW(widget);
  guint32 row = ts_table_view_get_selected_row(self);
  gboolean is_whole = g_str_equal(action, "table.copy");
  if (!self->source.order || (!is_whole && row == PVA_NONE))
    return;
  PvaTableOrder rows = is_whole ? *self->source.order : (PvaTableOrder){self->source.order->table, &row, 1};
  g_autoptr(GString) text = g_string_new("");
  pva_table_write_delimited(&rows, '\t', is_whole, text);
  gdk_clipboard_set_text(gtk_widget_get_clipboard(widget), text->str);
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec) {
  gtk_widget_set_visible(TS_TABLE_VIEW(object)->toolbar, g_value_get_boolean(value));
}

static void dispose(GObject *object) {
  TsTableView *self = TS_TABLE_VIEW(object);
  self->is_updating = TRUE;
  ts_table_view_lock(self, NULL);
  ts_widget_unparent_children(GTK_WIDGET(self));
  g_clear_object(&self->selection);
  ts_table_request_clear(&self->wanted);
  g_clear_pointer(&self->source.order, pva_table_order_free);
  g_clear_pointer(&self->source.folded, g_free);
  g_clear_pointer(&self->source.highlights, g_bytes_unref);
  G_OBJECT_CLASS(ts_table_view_parent_class)->dispose(object);
}

static void ts_table_view_class_init(TsTableViewClass *klass) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  G_OBJECT_CLASS(klass)->dispose = dispose;
  G_OBJECT_CLASS(klass)->set_property = set_property;
  g_object_class_install_property(
      G_OBJECT_CLASS(klass), 1,
      g_param_spec_boolean("has-toolbar", NULL, NULL, TRUE, G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS));
  g_signal_new("row-selected", TS_TYPE_TABLE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
  g_signal_new("loaded", TS_TYPE_TABLE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_type_ensure(TS_TYPE_PENDING);
  gtk_widget_class_set_css_name(widget_class, "tableview");
  gtk_widget_class_set_template_from_resource(widget_class, "/org/tilescope/Tilescope/table/table-view.ui");
  gtk_widget_class_bind_template_child(widget_class, TsTableView, toolbar);
  gtk_widget_class_bind_template_child(widget_class, TsTableView, tools);
  gtk_widget_class_bind_template_child(widget_class, TsTableView, filter);
  gtk_widget_class_bind_template_child(widget_class, TsTableView, only_changes);
  gtk_widget_class_bind_template_child(widget_class, TsTableView, note);
  gtk_widget_class_bind_template_child(widget_class, TsTableView, chooser);
  gtk_widget_class_bind_template_child(widget_class, TsTableView, scroller);
  gtk_widget_class_bind_template_child(widget_class, TsTableView, empty);
  gtk_widget_class_bind_template_child(widget_class, TsTableView, pending);
  gtk_widget_class_bind_template_child(widget_class, TsTableView, columns);
  gtk_widget_class_bind_template_callback(widget_class, refresh);
  gtk_widget_class_bind_template_callback(widget_class, on_activated);
  gtk_widget_class_bind_template_callback(widget_class, on_pressed);
  gtk_widget_class_bind_template_callback(widget_class, on_key);
  gtk_widget_class_install_action(widget_class, "table.copy", NULL, copy);
  gtk_widget_class_install_action(widget_class, "table.copy-row", NULL, copy);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "table.copy-row", NULL);
}

static void ts_table_view_init(TsTableView *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  self->source = (TsTableSource){.toggle_fold = toggle_fold, .view = self};
  ts_table_request_clear(&self->wanted);
  self->rows = g_object_new(TS_TYPE_TABLE_ROWS, NULL);
  self->selection = gtk_single_selection_new(G_LIST_MODEL(self->rows));
  g_object_set(self->selection, "autoselect", FALSE, "can-unselect", TRUE, NULL);
  gtk_column_view_set_model(self->columns, GTK_SELECTION_MODEL(self->selection));
  g_signal_connect_object(self->selection, "notify::selected", G_CALLBACK(on_selected), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(gtk_column_view_get_sorter(self->columns), "changed", G_CALLBACK(refresh), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(adw_style_manager_get_default(), "notify::dark", G_CALLBACK(ts_table_columns_refresh),
                          self->columns, G_CONNECT_SWAPPED);
}

TsTableView *ts_table_view_new(void) {
  return g_object_new(TS_TYPE_TABLE_VIEW, NULL);
}
