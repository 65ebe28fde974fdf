#include "synth/tables.h"

#include "synth/columns.h"
#include "synth/random.h"
#include "synth/timeline.h"

enum { INTERNAL_SYNC_CYCLES = 68, EXTERNAL_SYNC_CYCLES = 600, FLUSH_CYCLES = 5200, OVERFLOWING_TILE = 3 };
enum { BLOCK_COMMON = 0, BLOCK_STREAM_COPY = 1, BLOCK_FLUSH = 4 };

#define FIRST_RUN_EPOCH_MICROSECONDS G_GINT64_CONSTANT(1704110460000000)

typedef struct {
  const SynthModel *model;
  SynthDatabase *database;
  SynthTimeline *timeline;
  const guint64 *clocks;
  guint64 *cycles;        /* of the step being made, for each tile of the replica */
  const guint8 *delays;   /* after a sync, for each tile of an IPU */
  guint *variant_indices; /* by program id */
  guint steps;
  guint traced_programs;
  gboolean overflow_is_due;

  guint run;
  SynthEntry entry;
  guint iteration;
  guint64 tile_cycles[SYNTH_N_PROGRAM_TYPES]; /* of this run, in one replica */
} Machine;

typedef struct {
  guint first, end;
} Tiles;

static Tiles tiles_of(const SynthModel *model, guint ipu) {
  if (ipu == SYNTH_ALL_IPUS)
    return (Tiles){0, model->ipus * model->tiles};
  return (Tiles){ipu * model->tiles, (ipu + 1) * model->tiles};
}

static guint64 latest_cycle(const Machine *machine, Tiles tiles) {
  guint64 latest = 0;
  for (guint tile = tiles.first; tile < tiles.end; tile++)
    latest = MAX(latest, machine->clocks[tile]);
  return latest;
}

static void add_sync_step(Machine *machine, guint ipu, const char *sync_type) {
  guint step = machine->steps++;
  machine->tile_cycles[SYNTH_SYNC] += synth_timeline_add_step(machine->timeline, step, ipu, machine->cycles);
  if (!machine->model->settings.lightweight)
    SYNTH_INSERT(machine->database, "steps", V_INT(step), V_TEXT("Sync"), V_NULL, V_TEXT(sync_type), V_NULL, V_NULL,
                 V_NULL, V_NULL);
}

/* On the IPU that starts at `first_tile`, the tiles of `waiting` wait to be released from `cycle` on. */
static void wait_until(Machine *machine, guint first_tile, Tiles waiting, guint64 cycle) {
  memset(machine->cycles + first_tile, 0, machine->model->tiles * sizeof(guint64));
  for (guint tile = waiting.first; tile < waiting.end; tile++)
    machine->cycles[first_tile + tile] = cycle + machine->delays[tile] - machine->clocks[first_tile + tile];
}

/* Each IPU by itself: `waiting` wait for the last of its first `awaited_tiles` tiles. */
static void sync_within_ipus(Machine *machine, guint ipu, Tiles waiting, guint awaited_tiles, const char *sync_type) {
  Tiles scope = tiles_of(machine->model, ipu);
  for (guint first = scope.first; first < scope.end; first += machine->model->tiles) {
    guint64 cycle = latest_cycle(machine, (Tiles){first, first + awaited_tiles}) + INTERNAL_SYNC_CYCLES;
    wait_until(machine, first, waiting, cycle);
  }
  add_sync_step(machine, ipu, sync_type);
}

static void sync_internally(Machine *machine, const SynthProgram *program) {
  guint tiles = program->spares_io_tiles ? machine->model->compute_tiles : machine->model->tiles;
  sync_within_ipus(machine, program->ipu, (Tiles){0, tiles}, tiles, "Internal");
}

/* Leaves every tile at the same cycle. */
static void sync_all(Machine *machine) {
  const SynthModel *model = machine->model;
  Tiles all = tiles_of(model, SYNTH_ALL_IPUS);
  guint64 cycle = latest_cycle(machine, all) + EXTERNAL_SYNC_CYCLES;
  for (guint tile = all.first; tile < all.end; tile++)
    machine->cycles[tile] = cycle - machine->clocks[tile];
  add_sync_step(machine, SYNTH_ALL_IPUS, model->ipus * model->settings.replicas > 1 ? "External" : "Internal");
}

