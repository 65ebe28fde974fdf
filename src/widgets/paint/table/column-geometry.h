/* Where the columns of a table lie: which show, and how wide each is. */
#pragma once

#include <pango/pango.h>

#include "pva/base/table-order.h"

#define TS_CELL_PADDING 6
#define TS_ARROW_WIDTH 16
#define TS_SWATCH_WIDTH 10
#define TS_MAX_CELL_BYTES 600

typedef struct {
  char *key;
  gboolean is_optional;
  gboolean is_wide;
  gboolean is_shown;
  gboolean is_deferred; /* it stands after the others, to make room for the main figure */
  int full;             /* what its longest text takes */
  int natural;          /* what its contents ask for */
  int least;            /* a text column shrinks to this, so that the figures stay in view */
  int squeezed;         /* and a name to this, if that brings the main figure into view */
  int chosen;           /* by the user; or 0 */
  int x;
  int width;
} TsColumnGeometry;

/* An array of TsColumnGeometry, one for each column. */
GArray *ts_column_geometries_new(void);
static inline TsColumnGeometry *ts_column_geometry(const GArray *geometries, guint column) {
  return &g_array_index(geometries, TsColumnGeometry, column);
}

/* Makes them those of `table`. A column that was there before keeps its state. Returns whether any changed. */
gboolean ts_column_geometries_match(GArray *geometries, const PvaTable *table);
/* Widens those that show to suit a sample of the rows, in the font of `layout`. `sorted`, a column or PVA_NONE, gets
 * room for an arrow. */
void ts_column_geometries_fit(GArray *geometries, const PvaTableOrder *order, guint sorted, PangoLayout *layout);
/* What it takes to show them all. */
int ts_column_geometries_least_width(const GArray *geometries);
/* Shares out `width`, and returns what they take. If that is more, a column ends at `width`, so that the edge cuts no
 * figure, and the table's main figure, which in a comparison is a change, lies before it. */
int ts_column_geometries_arrange(GArray *geometries, const PvaTable *table, int width);
/* The column at `x`, or PVA_NONE. */
guint ts_column_geometries_find(const GArray *geometries, double x);

/* From the left of the first column: where a row's arrow ends, and where its text starts. */
int ts_row_arrow_end(const PvaTable *table, guint row);
int ts_row_text_start(const PvaTable *table, guint row);
/* Leaves the text in `layout`. */
int ts_text_width(PangoLayout *layout, const char *text, gboolean is_bold);
/* What goes under a column's title: its total, or "". NULL for a table without totals. */
char *ts_column_total(const PvaTableOrder *order, guint column);
static inline gboolean ts_column_is_right_aligned(const PvaTable *table, guint column) {
  return column > 0 && table->columns[column].unit != PVA_UNIT_TEXT;
}
