#include "pva/analysis/summary/executable.h"

#include "pva/model/executable.h"

PvaTable *pva_summary_cache_entries(PvaReport *report, const PvaQuery *query, GCancellable *cancellable,
                                    GError **error) {
  static const PvaColumn columns[] = {
      {"hash", N_("Hash"), PVA_UNIT_TEXT, PVA_COLUMN_KEY | PVA_COLUMN_WIDE},
      {"modified", N_("Modified"), PVA_UNIT_TEXT, PVA_COLUMN_SINGLE | PVA_COLUMN_WIDE},
      {"bytes", N_("Size"), PVA_UNIT_BYTES, PVA_COLUMN_SINGLE},
      {"ipus", N_("IPUs"), PVA_UNIT_COUNT, PVA_COLUMN_SINGLE},
      {"replicas", N_("Replicas"), PVA_UNIT_COUNT, PVA_COLUMN_SINGLE},
  };
  const PvaExecutable *executable = pva_report_executable(report);
  PvaTable *table = pva_table_new(columns, G_N_ELEMENTS(columns));
  for (guint i = 0; executable && i < executable->entries->len; i++) {
    const PvaCacheEntry *entry = &g_array_index(executable->entries, PvaCacheEntry, i);
    g_autoptr(GDateTime) time = entry->modified_nanoseconds > 0
                                    ? g_date_time_new_from_unix_utc(entry->modified_nanoseconds / 1000000000)
                                    : NULL;
    g_autofree char *modified = time ? g_date_time_format(time, "%F %T UTC") : NULL;
    PVA_TABLE_ADD(table, PVA_NO_LINK, 0, PVA_TEXT(entry->hash), PVA_TEXT(modified), PVA_NUMBER(entry->bytes),
                  PVA_NUMBER(entry->n_ipus), PVA_NUMBER(entry->n_replicas))
        ->marked = entry->is_open;
  }
  return table;
}

PvaTable *pva_summary_host_tensors(PvaReport *report, const PvaQuery *query, GCancellable *cancellable,
                                   GError **error) {
  static const PvaColumn columns[] = {
      {"name", N_("Name"), PVA_UNIT_TEXT, PVA_COLUMN_KEY | PVA_COLUMN_WIDE},
      {"role", N_("Role"), PVA_UNIT_TEXT, PVA_COLUMN_KEY},
      {"shape", N_("Shape"), PVA_UNIT_TEXT, PVA_COLUMN_WIDE},
      {"bytes", N_("Size"), PVA_UNIT_BYTES},
  };
  const PvaExecutable *executable = pva_report_executable(report);
  PvaTable *table = pva_table_new(columns, G_N_ELEMENTS(columns));
  for (PvaHostRole role = PVA_HOST_INPUT; executable && role <= PVA_HOST_WEIGHT; role++)
    for (guint i = 0; i < executable->tensors->len; i++) {
      const PvaHostTensor *tensor = &g_array_index(executable->tensors, PvaHostTensor, i);
      if (tensor->role == role)
        PVA_TABLE_ADD(table, PVA_NO_LINK, 0, PVA_TEXT(tensor->name), PVA_TEXT(pva_host_role_key(role)),
                      PVA_TEXT(tensor->shape), PVA_NUMBER(tensor->bytes));
    }
  if (!table->n_rows)
    pva_table_set_note(table, "%s", _("None were recorded."));
  return table;
}
