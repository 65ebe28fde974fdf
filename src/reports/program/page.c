/* The program tree above, and the details of the selected program below. */
#include "pva/analysis/operations/operations.h"
#include "pva/analysis/operations/table.h"
#include "pva/analysis/program/details.h"
#include "pva/analysis/program/tree.h"
#include "reports/program/detail-tabs.h"
#include "reports/program/highlights.h"
#include "reports/program/layer-choice.h"
#include "reports/program/trees.h"
#include "reports/views.h"
#include "widgets/bindings.h"
#include "widgets/controls.h"
#include "widgets/pending.h"
#include "widgets/simple-widget.h"
#include "widgets/stepper.h"
#include "widgets/style.h"

enum { SIDE_BY_SIDE, STACKED, MERGED };

static const TsDetailTab tabs[] = {
    {N_("Details"), .facts = pva_program_facts},
    {N_("Cycles"), PVA_HAS_TILES, .plot = pva_program_cycles_plot},
    {N_("Data"), PVA_HAS_TILES, .plot = pva_program_data_plot},
    {N_("Code"), PVA_HAS_TILES, .plot = pva_program_code_plot},
    {N_("FLOPs"), PVA_HAS_TILES, .plot = pva_program_flops_plot},
    {N_("Vertices"), PVA_HAS_VERTICES, .table = pva_program_vertices},
    {N_("Exchanged Variables"), PVA_HAS_VERTICES, .table = pva_program_transfers},
    {NULL},
};

#define TS_TYPE_PROGRAM_VIEW (ts_program_view_get_type())
G_DECLARE_FINAL_TYPE(TsProgramView, ts_program_view, TS, PROGRAM_VIEW, GtkBox)

struct _TsProgramView {
  GtkBox parent_instance;
  TsSession *session;
  TsPending *pending;
  TsTrees trees;
  TsDetailTabs *details;
  GtkEditable *search;
  TsRowStepper *match_stepper, *change_stepper;
  TsLayerChoice *layer;
  GtkLabel *related;
  GtkDropDown *layout; /* these two only in a comparison */
  GtkCheckButton *lock;
  PvaSlot highlights_slot, layers_slot;
  PvaMatchedTable *tree;
  gboolean is_split; /* as last asked for */
  GArray *matches;
  guint rows[2];  /* the selected row in each report; they differ only while the trees are independent */
  PvaLink wanted; /* to select once the tree has come */
};

static void show_highlights(gpointer receiver, gpointer question, gpointer answer, const GError *error) {
  TsProgramView *self = receiver;
  TsHighlights *highlights = question;
  g_autofree char *related = g_strdup_printf(ngettext("%s step", "%s steps", highlights->n_related),
                                             pva_exact(PVA_UNIT_COUNT, highlights->n_related).text);
  gtk_label_set_label(self->related, related);
  gtk_widget_set_visible(GTK_WIDGET(self->related), highlights->layer != NULL);
  ts_trees_set_highlights(&self->trees, highlights->highlights);
  ts_row_stepper_set_rows(self->match_stepper, highlights->matches);
  if (self->matches || !highlights->matches)
    return;
  self->matches = g_array_ref(highlights->matches);
  ts_row_stepper_step(self->match_stepper, 0);
}

static void update_highlights(TsProgramView *self) {
  static const PvaJob job = {ts_highlights_compute, show_highlights, ts_highlights_free, NULL};
  if (!self->tree)
    return;
  g_autofree char *text = g_strstrip(g_strdup(gtk_editable_get_text(self->search)));
  const char *layer = gtk_widget_get_visible(GTK_WIDGET(self->layer)) ? ts_layer_choice_get(self->layer) : NULL;
  TsHighlights highlights = {
      ts_session_ask(self->session, NULL),      pva_matched_table_ref(self->tree),
      *text ? g_steal_pointer(&text) : NULL,    self->matches ? g_array_ref(self->matches) : NULL,
      layer && *layer ? g_strdup(layer) : NULL, {self->rows[0], self->rows[1]}};
  pva_ask(&self->highlights_slot, &job, g_memdup2(&highlights, sizeof highlights), self);
}

static void on_search_changed(TsProgramView *self) {
  g_clear_pointer(&self->matches, g_array_unref);
  update_highlights(self);
}

static PvaLink link_of(TsProgramView *self, guint side) {
  guint32 id = pva_matched_table_id(self->tree, side, self->rows[side]);
  return id == PVA_NONE ? PVA_NO_LINK : (PvaLink){PVA_LINK_PROGRAM, side, id, PVA_NONE};
}

