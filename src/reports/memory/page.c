/* The Memory page: bytes per tile, IPU or device above, and the tabs for the selection below. */
#include "pva/analysis/memory/item-details.h"
#include "pva/analysis/memory/usage.h"
#include "pva/analysis/memory/variable-spread.h"
#include "pva/base/loader.h"
#include "reports/ipu-order.h"
#include "reports/memory/compared-plot.h"
#include "reports/memory/tabs.h"
#include "reports/memory/tile-chooser.h"
#include "reports/views.h"
#include "widgets/bindings.h"
#include "widgets/controls.h"
#include "widgets/simple-widget.h"

#define NAME "memory"

enum { VIEW_TILES, VIEW_DEVICES, VIEW_PHYSICAL };

#define TS_TYPE_MEMORY_VIEW (ts_memory_view_get_type())
G_DECLARE_FINAL_TYPE(TsMemoryView, ts_memory_view, TS, MEMORY_VIEW, GtkBox)

struct _TsMemoryView {
  GtkBox parent_instance;
  TsSession *session;
  GtkWidget *toolbar;
  GtkDropDown *view, *breakdown, *comparison;
  GtkCheckButton *with_gaps, *to_capacity;
  TsTileChooser *chooser;
  TsComparedPlot *plot;
  TsMemoryTabs *tabs;
  gboolean shows_spread;
  PvaSlot revealing;
};

static gboolean is_by_device(TsMemoryView *self) {
  return gtk_drop_down_get_selected(self->view) == VIEW_DEVICES;
}

/* Only an IPU's memory has regions. */
static gboolean has_regions(TsMemoryView *self) {
  return ts_session_wider_target(self->session)->device.kind == PVA_DEVICE_IPU;
}

static PvaQuery chart_query(TsMemoryView *self) {
  PvaQuery query = {.mode = gtk_drop_down_get_selected(self->breakdown),
                    .ipu_order = ts_session_get_ipu_order(self->session)};
  if (!has_regions(self) && query.mode >= PVA_BREAKDOWN_REGION)
    query.mode++;
  query.flags |= is_by_device(self) ? PVA_USAGE_BY_DEVICE : 0;
  query.flags |= gtk_drop_down_get_selected(self->view) == VIEW_PHYSICAL ? PVA_USAGE_PHYSICAL_ORDER : 0;
  query.flags |= gtk_check_button_get_active(self->with_gaps) ? 0 : PVA_USAGE_WITHOUT_GAPS;
  if (ts_session_count_reports(self->session) == 2 &&
      gtk_drop_down_get_selected(self->comparison) != PVA_COMPARE_SIDE_BY_SIDE)
    query.flags |= PVA_USAGE_ONE_SERIES;
  return query;
}

static void update_chart(TsMemoryView *self) {
  PvaQuery query = chart_query(self);
  PvaQuestion *spread = ts_memory_tabs_ask_spread(self->tabs, &query);
  self->shows_spread = spread != NULL;
  gtk_widget_set_sensitive(GTK_WIDGET(self->breakdown), !spread);
  gtk_widget_set_sensitive(GTK_WIDGET(self->with_gaps), !spread);
  ts_compared_plot_ask(self->plot, gtk_drop_down_get_selected(self->comparison),
                       spread ? pva_spread_plot : pva_usage_plot,
                       spread ? spread : ts_session_ask(self->session, &query));
}

static void on_spread_changed(TsMemoryView *self) {
  g_autoptr(PvaQuestion) spread = ts_memory_tabs_ask_spread(self->tabs, NULL);
  if (spread || self->shows_spread)
    update_chart(self);
}

static PvaIdSet *list_selected(TsMemoryView *self) {
  return is_by_device(self) ? ts_session_list_devices(self->session)
                            : pva_id_set_ref(ts_session_get_tiles(self->session));
}

