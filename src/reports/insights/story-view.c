/* A headline, with the findings beside the chart of its shares. */
#include <math.h>

#include "reports/insights/sections.h"
#include "widgets/chart/chart.h"
#include "widgets/column-box.h"
#include "widgets/links.h"
#include "widgets/paint/insights/story-painter.h"
#include "widgets/style.h"

#define COLUMN_EMS 29

static TsStoryPainter *painter_of(TsViewport *viewport) {
  return (TsStoryPainter *)ts_viewport_get_painter(viewport);
}

static void on_picked(TsViewport *viewport, const TsHit *hit, guint flags) {
  GtkGestureSingle *click = g_object_get_data(G_OBJECT(viewport), "ts-click");
  if (hit && (!click || gtk_gesture_single_get_current_button(click) != GDK_BUTTON_SECONDARY))
    ts_link_follow(GTK_WIDGET(viewport), hit->link);
}

static void on_stepped(TsViewport *viewport, int dx, int dy, guint flags) {
  TsStoryPainter *painter = painter_of(viewport);
  int row = painter->selection == PVA_NONE ? 0 : (int)painter->selection + dx + dy;
  painter->selection = CLAMP(row, 0, (int)painter->story.shares->len - 1);
  ts_viewport_redraw(viewport, FALSE);
}

static gboolean follow_selection(GtkWidget *viewport, GVariant *arguments, gpointer data) {
  TsStoryPainter *painter = painter_of(TS_VIEWPORT(viewport));
  if (painter->selection != PVA_NONE)
    ts_link_follow(viewport, pva_story_share(&painter->story, painter->selection)->link);
  return TRUE;
}

/* There is nothing to zoom, so the wheel is left to scroll the page. */
static void adapt_input(GtkWidget *viewport) {
  g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(viewport);
  for (guint i = 0; i < g_list_model_get_n_items(controllers); i++) {
    g_autoptr(GtkEventController) controller = g_list_model_get_item(controllers, i);
    if (GTK_IS_EVENT_CONTROLLER_SCROLL(controller) || GTK_IS_GESTURE_DRAG(controller))
      gtk_event_controller_set_propagation_phase(controller, GTK_PHASE_NONE);
    if (GTK_IS_GESTURE_CLICK(controller))
      g_object_set_data(G_OBJECT(viewport), "ts-click", controller);
  }
  ts_add_shortcut(viewport, "Return|KP_Enter", follow_selection, NULL);
  g_signal_connect(viewport, "picked", G_CALLBACK(on_picked), NULL);
  g_signal_connect(viewport, "stepped", G_CALLBACK(on_stepped), NULL);
}

static void fit_height(GtkWidget *viewport) {
  gtk_widget_set_size_request(viewport, -1,
                              ceil(painter_of(TS_VIEWPORT(viewport))->base.extent.y1 * ts_widget_theme(viewport).em));
}

static void describe(GtkWidget *viewport, const PvaStory *story) {
  g_autoptr(GString) text = g_string_new(story->caption);
  for (guint i = 0; i < story->shares->len; i++) {
    const PvaShare *share = pva_story_share(story, i);
    g_string_append_printf(text, "\n%s: %s", share->name,
                           (story->is_change ? pva_short_signed : pva_short)(story->unit, share->value).text);
  }
  g_string_append_printf(text, "\n%s", _("The arrow keys select a row, and Enter shows it."));
  gtk_accessible_update_property(GTK_ACCESSIBLE(viewport), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text->str, -1);
}

static GtkWidget *make_chart(const PvaStory *story, guint side) {
  TsChart *chart = ts_chart_new();
  GtkWidget *viewport = GTK_WIDGET(ts_chart_get_viewport(chart));
  ts_chart_set_painter(chart, &ts_story_painter_new(story, side, FALSE)->base);
  ts_chart_set_decorations(chart, FALSE, FALSE);
  adapt_input(viewport);
  describe(viewport, story);
  fit_height(viewport);
  g_signal_connect_object(gtk_widget_get_settings(viewport), "notify", G_CALLBACK(fit_height), viewport,
                          G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  return GTK_WIDGET(chart);
}

GtkWidget *ts_story_view_new(TsReportSide shown, const PvaStory *story, gboolean is_lead) {
  GtkWidget *columns = g_object_new(TS_TYPE_COLUMN_BOX, NULL);
  GtkWidget *findings = gtk_box_new(GTK_ORIENTATION_VERTICAL, 8);
  ts_column_box_set_width(TS_COLUMN_BOX(columns), COLUMN_EMS);
  for (guint i = 0; i < story->findings->len; i++) {
    const PvaFinding *finding = pva_story_finding(story, i);
    gtk_box_append(GTK_BOX(findings), ts_linked_prose_new(shown, finding->text, finding->link, NULL));
  }
  gtk_widget_set_parent(findings, columns);
  if (story->shares->len > 0)
    gtk_widget_set_parent(make_chart(story, shown.side), columns);
  GtkWidget *headline = ts_prose_new(story->headline, is_lead ? "title-2" : "title-3");
  if (story->tone != PVA_TONE_NEUTRAL)
    gtk_widget_add_css_class(headline, story->tone == PVA_TONE_GOOD ? "success" : "error");
  GtkWidget *box = ts_box_new(GTK_ORIENTATION_VERTICAL, 10, headline, columns, NULL);
  gtk_widget_set_vexpand(box, FALSE);
  return box;
}
