#include "reports/memory/tabs.h"

#include "pva/analysis/memory/compare.h"
#include "pva/analysis/memory/item-details.h"
#include "pva/analysis/memory/numbered-rows.h"
#include "pva/analysis/memory/variable-tables.h"
#include "reports/memory/address-map.h"
#include "reports/memory/tile-chooser.h"
#include "reports/memory/variable-picker.h"
#include "widgets/bindings.h"
#include "widgets/controls.h"
#include "widgets/facts-view.h"
#include "widgets/simple-widget.h"
#include "widgets/style.h"

#define CODE_FEATURES (PVA_HAS_VERTICES | PVA_HAS_PROGRAMS)

enum { DETAILS, VARIABLES, ADDRESS_MAP, SPREAD, COMPUTE_SETS, VERTICES, EXCHANGES, TOTALS, N_TABS };

static const struct {
  const char *key; /* in the view state */
  const char *table;
  const char *title; /* NULL for the table's */
  PvaLinkKind lists;
  guint needs; /* PvaFeature */
} kinds[N_TABS] = {
    [DETAILS] = {"memory.details", "details", NULL, PVA_LINK_CATEGORY},
    [VARIABLES] = {"memory.variables", "variables", NULL, PVA_LINK_VARIABLE},
    [ADDRESS_MAP] = {.title = N_("Address Map")},
    [SPREAD] = {NULL, NULL, N_("Across Tiles"), PVA_LINK_NONE, PVA_HAS_TILES},
    [COMPUTE_SETS] = {"memory.compute-sets", "compute-sets", NULL, PVA_LINK_COMPUTE_SET, CODE_FEATURES},
    [VERTICES] = {"memory.vertices", "vertices", NULL, PVA_LINK_VERTEX_TYPE, CODE_FEATURES},
    [EXCHANGES] = {"memory.exchanges", "exchanges", NULL, PVA_LINK_PROGRAM, CODE_FEATURES},
    [TOTALS] = {"memory.totals", "tiles", N_("Totals"), PVA_LINK_NONE, PVA_HAS_TILES},
};

struct _TsMemoryTabs {
  AdwBin parent_instance;
  TsSession *session;
  PvaQuery scope;
  PvaLink subject;
  GtkNotebook *notebook;
  GtkWidget *children[N_TABS]; /* NULL for a tab that the reports have no use for */
  GtkToggleButton *fills_window;
  TsFactsView *facts;
  TsTableView *interference;
};

static const TsPageTable *table_of(guint tab) {
  return ts_page_find_table(&ts_memory_page, kinds[tab].table);
}

static gboolean is_open(TsMemoryTabs *self, guint tab) {
  return self->children[tab] &&
         self->children[tab] ==
             gtk_notebook_get_nth_page(self->notebook, gtk_notebook_get_current_page(self->notebook));
}

static void open_tab(TsMemoryTabs *self, guint tab) {
  ts_tabs_open(self->notebook, gtk_notebook_page_num(self->notebook, self->children[tab]));
}

PvaLink ts_memory_tabs_get_subject(TsMemoryTabs *self) {
  return self->subject;
}

PvaQuestion *ts_memory_tabs_ask_spread(TsMemoryTabs *self, const PvaQuery *query) {
  return is_open(self, SPREAD) ? ts_variable_picker_ask(TS_VARIABLE_PICKER(self->children[SPREAD]), query) : NULL;
}

static void set_subject(TsMemoryTabs *self, PvaLink subject) {
  PvaQuery query = {self->scope.tiles, self->scope.devices, .subject = subject};
  self->subject = subject;
  ts_facts_view_ask(self->facts, pva_subject_facts, ts_session_ask(self->session, &query));
  ts_address_map_ask(TS_ADDRESS_MAP(self->children[ADDRESS_MAP]), &query);
  if (subject.kind == PVA_LINK_VARIABLE)
    ts_table_view_ask(self->interference, pva_interference_table,
                      ts_session_ask_side(self->session, subject.side, &query));
  else
    ts_table_view_say(self->interference, _("Select a row of the variables, or a block of the address map."));
}

