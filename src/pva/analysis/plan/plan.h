/* Tries changes on a report's liveness before anything is compiled again. All of it blocks. */
#pragma once

#include "pva/analysis/insights/verdict.h"
#include "pva/analysis/plan/request.h"
#include "pva/base/plot.h"

/* What changes add to one run. What the report cannot tell is missing. */
typedef struct {
  gint64 flops;
  gint64 time;       /* in the target's unit; measured, or else the compiler's estimate */
  gint64 host_bytes; /* copied to or from the host, by one device */
  double share;      /* all of it as a part of the run, roughly: it only orders plans, and is never shown */
} PvaPlanCost;

typedef struct {
  PvaStory story; /* the verdict after the changes; its shares divide the worst tile by role */
  PvaFit fit;
  gint64 capacity;                  /* may be missing */
  gint64 bytes_before, bytes_after; /* with gaps, each of the tile that is the fullest then */
  guint32 worst_tile;               /* after the changes */
  guint32 n_over_before, n_over_after;
  gint64 *bytes_by_tile; /* after the changes */
  PvaPlanCost cost;
  PvaAdviceList *changes; /* in the order of their kinds; each `saving` is of that change alone */
  const char *flags;      /* that ask for this plan again; with `fit`, for the changes that it found */
  gint64 batch;           /* of one device, before the changes: a guess unless it was corrected. May be missing */
  gint64 largest_batch;   /* that fits after the changes; may be missing */
  PvaPlot *curve;         /* live bytes by step, before and after, on `tile` */
  guint32 tile;
  PvaTable *roles;   /* of that tile at its peak. Keys: role, title, bytes_before, bytes_after */
  PvaTable *guesses; /* the tensors whose role is a guess, largest first. Keys: name, role, bytes */
} PvaPlan;

/* `tile` is the one for the curve and the roles, or PVA_NONE for the one that was the fullest. With `fit` in the
 * request it adds the changes that fit at the least cost, or if none do, those that come nearest. Fails without
 * liveness, and for a change that names nothing in the report. */
PvaPlan *pva_plan_new(PvaReport *report, const PvaPlanRequest *request, guint32 tile, GCancellable *cancellable,
                      GError **error);
void pva_plan_free(PvaPlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaPlan, pva_plan_free)

/* The verdict, each change with what to write, and the flags. */
char *pva_plan_to_text(const PvaPlan *plan);
