/* Changes to tick on the left. On the right, the verdict and the curve that they would give, and the details. */
#include "pva/analysis/plan/advice.h"
#include "reports/plan/parts.h"
#include "widgets/bindings.h"
#include "widgets/chart/plot-view.h"
#include "widgets/code-block.h"
#include "widgets/pending.h"
#include "widgets/simple-widget.h"
#include "widgets/style.h"
#include "widgets/table/table-view.h"

struct _TsChangesTab {
  GtkBox parent_instance;
  PvaReport *report; /* the session's, as is the next */
  TsViewState *state;
  guint side;
  gint64 capacity;
  PvaPlan *plan; /* on screen; may be NULL */
  TsChoiceList *choices;
  TsGuessesView *guesses;
  TsPending *choices_pending, *verdict_pending;
  GtkWidget *verdict, *entry, *code;
  TsPlotView *curve;
  TsTableView *roles;
};

static void clear(TsChangesTab *self) {
  g_clear_pointer(&self->plan, pva_plan_free);
}

TS_DEFINE_WIDGET(TsChangesTab, ts_changes_tab, GTK_TYPE_BOX, clear, {"capacity-wanted"})

typedef struct {
  PvaReport *report;
  PvaPlanRequest request;
  char *flags;
} Question;

static Question *new_question(TsChangesTab *self) {
  Question *question = g_new(Question, 1);
  *question =
      (Question){pva_report_ref(self->report), {.capacity = self->capacity}, ts_choice_list_get_flags(self->choices)};
  ts_guesses_view_correct(self->guesses, &question->request);
  return question;
}

static void free_question(gpointer data) {
  g_autofree Question *question = data;
  pva_report_unref(question->report);
  pva_plan_request_clear(&question->request);
  g_free(question->flags);
}

static gpointer find_choices(gpointer data, GCancellable *cancellable, GError **error) {
  const Question *question = data;
  return pva_plan_choices(question->report, &question->request, cancellable, error);
}

static void show_choices(gpointer receiver, gpointer question, gpointer answer, const GError *error) {
  g_autoptr(PvaAdviceList) choices = answer;
  ts_choice_list_offer(((TsChangesTab *)receiver)->choices, choices);
}

static gpointer find_plan(gpointer data, GCancellable *cancellable, GError **error) {
  const Question *question = data;
  g_auto(PvaPlanRequest) request = {.assumed_batch = question->request.assumed_batch,
                                    .fit = question->request.fit,
                                    .capacity = question->request.capacity};
  if (!pva_plan_request_parse(&request, question->flags, error))
    return NULL;
  request.roles = g_strdupv(question->request.roles);
  return pva_plan_new(question->report, &request, PVA_NONE, cancellable, error);
}

static void show_code(TsChangesTab *self, const PvaAdviceList *changes) {
  ts_box_empty(self->code);
  if (changes->items->len == 0)
    ts_box_append(self->code, ts_paragraph_new(_("Tick a change to see what to write."), "dim-label", NULL), NULL);
  for (guint i = 0; i < changes->items->len; i++) {
    const PvaAdvice *advice = pva_advice_nth(changes, i);
    g_autofree char *title = advice->origin.source ? g_strdup_printf("%s (%s)", advice->title, advice->origin.source)
                                                   : g_strdup(advice->title);
    ts_box_append(self->code, ts_paragraph_new(title, "heading", "width-chars", 30, NULL),
                  ts_paragraph_new(advice->reason, NULL, "width-chars", 30, NULL),
                  advice->change ? ts_code_block_new(advice->change) : NULL, NULL);
  }
}

static void store_flags(TsChangesTab *self, const char *flags) {
  g_autofree char *key = g_strdup_printf(TS_FLAGS_KEY, self->side);
  ts_view_state_set(self->state, key, g_variant_new_string(flags));
}

