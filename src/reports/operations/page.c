/* The cost of each operation above, and the details of the selected one, or of a group, below. */
#include "pva/analysis/operations/table.h"
#include "pva/analysis/program/details.h"
#include "reports/operations/roofline-view.h"
#include "reports/program/detail-tabs.h"
#include "reports/program/layer-choice.h"
#include "reports/views.h"
#include "widgets/bindings.h"
#include "widgets/controls.h"
#include "widgets/pending.h"
#include "widgets/simple-widget.h"
#include "widgets/table/table-view.h"

static const TsDetailTab tabs[] = {
    {N_("Summary"), .facts = pva_operation_facts},
    {N_("Program Tree"), PVA_HAS_PROGRAMS, .table_asker = pva_operations_ask_tree},
    {N_("Code"), PVA_HAS_TILES, .plot = pva_program_code_plot, .plot_asker = pva_operations_ask_plot},
    {N_("Cycles"), PVA_HAS_TILES, .plot = pva_program_cycles_plot, .plot_asker = pva_operations_ask_plot},
    {N_("FLOPs"), PVA_HAS_TILES, .plot = pva_program_flops_plot, .plot_asker = pva_operations_ask_plot},
    {N_("Vertices"), PVA_HAS_VERTICES, .table = pva_program_vertices, .table_asker = pva_operations_ask_table},
    {N_("Debug Information"), .facts = pva_operation_debug_facts},
    {NULL},
};

#define TS_TYPE_OPERATIONS_VIEW (ts_operations_view_get_type())
G_DECLARE_FINAL_TYPE(TsOperationsView, ts_operations_view, TS, OPERATIONS_VIEW, GtkBox)

struct _TsOperationsView {
  GtkBox parent_instance;
  TsSession *session;
  TsPending *pending;
  TsTableView *table;
  TsDetailTabs *details;
  TsLayerChoice *layer;
  GtkDropDown *grouping;
  TsRooflineView *roofline;
  GtkSpinButton *peak_teraflops, *peak_gigabytes; /* 0 for the report's own */
  PvaMatchedTable *summary;                       /* NULL while another is on its way */
  PvaLink subject;                                /* what to select in the next one */
};

/* A summary, which is made unless it is given, and the row of `subject` in it. */
typedef struct {
  PvaQuestion *question;
  PvaLink subject;
  PvaMatchedTable *summary;
  GStrv layers;
  guint row;
} Request;

static void free_request(gpointer data) {
  Request *request = data;
  g_clear_pointer(&request->question, pva_question_free);
  pva_matched_table_unref(request->summary);
  g_strfreev(request->layers);
  g_free(request);
}

static gpointer compute(gpointer data, GCancellable *cancellable, GError **error) {
  Request *request = data;
  PvaQuery *query = &request->question->queries[0];
  g_auto(GStrv) layers = pva_question_layers(request->question);
  if (layers[0] && (!query->text || !g_strv_contains((const char *const *)layers, query->text))) {
    g_free(query->text);
    query->text = g_strdup(layers[0]);
  }
  if (!request->summary && !(request->summary = pva_operations_table(request->question, cancellable, error)))
    return NULL;
  PvaLink subject = request->subject;
  request->layers = g_steal_pointer(&layers);
  request->row =
      pva_matched_table_find(request->summary, subject.side,
                             pva_link_operation(request->question->reports[subject.side], query->text, subject));
  return request;
}

static PvaQuery make_query(TsOperationsView *self) {
  return (PvaQuery){.text = (char *)ts_layer_choice_get(self->layer),
                    .mode = gtk_drop_down_get_selected(self->grouping),
                    .peak_flops_per_second = (gint64)(gtk_spin_button_get_value(self->peak_teraflops) * 1e12),
                    .peak_bytes_per_second = (gint64)(gtk_spin_button_get_value(self->peak_gigabytes) * 1e9)};
}

