/* The steps of a layout whose names hold a text. Built on any thread, then immutable and reference counted. */
#pragma once

#include "pva/analysis/trace/layout.h"

typedef struct {
  GArray *steps;    /* PvaBlock, by start */
  GHashTable *rows; /* private */
} PvaMatches;

/* Searches the lanes listed in `lanes`; see pva_trace_order_lanes(). */
PvaMatches *pva_matches_new(const PvaTraceLayout *layout, const GArray *lanes, const char *text,
                            GCancellable *cancellable, GError **error);
PvaMatches *pva_matches_ref(const PvaMatches *matches);
void pva_matches_unref(PvaMatches *matches);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaMatches, pva_matches_unref)

/* The positions in a row, as ascending guint32, of the matches and of the groups that hold one; NULL for none. */
const GArray *pva_matches_in_row(const PvaMatches *matches, const PvaBlockRow *row);
/* Whether such an array, which may be NULL, has any of these positions. */
gboolean pva_matches_among(const GArray *in_row, PvaRange positions);
