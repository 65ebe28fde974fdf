/* The Liveness page: the live bytes at each step above, and the tabs for the selected steps below. */
#include "pva/analysis/memory/aligned-steps.h"
#include "pva/analysis/memory/live-curves.h"
#include "pva/analysis/memory/live-focus.h"
#include "pva/base/loader.h"
#include "reports/liveness/step-tabs.h"
#include "reports/memory/compared-plot.h"
#include "reports/memory/id-entry.h"
#include "reports/memory/tile-chooser.h"
#include "reports/views.h"
#include "widgets/bindings.h"
#include "widgets/controls.h"
#include "widgets/simple-widget.h"
#include "widgets/style.h"

#define NAME "liveness"

enum { SCOPE_MODEL, SCOPE_DEVICES, SCOPE_TILES, SCOPE_WORST };

#define TS_TYPE_LIVENESS_VIEW (ts_liveness_view_get_type())
G_DECLARE_FINAL_TYPE(TsLivenessView, ts_liveness_view, TS, LIVENESS_VIEW, GtkBox)

struct _TsLivenessView {
  GtkBox parent_instance;
  TsSession *session;
  GtkDropDown *scope, *comparison;
  GtkCheckButton *stacked, *with_always, *to_capacity;
  GtkWidget *filter;
  TsIdEntry *device_entry, *step_entries[2];
  TsTileChooser *chooser;
  TsComparedPlot *plot;
  TsStepTabs *tabs;
  PvaIdSet *devices;
  PvaIdSet *steps[2];       /* of each report; in a comparison, one each */
  PvaAlignedSteps *aligned; /* NULL unless two reports have steps */
  gboolean is_at_peak;      /* the user has chosen no step, so the selection follows the peak */
  PvaSlot focusing;
};

static gboolean is_pair(TsLivenessView *self) {
  return ts_session_count_reports(self->session) == 2;
}

static gboolean is_lined_up(TsLivenessView *self) {
  return self->aligned && gtk_drop_down_get_selected(self->comparison) != PVA_COMPARE_SIDE_BY_SIDE;
}

/* It borrows what it points to. */
static PvaQuery scope_query(TsLivenessView *self) {
  guint scope = gtk_drop_down_get_selected(self->scope);
  return (PvaQuery){.tiles = scope == SCOPE_TILES ? ts_session_get_tiles(self->session) : NULL,
                    .devices = scope == SCOPE_DEVICES ? self->devices : NULL,
                    .flags = scope == SCOPE_WORST ? PVA_LIVE_WORST_TILES : 0,
                    .text = (char *)gtk_editable_get_text(GTK_EDITABLE(self->filter))};
}

static void update_marks(TsLivenessView *self) {
  g_autoptr(PvaIdSet) positions = is_lined_up(self) ? pva_aligned_steps_positions(self->aligned, self->steps) : NULL;
  ts_compared_plot_select(self->plot, positions ? positions : self->steps[self->steps[0] == NULL], self->steps[1]);
}

static void update_chart(TsLivenessView *self) {
  PvaCompareMode comparison = gtk_drop_down_get_selected(self->comparison);
  PvaQuery query = scope_query(self);
  query.ipu_order = ts_session_get_ipu_order(self->session);
  gboolean is_alone = ts_step_tabs_plots_alone(self->tabs);
  query.flags |= gtk_check_button_get_active(self->stacked) ? PVA_LIVE_STACKED : 0;
  query.flags |= gtk_check_button_get_active(self->with_always) ? 0 : PVA_LIVE_WITHOUT_ALWAYS;
  query.flags |= is_pair(self) && comparison != PVA_COMPARE_SIDE_BY_SIDE ? PVA_LIVE_ONE_SERIES : 0;
  query.flags |= is_alone ? 0 : PVA_LIVE_MARK_SUBJECT;
  if (is_alone || !(query.flags & PVA_LIVE_ONE_SERIES))
    query.subject = ts_step_tabs_get_variable(self->tabs);
  ts_compared_plot_ask(self->plot, comparison, pva_live_plot, ts_session_ask(self->session, &query));
  update_marks(self);
}

