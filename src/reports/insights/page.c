/* Insights: the verdict, what to change, where the time goes, and what is largest. With two reports it opens on what
 * changed, and each report's own insights are a choice away. */
#include "pva/analysis/insights/time-verdict.h"
#include "pva/analysis/insights/verdict.h"
#include "pva/analysis/plan/advice.h"
#include "reports/insights/sections.h"
#include "widgets/bindings.h"
#include "widgets/controls.h"

static PvaReport *report_of(gpointer question) {
  return ((PvaQuestion *)question)->reports[0];
}

static gpointer find_verdict(gpointer question, GCancellable *cancellable, GError **error) {
  return (gpointer)pva_report_verdict(report_of(question), error);
}

static void fill_verdict(GtkBox *box, TsReportSide shown, gconstpointer verdict) {
  gtk_box_append(box, ts_story_view_new(shown, &((const PvaVerdict *)verdict)->story, TRUE));
}

static gpointer find_advice(gpointer question, GCancellable *cancellable, GError **error) {
  return (gpointer)pva_report_advice(report_of(question), error);
}

static void fill_advice(GtkBox *box, TsReportSide shown, gconstpointer list) {
  gtk_box_append(box, ts_advice_view_new(shown, list));
}

static gpointer find_time(gpointer question, GCancellable *cancellable, GError **error) {
  return (gpointer)pva_report_time_verdict(report_of(question), error);
}

static void fill_time(GtkBox *box, TsReportSide shown, gconstpointer answer) {
  const PvaTimeVerdict *time = answer;
  gtk_box_append(box, ts_story_view_new(shown, &time->story, FALSE));
  if (time->advice.note)
    gtk_box_append(box, ts_advice_view_new(shown, &time->advice));
}

static void append_section(GtkBox *column, const TsSectionClass *klass, TsReportSide shown) {
  gtk_box_append(column, ts_section_new(klass, shown, ts_session_ask_side(shown.session, shown.side, NULL)));
}

static void append_insights(GtkBox *column, TsReportSide shown) {
  static const TsSectionClass verdict = TS_SECTION(find_verdict, NULL, fill_verdict);
  static const TsSectionClass advice = TS_SECTION(find_advice, NULL, fill_advice);
  static const TsSectionClass time = TS_SECTION(find_time, NULL, fill_time);
  append_section(column, &verdict, shown);
  if (pva_report_has(ts_session_get_report(shown.session, shown.side), PVA_HAS_MEMORY))
    append_section(column, &advice, shown);
  gtk_box_append(column, gtk_separator_new(GTK_ORIENTATION_HORIZONTAL));
  append_section(column, &time, shown);
  GtkWidget *rankings = ts_rankings_view_new(shown);
  if (rankings)
    ts_box_append(column, gtk_separator_new(GTK_ORIENTATION_HORIZONTAL), rankings, NULL);
}

static GtkWidget *make_column(TsSession *session, guint number, GtkBox **column) {
  g_autofree char *key = g_strdup_printf("insights.scroll-%u", number);
  *column = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 16, "margin-start", 20,
                         "margin-end", 20, "margin-top", 16, "margin-bottom", 20, NULL);
  return ts_page_scroller_new(session, *column, key);
}

GtkWidget *ts_insights_view_new(TsSession *session) {
  static const char *const titles[] = {N_("Insights on A"), N_("Insights on B")};
  GtkBox *column;
  GtkWidget *first = make_column(session, 0, &column);
  if (ts_session_count_reports(session) == 1) {
    append_insights(column, (TsReportSide){session, 0});
    return first;
  }
  GtkNotebook *tabs = ts_tabs_new();
  ts_changes_view_append(column, session);
  ts_tabs_add(tabs, _("From A to B"), first);
  for (guint side = 0; side < 2; side++) {
    ts_tabs_add(tabs, _(titles[side]), make_column(session, 1 + side, &column));
    append_insights(column, (TsReportSide){session, side});
  }
  ts_bind(ts_session_get_state(session), tabs, "insights.tab");
  return GTK_WIDGET(tabs);
}
