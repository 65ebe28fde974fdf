#include "reports/program/trees.h"

#include "pva/analysis/program/tree.h"
#include "widgets/bindings.h"
#include "widgets/controls.h"

struct _TsTrees {
  AdwBin parent_instance;
  TsTableView *views[2];
  GtkWidget *captions[2];
  guint n_shown;
  gboolean is_locked;
};

G_DEFINE_FINAL_TYPE(TsTrees, ts_trees, ADW_TYPE_BIN)

TsTableView *ts_trees_get_view(TsTrees *self, guint side) {
  return self->views[side];
}

gboolean ts_trees_are_free(TsTrees *self) {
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
  GtkOrientable *split = GTK_ORIENTABLE(adw_bin_get_child(ADW_BIN(self)));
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

static void on_row_selected(TsTrees *self, guint row, TsTableView *view) {
  g_signal_emit_by_name(self, "row-selected", row, view != self->views[0]);
}

static void on_loaded(TsTrees *self) {
  g_signal_emit_by_name(self, "loaded");
}

static GtkWidget *make_caption(PvaReport *report, guint side) {
  GtkWidget *caption = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
  gtk_box_append(GTK_BOX(caption),
                 g_object_new(GTK_TYPE_LABEL, "label", side ? "B" : "A", "valign", GTK_ALIGN_CENTER, "css-classes",
                              (const char *[]){"side-badge", side ? "b" : NULL, NULL}, NULL));
  gtk_box_append(GTK_BOX(caption), g_object_new(GTK_TYPE_LABEL, "label", pva_report_overview(report)->title,
                                                "ellipsize", PANGO_ELLIPSIZE_MIDDLE, NULL));
  return caption;
}

static void ts_trees_class_init(TsTreesClass *klass) {
  g_signal_new("row-selected", TS_TYPE_TREES, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 2, G_TYPE_UINT,
               G_TYPE_UINT);
  g_signal_new("loaded", TS_TYPE_TREES, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void ts_trees_init(TsTrees *self) {
}

TsTrees *ts_trees_new(TsSession *session) {
  TsTrees *self = g_object_new(TS_TYPE_TREES, NULL);
  guint n_reports = ts_session_count_reports(session);
  for (guint side = 0; side < n_reports; side++) {
    TsTableView *view = self->views[side] = ts_table_view_new();
    ts_table_view_hide_filter(view);
    ts_table_view_bind(view, ts_session_get_state(session),
                       n_reports == 1 ? "program.table"
                       : side         ? "program.table-b"
                                      : "program.table-a");
    g_signal_connect_swapped(view, "row-selected", G_CALLBACK(on_row_selected), self);
    g_signal_connect_swapped(view, "loaded", G_CALLBACK(on_loaded), self);
    if (n_reports == 2)
      ts_table_view_add_tool(view, self->captions[side] = make_caption(ts_session_get_report(session, side), side));
  }
  GtkWidget *first = GTK_WIDGET(self->views[0]);
  adw_bin_set_child(ADW_BIN(self),
                    n_reports == 2 ? ts_split_new(GTK_ORIENTATION_HORIZONTAL, first, GTK_WIDGET(self->views[1]), 0.44)
                                   : first);
  if (n_reports == 2)
    ts_bind(ts_session_get_state(session), adw_bin_get_child(ADW_BIN(self)), "program.trees-split");
  return self;
}