/* `side` is the report that other pages should show it in, if that has it. */
static void follow_selection(TsProgramView *self, guint side) {
  ts_row_stepper_set_current(self->match_stepper, self->rows[side]);
  ts_row_stepper_set_current(self->change_stepper, self->rows[side]);
  ts_detail_tabs_ask(self->details,
                     pva_question_new(ts_session_get_report(self->session, 0), PVA_QUERY(.subject = link_of(self, 0)),
                                      ts_session_get_report(self->session, 1), PVA_QUERY(.subject = link_of(self, 1))));
  ts_session_set_selection(self->session, ts_program_page.name,
                           link_of(self, link_of(self, side).kind == PVA_LINK_NONE ? !side : side));
  update_highlights(self);
}

static void on_row_selected(TsProgramView *self, guint row, TsTableView *view) {
  guint side = view != self->trees.views[0];
  self->rows[side] = row;
  if (!ts_trees_are_independent(&self->trees))
    self->rows[!side] = row;
  follow_selection(self, side);
}

static void select_row(TsProgramView *self, guint row, guint side) {
  self->rows[0] = self->rows[1] = row;
  ts_trees_select(&self->trees, row);
  follow_selection(self, side);
}

static void on_stepped(TsProgramView *self, guint row) {
  select_row(self, row, 0);
}

static guint find_row(TsProgramView *self, PvaLink link) {
  return (link.kind == PVA_LINK_LIVENESS_STEP ? pva_tree_find_step : pva_matched_table_find)(self->tree, link.side,
                                                                                             link.id);
}

static void on_reveal(TsProgramView *self, const PvaLink *link) {
  guint row = self->tree ? find_row(self, *link) : PVA_NONE;
  self->wanted = self->tree ? PVA_NO_LINK : *link;
  if (row != PVA_NONE)
    select_row(self, row, link->side);
  else if (self->tree)
    ts_session_show_message(self->session, _("This is not in the program tree."));
}

static gpointer find_layers(gpointer question, GCancellable *cancellable, GError **error) {
  g_auto(GStrv) layers = pva_question_layers(question);
  g_autoptr(GStrvBuilder) calls = g_strv_builder_new();
  g_strv_builder_add(calls, "");
  for (char **layer = layers; *layer; layer++)
    if (!g_str_equal(*layer, PVA_STEPS_LAYER))
      g_strv_builder_add(calls, *layer);
  return g_strv_builder_end(calls);
}

static void show_layers(gpointer receiver, gpointer question, gpointer answer, const GError *error) {
  g_auto(GStrv) layers = answer;
  ts_layer_choice_offer(TS_PROGRAM_VIEW(receiver)->layer, (const char *const *)layers);
  update_highlights(receiver);
}

static gpointer make_tree(gpointer question, GCancellable *cancellable, GError **error) {
  return pva_program_tree(question, cancellable, error);
}

static void show_tree(gpointer receiver, gpointer question, gpointer answer, const GError *error) {
  static const PvaJob layers = {find_layers, show_layers, (GDestroyNotify)pva_question_free,
                                (GDestroyNotify)g_strfreev};
  TsProgramView *self = receiver;
  g_autoptr(PvaMatchedTable) old = self->tree;
  const PvaMatchedTable *tree = self->tree = answer;
  g_autofree char *changes = pva_matched_table_describe_changes(tree);
  ts_trees_show(&self->trees, tree, question);
  ts_row_stepper_set_rows(self->change_stepper, tree->changes);
  ts_with_tooltip(self->change_stepper, changes);
  guint row = self->wanted.kind != PVA_LINK_NONE ? find_row(self, self->wanted) : old ? self->rows[0] : PVA_NONE;
  if (tree->first_row != PVA_NONE)
    select_row(self, row == PVA_NONE ? tree->first_row : row, self->wanted.side);
  self->wanted = PVA_NO_LINK;
  pva_ask(&self->layers_slot, &layers, ts_session_ask(self->session, NULL), self);
}

static void ask_tree(TsProgramView *self) {
  static const PvaJob job = {make_tree, show_tree, (GDestroyNotify)pva_question_free,
                             (GDestroyNotify)pva_matched_table_unref};
  guint flags = ts_program_page.query.flags | (self->is_split ? PVA_TREE_SPLIT : 0);
  ts_pending_ask(self->pending, &job, ts_session_ask(self->session, PVA_QUERY(.flags = flags)), self);
}

static void on_layout_changed(TsProgramView *self) {
  guint layout = gtk_drop_down_get_selected(self->layout);
  gboolean is_locked = gtk_check_button_get_active(self->lock);
  gtk_widget_set_sensitive(GTK_WIDGET(self->lock), layout != MERGED);
  ts_trees_arrange(&self->trees, layout == STACKED ? GTK_ORIENTATION_VERTICAL : GTK_ORIENTATION_HORIZONTAL, is_locked);
  if (self->tree && is_locked && self->rows[0] != self->rows[1])
    select_row(self, self->rows[0], 0);
  if (self->is_split == (layout != MERGED))
    return;
  self->is_split = layout != MERGED;
  ask_tree(self);
}

