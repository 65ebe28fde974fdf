/* The cost of each operation above, and the details of the selected one, or of a group, below. */
#include "pva/analysis/operations/table.h"
#include "pva/analysis/program/details.h"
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
  PvaMatchedTable *summary; /* NULL while another is on its way */
  PvaLink subject;          /* what to select in the next one */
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

static void on_row_selected(TsOperationsView *self, guint row) {
  if (!self->summary || row >= self->summary->tables[0]->n_rows)
    return;
  char *layer = (char *)ts_layer_choice_get(self->layer);
  g_autoptr(PvaIdSet) in_a = pva_operations_of_row(self->summary, 0, row);
  g_autoptr(PvaIdSet) in_b = pva_operations_of_row(self->summary, 1, row);
  ts_detail_tabs_ask(self->details,
                     pva_question_new(ts_session_get_report(self->session, 0), PVA_QUERY(.ids = in_a, .text = layer),
                                      ts_session_get_report(self->session, 1), PVA_QUERY(.ids = in_b, .text = layer)));
  self->subject = self->summary->tables[0]->rows[row].link;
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
  const PvaQuery *query =
      PVA_QUERY(.text = (char *)ts_layer_choice_get(self->layer), .mode = gtk_drop_down_get_selected(self->grouping));
  Request request = {ts_session_ask(self->session, query), self->subject,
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

static GtkWidget *make_toolbar(TsOperationsView *self) {
  GtkBox *tools;
  GtkWidget *toolbar = ts_toolbar_new(&tools);
  self->layer = ts_layer_choice_new(ts_session_get_state(self->session), _("Layer"),
                                    _("Debug layer whose operations are listed"), "operations.layer");
  self->grouping =
      ts_choice_new(_("Roll the operations up"), (const char *[]){_("Flat"), _("By scope"), _("By type"), NULL},
                    G_CALLBACK(ask_anew), self);
  g_signal_connect_swapped(self->layer, "changed", G_CALLBACK(ask_anew), self);
  ts_box_append(tools, self->layer, self->grouping, NULL);
  ts_table_view_move_toolbar(self->table, tools);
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
  self->pending = ts_pending_new(GTK_WIDGET(self->table));
  self->details = ts_detail_tabs_new(session, tabs, "operations.tab");
  GtkWidget *split = ts_split_new(GTK_ORIENTATION_VERTICAL, GTK_WIDGET(self->pending), GTK_WIDGET(self->details), 0.62);
  ts_box_append(self, make_toolbar(self), split, NULL);
  ts_bind_saved(state, split, "operations.split");
  ts_bind_saved(state, self->grouping, "operations.grouping");
  g_signal_connect_swapped(self->table, "row-selected", G_CALLBACK(on_row_selected), self);
  g_signal_connect_object(session, "reveal::operations", G_CALLBACK(on_reveal), self, G_CONNECT_SWAPPED);
  ask(self);
  return GTK_WIDGET(self);
}
