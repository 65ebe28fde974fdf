/* The lines of the user's source that a report names, and the operations and variables that each made. Everything
 * counts for one line, or else for the rest, so that the figures add up to the report's. */
#pragma once

#include "pva/analysis/source/stack.h"
#include "pva/base/key-map.h"

typedef enum {
  PVA_LINE_BYTES, /* live at the peak */
  PVA_LINE_TIME,
  PVA_LINE_ESTIMATED,
  PVA_LINE_FLOPS,
  PVA_N_LINE_FIGURES,
} PvaLineFigure;

typedef struct {
  guint32 line;
  PvaLink link;
  const char *name;
  const char *type; /* may be NULL, as may the next */
  const char *scope;
  gint64 figures[PVA_N_LINE_FIGURES]; /* as in PvaOperationCost. The bytes are missing */
} PvaLineOperation;

typedef struct {
  PvaFrame at;       /* its `file` is NULL for the rest */
  guint64 signature; /* of what it made; alike in two reports although the line has moved */
  PvaLink link;      /* a PVA_LINK_SOURCE or a PVA_LINK_STEP_SOURCE of its costliest operation, or of a variable */
  gint64 figures[PVA_N_LINE_FIGURES];
} PvaLine;

typedef struct {
  GArray *lines;            /* PvaLine. The first is the rest */
  GArray *operations;       /* PvaLineOperation */
  GArray *of_tensor;        /* guint32: the line of each */
  gboolean names_functions; /* each line is the first of a function, and stands for all of it */
  PvaStrings *files;        /* private, as is the next */
  PvaKeyMap by_place;
} PvaLines;

#define PVA_LINE_OF_REST 0

/* Fails, saying how to record them, for a report without debug information and a profile without frames. Blocks. */
const PvaLines *pva_report_lines(PvaReport *report, GError **error);
static inline const PvaLine *pva_lines_nth(const PvaLines *lines, guint32 n) {
  return &g_array_index(lines->lines, PvaLine, n);
}
/* PVA_NONE for a line that made nothing. */
guint32 pva_lines_find(const PvaLines *lines, const char *file, guint32 number);

/* What a line that is written "model.py:17" made: `likely` if it is of that line. PVA_NO_LINK for none. Blocks. */
PvaLink pva_lines_resolve(PvaReport *report, const char *text, PvaLink likely);

/* The `mode` of a query: where the peak is taken, unless it has `tiles`. Devices without tiles have one peak. */
typedef enum { PVA_PEAK_OF_FULLEST, PVA_PEAK_OF_ALL } PvaPeakPlace;

/* The bytes of each tensor at the model's peak, or NULL where the report does not say. `note`, unless NULL, gets a
 * sentence on which peak that is. Blocks. */
gint64 *pva_lines_peak_bytes(PvaReport *report, const PvaQuery *query, char **note);

/* For each line of `a`, the same line of `b`, or PVA_NONE. A line is followed when an edit has moved it. */
guint32 *pva_lines_match(const PvaLines *a, const PvaLines *b);
