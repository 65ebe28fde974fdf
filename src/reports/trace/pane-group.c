#include "reports/trace/pane-group.h"

#include "pva/analysis/trace/blocks.h"
#include "widgets/bindings.h"
#include "widgets/controls.h"
#include "widgets/paint/trace/timeline.h"
#include "widgets/pending.h"

struct _TsPaneGroup {
  GtkBox parent_instance;
  TsSession *session;
  guint flags;
  PvaQuery query;
  guint n_sides;
  TsTracePane *panes[2];
  GtkWidget *split; /* of two panes */
  TsPending *pending;
  TsLegend *legend;
  GtkWidget *footer;
  GtkWidget *hint;
  GtkWidget *unmark;
  gboolean is_locked;
  gboolean is_loading;
  guint side; /* of the last selection */

  PvaLink wanted; /* once the scenes have come */
  TsReveal wanted_how;
  PvaSlot counterpart;
};

G_DEFINE_FINAL_TYPE(TsPaneGroup, ts_pane_group, GTK_TYPE_BOX)

static const PvaScene *scene_of(TsPaneGroup *self, guint side) {
  return side < self->n_sides ? ts_trace_pane_get_scene(self->panes[side]) : NULL;
}

const PvaScene *ts_pane_group_get_scene(TsPaneGroup *self) {
  return scene_of(self, scene_of(self, 0) == NULL);
}

gboolean ts_pane_group_is_empty(TsPaneGroup *self) {
  return !gtk_widget_get_visible(self->footer);
}

TsLegend *ts_pane_group_get_legend(TsPaneGroup *self) {
  return self->legend;
}

typedef struct {
  PvaTraceLayout *layouts[2]; /* the block's, and the other */
  PvaBlock block;
  gboolean follows;
} CounterpartSearch;

static gpointer find_counterpart(gpointer data, GCancellable *cancellable, GError **error) {
  CounterpartSearch *search = data;
  search->block = pva_block_counterpart(search->layouts[0], search->block, search->layouts[1]);
  return search;
}

static void select_counterpart(gpointer receiver, gpointer question, gpointer answer, const GError *error) {
  TsPaneGroup *self = receiver;
  const CounterpartSearch *search = question;
  ts_trace_pane_select(self->panes[!self->side], TS_SELECT_BLOCK(search->block));
  ts_trace_pane_reveal(self->panes[!self->side], self->is_locked || !search->follows ? TS_REVEAL_ROW : TS_REVEAL_PAN);
  g_signal_emit_by_name(self, "selected", FALSE);
}

static void free_search(gpointer data) {
  CounterpartSearch *search = data;
  pva_trace_layout_unref(search->layouts[0]);
  pva_trace_layout_unref(search->layouts[1]);
  g_free(search);
}

static void share_selection(TsPaneGroup *self, guint side, gboolean by_user, gboolean follows) {
  static const PvaJob job = {find_counterpart, select_counterpart, free_search, NULL};
  TsTraceSelection selection = ts_trace_pane_get_selection(self->panes[side]);
  const PvaScene *other = scene_of(self, !side);
  self->side = side;
  pva_slot_drop(&self->counterpart);
  if (other)
    ts_trace_pane_select(self->panes[!side], (TsTraceSelection){PVA_NO_BLOCK, selection.run, PVA_NONE});
  if (other && selection.block.lane != PVA_NONE) {
    CounterpartSearch search = {
        {pva_trace_layout_ref(scene_of(self, side)->layout), pva_trace_layout_ref(other->layout)},
        selection.block,
        follows};
    pva_ask(&self->counterpart, &job, g_memdup2(&search, sizeof search), self);
  }
  self->wanted = by_user ? PVA_NO_LINK : self->wanted;
  g_signal_emit_by_name(self, "selected", by_user);
}

static void select_on(TsPaneGroup *self, guint side, TsTraceSelection selection, TsReveal how) {
  ts_trace_pane_select(self->panes[side], selection);
  ts_trace_pane_reveal(self->panes[side], how);
  share_selection(self, side, FALSE, how != TS_REVEAL_ROW);
}

