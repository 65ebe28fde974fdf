/* Labelled figures and texts in sections: the details of one thing. Kept short; a long list is a PvaTable.
 * Built on one thread, then immutable and reference counted. Every string passed in is copied. */
#pragma once

#include "pva/base/table.h"

typedef struct {
  const char *label; /* NULL for a line of prose */
  PvaUnit unit;
  PvaCell value;
  PvaCell other; /* report B's, in a comparison */
  PvaLink link;
  PvaInk ink; /* a swatch; PVA_INK_WARNING, _WORSE and _BETTER colour the value instead */
  gboolean is_heading;
} PvaFact;

typedef struct {
  GArray *facts; /* PvaFact; a heading starts a section */
  gboolean is_comparison;
  PvaStrings *strings;
} PvaFacts;

PvaFacts *pva_facts_new(void);
PvaFacts *pva_facts_ref(const PvaFacts *facts);
void pva_facts_unref(PvaFacts *facts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaFacts, pva_facts_unref)

/* Each returns the new fact, valid until the next is added, so that a link or an ink can be set. */
PvaFact *pva_facts_heading(PvaFacts *facts, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* A missing figure or a NULL text shows as "not recorded". */
PvaFact *pva_facts_number(PvaFacts *facts, const char *label, PvaUnit unit, gint64 number);
PvaFact *pva_facts_text(PvaFacts *facts, const char *label, const char *text);
PvaFact *pva_facts_printf(PvaFacts *facts, const char *label, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Adds copies of all of `more`. */
void pva_facts_append(PvaFacts *facts, const PvaFacts *more);

static inline const PvaFact *pva_facts_nth(const PvaFacts *facts, guint n) {
  return &g_array_index(facts->facts, PvaFact, n);
}
/* `cell` is the fact's `value` or `other`. The result points into the facts or into `buffer`. */
const char *pva_fact_format(const PvaFact *fact, PvaCell cell, PvaText *buffer);
/* Whether the two sides of a compared fact differ. */
gboolean pva_fact_differs(const PvaFact *fact);

/* Pairs sections by heading and facts by label. Either may be NULL. */
PvaFacts *pva_facts_join(const PvaFacts *a, const PvaFacts *b);
