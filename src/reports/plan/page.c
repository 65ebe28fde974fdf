/* Plan: two tabs for each report, and the capacity that they share. */
#include "reports/plan/page.h"

#include "pva/base/quantities.h"
#include "reports/plan/parts.h"
#include "reports/views.h"
#include "widgets/bindings.h"
#include "widgets/code-block.h"
#include "widgets/messages.h"
#include "widgets/simple-widget.h"
#include "widgets/style.h"

#define CAPACITY_KEY "plan.capacity"
/* The side and the flags of a change that another page has asked for, until this one has ticked it. */
#define ASKED_KEY "plan.asked"

#define TS_TYPE_PLAN_VIEW (ts_plan_view_get_type())
G_DECLARE_FINAL_TYPE(TsPlanView, ts_plan_view, TS, PLAN_VIEW, AdwBin)

struct _TsPlanView {
  AdwBin parent_instance;
  TsSession *session;
  GtkNotebook *tabs;
  GtkWidget *entry;
  gint64 capacity; /* 0 for the report's */
  TsChangesTab *changes[2];
  TsPipelineTab *pipelines[2];
};

TS_DEFINE_WIDGET(TsPlanView, ts_plan_view, ADW_TYPE_BIN, NULL)

static void set_capacity(TsPlanView *self, gint64 capacity) {
  self->capacity = capacity;
  for (guint side = 0; side < ts_session_count_reports(self->session); side++) {
    ts_changes_tab_set_capacity(self->changes[side], capacity);
    ts_pipeline_tab_set_capacity(self->pipelines[side], capacity);
  }
}

/* Returns FALSE for a text that is no size. An empty one gives 0. */
static gboolean read_capacity(const char *typed, gint64 *capacity) {
  g_autofree char *text = g_strstrip(g_strdup(typed));
  *capacity = 0;
  return !*text || (pva_parse_bytes(text, capacity) && *capacity > 0);
}

static gboolean has_fixed_capacity(TsSession *session) {
  return pva_report_target(ts_session_get_report(session, 0))->device.kind == PVA_DEVICE_IPU;
}

static gboolean apply_capacity(TsPlanView *self) {
  const char *typed = gtk_editable_get_text(GTK_EDITABLE(self->entry));
  gint64 capacity;
  if (!read_capacity(typed, &capacity))
    return FALSE;
  ts_view_state_set(ts_session_get_state(self->session), CAPACITY_KEY, g_variant_new_string(typed));
  if (capacity != self->capacity)
    set_capacity(self, capacity);
  return TRUE;
}

static void want_capacity(TsPlanView *self) {
  gtk_widget_grab_focus(self->entry);
  ts_entry_set_problem(self->entry, _("Type a device’s memory, such as 16 GiB."));
}

static void on_capacity_entered(TsPlanView *self) {
  if (!apply_capacity(self))
    want_capacity(self);
}

static void on_capacity_left(TsPlanView *self) {
  if (gtk_widget_get_mapped(GTK_WIDGET(self)))
    apply_capacity(self);
}

static void copy(TsPlanView *self) {
  int tab = gtk_notebook_get_current_page(self->tabs);
  g_autofree char *text =
      tab % 2 ? ts_pipeline_tab_to_text(self->pipelines[tab / 2]) : ts_changes_tab_to_text(self->changes[tab / 2]);
  if (text)
    ts_copy_text(GTK_WIDGET(self), text);
  else
    ts_toast(GTK_WIDGET(self), _("There is no plan to copy."));
}

static GtkWidget *make_tools(TsPlanView *self) {
  const PvaTarget *target = pva_report_target(ts_session_get_report(self->session, 0));
  gint64 stated = pva_target_bytes_per_tile(target);
  gboolean is_fixed = has_fixed_capacity(self->session);
  self->entry = g_object_new(GTK_TYPE_ENTRY, "width-chars", 10, "max-width-chars", 10, "visible", !is_fixed,
                             "placeholder-text", stated == PVA_MISSING ? _("unknown") : PVA_SIZE(stated),
                             "tooltip-text", ts_session_word(self->session, PVA_WORD_MEMORY_PER_TILE), NULL);
  ts_widget_set_accessible_name(self->entry, _("Capacity"));
  g_autoptr(GVariant) stored =
      ts_view_state_get(ts_session_get_state(self->session), CAPACITY_KEY, G_VARIANT_TYPE_STRING);
  if (stored && !is_fixed)
    gtk_editable_set_text(GTK_EDITABLE(self->entry), g_variant_get_string(stored, NULL));
  g_signal_connect_swapped(self->entry, "activate", G_CALLBACK(on_capacity_entered), self);
  GtkEventController *focus = gtk_event_controller_focus_new();
  g_signal_connect_swapped(focus, "leave", G_CALLBACK(on_capacity_left), self);
  gtk_widget_add_controller(self->entry, focus);
  g_autofree char *label = is_fixed && stated != PVA_MISSING ? g_strdup_printf(_("Capacity %s"), PVA_SIZE(stated))
                                                             : g_strdup(is_fixed ? "" : _("Capacity"));
  GtkWidget *tools =
      ts_box_new(GTK_ORIENTATION_HORIZONTAL, 0, ts_label_new(label, NULL, NULL), self->entry,
                 ts_button_new(_("Copy Plan"), _("Copy this tab’s plan as text"), G_CALLBACK(copy), self), NULL);
  gtk_widget_add_css_class(tools, "tools");
  return tools;
}

