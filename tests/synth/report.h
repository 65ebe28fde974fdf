/* A generated report in a temporary folder, read with plain SQL. Every function asserts that it succeeds. */
#pragma once

#include <gio/gio.h>
#include <sqlite3.h>

typedef struct {
  char *folder;
  sqlite3 *database;
} Report;

/* Its database also has:
 *   plain(blob), rle(blob)   the values as a JSON array, for json_each()
 *   named_bytes              a view of var_bytes_by_eq_class with the variables' names */
Report *report_new(const char *settings);

/* Also deletes the folder. */
void report_free(Report *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Report, report_free)

/* The first column of the first row, which must not be null. */
gint64 report_number(const Report *report, const char *sql);

/* The first column of all rows, joined by commas. Free with g_free(). */
char *report_text(const Report *report, const char *sql);

GBytes *report_file(const Report *report, const char *name);

#define assert_number(report, sql, comparison, expected)                                                               \
  g_assert_cmpint(report_number(report, sql), comparison, expected)
#define assert_no_rows(report, sql) assert_text(report, sql, "")
#define assert_text(report, sql, expected)                                                                             \
  G_STMT_START {                                                                                                       \
    g_autofree char *rows_ = report_text(report, sql);                                                                 \
    g_assert_cmpstr(rows_, ==, expected);                                                                              \
  }                                                                                                                    \
  G_STMT_END
