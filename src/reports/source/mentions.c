#include "reports/source/mentions.h"

#include "pva/analysis/source/lines.h"
#include "pva/base/loader.h"

#define SLOT "ts-mention-slot"

void ts_mentions_append_markup(GString *markup, const char *text) {
  static GRegex *mention;
  if (!mention)
    mention = g_regex_new("((?<![\\w.+-])[\\w.+-]+\\.(?:py|ipynb|cpp|cxx|cc|c|hpp|h|cu):\\d+)", 0, 0, NULL);
  g_auto(GStrv) parts = g_regex_split(mention, text, 0);
  for (guint i = 0; parts[i]; i++) {
    g_autofree char *part = i % 2 ? g_markup_printf_escaped("<a href=\"%s\">%s</a>", parts[i], parts[i])
                                  : g_markup_escape_text(parts[i], -1);
    g_string_append(markup, part);
  }
}

static gpointer find(gpointer data, GCancellable *cancellable, GError **error) {
  PvaQuestion *question = data;
  PvaQuery *query = &question->queries[0];
  for (guint i = 0; i < question->n_sides; i++) {
    guint side = (query->subject.side + i) % question->n_sides;
    PvaLink link = pva_lines_resolve(question->reports[side], query->text, i ? PVA_NO_LINK : query->subject);
    if (link.kind != PVA_LINK_NONE) {
      query->subject = link;
      query->subject.side = side;
      return &query->subject;
    }
  }
  pva_fail(error, PVA_ERROR_NOT_RECORDED, _("The report has nothing that “%s” made."), query->text);
  return NULL;
}

static void go(gpointer session, gpointer question, gpointer link, const GError *error) {
  if (link)
    ts_session_go(session, ts_source_page.name, *(PvaLink *)link);
  else
    ts_session_show_message(session, error->message);
}

static void free_slot(gpointer slot) {
  pva_slot_drop(slot);
  g_free(slot);
}

void ts_mention_follow(TsSession *session, PvaLink about, const char *line) {
  static const PvaJob job = {find, go, (GDestroyNotify)pva_question_free};
  PvaSlot *slot = g_new0(PvaSlot, 1);
  g_object_set_data_full(G_OBJECT(session), SLOT, slot, free_slot);
  pva_ask(slot, &job, ts_session_ask(session, PVA_QUERY(.subject = about, .text = (char *)line)), session);
}
