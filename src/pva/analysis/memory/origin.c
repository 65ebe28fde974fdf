#include "pva/analysis/memory/origin.h"

#include "pva/model/debug/describe.h"

PvaOrigin pva_origin_add_columns(PvaTable *table, PvaReport *report, gboolean has_shape) {
  PvaOrigin origin = {table, pva_report_debug(report, NULL), table->n_columns, has_shape};
  if (!origin.debug)
    return origin;
  /* Poplar's names hold their scope already; an XLA buffer's, such as fusion.41, says little without it. */
  guint scope_flags = pva_report_has(report, PVA_HAS_TILES) ? PVA_COLUMN_OPTIONAL : 0;
  if (has_shape) {
    pva_table_add_column(table, (PvaColumn){"type", _("Type"), PVA_UNIT_TEXT});
    pva_table_add_column(table, (PvaColumn){"shape", _("Shape"), PVA_UNIT_TEXT});
  }
  pva_table_add_column(table, (PvaColumn){"source", _("Source"), PVA_UNIT_TEXT});
  pva_table_add_column(table, (PvaColumn){"scope", _("Scope"), PVA_UNIT_TEXT, scope_flags});
  return origin;
}

void pva_origin_fill_row(const PvaOrigin *origin, guint32 context) {
  if (!pva_debug_has(origin->debug, context))
    return;
  guint row = origin->table->n_rows - 1;
  guint column = origin->first_column;
  PvaText buffer;
  if (origin->has_shape) {
    pva_table_set(origin->table, row, column++, PVA_TEXT(pva_debug_type(origin->debug, context)));
    pva_table_set(origin->table, row, column++, PVA_TEXT(pva_debug_shape(origin->debug, context)));
  }
  pva_table_set(origin->table, row, column++, PVA_TEXT(pva_debug_source(origin->debug, context, &buffer)));
  pva_table_set(origin->table, row, column, PVA_TEXT(pva_debug_scope(origin->debug, context)));
}