static void on_row_selected(TsOperationsView *self, guint row) {
  if (!self->summary || row >= self->summary->tables[0]->n_rows)
    return;
  PvaQuery query = make_query(self);
  PvaQuestion *question = ts_session_ask(self->session, &query);
  for (guint side = 0; side < 2; side++)
    question->queries[side].ids = pva_operations_of_row(self->summary, side, row);
  ts_detail_tabs_ask(self->details, question);
  self->subject = self->summary->tables[0]->rows[row].link;
  ts_roofline_view_select(self->roofline, self->subject);
  ts_session_set_selection(self->session, ts_operations_page.name, self->subject);
}

static void deliver(gpointer receiver, gpointer question, gpointer answer, const GError *error) {
  TsOperationsView *self = receiver;
  Request *request = question;
  guint row = request->row;
  ts_layer_choice_offer(self->layer, (const char *const *)request->layers);
  if (!self->summary) {
    self->summary = pva_matched_table_ref(request->summary);
    ts_table_view_show(self->table, self->summary->tables[0]);
    PvaQuery query = make_query(self);
    ts_roofline_view_ask(self->roofline, ts_session_ask(self->session, &query));
    ts_table_view_set_origin(self->table, pva_ask_operations, g_steal_pointer(&request->question));
    row = row == PVA_NONE ? self->summary->first_row : row;
  } else if (row == PVA_NONE) {
    ts_session_show_message(self->session, _("The report does not say which operation made this."));
    return;
  }
  ts_table_view_select_row(self->table, row);
  on_row_selected(self, row);
}

static void ask(TsOperationsView *self) {
  static const PvaJob job = {compute, deliver, free_request, NULL};
  PvaQuery query = make_query(self);
  Request request = {ts_session_ask(self->session, &query), self->subject,
                     self->summary ? pva_matched_table_ref(self->summary) : NULL};
  ts_pending_ask(self->pending, &job, g_memdup2(&request, sizeof request), self);
}

static void ask_anew(TsOperationsView *self) {
  g_clear_pointer(&self->summary, pva_matched_table_unref);
  ask(self);
}

static void on_reveal(TsOperationsView *self, const PvaLink *link) {
  self->subject = *link;
  ask(self);
}

static gboolean show_peak(GtkSpinButton *button) {
  if (gtk_spin_button_get_value(button) == 0)
    gtk_editable_set_text(GTK_EDITABLE(button), "");
  return gtk_spin_button_get_value(button) == 0;
}

static GtkSpinButton *add_peak(TsOperationsView *self, GtkBox *box, const char *label, const char *key) {
  GtkWidget *button = gtk_spin_button_new_with_range(0, 1e6, 10);
  gtk_spin_button_set_digits(GTK_SPIN_BUTTON(button), 1);
  gtk_editable_set_width_chars(GTK_EDITABLE(button), 6);
  gtk_widget_set_tooltip_text(button, _("Leave it empty for the device’s own, where that is known"));
  g_signal_connect(button, "output", G_CALLBACK(show_peak), NULL);
  gtk_box_append(box, g_object_new(GTK_TYPE_LABEL, "label", label, "mnemonic-widget", button, NULL));
  gtk_box_append(box, button);
  ts_bind(ts_session_get_state(self->session), button, "%s", key);
  g_signal_connect_swapped(button, "value-changed", G_CALLBACK(ask_anew), self);
  return GTK_SPIN_BUTTON(button);
}