static void update_steps(TsLivenessView *self) {
  guint side = self->steps[0] == NULL;
  if (!self->steps[side])
    return;
  PvaIdSet *tiles = scope_query(self).tiles;
  guint32 tile = pva_id_set_count(tiles) == 1 ? pva_id_set_nth(tiles, 0) : PVA_NONE;
  update_marks(self);
  ts_id_entry_show(self->step_entries[0], self->steps[0]);
  ts_id_entry_show(self->step_entries[1], self->steps[1]);
  ts_step_tabs_set_steps(self->tabs, self->steps);
  ts_session_set_selection(self->session, NAME,
                           (PvaLink){PVA_LINK_LIVENESS_STEP, side, pva_id_set_nth(self->steps[side], 0), tile});
}

static void set_step(TsLivenessView *self, guint side, guint32 step) {
  pva_id_set_unref(self->steps[side]);
  self->steps[side] = step == PVA_NONE ? NULL : pva_id_set_new_one(step);
}

static gpointer find_focus(gpointer question, GCancellable *cancellable, GError **error) {
  return pva_live_focus_new(question, error);
}

/* On failure, the chart shows the reason. */
static void show_focus(gpointer receiver, gpointer data, gpointer answer, const GError *error) {
  TsLivenessView *self = receiver;
  g_autoptr(PvaLiveFocus) focus = answer;
  if (!focus)
    return;
  PvaLink subject = focus->subject;
  pva_aligned_steps_free(self->aligned);
  self->aligned = g_steal_pointer(&focus->aligned);
  for (guint side = 0; side < 2; side++) {
    set_step(self, side, focus->steps[side]);
    ts_id_entry_configure(self->step_entries[side],
                          !is_pair(self) ? _("Steps")
                          : side         ? _("In B")
                                         : _("Step in A"),
                          _("step"), focus->n_steps[side]);
  }
  update_steps(self);
  if (subject.kind == PVA_LINK_TENSOR) {
    ts_step_tabs_reveal(self->tabs, subject, focus->is_always_live);
    ts_session_set_selection(self->session, NAME, subject);
    update_chart(self);
  }
}

static void focus_on(TsLivenessView *self, PvaLink subject) {
  static const PvaJob job = {find_focus, show_focus, (GDestroyNotify)pva_question_free,
                             (GDestroyNotify)pva_live_focus_free};
  PvaQuery query = scope_query(self);
  query.subject = subject;
  self->is_at_peak = subject.kind == PVA_LINK_NONE;
  pva_ask(&self->focusing, &job, ts_session_ask(self->session, &query), self);
}

static void go_to_peak(TsLivenessView *self) {
  focus_on(self, ts_step_tabs_plots_alone(self->tabs) ? ts_step_tabs_get_variable(self->tabs) : PVA_NO_LINK);
}

static void update_scope(TsLivenessView *self) {
  guint scope = gtk_drop_down_get_selected(self->scope);
  PvaQuery query = scope_query(self);
  gtk_widget_set_visible(GTK_WIDGET(self->device_entry), scope == SCOPE_DEVICES);
  gtk_widget_set_visible(GTK_WIDGET(self->chooser), scope == SCOPE_TILES);
  gtk_widget_set_visible(GTK_WIDGET(self->stacked), scope == SCOPE_WORST || pva_id_set_count(query.devices) > 1 ||
                                                        pva_id_set_count(query.tiles) > 1);
  ts_step_tabs_set_scope(self->tabs, &query);
  if (self->is_at_peak)
    focus_on(self, PVA_NO_LINK);
  else
    update_steps(self);
  update_chart(self);
}

static void on_tiles_changed(TsLivenessView *self) {
  if (gtk_drop_down_get_selected(self->scope) == SCOPE_TILES)
    update_scope(self);
}

/* NULL for all. */
static void set_devices(TsLivenessView *self, const PvaIdSet *devices) {
  pva_id_set_unref(self->devices);
  self->devices = devices ? pva_id_set_ref(devices)
                          : pva_id_set_new(&(PvaRange){0, ts_session_wider_target(self->session)->n_devices}, 1);
  ts_id_entry_show(self->device_entry, self->devices);
  update_scope(self);
}

static void choose_steps(TsLivenessView *self, const PvaIdSet *ids, guint side) {
  if (pva_id_set_count(ids) == 0) {
    go_to_peak(self);
    return;
  }
  pva_slot_drop(&self->focusing);
  self->is_at_peak = FALSE;
  pva_id_set_unref(self->steps[side]);
  self->steps[side] = is_pair(self) ? pva_id_set_new_one(pva_id_set_nth(ids, 0)) : pva_id_set_ref(ids);
  update_steps(self);
}

