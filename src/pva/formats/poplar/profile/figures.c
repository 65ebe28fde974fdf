/* The per-tile blobs of programs, compute sets and vertex types, one row at a time. */
#include "pva/formats/poplar/profile/profile.h"
#include "pva/formats/poplar/profile/replicas.h"
#include "pva/model/programs.h"

#define ESTIMATES "compilation_cycles_by_tile"

typedef struct {
  const char *table;
  const char *column;
  PopEncoding encoding;
  const char *ids_column; /* when set and not null in the row, it holds one id per IPU into `ids_table` instead */
  const char *ids_table;
} Source;

/* A NULL table is that of the program's type. */
static const Source sources[PVA_N_FIGURES] = {
    [PVA_FIGURE_CONTROL_CODE_BYTES] = {"programs", "control_code_bytes_by_tile", POP_RLE},
    [PVA_FIGURE_EXCHANGE_CODE_BYTES] = {NULL, "code_bytes_by_tile_rle", POP_RLE},
    [PVA_FIGURE_BYTES_SENT] = {NULL, "bytes_sent_by_tile_rle", POP_RLE},
    [PVA_FIGURE_BYTES_RECEIVED] = {NULL, "bytes_received_by_tile_rle", POP_RLE},
    [PVA_FIGURE_ESTIMATED_CYCLES] = {NULL, "cycles_by_tile_rle", POP_RLE, "cycles_by_tile_ids", ESTIMATES},
    [PVA_FIGURE_MEASURED_CYCLES] = {"compute_set_cycles_by_tile", "cycles_by_tile_rle", POP_RLE, "cycles_by_tile_ids",
                                    "cycles_by_tile"},
    [PVA_FIGURE_FLOPS] = {"compute_sets", "estimated_flops_by_tile", POP_EITHER},
    [PVA_FIGURE_SET_VERTEX_DATA_BYTES] = {"memory_by_compute_set", "vertex_data_bytes", POP_RLE},
    [PVA_FIGURE_SET_EDGE_POINTER_BYTES] = {"memory_by_compute_set", "edge_ptr_bytes", POP_RLE},
    [PVA_FIGURE_SET_COPY_POINTER_BYTES] = {"memory_by_compute_set", "copy_ptr_bytes", POP_RLE},
    [PVA_FIGURE_SET_DESCRIPTOR_BYTES] = {"memory_by_compute_set", "descriptor_bytes", POP_RLE},
    [PVA_FIGURE_SET_PADDING_BYTES] = {"memory_by_compute_set", "padding_bytes", POP_RLE},
    [PVA_FIGURE_VERTEX_CODE_BYTES] = {"memory_by_vertex_type", "code_bytes", POP_PLAIN},
    [PVA_FIGURE_VERTEX_DATA_BYTES] = {"memory_by_vertex_type", "vertex_data_bytes", POP_PLAIN},
    [PVA_FIGURE_VERTEX_EDGE_POINTER_BYTES] = {"memory_by_vertex_type", "edge_ptr_bytes", POP_PLAIN},
    [PVA_FIGURE_VERTEX_COPY_POINTER_BYTES] = {"memory_by_vertex_type", "copy_ptr_bytes", POP_PLAIN},
    [PVA_FIGURE_VERTEX_DESCRIPTOR_BYTES] = {"memory_by_vertex_type", "descriptor_bytes", POP_PLAIN},
    [PVA_FIGURE_VERTEX_PADDING_BYTES] = {"memory_by_vertex_type", "padding_bytes", POP_PLAIN},
    [PVA_FIGURE_VERTEX_INSTANCES] = {"vertex_instances", "instances_by_tile", POP_RLE},
};

static const Source set_estimates = {"compute_sets", "cycles_by_tile", POP_EITHER, "cycles_by_tile_ids", ESTIMATES};
static const Source external_estimates = {NULL, "estimated_cycles_by_tile_rle", POP_RLE, "estimated_cycles_by_tile_ids",
                                          ESTIMATES};

gboolean pop_fail_not_recorded(GError **error) {
  return pva_fail(error, PVA_ERROR_NOT_RECORDED, _("The report does not record this."));
}

