#include "reports/trace/details.h"

#include "pva/analysis/trace/allocators.h"
#include "pva/analysis/trace/details.h"
#include "pva/analysis/trace/device-time.h"
#include "pva/analysis/trace/imbalance.h"
#include "pva/analysis/trace/stats.h"
#include "pva/analysis/trace/time-table.h"
#include "pva/base/loader.h"
#include "reports/trace/statistics.h"
#include "widgets/bindings.h"
#include "widgets/chart/chart-export.h"
#include "widgets/chart/plot-view.h"
#include "widgets/controls.h"
#include "widgets/facts-view.h"
#include "widgets/table/table-view.h"

#define STILL_MILLISECONDS 120

enum { SELECTION, STEPS, DATA, VERTICES, VARIABLES, STATISTICS, TIME, WAITS, LANES, DEVICES, ALLOCATORS, N_TABS };

static const struct {
  const char *title;
  PvaTableFunc table;
  gboolean needs_tiles;
  const char *key; /* of its table, in the view state */
} tabs[N_TABS] = {
    [SELECTION] = {N_("Selection")},
    [STEPS] = {N_("Steps"), pva_step_members, FALSE, "trace.steps"},
    [DATA] = {N_("Data per Tile"), NULL, TRUE},
    [VERTICES] = {N_("Vertices"), pva_step_vertices, TRUE, "trace.vertices"},
    [VARIABLES] = {N_("Exchanged Variables"), pva_step_transfers, TRUE, "trace.variables"},
    [STATISTICS] = {N_("Statistics")},
    [TIME] = {N_("Where the Time Went"), pva_trace_time_table, FALSE, "trace.time"},
    [WAITS] = {N_("Waited For"), pva_imbalance_table, TRUE, "trace.waits"},
    [LANES] = {N_("Lanes"), pva_trace_stats_table, FALSE, "trace.lanes"},
    [DEVICES] = {N_("Devices"), pva_devices_table, FALSE, "trace.devices"},
    [ALLOCATORS] = {N_("Allocators"), pva_allocations_table, FALSE, "trace.allocators"},
};

struct _TsTraceDetails {
  AdwBin parent_instance;
  GtkNotebook *notebook;
  GtkWidget *children[N_TABS];
  TsFactsView *facts;
  TsPlotView *cycles;
  GtkWidget *cycles_frame;
  gboolean has_tiles;
  PvaQuestion *selection;
  PvaQuestion *range;
  PvaSlot stillness;
};

G_DEFINE_FINAL_TYPE(TsTraceDetails, ts_trace_details, ADW_TYPE_BIN)

static void ask_tables(TsTraceDetails *self, guint first, guint end, const PvaQuestion *question) {
  for (guint tab = first; tab < end; tab++)
    if (tabs[tab].table)
      ts_table_view_ask(TS_TABLE_VIEW(self->children[tab]), tabs[tab].table, pva_question_copy(question));
}

static void show_cycles(TsTraceDetails *self) {
  gboolean is_run = self->selection && self->selection->queries[0].subject.kind == PVA_LINK_RUN;
  gtk_widget_set_visible(self->cycles_frame, self->has_tiles && !is_run);
}

void ts_trace_details_ask_selection(TsTraceDetails *self, PvaQuestion *question) {
  if (!pva_question_replace(&self->selection, question))
    return;
  show_cycles(self);
  ts_facts_view_ask(self->facts, pva_step_facts, pva_question_copy(question));
  ts_plot_view_ask(self->cycles, pva_step_cycles_plot, pva_question_copy(question));
  ts_plot_view_ask(TS_PLOT_VIEW(self->children[DATA]), pva_step_data_plot, pva_question_copy(question));
  ask_tables(self, SELECTION, STATISTICS, question);
}

/* A job and not a timer, so that the window counts as loading until the tabs are up to date. */
static gpointer wait_a_moment(gpointer question, GCancellable *cancellable, GError **error) {
  GPollFD cancellation;
  if (g_cancellable_make_pollfd(cancellable, &cancellation)) {
    g_poll(&cancellation, 1, STILL_MILLISECONDS);
    g_cancellable_release_fd(cancellable);
  }
  return cancellable;
}

static void show_range(gpointer receiver, gpointer question, gpointer answer, const GError *error) {
  TsTraceDetails *self = receiver;
  ts_trace_statistics_ask(self->children[STATISTICS], pva_question_copy(self->range));
  ask_tables(self, STATISTICS, N_TABS, self->range);
}

void ts_trace_details_ask_range(TsTraceDetails *self, PvaQuestion *question) {
  static const PvaJob job = {wait_a_moment, show_range, NULL, NULL};
  gboolean is_first = !self->range;
  if (!pva_question_replace(&self->range, question))
    return;
  if (is_first)
    show_range(self, NULL, NULL, NULL);
  else
    pva_ask(&self->stillness, &job, NULL, self);
}

