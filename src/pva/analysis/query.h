/* A question to one report, in the one shape that all questions share. So the window can ask any of them on the
 * loader thread, of one report or of two, and the command line can print the same answer. */
#pragma once

#include "pva/base/plot.h"
#include "pva/model/words.h"

/* Start from PVA_QUERY(...). Each function that answers one says which fields it reads. */
typedef struct {
  PvaIdSet *tiles; /* NULL for all */
  PvaIdSet *devices;
  PvaIdSet *ids;   /* steps or tensors */
  PvaLink subject; /* the one thing that it is about */
  gint64 from;     /* a range of time */
  gint64 to;
  gint64 peak_flops_per_second; /* of a device, in place of the report's; or 0 */
  gint64 peak_bytes_per_second;
  gint64 capacity; /* likewise */
  guint mode;
  guint flags;
  char *text;      /* a search, or the name of a layer */
  char *lane_name; /* only the lanes whose titles hold this */
  char *ipu_order; /* see pva_target_parse_ipu_order() */
} PvaQuery;

#define PVA_QUERY(...) (&(PvaQuery){__VA_ARGS__})

void pva_query_copy(PvaQuery *copy, const PvaQuery *query);
void pva_query_clear(PvaQuery *query);

/* All of these block. `cancellable` may be NULL; check it in any loop that grows with the report. */
typedef PvaTable *(*PvaTableFunc)(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);
typedef PvaPlot *(*PvaPlotFunc)(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);
typedef PvaFacts *(*PvaFactsFunc)(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);

/* Fails unless both are of IPUs or both of other devices, since their figures would not mean the same. */
gboolean pva_reports_comparable(PvaReport *a, PvaReport *b, GError **error);

/* The same question, or two alike, to one report or two. */
typedef struct {
  guint n_sides;
  PvaReport *reports[2];
  PvaQuery queries[2];
} PvaQuestion;

/* `b` may be NULL. A NULL `query_b` repeats `query_a`, and a NULL `query_a` is the empty query. */
PvaQuestion *pva_question_new(PvaReport *a, const PvaQuery *query_a, PvaReport *b, const PvaQuery *query_b);
void pva_question_free(PvaQuestion *question);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaQuestion, pva_question_free)
PvaQuestion *pva_question_copy(const PvaQuestion *question);
/* Puts `question` in place of `*held`, which may be NULL, and returns whether it asks something else. */
gboolean pva_question_replace(PvaQuestion **held, PvaQuestion *question);

/* Two answers are joined or overlaid. They fail only if no report answers; the other's reason is noted. */
PvaTable *pva_question_table(const PvaQuestion *question, PvaTableFunc func, GCancellable *cancellable, GError **error);
PvaPlot *pva_question_plot(const PvaQuestion *question, PvaPlotFunc func, GCancellable *cancellable, GError **error);
PvaFacts *pva_question_facts(const PvaQuestion *question, PvaFactsFunc func, GCancellable *cancellable, GError **error);

/* For a page that combines two answers in a way of its own: the shapes of the three functions above. */
typedef PvaTable *(*PvaTableAsker)(const PvaQuestion *, PvaTableFunc, GCancellable *, GError **);
typedef PvaPlot *(*PvaPlotAsker)(const PvaQuestion *, PvaPlotFunc, GCancellable *, GError **);
typedef PvaFacts *(*PvaFactsAsker)(const PvaQuestion *, PvaFactsFunc, GCancellable *, GError **);