void ts_pane_group_reveal(TsPaneGroup *self, PvaLink link, TsReveal how) {
  const PvaScene *scene = scene_of(self, link.side);
  self->wanted = self->is_loading ? link : PVA_NO_LINK;
  self->wanted_how = how;
  if (!scene || link.kind == PVA_LINK_NONE)
    return;
  PvaReport *report = scene->layout->report;
  if (link.kind == PVA_LINK_RUN) {
    select_on(self, link.side, (TsTraceSelection){PVA_NO_BLOCK, link.id, PVA_NONE}, TS_REVEAL_FILL);
    return;
  }
  PvaBlock block = pva_trace_locate(report, scene->layout->trace, link);
  if (block.lane == PVA_NONE) {
    ts_session_show_message(self->session, _("This is not among the steps that were measured."));
    return;
  }
  /* A link names its lane by the first tile, which is then no choice of a tile. */
  guint32 first_tile = pva_block_link(scene->layout, block).tile;
  gboolean has_tile = link.tile > first_tile && link.tile - first_tile < pva_report_target(report)->tiles_per_device;
  select_on(self, link.side, (TsTraceSelection){block, PVA_NONE, has_tile ? link.tile : PVA_NONE}, how);
}

PvaLink ts_pane_group_get_link(TsPaneGroup *self) {
  PvaQuery query;
  ts_trace_pane_describe_selection(self->panes[self->side], &query);
  PvaLink link = query.subject;
  link.side = self->side;
  pva_query_clear(&query);
  return link;
}

guint32 ts_pane_group_get_tile(TsPaneGroup *self) {
  return ts_trace_pane_get_selection(self->panes[self->side]).tile;
}

static guint count_matches(TsPaneGroup *self, guint side) {
  const PvaScene *scene = scene_of(self, side);
  return scene && scene->matches ? scene->matches->steps->len : 0;
}

guint ts_pane_group_count_matches(TsPaneGroup *self) {
  const PvaScene *scene = ts_pane_group_get_scene(self);
  return scene && scene->matches ? count_matches(self, 0) + count_matches(self, 1) : PVA_NONE;
}

void ts_pane_group_show_match(TsPaneGroup *self, guint match) {
  guint side = match >= count_matches(self, 0);
  guint index = match - side * count_matches(self, 0);
  if (index < count_matches(self, side))
    select_on(self, side, TS_SELECT_BLOCK(g_array_index(scene_of(self, side)->matches->steps, PvaBlock, index)),
              TS_REVEAL_AROUND);
}

PvaQuestion *ts_pane_group_ask_range(TsPaneGroup *self) {
  PvaQuestion *question =
      ts_session_ask(self->session, PVA_QUERY(.devices = self->query.devices, .flags = self->flags));
  for (guint side = 0; side < self->n_sides; side++)
    ts_trace_pane_describe_range(self->panes[side], &question->queries[side]);
  return question;
}

PvaQuestion *ts_pane_group_ask_selection(TsPaneGroup *self) {
  PvaQuestion *question = ts_session_ask(self->session, NULL);
  for (guint side = 0; side < self->n_sides; side++) {
    ts_trace_pane_describe_selection(self->panes[side], &question->queries[side]);
    question->queries[side].flags = self->flags;
  }
  return question;
}

typedef struct {
  PvaQuestion *question;
  PvaScene *previous[2];
  PvaScene *scenes[2];
  GError *failures[2];
  PvaBlock first_choice;
} Loading;

static gpointer load(gpointer data, GCancellable *cancellable, GError **error) {
  Loading *loading = data;
  for (guint side = 0; side < loading->question->n_sides; side++) {
    g_clear_error(&loading->failures[side]);
    if (!loading->scenes[side])
      loading->scenes[side] =
          pva_scene_new(loading->question, side, loading->previous[side], cancellable, &loading->failures[side]);
    if (g_error_matches(loading->failures[side], G_IO_ERROR, G_IO_ERROR_CANCELLED)) {
      g_propagate_error(error, g_steal_pointer(&loading->failures[side]));
      return NULL;
    }
  }
  const PvaScene *first = loading->scenes[loading->scenes[0] == NULL];
  gboolean is_new = first && !loading->previous[0] && !loading->previous[1];
  loading->first_choice = is_new ? pva_trace_longest_work(first->layout->trace) : PVA_NO_BLOCK;
  return loading;
}

static void free_loading(gpointer data) {
  Loading *loading = data;
  for (guint side = 0; side < 2; side++) {
    pva_scene_unref(loading->previous[side]);
    pva_scene_unref(loading->scenes[side]);
    g_clear_error(&loading->failures[side]);
  }
  pva_question_free(loading->question);
  g_free(loading);
}

