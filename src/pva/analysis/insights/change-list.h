/* Gathers what each of two reports spends, under names that match between them. Private to this folder. */
#pragma once

#include "pva/analysis/insights/changes.h"

typedef enum {
  PVA_ENTRY_VARIABLE,
  PVA_ENTRY_OPERATION,
  PVA_ENTRY_OVERHEAD, /* what the compiler, the profiler or the host adds */
  PVA_ENTRY_RUNS,     /* of one program */
  PVA_ENTRY_REMAINDER,
} PvaEntryKind;

#define PVA_WAITING_ENTRY N_("Waiting for stream copies")

typedef struct {
  PvaReport *reports[2];
  const PvaRunSpan *runs[2]; /* as in PvaChanges */
  const PvaDebug *debug[2];  /* may be NULL */
  gboolean has_scopes;       /* both have debug information, so that things can be named after their scopes */
  GHashTable *entries;
  GString *key;
} PvaChangeList;

void pva_change_list_init(PvaChangeList *list, PvaReport *const *reports, const PvaRunSpan *const *runs);
void pva_change_list_clear(PvaChangeList *list);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PvaChangeList, pva_change_list_clear)

/* Adds to the entry that has this name but for its counters. A `value` of 0 records that the report has the thing. */
void pva_change_list_add(PvaChangeList *list, guint side, PvaEntryKind kind, const char *name, gint64 value,
                         PvaLink link, guint32 context);
/* The same for a variable's bytes at the peak. `held` is its bytes at any step, and `size` its bytes on all tiles. An
 * entry whose variables grew is never listed as a saving, nor one whose variables shrank as growth. */
void pva_change_list_add_variable(PvaChangeList *list, guint side, PvaEntryKind kind, const char *name, gint64 at_peak,
                                  gint64 held, gint64 size, PvaLink link, guint32 context);
/* An empty table with the columns of an account. */
PvaTable *pva_change_list_new_table(PvaUnit unit);
/* Makes the table of an account whose figures are set, and adds the findings and the shares of its story. */
void pva_change_list_settle(PvaChangeList *list, PvaAccount *account, const char *remainder_name);

/* Each enters both reports, or neither if one of them cannot be broken down. */
void pva_change_list_add_worst_tiles(PvaChangeList *list);
void pva_change_list_add_memory(PvaChangeList *list);
void pva_change_list_add_run(PvaChangeList *list);
void pva_change_list_add_trace(PvaChangeList *list);

/* The options and target settings that differ. */
PvaTable *pva_changed_options(PvaReport *a, PvaReport *b);
