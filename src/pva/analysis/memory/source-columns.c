#include "pva/analysis/memory/source-columns.h"

#include "pva/model/debug/describe.h"

PvaSourceColumns pva_source_columns_add(PvaTable *table, PvaReport *report, gboolean has_shape) {
  PvaSourceColumns source_columns = {table, pva_report_debug(report, NULL), table->n_columns, has_shape};
  if (!source_columns.debug)
    return source_columns;
  /* Poplar's names hold their scope already; an XLA buffer's, such as fusion.41, says little without it. */
  guint scope_flags = pva_report_has(report, PVA_HAS_USER_NAMES) ? PVA_COLUMN_OPTIONAL : 0;
  if (has_shape) {
    pva_table_add_column(table, (PvaColumn){"type", _("Type"), PVA_UNIT_TEXT});
    pva_table_add_column(table, (PvaColumn){"shape", _("Shape"), PVA_UNIT_TEXT});
  }
  pva_table_add_column(table, (PvaColumn){"source", _("Source"), PVA_UNIT_TEXT});
  pva_table_add_column(table, (PvaColumn){"scope", _("Scope"), PVA_UNIT_TEXT, scope_flags});
  return source_columns;
}

void pva_source_columns_fill_row(const PvaSourceColumns *source_columns, guint32 context) {
  if (!pva_debug_has(source_columns->debug, context))
    return;
  guint row = source_columns->table->n_rows - 1;
  guint column = source_columns->first_column;
  PvaText buffer;
  if (source_columns->has_shape) {
    pva_table_set(source_columns->table, row, column++, PVA_TEXT(pva_debug_type(source_columns->debug, context)));
    pva_table_set(source_columns->table, row, column++, PVA_TEXT(pva_debug_shape(source_columns->debug, context)));
  }
  pva_table_set(source_columns->table, row, column++,
                PVA_TEXT(pva_debug_source(source_columns->debug, context, &buffer)));
  pva_table_set(source_columns->table, row, column, PVA_TEXT(pva_debug_scope(source_columns->debug, context)));
}