void ts_memory_tabs_set_scope(TsMemoryTabs *self, const PvaQuery *scope) {
  gboolean is_first = !self->scope.tiles && !self->scope.devices;
  gboolean is_regrouped = is_first || self->scope.flags != scope->flags;
  pva_query_clear(&self->scope);
  pva_query_copy(&self->scope, scope);
  for (guint tab = 0; tab < N_TABS; tab++)
    if (self->children[tab] && kinds[tab].table && (tab != TOTALS || is_regrouped))
      ts_table_view_ask(TS_TABLE_VIEW(self->children[tab]), table_of(tab)->func,
                        ts_session_ask(self->session, tab == TOTALS ? PVA_QUERY(.flags = scope->flags) : scope));
  gboolean is_elsewhere =
      self->subject.kind == PVA_LINK_VARIABLE && !pva_id_set_contains(scope->tiles, self->subject.tile);
  set_subject(self, is_elsewhere ? PVA_NO_LINK : self->subject);
}

void ts_memory_tabs_reveal(TsMemoryTabs *self, PvaLink subject) {
  PvaLinkKind kind = subject.kind == PVA_LINK_TENSOR ? PVA_LINK_VARIABLE : subject.kind;
  set_subject(self, subject);
  for (guint tab = 0; tab < N_TABS && kind != PVA_LINK_NONE; tab++) {
    if (!self->children[tab] || kinds[tab].lists != kind)
      continue;
    if (tab != VARIABLES || !is_open(self, ADDRESS_MAP))
      open_tab(self, tab);
    ts_table_view_select_link(TS_TABLE_VIEW(self->children[tab]), subject);
  }
}

static void on_row_selected(TsMemoryTabs *self, guint row, TsTableView *table) {
  PvaLink link = ts_table_view_get_table(table)->rows[row].link;
  if (link.kind == PVA_LINK_TILE || link.kind == PVA_LINK_DEVICE) {
    self->subject = PVA_NO_LINK;
    ts_session_select_tiles_of(self->session, link);
    return;
  }
  set_subject(self, link);
  g_signal_emit_by_name(self, "subject-changed");
}

static void on_block_chosen(TsMemoryTabs *self, const PvaLink *link) {
  ts_memory_tabs_reveal(self, *link);
  g_signal_emit_by_name(self, "subject-changed");
}

static void on_spread_changed(TsMemoryTabs *self) {
  g_signal_emit_by_name(self, "spread-changed");
}

static void on_tab_changed(TsMemoryTabs *self) {
  if (gtk_widget_in_destruction(GTK_WIDGET(self->notebook)))
    return;
  gtk_widget_set_visible(GTK_WIDGET(self->fills_window),
                         is_open(self, ADDRESS_MAP) || ts_session_is_page_maximized(self->session));
  on_spread_changed(self);
}

static void on_fill_toggled(TsMemoryTabs *self) {
  ts_session_set_page_maximized(self->session, gtk_toggle_button_get_active(self->fills_window));
}

static void on_page_maximized(TsMemoryTabs *self) {
  gtk_toggle_button_set_active(self->fills_window, ts_session_is_page_maximized(self->session));
}

static GtkWidget *make_tab(TsMemoryTabs *self, guint tab) {
  if (tab == ADDRESS_MAP) {
    TsAddressMap *map = ts_address_map_new(self->session);
    g_signal_connect_swapped(map, "chosen", G_CALLBACK(on_block_chosen), self);
    return GTK_WIDGET(map);
  }
  TsVariablePicker *picker = tab == SPREAD ? ts_variable_picker_new(self->session) : NULL;
  TsTableView *table = picker ? ts_variable_picker_get_table(picker)
                              : ts_table_view_new_bound(ts_session_get_state(self->session), kinds[tab].key,
                                                        tab == VARIABLES ? pva_ask_folded_table : table_of(tab)->asker);
  if (picker)
    g_signal_connect_swapped(picker, "changed", G_CALLBACK(on_spread_changed), self);
  g_signal_connect_swapped(table, "row-selected", G_CALLBACK(on_row_selected), self);
  return picker ? GTK_WIDGET(picker) : GTK_WIDGET(table);
}

