#include "reports/program/detail-tabs.h"

#include "pva/analysis/program/matched-table.h"
#include "widgets/bindings.h"
#include "widgets/chart/plot-view.h"
#include "widgets/controls.h"
#include "widgets/facts-view.h"
#include "widgets/simple-widget.h"
#include "widgets/table/table-view.h"

struct _TsDetailTabs {
  AdwBin parent_instance;
  TsSession *session;
  const TsDetailTab *tabs;
  GtkNotebook *notebook; /* has a page for each tab, hidden or not */
  PvaQuestion *question;
};

static PvaQuestion *copy_question(TsDetailTabs *self) {
  PvaQuery queries[2] = {self->question->queries[0], self->question->queries[1]};
  queries[0].ipu_order = queries[1].ipu_order = ts_session_get_ipu_order(self->session);
  return pva_question_new(self->question->reports[0], &queries[0], self->question->reports[1], &queries[1]);
}

static void ask_all(TsDetailTabs *self) {
  for (int i = 0; self->question && self->tabs[i].title; i++) {
    const TsDetailTab *tab = &self->tabs[i];
    gpointer view = gtk_notebook_get_nth_page(self->notebook, i);
    if (tab->facts)
      ts_facts_view_ask(view, tab->facts, copy_question(self));
    else if (tab->plot)
      ts_plot_view_ask(view, tab->plot, copy_question(self));
    else
      ts_table_view_ask(view, tab->table, copy_question(self));
  }
}

void ts_detail_tabs_ask(TsDetailTabs *self, PvaQuestion *question) {
  g_clear_pointer(&self->question, pva_question_free);
  self->question = question;
  gtk_widget_set_visible(GTK_WIDGET(self), TRUE);
  ask_all(self);
}

static void show_tiles(TsPlotView *view, TsSession *session) {
  ts_plot_view_select(view, ts_session_get_tiles(session));
}

static gpointer make_view(TsSession *session, const TsDetailTab *tab, const char *key) {
  if (tab->facts) {
    TsFactsView *facts = ts_facts_view_new();
    ts_facts_view_set_asker(facts, pva_matched_table_ask_facts);
    return facts;
  }
  if (!tab->plot)
    return ts_table_view_new_bound(ts_session_get_state(session), key, tab->table_asker);
  TsPlotView *plot = ts_plot_view_new();
  ts_plot_view_set_asker(plot, tab->plot_asker);
  ts_chart_bind(ts_plot_view_get_chart(plot), ts_session_get_state(session), key, 0);
  g_signal_connect_swapped(plot, "selected", G_CALLBACK(ts_session_set_tiles), session);
  g_signal_connect_object(session, "tiles-changed", G_CALLBACK(show_tiles), plot, G_CONNECT_SWAPPED);
  show_tiles(plot, session);
  return plot;
}

static void clear(TsDetailTabs *self) {
  g_clear_pointer(&self->question, pva_question_free);
}

TS_DEFINE_WIDGET(TsDetailTabs, ts_detail_tabs, ADW_TYPE_BIN, clear)

TsDetailTabs *ts_detail_tabs_new(TsSession *session, const TsDetailTab *tabs, const char *key) {
  GtkNotebook *notebook = ts_tabs_new();
  TsDetailTabs *self = g_object_new(TS_TYPE_DETAIL_TABS, "child", notebook, "visible", FALSE, NULL);
  self->session = session;
  self->tabs = tabs;
  self->notebook = notebook;
  for (const TsDetailTab *tab = tabs; tab->title; tab++) {
    g_autofree char *tab_key = g_strdup_printf("%s-%d", key, (int)(tab - tabs));
    GtkWidget *view = make_view(session, tab, tab_key);
    gtk_widget_set_visible(view, ts_session_concerns(session, tab->concerns));
    ts_tabs_add(notebook, _(tab->title), view);
  }
  ts_bind_saved(ts_session_get_state(session), notebook, key);
  g_signal_connect_object(session, "ipu-order-changed", G_CALLBACK(ask_all), self, G_CONNECT_SWAPPED);
  return self;
}
