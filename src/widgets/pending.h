/* Holds a child that shows the answer to a question. The question is asked only once the child is on screen, so the
 * visible page comes first. Until the first answer it shows a spinner, and in place of a failed one, the reason. */
#pragma once

#include <adwaita.h>

#include "pva/base/loader.h"

#define TS_TYPE_PENDING (ts_pending_get_type())
G_DECLARE_FINAL_TYPE(TsPending, ts_pending, TS, PENDING, GtkWidget)

TsPending *ts_pending_new(GtkWidget *child);
/* As pva_ask(), except that the job's `deliver` is called only with an answer. `receiver` must outlive the widget's
 * time on screen, as its parent does. */
void ts_pending_ask(TsPending *self, const PvaJob *job, gpointer question, gpointer receiver);
/* Drops the question and shows a message in place of the child; with NULL, shows the child. */
void ts_pending_say(TsPending *self, const char *message);
/* The message that it shows, or NULL. */
const char *ts_pending_get_message(TsPending *self);
/* Asks again, in every one in the window, the question that failed last. So a job must leave its question whole
 * when it fails. */
void ts_pending_retry_all(GtkRoot *window);
