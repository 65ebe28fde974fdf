#include "report.h"

#include "synth/synth.h"

#include <glib/gstdio.h>

static guint64 take_varint(const guint8 **next, const guint8 *end) {
  for (guint64 value = 0;; (*next)++) {
    g_assert_true(*next < end);
    value = value << 7 | (**next & 0x7f);
    if (**next & 0x80) {
      (*next)++;
      return value;
    }
  }
}

static void decode(sqlite3_context *context, int count, sqlite3_value **arguments) {
  gboolean is_rle = sqlite3_user_data(context) != NULL;
  const guint8 *next = sqlite3_value_blob(arguments[0]);
  const guint8 *end = next != NULL ? next + sqlite3_value_bytes(arguments[0]) : NULL;
  GString *json = g_string_new("[");
  while (next < end) {
    guint64 header = is_rle ? take_varint(&next, end) : 3;
    guint64 value = 0;
    for (guint64 i = 0; i < header / 2; i++) {
      if (i == 0 || header % 2 == 1)
        value = take_varint(&next, end);
      g_string_append_printf(json, "%s%" G_GUINT64_FORMAT, json->len > 1 ? "," : "", value);
    }
  }
  g_string_append_c(json, ']');
  sqlite3_result_text(context, g_string_free(json, FALSE), -1, g_free);
}

Report *report_new(const char *settings) {
  g_autoptr(GError) error = NULL;
  Report *report = g_new0(Report, 1);
  report->folder = g_dir_make_tmp("tilescope-synth-XXXXXX", &error);
  g_assert_no_error(error);
  synth_write_report(report->folder, settings, NULL, &error);
  g_assert_no_error(error);

  g_autofree char *path = g_build_filename(report->folder, "profile.pop", NULL);
  g_assert_cmpint(sqlite3_open_v2(path, &report->database, SQLITE_OPEN_READONLY, NULL), ==, SQLITE_OK);
  sqlite3_create_function(report->database, "plain", 1, SQLITE_UTF8, NULL, decode, NULL, NULL);
  sqlite3_create_function(report->database, "rle", 1, SQLITE_UTF8, report, decode, NULL, NULL);
  assert_no_rows(report, "CREATE TEMP VIEW named_bytes AS SELECT name, eq_class_id, bytes, tile "
                         "FROM var_bytes_by_eq_class JOIN unlowered_vars ON id = unlowered_var_id");
  return report;
}

void report_free(Report *report) {
  sqlite3_close(report->database);
  g_autoptr(GDir) folder = g_dir_open(report->folder, 0, NULL);
  for (const char *name = g_dir_read_name(folder); name != NULL; name = g_dir_read_name(folder)) {
    g_autofree char *path = g_build_filename(report->folder, name, NULL);
    g_assert_no_errno(g_remove(path));
  }
  g_assert_no_errno(g_rmdir(report->folder));
  g_free(report->folder);
  g_free(report);
}

static int append_row(void *data, int columns, char **values, char **names) {
  GString *text = data;
  g_string_append_printf(text, "%s%s", text->len > 0 ? "," : "", values[0] != NULL ? values[0] : "null");
  return 0;
}

char *report_text(const Report *report, const char *sql) {
  GString *text = g_string_new(NULL);
  if (sqlite3_exec(report->database, sql, append_row, text, NULL) != SQLITE_OK)
    g_error("%s in: %s", sqlite3_errmsg(report->database), sql);
  return g_string_free(text, FALSE);
}

gint64 report_number(const Report *report, const char *sql) {
  g_autofree char *text = report_text(report, sql);
  char *end = NULL;
  gint64 number = g_ascii_strtoll(text, &end, 10);
  if (end == text)
    g_error("No number from: %s", sql);
  return number;
}

GBytes *report_file(const Report *report, const char *name) {
  g_autoptr(GError) error = NULL;
  g_autoptr(GFile) file = g_file_new_build_filename(report->folder, name, NULL);
  GBytes *bytes = g_file_load_bytes(file, NULL, NULL, &error);
  g_assert_no_error(error);
  return bytes;
}
