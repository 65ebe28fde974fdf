/* The lists of ids in profile.pop, and the variables and streams of exchanges. */
#include "pva/formats/poplar/profile/profile.h"
#include "pva/model/categories.h"
#include "pva/model/programs.h"

#define MAX_RLE_IDS (1 << 26)

static const struct {
  const char *table;
  const char *column;
  const char *where;
  PopEncoding encoding;
} sources[] = {
    [PVA_IDS_ELEMENT_CONSTRAINTS] = {"vars_info", "element_constraints", "WHERE rowid = ?", POP_PLAIN},
    [PVA_IDS_REGION_CONSTRAINTS] = {"vars_info", "region_constraints", "WHERE rowid = ?", POP_PLAIN},
    [PVA_IDS_INTERFERING_CLASSES] = {"equivalence_class_interference", "interference_class_ids", "WHERE class_id = ?",
                                     POP_PLAIN},
    [PVA_IDS_ALLOCATION_ORDER] = {"allocation_order_by_tile", "order", "WHERE tile = ?", POP_PLAIN},
    [PVA_IDS_COMPUTE_SET_VARIABLES] = {"compute_sets", "var_ids_diff_rle", "WHERE rowid = ?", POP_RLE},
    [PVA_IDS_SYNC_TILES] = {NULL, "tiles", "WHERE rowid = ?", POP_PLAIN},
    [PVA_IDS_TENSOR_CONTEXTS] = {"debug_ids", "ids", "WHERE variable_id = ?", POP_PLAIN},
};

static PopRows *select_by(PopDb *db, const char *table, const char *columns, const char *where, guint32 id,
                          GError **error) {
  PopRows *rows = pop_db_select(db, table ? table : "program_type", columns, where, error);
  if (rows)
    sqlite3_bind_int64(rows->statement, 1, id);
  return rows;
}

static const PvaProgram *get_program(PvaReport *report, guint32 id, GError **error) {
  const PvaPrograms *programs = pva_report_programs(report, error);
  const PvaProgram *program = pva_programs_get(programs, id);
  if (programs && !program)
    pva_fail(error, PVA_ERROR_NOT_RECORDED, _("The report has no program %u."), id);
  return program;
}

/* The rows that name a program's regions: the id of a set of regions, the stream, and whether that is remote. */
static PopRows *select_ends(PopDb *db, const PvaProgram *program, gboolean destination, GError **error) {
  if (program->type == PVA_PROGRAM_STREAM_COPY_MID)
    return select_by(db, destination ? "host_exchange_from_host" : "host_exchange_to_host",
                     "regions_id,stream,is_remote_buffer", "WHERE stream_copy_mid_id = ?", program->detail_row, error);
  return select_by(db, pop_detail_table(program->type),
                   destination ? "destination_regions_id,stream,is_remote_buffer"
                               : "source_regions_id,stream,is_remote_buffer",
                   "WHERE rowid = ?", program->detail_row, error);
}

static PopRows *select_regions(PopDb *db, PopRows *end) {
  return select_by(db, "exchange_regions", "var_id,regions", "WHERE id = ?", pop_rows_id(end, 0), NULL);
}

static gboolean read_exchange_ids(PopDb *db, const PvaProgram *program, gboolean destination, GArray *ids,
                                  GError **error) {
  g_autoptr(PopRows) ends = select_ends(db, program, destination, error);
  while (pop_rows_next(ends)) {
    g_autoptr(PopRows) regions = select_regions(db, ends);
    while (pop_rows_next(regions))
      g_array_append_vals(ids, &(guint32){pop_rows_id(regions, 0)}, 1);
    if (!pop_rows_finish(regions, error))
      return FALSE;
  }
  return ends && pop_rows_finish(ends, error);
}

gboolean pop_read_ids(PvaReport *report, PvaIdList list, guint32 id, GArray *ids, GError **error) {
  PopDb *db = pop_profile_db(report);
  const char *table = sources[list].table;
  if (!table) {
    const PvaProgram *program = get_program(report, id, error);
    if (!program)
      return FALSE;
    if (list != PVA_IDS_SYNC_TILES)
      return read_exchange_ids(db, program, list == PVA_IDS_DESTINATION_VARIABLES, ids, error);
    table = pop_detail_table(program->type);
    id = program->detail_row;
  }
  g_autoptr(PopRows) row = select_by(db, table, sources[list].column, sources[list].where, id, error);
  if (pop_rows_next(row) && !pop_rows_is_null(row, 0)) {
    PopBlob blob = pop_rows_blob(row, 0);
    gint64 n_variables = pva_report_overview(report)->n_variables;
    guint32 limit = sources[list].encoding == POP_PLAIN ? blob.length : CLAMP(n_variables, 65536, MAX_RLE_IDS);
    if (!pop_blob_append_ids(blob, sources[list].encoding, limit, ids))
      return pop_db_fail_damaged(db, table, error);
  }
  return row && pop_rows_finish(row, error);
}