/* Folding changes every x coordinate, so the zoom is carried over as times. */
static void show_side(TsPaneGroup *self, guint side, const Loading *loading) {
  const PvaScene *scene = loading->scenes[side];
  g_autoptr(PvaScene) old = pva_scene_ref(scene_of(self, side));
  TsZoom *zoom = ts_trace_pane_get_zoom(self->panes[side]);
  gboolean owns_zoom = !self->is_locked || side == 0 || !loading->scenes[0];
  double from;
  double to;
  ts_trace_pane_show(self->panes[side], scene, scene ? NULL : loading->failures[side]->message);
  ts_trace_pane_hide_entries(self->panes[side], ts_legend_get_hidden(self->legend));
  if (scene && old && scene->folds != old->folds && owns_zoom && ts_zoom_get(zoom, &from, &to))
    ts_zoom_set(zoom, pva_folds_to_x(scene->folds, pva_folds_to_time(old->folds, from)),
                pva_folds_to_x(scene->folds, pva_folds_to_time(old->folds, to)));
}

static PvaLink chosen_run(TsPaneGroup *self) {
  const PvaRunSpan *run = pva_report_chosen_run(ts_session_get_report(self->session, 0));
  return run && !(self->flags & PVA_TRACE_OF_COMPILER) ? PVA_LINK(RUN, run->id) : PVA_NO_LINK;
}

static void show(gpointer receiver, gpointer question, gpointer answer, const GError *error) {
  static const TsPainterClass nothing;
  TsPaneGroup *self = receiver;
  const Loading *loading = question;
  g_autoptr(TsPainter) entries = ts_painter_new(&nothing, sizeof(TsPainter), NULL);
  guint inks = 0;
  self->is_loading = FALSE;
  for (guint side = 0; side < self->n_sides; side++) {
    show_side(self, side, loading);
    inks |= loading->scenes[side] ? loading->scenes[side]->layout->inks : 0;
  }
  ts_add_step_legend(entries, inks);
  ts_legend_show(self->legend, entries);
  gtk_widget_set_visible(self->footer, ts_pane_group_get_scene(self) != NULL);
  if (self->wanted.kind != PVA_LINK_NONE)
    ts_pane_group_reveal(self, self->wanted, self->wanted_how);
  else if (loading->first_choice.lane != PVA_NONE && chosen_run(self).kind != PVA_LINK_NONE)
    ts_pane_group_reveal(self, chosen_run(self), TS_REVEAL_FILL);
  else if (loading->first_choice.lane != PVA_NONE)
    select_on(self, loading->scenes[0] == NULL, TS_SELECT_BLOCK(loading->first_choice), TS_REVEAL_ROW);
  else if (ts_pane_group_get_scene(self))
    g_signal_emit_by_name(self, "selected", FALSE);
  g_signal_emit_by_name(self, "loaded");
}

static void reload(TsPaneGroup *self) {
  static const PvaJob job = {load, show, free_loading, NULL};
  self->query.mode = 0;
  for (PvaInk ink = 1; ink <= PVA_INK_SERIES; ink++)
    if (g_strv_contains(ts_legend_get_hidden(self->legend), pva_ink_title(ink)))
      self->query.mode |= 1U << ink;
  Loading *loading = g_new0(Loading, 1);
  loading->question = ts_session_ask(self->session, &self->query);
  for (guint side = 0; side < self->n_sides; side++)
    loading->previous[side] = pva_scene_ref(scene_of(self, side));
  self->is_loading = TRUE;
  ts_pending_ask(self->pending, &job, loading, self);
}

void ts_pane_group_ask(TsPaneGroup *self, const PvaQuery *query) {
  pva_query_clear(&self->query);
  pva_query_copy(&self->query, query);
  self->query.flags |= self->flags;
  reload(self);
}

void ts_pane_group_arrange(TsPaneGroup *self, gboolean is_stacked, gboolean is_locked) {
  if (self->n_sides < 2)
    return;
  GtkOrientation orientation = is_stacked ? GTK_ORIENTATION_VERTICAL : GTK_ORIENTATION_HORIZONTAL;
  if (orientation != gtk_orientable_get_orientation(GTK_ORIENTABLE(self->split))) {
    g_object_set(self->split, "orientation", orientation, "position-set", FALSE, NULL);
    for (guint side = 0; side < 2; side++)
      gtk_widget_set_size_request(gtk_widget_get_parent(GTK_WIDGET(self->panes[side])), 100, 100);
  }
  if (is_locked != self->is_locked)
    ts_trace_pane_set_zoom(self->panes[1], is_locked ? ts_trace_pane_get_zoom(self->panes[0]) : NULL);
  self->is_locked = is_locked;
}

void ts_pane_group_collapse(TsPaneGroup *self, gboolean collapsed) {
  for (guint side = 0; side < self->n_sides; side++)
    ts_trace_pane_collapse(self->panes[side], collapsed);
}

static void on_picked(TsPaneGroup *self, TsTracePane *pane) {
  share_selection(self, pane != self->panes[0], TRUE, TRUE);
}

