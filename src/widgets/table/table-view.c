#include "widgets/controls.h"
#include "widgets/status.h"
#include "widgets/style.h"
#include "widgets/table/table-view-private.h"

G_DEFINE_FINAL_TYPE(TsTableView, ts_table_view, GTK_TYPE_BOX)

const PvaTable *ts_table_view_get_table(TsTableView *self) {
  return self->source.order ? self->source.order->table : NULL;
}

guint ts_table_view_get_row_at(TsTableView *self, guint position) {
  return self->source.order && position < self->source.order->n_rows ? self->source.order->rows[position] : PVA_NONE;
}

guint ts_table_view_get_selected_row(TsTableView *self) {
  return ts_table_view_get_row_at(self, self->source.selected);
}

/* Shows the source's order, with a position selected. */
static void update_view(TsTableView *self, guint position) {
  const PvaTableOrder *order = self->source.order;
  const PvaTable *table = order->table;
  if (ts_column_geometries_match(self->source.geometries, table))
    ts_table_view_recall_columns(self);
  ts_table_list_update(self->list);
  ts_table_list_select(self->list, position);
  ts_widget_set_accessible_name(GTK_WIDGET(self->list), table->n_columns ? table->columns[0].title : NULL);
  gtk_widget_set_sensitive(self->chooser, table->n_columns > 1);
  gtk_widget_set_sensitive(self->more, table->n_rows > 0);
  const char *note = table->n_rows && table->note ? table->note : "";
  g_object_set(self->note, "label", note, "tooltip-text", *note ? note : NULL, NULL);
  gtk_widget_set_visible(self->only_changes, table->is_comparison);
  const char *reason = table->n_rows ? _("No row matches.")
                       : table->note ? table->note
                                     : _("There is nothing to list.");
  adw_bin_set_child(ADW_BIN(self->empty), order->n_rows ? NULL : ts_status_new(reason, FALSE));
  gtk_widget_set_visible(self->empty, order->n_rows == 0);
  gtk_widget_set_visible(self->scroller, order->n_rows > 0);
}

static GtkAdjustment *vadjustment_of(TsTableView *self) {
  return gtk_scrolled_window_get_vadjustment(GTK_SCROLLED_WINDOW(self->scroller));
}

static void scroll_twin(TsTableView *self) {
  if (!self->twin)
    return;
  self->twin->is_following = TRUE;
  gtk_adjustment_set_value(vadjustment_of(self->twin), gtk_adjustment_get_value(vadjustment_of(self)));
  self->twin->is_following = FALSE;
}

static gboolean scroll_twin_on_tick(GtkWidget *widget, GdkFrameClock *clock, gpointer unused) {
  scroll_twin(TS_TABLE_VIEW(widget));
  return G_SOURCE_REMOVE;
}

static void on_scrolled(TsTableView *self) {
  if (!self->twin || self->is_following)
    return;
  /* The twin may have been laid out already, and GTK would not do that again. */
  if (ts_table_list_is_being_allocated(self->list))
    gtk_widget_add_tick_callback(GTK_WIDGET(self), scroll_twin_on_tick, NULL, NULL);
  else
    scroll_twin(self);
}

/* Lists the twin's rows as this view lists its own. */
static void update_twin(TsTableView *self) {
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
  twin->is_updating = FALSE;
  update_view(twin, self->source.selected);
  scroll_twin(self);
}

void ts_table_view_lock(TsTableView *self, TsTableView *twin) {
  if (self->twin)
    g_clear_weak_pointer(&self->twin->twin);
  g_set_weak_pointer(&self->twin, twin);
  if (!twin)
    return;
  g_set_weak_pointer(&twin->twin, self);
  update_twin(self);
  scroll_twin(self);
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
  if (request->question) {
    ts_table_view_set_origin(self, request->asker, g_steal_pointer(&request->question));
    self->origin.func = request->func;
  }
  if (is_new)
    g_clear_pointer(&self->source.highlights, g_bytes_unref);
  self->is_refreshing = FALSE;
  update_view(self, request->position);
  update_twin(self);
  if (request->rewinds || (is_new && request->position == PVA_NONE))
    gtk_adjustment_set_value(vadjustment_of(self), 0);
  if (request->reveals)
    ts_table_list_reveal(self->list, TRUE);
  if (is_new)
    g_signal_emit_by_name(self, "loaded");
}