static void show_plan(gpointer receiver, gpointer question, gpointer answer, const GError *error) {
  TsChangesTab *self = receiver;
  clear(self);
  const PvaPlan *plan = self->plan = answer;
  g_autofree const char **findings = g_new0(const char *, plan->story.findings->len + 2);
  g_autofree char *of_tile = g_strdup_printf(_("The curve and the roles are of tile %u."), plan->tile);
  findings[plan->story.findings->len] = pva_report_has(self->report, PVA_HAS_TILES) ? of_tile : NULL;
  for (guint i = 0; i < plan->story.findings->len; i++)
    findings[i] = pva_story_finding(&plan->story, i)->text;
  ts_verdict_view_show(self->verdict, plan->story.headline, plan->story.tone, findings);
  ts_choice_list_adopt(self->choices, plan->changes);
  ts_plot_view_show(self->curve, plan->curve);
  ts_table_view_show(self->roles, plan->roles);
  ts_guesses_view_show(self->guesses, plan);
  show_code(self, plan->changes);
  store_flags(self, plan->flags);
}

static void ask_plan(TsChangesTab *self, gboolean fit) {
  static const PvaJob job = {find_plan, show_plan, free_question, (GDestroyNotify)pva_plan_free};
  Question *question = new_question(self);
  question->request.fit = fit;
  g_autoptr(GString) flags = g_string_new(question->flags);
  pva_plan_request_append_corrections(&question->request, flags);
  store_flags(self, flags->str);
  ts_pending_ask(self->verdict_pending, &job, question, self);
}

static void on_ticked(TsChangesTab *self) {
  ask_plan(self, FALSE);
}

static void ask_all(TsChangesTab *self) {
  static const PvaJob job = {find_choices, show_choices, free_question, (GDestroyNotify)pva_advice_list_free};
  ts_pending_ask(self->choices_pending, &job, new_question(self), self);
  ask_plan(self, FALSE);
}

static void make_fit(TsChangesTab *self) {
  if (self->capacity || pva_target_bytes_per_tile(pva_report_target(self->report)) != PVA_MISSING)
    ask_plan(self, TRUE);
  else
    g_signal_emit_by_name(self, "capacity-wanted");
}

static void untick_all(TsChangesTab *self) {
  ts_choice_list_untick_all(self->choices);
}

static void on_typed(TsChangesTab *self) {
  g_autofree char *flags = g_strstrip(g_strdup(gtk_editable_get_text(GTK_EDITABLE(self->entry))));
  g_auto(PvaPlanRequest) request = {0};
  g_autoptr(GError) error = NULL;
  g_autoptr(GArray) changes =
      pva_plan_request_parse(&request, flags, &error) ? pva_plan_request_changes(&request, &error) : NULL;
  if (!changes || changes->len == 0 || request.fit || request.stages || request.roles || request.assumed_batch) {
    ts_entry_set_problem(self->entry, error ? error->message : _("Type a change, such as --micro-batches 4."));
    return;
  }
  for (guint i = 0; i < changes->len; i++) {
    g_autoptr(GString) one = g_string_new(NULL);
    pva_plan_change_append_flags(&g_array_index(changes, PvaPlanChange, i), one);
    ts_choice_list_tick(self->choices, one->str);
  }
  gtk_editable_set_text(GTK_EDITABLE(self->entry), "");
}

static GtkWidget *make_left(TsChangesTab *self) {
  GtkBox *box;
  GtkWidget *tools = ts_toolbar_new(&box);
  GtkWidget *fit = ts_button_new(_("Make It Fit"), _("Add the changes that make it fit at the least cost"),
                                 G_CALLBACK(make_fit), self);
  gtk_widget_add_css_class(fit, "suggested-action");
  ts_box_append(box, fit, ts_button_new(_("Clear"), _("Untick all changes"), G_CALLBACK(untick_all), self), NULL);
  self->choices_pending = ts_pending_new(ts_scroller_new(self->choices, 0));
  self->entry = g_object_new(GTK_TYPE_ENTRY, "placeholder-text", _("Another, such as --batch 16"), "tooltip-text",
                             _("Any change that tilescope-cli plan takes"), "hexpand", TRUE, NULL);
  ts_widget_set_accessible_name(self->entry, _("Another change"));
  g_signal_connect_swapped(self->entry, "activate", G_CALLBACK(on_typed), self);
  GtkWidget *foot = ts_box_new(GTK_ORIENTATION_HORIZONTAL, 0, self->entry, NULL);
  gtk_widget_add_css_class(foot, "tools");
  return ts_box_new(GTK_ORIENTATION_VERTICAL, 0, tools, self->choices_pending, foot, NULL);
}

