#include "oracle.h"

#include <sqlite3.h>

#include "support/support.h"

const char *const oracle_keys[ORACLE_N_CLASSES] = {
    "compute", "internal_exchange", "global_exchange", "stream_copy", "stream_copy_begin", "stream_copy_end", "sync"};

static gint64 next_number(const guint8 **bytes) {
  gint64 number = 0;
  while (**bytes < 0x80)
    number = number * 0x80 + *(*bytes)++;
  return number * 0x80 + (*(*bytes)++ - 0x80);
}

static gint64 *decode(const guint8 *bytes, guint32 n_tiles) {
  gint64 *values = g_new(gint64, n_tiles);
  for (guint32 tile = 0; tile < n_tiles;) {
    gint64 header = next_number(&bytes);
    g_assert_cmpint(tile + header / 2, <=, n_tiles);
    for (gint64 i = 0; i < header / 2; i++, tile++)
      values[tile] = header % 2 || i == 0 ? next_number(&bytes) : values[tile - 1];
  }
  return values;
}

static void free_oracle(gpointer data) {
  Oracle *oracle = data;
  for (guint i = 0; i < oracle->steps->len; i++) {
    g_free(g_array_index(oracle->steps, OracleStep, i).starts);
    g_free(g_array_index(oracle->steps, OracleStep, i).cycles);
  }
  g_array_unref(oracle->steps);
  g_free(oracle);
}

const Oracle *oracle_read(const char *folder, guint32 n_ipus, guint32 tiles_per_ipu) {
  Oracle *oracle = g_new(Oracle, 1);
  *oracle = (Oracle){n_ipus, tiles_per_ipu, 0, g_array_new(FALSE, FALSE, sizeof(OracleStep))};
  g_test_queue_destroy(free_oracle, oracle);
  g_autofree gint64 *clocks = g_new0(gint64, (gsize)n_ipus * tiles_per_ipu);
  sqlite3 *db;
  sqlite3_stmt *rows;
  g_assert_cmpint(sqlite3_open_v2(test_path(folder, "profile.pop"), &db, SQLITE_OPEN_READONLY, NULL), ==, SQLITE_OK);
  g_assert_cmpint(
      sqlite3_prepare_v2(db,
                         "SELECT step_id, ipu, cycles_by_tile_rle, CASE type WHEN 'OnTileExecute' THEN 0 "
                         "WHEN 'DoExchange' THEN 1 WHEN 'GlobalExchange' THEN 2 WHEN 'StreamCopy' THEN 3 "
                         "WHEN 'StreamCopyBegin' THEN 4 WHEN 'StreamCopyEnd' THEN 5 WHEN 'Sync' THEN 6 ELSE 7 END "
                         "FROM steps_by_ipu JOIN steps ON steps.id = step_id "
                         "JOIN cycles_by_tile ON cycles_by_tile.id = tile_cycles_id ORDER BY step_id, ipu",
                         -1, &rows, NULL),
      ==, SQLITE_OK);
  while (sqlite3_step(rows) == SQLITE_ROW) {
    OracleStep step = {sqlite3_column_int(rows, 0), sqlite3_column_int(rows, 1), sqlite3_column_int(rows, 3)};
    gint64 *clock = clocks + (gsize)step.ipu * tiles_per_ipu;
    g_assert_cmpuint(step.class, <, ORACLE_N_CLASSES);
    step.starts = g_memdup2(clock, tiles_per_ipu * sizeof(gint64));
    step.cycles = decode(sqlite3_column_blob(rows, 2), tiles_per_ipu);
    for (guint32 tile = 0; tile < tiles_per_ipu; tile++) {
      clock[tile] += step.cycles[tile];
      oracle->duration = MAX(oracle->duration, clock[tile]);
    }
    g_array_append_val(oracle->steps, step);
  }
  sqlite3_finalize(rows);
  sqlite3_close(db);
  return oracle;
}

void oracle_sum(const Oracle *oracle, gint64 from, gint64 to, const PvaIdSet *tiles, gint64 sums[ORACLE_N_CLASSES]) {
  for (guint32 tile = 0; tile < oracle->n_ipus * oracle->tiles_per_ipu; tile++) {
    guint32 place = tile % oracle->tiles_per_ipu;
    if (tiles && !pva_id_set_contains(tiles, tile))
      continue;
    for (guint i = 0; i < oracle->steps->len; i++) {
      const OracleStep *step = &g_array_index(oracle->steps, OracleStep, i);
      gint64 cycles = MIN(step->starts[place] + step->cycles[place], to) - MAX(step->starts[place], from);
      if (step->ipu == tile / oracle->tiles_per_ipu && cycles > 0)
        sums[step->class] += cycles;
    }
  }
}

const OracleStep *oracle_step_at(const Oracle *oracle, guint32 tile, gint64 cycle) {
  guint32 place = tile % oracle->tiles_per_ipu;
  for (guint i = 0; i < oracle->steps->len; i++) {
    const OracleStep *step = &g_array_index(oracle->steps, OracleStep, i);
    if (step->ipu == tile / oracle->tiles_per_ipu && step->starts[place] <= cycle &&
        cycle < step->starts[place] + step->cycles[place])
      return step;
  }
  return NULL;
}