static const char *title_of(TsSession *session, guint tab) {
  if (tab != VARIABLES)
    return _(kinds[tab].title ? kinds[tab].title : table_of(tab)->title);
  /* An executable alone knows its sections, and no variables. */
  gboolean has_only_sections = ts_session_has(session, PVA_HAS_VERTICES) && !ts_session_has(session, PVA_HAS_PROGRAMS);
  return has_only_sections ? _("Sections") : ts_session_word(session, PVA_WORD_VARIABLES);
}

static GtkWidget *make_side(TsMemoryTabs *self) {
  GtkNotebook *side = ts_tabs_new();
  self->facts = ts_facts_view_new();
  self->interference = ts_table_view_new_bound(ts_session_get_state(self->session), "memory.interference", NULL);
  ts_facts_view_set_asker(self->facts, pva_ask_matched_facts);
  ts_tabs_add(side, _("Selected"), self->facts);
  ts_tabs_add(side, _("Interference"), self->interference);
  gtk_widget_set_visible(GTK_WIDGET(self->interference), ts_session_has(self->session, PVA_HAS_LIVENESS));
  ts_bind(ts_session_get_state(self->session), side, "memory.side-tab");
  return GTK_WIDGET(side);
}

static void clear(TsMemoryTabs *self) {
  pva_query_clear(&self->scope);
}

TS_DEFINE_WIDGET(TsMemoryTabs, ts_memory_tabs, ADW_TYPE_BIN, clear, {"subject-changed"}, {"spread-changed"})

TsMemoryTabs *ts_memory_tabs_new(TsSession *session) {
  TsMemoryTabs *self = g_object_new(TS_TYPE_MEMORY_TABS, NULL);
  self->subject = PVA_NO_LINK;
  self->notebook = ts_tabs_new();
  self->fills_window = ts_with_tooltip(g_object_new(GTK_TYPE_TOGGLE_BUTTON, "icon-name", "view-fullscreen-symbolic",
                                                    "has-frame", FALSE, "visible", FALSE, NULL),
                                       _("Fill the window (Escape leaves)"));
  ts_widget_set_accessible_name(GTK_WIDGET(self->fills_window), _("Fill the window"));
  gtk_notebook_set_action_widget(self->notebook, GTK_WIDGET(self->fills_window), GTK_PACK_END);
  g_signal_connect_swapped(self->fills_window, "toggled", G_CALLBACK(on_fill_toggled), self);
  TsViewState *state = ts_session_get_state(session);
  self->session = session;
  for (guint tab = 0; tab < N_TABS; tab++)
    if (ts_session_has(session, kinds[tab].needs))
      ts_tabs_add(self->notebook, title_of(session, tab), self->children[tab] = make_tab(self, tab));
  GtkWidget *split = ts_split_new(GTK_ORIENTATION_HORIZONTAL, GTK_WIDGET(self->notebook), make_side(self),
                                  ts_session_count_reports(session) == 2 ? 0.65 : 0.7);
  adw_bin_set_child(ADW_BIN(self), split);
  g_signal_connect_swapped(self->notebook, "notify::page", G_CALLBACK(on_tab_changed), self);
  g_signal_connect_object(session, "page-maximized", G_CALLBACK(on_page_maximized), self, G_CONNECT_SWAPPED);
  ts_bind_saved(state, split, "memory.details-split");
  /* The saved position counts the tabs that tiles have. */
  if (ts_session_concerns(session, PVA_HAS_TILES)) {
    ts_bind_saved(state, self->notebook, "memory.tab");
  } else {
    open_tab(self, ADDRESS_MAP);
    ts_bind(state, self->notebook, "memory.device-tab");
  }
  on_page_maximized(self);
  return self;
}
