#include "pva/base/table.h"

#include "pva/base/table-order.h"

PvaTable *pva_table_new(const PvaColumn *columns, guint n_columns) {
  PvaTable *table = g_atomic_rc_box_new0(PvaTable);
  table->strings = pva_strings_new();
  for (guint i = 0; i < n_columns; i++) {
    PvaColumn column = columns[i];
    column.title = *column.title ? _(column.title) : "";
    pva_table_add_column(table, column);
  }
  return table;
}

PvaTable *pva_table_ref(const PvaTable *table) {
  return g_atomic_rc_box_acquire((PvaTable *)table);
}

static void clear(gpointer data) {
  PvaTable *table = data;
  for (guint i = 0; i < table->n_columns; i++)
    g_free(table->cells[i]);
  g_free(table->cells);
  g_free(table->columns);
  g_free(table->rows);
  pva_strings_free(table->strings);
}

void pva_table_unref(PvaTable *table) {
  if (table)
    g_atomic_rc_box_release_full(table, clear);
}

guint pva_table_add_column(PvaTable *table, PvaColumn column) {
  guint index = table->n_columns++;
  column.key = pva_strings_keep(table->strings, column.key);
  column.title = pva_strings_keep(table->strings, column.title);
  table->columns = g_renew(PvaColumn, table->columns, table->n_columns);
  table->cells = g_renew(gint64 *, table->cells, table->n_columns);
  table->columns[index] = column;
  table->cells[index] = pva_missing_new(table->capacity);
  return index;
}

PvaRow *pva_table_add_row(PvaTable *table, PvaLink link, guint depth, const PvaCell *cells, guint n_cells) {
  if (table->n_rows == table->capacity) {
    table->capacity = MAX(32, table->capacity * 2);
    table->rows = g_renew(PvaRow, table->rows, table->capacity);
    for (guint i = 0; i < table->n_columns; i++)
      table->cells[i] = g_renew(gint64, table->cells[i], table->capacity);
  }
  guint row = table->n_rows++;
  guint deepest = row ? table->rows[row - 1].depth + 1 : 0;
  table->rows[row] = (PvaRow){.link = link, .depth = MIN(MIN(depth, deepest), PVA_MAX_NESTING)};
  table->is_tree |= table->rows[row].depth > 0;
  for (guint i = 0; i < table->n_columns; i++)
    pva_table_set(table, row, i, i < n_cells ? cells[i] : PVA_NUMBER(PVA_MISSING));
  return &table->rows[row];
}

void pva_table_set(PvaTable *table, guint row, guint column, PvaCell cell) {
  if (table->columns[column].unit != PVA_UNIT_TEXT)
    table->cells[column][row] = cell.number;
  else
    table->cells[column][row] = cell.text ? (gint64)pva_strings_add(table->strings, cell.text) : PVA_MISSING;
}

void pva_table_set_note(PvaTable *table, const char *format, ...) {
  va_list args;
  va_start(args, format);
  g_autofree char *note = g_strdup_vprintf(format, args);
  va_end(args);
  table->note = pva_strings_keep(table->strings, note);
}

void pva_table_sort(PvaTable *table, guint column, gboolean descending) {
  PvaTableView view = {.sorted = TRUE, .sort_column = column, .descending = descending};
  g_autoptr(PvaTableOrder) order = pva_table_order_new(table, &view);
  PvaRow *rows = g_new(PvaRow, table->capacity);
  for (guint i = 0; i < table->n_rows; i++)
    rows[i] = table->rows[order->rows[i]];
  g_free(table->rows);
  table->rows = rows;
  for (guint c = 0; c < table->n_columns; c++) {
    gint64 *cells = g_new(gint64, table->capacity);
    for (guint i = 0; i < table->n_rows; i++)
      cells[i] = table->cells[c][order->rows[i]];
    g_free(table->cells[c]);
    table->cells[c] = cells;
  }
}

const char *pva_table_text(const PvaTable *table, guint row, guint column) {
  gint64 id = table->cells[column][row];
  return id == PVA_MISSING ? NULL : pva_strings_get(table->strings, id);
}

static PvaText with_sign(const PvaColumn *column, gint64 value, PvaText digits) {
  PvaText figure;
  gboolean has_plus = column->flags & PVA_COLUMN_DELTA && value > 0;
  g_snprintf(figure.text, sizeof figure.text, "%s%s", has_plus ? "+" : "", digits.text);
  return figure;
}

PvaText pva_column_exact(const PvaColumn *column, gint64 value) {
  return with_sign(column, value, pva_exact(column->unit, value));
}

PvaText pva_column_format(const PvaColumn *column, gint64 value) {
  gboolean is_short = column->unit == PVA_UNIT_BYTES || column->unit == PVA_UNIT_FLOPS;
  return with_sign(column, value, (is_short ? pva_short : pva_exact)(column->unit, value));
}

const char *pva_table_format(const PvaTable *table, guint row, guint column, PvaText *buffer) {
  if (table->columns[column].unit == PVA_UNIT_TEXT) {
    const char *text = pva_table_text(table, row, column);
    return text ? text : "";
  }
  *buffer = pva_column_format(&table->columns[column], table->cells[column][row]);
  return buffer->text;
}

guint pva_table_find_column(const PvaTable *table, const char *key) {
  for (guint i = 0; i < table->n_columns; i++)
    if (g_str_equal(table->columns[i].key, key))
      return i;
  return PVA_NONE;
}