/* The bytes in a text such as "[0,4)[12,24)". */
static gint64 region_bytes(const char *text) {
  gint64 bytes = PVA_MISSING;
  while (text && (text = strchr(text, '['))) {
    char *end;
    gint64 from = g_ascii_strtoll(text + 1, &end, 10);
    gint64 to = *end == ',' ? g_ascii_strtoll(end + 1, &end, 10) : -1;
    if (pva_is_plausible(from) && pva_is_plausible(to) && to >= from)
      bytes = pva_add(bytes, to - from);
    text = end;
  }
  return bytes;
}

enum { NAME, ROLE, CATEGORY, STREAM, PIECES, BYTES };

/* The pieces of one tensor are named alike, up to a number or a '#'. */
static char *stem_of(const PvaVariable *variable) {
  char *stem = g_strndup(variable->name, strcspn(variable->name, "#"));
  for (gsize end = strlen(stem); !strchr(variable->name, '#') && end > 0 && strchr("0123456789_-", stem[end - 1]);)
    stem[--end] = 0;
  return stem;
}

static gboolean add_transfers(PvaReport *report, PopRows *end, gboolean destination, PvaTable *table, GError **error) {
  const PvaCategories *categories = pva_report_categories(report, NULL);
  g_autoptr(PvaStrings) names = pva_strings_new();
  g_autoptr(GHashTable) rows = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autofree char *stream = pop_rows_text(end, 1)
                                ? g_strdup_printf("%s (%s)", pop_rows_text(end, 1),
                                                  pop_rows_number(end, 2) > 0 ? _("remote buffer") : _("host"))
                                : NULL;
  g_autoptr(PopRows) regions = select_regions(pop_profile_db(report), end);
  while (pop_rows_next(regions)) {
    PvaVariable variable = {.name = "", .category = PVA_NONE};
    guint32 tile = PVA_NONE;
    gboolean is_known = pop_read_variable(report, pop_rows_id(regions, 0), names, &variable, &tile, NULL);
    g_autofree char *stem = stem_of(&variable);
    guint row = GPOINTER_TO_UINT(g_hash_table_lookup(rows, stem));
    if (!row--) {
      row = table->n_rows;
      PVA_TABLE_ADD(table, is_known ? PVA_LINK_ON(VARIABLE, variable.id, tile) : PVA_NO_LINK, 0,
                    PVA_TEXT(*stem ? stem : _("(unnamed)")), PVA_TEXT(destination ? _("Destination") : _("Source")),
                    PVA_TEXT(pva_categories_name(categories, variable.category)), PVA_TEXT(stream));
      g_hash_table_insert(rows, g_steal_pointer(&stem), GUINT_TO_POINTER(row + 1));
    }
    table->cells[PIECES][row] = pva_add(table->cells[PIECES][row], 1);
    table->cells[BYTES][row] = pva_add(table->cells[BYTES][row], region_bytes(pop_rows_text(regions, 1)));
  }
  return pop_rows_finish(regions, error);
}

PvaTable *pop_read_transfers(PvaReport *report, guint32 id, GError **error) {
  static const PvaColumn columns[] = {
      {"name", N_("Variable"), PVA_UNIT_TEXT, PVA_COLUMN_KEY | PVA_COLUMN_WIDE},
      {"role", N_("Role"), PVA_UNIT_TEXT, PVA_COLUMN_KEY},
      {"category", N_("Category"), PVA_UNIT_TEXT},
      {"stream", N_("Stream"), PVA_UNIT_TEXT},
      {"pieces", N_("Pieces"), PVA_UNIT_COUNT},
      {"bytes", N_("Size"), PVA_UNIT_BYTES},
  };
  const PvaProgram *program = get_program(report, id, error);
  if (!program)
    return NULL;
  g_autoptr(PvaTable) table = pva_table_new(columns, G_N_ELEMENTS(columns));
  for (int destination = 0; destination < 2; destination++) {
    g_autoptr(PopRows) ends = select_ends(pop_profile_db(report), program, destination, NULL);
    while (pop_rows_next(ends))
      if (!add_transfers(report, ends, destination, table, error))
        return NULL;
    if (!pop_rows_finish(ends, error))
      return NULL;
  }
  if (table->n_rows == 0)
    pva_table_set_note(table, _("The report lists no exchanged variables for this program."));
  return g_steal_pointer(&table);
}