/* Writes a block for each tile whose clock has moved since `from_cycles`. */
static void write_blocks(Machine *machine, Tiles tiles, const guint64 *from_cycles, SynthValue id, guint type) {
  const SynthModel *model = machine->model;
  for (guint replica = 0; replica < model->settings.profiled_replicas; replica++) {
    for (guint tile = tiles.first; tile < tiles.end; tile++) {
      if (machine->clocks[tile] > from_cycles[tile - tiles.first])
        SYNTH_INSERT(machine->database, "blocks", V_INT(replica * model->ipus * model->tiles + tile),
                     V_INT(from_cycles[tile - tiles.first]), V_INT(machine->clocks[tile]), id, V_INT(type));
    }
  }
}

static guint64 *copy_clocks(const Machine *machine, Tiles tiles) {
  return g_memdup2(machine->clocks + tiles.first, (tiles.end - tiles.first) * sizeof(guint64));
}

static void flush_blocks(Machine *machine) {
  Tiles all = tiles_of(machine->model, SYNTH_ALL_IPUS);
  g_autofree guint64 *from_cycles = copy_clocks(machine, all);
  for (guint tile = all.first; tile < all.end; tile++)
    machine->cycles[tile] = FLUSH_CYCLES;
  synth_timeline_add_step(machine->timeline, machine->steps++, SYNTH_ALL_IPUS, machine->cycles);
  write_blocks(machine, all, from_cycles, V_NULL, BLOCK_FLUSH);
}

static void add_program_step(Machine *machine, const SynthProgram *program) {
  const SynthModel *model = machine->model;
  SynthProgramType type = program->type;
  Tiles tiles = tiles_of(model, program->ipu);
  guint64 wait_cycles = 0;
  if (program->waits_for_host)
    wait_cycles = (guint64)model->settings.width * synth_random_between(model->settings.seed, machine->run, 1500, 4500);
  for (guint tile = tiles.first; tile < tiles.end; tile++) {
    guint64 cycles = program->cycles_by_tile[tile - tiles.first];
    machine->cycles[tile] = cycles > 0 ? cycles + wait_cycles : 0;
  }
  if (machine->overflow_is_due && type == SYNTH_ON_TILE_EXECUTE &&
      g_str_has_prefix(program->name, "layer_0/attention/softmax/")) {
    machine->cycles[tiles.first + OVERFLOWING_TILE] = G_MAXUINT32;
    machine->overflow_is_due = FALSE;
  }

  guint step = machine->steps++;
  machine->tile_cycles[type] += synth_timeline_add_step(machine->timeline, step, program->ipu, machine->cycles);
  if (model->settings.lightweight)
    return;
  guint index = machine->variant_indices[program->id];
  SYNTH_INSERT(machine->database, "steps", V_INT(step),
               V_TEXT(type == SYNTH_STREAM_COPY_MID ? "StreamCopy" : synth_program_types[type].name),
               V_INT(program->id), V_NULL, V_INT_IF(type == SYNTH_STREAM_COPY_MID, index),
               V_INT_IF(type == SYNTH_GLOBAL_EXCHANGE, index), V_INT_IF(type == SYNTH_DO_EXCHANGE, index),
               V_INT_IF(type == SYNTH_ON_TILE_EXECUTE, program->compute_set));
}

static void execute(Machine *machine, const SynthProgram *program);

static void execute_loop(Machine *machine, const SynthProgram *loop) {
  for (guint i = 0; i < loop->iterations && synth_database_is_ok(machine->database); i++) {
    machine->iteration = i;
    execute(machine, loop->children->pdata[0]);
    if (machine->model->settings.lightweight && i % 2 == 1)
      flush_blocks(machine);
  }
}

