/* The Summary: headline figures, then sections that fold. A section's table is built when it is first opened. */
#include "pva/analysis/summary/executable.h"
#include "pva/analysis/summary/summary.h"
#include "pva/model/executable.h"
#include "reports/summary/headlines.h"
#include "reports/views.h"
#include "widgets/bindings.h"
#include "widgets/controls.h"
#include "widgets/facts-view.h"
#include "widgets/table/table-view.h"

#define MAX_TABLE_PIXELS 420

static const struct {
  const char *key;
  const char *table;
  gboolean starts_open;
} sections[] = {
    {"summary.modules", "modules", TRUE},
    {"summary.compilation", "compilation-options", TRUE},
    {"summary.entries", "cache-entries", TRUE},
    {"summary.tensors", "host-tensors", TRUE},
    {"summary.target", "target-options"},
    {"summary.execution", "execution-options"},
    {"summary.runs", "runs"},
    {"summary.framework", "framework"},
    {"summary.app", "app"},
    {"summary.properties", "properties"},
};
#define N_SECTIONS G_N_ELEMENTS(sections)

typedef struct {
  TsSession *session;
  TsFactsView *facts;
  GtkCheckButton *non_default;
  GtkCheckButton *only_differences;
  GtkExpander *expanders[N_SECTIONS];
} Page;

static const TsPageTable *table_of(guint section) {
  return ts_page_find_table(&ts_summary_page, sections[section].table);
}

static void update_section(Page *page, guint index) {
  GtkExpander *expander = page->expanders[index];
  if (!expander || !gtk_expander_get_expanded(expander))
    return;
  TsTableView *table = TS_TABLE_VIEW(gtk_expander_get_child(expander));
  if (!table) {
    table = ts_table_view_new_bound(ts_session_get_state(page->session), sections[index].key, table_of(index)->asker);
    gtk_expander_set_child(expander, GTK_WIDGET(table));
    ts_table_view_fit_height(table, MAX_TABLE_PIXELS);
  }
  PvaQuery query = table_of(index)->query;
  query.flags = gtk_check_button_get_active(page->non_default) ? PVA_SUMMARY_NON_DEFAULT : 0;
  ts_table_view_set_only_changes(table, gtk_check_button_get_active(page->only_differences));
  ts_table_view_ask(table, table_of(index)->func, ts_session_ask(page->session, &query));
}

static void update(Page *page) {
  ts_facts_view_set_only_differences(page->facts, gtk_check_button_get_active(page->only_differences));
  for (guint i = 0; i < N_SECTIONS; i++)
    update_section(page, i);
}

static void on_expanded(Page *page, GParamSpec *spec, GtkExpander *expander) {
  for (guint i = 0; i < N_SECTIONS; i++)
    if (page->expanders[i] == expander)
      update_section(page, i);
}

static GtkExpander *add_expander(GtkWidget *column, const char *title, gboolean is_open) {
  GtkWidget *label = ts_label_new(title, "heading", NULL);
  GtkExpander *expander = g_object_new(GTK_TYPE_EXPANDER, "label-widget", label, "expanded", is_open, "css-classes",
                                       (const char *[]){"summary-section", NULL}, NULL);
  gtk_box_append(GTK_BOX(column), GTK_WIDGET(expander));
  return expander;
}

static gboolean has_options(const PvaOverview *overview, PvaOptionKind kind) {
  for (guint i = 0; i < overview->options->len; i++)
    if (g_array_index(overview->options, PvaOption, i).kind == kind)
      return TRUE;
  return FALSE;
}

/* A section is listed if a report has something for it. Files that are absent are named among the facts. */
static gboolean has_content(TsSession *session, const TsPageTable *table) {
  for (guint side = 0; side < ts_session_count_reports(session); side++) {
    PvaReport *report = ts_session_get_report(session, side);
    const PvaOverview *overview = pva_report_overview(report);
    const PvaSourceFile *file = table->query.text ? pva_summary_file(report, table->query.text) : NULL;
    if (table->func == pva_summary_options   ? has_options(overview, table->query.mode)
        : table->func == pva_summary_runs    ? overview->runs->len > 0 || overview->runs_need_trace
        : table->func == pva_summary_modules ? overview->module != NULL
        : table->func == pva_summary_cache_entries || table->func == pva_summary_host_tensors
            ? pva_report_executable(report) != NULL
        : table->func == pva_summary_json ? file && file->json
                                          : overview->target_properties->len > 0)
      return TRUE;
  }
  return FALSE;
}

GtkWidget *ts_summary_view_new(TsSession *session) {
  TsViewState *state = ts_session_get_state(session);
  GtkWidget *widget = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
  GtkWidget *column = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
  gboolean is_comparison = ts_session_count_reports(session) == 2;
  Page *page = g_new0(Page, 1);
  GtkBox *tools;
  GtkWidget *toolbar = ts_toolbar_new(&tools);
  g_object_set_data_full(G_OBJECT(widget), "ts-page", page, g_free);
  page->session = session;
  page->facts = ts_facts_view_new_inline();
  page->non_default = ts_option_new(_("Only options that are not at their default"), TRUE, G_CALLBACK(update), page);
  page->only_differences = ts_option_new(_("Only what differs"), FALSE, G_CALLBACK(update), page);
  ts_box_append(tools, page->non_default, page->only_differences, NULL);
  gboolean lists_options = has_content(session, ts_page_find_table(&ts_summary_page, "compilation-options"));
  gtk_widget_set_visible(GTK_WIDGET(page->non_default), lists_options);
  gtk_widget_set_visible(GTK_WIDGET(page->only_differences), is_comparison);
  gtk_widget_set_visible(toolbar, is_comparison || lists_options);

  gtk_box_append(GTK_BOX(column), ts_headlines_new(session));
  GtkExpander *overview = add_expander(column, _("Overview"), TRUE);
  gtk_expander_set_child(overview, GTK_WIDGET(page->facts));
  ts_bind(state, overview, "summary.overview");
  for (guint i = 0; i < N_SECTIONS; i++) {
    if (!has_content(session, table_of(i)))
      continue;
    page->expanders[i] = add_expander(column, _(table_of(i)->title), sections[i].starts_open);
    ts_bind_saved(state, page->expanders[i], sections[i].key);
    g_signal_connect_swapped(page->expanders[i], "notify::expanded", G_CALLBACK(on_expanded), page);
  }
  ts_box_append(widget, toolbar, ts_page_scroller_new(session, column, "summary.scroll"), NULL);
  ts_facts_view_ask(page->facts, pva_summary_facts, ts_session_ask(session, NULL));
  ts_bind_saved(state, page->non_default, "summary.non-default");
  if (is_comparison)
    ts_bind_saved(state, page->only_differences, "summary.only-differences");
  update(page);
  return widget;
}
