/* The text and the sections that the page is made of. */
#include "reports/insights/sections.h"
#include "reports/source/mentions.h"
#include "widgets/pending.h"

#define WAITING_HEIGHT 72
/* Without a least width, GTK finds it by laying a label out with one character to a line, which is slow. */
#define LEAST_LINE_CHARS 30

GtkWidget *ts_prose_new(const char *text, const char *css_classes) {
  return ts_paragraph_new(text, css_classes, "width-chars", (int)MIN(strlen(text), LEAST_LINE_CHARS), NULL);
}

typedef struct {
  TsSession *session;
  PvaLink link;
} Destination;

static gboolean follow(GtkWidget *label, const char *address, const Destination *destination) {
  if (ts_page_find(address))
    ts_session_go(destination->session, address, destination->link);
  else
    ts_mention_follow(destination->session, destination->link, address);
  return TRUE;
}

GtkWidget *ts_linked_prose_new(TsReportSide shown, const char *text, PvaLink link, const TsPage *also) {
  GtkWidget *label = ts_prose_new(text, NULL);
  link.side |= shown.side;
  const TsPage *pages[] = {ts_page_for_link(shown.session, link), also};
  g_autoptr(GString) markup = g_string_new("");
  ts_mentions_append_markup(markup, gtk_label_get_text(GTK_LABEL(label)));
  for (guint i = 0; i < G_N_ELEMENTS(pages); i++) {
    if (!pages[i] || (i > 0 && pages[i] == pages[0]) || !ts_page_offers(pages[i], shown.session, link))
      continue;
    g_autofree char *anchor = g_markup_printf_escaped(" <a href=\"%s\">%s\u00a0›</a>", pages[i]->name,
                                                      ts_page_title(pages[i], shown.session));
    g_string_append(markup, anchor);
  }
  gtk_label_set_markup(GTK_LABEL(label), markup->str);
  g_signal_connect_data(label, "activate-link", G_CALLBACK(follow),
                        g_memdup2(&(Destination){shown.session, link}, sizeof(Destination)),
                        (GClosureNotify)(GCallback)g_free, 0);
  return label;
}

typedef struct {
  const TsSectionClass *klass;
  TsReportSide shown;
  GtkBox *box;
} Section;

void ts_section_deliver(gpointer receiver, gpointer question, gpointer answer, const GError *error) {
  const Section *section = receiver;
  g_object_set_data_full(G_OBJECT(section->box), "ts-answer", answer, section->klass->job.free_answer);
  gtk_widget_set_size_request(GTK_WIDGET(section->box), -1, -1);
  section->klass->fill(section->box, section->shown, answer);
}

GtkWidget *ts_section_new(const TsSectionClass *klass, TsReportSide shown, PvaQuestion *question) {
  GtkBox *box = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 14, "height-request",
                             WAITING_HEIGHT, NULL);
  TsPending *pending = ts_pending_new(GTK_WIDGET(box));
  Section *section = g_memdup2(&(Section){klass, shown, box}, sizeof *section);
  g_object_set_data_full(G_OBJECT(pending), "ts-section", section, g_free);
  gtk_widget_set_vexpand(GTK_WIDGET(pending), FALSE);
  ts_pending_ask(pending, &klass->job, question, section);
  return GTK_WIDGET(pending);
}
