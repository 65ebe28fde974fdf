/* What changed from report A to report B, and what accounts for it. Every change is B less A. */
#pragma once

#include "pva/analysis/insights/story.h"
#include "pva/analysis/query.h"
#include "pva/model/trace/runs.h"

typedef enum {
  PVA_ACCOUNT_WORST_TILE, /* the bytes with gaps of each report's own fullest tile */
  PVA_ACCOUNT_MEMORY,     /* the bytes without gaps of all tiles */
  PVA_ACCOUNT_RUN,        /* the time of a run; see pva_reports_pair_runs() */
  PVA_ACCOUNT_TRACE,      /* the length of the whole trace, which says nothing of the model where the runs are known */
  PVA_N_ACCOUNTS,
} PvaAccountKind;

typedef struct {
  gboolean applies;   /* a device has no fullest tile */
  gint64 a, b, delta; /* missing where a report does not say */
  /* What differs, the largest change first and the remainder last, so that the changes add up to `delta`. The user's
   * variables and operations are marked. Keys: name, kind, status, a, b, delta, source. NULL when `delta` is missing.
   */
  PvaTable *table;
  PvaStory story;
} PvaAccount;

typedef struct {
  PvaAccount accounts[PVA_N_ACCOUNTS];
  const PvaRunSpan *runs[2]; /* that are compared; both NULL unless both reports have one */
  PvaAccountKind time;       /* the account that says which is faster: the trace only if neither report has runs */
  PvaTable *options;         /* those that differ, and the target. Keys: name, kind, a, b */
  PvaStory overall;          /* a headline, and findings on the fit and the options */
} PvaChanges;

/* Blocks. It refers to both reports, which must outlive it. Fails for reports of different kinds. */
PvaChanges *pva_changes_new(PvaReport *a, PvaReport *b, GCancellable *cancellable, GError **error);
void pva_changes_free(PvaChanges *changes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaChanges, pva_changes_free)

/* Asks both reports about the runs that are compared, or else about their whole traces. Blocks. */
PvaQuestion *pva_ask_about_paired_runs(PvaReport *a, PvaReport *b);

/* "worst_tile", "bytes", "run_cycles" or "run_nanoseconds", and "cycles" or "nanoseconds"; never translated. */
const char *pva_account_key(const PvaChanges *changes, PvaAccountKind kind);
/* The rows of all accounts in one table, each account's in its own order. `measure` holds the account's key. */
PvaTable *pva_changes_list(const PvaChanges *changes);
