/* The variables of all compute sets, exchanges and streams, reduced to their tensors. Each table is read once. */
#include "pva/model/graph/uses.h"

#include "pva/base/key-map.h"
#include "pva/formats/poplar/profile/profile.h"
#include "pva/model/categories.h"
#include "pva/model/programs.h"

#define ALLOCATED 1

typedef struct {
  PvaReport *report;
  PopDb *db;
  PvaUses *uses;
  guint32 n_variables;
  guint32 *pieces_of; /* by variable; PVA_NONE for one without a tensor */
  guint32 *last_list; /* by pieces: the list that they were last added to */
  guint32 list;
  PopRows *regions;
} Reading;

static gboolean is_temporary(const PvaCategories *categories, guint32 category) {
  const char *name = pva_categories_name(categories, category);
  return name &&
         g_strv_contains((const char *[]){"message", "hostMessage", "globalMessage", "rearrangement", NULL}, name);
}

static gboolean read_pieces(Reading *r, GError **error) {
  enum { TENSOR, ID, CLASS, CATEGORY, BITS, NAME };
  const PvaCategories *categories = pva_report_categories(r->report, error);
  if (!categories)
    return FALSE;
  g_auto(PvaKeyMap) kept = {0};
  g_auto(PvaKeyMap) temporary = {0};
  g_auto(PvaKeyMap) temporary_categories = {0};
  g_autoptr(PopRows) names = pop_db_select(r->db, "vars_string_table", "string", "WHERE rowid = ?", NULL);
  g_autoptr(PopRows) rows =
      pop_db_scan(r->db, r->report, "vars_info",
                  "unlowered_var_id,rowid,equivalence_class,category,bitset,name_base_id", NULL, error);
  while (pop_rows_next(rows)) {
    PvaPieces pieces = {pop_rows_id(rows, TENSOR)};
    if (pieces.tensor == PVA_NONE)
      continue;
    guint32 id = pop_rows_id(rows, ID);
    guint32 bits = pop_rows_is_null(rows, BITS) ? ALLOCATED : pop_rows_id(rows, BITS);
    if (id >= r->n_variables || !(bits & ALLOCATED))
      continue;
    guint32 category = pop_rows_id(rows, CATEGORY);
    guint32 *known = pva_key_map_at(&temporary_categories, category);
    if (*known == PVA_NONE)
      *known = is_temporary(categories, category);
    pieces.is_temporary = *known;
    pieces.live_class = pop_rows_id(rows, CLASS);
    guint32 *found =
        pva_key_map_at(pieces.is_temporary ? &temporary : &kept, pva_key_pair(pieces.tensor, pieces.live_class));
    if (*found == PVA_NONE) {
      pieces.is_constant = (bits & PVA_VARIABLE_CONSTANT) != 0;
      if (!pieces.is_temporary && pop_rows_seek(names, pop_rows_number(rows, NAME)))
        pieces.name = pva_strings_add(r->uses->strings, pop_rows_text(names, 0));
      *found = g_array_append_val(r->uses->pieces, pieces)->len - 1;
    }
    r->pieces_of[id] = *found;
  }
  return rows && pop_rows_finish(rows, error) && pop_rows_finish(names, error);
}

static void add_use(Reading *r, guint32 variable, guint32 stream, PvaUseRole role) {
  guint32 pieces = variable < r->n_variables ? r->pieces_of[variable] : PVA_NONE;
  if (pieces == PVA_NONE || r->last_list[pieces] == r->list)
    return;
  r->last_list[pieces] = r->list;
  g_array_append_vals(r->uses->uses, &(PvaUse){pieces, stream, role}, 1);
}

static void add_regions(Reading *r, guint32 regions, guint32 stream, PvaUseRole role) {
  r->list++;
  for (gboolean more = pop_rows_seek(r->regions, regions); more; more = pop_rows_next(r->regions))
    add_use(r, pop_rows_id(r->regions, 0), stream, role);
}

static gboolean add_compute_set(Reading *r, guint32 set, GError **error) {
  g_autoptr(GArray) ids = pva_report_read_ids(r->report, PVA_IDS_COMPUTE_SET_VARIABLES, set, error);
  r->list++;
  for (guint i = 0; ids && i < ids->len; i++)
    add_use(r, g_array_index(ids, guint32, i), 0, PVA_USE_UNKNOWN);
  return ids != NULL;
}

