#include "reports/memory/variable-picker.h"

#include "pva/analysis/memory/numbered-rows.h"
#include "pva/analysis/memory/usage.h"
#include "pva/analysis/memory/variable-spread.h"
#include "widgets/bindings.h"
#include "widgets/controls.h"
#include "widgets/simple-widget.h"
#include "widgets/style.h"

#define MAX_PLOTTED 12

struct _TsVariablePicker {
  AdwBin parent_instance;
  TsSession *session;
  TsTableView *table;
  GtkDropDown *plotted_as;
  GtkCheckButton *adds_rows;
  GArray *rows; /* guint: those that are plotted */
};

TsTableView *ts_variable_picker_get_table(TsVariablePicker *self) {
  return self->table;
}

PvaQuestion *ts_variable_picker_ask(TsVariablePicker *self, const PvaQuery *query) {
  if (self->rows->len == 0)
    return NULL;
  PvaQuestion *question = ts_session_ask(self->session, query);
  pva_spread_choose(question, ts_table_view_get_table(self->table), self->rows);
  for (guint side = 0; side < 2; side++)
    question->queries[side].flags |= gtk_drop_down_get_selected(self->plotted_as) ? PVA_USAGE_AT_ADDRESSES : 0;
  return question;
}

static void on_changed(TsVariablePicker *self) {
  const PvaTable *table = ts_table_view_get_table(self->table);
  guint8 *marks = table ? g_malloc0(table->n_rows + 1) : NULL;
  for (guint i = 0; marks && i < self->rows->len; i++)
    marks[g_array_index(self->rows, guint, i)] = TRUE;
  g_autoptr(GBytes) highlights = marks ? g_bytes_new_take(marks, table->n_rows) : NULL;
  ts_table_view_set_highlights(self->table, highlights);
  g_signal_emit_by_name(self, "changed");
}

static void on_row_selected(TsVariablePicker *self, guint row) {
  gboolean adds_rows = gtk_check_button_get_active(self->adds_rows);
  for (guint i = self->rows->len; i-- > 0;)
    if (!adds_rows || g_array_index(self->rows, guint, i) == row || self->rows->len - i >= MAX_PLOTTED)
      g_array_remove_index(self->rows, i);
  g_array_append_val(self->rows, row);
  on_changed(self);
}

static void pick_first(TsVariablePicker *self, guint count) {
  g_array_set_size(self->rows, 0);
  for (guint i = 0; i < count && ts_table_view_get_row_at(self->table, i) != PVA_NONE; i++)
    g_array_append_vals(self->rows, &(guint){ts_table_view_get_row_at(self->table, i)}, 1);
  on_changed(self);
}

static void on_loaded(TsVariablePicker *self) {
  pick_first(self, 1);
}

static void pick_listed(TsVariablePicker *self) {
  pick_first(self, MAX_PLOTTED);
}

static void on_adds_rows_toggled(TsVariablePicker *self) {
  if (self->rows->len > 1)
    on_row_selected(self, g_array_index(self->rows, guint, self->rows->len - 1));
}

static void clear(TsVariablePicker *self) {
  g_array_unref(self->rows);
}

TS_DEFINE_WIDGET(TsVariablePicker, ts_variable_picker, ADW_TYPE_BIN, clear, {"changed"})

TsVariablePicker *ts_variable_picker_new(TsSession *session) {
  TsVariablePicker *self = g_object_new(TS_TYPE_VARIABLE_PICKER, NULL);
  GtkWidget *listed =
      ts_button_new(_("Plot Listed"), _("Plot the first twelve rows of the list"), G_CALLBACK(pick_listed), self);
  self->rows = g_array_new(FALSE, FALSE, sizeof(guint));
  self->table = ts_table_view_new_bound(ts_session_get_state(session), "memory.across-tiles", pva_ask_folded_table);
  self->plotted_as = ts_choice_new(_("What to plot"), (const char *[]){_("By size"), _("At addresses"), NULL},
                                   G_CALLBACK(on_changed), self);
  self->adds_rows = ts_option_new(_("Several"), FALSE, G_CALLBACK(on_adds_rows_toggled), self);
  ts_with_tooltip(self->adds_rows, _("Each row that you select is added to the plot"));
  ts_table_view_add_tool(self->table, GTK_WIDGET(self->plotted_as));
  ts_table_view_add_tool(self->table, GTK_WIDGET(self->adds_rows));
  ts_table_view_add_tool(self->table, listed);
  g_signal_connect_swapped(self->table, "row-selected", G_CALLBACK(on_row_selected), self);
  g_signal_connect_swapped(self->table, "loaded", G_CALLBACK(on_loaded), self);
  adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(self->table));
  self->session = session;
  ts_bind(ts_session_get_state(session), self->plotted_as, "memory.across-tiles.plot");
  ts_bind(ts_session_get_state(session), self->adds_rows, "memory.across-tiles.several");
  ts_table_view_ask(self->table, pva_spread_candidates, ts_session_ask(session, NULL));
  return self;
}
