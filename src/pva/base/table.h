/* The answer to a question, as flat columns: what the window lists, the command line prints and a comparison joins.
 * Built on one thread, then immutable and reference counted. Rows with a depth make it a tree, in depth-first order. */
#pragma once

#include "pva/base/link.h"
#include "pva/base/string-pool.h"
#include "pva/base/units.h"

typedef enum {
  PVA_COLUMN_SUM = 1 << 0,      /* has a total: the sum over the top-level rows */
  PVA_COLUMN_KEY = 1 << 1,      /* identifies a row in a comparison; without any, the first column does */
  PVA_COLUMN_DELTA = 1 << 2,    /* a change: shown with a sign, less in green and more in red */
  PVA_COLUMN_WIDE = 1 << 3,     /* takes the spare width */
  PVA_COLUMN_BAR = 1 << 4,      /* a ratio, drawn with a bar behind it */
  PVA_COLUMN_OPTIONAL = 1 << 5, /* hidden in the window until chosen */
  PVA_COLUMN_SINGLE = 1 << 6,   /* left out of a comparison */
} PvaColumnFlags;

typedef struct {
  const char *key; /* for JSON and CSV; never translated */
  const char *title;
  PvaUnit unit;
  guint flags;
} PvaColumn;

typedef enum { PVA_UNCHANGED, PVA_ADDED, PVA_REMOVED, PVA_CHANGED, PVA_MOVED, PVA_N_CHANGES } PvaChange;

typedef struct {
  PvaLink link;
  guint16 depth;
  guint8 ink;          /* a PvaInk for the swatch before the name */
  guint8 folded : 1;   /* starts with its children hidden */
  guint8 marked : 1;   /* stands out; in a comparison, differs */
  guint8 unsummed : 1; /* left out of the totals, as it repeats other rows */
  guint8 change : 3;   /* a PvaChange, which tints the row */
} PvaRow;

typedef struct {
  const char *text;
  gint64 number;
} PvaCell;

#define PVA_TEXT(value) ((PvaCell){(value), PVA_MISSING})
#define PVA_NUMBER(value) ((PvaCell){NULL, (value)})

typedef struct {
  guint n_rows;
  guint n_columns;
  PvaColumn *columns;
  PvaRow *rows;
  gint64 **cells; /* [column][row]; a text is an id in `strings` */
  PvaStrings *strings;
  gboolean is_tree;
  gboolean is_comparison;
  const char *note; /* a remark on the whole table, or why it is empty */
  guint capacity;
} PvaTable;

/* The titles are marked with N_() and translated here. */
PvaTable *pva_table_new(const PvaColumn *columns, guint n_columns);
PvaTable *pva_table_ref(const PvaTable *table);
void pva_table_unref(PvaTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaTable, pva_table_unref)

/* Copies the key and the title, which is already translated. Returns the column's index. */
guint pva_table_add_column(PvaTable *table, PvaColumn column);
/* Fills the first `n_cells` columns and leaves the others missing. The result is valid until the next row is added. */
PvaRow *pva_table_add_row(PvaTable *table, PvaLink link, guint depth, const PvaCell *cells, guint n_cells);
#define PVA_TABLE_ADD(table, link, depth, ...)                                                                         \
  pva_table_add_row(table, link, depth, (PvaCell[]){__VA_ARGS__}, sizeof((PvaCell[]){__VA_ARGS__}) / sizeof(PvaCell))
void pva_table_set(PvaTable *table, guint row, guint column, PvaCell cell);
void pva_table_set_note(PvaTable *table, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* While building: puts the rows (the siblings, in a tree) in the order of a column. */
void pva_table_sort(PvaTable *table, guint column, gboolean descending);

static inline gint64 pva_table_number(const PvaTable *table, guint row, guint column) {
  return table->cells[column][row];
}
/* Of a text column; NULL when missing. */
const char *pva_table_text(const PvaTable *table, guint row, guint column);
/* Any cell as people read it. The result points into the table or into `buffer`. */
const char *pva_table_format(const PvaTable *table, guint row, guint column, PvaText *buffer);
/* A figure, such as a total, in the manner of its column. Bytes are in the units that the user prefers. */
PvaText pva_column_format(const PvaColumn *column, gint64 value);
/* The same with every digit. */
PvaText pva_column_exact(const PvaColumn *column, gint64 value);
/* The column with this key, or PVA_NONE. */
guint pva_table_find_column(const PvaTable *table, const char *key);

static inline gboolean pva_table_has_children(const PvaTable *table, guint row) {
  return row + 1 < table->n_rows && table->rows[row + 1].depth > table->rows[row].depth;
}