static void report_selection(TsMemoryView *self) {
  g_autoptr(PvaIdSet) ids = list_selected(self);
  PvaLink link = ts_memory_tabs_get_subject(self->tabs);
  if (link.kind == PVA_LINK_NONE && pva_id_set_count(ids) == 1)
    link = (PvaLink){is_by_device(self) ? PVA_LINK_DEVICE : PVA_LINK_TILE, 0, pva_id_set_nth(ids, 0), PVA_NONE};
  ts_session_set_selection(self->session, NAME, link);
}

static void update_selection(TsMemoryView *self) {
  g_autoptr(PvaIdSet) ids = list_selected(self);
  if (pva_id_set_count(ids) == 0)
    return;
  ts_compared_plot_select(self->plot, ids, ids);
  ts_memory_tabs_set_scope(self->tabs, is_by_device(self) ? PVA_QUERY(.devices = ids, .flags = PVA_USAGE_BY_DEVICE)
                                                          : PVA_QUERY(.tiles = ids));
  report_selection(self);
}

/* The chart is asked for last, since the newest question is answered first. */
static void update_view(TsMemoryView *self) {
  ts_tile_chooser_set_by_device(self->chooser, is_by_device(self));
  update_selection(self);
  update_chart(self);
}

static void on_selected(TsMemoryView *self, const PvaIdSet *ids) {
  (is_by_device(self) ? ts_session_select_devices : ts_session_set_tiles)(self->session, ids);
}

/* A chart of one device would be one bar, so there the tabs have the page to themselves. */
static void update_layout(TsMemoryView *self) {
  gboolean has_chart =
      !ts_session_is_page_maximized(self->session) &&
      (ts_session_concerns(self->session, PVA_HAS_TILES) || ts_session_wider_target(self->session)->n_tiles > 1);
  gtk_widget_set_visible(self->toolbar, has_chart);
  gtk_widget_set_visible(GTK_WIDGET(self->plot), has_chart);
}

static void set_by_device(TsMemoryView *self, gboolean by_device) {
  if (by_device != is_by_device(self) && gtk_widget_get_visible(GTK_WIDGET(self->view)))
    gtk_drop_down_set_selected(self->view, by_device ? VIEW_DEVICES : VIEW_TILES);
}

static gpointer locate_subject(gpointer data, GCancellable *cancellable, GError **error) {
  PvaQuestion *question = data;
  PvaLink link = question->queries[0].subject;
  return pva_subject_locate(question->reports[0], &link, error) ? g_memdup2(&link, sizeof link) : NULL;
}

static void show_subject(gpointer receiver, gpointer question, gpointer answer, const GError *error) {
  TsMemoryView *self = receiver;
  g_autofree PvaLink *link = answer;
  if (!link) {
    ts_session_show_message(self->session, error->message);
    return;
  }
  set_by_device(self, FALSE);
  ts_session_select_tiles_of(self->session, *link);
  ts_memory_tabs_reveal(self->tabs, *link);
  report_selection(self);
}

static void on_reveal(TsMemoryView *self, const PvaLink *link) {
  static const PvaJob job = {locate_subject, show_subject, (GDestroyNotify)pva_question_free, g_free};
  pva_slot_drop(&self->revealing);
  if (link->kind != PVA_LINK_TILE && link->kind != PVA_LINK_DEVICE) {
    pva_ask(&self->revealing, &job, ts_session_ask_side(self->session, link->side, PVA_QUERY(.subject = *link)), self);
    return;
  }
  ts_memory_tabs_reveal(self->tabs, PVA_NO_LINK);
  set_by_device(self, link->kind == PVA_LINK_DEVICE);
  ts_session_select_tiles_of(self->session, *link);
}

