/* The Trace page: joins the toolbar, the view that it chooses and the tabs below. */
#include "reports/trace/by-name.h"
#include "reports/trace/details.h"
#include "reports/trace/pane-group.h"
#include "reports/trace/tools.h"
#include "reports/views.h"
#include "widgets/bindings.h"
#include "widgets/controls.h"

#define CHARTS_SHARE 0.66

#define TS_TYPE_TRACE_PAGE (ts_trace_page_get_type())
G_DECLARE_FINAL_TYPE(TsTracePage, ts_trace_page, TS, TRACE_PAGE, GtkBox)

struct _TsTracePage {
  GtkBox parent_instance;
  TsSession *session;
  TsTraceTools *tools;
  GtkStack *stack;
  TsPaneGroup *execution;
  TsPaneGroup *compiler; /* NULL until it is chosen */
  TsTraceByName *by_name;
  TsTraceDetails *details;
};

G_DEFINE_FINAL_TYPE(TsTracePage, ts_trace_page, GTK_TYPE_BOX)

static gboolean is_by_name(TsTracePage *self) {
  return ts_trace_tools_get_view(self->tools) == TS_TRACE_NAMES;
}

/* The view by name sums the range of the execution's pane group. */
static TsPaneGroup *shown_panes(TsTracePage *self) {
  return ts_trace_tools_get_view(self->tools) == TS_TRACE_COMPILER ? self->compiler : self->execution;
}

static void update_range(TsTracePage *self) {
  if (shown_panes(self) && (is_by_name(self) || ts_pane_group_get_scene(shown_panes(self))))
    ts_trace_details_ask_range(self->details, ts_pane_group_ask_range(shown_panes(self)));
}

static void update_controls(TsTracePage *self) {
  const PvaScene *scene = ts_pane_group_get_scene(shown_panes(self));
  TsRowStepper *stepper = ts_trace_tools_get_stepper(self->tools);
  ts_trace_tools_fit(self->tools, scene);
  if (scene)
    ts_trace_details_fit(self->details, scene->layout->trace->has_tiles, scene->layout->trace);
  gtk_widget_set_visible(GTK_WIDGET(self->details), !ts_pane_group_is_empty(shown_panes(self)));
  ts_row_stepper_set_current(stepper, PVA_NONE);
  ts_row_stepper_set_count(stepper, is_by_name(self) ? ts_trace_by_name_count_matches(self->by_name)
                                                     : ts_pane_group_count_matches(shown_panes(self)));
  update_range(self);
}

static void on_selected(TsTracePage *self, gboolean by_user, TsPaneGroup *panes) {
  if (panes != shown_panes(self))
    return;
  guint32 tile = ts_pane_group_get_tile(panes);
  ts_trace_details_ask_selection(self->details, ts_pane_group_ask_selection(panes));
  ts_session_set_selection(self->session, ts_trace_page.name,
                           panes == self->execution ? ts_pane_group_get_link(panes) : PVA_NO_LINK);
  if (by_user)
    ts_trace_details_present(self->details, FALSE);
  if (by_user && tile != PVA_NONE) {
    g_autoptr(PvaIdSet) tiles = pva_id_set_new_one(tile);
    ts_session_set_tiles(self->session, tiles);
  }
}

static void on_marked(TsTracePage *self) {
  ts_trace_details_present(self->details, TRUE);
}

static void on_arranged(TsTracePage *self) {
  ts_pane_group_arrange(shown_panes(self), ts_trace_tools_is_stacked(self->tools),
                        ts_trace_tools_is_locked(self->tools));
}

static void on_collapsed(TsTracePage *self, gboolean all) {
  ts_pane_group_collapse(shown_panes(self), all);
}

static TsPaneGroup *add_panes(TsTracePage *self, guint flags) {
  TsPaneGroup *panes = ts_pane_group_new(self->session, flags);
  gtk_stack_add_child(self->stack, GTK_WIDGET(panes));
  g_object_connect(panes, "swapped-object-signal::loaded", update_controls, self, "swapped-object-signal::selected",
                   on_selected, self, "swapped-object-signal::marked", on_marked, self,
                   "swapped-object-signal::range-changed", update_range, self, NULL);
  return panes;
}