/* The guesses stay in reach when the plan fails, since a correction can be why. */
static GtkWidget *make_right(TsChangesTab *self, TsViewState *state, guint side) {
  self->verdict = ts_verdict_view_new();
  self->curve = ts_plot_view_new();
  ts_chart_bind(ts_plot_view_get_chart(self->curve), state, "plan.curve", side);
  self->verdict_pending = ts_pending_new(ts_box_new(GTK_ORIENTATION_VERTICAL, 0, self->verdict, self->curve, NULL));
  self->roles = ts_table_view_new();
  ts_table_view_hide_toolbar(self->roles);
  self->code = gtk_box_new(GTK_ORIENTATION_VERTICAL, 6);
  gtk_widget_add_css_class(self->code, "plan-verdict");
  GtkNotebook *tabs = ts_tabs_new();
  ts_tabs_add(tabs, _("Memory by Role"), self->roles);
  ts_tabs_add(tabs, _("What to Write"), ts_scroller_new(self->code, 0));
  ts_tabs_add(tabs, _("Guesses"), self->guesses);
  ts_bind(state, tabs, "plan.details-%u", side);
  GtkWidget *split = ts_split_new(GTK_ORIENTATION_VERTICAL, GTK_WIDGET(self->verdict_pending), GTK_WIDGET(tabs), 0.6);
  ts_bind(state, split, "plan.details-split-%u", side);
  return split;
}

TsChangesTab *ts_changes_tab_new(TsSession *session, guint side) {
  TsChangesTab *self = g_object_new(TS_TYPE_CHANGES_TAB, NULL);
  TsViewState *state = ts_session_get_state(session);
  g_autofree char *ticked_key = g_strdup_printf(TS_TICKED_KEY, side);
  g_autofree char *corrections_key = g_strdup_printf("plan.corrections-%u", side);
  self->report = ts_session_get_report(session, side);
  self->state = state;
  self->side = side;
  self->choices = ts_choice_list_new(state, ticked_key);
  self->guesses = ts_guesses_view_new(state, corrections_key);
  g_signal_connect_swapped(self->choices, "changed", G_CALLBACK(on_ticked), self);
  g_signal_connect_swapped(self->guesses, "changed", G_CALLBACK(ask_all), self);
  GtkWidget *split = ts_split_new(GTK_ORIENTATION_HORIZONTAL, make_left(self), make_right(self, state, side), 0.33);
  ts_bind(state, split, "plan.choices-split-%u", side);
  gtk_widget_set_hexpand(split, TRUE);
  gtk_box_append(GTK_BOX(self), split);
  return self;
}

void ts_changes_tab_set_capacity(TsChangesTab *self, gint64 capacity) {
  self->capacity = capacity;
  ask_all(self);
}

void ts_changes_tab_tick(TsChangesTab *self, const char *flags) {
  ts_choice_list_tick(self->choices, flags);
}

char *ts_changes_tab_to_text(TsChangesTab *self) {
  if (!self->plan || ts_pending_get_message(self->verdict_pending))
    return NULL;
  g_autofree char *text = g_strchomp(pva_plan_to_text(self->plan));
  /* The text ends with the command that asks for the plan again. */
  return self->capacity && *self->plan->flags
             ? g_strdup_printf("%s --capacity %" G_GINT64_FORMAT "\n", text, self->capacity)
             : g_strconcat(text, "\n", NULL);
}
