/* The model split into stages, whose boundaries can be moved. */
#include <math.h>

#include "pva/analysis/pipeline/settings.h"
#include "reports/plan/parts.h"
#include "widgets/bindings.h"
#include "widgets/chart/chart.h"
#include "widgets/code-block.h"
#include "widgets/paint/split-painter.h"
#include "widgets/pending.h"
#include "widgets/simple-widget.h"
#include "widgets/style.h"
#include "widgets/table/table-view.h"

#define BOUNDARIES_KEY "plan.boundaries-%u"

struct _TsPipelineTab {
  GtkBox parent_instance;
  PvaReport *report; /* the session's, as is the next */
  TsViewState *state;
  guint side;
  gint64 capacity;
  guint32 n_stages; /* 0 until the user chooses */
  TsPending *pending;
  GtkSpinButton *count;
  GtkWidget *verdict, *least, *best, *settings, *framework;
  TsChart *chart;
  TsTableView *table;
  gboolean is_updating, is_dragging;
};

TS_DEFINE_WIDGET(TsPipelineTab, ts_pipeline_tab, GTK_TYPE_BOX, NULL)

static TsViewport *viewport_of(TsPipelineTab *self) {
  return ts_chart_get_viewport(self->chart);
}

/* NULL until the first answer. */
static TsSplitPainter *painter_of(TsPipelineTab *self) {
  return (TsSplitPainter *)ts_viewport_get_painter(viewport_of(self));
}

/* Keeps the number of stages, and the boundaries if the user has moved them. */
static void store(TsPipelineTab *self, const PvaBoundaries *moved) {
  g_autofree char *key = g_strdup_printf(BOUNDARIES_KEY, self->side);
  g_autoptr(GString) firsts = g_string_new(NULL);
  for (guint32 n = 0; moved && n <= moved->n_stages; n++)
    g_string_append_printf(firsts, n ? ",%u" : "%u", moved->firsts[n]);
  ts_view_state_set(self->state, key, g_variant_new("(us)", self->n_stages, firsts->str));
  gtk_widget_set_sensitive(self->best, moved != NULL);
}

static void describe(TsPipelineTab *self) {
  if (!painter_of(self))
    return;
  const PvaSplit *split = painter_of(self)->split;
  g_autofree char *headline = pva_split_headline(split);
  g_auto(GStrv) own = pva_split_findings(split);
  g_autofree char *ticked_key = g_strdup_printf(TS_TICKED_KEY, self->side);
  g_autoptr(GVariant) ticked = ts_view_state_get(self->state, ticked_key, G_VARIANT_TYPE_STRING_ARRAY);
  g_autofree char *joined = g_strjoinv(" ", own);
  const char *findings[] = {joined,
                            ticked && g_variant_n_children(ticked)
                                ? _("The split is of the model as it was compiled, without the changes.")
                                : NULL,
                            NULL};
  g_autofree char *settings = pva_split_settings(split);
  g_autoptr(PvaTable) table = pva_split_to_table(split);
  PvaTone tone = pva_split_is_over(split, split->fullest) ? PVA_TONE_BAD : PVA_TONE_GOOD;
  ts_verdict_view_show(self->verdict, headline, pva_split_knows_fit(split) ? tone : PVA_TONE_NEUTRAL, findings);
  ts_table_view_show(self->table, table);
  ts_code_block_set(self->settings, settings ? settings : "");
  gtk_widget_set_visible(self->settings, settings != NULL);
  g_autofree char *title = settings ? g_strdup_printf(_("In %s"), pva_split_framework(split))
                           : split->boundaries.n_stages == 1
                               ? g_strdup(_("One stage needs no settings."))
                               : g_strdup(_("Tilescope has no settings for this framework."));
  gtk_label_set_text(GTK_LABEL(self->framework), title);
}

typedef struct {
  PvaReport *report;
  guint32 n_stages;
  gint64 capacity;
} Question;

static void free_question(gpointer question) {
  pva_report_unref(((Question *)question)->report);
  g_free(question);
}

/* A new run of the model may have fewer layers than the stages that were chosen. */
static gpointer find_split(gpointer data, GCancellable *cancellable, GError **error) {
  const Question *question = data;
  const PvaLayers *layers = pva_report_layers(question->report, error);
  PvaSplit *split =
      layers ? pva_split_new(question->report, MIN(question->n_stages, layers->n_layers), question->capacity, error)
             : NULL;
  return split ? ts_split_painter_new(split) : NULL;
}