static void tick_asked(TsPlanView *self) {
  TsViewState *state = ts_session_get_state(self->session);
  g_autoptr(GVariant) asked = ts_view_state_get(state, ASKED_KEY, G_VARIANT_TYPE("(us)"));
  if (!asked)
    return;
  guint side;
  const char *flags;
  g_variant_get(asked, "(u&s)", &side, &flags);
  ts_view_state_set(state, ASKED_KEY, g_variant_new("()"));
  ts_view_state_release(state, "plan");
  ts_changes_tab_tick(self->changes[side], flags);
  ts_tabs_open(self->tabs, 2 * (int)side);
}

void ts_plan_try(TsSession *session, guint side, const char *flags) {
  ts_view_state_set(ts_session_get_state(session), ASKED_KEY, g_variant_new("(us)", side, flags));
  ts_session_go(session, "plan", PVA_NO_LINK);
}

PvaQuestion *ts_plan_question(TsSession *session) {
  TsViewState *state = ts_session_get_state(session);
  PvaQuestion *question = ts_session_ask(session, NULL);
  g_autoptr(GVariant) capacity = ts_view_state_get(state, CAPACITY_KEY, G_VARIANT_TYPE_STRING);
  for (guint side = 0; side < question->n_sides; side++) {
    PvaQuery *query = &question->queries[side];
    g_autofree char *key = g_strdup_printf(TS_FLAGS_KEY, side);
    g_autoptr(GVariant) flags = ts_view_state_get(state, key, G_VARIANT_TYPE_STRING);
    query->text = flags ? g_variant_dup_string(flags, NULL) : NULL;
    if (capacity && !has_fixed_capacity(session))
      read_capacity(g_variant_get_string(capacity, NULL), &query->capacity);
    ts_pipeline_recall(state, side, &query->mode, &query->ids);
  }
  return question;
}

GtkWidget *ts_plan_view_new(TsSession *session) {
  static const char *const titles[][2] = {{N_("Changes"), N_("Pipeline")},
                                          {N_("Changes to A"), N_("Pipeline of A")},
                                          {N_("Changes to B"), N_("Pipeline of B")}};
  TsPlanView *self = g_object_new(TS_TYPE_PLAN_VIEW, NULL);
  guint n_sides = ts_session_count_reports(session);
  self->session = session;
  self->tabs = ts_tabs_new();
  for (guint side = 0; side < n_sides; side++) {
    self->changes[side] = ts_changes_tab_new(session, side);
    self->pipelines[side] = ts_pipeline_tab_new(session, side);
    ts_tabs_add(self->tabs, _(titles[n_sides - 1 + side][0]), self->changes[side]);
    ts_tabs_add(self->tabs, _(titles[n_sides - 1 + side][1]), self->pipelines[side]);
    g_signal_connect_swapped(self->changes[side], "capacity-wanted", G_CALLBACK(want_capacity), self);
  }
  gtk_notebook_set_action_widget(self->tabs, make_tools(self), GTK_PACK_END);
  adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(self->tabs));
  /* A module without its buffers can still be split by its FLOPs. */
  if (!ts_session_has(session, PVA_HAS_LIVENESS) && ts_session_has(session, PVA_HAS_PROGRAMS))
    ts_tabs_open(self->tabs, 1);
  ts_bind(ts_session_get_state(session), self->tabs, "plan.tab");
  gint64 capacity;
  set_capacity(self, read_capacity(gtk_editable_get_text(GTK_EDITABLE(self->entry)), &capacity) ? capacity : 0);
  tick_asked(self);
  g_signal_connect_object(session, "navigated", G_CALLBACK(tick_asked), self, G_CONNECT_SWAPPED);
  return GTK_WIDGET(self);
}