PvaTableView ts_table_view_read_controls(TsTableView *self) {
  guint sorted = ts_table_source_sorted(&self->source);
  return (PvaTableView){sorted != PVA_NONE, sorted, self->source.is_descending,
                        g_strstrip(g_strdup(gtk_editable_get_text(GTK_EDITABLE(self->filter)))),
                        gtk_check_button_get_active(GTK_CHECK_BUTTON(self->only_changes))};
}

void ts_table_view_refresh(TsTableView *self) {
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
  const TsTableSource *leader = self->twin && self->twin->source.sort_key ? &self->twin->source : &self->source;
  request->view = ts_table_view_read_controls(self);
  request->view.descending = leader->is_descending;
  request->sort_key = g_strdup(leader->sort_key);
  request->sort_table = leader != &self->source && leader->order ? pva_table_ref(leader->order->table) : NULL;
  request->rewinds = self->wanted.rewinds;
  self->is_refreshing = TRUE;
  ts_pending_ask(self->pending, &job, request, self);
}

static void want(TsTableView *self, PvaTableFunc func, PvaQuestion *question, const PvaTable *table) {
  PvaLink link = self->wanted.link;
  ts_table_request_clear(&self->wanted);
  self->wanted =
      (TsTableRequest){func, question, table ? pva_table_ref(table) : NULL, link, PVA_NONE, link.kind != PVA_LINK_NONE};
  ts_table_view_refresh(self);
}

void ts_table_view_ask(TsTableView *self, PvaTableFunc func, PvaQuestion *question) {
  want(self, func, question, NULL);
}

void ts_table_view_show(TsTableView *self, const PvaTable *table) {
  ts_table_request_clear(&self->origin);
  want(self, NULL, NULL, table);
}

void ts_table_view_set_origin(TsTableView *self, PvaTableAsker asker, PvaQuestion *question) {
  ts_table_request_clear(&self->origin);
  self->origin.asker = asker;
  self->origin.question = question;
}

void ts_table_view_say(TsTableView *self, const char *message) {
  ts_table_request_clear(&self->wanted);
  ts_pending_say(self->pending, message);
}

static void reveal(TsTableView *self, PvaLink link, guint row) {
  self->wanted.link = link;
  self->wanted.row = row;
  self->wanted.reveals = TRUE;
  ts_table_view_refresh(self);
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
  ts_table_list_redraw(self->list);
}

void ts_table_view_fold_all(TsTableView *self, gboolean folded) {
  if (self->source.order)
    memset(self->source.folded, folded, self->source.order->table->n_rows);
  ts_table_view_refresh(self);
}

void ts_table_view_set_only_changes(TsTableView *self, gboolean only) {
  gtk_check_button_set_active(GTK_CHECK_BUTTON(self->only_changes), only);
}

void ts_table_view_add_tool(TsTableView *self, GtkWidget *tool) {
  gtk_box_insert_child_after(GTK_BOX(self->toolbar), tool, gtk_widget_get_prev_sibling(self->only_changes));
}

void ts_table_view_move_toolbar(TsTableView *self, GtkBox *box) {
  g_autoptr(GtkWidget) toolbar = g_object_ref(self->toolbar);
  gtk_widget_unparent(toolbar);
  gtk_widget_set_layout_manager(toolbar, gtk_box_layout_new(GTK_ORIENTATION_HORIZONTAL)); /* it wraps as one piece */
  gtk_box_append(box, toolbar);
}

void ts_table_view_fit_height(TsTableView *self, int max_pixels) {
  g_object_set(self->scroller, "propagate-natural-height", TRUE, "max-content-height", max_pixels, NULL);
  gtk_widget_set_vexpand(GTK_WIDGET(self), FALSE);
}

static void rewind_and_refresh(TsTableView *self) {
  self->wanted.rewinds = !self->is_updating;
  ts_table_view_refresh(self);
}

static void set_sort(TsTableView *self, const char *column, gboolean descending) {
  g_autofree char *old = self->source.sort_key;
  g_autofree char *key = self->key ? g_strconcat(self->key, ".sort", NULL) : NULL;
  self->source.sort_key = g_strdup(column);
  self->source.is_descending = descending;
  if (key)
    ts_view_state_set(self->state, key, g_variant_new("(msb)", column, descending));
}

void ts_table_view_sort(TsTableView *self, const char *key, gboolean descending) {
  set_sort(self, key, descending);
  if (self->twin)
    set_sort(self->twin, NULL, FALSE);
  rewind_and_refresh(self);
}