void ts_pipeline_recall(TsViewState *state, guint side, guint32 *n_stages, PvaIdSet **firsts) {
  g_autofree char *key = g_strdup_printf(BOUNDARIES_KEY, side);
  g_autoptr(GVariant) stored = ts_view_state_get(state, key, G_VARIANT_TYPE("(us)"));
  const char *list = "";
  *n_stages = 0;
  if (stored)
    g_variant_get(stored, "(u&s)", n_stages, &list);
  *firsts = *list ? pva_id_set_parse(list, PVA_MAX_LAYERS + 1, "", NULL) : NULL;
}

static void show_split(gpointer receiver, gpointer question, gpointer answer, const GError *error) {
  TsPipelineTab *self = receiver;
  PvaSplit *split = ((TsSplitPainter *)answer)->split;
  g_autoptr(PvaIdSet) firsts = NULL;
  ts_pipeline_recall(self->state, self->side, &self->n_stages, &firsts);
  store(self, pva_split_move_all(split, firsts) ? &split->boundaries : NULL);
  self->is_dragging = FALSE;
  ts_chart_set_painter(self->chart, answer);
  self->is_updating = TRUE;
  gtk_spin_button_set_range(self->count, 1, split->layers->n_layers);
  gtk_spin_button_set_value(self->count, split->boundaries.n_stages);
  self->is_updating = FALSE;
  gtk_widget_set_sensitive(self->least, split->least_stages && split->least_stages != split->boundaries.n_stages);
  describe(self);
}

static void ask(TsPipelineTab *self) {
  static const PvaJob job = {find_split, show_split, free_question, (GDestroyNotify)ts_painter_free};
  Question question = {pva_report_ref(self->report), self->n_stages, self->capacity};
  ts_pending_ask(self->pending, &job, g_memdup2(&question, sizeof question), self);
}

static void ask_for_best(TsPipelineTab *self) {
  store(self, NULL);
  ask(self);
}

static void on_count(TsPipelineTab *self) {
  if (self->is_updating)
    return;
  self->n_stages = gtk_spin_button_get_value_as_int(self->count);
  ask_for_best(self);
}

static void choose_least(TsPipelineTab *self) {
  gtk_spin_button_set_value(self->count, painter_of(self)->split->least_stages);
}

static void move_selected(TsPipelineTab *self, gint64 layer) {
  TsSplitPainter *painter = painter_of(self);
  if (pva_split_move(painter->split, painter->selection, layer)) {
    store(self, &painter->split->boundaries);
    describe(self);
  }
  ts_viewport_redraw(viewport_of(self), FALSE);
}

static guint32 boundary_at(TsPipelineTab *self, double x) {
  TsFrame frame;
  return ts_viewport_get_frame(viewport_of(self), &frame) ? ts_split_painter_boundary_at(painter_of(self), &frame, x)
                                                          : 0;
}

static void on_motion(TsPipelineTab *self, double x, double y) {
  gtk_widget_set_cursor_from_name(GTK_WIDGET(self->chart),
                                  self->is_dragging || boundary_at(self, x) ? "col-resize" : NULL);
}

/* Anywhere else, a drag pans the chart. */
static void on_drag_begin(GtkGesture *drag, double x, double y, TsPipelineTab *self) {
  self->is_dragging = boundary_at(self, x) != 0;
  gtk_gesture_set_state(drag, self->is_dragging ? GTK_EVENT_SEQUENCE_CLAIMED : GTK_EVENT_SEQUENCE_DENIED);
  if (!self->is_dragging)
    return;
  painter_of(self)->selection = boundary_at(self, x);
  ts_viewport_hover(viewport_of(self), NAN, NAN);
  gtk_widget_grab_focus(GTK_WIDGET(viewport_of(self)));
  ts_viewport_redraw(viewport_of(self), FALSE);
}

static void on_drag_update(GtkGestureDrag *drag, double dx, double dy, TsPipelineTab *self) {
  TsFrame frame;
  double x;
  if (self->is_dragging && ts_viewport_get_frame(viewport_of(self), &frame) &&
      gtk_gesture_drag_get_start_point(drag, &x, NULL))
    move_selected(self, llround(ts_frame_data_x(&frame, x + dx)));
}

static void on_drag_end(TsPipelineTab *self) {
  self->is_dragging = FALSE;
}

static void on_stepped(TsPipelineTab *self, int dx, int dy, guint flags) {
  TsSplitPainter *painter = painter_of(self);
  if (!painter || painter->split->boundaries.n_stages < 2)
    return;
  const PvaBoundaries *boundaries = &painter->split->boundaries;
  painter->selection = CLAMP((gint64)painter->selection + dy, 1, boundaries->n_stages - 1);
  move_selected(self, (gint64)boundaries->firsts[painter->selection] + dx);
  ts_viewport_reveal(viewport_of(self), boundaries->firsts[painter->selection], 0.5);
}

