/* programs and the tables of their types, compute_sets and vertex_types. */
#include "pva/model/programs.h"
#include "pva/formats/poplar/profile/profile.h"
#include "pva/formats/poplar/profile/streams.h"

typedef struct {
  PvaReport *report;
  PopDb *db;
  PvaPrograms *programs;
  GHashTable *type_names;                   /* variant → id in the strings */
  GHashTable *details[PVA_N_PROGRAM_TYPES]; /* row of the type's table → first program that has it, plus 1 */
  guint32 *same_detail;                     /* per program: the next with the same row, plus 1 */
  GArray *stream_uses;                      /* PopStreamUse */
  PvaPerTile scratch;
} Reading;

typedef gboolean (*RowReader)(Reading *reading, PopRows *row);

const char *pop_detail_table(guint program_type) {
  static const char *const tables[PVA_N_PROGRAM_TYPES] = {
      [PVA_PROGRAM_ON_TILE_EXECUTE] = "program_type_on_tile_execute",
      [PVA_PROGRAM_REPEAT] = "program_type_repeat",
      [PVA_PROGRAM_DO_EXCHANGE] = "program_type_do_exchange",
      [PVA_PROGRAM_GLOBAL_EXCHANGE] = "program_type_global_exchange",
      [PVA_PROGRAM_STREAM_COPY_MID] = "program_type_stream_copy_mid",
      [PVA_PROGRAM_SYNC] = "program_type_sync",
      [PVA_PROGRAM_SANS] = "program_type_sans",
      [PVA_PROGRAM_CALL] = "program_type_call",
      [PVA_PROGRAM_SYNC_ANS] = "program_type_sync_ans",
      [PVA_PROGRAM_CODE_COPY] = "program_type_code_copy",
  };
  return tables[program_type];
}

static guint32 context_of(PopRows *row, int column) {
  return pop_rows_id(row, column) == PVA_NONE ? 0 : pop_rows_id(row, column);
}

static gboolean read_type(Reading *reading, PopRows *row) {
  guint32 name = pva_strings_add(reading->programs->strings, pop_rows_text(row, 1));
  g_hash_table_insert(reading->type_names, GUINT_TO_POINTER(pop_rows_id(row, 0)), GUINT_TO_POINTER(name));
  return TRUE;
}

static gboolean read_program(Reading *reading, PopRows *row) {
  PvaPrograms *programs = reading->programs;
  guint32 id = pop_rows_id(row, 1);
  if (id >= programs->n_programs || programs->programs[id].row != PVA_NONE)
    return FALSE;
  PvaProgram *program = &programs->programs[id];
  program->row = pop_rows_id(row, 0);
  program->type_name =
      GPOINTER_TO_UINT(g_hash_table_lookup(reading->type_names, GUINT_TO_POINTER(pop_rows_id(row, 2))));
  program->type = pva_program_type_from_name(pva_strings_get(programs->strings, program->type_name));
  program->detail_row = pop_rows_id(row, 3);
  program->name = pva_strings_add(programs->strings, pop_rows_text(row, 5));
  program->context = context_of(row, 6);
  if (program->detail_row != PVA_NONE) {
    GHashTable *details = reading->details[program->type];
    reading->same_detail[id] = GPOINTER_TO_UINT(g_hash_table_lookup(details, GUINT_TO_POINTER(program->detail_row)));
    g_hash_table_insert(details, GUINT_TO_POINTER(program->detail_row), GUINT_TO_POINTER(id + 1));
  }
  reading->scratch.n_spans = 0;
  PopBlob code = pop_rows_blob(row, 7);
  if (pop_blob_append_spans(code, POP_RLE, 0, pva_report_target(reading->report)->n_tiles, &reading->scratch))
    program->code_bytes = pva_per_tile_sum(&reading->scratch, NULL);
  program->first_child = programs->children->len;
  PopBlob children = pop_rows_blob(row, 4);
  gboolean is_sound = !children.data || pop_blob_append_ids(children, POP_PLAIN, children.length, programs->children);
  program->n_children = programs->children->len - program->first_child;
  return is_sound && (!code.length || program->code_bytes != PVA_MISSING);
}

static gboolean read_control(Reading *reading, PopRows *row) {
  g_array_append_vals(reading->programs->controls, &(guint32){pop_rows_id(row, 0)}, 1);
  return TRUE;
}

