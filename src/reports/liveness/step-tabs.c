#include "reports/liveness/step-tabs.h"

#include "pva/analysis/memory/aligned-steps.h"
#include "pva/analysis/memory/compare.h"
#include "pva/analysis/memory/item-details.h"
#include "pva/analysis/memory/live-curves.h"
#include "pva/analysis/memory/live-step.h"
#include "pva/analysis/memory/numbered-rows.h"
#include "pva/analysis/memory/variable-tables.h"
#include "pva/analysis/program/details.h"
#include "pva/model/tensors.h"
#include "widgets/bindings.h"
#include "widgets/chart/plot-view.h"
#include "widgets/controls.h"
#include "widgets/facts-view.h"
#include "widgets/simple-widget.h"
#include "widgets/table/table-view.h"

struct _TsStepTabs {
  AdwBin parent_instance;
  TsSession *session;
  PvaQuery scope;
  PvaLink variable;
  GtkNotebook *notebook, *side;
  TsTableView *not_always_live, *always_live, *all, *steps, *vertices;
  TsPlotView *cycles, *flops;
  TsFactsView *step_facts, *variable_facts;
  GtkCheckButton *alone;
};

enum { STEP_SIDE, VARIABLE_SIDE };

PvaLink ts_step_tabs_get_variable(TsStepTabs *self) {
  return self->variable;
}

gboolean ts_step_tabs_plots_alone(TsStepTabs *self) {
  return self->variable.kind != PVA_LINK_NONE && gtk_check_button_get_active(self->alone);
}

static void set_variable(TsStepTabs *self, PvaLink variable) {
  PvaQuery query = {self->scope.tiles, self->scope.devices, .subject = variable};
  self->variable = variable;
  gtk_widget_set_sensitive(GTK_WIDGET(self->alone), variable.kind != PVA_LINK_NONE);
  if (variable.kind == PVA_LINK_NONE)
    ts_facts_view_say(self->variable_facts, _("Select a row of the lists."));
  else
    ts_facts_view_ask(self->variable_facts, pva_subject_facts, ts_session_ask(self->session, &query));
}

void ts_step_tabs_set_scope(TsStepTabs *self, const PvaQuery *scope) {
  pva_query_clear(&self->scope);
  pva_query_copy(&self->scope, scope);
  ts_table_view_ask(self->all, pva_tensor_table, ts_session_ask(self->session, scope));
  ts_table_view_ask(self->steps, pva_live_steps_table, ts_session_ask(self->session, scope));
  set_variable(self, self->variable);
}

/* The tables read the steps from `ids`, and a program's details from `subject`. */
static PvaQuestion *ask_about(TsStepTabs *self, PvaIdSet *const steps[2], guint mode, gboolean as_program) {
  PvaQuery queries[2];
  for (guint side = 0; side < 2; side++) {
    queries[side] = self->scope;
    queries[side].mode = mode;
    queries[side].ids = steps[side];
    if (as_program)
      queries[side] = (PvaQuery){self->scope.tiles, .subject = PVA_LINK(LIVENESS_STEP, pva_id_set_nth(steps[side], 0)),
                                 .ipu_order = ts_session_get_ipu_order(self->session)};
  }
  return pva_question_new(ts_session_get_report(self->session, 0), &queries[0], ts_session_get_report(self->session, 1),
                          &queries[1]);
}

void ts_step_tabs_set_steps(TsStepTabs *self, PvaIdSet *const steps[2]) {
  guint shown = ts_table_view_get_selected_row(self->steps);
  PvaLink link = shown == PVA_NONE ? PVA_NO_LINK : ts_table_view_get_table(self->steps)->rows[shown].link;
  if (link.kind == PVA_LINK_NONE || !pva_id_set_contains(steps[link.side], link.id))
    ts_table_view_select_link(self->steps, PVA_LINK(LIVENESS_STEP, pva_id_set_nth(steps[0], 0)));
  ts_plot_view_ask(self->cycles, pva_program_cycles_plot, ask_about(self, steps, 0, TRUE));
  ts_plot_view_ask(self->flops, pva_program_flops_plot, ask_about(self, steps, 0, TRUE));
  ts_table_view_ask(self->vertices, pva_program_vertices, ask_about(self, steps, 0, TRUE));
  ts_facts_view_ask(self->step_facts, pva_live_step_facts, ask_about(self, steps, 0, FALSE));
  ts_table_view_ask(self->always_live, pva_live_variables, ask_about(self, steps, PVA_ALWAYS_LIVE, FALSE));
  ts_table_view_ask(self->not_always_live, pva_live_variables, ask_about(self, steps, PVA_NOT_ALWAYS_LIVE, FALSE));
  ts_tabs_open(self->side, STEP_SIDE);
}

