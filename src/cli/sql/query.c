#include <math.h>

#include "cli/command.h"
#include "pva/analysis/operations/operations.h"
#include "pva/analysis/sql/statement.h"
#include "pva/io/json-file.h"

/* A result may have millions of rows, so it is printed whenever there is this much. */
#define FLUSH_BYTES ((gsize)1 << 20)

static char *layer_name;

/* With the fewest digits that give it back. */
static char *format_real(double real) {
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  g_ascii_formatd(text, sizeof text, "%.15g", real);
  if (g_ascii_strtod(text, NULL) != real)
    g_ascii_dtostr(text, sizeof text, real);
  return g_strconcat(text, strpbrk(text, ".e") ? "" : ".0", NULL);
}

/* NULL for a null and for an infinity, which JSON cannot hold. A blob is in hexadecimal. */
static char *format_cell(sqlite3_stmt *row, int column, gboolean *is_number) {
  int type = sqlite3_column_type(row, column);
  *is_number = type == SQLITE_INTEGER || type == SQLITE_FLOAT;
  if (type == SQLITE_FLOAT)
    return isfinite(sqlite3_column_double(row, column)) ? format_real(sqlite3_column_double(row, column)) : NULL;
  if (type != SQLITE_BLOB)
    return g_strdup((const char *)sqlite3_column_text(row, column));
  const guint8 *bytes = sqlite3_column_blob(row, column);
  GString *digits = g_string_new("");
  for (int i = 0; i < sqlite3_column_bytes(row, column); i++)
    g_string_append_printf(digits, "%02x", bytes[i]);
  return g_string_free(digits, FALSE);
}

static char *quote(const char *text) {
  g_autoptr(json_object) value = pva_json_text(text);
  GString *quoted = g_string_new("");
  pva_append_json(quoted, value, JSON_C_TO_STRING_PLAIN);
  return g_string_free(quoted, FALSE);
}

static void append_object(GString *out, sqlite3_stmt *row, GStrv quoted_names) {
  for (int c = 0; quoted_names[c]; c++) {
    gboolean is_number;
    g_autofree char *text = format_cell(row, c, &is_number);
    g_autofree char *quoted = text && !is_number ? quote(text) : NULL;
    g_string_append(g_string_append(g_string_append(out, c ? ", " : "{"), quoted_names[c]), ": ");
    g_string_append(out, quoted ? quoted : text ? text : "null");
  }
  g_string_append_c(out, '}');
}

static gboolean print_json(TsCli *cli, PvaStatement *statement, GError **error) {
  g_auto(GStrv) names = g_strdupv((GStrv)pva_statement_columns(statement));
  for (GStrv name = names; *name; name++) {
    g_autofree char *plain = *name;
    *name = quote(plain);
  }
  g_autofree char *listed = g_strjoinv(", ", names);
  g_string_append_printf(cli->out, "{\n  \"columns\": [%s],\n  \"rows\": [", listed);
  const char *separator = "";
  for (sqlite3_stmt *row; (row = pva_statement_next(statement, error)); separator = ",") {
    append_object(g_string_append(g_string_append(cli->out, separator), "\n    "), row, names);
    if (cli->out->len > FLUSH_BYTES && !ts_cli_flush(cli, error))
      return FALSE;
  }
  g_string_append(cli->out, "\n  ],");
  cli->has_begun_json = TRUE;
  return !*error;
}

static gboolean print_csv(TsCli *cli, PvaStatement *statement, GError **error) {
  const char *const *names = pva_statement_columns(statement);
  for (int c = 0; names[c]; c++) {
    pva_append_field(cli->out, names[c], ',');
    g_string_append_c(cli->out, names[c + 1] ? ',' : '\n');
  }
  for (sqlite3_stmt *row; (row = pva_statement_next(statement, error));) {
    for (int c = 0; names[c]; c++) {
      gboolean is_number;
      g_autofree char *text = format_cell(row, c, &is_number);
      if (text && is_number)
        g_string_append(cli->out, text);
      else if (text)
        pva_append_field(cli->out, text, ',');
      g_string_append_c(cli->out, names[c + 1] ? ',' : '\n');
    }
    if (cli->out->len > FLUSH_BYTES && !ts_cli_flush(cli, error))
      return FALSE;
  }
  return !*error;
}

/* A column's type is known only from its values, so numbers are texts here, moved to the right. */
static void align_numbers(PvaTable *table, guint column) {
  glong width = g_utf8_strlen(table->columns[column].title, -1);
  for (guint row = 0; row < table->n_rows; row++)
    width = MAX(width, g_utf8_strlen(pva_table_text(table, row, column), -1));
  for (guint row = 0; row <= table->n_rows; row++) {
    const char *text = row < table->n_rows ? pva_table_text(table, row, column) : table->columns[column].title;
    g_autofree char *padded = g_strdup_printf("%*s%s", (int)(width - g_utf8_strlen(text, -1)), "", text);
    if (row < table->n_rows)
      pva_table_set(table, row, column, PVA_TEXT(padded));
    else
      table->columns[column].title = pva_strings_keep(table->strings, padded);
  }
}

static gboolean print_plain(TsCli *cli, PvaStatement *statement, GError **error) {
  g_autoptr(PvaTable) table = pva_table_new(NULL, 0);
  for (const char *const *name = pva_statement_columns(statement); *name; name++)
    pva_table_add_column(table, (PvaColumn){*name, *name, PVA_UNIT_TEXT});
  g_autofree gboolean *has_text = g_new0(gboolean, table->n_columns);
  sqlite3_stmt *row;
  while ((row = pva_statement_next(statement, error)) && (!cli->max_rows || table->n_rows < cli->max_rows)) {
    pva_table_add_row(table, PVA_NO_LINK, 0, NULL, 0);
    for (guint c = 0; c < table->n_columns; c++) {
      gboolean is_number;
      g_autofree char *text = format_cell(row, (int)c, &is_number);
      has_text[c] |= text && !is_number;
      pva_table_set(table, table->n_rows - 1, c, PVA_TEXT(text ? text : pva_exact(PVA_UNIT_COUNT, PVA_MISSING).text));
    }
  }
  for (guint c = 0; c < table->n_columns; c++)
    if (!has_text[c])
      align_numbers(table, c);
  if (row || table->n_rows == 0)
    pva_table_set_note(table, "%s", row ? _("… and more rows, which --rows 0 lists") : _("No row matches."));
  pva_table_write_plain(table, 0, cli->out);
  return !*error;
}

static gboolean run_query(TsCli *cli, GError **error) {
  g_autofree char *layer = g_steal_pointer(&layer_name);
  if (layer && !pva_report_operations(cli->report, layer, error))
    return FALSE;
  g_autoptr(PvaStatement) statement = pva_statement_new(cli->report, cli->sql, layer, error);
  return statement && (cli->format == TS_FORMAT_JSON  ? print_json
                       : cli->format == TS_FORMAT_CSV ? print_csv
                                                      : print_plain)(cli, statement, error);
}

static const GOptionEntry options[] = {
    {"layer", 0, 0, G_OPTION_ARG_STRING, &layer_name, N_("The debug layer whose operations to list"), "NAME"}, {NULL}};

const TsCommand ts_query_command = {
    "query",     N_("Your own question, in read-only SQL"), TS_PRINTS_TABLES | TS_TAKES_SQL, options, run_query,
    "REPORT SQL"};