static void on_view_changed(TsPaneGroup *self) {
  g_signal_emit_by_name(self, "range-changed");
}

/* With NULL for `pane`, it is for all of them. */
static void on_marked(TsPaneGroup *self, const TsView *range, TsTracePane *pane) {
  gboolean is_marked = FALSE;
  for (guint side = 0; side < self->n_sides; side++) {
    if (!pane || self->is_locked)
      ts_trace_pane_mark(self->panes[side], range);
    is_marked |= ts_trace_pane_is_marked(self->panes[side]);
  }
  gtk_widget_set_visible(self->hint, !is_marked);
  gtk_widget_set_visible(self->unmark, is_marked);
  on_view_changed(self);
  if (range)
    g_signal_emit_by_name(self, "marked");
}

static void on_unmark(TsPaneGroup *self) {
  on_marked(self, NULL, NULL);
}

static void unroot(GtkWidget *widget) {
  pva_slot_drop(&TS_PANE_GROUP(widget)->counterpart);
  GTK_WIDGET_CLASS(ts_pane_group_parent_class)->unroot(widget);
}

static void finalize(GObject *object) {
  pva_query_clear(&TS_PANE_GROUP(object)->query);
  G_OBJECT_CLASS(ts_pane_group_parent_class)->finalize(object);
}

static void ts_pane_group_class_init(TsPaneGroupClass *klass) {
  G_OBJECT_CLASS(klass)->finalize = finalize;
  GTK_WIDGET_CLASS(klass)->unroot = unroot;
  for (const char *const *name = (const char *[]){"loaded", "marked", "range-changed", NULL}; *name; name++)
    g_signal_new(*name, TS_TYPE_PANE_GROUP, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new("selected", TS_TYPE_PANE_GROUP, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_BOOLEAN);
}

static void ts_pane_group_init(TsPaneGroup *self) {

  self->legend = g_object_new(TS_TYPE_LEGEND, "hexpand", TRUE, "valign", GTK_ALIGN_CENTER, NULL);
  self->hint = g_object_new(GTK_TYPE_LABEL, "label", _("Shift+drag marks a range"), "css-classes",
                            (const char *[]){"dim-label", "caption", NULL}, NULL);
  self->unmark = g_object_new(GTK_TYPE_BUTTON, "label", _("Drop the Marked Range"), "visible", FALSE, "css-classes",
                              (const char *[]){"flat", "caption", "accent", NULL}, NULL);
  GtkWidget *corner = g_object_new(GTK_TYPE_BOX, "valign", GTK_ALIGN_CENTER, "margin-end", 10, "css-classes",
                                   (const char *[]){"zoom-controls", NULL}, NULL);
  gtk_box_append(GTK_BOX(corner), self->hint);
  gtk_box_append(GTK_BOX(corner), self->unmark);
  self->footer = g_object_new(GTK_TYPE_BOX, "height-request", 26, NULL);
  gtk_box_append(GTK_BOX(self->footer), GTK_WIDGET(self->legend));
  gtk_box_append(GTK_BOX(self->footer), corner);
  g_signal_connect_object(self->unmark, "clicked", G_CALLBACK(on_unmark), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(self->legend, "changed", G_CALLBACK(reload), self, G_CONNECT_SWAPPED);
}

TsPaneGroup *ts_pane_group_new(TsSession *session, guint flags) {
  TsPaneGroup *self = g_object_new(TS_TYPE_PANE_GROUP, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
  self->session = session;
  self->flags = self->query.flags = flags;
  self->n_sides = ts_session_count_reports(session);
  for (guint side = 0; side < self->n_sides; side++) {
    self->panes[side] = ts_trace_pane_new(self->n_sides > 1 ? side : PVA_NONE);
    ts_trace_pane_bind(self->panes[side], ts_session_get_state(session),
                       (flags & PVA_TRACE_OF_COMPILER ? 2 : 0) + side);
    g_object_connect(self->panes[side], "swapped-object-signal::picked", on_picked, self,
                     "swapped-object-signal::marked", on_marked, self, "swapped-object-signal::view-changed",
                     on_view_changed, self, NULL);
  }
  if (self->n_sides > 1)
    self->split = ts_split_new(GTK_ORIENTATION_HORIZONTAL, GTK_WIDGET(self->panes[0]), GTK_WIDGET(self->panes[1]), 0.5);
  if (self->split)
    ts_bind(ts_session_get_state(session), self->split, "trace.sides-split-%u", flags);
  self->pending = ts_pending_new(self->split ? self->split : GTK_WIDGET(self->panes[0]));
  gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->pending));
  gtk_box_append(GTK_BOX(self), self->footer);
  return self;
}
