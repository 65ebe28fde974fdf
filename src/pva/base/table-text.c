#include "pva/base/table-text.h"

#define MAX_PLAIN_WIDTH 72

static gboolean is_bidi_control(gunichar character) {
  return character == 0x61c || character == 0x200e || character == 0x200f ||
         (character >= 0x202a && character <= 0x202e) || (character >= 0x2066 && character <= 0x2069);
}

void pva_append_printable(GString *out, const char *text) {
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  for (const char *rest = valid; *rest; rest = g_utf8_next_char(rest)) {
    gunichar character = g_utf8_get_char(rest);
    if (g_unichar_iscntrl(character))
      g_string_append_printf(out, "\\x%02x", character);
    else if (is_bidi_control(character))
      g_string_append_printf(out, "\\u%04x", character);
    else
      g_string_append_unichar(out, character);
  }
}

void pva_append_json(GString *out, json_object *value, int style) {
  g_autofree char *json =
      g_utf8_make_valid(json_object_to_json_string_ext(value, style | JSON_C_TO_STRING_NOSLASHESCAPE), -1);
  for (const char *rest = json; *rest; rest = g_utf8_next_char(rest)) {
    gunichar character = g_utf8_get_char(rest);
    if (character >= 0x7f && (g_unichar_iscntrl(character) || is_bidi_control(character)))
      g_string_append_printf(out, "\\u%04x", character);
    else
      g_string_append_unichar(out, character);
  }
}

static void append_padded(GString *out, const char *text, guint width, gboolean to_the_right) {
  g_autoptr(GString) printable = g_string_new("");
  pva_append_printable(printable, text);
  int padding = MAX((glong)width - g_utf8_strlen(printable->str, -1), 0);
  g_string_append_printf(out, "%*s%s%*s  ", to_the_right ? padding : 0, "", printable->str, to_the_right ? 0 : padding,
                         "");
}

static void end_line(GString *out) {
  while (out->len && out->str[out->len - 1] == ' ')
    g_string_truncate(out, out->len - 1);
  g_string_append_c(out, '\n');
}

enum { TITLES, TOTALS, FIRST_ROW };

static char *plain_cell(const PvaTableOrder *order, guint line, guint column) {
  const PvaTable *table = order->table;
  const PvaColumn *spec = &table->columns[column];
  if (line == TITLES)
    return g_strdup(spec->title);
  if (line == TOTALS)
    return g_strdup(spec->flags & PVA_COLUMN_SUM ? pva_column_exact(spec, order->totals[column]).text
                    : column                     ? ""
                                                 : _("Total"));
  guint row = line - FIRST_ROW;
  PvaText figure = pva_column_exact(spec, pva_table_number(table, row, column));
  return g_strdup_printf("%*s%s", column ? 0 : table->rows[row].depth * 2, "",
                         spec->unit == PVA_UNIT_TEXT ? pva_table_format(table, row, column, &figure) : figure.text);
}

void pva_table_write_plain(const PvaTable *table, guint max_rows, GString *out) {
  g_autoptr(PvaTableOrder) order = pva_table_order_new(table, &(PvaTableView){0});
  guint n_rows = max_rows ? MIN(max_rows, table->n_rows) : table->n_rows;
  g_autofree guint *widths = g_new0(guint, table->n_columns + 1);
  gboolean has_totals = FALSE;
  for (guint c = 0; c < table->n_columns; c++) {
    has_totals |= table->columns[c].flags & PVA_COLUMN_SUM && table->n_rows > 1;
    for (guint line = 0; line < FIRST_ROW + n_rows; line++) {
      g_autofree char *text = plain_cell(order, line, c);
      widths[c] = MAX(widths[c], MIN(g_utf8_strlen(text, -1), MAX_PLAIN_WIDTH));
    }
  }
  for (guint line = 0; n_rows && line < FIRST_ROW + n_rows; line++) {
    if (line == TOTALS && !has_totals)
      continue;
    for (guint c = 0; c < table->n_columns; c++) {
      g_autofree char *text = plain_cell(order, line, c);
      if (!(table->columns[c].flags & PVA_COLUMN_OPTIONAL))
        append_padded(out, text, widths[c], table->columns[c].unit != PVA_UNIT_TEXT);
    }
    end_line(out);
  }
  if (n_rows < table->n_rows)
    g_string_append_printf(out, ngettext("… and %s more row\n", "… and %s more rows\n", table->n_rows - n_rows),
                           pva_exact(PVA_UNIT_COUNT, table->n_rows - n_rows).text);
  if (table->note) {
    pva_append_printable(out, table->note);
    end_line(out);
  }
}