static void on_selected(TsLivenessView *self, const PvaIdSet *ids, guint side) {
  if (!is_lined_up(self) || pva_id_set_count(ids) == 0) {
    gboolean is_one_chart = gtk_drop_down_get_selected(self->comparison) != PVA_COMPARE_SIDE_BY_SIDE;
    if (is_one_chart && self->steps[1])
      set_step(self, 1, pva_id_set_nth(ids, 0));
    choose_steps(self, ids, side || (is_pair(self) && !self->steps[0]));
    return;
  }
  guint32 position = pva_id_set_nth(ids, ids->n_ids - 1);
  g_autoptr(PvaIdSet) in_a = pva_id_set_new_one(pva_aligned_steps_at(self->aligned, 0, position));
  set_step(self, 1, pva_aligned_steps_at(self->aligned, 1, position));
  choose_steps(self, in_a, 0);
}

static void on_steps_typed(TsLivenessView *self, const PvaIdSet *ids, TsIdEntry *entry) {
  choose_steps(self, ids, entry == self->step_entries[1]);
}

static void on_step_chosen(TsLivenessView *self, const PvaLink *step) {
  focus_on(self, *step);
}

static void on_variable_changed(TsLivenessView *self) {
  update_chart(self);
  ts_session_set_selection(self->session, NAME, ts_step_tabs_get_variable(self->tabs));
}

static void on_reveal(TsLivenessView *self, const PvaLink *link) {
  gboolean has_tiles = ts_session_concerns(self->session, PVA_HAS_TILES);
  gboolean is_tile_or_device = link->kind == PVA_LINK_TILE || link->kind == PVA_LINK_DEVICE;
  ts_step_tabs_reveal(self->tabs, PVA_NO_LINK, FALSE);
  gtk_editable_set_text(GTK_EDITABLE(self->filter), "");
  if (link->kind == PVA_LINK_DEVICE || (is_tile_or_device && !has_tiles)) {
    g_autoptr(PvaIdSet) devices = pva_id_set_new_one(link->id);
    set_devices(self, devices);
    gtk_drop_down_set_selected(self->scope,
                               gtk_widget_get_visible(GTK_WIDGET(self->scope)) ? SCOPE_DEVICES : SCOPE_MODEL);
  } else if (has_tiles && ts_session_select_tiles_of(self->session, *link)) {
    gtk_drop_down_set_selected(self->scope, SCOPE_TILES);
  } else if (link->kind == PVA_LINK_TENSOR && has_tiles) {
    gtk_drop_down_set_selected(self->scope, SCOPE_MODEL);
  }
  update_chart(self);
  focus_on(self, is_tile_or_device ? PVA_NO_LINK : *link);
}

static GtkWidget *make_options(TsLivenessView *self) {
  self->with_always = ts_option_new(_("Include always live"), TRUE, G_CALLBACK(update_chart), self);
  self->to_capacity = ts_compared_plot_make_capacity_option(self->plot, ts_session_wider_target(self->session));
  GtkWidget *box = ts_box_new(GTK_ORIENTATION_VERTICAL, 6, self->with_always, self->to_capacity, NULL);
  return g_object_new(GTK_TYPE_MENU_BUTTON, "label", _("Options"), "popover", ts_popover_new(box), NULL);
}

static void make_scope_controls(TsLivenessView *self) {
  const PvaTarget *target = ts_session_wider_target(self->session);
  const char *scopes[] = {ts_session_word(self->session, PVA_WORD_WHOLE_MODEL),
                          ts_session_word(self->session, PVA_WORD_BY_DEVICE), _("By tile"), _("Worst tiles"), NULL};
  if (!ts_session_concerns(self->session, PVA_HAS_TILES))
    scopes[SCOPE_TILES] = NULL;
  self->scope = ts_choice_new(_("Scope"), scopes, G_CALLBACK(update_scope), self);
  self->stacked = ts_option_new(_("Stacked"), FALSE, G_CALLBACK(update_chart), self);
  self->chooser = ts_tile_chooser_new(self->session);
  self->device_entry = ts_id_entry_new();
  ts_id_entry_configure(self->device_entry, ts_session_word(self->session, PVA_WORD_DEVICES),
                        ts_session_word(self->session, PVA_WORD_DEVICE_IN_SENTENCE), target->n_devices);
  gtk_widget_set_visible(GTK_WIDGET(self->scope), target->n_tiles > 1);
  g_signal_connect_swapped(self->device_entry, "chosen", G_CALLBACK(set_devices), self);
}

