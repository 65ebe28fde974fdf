/* The pieces of the Insights page. Private to this folder. */
#pragma once

#include "pva/analysis/insights/advice.h"
#include "pva/base/loader.h"
#include "reports/views.h"
#include "widgets/controls.h"

/* One of the session's reports. */
typedef struct {
  TsSession *session;
  guint side;
} TsReportSide;

/* Wraps, and is never markup. */
GtkWidget *ts_prose_new(const char *text, const char *css_classes);
/* The same, followed by a link to the page that shows `link`, if there is one, and one to `also`, which may be NULL. */
GtkWidget *ts_linked_prose_new(TsReportSide shown, const char *text, PvaLink link, const TsPage *also);

typedef struct {
  PvaJob job;
  /* The answer lives as long as the section. */
  void (*fill)(GtkBox *box, TsReportSide shown, gconstpointer answer);
} TsSectionClass;

/* `compute` is given a PvaQuestion. `free_answer` is NULL for an answer that belongs to the report. */
#define TS_SECTION(compute, free_answer, fill)                                                                         \
  { {compute, ts_section_deliver, (GDestroyNotify)pva_question_free, (GDestroyNotify)(free_answer)}, fill }
void ts_section_deliver(gpointer receiver, gpointer question, gpointer answer, const GError *error);

/* A part of the page that is filled when its answer comes. Takes `question`. */
GtkWidget *ts_section_new(const TsSectionClass *klass, TsReportSide shown, PvaQuestion *question);

/* `is_lead` is for the story that the page opens on. */
GtkWidget *ts_story_view_new(TsReportSide shown, const PvaStory *story, gboolean is_lead);
GtkWidget *ts_advice_view_new(TsReportSide shown, const PvaAdviceList *list);
/* NULL for a report that has nothing to rank. */
GtkWidget *ts_rankings_view_new(TsReportSide shown);
/* Appends the sections that compare the session's two reports. */
void ts_changes_view_append(GtkBox *column, TsSession *session);
