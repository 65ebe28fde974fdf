/* The small tables of profile.pop: versions, target, counts, options and runs. */
#include "pva/formats/poplar/profile/profile.h"

#define NEWEST_KNOWN_FORMAT (3 * 1000 + 8)
#define MAX_TILES_PER_IPU 16384
#define MAX_BANKS 4096

static const char *keep_text(PvaOverview *overview, PopRows *rows, int column) {
  return pva_strings_keep(overview->strings, pop_rows_text(rows, column));
}

/* The first row of a table that the report can do without, or NULL. */
static PopRows *first_row(PopDb *db, const char *table, const char *columns) {
  g_autoptr(PopRows) rows = pop_db_select(db, table, columns, NULL, NULL);
  return pop_rows_next(rows) ? g_steal_pointer(&rows) : NULL;
}

static void finish_optional(PvaReport *report, PopRows *rows) {
  g_autoptr(GError) error = NULL;
  if (!pop_rows_finish(rows, &error))
    pva_report_warn_of(report, error);
}

static void read_target_properties(PvaOverview *overview, PopDb *db) {
  g_autoptr(PopRows) row = first_row(db, "target_info", "*");
  for (int i = 0; row && i < sqlite3_column_count(row->statement); i++) {
    PvaProperty property = {pva_strings_keep(overview->strings, sqlite3_column_name(row->statement, i)),
                            pop_rows_number(row, i)};
    if (property.value != PVA_MISSING)
      g_array_append_val(overview->target_properties, property);
  }
}

static gint64 property(const PvaOverview *overview, const char *name) {
  for (guint i = 0; i < overview->target_properties->len; i++) {
    const PvaProperty *candidate = &g_array_index(overview->target_properties, PvaProperty, i);
    if (g_str_equal(candidate->name, name) && pva_is_plausible(candidate->value))
      return candidate->value;
  }
  return PVA_MISSING;
}

/* The counts are stored more than once, so any one of them can be missing. */
static gboolean count_tiles(PvaReport *report, GError **error) {
  PvaOverview *overview = pva_report_edit_overview(report);
  PopDb *db = pop_profile_db(report);
  const char *name = pva_file_name(pop_db_file(db));
  gint64 n_ipus = property(overview, "num_ipus");
  gint64 per_ipu = property(overview, "tiles_per_ipu");
  gint64 n_tiles = property(overview, "num_tiles");
  if (n_tiles <= 0)
    n_tiles = pop_db_id_limit(db, "memory_by_tile", "tile");
  if (n_ipus <= 0 && per_ipu <= 0 && n_tiles > 0) {
    per_ipu = n_tiles % 1472 == 0 ? 1472 : n_tiles % 1216 == 0 ? 1216 : n_tiles;
    pva_report_warn(report, _("“%s” does not describe its target, so its tiles are taken as %u to an IPU."), name,
                    (guint)per_ipu);
  }
  if (n_ipus <= 0 && per_ipu > 0)
    n_ipus = n_tiles / per_ipu;
  if (per_ipu <= 0 && n_ipus > 0)
    per_ipu = n_tiles / n_ipus;
  if (n_ipus <= 0 || per_ipu <= 0)
    return pva_fail(error, PVA_ERROR_NOT_A_REPORT,
                    _("“%s” holds no data: the program ended before its graph was compiled. Run it until compilation "
                      "has finished; if it ran out of memory, set the engine option debug.allowOutOfMemory to true."),
                    name);
  if (n_ipus > PVA_MAX_IPUS || per_ipu > MAX_TILES_PER_IPU)
    return pva_fail(error, PVA_ERROR_LIMIT, _("“%s” claims %s IPUs of %s tiles. The limit is 1,024 IPUs of 16,384."),
                    name, pva_exact(PVA_UNIT_COUNT, n_ipus).text, pva_exact(PVA_UNIT_COUNT, per_ipu).text);
  if (n_ipus * per_ipu > pva_file_size(pop_db_file(db)))
    return pva_fail(error, PVA_ERROR_DAMAGED,
                    _("“%s” claims %s tiles, more than a file of its size can describe. Copy it again, or run the "
                      "program again."),
                    name, pva_exact(PVA_UNIT_COUNT, n_ipus * per_ipu).text);
  overview->target.n_devices = n_ipus;
  overview->target.tiles_per_device = per_ipu;
  overview->target.n_tiles = n_ipus * per_ipu;
  return TRUE;
}

static void read_target(PvaOverview *overview, PopDb *db) {
  PvaTarget *target = &overview->target;
  target->n_replicas = property(overview, "num_replicas");
  target->devices_per_replica = property(overview, "ipus_per_replica");
  pva_device_space(&target->device, 0)->bytes_per_tile = property(overview, "bytes_per_tile");
  target->clock_hertz = property(overview, "clock_frequency") ? property(overview, "clock_frequency") : PVA_MISSING;
  target->base_address = property(overview, "tileMemoryBaseAddress");
  target->interleaved_offset = property(overview, "interleavedMemoryStart");
  g_autoptr(PopRows) row = first_row(db, "target_info", "architecture,type_,memoryElementOffsets");
  if (!row)
    return;
  target->device.name = target->architecture = keep_text(overview, row, 0);
  target->type = keep_text(overview, row, 1);
  PopBlob banks = pop_rows_blob(row, 2);
  gint64 previous = -1;
  for (gint64 offset; target->bank_offsets->len < MAX_BANKS && pop_blob_next(&banks, &offset) && offset > previous &&
                      pva_is_plausible(offset);
       previous = offset)
    g_array_append_val(target->bank_offsets, offset);
}

