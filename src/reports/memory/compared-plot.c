#include "reports/memory/compared-plot.h"

#include "widgets/controls.h"
#include "widgets/simple-widget.h"

struct _TsComparedPlot {
  GtkBox parent_instance;
  TsPlotView *views[2];
  PvaPlotAsker overlaid;
  PvaPlotAsker difference;
  gboolean shares_zoom;
};

GtkDropDown *ts_compare_choice_new(TsSession *session, GCallback changed, gpointer data) {
  GtkDropDown *choice = ts_choice_new(
      _("Comparison"), (const char *[]){_("Overlaid"), _("Side by side"), _("Difference"), NULL}, changed, data);
  gtk_widget_set_visible(GTK_WIDGET(choice), ts_session_count_reports(session) == 2);
  return choice;
}

static TsViewport *viewport_of(TsComparedPlot *self, guint side) {
  return ts_chart_get_viewport(ts_plot_view_get_chart(self->views[side]));
}

void ts_compared_plot_ask(TsComparedPlot *self, PvaCompareMode mode, PvaPlotFunc func, PvaQuestion *question) {
  gboolean is_split = question->n_sides == 2 && mode == PVA_COMPARE_SIDE_BY_SIDE;
  gtk_widget_set_visible(GTK_WIDGET(self->views[1]), is_split);
  if (self->shares_zoom)
    ts_viewport_set_zoom(viewport_of(self, 1), is_split ? ts_viewport_get_zoom(viewport_of(self, 0)) : NULL);
  if (is_split)
    ts_plot_view_ask(self->views[1], func, pva_question_copy(question));
  ts_plot_view_set_asker(self->views[0], is_split                         ? pva_ask_side_a
                                         : mode == PVA_COMPARE_DIFFERENCE ? self->difference
                                                                          : self->overlaid);
  ts_plot_view_ask(self->views[0], func, question);
}

void ts_compared_plot_bind(TsComparedPlot *self, TsViewState *state, const char *key) {
  for (guint side = 0; side < 2; side++)
    ts_chart_bind(ts_plot_view_get_chart(self->views[side]), state, key, side);
}

void ts_compared_plot_select(TsComparedPlot *self, const PvaIdSet *ids, const PvaIdSet *ids_b) {
  ts_plot_view_select(self->views[1], ids_b);
  ts_plot_view_select(self->views[0], ids);
}

static void on_capacity_toggled(TsComparedPlot *self, GtkCheckButton *option) {
  for (guint side = 0; side < 2; side++)
    ts_plot_view_set_scale_to_limits(self->views[side], gtk_check_button_get_active(option));
}

GtkCheckButton *ts_compared_plot_make_capacity_option(TsComparedPlot *self, const PvaTarget *target) {
  GtkCheckButton *option = ts_option_new(_("Up to capacity"), FALSE, G_CALLBACK(on_capacity_toggled), self);
  gtk_widget_set_visible(GTK_WIDGET(option), pva_target_bytes_per_tile(target) != PVA_MISSING);
  return option;
}

static void on_selected(TsComparedPlot *self, const PvaIdSet *ids, TsPlotView *view) {
  g_signal_emit_by_name(self, "selected", ids, view == self->views[1]);
}

TS_DEFINE_WIDGET(TsComparedPlot, ts_compared_plot, GTK_TYPE_BOX, NULL, {"selected", {G_TYPE_POINTER, G_TYPE_UINT}})

TsComparedPlot *ts_compared_plot_new(PvaPlotAsker overlaid, PvaPlotAsker difference, gboolean shares_zoom) {
  TsComparedPlot *self = g_object_new(TS_TYPE_COMPARED_PLOT, "homogeneous", TRUE, NULL);
  for (guint side = 0; side < 2; side++) {
    self->views[side] = ts_plot_view_new();
    g_signal_connect_swapped(self->views[side], "selected", G_CALLBACK(on_selected), self);
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->views[side]));
  }
  ts_plot_view_set_asker(self->views[1], pva_ask_side_b);
  self->overlaid = overlaid;
  self->difference = difference;
  self->shares_zoom = shares_zoom;
  return self;
}
