/* What tests share. Paths that these return live until the test ends, and the files are removed then. */
#pragma once

#include "pva/base/facts.h"
#include "pva/base/table.h"
#include "pva/open/open.h"

/* Call instead of g_test_init(). Gives every test its own home, cache and settings folders. */
void test_init(int *argc, char ***argv);

/* A real sample, such as "ipu/integrals". Where the samples are not at hand, marks the test skipped and returns NULL.
 */
const char *test_sample(const char *name);
/* The folder of a new synthetic report; see docs/synthetic-reports.md for the settings. */
const char *test_synthetic(const char *settings);
/* A new empty folder. GLib follows links when it removes it, so never link to anything outside the test's folders. */
const char *test_folder(void);
const char *test_path(const char *folder, const char *name);
/* Writes a file, making its folders, and returns its path. `length` may be -1. */
const char *test_write(const char *folder, const char *name, const void *contents, gssize length);
const char *test_read(const char *path);
const char *test_copy(const char *source, const char *folder, const char *name);

/* These fail the test on any error. The report is released when the test ends. */
PvaReport *test_open(const char *path);
/* Runs statements that change a database of the test's own. */
void test_sql_run(const char *database, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* The first cell of a query; missing when that is null. */
gint64 test_sql_number(const char *database, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The bytes in the folder of indexes. */
gint64 test_cache_size(void);
/* The first fact with this label, or NULL. */
const PvaFact *test_find_fact(const PvaFacts *facts, const char *label);
/* The first row whose first cell is `name`; fails the test if there is none. */
guint test_table_row(const PvaTable *table, const char *name);
gint64 test_table_number(const PvaTable *table, guint row, const char *key);
const char *test_table_text(const PvaTable *table, guint row, const char *key);
/* Whether one of the report's warnings contains `text`. */
gboolean test_has_warning(PvaReport *report, const char *text);

/* Lets the process take only 128 MiB more, or lifts that again. Does nothing under a sanitizer. */
void test_cap_memory(gboolean capped);

typedef struct {
  int status;
  const char *out;
  const char *err;
} TestRun;

/* The locale of the runs that follow; NULL for the usual one, which is neutral. */
void test_cli_set_locale(const char *locale);
/* Runs tilescope-cli with these arguments, which end with NULL. */
TestRun test_cli(const char *first, ...) G_GNUC_NULL_TERMINATED;
/* Runs it with --json added, expects exit status 0, and parses the output. The result lives until the test ends. */
struct json_object *test_cli_json(const char *first, ...) G_GNUC_NULL_TERMINATED;
/* The number at a JSON pointer such as "/tiles/0/bytes"; missing for null. Fails the test if there is no such key. */
gint64 test_json_number(struct json_object *root, const char *pointer);

#define assert_contains(text, part) test_assert_contains(G_STRLOC, text, part)
void test_assert_contains(const char *location, const char *text, const char *part);
