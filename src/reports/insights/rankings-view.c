/* The tables of what takes the most memory, for one of the worst tiles, an IPU or the whole model. */
#include "pva/analysis/insights/largest.h"
#include "reports/insights/sections.h"
#include "widgets/bindings.h"
#include "widgets/controls.h"
#include "widgets/table/table-view.h"

#define TABS_HEIGHT 400

typedef struct {
  TsSubject subject;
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
                    ts_session_ask_side(self->subject.session, self->subject.side, query));
}

static void on_scope_changed(Rankings *self) {
  for (guint n = 0; n < PVA_N_RANKINGS; n++)
    if (self->tables[n] && pva_rankings[n].is_scoped)
      ask(self, n);
}

/* A tab's table is built when the tab is first shown. */
static void on_tab_shown(AdwBin *tab, Rankings *self) {
  guint n = GPOINTER_TO_UINT(g_object_get_data(G_OBJECT(tab), "ts-ranking"));
  gtk_widget_set_sensitive(GTK_WIDGET(self->scope), pva_rankings[n].is_scoped);
  if (self->tables[n])
    return;
  g_autofree char *key = g_strdup_printf("insights.ranking-%u-%u", self->subject.side, n);
  self->tables[n] = ts_table_view_new_bound(ts_session_get_state(self->subject.session), key,
                                            self->subject.side ? ask_report_b : NULL);
  adw_bin_set_child(tab, GTK_WIDGET(self->tables[n]));
  ask(self, n);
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

static void fill(GtkBox *box, TsSubject subject, gconstpointer scopes) {
  PvaReport *report = ts_session_get_report(subject.session, subject.side);
  Rankings *self = g_new(Rankings, 1);
  *self = (Rankings){subject, scopes};
  self->scope = make_scope_choice(self, report);
  GtkNotebook *tabs = ts_tabs_new();
  g_object_set_data_full(G_OBJECT(tabs), "ts-rankings", self, g_free);
  g_object_set(tabs, "show-border", TRUE, "height-request", TABS_HEIGHT, NULL);

  for (guint n = 0; n < PVA_N_RANKINGS; n++) {
    if (!pva_ranking_applies(&pva_rankings[n], report))
      continue;
    GtkWidget *tab = adw_bin_new();
    g_object_set_data(G_OBJECT(tab), "ts-ranking", GUINT_TO_POINTER(n));
    g_signal_connect(tab, "map", G_CALLBACK(on_tab_shown), self);
    ts_tabs_add(tabs, _(pva_rankings[n].title), tab);
  }
  GtkWidget *title = ts_label_new(_("What takes the most memory"), "title-3", NULL);
  ts_bind(ts_session_get_state(subject.session), self->scope, "insights.scope-%u", subject.side);
  ts_bind(ts_session_get_state(subject.session), tabs, "insights.ranking-%u", subject.side);
  ts_box_append(box, ts_box_new(GTK_ORIENTATION_HORIZONTAL, 14, title, self->scope, NULL), tabs, NULL);
}

static gpointer list_scopes(gpointer question, GCancellable *cancellable, GError **error) {
  return pva_ranking_scopes(((PvaQuestion *)question)->reports[0], error);
}

GtkWidget *ts_rankings_view_new(TsSubject subject) {
  static const TsSectionClass klass = TS_SECTION(list_scopes, g_ptr_array_unref, fill);
  for (guint n = 0; n < PVA_N_RANKINGS; n++)
    if (pva_ranking_applies(&pva_rankings[n], ts_session_get_report(subject.session, subject.side)))
      return ts_section_new(&klass, subject, ts_session_ask_side(subject.session, subject.side, NULL));
  return NULL;
}