static gboolean read_function(Reading *reading, PopRows *row) {
  GArray *functions = reading->programs->functions;
  guint32 id = pop_rows_id(row, 0);
  if (id >= reading->programs->n_programs)
    return FALSE;
  while (functions->len <= id)
    g_array_append_vals(functions, &(guint32){PVA_NONE}, 1);
  g_array_index(functions, guint32, id) = pop_rows_id(row, 1);
  return TRUE;
}

static gboolean read_vertex_type(Reading *reading, PopRows *row) {
  PvaPrograms *programs = reading->programs;
  guint32 id = pop_rows_id(row, 0);
  if (id >= programs->n_vertex_types)
    return FALSE;
  const char *source = pop_rows_text(row, 3);
  programs->vertex_types[id] =
      (PvaVertexType){pva_strings_get(programs->strings, pva_strings_add(programs->strings, pop_rows_text(row, 1))),
                      g_strcmp0(source, "asm") == 0   ? "Assembler"
                      : g_strcmp0(source, "c++") == 0 ? "C++"
                                                      : NULL,
                      pop_rows_size(row, 2)};
  return TRUE;
}

static gboolean read_compute_set(Reading *reading, PopRows *row) {
  PvaPrograms *programs = reading->programs;
  guint32 id = pop_rows_id(row, 0);
  if (id >= programs->n_compute_sets)
    return FALSE;
  PvaComputeSet *set = &programs->compute_sets[id];
  set->name = pva_strings_add(programs->strings, pop_rows_text(row, 1));
  set->context = context_of(row, 2);
  set->first_group = programs->vertex_groups->len;
  PopBlob types = pop_rows_blob(row, 3);
  PopBlob counts = pop_rows_blob(row, 4);
  for (gint64 type, count; pop_blob_next(&types, &type); set->n_groups++) {
    if (!pop_blob_next(&counts, &count) || !pva_is_plausible(count))
      count = PVA_MISSING;
    if (type >= programs->n_vertex_types)
      return FALSE;
    g_array_append_vals(programs->vertex_groups, &(PvaVertexGroup){type, id, count}, 1);
  }
  return types.length == 0;
}

/* Rows of an earlier compilation step describe programs that were rewritten later. */
static const char *final_rows(PopDb *db, const char *table) {
  return pop_db_has(db, table, "compilation_step_id") ? "NOT INDEXED WHERE compilation_step_id IS NULL" : NULL;
}

static gboolean read_table(Reading *reading, const char *table, const char *columns, RowReader read, GError **error) {
  g_autoptr(PopRows) rows =
      pop_db_scan(reading->db, reading->report, table, columns, final_rows(reading->db, table), NULL);
  gboolean is_sound = TRUE;
  while (pop_rows_next(rows))
    is_sound &= read(reading, rows);
  if (!is_sound)
    pop_profile_warn_damaged(reading->report, table);
  return pop_rows_finish(rows, error);
}

typedef struct {
  PvaProgramType type;
  const char *table; /* NULL for the type's own */
  const char *columns;
} Detail;

static void add_stream_use(Reading *reading, guint32 program, const char *stream) {
  if (stream && *stream)
    g_array_append_vals(reading->stream_uses,
                        &(PopStreamUse){program, pva_strings_keep(reading->programs->strings, stream)}, 1);
}

static void apply_detail(Reading *reading, PvaProgram *program, PopRows *row) {
  PvaPrograms *programs = reading->programs;
  guint32 id = pop_rows_id(row, 1);
  switch (program->type) {
  case PVA_PROGRAM_ON_TILE_EXECUTE:
    program->compute_set = id;
    break;
  case PVA_PROGRAM_REPEAT:
    program->repeat_count = pop_rows_size(row, 1);
    break;
  case PVA_PROGRAM_CALL:
    program->callee = id < programs->functions->len ? g_array_index(programs->functions, guint32, id) : PVA_NONE;
    if (program->callee == PVA_NONE)
      pop_profile_warn_damaged(reading->report, pop_detail_table(PVA_PROGRAM_CALL));
    break;
  case PVA_PROGRAM_STREAM_COPY_MID:
    if (id != PVA_NONE)
      program->stream_ends |= id ? PVA_STREAM_REMOTE_BUFFER : PVA_STREAM_HOST;
    add_stream_use(reading, program - programs->programs, pop_rows_text(row, 2));
    break;
  default:
    program->name = program->name ? program->name : pva_strings_add(programs->strings, pop_rows_text(row, 1));
  }
}

