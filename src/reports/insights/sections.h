/* The pieces of the Insights page. Private to this folder. */
#pragma once

#include "pva/analysis/insights/advice.h"
#include "reports/views.h"

/* One of the session's reports. */
typedef struct {
  TsSession *session;
  guint side;
} TsSubject;

/* Wraps, and is never markup. Either class may be NULL. */
GtkWidget *ts_prose_new(const char *text, const char *css_class, const char *second_class);
/* The same, followed by a link to the page that shows `link`, if there is one, and one to `also`, which may be NULL. */
GtkWidget *ts_linked_prose_new(TsSubject subject, const char *text, PvaLink link, const TsPage *also);

/* Fills `box` from an answer, which lives as long as the section. */
typedef void (*TsSectionFill)(GtkBox *box, TsSubject subject, gconstpointer answer);
typedef struct {
  gpointer (*compute)(gpointer question, GCancellable *cancellable, GError **error);
  GDestroyNotify free_answer; /* NULL for a part of the report */
  TsSectionFill fill;
} TsSectionClass;

/* A part of the page that is filled when its answer comes. Takes `question`. */
GtkWidget *ts_section_new(const TsSectionClass *klass, TsSubject subject, PvaQuestion *question);

/* `is_lead` is for the story that the page opens on. */
GtkWidget *ts_story_view_new(TsSubject subject, const PvaStory *story, gboolean is_lead);
GtkWidget *ts_advice_view_new(TsSubject subject, const PvaAdviceList *list);
/* NULL for a report that has nothing to rank. */
GtkWidget *ts_rankings_view_new(TsSubject subject);
/* Appends the sections that compare the session's two reports. */
void ts_changes_view_append(GtkBox *column, TsSession *session);
