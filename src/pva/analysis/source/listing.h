/* The source lines of one report or two with their figures: the table of lines, and the margin of the source. */
#pragma once

#include "pva/analysis/source/lines.h"

typedef struct {
  guint32 lines[2];                      /* in each report, or PVA_NONE */
  gint64 figures[PVA_N_LINE_FIGURES][3]; /* A, B and the change; missing where the line has none of it */
} PvaListedLine;

enum { PVA_LISTED_CHANGE = 2 };

/* Immutable and reference counted. It keeps its reports. */
typedef struct {
  PvaQuestion *question;
  const PvaLines *sides[2];              /* one may be NULL */
  PvaColumn columns[PVA_N_LINE_FIGURES]; /* the `key` is NULL for a figure that is not shown */
  GArray *rows;                          /* PvaListedLine: the costliest first, or the most changed; the rest last */
  guint32 *row_of[2];                    /* by line */
  PvaTable *table;                       /* the same rows */
} PvaListing;

/* Reads `mode` (a PvaPeakPlace) and `tiles`, which say where memory is taken. Fails if no report answers. Blocks. */
PvaListing *pva_listing_new(const PvaQuestion *question, GError **error);
PvaListing *pva_listing_ref(const PvaListing *listing);
void pva_listing_unref(PvaListing *listing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaListing, pva_listing_unref)
/* Its table, as a PvaTableAsker that ignores `func`. */
PvaTable *pva_ask_lines(const PvaQuestion *question, PvaTableFunc func, GCancellable *cancellable, GError **error);

static inline const PvaListedLine *pva_listing_row(const PvaListing *listing, guint row) {
  return &g_array_index(listing->rows, PvaListedLine, row);
}
/* NULL where that report lacks the line. */
const PvaLine *pva_listing_line(const PvaListing *listing, guint row, guint side);
/* PVA_NONE for a line that made nothing. */
guint pva_listing_find(const PvaListing *listing, guint side, const char *file, guint32 number);

/* The column of a figure. Its title is translated. */
PvaColumn pva_line_column(PvaReport *report, PvaLineFigure figure);
/* For a listing that has only the rest. */
const char *pva_explain_no_lines(void);