static void on_changed(TsTracePage *self) {
  PvaQuery query;
  if (!shown_panes(self))
    self->compiler = add_panes(self, PVA_TRACE_OF_COMPILER);
  ts_trace_tools_describe(self->tools, &query);
  ts_pane_group_ask(shown_panes(self), &query);
  if (is_by_name(self)) {
    ts_trace_by_name_search(self->by_name, query.text);
    ts_trace_by_name_ask(self->by_name, ts_pane_group_ask_range(self->execution));
    update_controls(self);
  }
  pva_query_clear(&query);
  on_arranged(self);
  gtk_stack_set_visible_child(self->stack,
                              is_by_name(self) ? GTK_WIDGET(self->by_name) : GTK_WIDGET(shown_panes(self)));
}

static void on_stepped(TsTracePage *self, guint match) {
  ts_row_stepper_set_current(ts_trace_tools_get_stepper(self->tools), match);
  if (is_by_name(self))
    ts_trace_by_name_show_match(self->by_name, match);
  else
    ts_pane_group_show_match(shown_panes(self), match);
}

/* It does not move sideways, because that would change the range and so the table in which it was chosen. */
static void on_chosen(TsTracePage *self, const PvaLink *link) {
  ts_pane_group_reveal(shown_panes(self), *link, TS_REVEAL_ROW);
}

static void on_reveal(TsTracePage *self, const PvaLink *link) {
  guint32 tiles_per_device = pva_report_target(ts_session_get_report(self->session, link->side))->tiles_per_device;
  ts_trace_tools_uncover(self->tools, link->tile == PVA_NONE ? PVA_NONE : link->tile / tiles_per_device);
  ts_pane_group_reveal(self->execution, *link, TS_REVEAL_AROUND);
  ts_trace_details_present(self->details, FALSE);
}

static void ts_trace_page_class_init(TsTracePageClass *klass) {
}

static void ts_trace_page_init(TsTracePage *self) {
  self->stack = g_object_new(GTK_TYPE_STACK, "hhomogeneous", FALSE, "vhomogeneous", FALSE, NULL);
  self->by_name = g_object_new(TS_TYPE_TRACE_BY_NAME, NULL);
  g_object_connect(self->by_name, "swapped-object-signal::loaded", update_controls, self,
                   "swapped-object-signal::picked", on_chosen, self, NULL);
}

GtkWidget *ts_trace_view_new(TsSession *session) {
  TsViewState *state = ts_session_get_state(session);
  TsTracePage *self = g_object_new(TS_TYPE_TRACE_PAGE, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
  self->session = session;
  self->tools = ts_trace_tools_new(session);
  self->details = ts_trace_details_new(session);
  self->execution = add_panes(self, 0);
  gtk_stack_add_child(self->stack, GTK_WIDGET(self->by_name));
  GtkWidget *split =
      ts_split_new(GTK_ORIENTATION_VERTICAL, GTK_WIDGET(self->stack), GTK_WIDGET(self->details), CHARTS_SHARE);
  gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->tools));
  gtk_box_append(GTK_BOX(self), split);
  g_object_connect(self->tools, "swapped-object-signal::changed", on_changed, self, "swapped-object-signal::arranged",
                   on_arranged, self, "swapped-object-signal::collapsed", on_collapsed, self, NULL);
  g_signal_connect_object(ts_trace_tools_get_stepper(self->tools), "stepped", G_CALLBACK(on_stepped), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(self->details, "chosen", G_CALLBACK(on_chosen), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(session, "reveal::trace", G_CALLBACK(on_reveal), self, G_CONNECT_SWAPPED);
  ts_bind_saved(state, ts_pane_group_get_legend(self->execution), "trace.hidden");
  ts_bind_saved(state, split, "trace.split");
  ts_chart_bind(ts_trace_by_name_get_chart(self->by_name), state, "trace.by-name", 0);
  on_changed(self);
  return GTK_WIDGET(self);
}
