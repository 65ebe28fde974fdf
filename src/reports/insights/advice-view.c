/* Advice, best first: what it would save, what to do, and the line of source to do it in. */
#include "pva/model/debug/describe.h"
#include "reports/insights/sections.h"
#include "reports/plan/page.h"
#include "widgets/code-block.h"
#include "widgets/facts-view.h"

#define MAX_SOURCE_CHARS 26
#define MAX_MEMBERS_HEIGHT 200

static PvaFacts *list_calls(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  return pva_debug_details(report, query->subject.id);
}

static GtkWidget *make_source_button(TsReportSide shown, const PvaOrigin *origin) {
  const char *text = origin->source ? origin->source : _("Origin");
  GtkWidget *label = ts_label_new(text, "caption-heading", NULL);
  if (g_utf8_strlen(text, -1) > MAX_SOURCE_CHARS)
    g_object_set(label, "ellipsize", PANGO_ELLIPSIZE_START, "width-chars", MAX_SOURCE_CHARS, "max-width-chars",
                 MAX_SOURCE_CHARS, NULL);
  TsFactsView *calls = ts_facts_view_new();
  gtk_widget_set_size_request(GTK_WIDGET(calls), 460, 340);
  ts_facts_view_ask(
      calls, list_calls,
      ts_session_ask_side(shown.session, shown.side, PVA_QUERY(.subject = PVA_LINK(CONTEXT, origin->context))));
  return g_object_new(GTK_TYPE_MENU_BUTTON, "child", label, "always-show-arrow", TRUE, "valign", GTK_ALIGN_CENTER,
                      "tooltip-text", _("The calls that made it"), "popover", ts_popover_new(calls), NULL);
}

static GtkWidget *make_saving(const PvaAdvice *advice, PvaUnit unit) {
  if (advice->saving == PVA_MISSING)
    return ts_label_new(_("No estimate"), "caption dim-label", "xalign", 0.0, "valign", GTK_ALIGN_START, NULL);
  g_autofree char *saving = g_strconcat("≈ ", pva_amount(unit, advice->saving).text, NULL);
  const char *outcome_classes = advice->is_enough ? "caption success" : "caption dim-label";
  return ts_box_new(GTK_ORIENTATION_VERTICAL, 2, ts_label_new(saving, "heading numeric", "xalign", 0.0, NULL),
                    ts_label_new(advice->outcome, outcome_classes, "xalign", 0.0, NULL), NULL);
}

static GtkWidget *make_members(const char *members) {
  guint n_lines = 1;
  for (const char *at = members; (at = strchr(at, '\n')) && *++at;)
    n_lines++;
  g_autofree char *title = g_strdup_printf(_("List all %u"), n_lines);
  GtkWidget *list =
      ts_paragraph_new(members, "caption", "selectable", TRUE, "width-chars", 30, "margin-start", 20, NULL);
  return g_object_new(GTK_TYPE_EXPANDER, "label", title, "child", ts_scroller_new(list, MAX_MEMBERS_HEIGHT), NULL);
}

typedef struct {
  TsReportSide shown;
  const char *flags; /* belongs to the report */
} Trial;

static void try_in_plan(const Trial *trial) {
  ts_plan_try(trial->shown.session, trial->shown.side, trial->flags);
}

static GtkWidget *make_plan_button(TsReportSide shown, const char *flags) {
  Trial *trial = g_memdup2(&(Trial){shown, flags}, sizeof *trial);
  GtkWidget *button = ts_button_new(NULL, _("Tick this change on the Plan page"), G_CALLBACK(try_in_plan), trial);
  gtk_button_set_child(GTK_BUTTON(button), ts_label_new(_("Try in Plan"), "caption-heading", NULL));
  g_object_set_data_full(G_OBJECT(button), "ts-trial", trial, g_free);
  return button;
}

static GtkWidget *make_row(TsReportSide shown, const PvaAdvice *advice, GtkWidget *saving) {
  GtkWidget *row = g_object_new(GTK_TYPE_BOX, "spacing", 14, "margin-start", 12, "margin-end", 12, "margin-top", 8,
                                "margin-bottom", 8, NULL);
  gboolean is_uneven = advice->kind == PVA_ADVICE_SPREAD || advice->kind == PVA_ADVICE_BALANCE;
  const TsPage *also = is_uneven ? &ts_tile_map_page : advice->kind == PVA_ADVICE_RECOMPUTE ? &ts_liveness_page : NULL;
  GtkWidget *words = ts_box_new(GTK_ORIENTATION_VERTICAL, 4, ts_prose_new(advice->title, "heading"),
                                ts_linked_prose_new(shown, advice->reason, advice->link, also), NULL);
  gtk_widget_set_hexpand(words, TRUE);
  if (advice->members)
    gtk_box_append(GTK_BOX(words), make_members(advice->members));
  if (advice->change)
    gtk_box_append(GTK_BOX(words), ts_code_block_new(advice->change));
  GtkWidget *buttons = gtk_box_new(GTK_ORIENTATION_VERTICAL, 6);
  if (advice->flags)
    gtk_box_append(GTK_BOX(buttons), make_plan_button(shown, advice->flags));
  if (advice->origin.context)
    gtk_box_append(GTK_BOX(buttons), make_source_button(shown, &advice->origin));
  gtk_widget_set_visible(buttons, advice->flags || advice->origin.context);
  ts_box_append(row, saving, words, buttons, NULL);
  return row;
}

GtkWidget *ts_advice_view_new(TsReportSide shown, const PvaAdviceList *list) {
  if (list->items->len == 0)
    return ts_prose_new(list->note, "dim-label");
  GtkWidget *rows = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "css-classes",
                                 (const char *[]){"card", NULL}, NULL);
  g_autoptr(GtkSizeGroup) savings = gtk_size_group_new(GTK_SIZE_GROUP_HORIZONTAL);
  for (guint i = 0; i < list->items->len; i++) {
    GtkWidget *saving = make_saving(pva_advice_nth(list, i), list->unit);
    gtk_size_group_add_widget(savings, saving);
    if (i > 0)
      gtk_box_append(GTK_BOX(rows), gtk_separator_new(GTK_ORIENTATION_HORIZONTAL));
    gtk_box_append(GTK_BOX(rows), make_row(shown, pva_advice_nth(list, i), saving));
  }
  return ts_box_new(GTK_ORIENTATION_VERTICAL, 6, ts_prose_new(list->title, "title-4"),
                    ts_prose_new(list->note, "dim-label"), rows, NULL);
}
