/* The reader of profile.pop, shared by the files that each read one part of it. */
#pragma once

#include "pva/formats/poplar/profile/db.h"
#include "pva/model/reader.h"

typedef struct {
  PopDb *db;           /* NULL for a debug.cbor alone */
  PvaFile *debug_file; /* debug.cbor, opened with the profile so that both are of one run; may be NULL */
} PopProfile;

static inline PopProfile *pop_profile(const PvaReport *report) {
  return pva_report_state(report);
}
static inline PopDb *pop_profile_db(const PvaReport *report) {
  return pop_profile(report)->db;
}
/* Warns that some rows of a table were left out. */
void pop_profile_warn_damaged(PvaReport *report, const char *table);
gboolean pop_fail_not_recorded(GError **error);

gboolean pop_read_overview(PvaReport *report, GError **error);

PvaMemory *pop_load_memory(PvaReport *report, GError **error);
PvaCategories *pop_load_categories(PvaReport *report, GError **error);
PvaLiveness *pop_load_liveness(PvaReport *report, GError **error);
PvaTensors *pop_load_tensors(PvaReport *report, GError **error);
PvaPrograms *pop_load_programs(PvaReport *report, GError **error);
/* The control program waits for the host to say what to run, and ends in a switch whose branches are the user's
 * programs. This is that switch, or PVA_NONE. Takes NULL. */
guint32 pop_find_dispatcher(const PvaPrograms *programs);
gboolean pop_read_variables(PvaReport *report, PvaVariables *variables, GError **error);
/* One variable, by its id in the whole report. Its name is added to `strings`. */
gboolean pop_read_variable(PvaReport *report, guint32 id, PvaStrings *strings, PvaVariable *variable, guint32 *tile,
                           GError **error);
gboolean pop_read_figure(PvaReport *report, PvaFigure figure, guint32 id, PvaPerTile *values, GError **error);
gboolean pop_read_ids(PvaReport *report, PvaIdList list, guint32 id, GArray *ids, GError **error);
gboolean pop_read_uses(PvaReport *report, PvaUses *uses, GError **error);
PvaTable *pop_read_transfers(PvaReport *report, guint32 id, GError **error);
/* The table with the details of a program of this type, or NULL. */
const char *pop_detail_table(guint program_type);

extern const struct PvaRecords pop_records;