static gboolean decode_by_ipu(PvaReport *report, const char *table, PopBlob ids, PvaPerTile *values, GError **error) {
  const PvaTarget *target = pva_report_target(report);
  PopDb *db = pop_profile_db(report);
  const PopBlob all_ids = ids;
  gboolean is_compiled = g_str_equal(table, ESTIMATES);
  gint64 id;
  for (guint32 ipu = 0; ipu < target->n_devices; ipu++) {
    if (is_compiled && ids.length == 0 && ipu * target->tiles_per_device % pop_tiles_per_replica(report) == 0)
      ids = all_ids;
    if (!pop_blob_next(&ids, &id))
      break;
    g_autoptr(PopRows) row = pop_db_lookup(db, table, "cycles_by_tile_rle", id, error);
    if (!row)
      return FALSE;
    if (!pop_blob_append_spans(pop_rows_blob(row, 0), POP_RLE, ipu * target->tiles_per_device, target->tiles_per_device,
                               values))
      return pop_db_fail_damaged(db, table, error);
  }
  return ids.length == 0 || pop_db_fail_damaged(db, table, error);
}

static gboolean decode_row(PvaReport *report, const Source *source, PopRows *row, PvaPerTile *values, GError **error) {
  if (source->ids_column && pop_rows_blob(row, 1).length)
    return decode_by_ipu(report, source->ids_table, pop_rows_blob(row, 1), values, error);
  PopBlob blob = pop_rows_blob(row, 0);
  if (blob.data ? blob.length == 0 : pop_rows_is_null(row, 0))
    return pop_fail_not_recorded(error);
  return (g_str_equal(source->table, sources[PVA_FIGURE_MEASURED_CYCLES].table)
              ? pop_blob_append_spans(blob, source->encoding, 0, pva_report_target(report)->n_tiles, values)
              : pop_decode_for_replicas(report, blob, source->encoding, values)) ||
         pop_db_fail_damaged(pop_profile_db(report), source->table, error);
}

static gboolean read_source(PvaReport *report, Source source, guint32 rowid, PvaPerTile *values, GError **error) {
  if (!source.table || rowid == PVA_NONE)
    return pop_fail_not_recorded(error);
  g_autofree char *columns = g_strjoin(",", source.column, source.ids_column, NULL);
  g_autoptr(PopRows) row = pop_db_lookup(pop_profile_db(report), source.table, columns, rowid, error);
  return row && decode_row(report, &source, row, values, error);
}

static gboolean read_instances(PvaReport *report, const PvaVertexGroup *group, PvaPerTile *values, GError **error) {
  const Source *source = &sources[PVA_FIGURE_VERTEX_INSTANCES];
  g_autoptr(PopRows) row = pop_db_select(pop_profile_db(report), source->table, source->column,
                                         "WHERE compute_set = ? AND vertex_type = ?", error);
  if (!row)
    return FALSE;
  sqlite3_bind_int64(row->statement, 1, group->compute_set);
  sqlite3_bind_int64(row->statement, 2, group->vertex_type);
  gboolean found = pop_rows_next(row);
  return pop_rows_finish(row, error) &&
         (found ? decode_row(report, source, row, values, error) : pop_fail_not_recorded(error));
}

gboolean pop_read_figure(PvaReport *report, PvaFigure figure, guint32 id, PvaPerTile *values, GError **error) {
  Source source = sources[figure];
  if (figure > PVA_FIGURE_ESTIMATED_CYCLES && figure != PVA_FIGURE_VERTEX_INSTANCES)
    return read_source(report, source, id, values, error);
  const PvaPrograms *programs = pva_report_programs(report, error);
  if (!programs)
    return FALSE;
  if (figure == PVA_FIGURE_VERTEX_INSTANCES)
    return id < programs->vertex_groups->len
               ? read_instances(report, &g_array_index(programs->vertex_groups, PvaVertexGroup, id), values, error)
               : pop_fail_not_recorded(error);
  const PvaProgram *program = pva_programs_get(programs, id);
  if (!program)
    return pop_fail_not_recorded(error);
  if (figure == PVA_FIGURE_CONTROL_CODE_BYTES)
    return read_source(report, source, program->row, values, error);
  if (figure == PVA_FIGURE_ESTIMATED_CYCLES && program->type == PVA_PROGRAM_ON_TILE_EXECUTE)
    return read_source(report, set_estimates, program->compute_set, values, error);
  if (figure == PVA_FIGURE_ESTIMATED_CYCLES &&
      (program->type == PVA_PROGRAM_GLOBAL_EXCHANGE || program->type == PVA_PROGRAM_STREAM_COPY_MID))
    source = external_estimates;
  source.table = pop_detail_table(program->type);
  return read_source(report, source, program->detail_row, values, error);
}