static gboolean add_exchange(Reading *r, const PvaProgram *program, GError **error) {
  g_autoptr(PopRows) row = pop_db_select(r->db, pop_detail_table(program->type),
                                         "source_regions_id,destination_regions_id", "WHERE rowid = ?", NULL);
  if (pop_rows_seek(row, program->detail_row)) {
    add_regions(r, pop_rows_id(row, 0), 0, PVA_USE_SOURCE);
    add_regions(r, pop_rows_id(row, 1), 0, PVA_USE_DESTINATION);
  }
  return pop_rows_finish(row, error);
}

typedef struct {
  guint32 regions;
  guint32 stream;
  PvaUseRole role;
  guint32 next; /* of the same copy, or PVA_NONE */
} StreamEnd;

/* These tables have no index. `firsts` gets the first end of each copy. */
static gboolean read_stream_ends(Reading *r, PvaUseRole role, GArray *ends, PvaKeyMap *firsts, GError **error) {
  g_autoptr(PopRows) rows =
      pop_db_select(r->db, role == PVA_USE_SOURCE ? "host_exchange_to_host" : "host_exchange_from_host",
                    "stream_copy_mid_id,regions_id,stream", NULL, NULL);
  while (pop_rows_next(rows)) {
    guint32 *first = pva_key_map_at(firsts, pop_rows_id(rows, 0));
    StreamEnd end = {pop_rows_id(rows, 1), pva_strings_add(r->uses->strings, pop_rows_text(rows, 2)), role, *first};
    *first = g_array_append_val(ends, end)->len - 1;
  }
  return pop_rows_finish(rows, error);
}

static gboolean read_programs(Reading *r, const PvaPrograms *programs, GError **error) {
  g_autoptr(GArray) ends = g_array_new(FALSE, FALSE, sizeof(StreamEnd));
  g_auto(PvaKeyMap) firsts = {0};
  if (!read_stream_ends(r, PVA_USE_SOURCE, ends, &firsts, error) ||
      !read_stream_ends(r, PVA_USE_DESTINATION, ends, &firsts, error))
    return FALSE;
  for (guint32 id = 0; id < programs->n_programs; id++) {
    const PvaProgram *program = &programs->programs[id];
    guint32 first = r->uses->uses->len;
    gboolean is_exchange = program->type == PVA_PROGRAM_DO_EXCHANGE || program->type == PVA_PROGRAM_GLOBAL_EXCHANGE;
    if (g_cancellable_set_error_if_cancelled(pva_report_cancellable(r->report), error) ||
        (program->compute_set != PVA_NONE && !add_compute_set(r, program->compute_set, error)) ||
        (is_exchange && !add_exchange(r, program, error)))
      return FALSE;
    guint32 next =
        program->type == PVA_PROGRAM_STREAM_COPY_MID ? pva_key_map_get(&firsts, program->detail_row) : PVA_NONE;
    while (next != PVA_NONE) {
      StreamEnd end = g_array_index(ends, StreamEnd, next);
      add_regions(r, end.regions, end.stream, end.role);
      next = end.next;
    }
    r->uses->of_program[id] = (PvaRange){first, r->uses->uses->len};
  }
  return pop_rows_finish(r->regions, error);
}

gboolean pop_read_uses(PvaReport *report, PvaUses *uses, GError **error) {
  const PvaPrograms *programs = pva_report_programs(report, NULL);
  PopDb *db = pop_profile_db(report);
  guint32 n_variables = pop_db_id_limit(db, "vars_info", "rowid");
  g_autofree guint32 *pieces_of = pva_nones_new(n_variables);
  g_autoptr(PopRows) regions = pop_db_select(db, "exchange_regions", "var_id", "WHERE id = ?", NULL);
  Reading reading = {report, db, uses, n_variables, pieces_of, .regions = regions};
  if (!read_pieces(&reading, error))
    return FALSE;
  g_autofree guint32 *last_list = pva_nones_new(uses->pieces->len);
  reading.last_list = last_list;
  uses->dispatcher = pop_find_dispatcher(programs);
  return read_programs(&reading, programs, error);
}