static gboolean read_details(Reading *reading, GError **error) {
  static const Detail details[] = {
      {PVA_PROGRAM_ON_TILE_EXECUTE, NULL, "rowid,compute_set"},
      {PVA_PROGRAM_REPEAT, NULL, "rowid,repeat_count"},
      {PVA_PROGRAM_CALL, NULL, "rowid,function_id"},
      {PVA_PROGRAM_SYNC, NULL, "rowid,sync_type"},
      {PVA_PROGRAM_STREAM_COPY_MID, "host_exchange_to_host", "stream_copy_mid_id,is_remote_buffer,stream"},
      {PVA_PROGRAM_STREAM_COPY_MID, "host_exchange_from_host", "stream_copy_mid_id,is_remote_buffer,stream"},
  };
  for (const Detail *detail = details; detail < details + G_N_ELEMENTS(details); detail++) {
    const char *table = detail->table ? detail->table : pop_detail_table(detail->type);
    g_autoptr(PopRows) rows = pop_db_scan(reading->db, reading->report, table, detail->columns, NULL, NULL);
    while (pop_rows_next(rows)) {
      gpointer first = g_hash_table_lookup(reading->details[detail->type], GUINT_TO_POINTER(pop_rows_id(rows, 0)));
      for (guint32 next = GPOINTER_TO_UINT(first); next; next = reading->same_detail[next - 1])
        apply_detail(reading, &reading->programs->programs[next - 1], rows);
    }
    if (!pop_rows_finish(rows, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean read_all(Reading *reading, GError **error) {
  static const struct {
    const char *table;
    const char *columns;
    RowReader read;
  } sources[] = {
      {"program_types", "rowid,name", read_type},
      {"programs", "rowid,id,variant,variant_index,children,name,debug_id,control_code_bytes_by_tile", read_program},
      {"control_programs", "program", read_control},
      {"function_programs", "id,program", read_function},
      {"vertex_types", "rowid,name,size,source", read_vertex_type},
      {"compute_sets", "rowid,name,debug_id,vertex_types,vertex_counts", read_compute_set},
  };
  for (guint i = 0; i < G_N_ELEMENTS(sources); i++)
    if (!read_table(reading, sources[i].table, sources[i].columns, sources[i].read, error))
      return FALSE;
  return read_details(reading, error);
}

guint32 pop_find_dispatcher(const PvaPrograms *programs) {
  guint32 root_id = programs && programs->controls->len ? g_array_index(programs->controls, guint32, 0) : PVA_NONE;
  const PvaProgram *root = pva_programs_get(programs, root_id);
  guint32 id = root && root->n_children ? pva_programs_child(programs, root, root->n_children - 1) : PVA_NONE;
  const PvaProgram *last = pva_programs_get(programs, id);
  return last && (last->type == PVA_PROGRAM_ON_EVERY_TILE_SWITCH || last->type == PVA_PROGRAM_ON_TILE_SWITCH)
             ? id
             : PVA_NONE;
}

PvaPrograms *pop_load_programs(PvaReport *report, GError **error) {
  PopDb *db = pop_profile_db(report);
  g_autoptr(PvaPrograms) programs =
      pva_programs_new(pop_db_id_limit(db, "programs", "id"), pop_db_id_limit(db, "compute_sets", "rowid"),
                       pop_db_id_limit(db, "vertex_types", "rowid"));
  g_autoptr(GHashTable) type_names = g_hash_table_new(NULL, NULL);
  g_autofree guint32 *same_detail = g_new0(guint32, programs->n_programs + 1);
  g_autoptr(GArray) stream_uses = g_array_new(FALSE, FALSE, sizeof(PopStreamUse));
  Reading reading = {report, db, programs, type_names, .same_detail = same_detail, stream_uses};
  for (guint type = 0; type < PVA_N_PROGRAM_TYPES; type++)
    reading.details[type] = g_hash_table_new(NULL, NULL);
  gboolean read = programs->n_programs ? read_all(&reading, error) : pop_db_fail_damaged(db, "programs", error);
  for (guint type = 0; type < PVA_N_PROGRAM_TYPES; type++)
    g_hash_table_unref(reading.details[type]);
  pva_per_tile_clear(&reading.scratch);
  if (read && !pva_programs_finish(programs))
    pva_report_warn(report,
                    _("Some programs in “%s” contain themselves, nest more than 1,000 deep or point at nothing. "
                      "Those links are left out."),
                    pva_file_name(pop_db_file(db)));
  if (read)
    pop_name_stream_copies(programs, stream_uses);
  return read ? g_steal_pointer(&programs) : NULL;
}