/* The roofline takes the table's place, and the peaks that of the table's own tools. */
static void add_roofline_tools(TsOperationsView *self, GtkBox *tools, GtkBox *table_tools) {
  GtkWidget *toggle = gtk_toggle_button_new_with_label(_("Roofline"));
  GtkBox *peaks = g_object_new(GTK_TYPE_BOX, "spacing", 6, NULL);
  self->peak_teraflops = add_peak(self, peaks, _("Peak TFLOP/s"), "operations.peak-teraflops");
  self->peak_gigabytes = add_peak(self, peaks, _("Peak GB/s"), "operations.peak-gigabytes");
  gtk_widget_set_visible(toggle,
                         ts_session_has(self->session, PVA_HAS_FLOPS | PVA_HAS_TRACE) ||
                             pva_report_target(ts_session_get_report(self->session, 0))->device.kind == PVA_DEVICE_TPU);
  gtk_box_append(tools, toggle);
  gtk_box_append(tools, GTK_WIDGET(peaks));
  const gpointer parts[] = {peaks, self->roofline, table_tools, self->table};
  for (guint i = 0; i < G_N_ELEMENTS(parts); i++)
    g_object_bind_property(toggle, "active", parts[i], "visible",
                           G_BINDING_SYNC_CREATE | (i < 2 ? 0 : G_BINDING_INVERT_BOOLEAN));
  if (gtk_widget_get_visible(toggle))
    ts_bind(ts_session_get_state(self->session), toggle, "operations.shows-roofline");
}

static GtkWidget *make_toolbar(TsOperationsView *self) {
  GtkBox *table_tools = g_object_new(GTK_TYPE_BOX, "spacing", 6, NULL);
  GtkBox *tools;
  GtkWidget *toolbar = ts_toolbar_new(&tools);
  self->layer = ts_layer_choice_new(ts_session_get_state(self->session), _("Layer"),
                                    _("Debug layer whose operations are listed"), "operations.layer");
  self->grouping =
      ts_choice_new(_("Roll the operations up"), (const char *[]){_("Flat"), _("By scope"), _("By type"), NULL},
                    G_CALLBACK(ask_anew), self);
  g_signal_connect_swapped(self->layer, "changed", G_CALLBACK(ask_anew), self);
  gtk_box_append(tools, GTK_WIDGET(self->layer));
  add_roofline_tools(self, tools, table_tools);
  gtk_box_append(tools, GTK_WIDGET(table_tools));
  gtk_box_append(table_tools, GTK_WIDGET(self->grouping));
  ts_table_view_move_toolbar(self->table, table_tools);
  return toolbar;
}

static void clear(TsOperationsView *self) {
  g_clear_pointer(&self->summary, pva_matched_table_unref);
}

TS_DEFINE_WIDGET(TsOperationsView, ts_operations_view, GTK_TYPE_BOX, clear)

GtkWidget *ts_operations_view_new(TsSession *session) {
  TsViewState *state = ts_session_get_state(session);
  TsOperationsView *self = g_object_new(TS_TYPE_OPERATIONS_VIEW, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
  self->subject = PVA_NO_LINK;
  self->session = session;
  self->table = ts_table_view_new_bound(state, "operations.table", NULL);
  self->roofline = ts_roofline_view_new(session);
  GtkWidget *views = g_object_new(GTK_TYPE_BOX, "homogeneous", TRUE, NULL);
  gtk_box_append(GTK_BOX(views), GTK_WIDGET(self->table));
  gtk_box_append(GTK_BOX(views), GTK_WIDGET(self->roofline));
  self->pending = ts_pending_new(views);
  self->details = ts_detail_tabs_new(session, tabs, "operations.tab");
  GtkWidget *split = ts_split_new(GTK_ORIENTATION_VERTICAL, GTK_WIDGET(self->pending), GTK_WIDGET(self->details), 0.62);
  ts_box_append(self, make_toolbar(self), split, NULL);
  ts_bind_saved(state, split, "operations.split");
  ts_bind_saved(state, self->grouping, "operations.grouping");
  g_signal_connect_swapped(self->table, "row-selected", G_CALLBACK(on_row_selected), self);
  g_signal_connect_swapped(self->roofline, "picked", G_CALLBACK(on_reveal), self);
  g_signal_connect_object(session, "reveal::operations", G_CALLBACK(on_reveal), self, G_CONNECT_SWAPPED);
  ask(self);
  return GTK_WIDGET(self);
}