static void read_versions(PvaReport *report) {
  PvaOverview *overview = pva_report_edit_overview(report);
  PopDb *db = pop_profile_db(report);
  g_autoptr(PopRows) format = first_row(db, "version_info", "major,minor,point,is_unstable_format");
  if (format && pop_rows_id(format, 0) != PVA_NONE && pop_rows_id(format, 1) != PVA_NONE) {
    g_autofree char *version = g_strdup_printf("%u.%u.%u", pop_rows_id(format, 0), pop_rows_id(format, 1),
                                               (guint)MAX(pop_rows_size(format, 2), 0));
    overview->format_version = pva_strings_keep(overview->strings, version);
    overview->is_unstable_format = pop_rows_number(format, 3) > 0;
    if (pop_rows_number(format, 0) * 1000 + pop_rows_number(format, 1) > NEWEST_KNOWN_FORMAT)
      pva_report_warn(report,
                      _("The report’s format, %s, is newer than 3.8, the newest that Tilescope knows. Some data "
                        "may be missing or misread."),
                      version);
  }
  g_autoptr(PopRows) poplar = first_row(db, "poplar_version", "string,package_hash");
  if (poplar) {
    overview->compiler_version = keep_text(overview, poplar, 0);
    overview->package_hash = keep_text(overview, poplar, 1);
  }
}

static void read_single_rows(PvaOverview *overview, PopDb *db) {
  PopRows *row = first_row(db, "date_time", "string");
  overview->time_stamp = row ? keep_text(overview, row, 0) : NULL;
  pop_rows_free(row);
  if ((row = first_row(db, "graph_info", "num_compute_sets,num_vertices,num_edges,num_vars"))) {
    overview->n_compute_sets = pop_rows_size(row, 0);
    overview->n_vertices = pop_rows_size(row, 1);
    overview->n_edges = pop_rows_size(row, 2);
    overview->n_variables = pop_rows_size(row, 3);
    pop_rows_free(row);
  }
  if ((row = first_row(db, "instrumentation_settings", "compute,compute_level,external_exchange,control_flow"))) {
    overview->compute_instrumentation = pop_rows_number(row, 0) == 0 ? "Off" : keep_text(overview, row, 1);
    overview->instruments_external_exchange = pop_rows_size(row, 2);
    overview->instruments_control_flow = pop_rows_size(row, 3);
    pop_rows_free(row);
  }
}

static void read_options(PvaReport *report, PvaOptionKind kind, const char *table) {
  PvaOverview *overview = pva_report_edit_overview(report);
  g_autoptr(PopRows) rows = pop_db_select(pop_profile_db(report), table, "name,value,is_default,run", NULL, NULL);
  while (pop_rows_next(rows)) {
    PvaOption option = {kind, pop_rows_id(rows, 3), keep_text(overview, rows, 0), keep_text(overview, rows, 1),
                        pop_rows_number(rows, 2) > 0};
    if (option.name)
      g_array_append_val(overview->options, option);
  }
  finish_optional(report, rows);
}

static void read_runs(PvaReport *report) {
  PvaOverview *overview = pva_report_edit_overview(report);
  PopDb *db = pop_profile_db(report);
  g_autoptr(PopRows) rows = pop_db_select(
      db, "runs", "rowid,name,start_epoch_time_microseconds,elapsed_microseconds,num_programs,num_steps", NULL, NULL);
  while (pop_rows_next(rows)) {
    PvaRun run = {pop_rows_id(rows, 0),   keep_text(overview, rows, 1), pop_rows_number(rows, 2),
                  pop_rows_size(rows, 3), pop_rows_size(rows, 4),       pop_rows_size(rows, 5)};
    g_array_append_val(overview->runs, run);
  }
  finish_optional(report, rows);
  g_autoptr(PopRows) totals = pop_db_select(db, "execution_cycle_totals", "cycles", NULL, NULL);
  while (pop_rows_next(totals))
    overview->duration = pva_add(overview->duration, pop_rows_size(totals, 0));
  finish_optional(report, totals);
}

gboolean pop_read_overview(PvaReport *report, GError **error) {
  PvaOverview *overview = pva_report_edit_overview(report);
  PopDb *db = pop_profile_db(report);
  if (!pop_db_has(db, "target_info", NULL) && !pop_db_has(db, "memory_by_tile", NULL))
    return pva_fail(error, PVA_ERROR_NOT_A_REPORT,
                    _("“%s” is an SQLite database, but not a Poplar profile: it has no table target_info. Open the "
                      "profile.pop that Poplar wrote, or its folder."),
                    pva_file_name(pop_db_file(db)));
  g_autoptr(PopRows) probe = pop_db_select(db, "target_info", "1", NULL, NULL);
  if (!pop_rows_next(probe) && !pop_rows_finish(probe, error))
    return FALSE;
  read_target_properties(overview, db);
  if (!count_tiles(report, error))
    return FALSE;
  read_target(overview, db);
  read_versions(report);
  read_single_rows(overview, db);
  read_options(report, PVA_OPTION_COMPILATION, "compilation_parameters");
  read_options(report, PVA_OPTION_TARGET, "target_parameters");
  read_options(report, PVA_OPTION_EXECUTION, "execution_parameters");
  read_runs(report);
  return pva_file_check(pop_db_file(db), error);
}
