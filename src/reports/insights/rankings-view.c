/* The tables of what takes the most memory, for one of the worst tiles, an IPU or the whole model. */
#include "pva/analysis/insights/largest.h"
#include "reports/insights/sections.h"
#include "widgets/bindings.h"
#include "widgets/controls.h"
#include "widgets/table/table-view.h"

#define TABS_HEIGHT 400

typedef struct {
  TsReportSide shown;
  const GPtrArray *scopes; /* PvaIdSet; the section keeps it */
  GtkDropDown *scope;
  TsTableView *tables[PVA_N_RANKINGS];
} Rankings;

static PvaTable *ask_report_b(const PvaQuestion *question, PvaTableFunc func, GCancellable *cancellable,
                              GError **error) {
  PvaTable *table = pva_question_table(question, func, cancellable, error);
  for (guint row = 0; table && row < table->n_rows; row++)
    table->rows[row].link.side = 1;
  return table;
}

static void ask(Rankings *self, guint n) {
  const PvaQuery *query = PVA_QUERY(.tiles = self->scopes->pdata[gtk_drop_down_get_selected(self->scope)]);
  ts_table_view_ask(self->tables[n], pva_rankings[n].func,
                    ts_session_ask_side(self->shown.session, self->shown.side, query));
}

static void on_scope_changed(Rankings *self) {
  for (guint n = 0; n < PVA_N_RANKINGS; n++)
    if (self->tables[n] && pva_rankings[n].is_scoped)
      ask(self, n);
}

static void on_table_shown(Rankings *self, TsTableView *table) {
  for (guint n = 0; n < PVA_N_RANKINGS; n++)
    if (self->tables[n] == table)
      gtk_widget_set_sensitive(GTK_WIDGET(self->scope), pva_rankings[n].is_scoped);
}

static GtkDropDown *make_scope_choice(Rankings *self, PvaReport *report) {
  g_autoptr(GPtrArray) titles = g_ptr_array_new_null_terminated(self->scopes->len, g_free, TRUE);
  for (guint i = 0; i < self->scopes->len; i++)
    g_ptr_array_add(titles, pva_ranking_scope_title(report, self->scopes->pdata[i]));
  GtkDropDown *choice =
      ts_choice_new(_("Where to look"), (const char *const *)titles->pdata, G_CALLBACK(on_scope_changed), self);
  gtk_widget_set_visible(GTK_WIDGET(choice), self->scopes->len > 1);
  return choice;
}

static void fill(GtkBox *box, TsReportSide shown, gconstpointer scopes) {
  PvaReport *report = ts_session_get_report(shown.session, shown.side);
  Rankings *self = g_new(Rankings, 1);
  *self = (Rankings){shown, scopes};
  self->scope = make_scope_choice(self, report);
  GtkNotebook *tabs = ts_tabs_new();
  g_object_set_data_full(G_OBJECT(tabs), "ts-rankings", self, g_free);
  g_object_set(tabs, "show-border", TRUE, "height-request", TABS_HEIGHT, NULL);

  for (guint n = 0; n < PVA_N_RANKINGS; n++) {
    if (!pva_ranking_applies(&pva_rankings[n], report))
      continue;
    g_autofree char *key = g_strdup_printf("insights.ranking-%u-%u", shown.side, n);
    self->tables[n] =
        ts_table_view_new_bound(ts_session_get_state(shown.session), key, shown.side ? ask_report_b : NULL);
    g_signal_connect_swapped(self->tables[n], "map", G_CALLBACK(on_table_shown), self);
    ts_tabs_add(tabs, _(pva_rankings[n].title), self->tables[n]);
    ask(self, n);
  }
  GtkWidget *title = ts_label_new(_("What takes the most memory"), "title-3", NULL);
  ts_bind(ts_session_get_state(shown.session), self->scope, "insights.scope-%u", shown.side);
  ts_bind(ts_session_get_state(shown.session), tabs, "insights.ranking-%u", shown.side);
  ts_box_append(box, ts_box_new(GTK_ORIENTATION_HORIZONTAL, 14, title, self->scope, NULL), tabs, NULL);
}

static gpointer list_scopes(gpointer question, GCancellable *cancellable, GError **error) {
  return pva_ranking_scopes(((PvaQuestion *)question)->reports[0], error);
}

GtkWidget *ts_rankings_view_new(TsReportSide shown) {
  static const TsSectionClass klass = TS_SECTION(list_scopes, g_ptr_array_unref, fill);
  for (guint n = 0; n < PVA_N_RANKINGS; n++)
    if (pva_ranking_applies(&pva_rankings[n], ts_session_get_report(shown.session, shown.side)))
      return ts_section_new(&klass, shown, ts_session_ask_side(shown.session, shown.side, NULL));
  return NULL;
}
