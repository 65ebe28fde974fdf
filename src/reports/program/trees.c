#include "reports/program/trees.h"

#include "pva/analysis/program/tree.h"
#include "widgets/bindings.h"
#include "widgets/controls.h"

gboolean ts_trees_are_independent(TsTrees *self) {
  return self->n_shown == 2 && !self->is_locked;
}

static void update_lock(TsTrees *self) {
  ts_table_view_lock(self->views[0], self->n_shown == 2 && self->is_locked ? self->views[1] : NULL);
}

void ts_trees_show(TsTrees *self, const PvaMatchedTable *matched, const PvaQuestion *question) {
  self->n_shown = matched->n_tables;
  for (guint side = 0; side < matched->n_tables; side++) {
    const PvaQuery *query = PVA_QUERY(.flags = question->queries[0].flags, .mode = side);
    ts_table_view_show(self->views[side], matched->tables[side]);
    ts_table_view_set_origin(self->views[side], pva_ask_tree,
                             pva_question_new(question->reports[0], query, question->reports[1], NULL));
  }
  if (!self->views[1])
    return;
  gtk_widget_set_visible(GTK_WIDGET(self->views[1]), self->n_shown == 2);
  gtk_widget_set_visible(self->captions[0], self->n_shown == 2);
  update_lock(self);
}

void ts_trees_arrange(TsTrees *self, GtkOrientation orientation, gboolean is_locked) {
  GtkOrientable *split = GTK_ORIENTABLE(self->widget);
  if (gtk_orientable_get_orientation(split) != orientation)
    g_object_set(split, "orientation", orientation, "position-set", FALSE, NULL);
  self->is_locked = is_locked;
  update_lock(self);
}

void ts_trees_select(TsTrees *self, guint row) {
  for (guint side = 0; side < self->n_shown; side++)
    ts_table_view_select_row(self->views[side], row);
}

void ts_trees_set_highlights(TsTrees *self, GBytes *highlights) {
  for (guint side = 0; side < self->n_shown; side++)
    ts_table_view_set_highlights(self->views[side], highlights);
}

TsTrees ts_trees_make(TsSession *session) {
  TsViewState *state = ts_session_get_state(session);
  gboolean is_pair = ts_session_count_reports(session) == 2;
  TsTrees self = {0};
  self.views[0] = ts_table_view_new_bound(state, is_pair ? "program.table-a" : "program.table", NULL);
  self.widget = GTK_WIDGET(self.views[0]);
  ts_table_view_hide_filter(self.views[0]);
  if (!is_pair)
    return self;
  self.views[1] = ts_table_view_new_bound(state, "program.table-b", NULL);
  ts_table_view_hide_filter(self.views[1]);
  for (guint side = 0; side < 2; side++) {
    GtkWidget *title = ts_label_new(pva_report_overview(ts_session_get_report(session, side))->title, NULL, "ellipsize",
                                    PANGO_ELLIPSIZE_MIDDLE, NULL);
    self.captions[side] = ts_box_new(GTK_ORIENTATION_HORIZONTAL, 6, ts_side_badge_new(side), title, NULL);
    ts_table_view_add_tool(self.views[side], self.captions[side]);
  }
  self.widget = ts_split_new(GTK_ORIENTATION_HORIZONTAL, self.widget, GTK_WIDGET(self.views[1]), 0.44);
  ts_bind(state, self.widget, "program.trees-split");
  return self;
}