void ts_table_view_move_to(TsTableView *self, guint position) {
  guint row = ts_table_view_get_row_at(self, position);
  gboolean has_moved = position != self->source.selected;
  if (row == PVA_NONE)
    return;
  ts_table_list_select(self->list, position);
  ts_table_list_reveal(self->list, FALSE);
  if (self->twin)
    ts_table_list_select(self->twin->list, position);
  if (self->is_refreshing) { /* its answer would select the earlier row again */
    self->wanted.reveals = FALSE;
    ts_table_view_refresh(self);
  }
  if (has_moved)
    g_signal_emit_by_name(self, "row-selected", row);
}

void ts_table_view_hide_toolbar(TsTableView *self) {
  gtk_widget_set_visible(self->toolbar, FALSE);
}

static void dispose(GObject *object) {
  TsTableView *self = TS_TABLE_VIEW(object);
  self->is_updating = TRUE;
  ts_table_view_lock(self, NULL);
  ts_widget_unparent_children(GTK_WIDGET(self)); /* while they still have their source */
  ts_table_request_clear(&self->wanted);
  ts_table_request_clear(&self->origin);
  g_clear_pointer(&self->source.order, pva_table_order_free);
  g_clear_pointer(&self->source.folded, g_free);
  g_clear_pointer(&self->source.highlights, g_bytes_unref);
  G_OBJECT_CLASS(ts_table_view_parent_class)->dispose(object);
}

static void finalize(GObject *object) {
  TsTableView *self = TS_TABLE_VIEW(object);
  g_array_unref(self->source.geometries);
  g_free(self->source.sort_key);
  g_free(self->key);
  g_clear_object(&self->state);
  G_OBJECT_CLASS(ts_table_view_parent_class)->finalize(object);
}

static void ts_table_view_class_init(TsTableViewClass *klass) {
  G_OBJECT_CLASS(klass)->dispose = dispose;
  G_OBJECT_CLASS(klass)->finalize = finalize;
  g_signal_new("row-selected", TS_TYPE_TABLE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
  g_signal_new("loaded", TS_TYPE_TABLE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  gtk_widget_class_add_binding_action(GTK_WIDGET_CLASS(klass), GDK_KEY_c, GDK_CONTROL_MASK, "table.copy-row", NULL);
}

static void make_toolbar(TsTableView *self) {
  self->filter = g_object_new(GTK_TYPE_SEARCH_ENTRY, "placeholder-text", _("Filter"), "width-chars", 6,
                              "max-width-chars", 20, NULL);
  ts_widget_set_accessible_name(self->filter, _("Filter the rows"));
  g_signal_connect_swapped(self->filter, "search-changed", G_CALLBACK(rewind_and_refresh), self);
  self->only_changes = GTK_WIDGET(ts_option_new(_("Only differences"), FALSE, G_CALLBACK(rewind_and_refresh), self));
  gtk_widget_set_visible(self->only_changes, FALSE);
  self->note =
      ts_label_new(NULL, "dim-label caption", "hexpand", TRUE, "xalign", 1.0, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  self->toolbar = ts_tool_row_new();
  ts_box_append(self->toolbar, self->filter, self->only_changes, self->note, NULL);
  ts_table_view_add_menus(self);
}

static void ts_table_view_init(TsTableView *self) {
  self->source = (TsTableSource){.geometries = ts_column_geometries_new(), .selected = PVA_NONE};
  ts_table_request_clear(&self->wanted);
  self->list = ts_table_list_new(&self->source);
  self->scroller = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", self->list, "hexpand", TRUE, "visible", FALSE, NULL);
  gtk_widget_add_css_class(self->scroller, "columns");
  self->empty = adw_bin_new();
  self->pending = ts_pending_new(ts_box_new(GTK_ORIENTATION_HORIZONTAL, 0, self->scroller, self->empty, NULL));
  make_toolbar(self);
  ts_box_append(self, self->toolbar, self->pending, NULL);
  g_signal_connect_object(vadjustment_of(self), "value-changed", G_CALLBACK(on_scrolled), self, G_CONNECT_SWAPPED);
  ts_table_view_add_input(self);
}

TsTableView *ts_table_view_new(void) {
  return g_object_new(TS_TYPE_TABLE_VIEW, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
}

TsTableView *ts_table_view_new_bound(TsViewState *state, const char *key, PvaTableAsker asker) {
  TsTableView *self = ts_table_view_new();
  self->asker = asker;
  ts_table_view_bind(self, state, key);
  return self;
}
