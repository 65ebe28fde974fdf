/* A table of programs or operations, of one report or two, that knows what each row is in each report. */
#pragma once

#include "pva/analysis/query.h"

typedef struct {
  guint n_tables; /* two have the same rows: one for each report, blank where it lacks the thing */
  PvaTable *tables[2];
  GArray *ids[2];   /* guint32 per row, or PVA_NONE; NULL for a report that could not answer */
  GArray *steps[2]; /* of a tree, likewise: the liveness steps; NULL for a report without them */
  GArray *changes;  /* guint32: the rows at which a run of differences starts; NULL unless two trees were aligned */
  guint first_row;  /* the one to select at first, or PVA_NONE */
  guint n_changes[PVA_N_CHANGES]; /* by PvaChange */
} PvaMatchedTable;

PvaMatchedTable *pva_matched_table_new(void);
PvaMatchedTable *pva_matched_table_ref(const PvaMatchedTable *matched);
void pva_matched_table_unref(PvaMatchedTable *matched);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaMatchedTable, pva_matched_table_unref)

static inline guint32 pva_matched_table_id(const PvaMatchedTable *matched, guint side, guint row) {
  return matched->ids[side] && row < matched->ids[side]->len ? g_array_index(matched->ids[side], guint32, row)
                                                             : PVA_NONE;
}
/* The first row with this id, or PVA_NONE. */
guint pva_matched_table_find(const PvaMatchedTable *matched, guint side, guint32 id);
/* How many rows were added, removed and changed, in words. */
char *pva_matched_table_describe_changes(const PvaMatchedTable *matched);

/* A PvaFactsAsker for a row of a matched table. What only one report has is described alone, under a heading that says
 * so. */
PvaFacts *pva_matched_table_ask_facts(const PvaQuestion *question, PvaFactsFunc func, GCancellable *cancellable,
                                      GError **error);

/* The rest is for the code that builds one. */

/* Which reports a table's figures are of. */
typedef enum {
  PVA_SHOW_A,
  PVA_SHOW_B,
  PVA_SHOW_B_AND_CHANGE,
  PVA_SHOW_BOTH, /* KEY_a, KEY_b and KEY_delta */
} PvaShow;

/* Adds the columns of one figure, whose title is marked with N_(), and returns the first. Unless it is `primary`, a
 * comparison starts with only its change in view. */
guint pva_matched_table_add_figure(PvaTable *table, PvaShow show, PvaColumn column, gboolean primary);
/* Fills them in the last row. A thing that one report lacks counts as nothing there. */
void pva_matched_table_set_figure(PvaTable *table, PvaShow show, guint column, const gint64 values[2],
                                  PvaChange change);
/* For a "change" column; NULL when unchanged. */
const char *pva_change_title(PvaChange change);
/* Whether there is an answer despite `failures`, of which either may be NULL. If one report of two failed, `note` gets
 * why. */
gboolean pva_matched_table_check_failures(guint n_sides, GError *const failures[2], char **note, GError **error);