static void make_toolbar(TsMemoryView *self) {
  const PvaTarget *target = ts_session_wider_target(self->session);
  const char *views[] = {_("Per tile"), _("Per IPU"), pva_target_has_layout(target) ? _("Physical order") : NULL, NULL};
  const char *with_regions[] = {_("Total"), _("By region"), _("By category"), _("By liveness"), NULL};
  const char *without_regions[] = {_("Total"), _("By category"), _("By liveness"), NULL};
  GtkBox *tools;
  self->toolbar = ts_toolbar_new(&tools);
  self->view = ts_choice_new(_("View"), views, G_CALLBACK(update_view), self);
  self->breakdown =
      ts_choice_new(_("Breakdown"), has_regions(self) ? with_regions : without_regions, G_CALLBACK(update_chart), self);
  self->comparison = ts_compare_choice_new(self->session, G_CALLBACK(update_chart), self);
  self->with_gaps = ts_option_new(_("Gaps"), TRUE, G_CALLBACK(update_chart), self);
  self->to_capacity = ts_compared_plot_make_capacity_option(self->plot, target);
  self->chooser = ts_tile_chooser_new(self->session);
  gtk_widget_set_visible(GTK_WIDGET(self->view), ts_session_concerns(self->session, PVA_HAS_TILES));
  ts_box_append(tools, self->chooser, self->view, self->breakdown, self->comparison, self->with_gaps, self->to_capacity,
                ts_ipu_order_new(self->session), NULL);
}

static void bind_controls(TsMemoryView *self, GtkWidget *split) {
  TsViewState *state = ts_session_get_state(self->session);
  ts_compared_plot_bind(self->plot, state, "memory.chart");
  ts_bind_saved(state, self->comparison, "memory.comparison");
  ts_bind_saved(state, self->with_gaps, "memory.gaps");
  /* The saved values are those of an IPU's controls. */
  if (!has_regions(self)) {
    gtk_drop_down_set_selected(self->breakdown, ts_session_count_reports(self->session) == 1);
    ts_bind(state, self->breakdown, "memory.device-breakdown");
    ts_bind(state, self->to_capacity, "memory.device-up-to-capacity");
    ts_bind(state, split, "memory.device-split");
    return;
  }
  ts_bind_saved(state, split, "memory.split");
  ts_bind_saved(state, self->view, "memory.view");
  ts_bind_saved(state, self->to_capacity, "memory.up-to-capacity");
  if (ts_session_has(self->session, PVA_HAS_CATEGORIES))
    ts_bind_saved(state, self->breakdown, "memory.breakdown");
}

static void clear(TsMemoryView *self) {
  pva_slot_drop(&self->revealing);
}

TS_DEFINE_WIDGET(TsMemoryView, ts_memory_view, GTK_TYPE_BOX, clear)

GtkWidget *ts_memory_view_new(TsSession *session) {
  TsMemoryView *self = g_object_new(TS_TYPE_MEMORY_VIEW, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
  self->session = session;
  self->plot = ts_compared_plot_new(pva_ask_overlaid, pva_ask_difference, TRUE);
  self->tabs = ts_memory_tabs_new(session);
  make_toolbar(self);
  GtkWidget *split = ts_split_new(GTK_ORIENTATION_VERTICAL, GTK_WIDGET(self->plot), GTK_WIDGET(self->tabs),
                                  ts_session_concerns(session, PVA_HAS_TILES) ? 0.45 : 0.34);
  ts_box_append(self, self->toolbar, split, NULL);
  g_signal_connect_swapped(self->plot, "selected", G_CALLBACK(on_selected), self);
  g_signal_connect_swapped(self->tabs, "subject-changed", G_CALLBACK(report_selection), self);
  g_signal_connect_swapped(self->tabs, "spread-changed", G_CALLBACK(on_spread_changed), self);
  g_signal_connect_object(session, "tiles-changed", G_CALLBACK(update_selection), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(session, "ipu-order-changed", G_CALLBACK(update_chart), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(session, "page-maximized", G_CALLBACK(update_layout), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(session, "reveal::" NAME, G_CALLBACK(on_reveal), self, G_CONNECT_SWAPPED);
  bind_controls(self, split);
  update_layout(self);
  update_view(self);
  return GTK_WIDGET(self);
}
