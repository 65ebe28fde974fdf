/* Runs slow work away from the thread that draws, and drops the answers that nobody waits for any more. */
#pragma once

#include "pva/base/basics.h"

typedef struct {
  /* On a loader thread, whose current GCancellable is `cancellable`. Returns the answer, or NULL with `error` set. */
  gpointer (*compute)(gpointer question, GCancellable *cancellable, GError **error);
  /* On the main loop, unless the question was dropped. It owns `answer`, which is NULL when there is an error. May be
   * NULL. */
  void (*deliver)(gpointer receiver, gpointer question, gpointer answer, const GError *error);
  /* On any thread, so a question holds no widget. Either may be NULL. */
  GDestroyNotify free_question;
  GDestroyNotify free_answer;
  gboolean has_own_thread; /* so that it starts at once, however busy the others are */
} PvaJob;

/* Where a receiver keeps its one open question of a kind. Start from {0}; use it from the main loop only. */
typedef struct {
  GCancellable *open;
  gboolean is_background; /* nothing on screen waits for its questions */
} PvaSlot;

/* Drops the slot's open question and asks this one. The newest question is answered first. Takes `question`. */
void pva_ask(PvaSlot *slot, const PvaJob *job, gpointer question, gpointer receiver);
/* Drops the open question. A receiver must call this before it goes away. */
void pva_slot_drop(PvaSlot *slot);
/* For long work outside a report's parts, such as opening: notes how far it is, from 0 to 1. Fails once the thread's
 * current GCancellable is cancelled. */
gboolean pva_loader_advance(double fraction, GError **error);
/* How far the open question is, or 0. */
double pva_slot_fraction(const PvaSlot *slot);
/* Whether any slot is waiting for an answer. */
gboolean pva_loader_is_busy(void);
/* The same, leaving out the background slots. */
gboolean pva_loader_is_busy_in_foreground(void);
/* Calls `watcher` on the main loop after each question and each answer, so that nobody has to poll while idle. */
void pva_loader_watch(GHookFunc watcher, gpointer data);
void pva_loader_unwatch(GHookFunc watcher, gpointer data);
/* Around a long read or wait. If this is one of the loader's threads, another answers questions meanwhile. They nest.
 */
void pva_loader_begin_blocking(void);
void pva_loader_end_blocking(void);
/* Runs the main loop until the loader threads have finished, dropped questions included. */
void pva_loader_drain(void);