void ts_trace_details_fit(TsTraceDetails *self, gboolean has_tiles, const PvaTrace *trace) {
  self->has_tiles = has_tiles;
  gtk_widget_set_visible(self->children[DEVICES], trace && trace->device_numbers->len > 0);
  gtk_widget_set_visible(self->children[ALLOCATORS],
                         trace && trace->device_numbers->len > 0 && trace->counters->len > 0);
  for (guint tab = 0; tab < DEVICES; tab++)
    gtk_widget_set_visible(self->children[tab], has_tiles || !tabs[tab].needs_tiles);
  show_cycles(self);
}

void ts_trace_details_present(TsTraceDetails *self, gboolean range) {
  if ((gtk_notebook_get_current_page(self->notebook) >= STATISTICS) == range)
    return;
  /* GTK 4.8 would hand the focus to a label of the new tab, and fail an assertion on the way. */
  if (gtk_widget_get_focus_child(GTK_WIDGET(self->notebook)))
    gtk_widget_grab_focus(GTK_WIDGET(self->notebook));
  gtk_notebook_set_current_page(self->notebook, range ? STATISTICS : SELECTION);
}

static void on_row_selected(TsTraceDetails *self, guint row, TsTableView *view) {
  PvaLink link = ts_table_view_get_table(view)->rows[row].link;
  if (link.kind == PVA_LINK_TRACE_STEP)
    g_signal_emit_by_name(self, "chosen", &link);
}

static void unroot(GtkWidget *widget) {
  pva_slot_drop(&TS_TRACE_DETAILS(widget)->stillness);
  GTK_WIDGET_CLASS(ts_trace_details_parent_class)->unroot(widget);
}

static void finalize(GObject *object) {
  TsTraceDetails *self = TS_TRACE_DETAILS(object);
  g_clear_pointer(&self->selection, pva_question_free);
  g_clear_pointer(&self->range, pva_question_free);
  G_OBJECT_CLASS(ts_trace_details_parent_class)->finalize(object);
}

static void ts_trace_details_class_init(TsTraceDetailsClass *klass) {
  G_OBJECT_CLASS(klass)->finalize = finalize;
  GTK_WIDGET_CLASS(klass)->unroot = unroot;
  g_signal_new("chosen", TS_TYPE_TRACE_DETAILS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);
}

static void ts_trace_details_init(TsTraceDetails *self) {
  self->notebook = ts_tabs_new();
  self->facts = ts_facts_view_new();
  self->cycles = ts_plot_view_new();
  ts_chart_set_decorations(ts_plot_view_get_chart(self->cycles), FALSE, TRUE);
  self->cycles_frame =
      ts_chart_export_corner_new(GTK_WIDGET(self->cycles), ts_chart_get_viewport(ts_plot_view_get_chart(self->cycles)));
  self->children[SELECTION] =
      ts_split_new(GTK_ORIENTATION_HORIZONTAL, GTK_WIDGET(self->facts), self->cycles_frame, 0.58);
  self->children[DATA] = GTK_WIDGET(ts_plot_view_new());
  self->children[STATISTICS] = ts_trace_statistics_new();
  for (guint tab = 0; tab < N_TABS; tab++) {
    if (tabs[tab].table)
      self->children[tab] = GTK_WIDGET(ts_table_view_new());
    ts_tabs_add(self->notebook, _(tabs[tab].title), self->children[tab]);
  }
  for (guint tab = TIME; tab <= WAITS; tab++)
    g_signal_connect_object(self->children[tab], "row-selected", G_CALLBACK(on_row_selected), self, G_CONNECT_SWAPPED);
  adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(self->notebook));
}

TsTraceDetails *ts_trace_details_new(TsSession *session) {
  TsTraceDetails *self = g_object_new(TS_TYPE_TRACE_DETAILS, NULL);
  TsViewState *state = ts_session_get_state(session);
  for (guint tab = 0; tab < N_TABS; tab++)
    if (tabs[tab].table)
      ts_table_view_bind(TS_TABLE_VIEW(self->children[tab]), state, tabs[tab].key);
  ts_chart_bind(ts_plot_view_get_chart(self->cycles), state, "trace.cycles", 0);
  ts_chart_bind(ts_plot_view_get_chart(TS_PLOT_VIEW(self->children[DATA])), state, "trace.data", 0);
  ts_bind(state, self->children[SELECTION], "trace.selection-split");
  ts_bind_saved(state, self->notebook, "trace.tab");
  ts_trace_details_fit(self, ts_session_concerns(session, PVA_HAS_TILES), NULL);
  return self;
}