static void execute_by_type(Machine *machine, const SynthProgram *program) {
  switch (program->type) {
  case SYNTH_REPEAT:
    execute_loop(machine, program);
    break;
  case SYNTH_IF_ELSE: {
    gboolean holds = machine->iteration >= program->first_iteration &&
                     machine->iteration < program->first_iteration + program->iterations;
    execute(machine, program->children->pdata[holds ? 0 : 1]);
    break;
  }
  case SYNTH_ON_EVERY_TILE_SWITCH:
    execute(machine, program->children->pdata[machine->entry]);
    break;
  case SYNTH_ON_TILE_SWITCH:
    execute(machine, program->children->pdata[program->children->len - 1]);
    break;
  case SYNTH_CALL:
    execute(machine, machine->model->functions->pdata[program->function]);
    break;
  case SYNTH_SYNC:
    sync_internally(machine, program);
    break;
  case SYNTH_SYNC_ANS:
    sync_within_ipus(machine, program->ipu, (Tiles){program->first_tile, program->end_tile}, machine->model->tiles,
                     "SyncAns");
    break;
  case SYNTH_DO_EXCHANGE:
    sync_internally(machine, program);
    add_program_step(machine, program);
    break;
  case SYNTH_GLOBAL_EXCHANGE:
    sync_all(machine);
    add_program_step(machine, program);
    break;
  default:
    if (program->cycles_by_tile != NULL)
      add_program_step(machine, program);
    for (guint i = 0; i < program->children->len; i++)
      execute(machine, program->children->pdata[i]);
    break;
  }
}

static void execute(Machine *machine, const SynthProgram *program) {
  gboolean is_lightweight = machine->model->settings.lightweight;
  if (!is_lightweight)
    SYNTH_INSERT(machine->database, "program_trace", V_INT(++machine->traced_programs), V_INT(program->id));
  if (!is_lightweight || (program->type != SYNTH_BLOCK && program->type != SYNTH_STREAM_COPY_MID)) {
    execute_by_type(machine, program);
    return;
  }

  Tiles tiles = tiles_of(machine->model, program->ipu);
  g_autofree guint64 *from_cycles = copy_clocks(machine, tiles);
  execute_by_type(machine, program);
  write_blocks(machine, tiles, from_cycles, V_INT(program->id),
               program->type == SYNTH_BLOCK ? BLOCK_COMMON : BLOCK_STREAM_COPY);
}

static void write_totals(const Machine *machine, guint64 cycles) {
  static const SynthProgramType columns[] = {
      SYNTH_ON_TILE_EXECUTE, SYNTH_DO_EXCHANGE, SYNTH_GLOBAL_EXCHANGE, SYNTH_STREAM_COPY_MID, SYNTH_STREAM_COPY_BEGIN,
      SYNTH_STREAM_COPY_END, SYNTH_SYNC,
  };
  /* The active-compute column before them and the eight of overhead after them are zero in real files too. */
  SynthValue row[3 + G_N_ELEMENTS(columns) + 8] = {V_INT(machine->run), V_INT(cycles)};
  for (gsize i = 2; i < G_N_ELEMENTS(row); i++)
    row[i] = V_INT(0);
  for (gsize i = 0; i < G_N_ELEMENTS(columns); i++)
    row[3 + i] = V_INT(machine->tile_cycles[columns[i]] * machine->model->settings.profiled_replicas);
  synth_database_insert(machine->database, "execution_cycle_totals", row, G_N_ELEMENTS(row));
}

static void write_run_options(const Machine *machine) {
  const SynthSettings *settings = &machine->model->settings;
  g_autofree char *ipus = g_strdup_printf("%u", settings->ipus * settings->profiled_replicas);
  gboolean profiles_all = settings->profiled_replicas == settings->replicas;
  gboolean is_training = machine->entry == SYNTH_ENTRY_TRAIN;
  const struct {
    const char *name;
    const char *value;
    gboolean is_default;
  } options[] = {
      {"profiler.ipusToProfile", profiles_all ? "0" : ipus, profiles_all},
      {"remoteBuffer.allocateOnHost", "false", TRUE},
      {"streamCallbacks.multiThreadMode", is_training ? "dedicated" : "singleThread", !is_training},
      {"target.hostSyncTimeout", "300.000000", TRUE},
      {"target.syncMethod", "default", TRUE},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(options); i++)
    SYNTH_INSERT(machine->database, "execution_parameters", V_TEXT(options[i].name), V_TEXT(options[i].value),
                 V_INT(options[i].is_default), V_INT(machine->run));
}

