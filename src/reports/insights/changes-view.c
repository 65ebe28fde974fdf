/* What Changed: an account of each figure, the options that differ, and the differential flame graph. */
#include "pva/analysis/insights/changes.h"
#include "reports/insights/sections.h"
#include "widgets/bindings.h"
#include "widgets/chart/chart.h"
#include "widgets/paint/trace/totals-painter.h"
#include "widgets/style.h"
#include "widgets/table/table-view.h"

#define MAX_TABLE_PIXELS 380
#define MAX_FLAME_EMS 22

static void add_table(GtkBox *box, TsReportSide shown, guint number, const char *title, const PvaTable *table) {
  g_autofree char *key = g_strdup_printf("insights.changes-%u", number);
  TsTableView *view = ts_table_view_new_bound(ts_session_get_state(shown.session), key, NULL);
  GtkWidget *expander = g_object_new(GTK_TYPE_EXPANDER, "label", title, "vexpand", FALSE, "child", view, NULL);
  ts_table_view_fit_height(view, MAX_TABLE_PIXELS);
  ts_table_view_show(view, table);
  ts_bind(ts_session_get_state(shown.session), expander, "%s.expanded", key);
  gtk_box_append(box, expander);
}

static void fill_accounts(GtkBox *box, TsReportSide shown, gconstpointer answer) {
  const PvaChanges *changes = answer;
  guint n_options = changes->options->n_rows;
  gtk_box_append(box, ts_story_view_new(shown, &changes->overall, TRUE));
  if (n_options > 0) {
    g_autofree char *title =
        g_strdup_printf(ngettext("%u option that differs", "All %u options that differ", n_options), n_options);
    add_table(box, shown, 0, title, changes->options);
  }
  for (guint kind = 0; kind < PVA_N_ACCOUNTS; kind++) {
    const PvaAccount *account = &changes->accounts[kind];
    if (!account->applies)
      continue;
    gtk_box_append(box, gtk_separator_new(GTK_ORIENTATION_HORIZONTAL));
    gtk_box_append(box, ts_story_view_new(shown, &account->story, FALSE));
    if (!account->table || account->table->n_rows == 0)
      continue;
    guint n_rows = account->table->n_rows;
    g_autofree char *title = g_strdup_printf(ngettext("%s change, as a table", "All %s changes, as a table", n_rows),
                                             pva_exact(PVA_UNIT_COUNT, n_rows).text);
    add_table(box, shown, 1 + kind, title, account->table);
  }
}

static gpointer find_changes(gpointer data, GCancellable *cancellable, GError **error) {
  const PvaQuestion *question = data;
  return pva_changes_new(question->reports[0], question->reports[1], cancellable, error);
}

static void select_node(TsViewport *viewport, guint32 node) {
  ((TsTotalsPainter *)ts_viewport_get_painter(viewport))->selection = node;
  ts_viewport_redraw(viewport, FALSE);
}

static void on_flame_picked(TsViewport *viewport, const TsHit *hit, guint flags) {
  select_node(viewport, hit ? hit->index : PVA_NONE);
  if (hit && flags & TS_PICK_DOUBLE)
    ts_viewport_set_view(viewport,
                         ts_totals_painter_bounds((TsTotalsPainter *)ts_viewport_get_painter(viewport), hit->index));
}

static void on_flame_stepped(TsViewport *viewport, int dx, int dy, guint flags) {
  select_node(viewport, ts_totals_painter_neighbour((TsTotalsPainter *)ts_viewport_get_painter(viewport), dx, dy));
}

/* The answer is an array of one painter, so that the chart can take it out. */
static gpointer make_flame(gpointer data, GCancellable *cancellable, GError **error) {
  const PvaQuestion *question = data;
  g_autoptr(PvaQuestion) runs = pva_ask_about_paired_runs(question->reports[0], question->reports[1]);
  PvaTotals *totals = pva_totals_new(runs, cancellable, error);
  if (!totals)
    return NULL;
  GPtrArray *holder = g_ptr_array_new_with_free_func((GDestroyNotify)ts_painter_free);
  g_ptr_array_add(holder, ts_totals_painter_new(totals));
  return holder;
}

static void fill_flame(GtkBox *box, TsReportSide shown, gconstpointer holder) {
  TsChart *chart = ts_chart_new();
  TsPainter *painter = g_ptr_array_steal_index((GPtrArray *)holder, 0);
  double ems = painter->extent.y1 + painter->margins.top + painter->margins.bottom + 1;
  ts_chart_set_painter(chart, painter);
  ts_chart_bind(chart, ts_session_get_state(shown.session), "insights.flame", 0);
  gtk_widget_set_size_request(GTK_WIDGET(ts_chart_get_viewport(chart)), -1,
                              MIN(ems, MAX_FLAME_EMS) * ts_widget_theme(GTK_WIDGET(box)).em);
  g_signal_connect(ts_chart_get_viewport(chart), "picked", G_CALLBACK(on_flame_picked), NULL);
  g_signal_connect(ts_chart_get_viewport(chart), "stepped", G_CALLBACK(on_flame_stepped), NULL);
  gtk_box_append(box, ts_prose_new(_("Time by name, summed over all lanes and coloured by its change"), "title-4"));
  gtk_box_append(box, GTK_WIDGET(chart));
}

void ts_changes_view_append(GtkBox *column, TsSession *session) {
  static const TsSectionClass accounts = TS_SECTION(find_changes, pva_changes_free, fill_accounts);
  static const TsSectionClass flame = TS_SECTION(make_flame, g_ptr_array_unref, fill_flame);
  TsReportSide both = {session, 0};
  gtk_box_append(column, ts_section_new(&accounts, both, ts_session_ask(session, NULL)));
  if (pva_report_has(ts_session_get_report(session, 0), PVA_HAS_TRACE) &&
      pva_report_has(ts_session_get_report(session, 1), PVA_HAS_TRACE))
    gtk_box_append(column, ts_section_new(&flame, both, ts_session_ask(session, NULL)));
}