static GtkWidget *make_chart(TsPipelineTab *self, guint side) {
  self->chart = ts_chart_new();
  ts_chart_bind(self->chart, self->state, "plan.stages", side);
  ts_chart_set_decorations(self->chart, FALSE, FALSE);
  GtkWidget *viewport = GTK_WIDGET(viewport_of(self));
  GtkEventController *drag = g_object_new(GTK_TYPE_GESTURE_DRAG, "propagation-phase", GTK_PHASE_CAPTURE, NULL);
  g_object_connect(drag, "signal::drag-begin", on_drag_begin, self, "signal::drag-update", on_drag_update, self,
                   "swapped-signal::drag-end", on_drag_end, self, NULL);
  gtk_widget_add_controller(viewport, drag);
  GtkEventController *motion = gtk_event_controller_motion_new();
  g_signal_connect_swapped(motion, "motion", G_CALLBACK(on_motion), self);
  gtk_widget_add_controller(viewport, motion);
  g_signal_connect_swapped(viewport, "stepped", G_CALLBACK(on_stepped), self);
  return GTK_WIDGET(self->chart);
}

static GtkWidget *make_tools(TsPipelineTab *self) {
  GtkBox *box;
  GtkWidget *tools = ts_toolbar_new(&box);
  self->count = GTK_SPIN_BUTTON(gtk_spin_button_new_with_range(1, PVA_MAX_LAYERS, 1));
  ts_widget_set_accessible_name(GTK_WIDGET(self->count), _("Stages"));
  g_signal_connect_swapped(self->count, "value-changed", G_CALLBACK(on_count), self);
  self->least =
      ts_button_new(_("Least That Fit"), _("As few stages as fit the capacity"), G_CALLBACK(choose_least), self);
  self->best = ts_button_new(_("Best Split"), _("Put the boundaries back"), G_CALLBACK(ask_for_best), self);
  gtk_widget_set_sensitive(self->least, FALSE);
  const char *hint = _("Drag a boundary, or choose one with ↑ ↓ and move it with ← →");
  gtk_accessible_update_property(GTK_ACCESSIBLE(viewport_of(self)), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, hint, -1);
  ts_box_append(box, ts_label_new(_("Stages"), NULL, NULL), self->count, self->least, self->best,
                ts_label_new(hint, "caption dim-label", NULL), NULL);
  return tools;
}

static GtkWidget *make_details(TsPipelineTab *self, guint side) {
  self->table = ts_table_view_new();
  ts_table_view_hide_toolbar(self->table);
  self->framework = ts_label_new("", "heading", "xalign", 0.0, NULL);
  self->settings = ts_code_block_new("");
  GtkWidget *code = ts_box_new(GTK_ORIENTATION_VERTICAL, 6, self->framework, self->settings, NULL);
  gtk_widget_add_css_class(code, "plan-verdict");
  GtkNotebook *tabs = ts_tabs_new();
  ts_tabs_add(tabs, _("Stages"), self->table);
  ts_tabs_add(tabs, _("What to Write"), ts_scroller_new(code, 0));
  ts_bind(self->state, tabs, "plan.stage-details-%u", side);
  return GTK_WIDGET(tabs);
}

TsPipelineTab *ts_pipeline_tab_new(TsSession *session, guint side) {
  TsPipelineTab *self = g_object_new(TS_TYPE_PIPELINE_TAB, NULL);
  self->report = ts_session_get_report(session, side);
  self->state = ts_session_get_state(session);
  self->side = side;
  g_autoptr(PvaIdSet) firsts = NULL;
  ts_pipeline_recall(self->state, side, &self->n_stages, &firsts);
  g_signal_connect(self, "map", G_CALLBACK(describe), NULL);
  self->verdict = ts_verdict_view_new();
  GtkWidget *top = ts_box_new(GTK_ORIENTATION_VERTICAL, 0, self->verdict, make_chart(self, side), NULL);
  GtkWidget *split = ts_split_new(GTK_ORIENTATION_VERTICAL, top, make_details(self, side), 0.64);
  ts_bind(self->state, split, "plan.stages-split-%u", side);
  self->pending = ts_pending_new(ts_box_new(GTK_ORIENTATION_VERTICAL, 0, make_tools(self), split, NULL));
  gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->pending));
  return self;
}

void ts_pipeline_tab_set_capacity(TsPipelineTab *self, gint64 capacity) {
  self->capacity = capacity;
  ask(self);
}

char *ts_pipeline_tab_to_text(TsPipelineTab *self) {
  return painter_of(self) && !ts_pending_get_message(self->pending) ? pva_split_to_text(painter_of(self)->split) : NULL;
}