void pva_facts_write_plain(const PvaFacts *facts, GString *out) {
  guint width = 0;
  for (guint i = 0; i < facts->facts->len; i++)
    if (pva_facts_nth(facts, i)->label && !pva_facts_nth(facts, i)->is_heading)
      width = MAX(width, MIN(g_utf8_strlen(pva_facts_nth(facts, i)->label, -1), MAX_PLAIN_WIDTH / 2));
  for (guint i = 0; i < facts->facts->len; i++) {
    const PvaFact *fact = pva_facts_nth(facts, i);
    PvaText buffer;
    g_string_append(out, !fact->is_heading ? "  " : i ? "\n" : "");
    if (fact->label)
      append_padded(out, fact->label, width, FALSE);
    if (!fact->is_heading)
      pva_append_printable(out, pva_fact_format(fact, fact->value, &buffer));
    if (facts->is_comparison && pva_fact_differs(fact)) {
      g_string_append(out, " → ");
      pva_append_printable(out, pva_fact_format(fact, fact->other, &buffer));
    }
    end_line(out);
  }
}

void pva_append_field(GString *out, const char *text, char delimiter) {
  g_autoptr(GString) field =
      g_string_new(*text && strchr("=+-@", text[strspn(text, " \t\r\n")]) && text[strspn(text, " \t\r\n")] ? "'" : "");
  pva_append_printable(field, text);
  gboolean needs_quotes = strchr(field->str, delimiter) || strpbrk(field->str, "\";");
  g_string_replace(field, "\"", "\"\"", 0);
  g_string_append_printf(out, needs_quotes ? "\"%s\"" : "%s", field->str);
}

static const char *fraction_text(gint64 ratio, char buffer[G_ASCII_DTOSTR_BUF_SIZE]) {
  return g_ascii_formatd(buffer, G_ASCII_DTOSTR_BUF_SIZE, "%.6f", (double)ratio / PVA_RATIO_ONE);
}

static void append_cell(GString *out, const PvaTable *table, guint row, guint column, char delimiter) {
  gint64 value = pva_table_number(table, row, column);
  char buffer[G_ASCII_DTOSTR_BUF_SIZE];
  if (value == PVA_MISSING)
    return;
  if (table->columns[column].unit == PVA_UNIT_TEXT)
    pva_append_field(out, pva_table_text(table, row, column), delimiter);
  else if (pva_unit_is_fraction(table->columns[column].unit))
    g_string_append(out, fraction_text(value, buffer));
  else
    g_string_append_printf(out, "%" G_GINT64_FORMAT, value);
}

void pva_table_write_delimited(const PvaTableOrder *rows, char delimiter, gboolean with_header, GString *out) {
  const PvaTable *table = rows->table;
  for (gint64 i = with_header ? -1 : 0; i < rows->n_rows; i++) {
    for (guint c = 0; c < table->n_columns; c++) {
      if (c)
        g_string_append_c(out, delimiter);
      if (i < 0)
        pva_append_field(out, table->columns[c].key, delimiter);
      else
        append_cell(out, table, rows->rows[i], c, delimiter);
    }
    if (table->is_tree && i < 0)
      g_string_append_printf(out, "%cdepth", delimiter);
    else if (table->is_tree)
      g_string_append_printf(out, "%c%u", delimiter, table->rows[rows->rows[i]].depth);
    g_string_append_c(out, '\n');
  }
}

json_object *pva_json_number(gint64 value) {
  return value == PVA_MISSING ? NULL : json_object_new_int64(value);
}

json_object *pva_json_text(const char *text) {
  g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
  return valid ? json_object_new_string(valid) : NULL;
}

static json_object *cell_to_json(const PvaTable *table, guint row, guint column) {
  gint64 value = pva_table_number(table, row, column);
  char buffer[G_ASCII_DTOSTR_BUF_SIZE];
  if (table->columns[column].unit == PVA_UNIT_TEXT)
    return pva_json_text(pva_table_text(table, row, column));
  if (pva_unit_is_fraction(table->columns[column].unit) && value != PVA_MISSING)
    return json_object_new_double_s((double)value / PVA_RATIO_ONE, fraction_text(value, buffer));
  return pva_json_number(value);
}

json_object *pva_table_to_json(const PvaTable *table) {
  json_object *rows = json_object_new_array();
  for (guint row = 0; row < table->n_rows; row++) {
    json_object *cells = json_object_new_object();
    for (guint c = 0; c < table->n_columns; c++)
      json_object_object_add(cells, table->columns[c].key, cell_to_json(table, row, c));
    if (table->is_tree)
      json_object_object_add(cells, "depth", json_object_new_int(table->rows[row].depth));
    json_object_array_add(rows, cells);
  }
  return rows;
}