void ts_step_tabs_reveal(TsStepTabs *self, PvaLink tensor, gboolean is_always_live) {
  TsTableView *table = is_always_live ? self->always_live : self->not_always_live;
  set_variable(self, tensor);
  if (tensor.kind == PVA_LINK_NONE)
    return;
  ts_tabs_open(self->notebook, gtk_notebook_page_num(self->notebook, GTK_WIDGET(table)));
  ts_tabs_open(self->side, VARIABLE_SIDE);
  ts_table_view_select_link(table, tensor);
}

static void emit_variable(TsStepTabs *self) {
  g_signal_emit_by_name(self, "variable-changed");
}

static void on_row_selected(TsStepTabs *self, guint row, TsTableView *table) {
  PvaLink link = ts_table_view_get_table(table)->rows[row].link;
  if (link.kind == PVA_LINK_LIVENESS_STEP) {
    g_signal_emit_by_name(self, "step-chosen", &link);
  } else if (link.kind == PVA_LINK_TENSOR) {
    set_variable(self, link);
    ts_tabs_open(self->side, VARIABLE_SIDE);
    emit_variable(self);
  }
}

static TsTableView *add_table(TsStepTabs *self, const char *title, const char *key, PvaTableAsker asker) {
  TsTableView *table = ts_table_view_new_bound(ts_session_get_state(self->session), key, asker);
  g_signal_connect_swapped(table, "row-selected", G_CALLBACK(on_row_selected), self);
  ts_tabs_add(self->notebook, title, table);
  return table;
}

static TsPlotView *add_plot(TsStepTabs *self, const char *title, const char *key) {
  TsPlotView *plot = ts_plot_view_new();
  ts_chart_bind(ts_plot_view_get_chart(plot), ts_session_get_state(self->session), key, 0);
  ts_tabs_add(self->notebook, title, plot);
  return plot;
}

static void clear(TsStepTabs *self) {
  pva_query_clear(&self->scope);
}

TS_DEFINE_WIDGET(TsStepTabs, ts_step_tabs, ADW_TYPE_BIN, clear, {"variable-changed"}, {"step-chosen", {G_TYPE_POINTER}})

TsStepTabs *ts_step_tabs_new(TsSession *session) {
  TsStepTabs *self = g_object_new(TS_TYPE_STEP_TABS, NULL);
  self->variable = PVA_NO_LINK;
  self->notebook = ts_tabs_new();
  self->side = ts_tabs_new();
  self->step_facts = ts_facts_view_new();
  self->variable_facts = ts_facts_view_new();
  self->alone = ts_option_new(_("Plot it alone"), FALSE, G_CALLBACK(emit_variable), self);
  gtk_widget_set_margin_end(GTK_WIDGET(self->alone), 6);
  gtk_notebook_set_action_widget(self->side, GTK_WIDGET(self->alone), GTK_PACK_END);
  ts_facts_view_set_asker(self->variable_facts, pva_ask_matched_facts);
  TsViewState *state = ts_session_get_state(session);
  gboolean has_tiles = ts_session_concerns(session, PVA_HAS_TILES);
  self->session = session;
  self->not_always_live = add_table(self, _("Not Always Live"), "liveness.not-always-live", pva_ask_folded_table);
  self->always_live = add_table(self, _("Always Live"), "liveness.always-live-table", pva_ask_folded_table);
  self->all =
      add_table(self, ts_session_word(session, PVA_WORD_ALL_VARIABLES), "liveness.variables", pva_ask_folded_table);
  self->steps = add_table(self, _("Steps"), "liveness.steps", pva_ask_aligned_steps);
  self->vertices = add_table(self, _("Vertices"), "liveness.vertices", NULL);
  self->cycles = add_plot(self, _("Cycles"), "liveness.cycles");
  self->flops = add_plot(self, _("FLOPs"), "liveness.flops");
  gtk_widget_set_visible(GTK_WIDGET(self->vertices), ts_session_has(session, PVA_HAS_VERTICES));
  gtk_widget_set_visible(GTK_WIDGET(self->cycles), has_tiles);
  gtk_widget_set_visible(GTK_WIDGET(self->flops), has_tiles);
  ts_tabs_add(self->side, _("Step"), self->step_facts);
  ts_tabs_add(self->side, pva_variable_noun(ts_session_get_report(session, 0)), self->variable_facts);
  GtkWidget *split = ts_split_new(GTK_ORIENTATION_HORIZONTAL, GTK_WIDGET(self->notebook), GTK_WIDGET(self->side),
                                  ts_session_count_reports(session) == 2 ? 0.63 : 0.68);
  adw_bin_set_child(ADW_BIN(self), split);
  ts_bind_saved(state, split, "liveness.details-split");
  ts_bind(state, self->notebook, "liveness.tab");
  ts_bind(state, self->side, "liveness.side-tab");
  ts_bind(state, self->alone, "liveness.alone");
  return self;
}
