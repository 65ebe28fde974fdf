/* Runs slow work away from the thread that draws, and drops the answers that nobody waits for any more. */
#pragma once

#include "pva/base/basics.h"

typedef struct {
  /* On a loader thread. Returns the answer, or NULL with `error` set. */
  gpointer (*compute)(gpointer question, GCancellable *cancellable, GError **error);
  /* On the main loop, unless the question was dropped. It owns `answer`, which is NULL when there is an error. May be
   * NULL. */
  void (*deliver)(gpointer receiver, gpointer question, gpointer answer, const GError *error);
  /* On any thread, so a question holds no widget. Either may be NULL. */
  GDestroyNotify free_question;
  GDestroyNotify free_answer;
} PvaJob;

/* Where a receiver keeps its one open question of a kind. Start from {0}; use it from the main loop only. */
typedef struct {
  GCancellable *open;
  gboolean is_ahead; /* its questions prepare for later, and nothing on screen waits for them */
} PvaSlot;

/* Drops the slot's open question and asks this one. The newest question is answered first. Takes `question`. */
void pva_ask(PvaSlot *slot, const PvaJob *job, gpointer question, gpointer receiver);
/* Drops the open question. A receiver must call this before it goes away. */
void pva_slot_drop(PvaSlot *slot);
/* Whether any slot is waiting for an answer. */
gboolean pva_loader_is_busy(void);
/* The same, leaving out the slots that work ahead. */
gboolean pva_loader_is_awaited(void);
/* Calls `watcher` on the main loop after each question and each answer, so that nobody has to poll while idle. */
void pva_loader_watch(GHookFunc watcher, gpointer data);
void pva_loader_unwatch(GHookFunc watcher, gpointer data);
/* Runs the main loop until the loader threads have finished, dropped questions included. */
void pva_loader_drain(void);
