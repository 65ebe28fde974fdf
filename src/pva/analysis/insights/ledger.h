/* Gathers what each of two reports spends, under names that match between them. Private to this folder. */
#pragma once

#include "pva/analysis/insights/changes.h"

typedef enum {
  PVA_ENTRY_VARIABLE,
  PVA_ENTRY_OPERATION,
  PVA_ENTRY_OVERHEAD, /* what the compiler, the profiler or the host adds */
  PVA_ENTRY_REMAINDER,
} PvaEntryKind;

#define PVA_WAITING_ENTRY N_("Waiting for stream copies")

typedef struct {
  PvaReport *reports[2];
  const PvaDebug *debug[2]; /* may be NULL */
  gboolean has_scopes;      /* both have debug information, so that things can be named after their scopes */
  GHashTable *entries;
  GString *key;
} PvaLedger;

void pva_ledger_init(PvaLedger *ledger, PvaReport *a, PvaReport *b);
void pva_ledger_clear(PvaLedger *ledger);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PvaLedger, pva_ledger_clear)

/* Adds to the entry that has this name but for its counters. A `value` of 0 records that the report has the thing. */
void pva_ledger_add(PvaLedger *ledger, guint side, PvaEntryKind kind, const char *name, gint64 value, PvaLink link,
                    guint32 context);
/* An empty table with the columns of an account. */
PvaTable *pva_ledger_new_table(PvaUnit unit);
/* Makes the table of an account whose figures are set, and adds the findings and the shares of its story. */
void pva_ledger_settle(const PvaLedger *ledger, PvaAccount *account, const char *remainder_name);

/* Each enters both reports, or neither if one of them cannot be broken down. */
void pva_ledger_add_worst_tiles(PvaLedger *ledger);
void pva_ledger_add_memory(PvaLedger *ledger);
void pva_ledger_add_time(PvaLedger *ledger);

/* The options and target settings that differ. */
PvaTable *pva_changed_options(PvaReport *a, PvaReport *b);
