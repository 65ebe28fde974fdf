#include "pva/analysis/source/line-tables.h"

#include "pva/analysis/source/listing.h"
#include "pva/model/debug/describe.h"
#include "pva/model/tensors.h"

PvaTable *pva_line_variables(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  enum { NAME, PEAK_BYTES, BYTES };
  const PvaColumn columns[] = {
      {"name", pva_word(report, PVA_WORD_VARIABLE), PVA_UNIT_TEXT, PVA_COLUMN_KEY | PVA_COLUMN_WIDE},
      {"peak_bytes", N_("At the peak"), PVA_UNIT_BYTES, PVA_COLUMN_SUM},
      {"bytes", N_("Size"), PVA_UNIT_BYTES, PVA_COLUMN_SINGLE},
      {"type", N_("Type"), PVA_UNIT_TEXT},
      {"shape", N_("Shape"), PVA_UNIT_TEXT},
      {"scope", N_("Scope"), PVA_UNIT_TEXT, pva_report_has(report, PVA_HAS_USER_NAMES) ? PVA_COLUMN_OPTIONAL : 0},
  };
  const PvaLines *lines = pva_report_lines(report, error);
  const PvaTensors *tensors = lines ? pva_report_tensors(report, error) : NULL;
  if (!tensors)
    return NULL;
  const PvaDebug *debug = pva_report_debug(report, NULL);
  g_autofree gint64 *at_peak = pva_lines_peak_bytes(report, query, NULL);
  /* Devices without tiles all hold the same. */
  guint32 n_copies = pva_report_has(report, PVA_HAS_TILES) ? 1 : MAX(pva_report_target(report)->n_devices, 1);
  PvaTable *table = pva_table_new(columns, G_N_ELEMENTS(columns));
  for (guint32 id = 0; id < lines->of_tensor->len; id++) {
    const PvaTensor *tensor = pva_tensors_get(tensors, id);
    if (tensor && pva_id_set_contains(query->ids, g_array_index(lines->of_tensor, guint32, id)))
      PVA_TABLE_ADD(table, PVA_LINK(TENSOR, id), 0, PVA_TEXT(pva_tensors_title(tensors, id)),
                    PVA_NUMBER(at_peak ? at_peak[id] : PVA_MISSING), PVA_NUMBER(tensor->bytes / n_copies),
                    PVA_TEXT(pva_debug_type(debug, tensor->context)), PVA_TEXT(pva_debug_shape(debug, tensor->context)),
                    PVA_TEXT(pva_debug_scope(debug, tensor->context)));
  }
  pva_table_sort(table, BYTES, TRUE);
  pva_table_sort(table, PEAK_BYTES, TRUE);
  if (table->n_rows == 0)
    pva_table_set_note(table, _("This line made none."));
  return table;
}

PvaTable *pva_line_operations(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  static const PvaColumn columns[] = {{"name", N_("Operation"), PVA_UNIT_TEXT, PVA_COLUMN_KEY | PVA_COLUMN_WIDE}};
  const PvaLines *lines = pva_report_lines(report, error);
  if (!lines)
    return NULL;
  PvaTable *table = pva_table_new(columns, G_N_ELEMENTS(columns));
  guint positions[PVA_N_LINE_FIGURES] = {0};
  for (guint figure = 0; figure < PVA_N_LINE_FIGURES; figure++)
    for (guint32 line = 0; !positions[figure] && line < lines->lines->len; line++)
      if (pva_lines_nth(lines, line)->figures[figure] != PVA_MISSING)
        positions[figure] = pva_table_add_column(table, pva_line_column(report, figure));
  guint type = pva_table_add_column(table, (PvaColumn){"type", _("Type"), PVA_UNIT_TEXT});
  guint scope = pva_table_add_column(table, (PvaColumn){"scope", _("Scope"), PVA_UNIT_TEXT});
  for (guint i = 0; i < lines->operations->len; i++) {
    const PvaLineOperation *operation = &g_array_index(lines->operations, PvaLineOperation, i);
    if (!pva_id_set_contains(query->ids, operation->line))
      continue;
    PVA_TABLE_ADD(table, operation->link, 0, PVA_TEXT(operation->name));
    pva_table_set(table, table->n_rows - 1, type, PVA_TEXT(operation->type));
    pva_table_set(table, table->n_rows - 1, scope, PVA_TEXT(operation->scope));
    for (guint figure = 0; figure < PVA_N_LINE_FIGURES; figure++)
      if (positions[figure])
        pva_table_set(table, table->n_rows - 1, positions[figure], PVA_NUMBER(operation->figures[figure]));
  }
  for (guint figure = PVA_N_LINE_FIGURES; figure-- > 0;)
    if (positions[figure])
      pva_table_sort(table, positions[figure], TRUE);
  if (table->n_rows == 0)
    pva_table_set_note(table, _("This line made none."));
  return table;
}
