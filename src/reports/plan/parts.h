/* The pieces of the Plan page. Private to this folder. Each keeps its values in the view state, under `key`. */
#pragma once

#include "pva/analysis/plan/plan.h"
#include "reports/session.h"
#include "widgets/controls.h"

/* The flags of the changes that are ticked for a side. */
#define TS_TICKED_KEY "plan.ticked-%u"
/* The same with the corrections, as one text, of the plan that was last asked for. */
#define TS_FLAGS_KEY "plan.flags-%u"

/* A headline over its findings. */
GtkWidget *ts_verdict_view_new(void);
void ts_verdict_view_show(GtkWidget *view, const char *headline, PvaTone tone, const char *const *findings);

/* Changes to tick, each known by its flags. Emits "changed" () when the user changes the ticks. */
#define TS_TYPE_CHOICE_LIST (ts_choice_list_get_type())
G_DECLARE_FINAL_TYPE(TsChoiceList, ts_choice_list, TS, CHOICE_LIST, GtkBox)
TsChoiceList *ts_choice_list_new(TsViewState *state, const char *key);
/* Replaces the rows. What is ticked stays. */
void ts_choice_list_offer(TsChoiceList *self, const PvaAdviceList *choices);
/* Ticks these and no others. Emits nothing. */
void ts_choice_list_adopt(TsChoiceList *self, const PvaAdviceList *changes);
void ts_choice_list_tick(TsChoiceList *self, const char *flags);
void ts_choice_list_untick_all(TsChoiceList *self);
char *ts_choice_list_get_flags(TsChoiceList *self);

/* The guessed batch and roles. Emits "changed" () when the user corrects one. */
#define TS_TYPE_GUESSES_VIEW (ts_guesses_view_get_type())
G_DECLARE_FINAL_TYPE(TsGuessesView, ts_guesses_view, TS, GUESSES_VIEW, GtkBox)
TsGuessesView *ts_guesses_view_new(TsViewState *state, const char *key);
void ts_guesses_view_show(TsGuessesView *self, const PvaPlan *plan);
/* Sets the request's corrections. */
void ts_guesses_view_correct(TsGuessesView *self, PvaPlanRequest *request);

/* The two tabs. A `capacity` of 0 is the report's; each asks its first question when it is given one. Their texts are
 * NULL until they have an answer. The first emits "capacity-wanted" (). */
#define TS_TYPE_CHANGES_TAB (ts_changes_tab_get_type())
G_DECLARE_FINAL_TYPE(TsChangesTab, ts_changes_tab, TS, CHANGES_TAB, GtkBox)
TsChangesTab *ts_changes_tab_new(TsSession *session, guint side);
void ts_changes_tab_set_capacity(TsChangesTab *self, gint64 capacity);
void ts_changes_tab_tick(TsChangesTab *self, const char *flags);
char *ts_changes_tab_to_text(TsChangesTab *self);

#define TS_TYPE_PIPELINE_TAB (ts_pipeline_tab_get_type())
G_DECLARE_FINAL_TYPE(TsPipelineTab, ts_pipeline_tab, TS, PIPELINE_TAB, GtkBox)
TsPipelineTab *ts_pipeline_tab_new(TsSession *session, guint side);
void ts_pipeline_tab_set_capacity(TsPipelineTab *self, gint64 capacity);
char *ts_pipeline_tab_to_text(TsPipelineTab *self);
/* The number of stages that the user chose, or 0, and the boundaries if they were moved, or NULL. */
void ts_pipeline_recall(TsViewState *state, guint side, guint32 *n_stages, PvaIdSet **firsts);

static inline void ts_box_empty(gpointer box) {
  while (gtk_widget_get_first_child(box))
    gtk_box_remove(box, gtk_widget_get_first_child(box));
}