static void add_search(TsProgramView *self, GtkBox *tools) {
  self->search = g_object_new(GTK_TYPE_SEARCH_ENTRY, "placeholder-text", _("Search"), NULL);
  self->match_stepper = ts_row_stepper_new(TS_STEP_MATCHES);
  ts_widget_set_accessible_name(GTK_WIDGET(self->search), _("Search the names and types of the programs"));
  g_signal_connect_swapped(self->search, "search-changed", G_CALLBACK(on_search_changed), self);
  ts_row_stepper_follow_keys(self->match_stepper, GTK_SEARCH_ENTRY(self->search));
  g_signal_connect_swapped(self->match_stepper, "stepped", G_CALLBACK(on_stepped), self);
  ts_bind(ts_session_get_state(self->session), self->search, "program.search");
  ts_box_append(tools, self->search, self->match_stepper, NULL);
}

static void add_comparison(TsProgramView *self, GtkBox *tools) {
  self->layout =
      ts_choice_new(_("Layout of the two trees"), (const char *[]){_("Side by side"), _("Stacked"), _("Merged"), NULL},
                    G_CALLBACK(on_layout_changed), self);
  self->lock = ts_option_new(_("Locked"), TRUE, G_CALLBACK(on_layout_changed), self);
  ts_with_tooltip(self->lock, _("Scroll, fold and select in both trees at once"));
  ts_box_append(tools, self->layout, self->lock, NULL);
  ts_bind_saved(ts_session_get_state(self->session), self->layout, "program.layout");
  ts_bind_saved(ts_session_get_state(self->session), self->lock, "program.locked");
  on_layout_changed(self);
}

static GtkWidget *make_toolbar(TsProgramView *self) {
  GtkBox *tools;
  GtkWidget *toolbar = ts_toolbar_new(&tools);
  add_search(self, tools);
  self->layer =
      ts_layer_choice_new(ts_session_get_state(self->session), _("Same call"),
                          _("Highlight the steps that came from the same call in this layer"), "program.layer");
  self->related = ts_label_new(NULL, "dim-label", "visible", FALSE, NULL);
  self->change_stepper = ts_row_stepper_new(TS_STEP_CHANGES);
  g_signal_connect_swapped(self->layer, "changed", G_CALLBACK(update_highlights), self);
  g_signal_connect_swapped(self->change_stepper, "stepped", G_CALLBACK(on_stepped), self);
  gtk_box_append(tools, GTK_WIDGET(self->change_stepper));
  gtk_box_append(GTK_BOX(self->layer), GTK_WIDGET(self->related));
  if (ts_session_count_reports(self->session) == 2)
    add_comparison(self, tools);
  gtk_box_append(tools, GTK_WIDGET(self->layer));
  if (ts_session_count_reports(self->session) == 1)
    ts_table_view_move_toolbar(self->trees.views[0], tools);
  return toolbar;
}

static void clear(TsProgramView *self) {
  pva_slot_drop(&self->highlights_slot);
  pva_slot_drop(&self->layers_slot);
  g_clear_pointer(&self->tree, pva_matched_table_unref);
  g_clear_pointer(&self->matches, g_array_unref);
}

TS_DEFINE_WIDGET(TsProgramView, ts_program_view, GTK_TYPE_BOX, clear)

GtkWidget *ts_program_view_new(TsSession *session) {
  TsProgramView *self = g_object_new(TS_TYPE_PROGRAM_VIEW, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
  self->wanted = PVA_NO_LINK;
  self->session = session;
  self->trees = ts_trees_make(session);
  self->pending = ts_pending_new(self->trees.widget);
  self->details = ts_detail_tabs_new(session, tabs, "program.tab");
  GtkWidget *split = ts_split_new(GTK_ORIENTATION_VERTICAL, GTK_WIDGET(self->pending), GTK_WIDGET(self->details), 0.62);
  ts_box_append(self, make_toolbar(self), split, NULL);
  ts_bind_saved(ts_session_get_state(self->session), split, "program.split");
  for (guint side = 0; side < ts_session_count_reports(session); side++) {
    g_signal_connect_swapped(self->trees.views[side], "row-selected", G_CALLBACK(on_row_selected), self);
    g_signal_connect_swapped(self->trees.views[side], "loaded", G_CALLBACK(update_highlights), self);
  }
  g_signal_connect_object(session, "reveal::program", G_CALLBACK(on_reveal), self, G_CONNECT_SWAPPED);
  ask_tree(self);
  return GTK_WIDGET(self);
}
