/* What the benchmark compares Tilescope with: the libraries alone, doing nothing with the data. */
#include <cbor.h>
#include <sqlite3.h>

#include "measure.h"

/* The columns of the tables that grow with a report and that the pages read from end to end. */
static const char *const queries[] = {
    "SELECT * FROM memory_by_tile",
    "SELECT * FROM memory_by_category",
    "SELECT * FROM depth_first_steps",
    "SELECT * FROM eq_class_step",
    "SELECT * FROM memory_not_always_live_by_step_and_ipu",
    "SELECT * FROM unlowered_vars",
    "SELECT * FROM var_bytes_by_eq_class",
    "SELECT * FROM programs",
    "SELECT * FROM cycles_by_tile",
    "SELECT name, debug_id, vertex_types, vertex_counts, estimated_flops_by_tile FROM compute_sets",
    "SELECT program_id FROM program_trace",
    "SELECT id, type, program, sync_type FROM steps",
    "SELECT step_id, ipu, cycles_base, active_cycles_from_min, active_cycles_to_max, cycles, active_tiles, "
    "tile_cycles_id FROM steps_by_ipu",
};

static gint64 step_through(const char *path) {
  sqlite3 *db;
  gint64 n_rows = 0;
  sqlite3_open_v2(path, &db, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, NULL);
  for (guint i = 0; i < G_N_ELEMENTS(queries); i++) {
    sqlite3_stmt *statement;
    if (sqlite3_prepare_v2(db, queries[i], -1, &statement, NULL) != SQLITE_OK)
      g_error("%s: %s", path, sqlite3_errmsg(db));
    for (int n = sqlite3_column_count(statement); sqlite3_step(statement) == SQLITE_ROW; n_rows++)
      for (int column = 0; column < n; column++)
        sqlite3_column_int64(statement, column);
    sqlite3_finalize(statement);
  }
  sqlite3_close(db);
  return n_rows;
}

static gint64 decode(const char *path) {
  g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
  if (!file)
    g_error("cannot read %s", path);
  const guint8 *bytes = (const guint8 *)g_mapped_file_get_contents(file);
  gint64 n_tokens = 0;
  for (gsize done = 0, length = g_mapped_file_get_length(file); done < length; n_tokens++) {
    struct cbor_decoder_result result = cbor_stream_decode(bytes + done, length - done, &cbor_empty_callbacks, NULL);
    if (result.status != CBOR_DECODER_FINISHED)
      g_error("%s is damaged", path);
    done += result.read;
  }
  return n_tokens;
}

int main(int argc, char **argv) {
  if (argc != 3) {
    g_printerr("Usage: %s sqlite|cbor FILE\n", argv[0]);
    return 2;
  }
  gint64 start = measure_now();
  measure_print(g_str_equal(argv[1], "cbor") ? decode(argv[2]) : step_through(argv[2]), "items");
  measure_print(measure_now() - start, "time");
  return 0;
}