static GtkWidget *make_toolbar(TsLivenessView *self) {
  GtkBox *tools;
  GtkWidget *toolbar = ts_toolbar_new(&tools);
  GtkWidget *peak = ts_button_new(_("Peak"), _("Select the step at which most is live"), G_CALLBACK(go_to_peak), self);
  make_scope_controls(self);
  self->comparison = ts_compare_choice_new(self->session, G_CALLBACK(update_chart), self);
  self->filter = g_object_new(GTK_TYPE_SEARCH_ENTRY, "placeholder-text", _("Filter steps"), NULL);
  ts_widget_set_accessible_name(self->filter, _("Filter the steps by name"));
  for (guint side = 0; side < 2; side++) {
    self->step_entries[side] = ts_id_entry_new();
    ts_id_entry_configure(self->step_entries[side], _("Steps"), _("step"), 0);
    g_signal_connect_swapped(self->step_entries[side], "chosen", G_CALLBACK(on_steps_typed), self);
  }
  gtk_widget_set_visible(GTK_WIDGET(self->step_entries[1]), is_pair(self));
  g_signal_connect_swapped(self->filter, "search-changed", G_CALLBACK(update_scope), self);
  ts_box_append(tools, self->scope, self->device_entry, self->chooser, self->stacked, self->comparison,
                self->step_entries[0], self->step_entries[1], peak, self->filter, make_options(self), NULL);
  return toolbar;
}

static void clear(TsLivenessView *self) {
  pva_slot_drop(&self->focusing);
  g_clear_pointer(&self->aligned, pva_aligned_steps_free);
  g_clear_pointer(&self->devices, pva_id_set_unref);
  set_step(self, 0, PVA_NONE);
  set_step(self, 1, PVA_NONE);
}

TS_DEFINE_WIDGET(TsLivenessView, ts_liveness_view, GTK_TYPE_BOX, clear)

GtkWidget *ts_liveness_view_new(TsSession *session) {
  TsLivenessView *self = g_object_new(TS_TYPE_LIVENESS_VIEW, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
  self->is_at_peak = TRUE;
  TsViewState *state = ts_session_get_state(session);
  self->session = session;
  self->plot = ts_compared_plot_new(pva_ask_aligned, pva_ask_aligned_difference, FALSE);
  self->tabs = ts_step_tabs_new(session);
  GtkWidget *split = ts_split_new(GTK_ORIENTATION_VERTICAL, GTK_WIDGET(self->plot), GTK_WIDGET(self->tabs), 0.47);
  ts_box_append(self, make_toolbar(self), split, NULL);
  g_signal_connect_swapped(self->plot, "selected", G_CALLBACK(on_selected), self);
  g_signal_connect_swapped(self->tabs, "step-chosen", G_CALLBACK(on_step_chosen), self);
  g_signal_connect_swapped(self->tabs, "variable-changed", G_CALLBACK(on_variable_changed), self);
  g_signal_connect_object(session, "tiles-changed", G_CALLBACK(on_tiles_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(session, "ipu-order-changed", G_CALLBACK(update_chart), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(session, "reveal::" NAME, G_CALLBACK(on_reveal), self, G_CONNECT_SWAPPED);
  ts_bind_saved(state, split, "liveness.split");
  ts_bind_saved(state, self->stacked, "liveness.stacked");
  ts_bind_saved(state, self->with_always, "liveness.always-live");
  ts_bind_saved(state, self->to_capacity, "liveness.up-to-capacity");
  ts_bind_saved(state, self->comparison, "liveness.comparison");
  /* A module's devices all hold the same, and what must fit is one device's share. */
  gboolean opens_on_device =
      !ts_session_concerns(session, PVA_HAS_TILES) && ts_session_wider_target(session)->n_tiles > 1;
  g_autoptr(PvaIdSet) first = opens_on_device ? pva_id_set_new_one(0) : NULL;
  set_devices(self, first);
  gtk_drop_down_set_selected(self->scope, opens_on_device ? SCOPE_DEVICES : SCOPE_MODEL);
  ts_bind(state, self->scope, "liveness.scope");
  ts_bind(state, self->filter, "liveness.filter");
  ts_compared_plot_bind(self->plot, state, "liveness.chart");
  update_scope(self);
  return GTK_WIDGET(self);
}
