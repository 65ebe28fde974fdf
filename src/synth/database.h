/* Streams rows into a new profile.pop, in one transaction.
 *
 * The first failure, or cancellation, is kept and makes later inserts do nothing. So writers check for it only to leave
 * long loops early, and synth_database_finish() reports it. */
#pragma once

#include <gio/gio.h>

typedef struct SynthDatabase SynthDatabase;

typedef struct {
  enum { SYNTH_VALUE_NULL, SYNTH_VALUE_INT, SYNTH_VALUE_REAL, SYNTH_VALUE_TEXT, SYNTH_VALUE_BLOB } type;
  union {
    gint64 integer;
    double real;
    const char *text; /* NULL gives SQL's null */
    GByteArray *blob; /* likewise; the insert takes the reference */
  };
} SynthValue;

#define V_NULL ((SynthValue){SYNTH_VALUE_NULL})
#define V_INT(value) ((SynthValue){SYNTH_VALUE_INT, .integer = (gint64)(value)})
#define V_REAL(value) ((SynthValue){SYNTH_VALUE_REAL, .real = (value)})
#define V_TEXT(value) ((SynthValue){SYNTH_VALUE_TEXT, .text = (value)})
#define V_BLOB(value) ((SynthValue){SYNTH_VALUE_BLOB, .blob = (value)})
#define V_INT_IF(condition, value) ((condition) ? V_INT(value) : V_NULL)

/* Inserts a row, given as a V_* for each column. `table` must be a static string. */
#define SYNTH_INSERT(database, table, ...)                                                                             \
  G_STMT_START {                                                                                                       \
    const SynthValue row_[] = {__VA_ARGS__};                                                                           \
    synth_database_insert(database, table, row_, G_N_ELEMENTS(row_));                                                  \
  }                                                                                                                    \
  G_STMT_END

/* Creates all tables in the empty or missing file at `path`. */
SynthDatabase *synth_database_new(const char *path, GCancellable *cancellable);
void synth_database_free(SynthDatabase *database);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SynthDatabase, synth_database_free)

void synth_database_insert(SynthDatabase *database, const char *table, const SynthValue *row, guint columns);

/* The id of these cycles in cycles_by_tile or compilation_cycles_by_tile, where equal rows are stored once. */
guint synth_database_intern_cycles(SynthDatabase *database, const char *table, const guint64 *cycles, guint tiles);

gboolean synth_database_is_ok(SynthDatabase *database);
gboolean synth_database_finish(SynthDatabase *database, GError **error);
