/* Holds a report to its tiles' capacity, to budgets and to a baseline. */
#pragma once

#include "pva/analysis/insights/changes.h"

typedef struct {
  gint64 max_tile_bytes; /* gaps included; missing for no budget */
  gint64 max_cycles;     /* of the whole trace */
  gint64 max_run_cycles; /* see pva_report_judged_run() */
  gint64 max_run_nanoseconds;
  PvaReport *baseline; /* may be NULL */
  double max_growth_percent;
  gboolean judges_step; /* see pva_check_step_growth(); pva_checks_new() reads neither */
  double max_step_growth_percent;
  gboolean skips_unrecorded; /* for one module of many, of which some never ran or were never finished */
} PvaBudget;

typedef enum { PVA_CHECK_PASSED, PVA_CHECK_FAILED, PVA_CHECK_SKIPPED } PvaCheckOutcome;

typedef struct {
  const char *key; /* never translated */
  PvaCheckOutcome outcome;
  gint64 value;
  gint64 limit; /* the highest value that passes */
  const char *message;
  gboolean is_of_fullest_tile; /* so the verdict explains a failure */
  const PvaAccount *account;   /* what explains growth; otherwise NULL */
  gboolean is_excused;         /* skipped by `skips_unrecorded`; some other report must pass or fail it */
} PvaCheck;

typedef struct {
  GArray *items;       /* PvaCheck */
  PvaChanges *changes; /* from the baseline to the report; NULL without one */
  PvaStrings *strings;
} PvaChecks;

/* Blocks. Fails when the report lacks what a budget needs, since a guard must not pass for want of data. Only what
 * was not asked for by name is skipped, and says so. */
PvaChecks *pva_checks_new(PvaReport *report, const PvaBudget *budget, GError **error);
void pva_checks_free(PvaChecks *checks);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaChecks, pva_checks_free)

/* One check: whether the typical step has grown by more than `percent`, and by more than the steps vary. Blocks. */
PvaChecks *pva_check_step_growth(PvaReport *report, PvaReport *baseline, double percent, GError **error);

static inline const PvaCheck *pva_checks_nth(const PvaChecks *checks, guint n) {
  return &g_array_index(checks->items, PvaCheck, n);
}
