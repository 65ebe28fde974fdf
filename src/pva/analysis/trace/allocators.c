#include "pva/analysis/trace/allocators.h"

#include "pva/model/trace/trace.h"

PvaTable *pva_allocators_table(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  static const PvaColumn columns[] = {
      {"name", N_("Allocator"), PVA_UNIT_TEXT, PVA_COLUMN_KEY | PVA_COLUMN_WIDE},
      {"device", N_("Device"), PVA_UNIT_ID, PVA_COLUMN_KEY},
      {"peak_bytes", N_("Peak"), PVA_UNIT_BYTES},
  };
  const PvaTrace *trace = pva_report_trace(report, error);
  if (!trace)
    return NULL;
  PvaTable *table = pva_table_new(columns, G_N_ELEMENTS(columns));
  for (guint i = 0; i < trace->counters->len; i++) {
    const PvaCounter *counter = pva_trace_counter(trace, i);
    if (counter->unit == PVA_UNIT_BYTES)
      PVA_TABLE_ADD(table, PVA_NO_LINK, 0, PVA_TEXT(counter->name),
                    PVA_NUMBER(counter->device == PVA_NONE ? PVA_MISSING : counter->device),
                    PVA_NUMBER((gint64)counter->peak));
  }
  pva_table_set_note(table, "%s",
                     table->n_rows ? _("Where an allocator states its own peak, that can date from before the trace.")
                                   : _("The trace has no events of an allocator."));
  return table;
}

static void add_holders(PvaTable *table, const PvaTrace *trace, guint32 counter) {
  gint64 rest = (gint64)pva_trace_counter(trace, counter)->highest.value;
  for (guint n = 0; n < trace->held_at_peaks->len; n++) {
    const PvaAllocations *held = &g_array_index(trace->held_at_peaks, PvaAllocations, n);
    if (held->counter != counter)
      continue;
    PVA_TABLE_ADD(table, PVA_NO_LINK, 1,
                  PVA_TEXT(held->owner ? pva_strings_get(trace->strings, held->owner) : _("(not named)")),
                  PVA_NUMBER(held->bytes), PVA_NUMBER(held->count), PVA_NUMBER(PVA_MISSING), PVA_NUMBER(PVA_MISSING));
    rest = pva_subtract(rest, held->bytes);
  }
  if (rest > 0)
    PVA_TABLE_ADD(table, PVA_NO_LINK, 1, PVA_TEXT(_("(allocated before the trace)")), PVA_NUMBER(rest),
                  PVA_NUMBER(PVA_MISSING), PVA_NUMBER(PVA_MISSING), PVA_NUMBER(PVA_MISSING));
}

static int fullest_first(gconstpointer a, gconstpointer b) {
  return PVA_COMPARE((*(const PvaCounter *const *)b)->highest.value, (*(const PvaCounter *const *)a)->highest.value);
}

PvaTable *pva_allocations_table(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  static const PvaColumn columns[] = {
      {"name", N_("Allocator, and what it held"), PVA_UNIT_TEXT, PVA_COLUMN_WIDE},
      {"bytes", N_("Most in use"), PVA_UNIT_BYTES},
      {"allocations", N_("Allocations"), PVA_UNIT_COUNT},
      {"at_nanoseconds", N_("When"), PVA_UNIT_NANOSECONDS, PVA_COLUMN_SINGLE},
      {"fragmentation", N_("Fragmentation"), PVA_UNIT_RATIO},
  };
  const PvaTrace *trace = pva_report_trace(report, error);
  if (!trace)
    return NULL;
  PvaTable *table = pva_table_new(columns, G_N_ELEMENTS(columns));
  g_autoptr(GPtrArray) allocators = g_ptr_array_new();
  for (guint i = 0; i < trace->counters->len; i++)
    if (pva_trace_counter(trace, i)->unit == PVA_UNIT_BYTES)
      g_ptr_array_add(allocators, (gpointer)pva_trace_counter(trace, i));
  g_ptr_array_sort(allocators, fullest_first);
  for (guint i = 0; i < allocators->len; i++) {
    const PvaCounter *counter = allocators->pdata[i];
    PVA_TABLE_ADD(table, PVA_NO_LINK, 0, PVA_TEXT(counter->name), PVA_NUMBER((gint64)counter->highest.value),
                  PVA_NUMBER(PVA_MISSING), PVA_NUMBER(counter->highest.time), PVA_NUMBER(counter->fragmentation));
    add_holders(table, trace, counter - pva_trace_counter(trace, 0));
  }
  pva_table_set_note(table, "%s",
                     table->n_rows ? _("Of the whole trace.") : _("The trace has no events of an allocator."));
  return table;
}