static SynthEntry entry_of_run(guint run, guint runs) {
  if (run == 0 && runs > 1)
    return SYNTH_ENTRY_LOAD;
  return run + 1 == runs && runs > 4 ? SYNTH_ENTRY_SAVE : SYNTH_ENTRY_TRAIN;
}

/* Every run ends with all tiles in step. As in real files, the last run does not count that closing sync as its own. */
static void execute_run(Machine *machine) {
  static const char *const names[] = {"load_weights", "train", "save_weights"};
  const SynthModel *model = machine->model;
  guint64 first_cycle = machine->clocks[0];
  guint first_step = machine->steps;
  guint first_program = machine->traced_programs;
  machine->entry = entry_of_run(machine->run, model->settings.runs);
  memset(machine->tile_cycles, 0, sizeof machine->tile_cycles);
  execute(machine, model->root);
  sync_all(machine);

  guint64 cycles = machine->clocks[0] - first_cycle;
  guint steps = machine->steps - first_step - (machine->run + 1 == model->settings.runs);
  guint64 cycles_per_microsecond = model->chip->clock_hertz / 1000000;
  g_autofree char *name = machine->entry == SYNTH_ENTRY_TRAIN ? g_strdup_printf("train_%u", MAX(machine->run, 1))
                                                              : g_strdup(names[machine->entry]);
  SYNTH_INSERT(machine->database, "runs", V_INT(machine->run),
               V_INT(FIRST_RUN_EPOCH_MICROSECONDS + first_cycle / cycles_per_microsecond + 400UL * machine->run),
               V_INT(cycles / cycles_per_microsecond + 250), V_TEXT(name),
               V_INT(machine->traced_programs - first_program), V_INT(model->settings.lightweight ? 0 : steps), V_NULL,
               V_NULL, V_NULL);
  write_run_options(machine);
  if (!model->settings.lightweight)
    write_totals(machine, cycles);
}

static void write_measurements(const Machine *machine) {
  const SynthModel *model = machine->model;
  guint replicas = model->settings.profiled_replicas;
  for (guint id = 0; id < model->programs->len; id++) {
    const SynthProgram *program = model->programs->pdata[id];
    if (program->type != SYNTH_ON_TILE_EXECUTE && program->type != SYNTH_GLOBAL_EXCHANGE)
      continue;
    SynthValue ids = V_BLOB(
        synth_column_cycle_ids(model, machine->database, "cycles_by_tile", program, program->cycles_by_tile, replicas));
    if (program->type == SYNTH_ON_TILE_EXECUTE)
      SYNTH_INSERT(machine->database, "compute_set_cycles_by_tile", V_INT(program->compute_set), ids);
    else
      SYNTH_INSERT(machine->database, "inter_ipu_exchange_cycles_by_tile", V_INT(machine->variant_indices[id]), ids,
                   V_BLOB(synth_column_cycle_ids(model, machine->database, "cycles_by_tile", program, NULL, replicas)));
  }
}

void synth_write_execution(const SynthModel *model, SynthDatabase *database) {
  g_autoptr(SynthTimeline) timeline = synth_timeline_new(model, database);
  g_autofree guint64 *cycles = g_new0(guint64, (gsize)model->ipus * model->tiles);
  g_autofree guint8 *delays = g_new(guint8, model->tiles);
  for (guint tile = 0; tile < model->tiles; tile++)
    delays[tile] = synth_chip_sync_delay_cycles(model->chip, model->tiles, tile);
  g_autofree guint *variant_indices = g_new(guint, model->programs->len);
  guint programs_by_type[SYNTH_N_PROGRAM_TYPES] = {0};
  for (guint id = 0; id < model->programs->len; id++)
    variant_indices[id] = programs_by_type[((const SynthProgram *)model->programs->pdata[id])->type]++;

  Machine machine = {
      .model = model,
      .database = database,
      .timeline = timeline,
      .clocks = synth_timeline_clocks(timeline),
      .cycles = cycles,
      .delays = delays,
      .variant_indices = variant_indices,
      .overflow_is_due = model->settings.counter_overflow,
  };
  if (!model->settings.lightweight)
    write_measurements(&machine);
  for (; machine.run < model->settings.runs && synth_database_is_ok(database); machine.run++)
    execute_run(&machine);
}
