#include "pva/analysis/operations/roofline.h"

#include <math.h>

/* Gives NULL, with the reason, where there is nothing to rate. */
static PvaRate *read_rates(PvaReport *report, const PvaQuery *query, const PvaOperations **operations, GError **error) {
  if (!pva_report_require(report, PVA_HAS_TRACE, error) ||
      !(*operations = pva_report_operations(report, query->text, error)))
    return NULL;
  g_autofree PvaRate *rates = pva_rates_new(report, *operations, query);
  if (rates[(*operations)->n_operations + 1].seconds > 0)
    return g_steal_pointer(&rates);
  pva_fail(error, PVA_ERROR_NOT_RECORDED, _("No operation has both its FLOPs and a measured time."));
  return NULL;
}

static void add_roofs(GArray *roofs, guint side, const PvaDevice *device, guint precisions) {
  gboolean is_by_precision = pva_device_published_name(device) != NULL;
  for (guint precision = 0; precision < PVA_N_PRECISIONS; precision++) {
    PvaRoof roof = {side, is_by_precision ? pva_precision_bits(precision) : 0, pva_device_peak_flops(device, precision),
                    device->peak_bytes_per_second};
    if (roof.flops_per_second > 0 && roof.bytes_per_second > 0 &&
        (is_by_precision ? precisions & 1U << precision : precision == 0))
      g_array_append_val(roofs, roof);
  }
}

static gboolean add_side(PvaRoofline *roofline, guint side, GError **error) {
  PvaReport *report = roofline->question->reports[side];
  const PvaQuery *query = &roofline->question->queries[side];
  const PvaOperations *operations;
  g_autofree PvaRate *rates = read_rates(report, query, &operations, error);
  if (!rates)
    return FALSE;
  guint n_before = roofline->points->len;
  for (guint32 i = 0; i < operations->n_operations; i++) {
    PvaRooflinePoint point = {operations->operations[i].name, pva_operation_link(&operations->operations[i]), rates[i]};
    point.link.side = side;
    if (point.rate.flops > 0 && point.rate.bytes > 0)
      g_array_append_val(roofline->points, point);
  }
  PvaDevice device = pva_query_device(report, query);
  add_roofs(roofline->roofs, side, &device, rates[operations->n_operations + 1].precisions);
  return roofline->points->len > n_before ||
         pva_fail(error, PVA_ERROR_NOT_RECORDED, _("No timed operation has both FLOPs and bytes accessed."));
}

static int longest_first(gconstpointer a, gconstpointer b) {
  return PVA_COMPARE(((const PvaRooflinePoint *)b)->rate.seconds, ((const PvaRooflinePoint *)a)->rate.seconds);
}

PvaRoofline *pva_roofline_new(const PvaQuestion *question, GError **error) {
  g_autoptr(PvaRoofline) roofline = g_new(PvaRoofline, 1);
  *roofline = (PvaRoofline){pva_question_copy(question), g_array_new(FALSE, FALSE, sizeof(PvaRooflinePoint)),
                            g_array_new(FALSE, FALSE, sizeof(PvaRoof))};
  gboolean has_b = question->n_sides == 2 && add_side(roofline, 1, NULL);
  if (!add_side(roofline, 0, has_b ? NULL : error) && !has_b)
    return NULL;
  g_array_sort(roofline->points, longest_first);
  return g_steal_pointer(&roofline);
}

void pva_roofline_free(PvaRoofline *roofline) {
  pva_question_free(roofline->question);
  g_array_unref(roofline->points);
  g_array_unref(roofline->roofs);
  g_free(roofline);
}

static void note_peaks(PvaTable *table, const PvaDevice *device, const PvaRate *all) {
  PvaText bandwidth = pva_short(PVA_UNIT_BYTE_RATE, device->peak_bytes_per_second);
  if (all->bytes == 0)
    pva_table_set_note(table, _("The report does not count the bytes accessed, so there is no roof."));
  else if (!pva_rate_bound(all))
    pva_table_set_note(table, _("The device’s peak rate or bandwidth is not known, so there is no roof. State them to "
                                "get one."));
  else if (device->shares_instructions)
    pva_table_set_note(
        table, _("The roof is %s and %s. Each of two cores does half of an instruction, and all rates are one core’s."),
        pva_short(PVA_UNIT_FLOP_RATE, device->peak_flops_per_second).text, bandwidth.text);
  else if (pva_device_published_name(device))
    pva_table_set_note(table, _("The roofs are the published rates of the %s, and %s."),
                       pva_device_published_name(device), bandwidth.text);
  else
    pva_table_set_note(table, _("The roof is %s and %s."),
                       pva_short(PVA_UNIT_FLOP_RATE, device->peak_flops_per_second).text, bandwidth.text);
}

PvaTable *pva_roofline_table(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  enum { NAME, GAIN, TIME, OF_ROOF, BOUND };
  const PvaOperations *operations;
  g_autofree PvaRate *rates = read_rates(report, query, &operations, error);
  if (!rates)
    return NULL;
  const PvaRate *all = &rates[operations->n_operations + 1];
  PvaColumn columns[] = {
      {"name", N_("Operation"), PVA_UNIT_TEXT, PVA_COLUMN_WIDE},
      pva_rate_columns[PVA_RATE_GAIN],
      {"nanoseconds", N_("Measured time"), PVA_UNIT_NANOSECONDS, PVA_COLUMN_SUM},
      pva_rate_columns[PVA_RATE_OF_ROOF],
      {"bound", N_("Bound by"), PVA_UNIT_TEXT},
      pva_rate_columns[PVA_RATE_FLOPS],
      pva_rate_columns[PVA_RATE_BYTES],
      pva_rate_columns[PVA_RATE_INTENSITY],
  };
  for (guint i = GAIN; i < G_N_ELEMENTS(columns); i++)
    if (pva_rate_bound(all) ? i > BOUND : i != TIME && i <= BOUND)
      columns[i].flags |= PVA_COLUMN_OPTIONAL;
  PvaTable *table = pva_table_new(columns, G_N_ELEMENTS(columns));
  for (guint32 i = 0; i < operations->n_operations; i++) {
    const PvaRate *rate = &rates[i];
    if (rate->seconds > 0)
      PVA_TABLE_ADD(table, pva_operation_link(&operations->operations[i]), 0, PVA_TEXT(operations->operations[i].name),
                    PVA_NUMBER(pva_rate_figure(rate, PVA_RATE_GAIN)), PVA_NUMBER(llround(rate->seconds * 1e9)),
                    PVA_NUMBER(pva_rate_figure(rate, PVA_RATE_OF_ROOF)), PVA_TEXT(pva_rate_bound(rate)),
                    PVA_NUMBER(pva_rate_figure(rate, PVA_RATE_FLOPS)),
                    PVA_NUMBER(pva_rate_figure(rate, PVA_RATE_BYTES)),
                    PVA_NUMBER(pva_rate_figure(rate, PVA_RATE_INTENSITY)));
  }
  pva_table_sort(table, pva_rate_bound(all) ? GAIN : TIME, TRUE);
  PvaDevice device = pva_query_device(report, query);
  note_peaks(table, &device, all);
  return table;
}
