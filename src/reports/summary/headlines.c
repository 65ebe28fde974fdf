#include "reports/summary/headlines.h"

#include "pva/analysis/summary/summary.h"
#include "widgets/controls.h"
#include "widgets/pending.h"
#include "widgets/term-tooltips.h"

static void add_line(GtkWidget *card, const char *text, const char *css_classes) {
  gtk_box_append(GTK_BOX(card), ts_label_new(text, css_classes, "xalign", 0.0, "wrap", TRUE, NULL));
}

static const char *brief(const PvaFact *fact, PvaCell cell, PvaText *buffer) {
  if (cell.text || cell.number == PVA_MISSING)
    return pva_fact_format(fact, cell, buffer);
  *buffer = fact->unit == PVA_UNIT_CYCLES ? pva_exact(fact->unit, cell.number) : pva_short(fact->unit, cell.number);
  return buffer->text;
}

static void add_change(GtkWidget *card, const PvaFact *fact) {
  PvaText a;
  PvaText b;
  gint64 delta = pva_subtract(fact->other.number, fact->value.number);
  g_autofree char *both = g_strdup_printf("%s → %s", brief(fact, fact->value, &a), brief(fact, fact->other, &b));
  if (delta == PVA_MISSING) {
    add_line(card, both, "figure");
    return;
  }
  gint64 ratio = pva_ratio(delta, fact->value.number);
  g_autofree char *detail = g_strdup_printf("%s (%s)", both, pva_signed(PVA_UNIT_RATIO, ratio).text);
  /* Whether a time by the clock has really changed is for What Changed to say, which knows how the runs vary. */
  add_line(card, pva_signed(fact->unit, delta).text,
           !pva_unit_is_repeatable(fact->unit) ? "figure"
           : delta < 0                         ? "figure success"
                                               : "figure error");
  add_line(card, ratio == PVA_MISSING ? both : detail, "caption");
}

static GtkWidget *make_card(const PvaFact *fact, gboolean is_comparison) {
  GtkWidget *card = gtk_box_new(GTK_ORIENTATION_VERTICAL, 2);
  PvaText buffer;
  gtk_widget_add_css_class(card, "headline");
  ts_explain(card, fact->label);
  add_line(card, fact->label, "caption dim-label");
  if (is_comparison && pva_fact_differs(fact)) {
    add_change(card, fact);
    return card;
  }
  add_line(card, brief(fact, fact->value, &buffer),
           fact->ink == PVA_INK_WORSE    ? "figure error"
           : fact->ink == PVA_INK_BETTER ? "figure success"
                                         : "figure");
  if (is_comparison)
    add_line(card, _("in both"), "caption dim-label");
  else if (fact->unit == PVA_UNIT_BYTES && fact->value.number >= 1024)
    add_line(card, pva_exact(fact->unit, fact->value.number).text, "caption dim-label");
  return card;
}

static gpointer compute(gpointer question, GCancellable *cancellable, GError **error) {
  return pva_question_facts(question, pva_summary_headlines, cancellable, error);
}

static void deliver(gpointer row, gpointer question, gpointer answer, const GError *error) {
  g_autoptr(PvaFacts) facts = answer;
  for (guint i = 0; i < facts->facts->len; i++)
    if (pva_facts_nth(facts, i)->label && !pva_facts_nth(facts, i)->is_heading)
      gtk_box_append(row, make_card(pva_facts_nth(facts, i), facts->is_comparison));
  gtk_widget_set_visible(row, gtk_widget_get_first_child(row) != NULL);
}

GtkWidget *ts_headlines_new(TsSession *session) {
  static const PvaJob job = {compute, deliver, (GDestroyNotify)pva_question_free, (GDestroyNotify)pva_facts_unref};
  GtkWidget *row = g_object_new(GTK_TYPE_BOX, "spacing", 10, "homogeneous", TRUE, "margin-start", 14, "margin-end", 14,
                                "margin-top", 14, "margin-bottom", 14, NULL);
  TsPending *pending = ts_pending_new(row);
  gtk_widget_set_vexpand(GTK_WIDGET(pending), FALSE);
  ts_pending_ask(pending, &job, ts_session_ask(session, NULL), row);
  return GTK_WIDGET(pending);
}
